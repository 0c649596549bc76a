//! Which study a server's links open.

use anyhow::Context;
use experiment::{Delivery, Parameters, Route, Study, StudyFile, link};
use rusqlite::Connection;

/// Beside an identifier, the parameters that only a link to a study has.
const RUN_PARAMETERS: [&str; 5] = ["session", "condition", "order", "preview", "simulate"];

/// The study that participants' links open, and why it is that one.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Its data come to this server unless it names another route.
    pub study: Study,
    /// Where it came from.
    pub origin: Origin,
}

/// Where a server got its study.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was given at this start.
    Given,
    /// It was given at an earlier start, and the database kept it.
    Remembered,
    /// None was ever given, so it is the paper's design.
    Paper,
    /// None is known, yet the database has runs of one. Their links are out there, and must not
    /// start the paper's design, so they open nothing.
    Missing,
}

impl Offer {
    /// Offers the `given` study and keeps it in `database`, or else finds what to offer there.
    pub(crate) fn settle(given: Option<Study>, database: &Connection) -> anyhow::Result<Self> {
        if let Some(study) = given {
            database.execute("UPDATE collection SET study = ?", [study.to_json()])?;
            return Self::new(&study, Origin::Given);
        }
        let kept: Option<String> =
            database.query_one("SELECT study FROM collection", [], |row| row.get(0))?;
        if let Some(json) = kept {
            let study = Study::from_stored(&json).context("the database's study does not open")?;
            return Self::new(&study, Origin::Remembered);
        }
        let paper = Study::default();
        let mut others = database.prepare("SELECT 1 FROM runs WHERE study != ?")?;
        let has_others = others.exists([&paper.id])?;
        Self::new(&paper, if has_others { Origin::Missing } else { Origin::Paper })
    }

    fn new(study: &Study, origin: Origin) -> anyhow::Result<Self> {
        let mut file = StudyFile::clone(study);
        file.delivery.get_or_insert(Delivery { to: Route::Server, experiment_id: None });
        Ok(Self { study: Study::new(file)?, origin })
    }

    /// Whether the participant's page at `path` opens this study. A parameter that means nothing
    /// here changes nothing: `/?utm_source=x` opens whatever `/` opens.
    pub(crate) fn is_asked_for(&self, path: &str, parameters: &Parameters) -> bool {
        if !parameters.name_no_study() {
            return false;
        }
        if path == "/" && matches!(self.origin, Origin::Given | Origin::Remembered) {
            return true;
        }
        let own = self.study.participant_parameter.iter().chain(&self.study.link_parameters);
        let mut names =
            own.map(String::as_str).chain(link::PARTICIPANT_PARAMETERS).chain(RUN_PARAMETERS);
        names.any(|name| parameters.has(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tracking_parameter_opens_what_the_address_opens_without_it() {
        for (origin, path, query, opens_study) in [
            (Origin::Paper, "/", "utm_source=x", false),
            (Origin::Paper, "/", "fbclid=x&Participant=", true),
            (Origin::Given, "/", "utm_source=x", true),
            (Origin::Remembered, "/", "", true),
            (Origin::Given, "/", "try=demo", false),
            (Origin::Given, "/index.html", "utm_source=x", false),
            (Origin::Given, "/index.html", "session=2", true),
        ] {
            let offer = Offer { study: Study::default(), origin };
            assert_eq!(offer.is_asked_for(path, &Parameters::new(query)), opens_study, "{query}");
        }
    }
}
