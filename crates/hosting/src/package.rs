use std::io::{Cursor, Write};

use experiment::{Route, Study, link};
use serde_json::json;
use zip::ZipWriter;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;

/// The part of the built site that a participant needs.
#[derive(Clone, Debug)]
pub struct Site {
    /// `index.html`.
    pub page: String,
    /// The name and content of each of [`Site::asset_names`].
    pub assets: Vec<(String, Vec<u8>)>,
}

/// A study with everything that it needs to run, as one archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    /// Files for any static host.
    Zip,
    /// A study for JATOS to import.
    Jatos,
}

/// Why there is no archive.
#[derive(Debug, thiserror::Error)]
pub enum PackageError {
    /// The study's data could not be delivered from where this archive is hosted.
    #[error("this archive cannot deliver data by the study's route")]
    Route,
    /// The page names no program to load.
    #[error("this site's index.html is not the participant's page")]
    Page,
    /// The archive could not be written.
    #[error(transparent)]
    Zip(#[from] ZipError),
}

impl Site {
    /// The files that `page` loads. The names of its own program hold a hash of the build.
    pub fn asset_names(page: &str) -> Result<Vec<String>, PackageError> {
        let words = page.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
        let program = [".js", "_bg.wasm"].map(|ending| {
            words.clone().find(|word| word.starts_with("participant-") && word.ends_with(ending))
        });
        let names = program.into_iter().chain(link::ASSETS.map(Some));
        names.map(|name| name.map(String::from).ok_or(PackageError::Page)).collect()
    }
}

impl Package {
    /// Whether `study` names a route by which data can travel from where this archive is hosted.
    pub fn suits(self, study: &Study) -> bool {
        let route = study.delivery.as_ref().map(|delivery| delivery.to);
        match self {
            Self::Zip => matches!(route, Some(Route::Download | Route::DataPipe)),
            Self::Jatos => route == Some(Route::Jatos),
        }
    }

    /// The ending of the archive's file name.
    pub fn extension(self) -> &'static str {
        if self == Self::Jatos { "jzip" } else { "zip" }
    }

    /// The archive. JATOS overwrites a study whose UUID it knows, so `entropy` makes a new one.
    pub fn write(
        self,
        study: &Study,
        site: &Site,
        entropy: [u8; 16],
    ) -> Result<Vec<u8>, PackageError> {
        if !self.suits(study) {
            return Err(PackageError::Route);
        }
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: String, content: &[u8]| -> Result<(), ZipError> {
            archive.start_file(name, SimpleFileOptions::default())?;
            Ok(archive.write_all(content)?)
        };
        let mut folder = String::new();
        if self == Self::Jatos {
            let random = u128::from_le_bytes(entropy);
            let name = format!("lightprior-{:08x}", random as u32);
            add(format!("{name}.jas"), jatos_description(study, &name, random).as_bytes())?;
            folder = format!("{name}/");
        }
        let page = link::embed(&site.page, study);
        add(format!("{folder}index.html"), page.as_bytes())?;
        add(format!("{folder}study.json"), study.to_json().as_bytes())?;
        for (name, content) in &site.assets {
            add(format!("{folder}{name}"), content)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

/// The `.jas` file, in version 3 of that format.
fn jatos_description(study: &Study, folder: &str, random: u128) -> String {
    let description = json!({
        "version": "3",
        "data": {
            "uuid": uuid(random),
            // JATOS refuses a title that looks like HTML.
            "title": format!("lightprior: {}", study.id.replace(['<', '>'], " ")),
            "dirName": folder,
            "componentList": [{
                "uuid": uuid(random ^ 1),
                "title": "Session",
                "htmlFilePath": "index.html",
                // Without this, a reload fails the participant's run.
                "reloadable": true,
                "active": true,
            }],
            "batchList": [{
                "uuid": uuid(random ^ 2),
                "title": "Default",
                "active": true,
                // A General Multiple link is the one kind that everybody can open for each session.
                "allowedWorkerTypes": ["Jatos", "GeneralMultiple", "PersonalMultiple"],
            }],
        },
    });
    format!("{description:#}\n")
}

/// A UUID of version 4 (RFC 9562, section 5.4).
fn uuid(random: u128) -> String {
    let hex = format!("{random:032x}");
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
