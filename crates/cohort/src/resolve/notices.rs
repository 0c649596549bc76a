//! What the user should know about how tables were read and joined.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use experiment::trial_file::Scope;
use fit::numbers::count;
use import::limits::MAX_LEVELS;
use import::{ASSUMED_CONVENTION, Problem, Table, TableKind};

use crate::answers::BLOCK;
use crate::choices::loosely;
use crate::facts::Fact;

use crate::plan::Plan;
use crate::words::first_and_more;

/// Adds the notices that only the whole plan can give, and hides the tables that need none.
pub fn add(tables: &[&Table], plan: &mut Plan) {
    let has_export = tables.iter().any(|table| table.kind == Some(TableKind::Exported));
    for table in &mut plan.tables {
        // An export's figures and results are no news to somebody who gave the whole export.
        let is_unrelated = table.error.as_ref().is_some_and(|e| e.problem == Problem::Unrelated);
        table.is_hidden |= has_export && is_unrelated;
    }
    let mut notices = of_tables(tables, plan);
    notices.append(&mut plan.notices);
    notices.extend(divided_people(plan));
    notices.extend(near_misses(plan));
    notices.extend(near_levels(plan));
    notices.extend(pooled_columns(plan));
    notices.extend(undividing_columns(plan));
    notices.extend(varying_facts(plan));
    notices.extend(replaced_columns(plan));
    notices.extend(shadowed_columns(plan));
    notices.extend(unordered_sessions(plan));
    notices.extend(unlike_scenes(plan));
    plan.notices = notices;
    plan.asides.extend(idle_exclusions(plan));
}

/// Each of the tables' notes once, with the tables that it concerns.
fn of_tables(tables: &[&Table], plan: &Plan) -> Vec<String> {
    let mut concerned = BTreeMap::<&str, Vec<&str>>::new();
    for (table, _) in tables.iter().zip(&plan.tables).filter(|(_, summary)| !summary.is_hidden) {
        let assumed = (table.kind == Some(TableKind::Minimal)).then_some(ASSUMED_CONVENTION);
        for note in table.notes.iter().map(String::as_str).chain(assumed) {
            concerned.entry(note).or_default().push(&table.name);
        }
    }
    let say = |(note, tables)| Some(format!("In {}, {note}", first_and_more(tables)?));
    concerned.into_iter().filter_map(say).collect()
}

fn divided_people(plan: &Plan) -> Option<String> {
    let pairs = plan.participants.windows(2).filter(|pair| pair[0].name == pair[1].name);
    let mut names = Vec::from_iter(pairs.map(|pair| &*pair[0].name));
    names.dedup();
    let verb = if names.len() > 1 { "are" } else { "is" };
    Some(format!(
        "{} {verb} in several studies. An identifier in two studies counts as two people, except that a model by study pairs them.",
        first_and_more(names)?
    ))
}

/// Points out identifiers that someone may have typed in two ways, or a spreadsheet has changed.
fn near_misses(plan: &Plan) -> Vec<String> {
    let pairs = look_alikes(plan.participants.iter().map(|one| &*one.name), loosely);
    let say = |[one, other]: [&str; 2]| {
        let matter = if one.to_lowercase() == other.to_lowercase() {
            "letter case"
        } else {
            "how they are written"
        };
        format!("{one} and {other} differ only in {matter}, and are taken for two people.")
    };
    pairs.into_iter().map(say).collect()
}

/// Points out levels such as "left handed" and "Left-handed.", which would make two groups of one.
fn near_levels(plan: &Plan) -> Vec<String> {
    let bare = |level: &str| level.replace([' ', '.', '-', '_'], "");
    let mut notices = Vec::new();
    for column in plan.columns.iter().filter(|column| !column.is_recorded) {
        let values = plan.observers.iter().filter_map(|one| one.about.facts.value(&column.name));
        let words = values.filter(|value| !value.contains(|letter: char| letter.is_ascii_digit()));
        let levels = BTreeSet::from_iter(words.map(str::to_lowercase));
        notices.extend(look_alikes(levels.iter().map(String::as_str), bare).first().map(
            |[one, other]| {
                format!(
                    "{} has both “{one}” and “{other}”, which are taken for two levels.",
                    column.name
                )
            },
        ));
    }
    notices
}

