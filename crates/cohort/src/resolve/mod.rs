//! From files and choices to a plan: the one function that says who is who, and who counts.
//!
//! Each step has its own module, and none looks at a file's name or place, except to label.

mod binding;
mod datasets;
mod dividing;
mod erasing;
mod excluding;
mod linking;
mod member;
mod notices;
mod numbering;
mod observers;
mod people;
mod progress;
mod selecting;
mod series;
mod sessions;
mod surveying;
mod version_1;
mod visits;

use import::{Document, DocumentKind, Problem, Source, Table};

use crate::choices::{Choices, Found};
use crate::plan::{Plan, TableSummary};
use crate::question::Question;
use crate::secrets::without_secrets;
use crate::words::first_and_more;

pub use dividing::divide;
pub use member::Member;
pub use series::Series;

/// Works out what to fit, who counts, and what to ask the user.
pub fn resolve(sources: &[&Source], choices: &Choices) -> Plan {
    let mut plan = Plan { choices: choices.clone(), ..Plan::default() };
    let tables = list_tables(sources, &mut plan);
    take_study_file(sources, &mut plan);
    plan.questions.extend(documents(sources, DocumentKind::CutOff).map(cut_off));
    plan.questions.extend(repeated_headers(&tables));

    let mut members = member::gather(&tables, &Found::among(sources.iter().copied()));
    version_1::find_origins(&mut members);
    plan.questions.extend(version_1::mixed_up(&members));
    plan.questions.extend(binding::vague_decisions(&members, choices));
    version_1::adapt(&mut plan.choices, &members);

    // These two must see those who are about to go: a row in a table of people, or a copy in a
    // dataset, would otherwise be taken for somebody else's.
    let links = linking::link_tables(&members, &mut plan);
    let originals = datasets::original_origins(&members);
    erasing::erase(&mut members, &mut plan);
    erasing::erase_returned(&mut members, &mut plan);
    datasets::drop_copies(&mut members, originals, &mut plan);
    member::name(&mut members, &plan);

    let listed = people::join(links, &members, &mut plan);
    let series = series::of_everybody(&members, &mut plan);
    plan.columns = surveying::columns(&series, &listed);
    plan.participants = numbering::participants(&members, &series, &plan.choices);
    observers::make(&members, &series, &listed, &mut plan);
    (plan.members, plan.series) = (members, series);
    plan.bind_decisions();
    notices::add(&tables, &mut plan);

    // The replies edit the choices as they were given, and nothing may be dropped from those yet.
    if !plan.questions.is_empty() {
        (plan.choices, plan.idle) = (choices.clone(), Vec::new());
    }
    plan
}

/// Every table in order of name and content. The plan gets a summary of each.
fn list_tables<'a>(sources: &[&'a Source], plan: &mut Plan) -> Vec<&'a Table> {
    let mut tables = Vec::new();
    for (place, source) in sources.iter().enumerate() {
        tables.extend(source.tables.iter().map(|table| (table, place)));
    }
    tables.sort_by_key(|(table, _)| (&table.name, table.batches.first().map(|batch| batch.mark)));
    plan.tables = tables.iter().map(|&(table, source)| TableSummary::of(table, source)).collect();
    tables.into_iter().map(|(table, _)| table).collect()
}

fn documents<'a>(sources: &[&'a Source], kind: DocumentKind) -> impl Iterator<Item = &'a Document> {
    let all = sources.iter().flat_map(|source| &source.documents);
    all.filter(move |document| document.kind == kind)
}

/// Keeps the study file that lies among the inputs, which says more of the procedure.
fn take_study_file(sources: &[&Source], plan: &mut Plan) {
    let texts = documents(sources, DocumentKind::Study);
    let mut studies = texts.filter_map(|document| serde_json::from_str(&document.json).ok());
    let Some(first): Option<serde_json::Value> = studies.next() else { return };
    // A preregistration's copy lacks the secrets.
    let public = without_secrets(first.clone());
    if studies.all(|study| without_secrets(study) == public) {
        plan.choices.study = Some(first);
    } else {
        plan.notices.push("The study files differ, so the analysis keeps none of them.".into());
    }
}

fn cut_off(list: &Document) -> Question {
    let (folder, command) = list.name.rsplit_once(".lightprior-by-").unwrap_or_default();
    let folder = match folder.trim_end_matches('/') {
        "" => "this folder",
        folder => folder,
    };
    let text = format!(
        "`lightprior {command}` was cut off while it wrote to {folder}, so old and new files are \
         mixed there. Run it again first."
    );
    Question::new(text, "")
}

fn repeated_headers(tables: &[&Table]) -> Option<Question> {
    let repeating = tables.iter().filter(|table| table.problem() == Some(&Problem::RepeatedHeader));
    let names = first_and_more(repeating.map(|table| &*table.name))?;
    let text = format!(
        "In {names}, the header comes again and no column names the participant. Is each file one \
         person, or does each header start another?"
    );
    Some(Question::new(text, r#"Add "person": "file" or "person": "result" to the mapping."#))
}
