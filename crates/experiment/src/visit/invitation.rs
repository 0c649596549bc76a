//! What a page's address asks for.

use super::error::{LinkError, MAX_RECORDED_BYTES};
use super::parameters::{Parameters, is_anonymous};
use crate::json::decimal;
use crate::log::SessionLink;
use crate::study::{Order, Preset, Route, Study, is_label, link};

/// The designs that the welcome page offers, by their `try` parameter.
pub const TRIES: [(&str, Preset); 2] = [("demo", Preset::Demo), ("full", Preset::Paper)];
/// The origin of those designs.
const WELCOME: &str = "welcome";

/// What a page knows when it has loaded.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// Its link's parameters.
    pub parameters: Parameters,
    /// Its path or, on JATOS, which gives every visit a path of its own, the study's number.
    pub place: String,
    /// Whether JATOS served it.
    pub on_jatos: bool,
    /// The name of the database, if our server served it.
    pub collection: Option<String>,
    /// The study file inside it.
    pub embedded: Option<String>,
    /// The whole address and the text of [`study_file`](Self::study_file), once fetched.
    pub fetched: Option<(String, String)>,
}

/// What to show.
#[derive(Debug)]
pub enum Request {
    /// The welcome page.
    Welcome,
    /// A simulated observer's result.
    Example,
    /// A study.
    Run(Box<Invitation>),
}

/// A link to a study.
#[derive(Clone, Debug)]
pub struct Invitation {
    /// The study as it is today. A run keeps the design that it began with.
    pub study: Study,
    /// The study file as it came.
    pub source: String,
    /// Where this study's runs are kept. It holds the study's origin, which another link cannot
    /// claim without being the same study.
    pub scope: String,
    /// The whole address of the study file, if it is one of its own.
    pub file_url: Option<String>,
    /// The person whom the link names.
    pub participant: Option<String>,
    /// An identifier that a page made up. It is nobody's name outside the browser that did so.
    pub anonymous: Option<String>,
    /// The session that the link names.
    pub session: Option<u32>,
    /// Where it names none, the session with which someone who began on another device goes on here.
    pub first_session: Option<u32>,
    /// The condition that the link names.
    pub condition: Option<String>,
    /// The link's parameters that its session records.
    pub recorded: Vec<(String, String)>,
    /// The live class that the result goes to.
    pub class: Option<String>,
    /// The name of the database, if our server served the page.
    pub collection: Option<String>,
    /// Whether the run is the visitor's own, begun from the welcome page.
    pub casual: bool,
    /// Whether this is an experimenter's test run, which stores and sends nothing, and
    /// otherwise looks like the real one.
    pub rehearsal: bool,
    /// Whether a simulated participant plays that test run.
    pub simulated: bool,
}

/// What a link asks for in place of the page's own study.
enum Asked<'a> {
    Design(&'a str),
    File(&'a str),
    Class(String),
    Try(Preset),
    Example,
}

impl Parameters {
    /// Whether they leave the choice of study to the page.
    pub fn name_no_study(&self) -> bool {
        self.asked().is_none()
    }

    /// The first that is there counts.
    fn asked(&self) -> Option<Asked<'_>> {
        let tried = TRIES.into_iter().find(|(name, _)| Some(*name) == self.get("try"));
        let design = self.get(link::DESIGN_PARAMETER).map(Asked::Design);
        design
            .or(self.get("study").map(Asked::File))
            .or(self.class().map(Asked::Class))
            .or(tried.map(|(_, preset)| Asked::Try(preset)))
            .or(self.has("example").then_some(Asked::Example))
    }

    fn class(&self) -> Option<String> {
        self.filled("class").map(str::to_ascii_lowercase)
    }
}

impl Page {
    /// The file to fetch before asking for the [`request`](Self::request).
    pub fn study_file(&self) -> Option<&str> {
        match self.parameters.asked() {
            Some(Asked::File(file)) => Some(file),
            _ => None,
        }
    }

    /// The link's study, if it has a valid one, whatever else is wrong with the link.
    pub fn study(&self) -> Option<Study> {
        Study::from_stored(&self.source().ok()??.1).ok()
    }

    /// What the link asks for.
    pub fn request(&self) -> Result<Request, LinkError> {
        Ok(match self.source()? {
            Some((origin, source)) => Request::Run(Box::new(self.invitation(origin, source)?)),
            None if self.parameters.has("example") => Request::Example,
            None => Request::Welcome,
        })
    }