/// The pairs of different `names` that have the same `key`.
fn look_alikes<'a>(
    names: impl Iterator<Item = &'a str>,
    key: impl Fn(&str) -> String,
) -> Vec<[&'a str; 2]> {
    let mut latest = HashMap::new();
    let pairs = names.filter_map(|name| Some([latest.insert(key(name), name)?, name]));
    pairs.filter(|[one, other]| one != other).collect()
}

fn pooled_columns(plan: &Plan) -> Option<String> {
    let pooled = plan.dividers().filter(|column| !plan.within.contains(&column.name));
    let names = Vec::from_iter(pooled.map(|column| &*column.name));
    (!names.is_empty()).then(|| format!(
        "Within participants, the trials differ in {}. They are fitted together, unless you name such a column as a within-subjects factor.",
        names.join(", ")
    ))
}

/// Says which of the columns that the user ticked give nobody two priors.
fn undividing_columns(plan: &Plan) -> impl Iterator<Item = String> {
    let ticked = plan.choices.within.iter().filter_map(|name| plan.columns.get(name));
    ticked.filter(|column| column.is_of_trials && !column.can_divide).map(|column| format!(
        "{} cannot be a factor, because a prior needs answers all round the circle at each of its values, and a factor may have {MAX_LEVELS}.",
        column.name
    ))
}

fn unordered_sessions(plan: &Plan) -> Option<String> {
    Some(format!(
        "Nothing says in which order the sessions {} came, so no change between them is given. Give their order with --levels session=FIRST,SECOND, or in the lab.",
        plan.unordered_sessions.as_ref()?.join(", ")
    ))
}

/// The scene is the weight's unit. Parts may differ in it by design, but one part should not.
fn unlike_scenes(plan: &Plan) -> Option<String> {
    let mut scenes = HashMap::new();
    for about in plan.observers.iter().map(|one| &one.about).filter(|about| about.has_scene) {
        let scene = ["scene_version", "scene_directness"].map(|column| about.facts.get(column));
        let first = *scenes.entry(about.treatment()).or_insert(scene);
        if first != scene || scene.contains(&Some(&Fact::Varies)) {
            return Some("The answers of one condition and part come from scenes that differ in version or directness. A weight is relative to its scene, so theirs cannot be pooled.".into());
        }
    }
    None
}

fn varying_facts(plan: &Plan) -> Vec<String> {
    let mut varying = BTreeMap::<&str, Vec<&str>>::new();
    for observer in &plan.observers {
        for (name, _) in observer.about.facts.iter().filter(|(_, fact)| **fact == Fact::Varies) {
            let should_not = plan.columns.get(name).is_some_and(|column| {
                let is_personal = column.scope().is_none_or(|scope| scope == Scope::Person);
                is_personal && !column.can_divide && column.name != BLOCK
            });
            if should_not {
                varying.entry(name).or_default().push(&observer.about.id);
            }
        }
    }
    let say = |(name, ids)| {
        Some(format!(
            "{name} varies within the rows of {}, so a model of it leaves them out. If it was meant to vary, make that column the condition.",
            first_and_more(ids)?
        ))
    };
    varying.into_iter().filter_map(say).collect()
}

fn replaced_columns(plan: &Plan) -> impl Iterator<Item = String> {
    plan.columns.iter().filter(|column| column.is_replaced).map(|column| format!(
        "The table of people spells the values of {} otherwise than the trial files, so only the table's are used.",
        column.name
    ))
}

fn shadowed_columns(plan: &Plan) -> impl Iterator<Item = String> {
    let listed = plan.columns.iter().filter(|column| column.is_listed && column.is_recorded);
    listed.filter(|column| !column.may_be_listed()).map(|column| format!(
        "The column {} of the table of people is not used, since the trial files record one of that name. Rename it to use it.",
        column.name
    ))
}

/// Says which exclusions leave nobody out, as when a file is missing or an identifier has changed.
fn idle_exclusions(plan: &Plan) -> Option<String> {
    let idle = plan.idle.iter().map(|&place| &plan.choices.exclusions[place].who);
    let names = first_and_more(idle.filter_map(|who| who.participant.as_deref()));
    let exclusions = count(plan.idle.len() as u64, "exclusion");
    let whose = names.map(|names| format!(" ({names})")).unwrap_or_default();
    (!plan.idle.is_empty() && !plan.observers.is_empty()).then(|| format!(
        "These files have no answers for {exclusions}{whose}. An export keeps such an exclusion, but without its name and note."
    ))
}
