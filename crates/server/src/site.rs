//! The site that the program carries inside it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use experiment::{Parameters, link};
use flate2::Compression;
use flate2::read::GzEncoder;
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, OnceCell};

use crate::offer::{Offer, Origin};
use crate::refusal::Refusal;

const INDEX: &str = "index.html";
/// What to say in a debug build that finds no site to read.
const MISSING: &str =
    "this debug build reads the site from dist/, and finds none: run scripts/build";

const CLOSED: &str = r#"<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Not available</title>
<main style="max-width: 30em; margin: 2em auto; padding: 1em; font: 1.1rem/1.5 system-ui">
<h1>This study is not available at the moment</h1>
<p>Please try again later, or tell the researcher that the server was started without its study.</p>
</main>"#;

/// Finds a file of the site by its name.
pub type SiteFiles = fn(&str) -> Option<rust_embed::EmbeddedFile>;

/// The site's files, and the study that its participants get.
pub struct Site {
    files: SiteFiles,
    offer: Offer,
    collection: String,
    /// The participant's page, with the study or without. Pictures can make it megabytes long.
    pages: Mutex<HashMap<([u8; 32], bool), File>>,
    /// By the hash of the content, since a debug build's files can change.
    gzipped: Mutex<HashMap<[u8; 32], Arc<OnceCell<Bytes>>>>,
}

#[derive(Clone)]
struct File {
    bytes: Bytes,
    media_type: String,
    hash: [u8; 32],
}

impl Site {
    pub fn new(files: SiteFiles, offer: Offer, collection: String) -> Self {
        Self { files, offer, collection, pages: Mutex::default(), gzipped: Mutex::default() }
    }

    fn opens_study(&self, uri: &Uri) -> bool {
        let parameters = Parameters::new(uri.query().unwrap_or(""));
        file_name(uri) == INDEX && self.offer.is_asked_for(uri.path(), &parameters)
    }

    fn is_missing(&self) -> bool {
        (self.files)(INDEX).is_none()
    }

    async fn file(&self, uri: &Uri) -> Option<File> {
        let name = file_name(uri);
        let found = (self.files)(name)?;
        let media_type = match found.metadata.mimetype() {
            text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
            other => other.into(),
        };
        let query = uri.query().filter(|query| !query.is_empty());
        // The builder makes its archives from `index.html`, which by that name stays as it is.
        if name == INDEX && (query.is_some() || uri.path() == "/") {
            let with_study = self.opens_study(uri);
            let make = || {
                let mut page = String::from_utf8_lossy(&found.data).into_owned();
                if with_study {
                    page = link::embed(&page, &self.offer.study);
                }
                let page = link::name_collection(&page, &self.collection);
                File { hash: Sha256::digest(&page).into(), bytes: page.into(), media_type }
            };
            let key = (found.metadata.sha256_hash(), with_study);
            return Some(self.pages.lock().await.entry(key).or_insert_with(make).clone());
        }
        let bytes = match found.data {
            Cow::Borrowed(bytes) => bytes.into(),
            Cow::Owned(bytes) => bytes.into(),
        };
        Some(File { bytes, media_type, hash: found.metadata.sha256_hash() })
    }

    /// Compresses a file once, however many ask for it at the same time.
    async fn gzip(&self, File { bytes, hash, .. }: File) -> anyhow::Result<Bytes> {
        let compress = move || {
            let mut gzipped = Vec::new();
            GzEncoder::new(&*bytes, Compression::best()).read_to_end(&mut gzipped)?;
            anyhow::Ok(gzipped.into())
        };
        let slot = self.gzipped.lock().await.entry(hash).or_default().clone();
        slot.get_or_try_init(async || tokio::task::spawn_blocking(compress).await?).await.cloned()
    }
}

/// Answers with a file. Browsers must ask before they reuse one, so a new release reaches them.
pub async fn serve(site: &Site, uri: Uri, request: HeaderMap) -> Response {
    if site.offer.origin == Origin::Missing && site.opens_study(&uri) {
        return (StatusCode::SERVICE_UNAVAILABLE, Html(CLOSED)).into_response();
    }
    let Some(file) = site.file(&uri).await else {
        let reason = if site.is_missing() { MISSING } else { "There is no such page." };
        return (StatusCode::NOT_FOUND, reason).into_response();
    };
    let version = URL_SAFE_NO_PAD.encode(&file.hash[..12]);
    let caching = [
        (header::ETAG, format!("W/\"{version}\"")),
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::VARY, "accept-encoding".into()),
    ];
    let held = request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    if held.is_some_and(|tags| tags.contains(&version)) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let media_type = [(header::CONTENT_TYPE, file.media_type.clone())];
    if !accepts_gzip(&request) {
        return (caching, media_type, file.bytes).into_response();
    }
    let encoding = [(header::CONTENT_ENCODING, "gzip")];
    let gzipped = site.gzip(file).await.map_err(Refusal::failure);
    gzipped.map(|bytes| (caching, media_type, encoding, bytes)).into_response()
}

fn file_name(uri: &Uri) -> &str {
    uri.path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or(INDEX)
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let offers = request.get(header::ACCEPT_ENCODING).and_then(|offers| offers.to_str().ok());
    offers.unwrap_or("").split(',').any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        name.trim() == "gzip" && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}
