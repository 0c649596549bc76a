use experiment::{Completion, Route, Study, StudyFile, link};

const PROLIFIC_RETURN: &str = "https://app.prolific.com/submissions/complete?cc=";
const PROLIFIC_IDENTIFIERS: &str =
    "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}&";
const SONA_RETURN: &str = "/webstudy_credit.aspx?";
const SONA_CODE: &str = "survey_code=";

/// What a link gets from its platform or its session, and what would make it a preview.
const OWN_PARAMETERS: [&str; 5] = ["session", "STUDY_ID", "SESSION_ID", "preview", "simulate"];
/// Browsers, mail and recruiters' forms cannot be trusted with a longer link.
pub const LONGEST_LINK: usize = 100_000;

/// Where participants come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// The experimenter hands out the link.
    Direct,
    /// Prolific.
    Prolific,
    /// A SONA participant pool.
    Sona,
    /// Another service, which adds its identifier to the link.
    Other,
}

impl Platform {
    /// Every platform.
    pub const ALL: [Self; 4] = [Self::Direct, Self::Prolific, Self::Sona, Self::Other];

    /// Its name in a draft.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Prolific => "prolific",
            Self::Sona => "sona",
            Self::Other => "other",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|platform| platform.name() == name)
    }

    /// The platform that a study recruits from.
    pub(crate) fn of(study: &StudyFile) -> Self {
        let sessions = &study.completion;
        let returns_to = |platform: Self| {
            sessions.iter().all(|session| {
                let url = session.url.as_deref().unwrap_or("");
                platform.completion(url).as_ref() == Some(session)
            })
        };
        if study.participant_parameter.is_some() {
            return Self::Other;
        }
        if sessions.is_empty() {
            return Self::Direct;
        }
        [Self::Prolific, Self::Sona].into_iter().find(|&p| returns_to(p)).unwrap_or(Self::Other)
    }

    /// A session's completion, from what the platform gives an experimenter to copy: Prolific's
    /// code or address, or SONA's client-side completion address.
    pub fn completion(self, pasted: &str) -> Option<Completion> {
        match self {
            Self::Prolific => prolific_completion(pasted.trim()),
            Self::Sona => sona_completion(pasted.trim()),
            Self::Direct | Self::Other => None,
        }
    }

    /// The link to give the platform for `session`, when the study starts at `address`.
    pub fn link(self, address: &str, session: u32) -> String {
        let identifiers = match self {
            Self::Direct => "participant=",
            Self::Prolific => PROLIFIC_IDENTIFIERS,
            Self::Sona => "sona_id=%SURVEY_CODE%&",
            Self::Other => "",
        };
        // A link that names no session serves for all of them, in one browser.
        let session =
            if self == Self::Direct { String::new() } else { format!("session={session}") };
        let (page, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
        let (page, query) = page.split_once('?').unwrap_or((page, ""));
        let query = String::from_iter(foreign_parameters(query).map(|pair| format!("{pair}&")));
        let fragment = Vec::from_iter(foreign_parameters(fragment.trim_start_matches('#')));
        let hash = if fragment.is_empty() { "" } else { "#" };
        format!("{page}?{query}{identifiers}{session}{hash}{}", fragment.join("&"))
    }
}

/// The pairs in `query` that a link keeps. An address may have been copied from a link that names a
/// person or a session, and of two values the page would take the first.
fn foreign_parameters(query: &str) -> impl Iterator<Item = &str> {
    query.split(['&', '?']).filter(|pair| {
        let name = pair.split('=').next().unwrap_or(pair);
        let mut own = OWN_PARAMETERS.iter().chain(&link::PARTICIPANT_PARAMETERS);
        !name.is_empty() && !own.any(|own| own.eq_ignore_ascii_case(name))
    })
}

/// Whether data arrive if a [`design_link`] runs `study` on this site, which a lightprior server may
/// be hosting. A study that names no route could be meant for any host, so it gets no link.
pub fn delivers_from_here(study: &Study, is_hosted: bool) -> bool {
    match study.delivery.as_ref().map(|delivery| delivery.to) {
        Some(Route::Download | Route::DataPipe) => true,
        Some(Route::Server) => is_hosted,
        Some(Route::Jatos) | None => false,
    }
}

/// A link to the participant's `page` that carries the whole study.
pub fn design_link(page: &str, study: &Study) -> String {
    // A browser knows a run by this text, so noting where the study is hosted must not change it.
    let file = StudyFile { address: None, ..StudyFile::clone(study) };
    // JSON strings hold no raw line breaks, so this removes only the file's layout.
    let json: String = file.to_json().lines().map(str::trim_start).collect();
    format!("{page}#{}={}", link::DESIGN_PARAMETER, link::encode(&json))
}

fn prolific_completion(pasted: &str) -> Option<Completion> {
    let code = pasted.strip_prefix(PROLIFIC_RETURN).unwrap_or(pasted);
    let plain = code.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b));
    (plain && !code.is_empty()).then(|| Completion {
        code: Some(code.into()),
        url: Some(format!("{PROLIFIC_RETURN}{code}")),
    })
}

/// SONA shows the address with a placeholder, such as `XXXX`, where the identifier goes.
fn sona_completion(pasted: &str) -> Option<Completion> {
    let (site, query) = pasted.split_once(SONA_RETURN)?;
    let kept: Vec<_> = query.split('&').filter(|pair| !pair.starts_with(SONA_CODE)).collect();
    let has = |name: &&str| kept.iter().any(|pair| pair.starts_with(name));
    ["experiment_id=", "credit_token="].iter().all(has).then(|| Completion {
        code: None,
        url: Some(format!("{site}{SONA_RETURN}{}&{SONA_CODE}{{participant}}", kept.join("&"))),
    })
}
