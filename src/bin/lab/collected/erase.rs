//! Erasing someone who has withdrawn, or junk, after a question.

use std::collections::{BTreeSet, HashSet};

use experiment::{Erasure, SessionProgress};
use fit::numbers::count;
use leptos::prelude::*;
use web::server::Client;
use web::widgets::{Report, arriving_heading, button};

/// What the experimenter has pointed at.
#[derive(Clone)]
pub enum Doomed {
    /// A row's participant, or only its run.
    Row(SessionProgress),
    Runs(BTreeSet<String>),
}

#[component]
pub fn Erase(
    client: Client,
    sessions: Memo<Vec<SessionProgress>>,
    doomed: RwSignal<Option<Doomed>>,
    on_done: UnsyncCallback<()>,
) -> impl IntoView {
    let report = Report::about(move || doomed.read().is_some());
    let erase = Action::new_local(move |erasure: &Erasure| {
        let (client, erasure) = (client.clone(), erasure.clone());
        async move {
            report.done("Erasing…");
            match client.send::<u64>("POST", "erasures", &erasure).await {
                Ok(runs) => report.done(erased(runs)),
                Err(error) => report.request_failed("The erasure is not confirmed.", &error),
            }
            on_done.try_run(());
        }
    });
    let start = move |erasure| {
        doomed.set(None);
        erase.dispatch(erasure);
    };
    let ask = move |asked| {
        let question = sessions.with_untracked(|sessions| question(asked, sessions, start));
        let cancel = button("cancel-erase", "Cancel", move || doomed.set(None));
        view! {
            <section class="notice" data-erase>
                {arriving_heading(question.title)}
                <p>{question.extent} " This cannot be undone, and their browsers cannot send these trials again."</p>
                <div class="actions">{question.choices} {cancel}</div>
            </section>
        }
    };
    move || doomed.get().map(ask)
}

struct Question {
    title: String,
    extent: String,
    choices: Vec<AnyView>,
}

fn question(
    doomed: Doomed,
    sessions: &[SessionProgress],
    start: impl Fn(Erasure) + Copy + 'static,
) -> Question {
    let choice =
        |action, label, erasure: Erasure| button(action, label, move || start(erasure.clone()));
    match doomed {
        Doomed::Row(SessionProgress { participant, run, .. }) => {
            let theirs =
                Vec::from_iter(sessions.iter().filter(|row| row.participant == participant));
            let title = format!("Erase “{participant}”?");
            let whole = Erasure::Participant(participant);
            let mut choices = vec![choice("erase-participant", "Erase this participant", whole)];
            if theirs.iter().any(|row| row.run != run) {
                choices.push(choice(
                    "erase-runs",
                    "Erase only the chosen run",
                    Erasure::Runs(vec![run]),
                ));
            }
            Question { title, extent: extent(&theirs), choices }
        }
        Doomed::Runs(runs) => {
            let found = Vec::from_iter(sessions.iter().filter(|row| runs.contains(&row.run)));
            let title = format!("Erase {}?", count(runs.len() as u64, "run"));
            let choices = vec![choice(
                "erase-runs",
                "Erase these runs",
                Erasure::Runs(runs.into_iter().collect()),
            )];
            Question { title, extent: extent(&found), choices }
        }
    }
}

fn extent(rows: &[&SessionProgress]) -> String {
    let distinct = |name: fn(&SessionProgress) -> &str, noun| {
        count(rows.iter().map(|row| name(row)).collect::<HashSet<_>>().len() as u64, noun)
    };
    let trials = count(rows.iter().map(|row| u64::from(row.trials)).sum(), "trial");
    let runs = distinct(|row| &row.run, "run");
    let participants = distinct(|row| &row.participant, "participant");
    format!("That is {trials}, in {runs} by {participants}: {}.", names(rows))
}

/// Everybody whose trials are among `rows`, by name.
fn names(rows: &[&SessionProgress]) -> String {
    let names = BTreeSet::from_iter(rows.iter().map(|row| format!("“{}”", row.participant)));
    Vec::from_iter(names).join(", ")
}

fn erased(runs: u64) -> String {
    format!(
        "Erased {}. The analysis in this tab leaves them out too. Files \
         that you saved earlier still hold the trials.",
        count(runs, "run")
    )
}
