use std::collections::HashSet;
use std::mem::take;

use js_sys::{Array, Uint8Array};
use lightprior::analysis::cohort::{Cohort, Member};
use lightprior::export::{self, Archive, Dataset};
use lightprior::import::Subject;
use lightprior::web::lab_protocol::{Input, Reply};
use web_sys::Blob;

/// An export under way.
#[derive(Default)]
pub struct Exporter {
    members: Vec<Member>,
    subjects: Vec<Subject>,
    dataset: Option<Dataset>,
    data_files: HashSet<String>,
    archive: Archive,
}

impl Exporter {
    pub fn hold(&mut self, members: Vec<Member>, subjects: Vec<Subject>) -> Reply {
        self.members.extend(members);
        self.subjects.extend(subjects);
        Reply::Done
    }

    pub fn write(&mut self, cohort: Cohort, name: &str) -> Reply {
        let cohort = Cohort { members: take(&mut self.members), ..cohort };
        match export::DOCUMENTS.iter().find(|(own, _)| *own == name) {
            Some((_, document)) => blob((document.write)(&cohort).as_bytes()),
            None => Reply::Failed(format!("no export is called {name}")),
        }
    }

    /// Archives all but the trials. Only a page can draw type, so the figures go back to it to be
    /// made into PNG.
    pub fn begin(&mut self, cohort: Cohort) -> Reply {
        let cohort = Cohort { members: take(&mut self.members), ..cohort };
        let dataset = Dataset::new(&take(&mut self.subjects), &cohort);
        let mut figures = Vec::new();
        for file in export::files(&cohort).chain(dataset.description()) {
            self.archive.add(&file.path, file.text.as_bytes());
            figures.extend(file.png_path().map(|path| export::File { path, ..file }));
        }
        self.dataset = Some(dataset);
        Reply::Files(figures)
    }

    pub fn add_trials(&mut self, inputs: &[Input]) -> Reply {
        for input in inputs {
            if let (Some(dataset), Ok(bytes)) = (&self.dataset, crate::bytes(input)) {
                dataset.trials(&input.name, &bytes, &mut |file| {
                    self.archive.add(&file.path, file.text.as_bytes());
                    self.data_files.insert(file.path);
                });
            }
        }
        Reply::Done
    }

    pub fn add_file(&mut self, path: &str, bytes: &[u8]) -> Reply {
        self.archive.add(path, bytes);
        Reply::Done
    }

    pub fn finish(self) -> Reply {
        if self.dataset.is_none_or(|dataset| dataset.data_files() != self.data_files.len()) {
            let why = "a file was moved or changed after it was read. Start again and drop it anew";
            return Reply::Failed(why.into());
        }
        blob(&self.archive.finish())
    }
}

fn blob(bytes: &[u8]) -> Reply {
    match Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))) {
        Ok(blob) => Reply::Blob(blob),
        Err(_) => Reply::Failed("the browser has no room for the export".into()),
    }
}
