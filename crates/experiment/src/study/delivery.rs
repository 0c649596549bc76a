use serde::{Deserialize, Serialize};

use super::error::{Checked, label, require};

/// A way for data to reach the experimenter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    /// The participant saves a file. Nothing leaves the browser.
    #[default]
    Download,
    /// The `lightprior serve` that served the page.
    Server,
    /// DataPipe, which files each session in the experimenter's repository.
    DataPipe,
    /// The JATOS server that served the page.
    Jatos,
}

/// Where a study's data go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delivery {
    /// The route.
    pub to: Route,
    /// DataPipe's name for the experiment. Only that route has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub experiment_id: Option<String>,
}

impl Delivery {
    pub(super) fn validate(&self, in_person: bool) -> Checked {
        // JATOS gives each visit to one person, and ends it with their session.
        let shared_visit = in_person && self.to == Route::Jatos;
        require(!shared_visit, "delivery.to", "another route when testing in person", "jatos")?;
        let key = "delivery.experiment_id";
        let id = self.experiment_id.as_deref();
        match self.to {
            Route::DataPipe => label(key, id.unwrap_or("")),
            _ => require(id.is_none(), key, "left out, except for DataPipe", id.unwrap_or("")),
        }
    }
}

/// How a participant gets credit for one session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Completion {
    /// A code to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// An https address to return to. `{participant}` in it stands for the identifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl Completion {
    /// Checks the code and the address.
    pub fn validate(&self) -> Checked {
        self.code.iter().try_for_each(|code| label("completion.code", code))?;
        self.url.iter().try_for_each(|url| address("completion.url", url))
    }
}

pub(super) fn address(key: &'static str, url: &str) -> Checked {
    require(has_plain_https_host(url), key, "an https address with a plain host name", url)
}

/// Whether a browser goes to the host that a person reads in `url`. That rules out user names,
/// backslashes and look-alike letters.
fn has_plain_https_host(url: &str) -> bool {
    url.strip_prefix("https://").is_some_and(|rest| {
        let mut host = rest.bytes().take_while(|b| !b"/?#".contains(b)).peekable();
        host.peek().is_some_and(u8::is_ascii_alphanumeric)
            && host.all(|b| b.is_ascii_alphanumeric() || b".-:".contains(&b))
            && rest.bytes().all(|b| b.is_ascii_graphic())
    })
}
