use classroom::NEWS_WAIT_SECONDS;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use web_sys::Blob;

use crate::dom;
use crate::http::{Reply, Request};

/// How long to wait for a reply, which the server may hold back until it has news.
const PATIENCE_MS: f64 = (NEWS_WAIT_SECONDS + 10) as f64 * 1e3;

const RETRY_MS: f64 = 1000.0;

/// Sends requests to `api/` beside this page, with a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Client {
    secret: String,
}

/// Why a request failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RequestError {
    /// No reply came, or a proxy says that the server is down.
    #[error("The server cannot be reached.")]
    Unreachable,
    /// The reply is not our server's, as on a static host.
    #[error("This site is not served by lightprior.")]
    NoServer,
    /// Our server said no.
    #[error("The server says: {reason}.")]
    Refused {
        /// The HTTP status.
        status: u16,
        /// The server's words.
        reason: String,
    },
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl Client {
    /// A client that presents `secret`.
    pub fn new(secret: &str) -> Self {
        // A header cannot hold other characters, and no secret has them.
        Self { secret: secret.replace(|c: char| !c.is_ascii_graphic(), "") }
    }

    /// Reads JSON from `path`.
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, RequestError> {
        self.json("GET", path, None).await
    }

    /// Sends `body` as JSON, and reads the reply.
    pub async fn send<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, RequestError> {
        self.json(method, path, Some(&serde_json::json!(body).to_string())).await
    }

    /// Reads a file from `path`, however long that takes.
    pub async fn file(&self, path: &str) -> Result<Blob, RequestError> {
        self.fetch("GET", path, None, None).await?.blob().await.ok_or(RequestError::Unreachable)
    }

    async fn json<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        body: Option<&str>,
    ) -> Result<T, RequestError> {
        parse(self.fetch(method, path, body, Some(PATIENCE_MS)).await?).await
    }

    async fn fetch(
        &self,
        method: &str,
        path: &str,
        json: Option<&str>,
        patience_ms: Option<f64>,
    ) -> Result<Reply, RequestError> {
        let url = &format!("api/{path}");
        let request = Request { method, url, secret: Some(&self.secret), json, patience_ms };
        let reply = request.send().await.ok_or(RequestError::Unreachable)?;
        match reply.status() {
            200..300 => Ok(reply),
            408 | 502..=504 => Err(RequestError::Unreachable),
            // An erasure that failed halfway says what is left to do.
            500 if path != "erasures" => Err(RequestError::Unreachable),
            status => {
                let Refusal { error: reason } = parse(reply).await?;
                Err(RequestError::Refused { status, reason })
            }
        }
    }
}

/// Waits until the server answers, or something else does in its place.
pub async fn until_reachable() {
    loop {
        dom::sleep(RETRY_MS).await;
        if Client::new("").get::<IgnoredAny>("status").await != Err(RequestError::Unreachable) {
            return;
        }
    }
}

/// Whether `lightprior serve` is behind this page.
pub async fn is_hosted() -> bool {
    #[derive(Deserialize)]
    struct Status {
        api_version: u32,
    }
    Client::new("").get("status").await.is_ok_and(|Status { api_version }| api_version > 0)
}

async fn parse<T: DeserializeOwned>(reply: Reply) -> Result<T, RequestError> {
    let text = reply.text().await.ok_or(RequestError::Unreachable)?;
    serde_json::from_str(&text).map_err(|_| RequestError::NoServer)
}

impl From<wasm_bindgen::JsValue> for RequestError {
    fn from(_: wasm_bindgen::JsValue) -> Self {
        Self::Unreachable
    }
}
