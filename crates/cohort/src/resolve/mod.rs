//! From files and choices to a plan: the one function that says who is who, and who counts.
//!
//! Each step has its own module, and none looks at a file's name or place, except to label.

mod datasets;
mod erasing;
mod member;
mod notices;
mod observers;
mod people;
mod selecting;
mod series;
mod sessions;
mod version_1;

use import::{DocumentKind, Problem, Source, Table};

use crate::choices::{Choices, Found};
use crate::columns::Columns;
use crate::plan::{Plan, TableSummary};
use crate::question::Question;

pub use datasets::dataset_name;
pub use member::Member;
pub use observers::divide;
pub use people::Joined;
pub use series::{Progress, Series};
pub use sessions::GAP;

/// Works out what to fit, who counts, and what to ask the user.
pub fn resolve(sources: &[&Source], choices: &Choices) -> Plan {
    let (tables, sources_of_tables) = tables_of(sources);
    let mut plan = Plan { choices: choices.clone(), ..Plan::default() };
    plan.tables = tables.iter().zip(sources_of_tables).map(TableSummary::of).collect();
    take_study_file(&mut plan, sources);
    plan.questions.extend(unsettled_files(sources, &tables));

    let mut members = member::gather(&tables, &Found::among(sources.iter().copied()), &mut plan);
    version_1::adapt(&mut plan.choices, &members);
    let originals = datasets::original_origins(&members);
    erasing::erase(&mut members, &mut plan);
    let mut joined = people::join(&members, &mut plan);
    erasing::erase_returned(&mut members, &joined, &mut plan);
    datasets::drop_copies(&mut members, originals, &mut plan);
    member::name(&mut members, &plan);
    joined.follow(&members);

    let series = series::of_everybody(&members, &mut plan);
    plan.columns = Columns::of(&series, &joined);
    observers::make(&members, &series, &joined, &mut plan);
    people::record(&joined, &members, &mut plan);
    (plan.members, plan.series) = (members, series);
    plan.settle_decisions();
    notices::add(&tables, &mut plan);
    plan
}

/// Every table in order of name and content, and the place of the source of each.
fn tables_of<'a>(sources: &[&'a Source]) -> (Vec<&'a Table>, Vec<usize>) {
    let located = |(at, source): (usize, &&'a Source)| source.tables.iter().map(move |t| (t, at));
    let mut tables = Vec::from_iter(sources.iter().enumerate().flat_map(located));
    tables.sort_by_key(|(table, _)| (&table.name, table.batches.first().map(|batch| batch.mark)));
    tables.into_iter().unzip()
}

/// Keeps the study file that lies among the inputs, which says more of the procedure.
fn take_study_file(plan: &mut Plan, sources: &[&Source]) {
    let documents = sources.iter().flat_map(|source| &source.documents);
    let texts = documents.filter(|document| document.kind == DocumentKind::Study);
    let mut studies = texts.filter_map(|document| serde_json::from_str(&document.json).ok());
    let Some(first): Option<serde_json::Value> = studies.next() else { return };
    if studies.all(|study| study == first) {
        plan.choices.study = Some(first);
    } else {
        plan.notices.push("The study files differ, so the analysis keeps none of them.".into());
    }
}

/// What keeps the files from being read at all.
fn unsettled_files(sources: &[&Source], tables: &[&Table]) -> Vec<Question> {
    let documents = sources.iter().flat_map(|source| &source.documents);
    let cut_off = documents.filter(|document| document.kind == DocumentKind::CutOff).map(|list| {
        let (folder, command) = list.name.rsplit_once(".lightprior-by-").unwrap_or_default();
        let folder = Some(folder.trim_end_matches('/')).filter(|folder| !folder.is_empty());
        let text = format!(
            "`lightprior {command}` was cut off while it wrote to {}, so old and new files are \
             mixed there. Run it again first.",
            folder.unwrap_or("this folder")
        );
        Question::new(text, "")
    });
    let repeating = tables.iter().filter(|table| table.problem() == Some(&Problem::RepeatedHeader));
    let repeating = crate::words::first_and_more(repeating.map(|table| &*table.name)).map(|names| {
        let text = format!(
            "In {names}, the header comes again and no column names the participant. Is each file \
             one person, or does each header start another?"
        );
        Question::new(text, r#"Add "person": "file" or "person": "result" to the mapping."#)
    });
    cut_off.chain(repeating).collect()
}
