//! What `lightprior serve` and the lab say to each other about collected trials.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::study::Route;

/// How a server's collection stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collection {
    /// Every session that has started, the most recently heard from first.
    pub sessions: Vec<SessionProgress>,
    /// Where the server's study sends its trials.
    pub route: Route,
    /// What the server has refused since it started.
    pub refused: Vec<RefusedParcels>,
    /// The name of its database, which outlasts a restart.
    pub database: String,
}

impl Collection {
    /// What has been erased since `earlier`, even while the server was stopped. If it now has
    /// another database, somebody's absence says nothing.
    pub fn erased_since(&self, earlier: &Self) -> Erased {
        let is_same = self.database == earlier.database;
        let runs = BTreeSet::from_iter(self.sessions.iter().map(|own| &own.run));
        let people = BTreeSet::from_iter(self.sessions.iter().map(|own| &own.participant));
        let gone = earlier.sessions.iter().filter(|own| is_same && !runs.contains(&own.run));
        let withdrawn = gone.clone().filter(|own| !people.contains(&own.participant));
        Erased {
            runs: gone.map(|own| own.run.clone()).collect(),
            people: withdrawn.map(|own| [own.study.clone(), own.participant.clone()]).collect(),
        }
    }
}

/// What has left a server's database.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Erased {
    /// The names of the runs.
    pub runs: BTreeSet<String>,
    /// The study and the identifier of each participant who has no run left.
    pub people: BTreeSet<[String; 2]>,
}

/// Parcels of trials that a server has refused with one status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefusedParcels {
    /// Why it refused the last one.
    pub reason: String,
    /// How many, with each try counted.
    pub count: u64,
    /// When it refused the last one, in Unix time.
    pub last_at_s: i64,
}

/// What to erase from a server's database.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Erasure {
    /// Every run under this identifier, in every study.
    Participant(String),
    /// The runs with these names.
    Runs(Vec<String>),
}

/// How far one session of one run has got: a row of the list that the server gives out beside
/// the trials that it has collected.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SessionProgress {
    /// The study's id.
    pub study: String,
    /// The participant's identifier.
    pub participant: String,
    /// The run's name.
    pub run: String,
    /// The session's number.
    pub session: u32,
    /// How many different trials have arrived.
    pub trials: u32,
    /// Whether the participant reached its end.
    pub finished: bool,
    /// When it was first heard from, in Unix time.
    pub started_at_s: i64,
    /// When it was last heard from, in Unix time.
    pub updated_at_s: i64,
}

impl SessionProgress {
    /// Those of `sessions` that someone who types `search` is looking for. A whole identifier finds
    /// that participant alone: `P1` finds `P10` only if nobody is called `P1`.
    pub fn search(sessions: &[Self], search: &str) -> Vec<Self> {
        let wanted = search.trim().to_lowercase();
        let is_named = |session: &Self| session.participant.to_lowercase() == wanted;
        let is_a_name = !wanted.is_empty() && sessions.iter().any(is_named);
        let is_found = |session: &&Self| match is_a_name {
            true => is_named(session),
            false => session.is_found_by(search),
        };
        sessions.iter().filter(is_found).cloned().collect()
    }

    /// Whether someone who types `search` is looking for this session: by part of an identifier,
    /// or by a whole study name, run name or receipt.
    fn is_found_by(&self, search: &str) -> bool {
        let wanted = search.trim().to_lowercase();
        // A receipt is the run's name and a count, and may be pasted with the words round it.
        let names_run = |word: &str| {
            let uncounted = word.rsplit_once('-').map(|(run, _)| run);
            [word].into_iter().chain(uncounted).any(|run| run.eq_ignore_ascii_case(&self.run))
        };
        self.participant.to_lowercase().contains(&wanted)
            || self.study.to_lowercase() == wanted
            || wanted.split_whitespace().any(names_run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn session(participant: &str) -> SessionProgress {
        SessionProgress {
            study: "Pilot".into(),
            participant: participant.into(),
            run: "vtutjzbygujcqikv".into(),
            session: 1,
            trials: 16,
            finished: true,
            started_at_s: 0,
            updated_at_s: 0,
        }
    }

    #[test]
    fn a_session_is_found_by_its_receipt_but_not_by_chance_letters_of_its_run() {
        let found = ["", "p0", "pilot", "VTUTJZBYGUJCQIKV", " Receipt: vtutjzbygujcqikv-16\n"];
        assert!(found.iter().all(|search| session("P01").is_found_by(search)));
        assert!(!["P02", "pil", "jzb"].iter().any(|search| session("P01").is_found_by(search)));
    }

    #[test]
    fn a_whole_identifier_finds_nobody_else() {
        let sessions = ["P1", "P10", "P1", "P12"].map(session);
        assert_eq!(SessionProgress::search(&sessions, " p1"), ["P1", "P1"].map(session));
        assert_eq!(SessionProgress::search(&sessions, "1"), sessions);
    }

    #[test]
    fn only_what_vanishes_from_the_same_database_was_erased() {
        let run = |run: &&str| SessionProgress { run: (*run).into(), ..session(&run[..1]) };
        let collection = |runs: &[&str], database: &str| Collection {
            sessions: runs.iter().map(run).collect(),
            route: Route::Server,
            refused: Vec::new(),
            database: database.into(),
        };
        let earlier = collection(&["a1", "b1", "b2"], "one");
        let erased = collection(&["b2", "c1"], "one").erased_since(&earlier);
        assert_eq!(Vec::from_iter(&erased.runs), ["a1", "b1"]);
        assert_eq!(Vec::from_iter(erased.people.iter().map(|[_, id]| id)), ["a"]);
        assert_eq!(collection(&[], "other").erased_since(&earlier), Erased::default());
    }
}