    /// The study file, with its origin unless that is the page itself.
    fn source(&self) -> Result<Option<(Option<String>, String)>, LinkError> {
        let (origin, source) = match self.parameters.asked() {
            Some(Asked::Design(design)) => (["design ", design].concat(), link::decode(design)?),
            Some(Asked::File(file)) => {
                let (url, text) =
                    self.fetched.clone().ok_or_else(|| LinkError::File(file.into()))?;
                (["file ", &url].concat(), text)
            }
            Some(Asked::Class(class)) => (["class ", &class].concat(), Preset::Demo.json().into()),
            Some(Asked::Try(preset)) => (WELCOME.into(), preset.json().into()),
            Some(Asked::Example) => return Ok(None),
            None => {
                let named =
                    link::PARTICIPANT_PARAMETERS.iter().any(|name| self.parameters.has(name));
                let own = self.embedded.as_deref().or(named.then(|| Preset::Paper.json()));
                return Ok(own.map(|source| (None, source.into())));
            }
        };
        Ok(Some((Some(origin), source)))
    }

    fn invitation(&self, origin: Option<String>, source: String) -> Result<Invitation, LinkError> {
        let study = Study::from_stored(&source)?;
        let simulated = self.parameters.get("simulate").is_some();
        let rehearsal = simulated || self.parameters.get("preview").is_some();
        if study.route() == Route::Jatos && !rehearsal && !self.on_jatos {
            return Err(LinkError::NotOnJatos);
        }
        let names = study.participant_parameter.as_deref().into_iter();
        let names = names.chain(link::PARTICIPANT_PARAMETERS);
        let identifiers = names.filter_map(|name| self.parameters.filled(name)).map(String::from);
        let (anonymous, named): (Vec<_>, Vec<_>) = identifiers.partition(|id| is_anonymous(id));
        let participant = named.into_iter().next();
        if participant.as_deref().is_some_and(|id| !is_label(id)) {
            return Err(LinkError::Identifier);
        }
        let origin = origin.unwrap_or_else(|| self.origin(&study));
        Ok(Invitation {
            scope: scope(&origin, &study),
            participant,
            anonymous: anonymous.into_iter().next(),
            session: self.number("session", study.sessions)?,
            first_session: None,
            condition: self.condition(&study)?,
            recorded: self.recorded(&study)?,
            class: self.parameters.class(),
            file_url: self.fetched.as_ref().map(|(url, _)| url.clone()),
            collection: self.collection.clone(),
            casual: origin == WELCOME,
            rehearsal,
            simulated,
            study,
            source,
        })
    }

    /// A server's new database gets new runs, even under old identifiers. A device for testing in
    /// person keeps one list, since it may hold runs that no database has.
    fn origin(&self, study: &Study) -> String {
        let place = self.place.strip_suffix("index.html").unwrap_or(&self.place);
        let collection = self.collection.as_deref().filter(|_| !study.in_person);
        ["page ", place, " ", collection.unwrap_or("")].concat()
    }

    /// The parameter `name`, which has to be from 1 to `count`.
    fn number(&self, name: &'static str, count: u32) -> Result<Option<u32>, LinkError> {
        let Some(named) = self.parameters.get(name) else { return Ok(None) };
        let known = (1..=count).find(|&number| decimal(number.into()) == named);
        known.map(Some).ok_or_else(|| LinkError::Unknown(name, named.into()))
    }

    /// Whoever wrote a condition into the link meant one, so none is drawn in its place.
    fn condition(&self, study: &Study) -> Result<Option<String>, LinkError> {
        match self.parameters.written("condition").next().map(String::from) {
            Some(named) if !study.conditions.contains(&named) => {
                Err(LinkError::Unknown("condition", format!("\"{named}\"")))
            }
            named => Ok(named),
        }
    }

    fn recorded(&self, study: &Study) -> Result<Vec<(String, String)>, LinkError> {
        let ordered = study.order == Order::Counterbalanced;
        if ordered {
            self.number(SessionLink::ORDER, study.design().orders())?;
        }
        let own = study.link_parameters.iter().map(String::as_str);
        let own = own.chain(ordered.then_some(SessionLink::ORDER));
        let prolific = SessionLink::PROLIFIC.map(|name| (name, self.parameters.filled(name)));
        let all = prolific.into_iter().chain(own.map(|name| (name, self.parameters.get(name))));
        all.filter_map(|(name, value)| Some((name.into(), value?)))
            .map(|(name, value)| match value.len() {
                ..=MAX_RECORDED_BYTES => Ok((name, value.into())),
                _ => Err(LinkError::TooLong(name)),
            })
            .collect()
    }
}

impl Invitation {
    /// Whether no researcher is waiting for the data.
    pub fn is_informal(&self) -> bool {
        self.casual || self.class.is_some()
    }
}

fn scope(origin: &str, study: &Study) -> String {
    [origin, "\n", &study.id].concat()
}

/// Where runs of one of the welcome page's designs are kept.
pub fn casual_scope(preset: Preset) -> String {
    scope(WELCOME, &preset.study())
}
