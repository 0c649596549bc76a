//! Many observers: their fits, the quality of their data, and who counts in the group.
//!
//! ```
//! use lightprior::analysis::cohort::{Cohort, Options};
//! use lightprior::import::{join, read_text};
//!
//! let table = "participant,angle_deg,convex,trials\n\
//!              p1,0,9,20\np1,90,19,20\np1,180,13,20\np1,270,1,20\n";
//! let cohort = Cohort::of(&join(&[read_text("pilot.csv", table)]), &Options::default());
//! assert!(cohort.members[0].estimate().is_some_and(|fit| fit.bias_deg > 0.0));
//! ```

mod contrast;
mod division;
mod member;
mod person;
mod quality;

use std::collections::BTreeMap;

pub use contrast::{Contrast, ContrastError, Level};
pub use division::{Division, SESSION};
pub use member::{CHECK_SEED, CHECKED_BY_DEFAULT, Member, Options, SessionFit, assess};
pub use person::Person;
pub use quality::{FAST_MS, Flag, Quality};
use serde::{Deserialize, Serialize};

use super::{Group, group};
use crate::import::{Account, Mapping, Roster};

/// A whole analysis. Every export is made from one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    /// Every observer, excluded or not.
    pub members: Vec<Member>,
    /// What became of each table's rows.
    pub accounts: Vec<Account>,
    /// What the user should know about how the answers were joined.
    pub notices: Vec<String>,
    /// How the members were assessed.
    pub options: Options,
    /// How other tools' tables were read.
    pub mapping: Option<Mapping>,
    /// The reason for each exclusion, by [`Member::id`]. Only the user excludes anybody.
    pub exclusions: BTreeMap<String, String>,
    /// The [factors](Self::factors) whose comparisons are exported.
    pub compare: Vec<String>,
}

impl Cohort {
    /// Assesses everybody in `roster`, one after another.
    pub fn of(roster: &Roster, options: &Options) -> Self {
        let members = roster.subjects.iter().map(|subject| assess(subject, options)).collect();
        Self::new(roster, members, *options)
    }

    /// The cohort of `members`, who were assessed from `roster` with `options`.
    pub fn new(roster: &Roster, members: Vec<Member>, options: Options) -> Self {
        let (accounts, notices) = (roster.accounts.clone(), roster.notices.clone());
        Self { members, accounts, notices, options, ..Self::default() }
    }

    /// Why `member` is excluded, if they are.
    pub fn exclusion(&self, member: &Member) -> Option<&str> {
        self.exclusions.get(&member.id).map(String::as_str)
    }

    /// The members who count in the group.
    pub fn included(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| self.exclusion(member).is_none())
    }

    /// The other members, each with the reason.
    pub fn excluded(&self) -> impl Iterator<Item = (&Member, &str)> {
        self.members.iter().filter_map(|member| Some((member, self.exclusion(member)?)))
    }

    /// The included members who could be fitted, with each person's conditions and runs averaged.
    pub fn people(&self) -> Vec<Person<'_>> {
        Person::all(self.included().filter_map(|member| Some((member, member.fit.as_ref().ok()?))))
    }

    /// The result of the included [people](Self::people). A cohort of one has none.
    pub fn group(&self) -> Option<Group> {
        group(self.people().iter().map(|person| &*person.fit)).filter(|_| self.members.len() > 1)
    }

    /// Whether any of the answers are simulated.
    pub fn simulated(&self) -> bool {
        self.members.iter().any(|member| member.simulated)
    }

    /// What the two answers are called: convex and concave, unless the mapping names them.
    pub fn answer_labels(&self) -> [&str; 2] {
        let labels = self.mapping.as_ref().and_then(|mapping| mapping.labels.as_ref());
        labels.map_or(["convex", "concave"], |labels| labels.each_ref().map(String::as_str))
    }
}
