//! The form, from the study's name to its recruitment.

use hosting::{Draft, PRESETS, Preset, form as table};
use leptos::prelude::*;

use super::fields::{self, fold, group};
use super::state::Form;
use super::{parts, preview, questions, wording};

pub fn sections(form: Form) -> AnyView {
    let group = |fields| group(form, fields);
    let folded = |title, groups| fold(form, title, groups, ().into_any());
    let length = view! { <div class="joined">{group(table::SESSIONS)}{group(table::LENGTH)}</div> };
    let figure = view! { <div class="stimulus">{preview::preview(form)}<div>{group(table::FIGURE)}{group(table::SCENE)}</div></div> };
    vec![
        group(table::NAME),
        section("Start from", vec![presets(form)]),
        section(
            "Trials",
            vec![
                length.into_any(),
                folded(
                    "Practice, waiting and adaptive trials",
                    &[table::PREPARATION, table::ADAPTIVE],
                ),
            ],
        ),
        section(
            "Stimulus",
            vec![
                figure.into_any(),
                folded("Sizes, shading and backdrop", &[table::SHADING]),
                preview::timeline(form, None),
                folded("Timing, mask and feedback", &[table::TIMELINE]),
            ],
        ),
        section("Parts", vec![parts::parts(form), group(table::ASSIGNMENT)]),
        section(
            "Participants",
            vec![
                group(table::CONSENT),
                fold(form, "Questions", &[table::QUESTIONS], questions::questions(form)),
                folded("Keys, checks and screen", &[table::KEYS, table::PROCEDURE]),
                folded("Debrief and notes", &[table::DEBRIEF, table::SOURCE]),
                wording::wording(form),
            ],
        ),
        section(
            "Where data go",
            vec![group(table::DELIVERY), delivery_advice(form), group(table::PLACE)],
        ),
        section("Recruitment", vec![group(table::RECRUITMENT), completions(form)]),
    ]
    .into_any()
}

pub fn section(title: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <section class="builder-section"><h2>{title}</h2>{parts}</section> }.into_any()
}

fn presets(form: Form) -> AnyView {
    let designs =
        StoredValue::new(Vec::from_iter(PRESETS.iter().map(|preset| Draft::of(&preset.study()))));
    let followed = Memo::new(move |_| {
        designs.read_value().iter().position(|design| form.draft.read().has_design_of(design))
    });
    let button = move |(index, preset): (usize, &'static Preset)| {
        let apply = move |_| {
            let mut draft = form.draft.get_untracked();
            draft.take_design_of(&designs.read_value()[index]);
            if followed.get_untracked().is_some() {
                return form.edit(|own| *own = draft);
            }
            // A design of the experimenter's own stays among the drafts.
            form.start(draft, format!("Started from “{}”.", preset.title));
        };
        view! {
            <button data-preset=preset.name aria-pressed=move || (followed.get() == Some(index)).to_string() on:click=apply>
                <strong>{preset.title}</strong>" "<span>{preset.about}</span>
            </button>
        }
    };
    view! {
        <div class="presets" role="group" aria-label="Presets">{PRESETS.iter().enumerate().map(button).collect_view()}</div>
        <p class="source quiet">{move || form.text("source")}</p>
    }
    .into_any()
}

fn delivery_advice(form: Form) -> AnyView {
    let advice = move || match form.text("delivery.to").as_str() {
        "datapipe" => {
            "On DataPipe's dashboard, turn on “Accept new data”. Data arrive when a session ends \
             or is stopped early. Someone who just closes the tab delivers nothing."
        }
        "jatos" => "Each block arrives as it ends. Below, save the JATOS archive and import it.",
        "server" => {
            "Each block arrives as it ends. Below, save the study file, then run \
             “lightprior serve --study FILE” with it."
        }
        "download" => "Nothing leaves the participant's browser, even under “lightprior serve”.",
        _ => "Choose one, to get the links and archives that deliver by it.",
    };
    view! { <p class="panel">{advice}</p> }.into_any()
}

/// The platform's fields, once for each session.
fn completions(form: Form) -> AnyView {
    let shape = Memo::new(move |_| form.draft.with(|d: &Draft| (d.platform(), d.sessions())));
    let controls = move || {
        let (platform, sessions) = shape.get();
        let of_session = move |session| {
            table::completion(platform).iter().map(move |field| {
                let binding = fields::field(form, table::session_key(session, field.key));
                fields::view(
                    binding,
                    field.kind,
                    &format!("{}, session {session}", field.label),
                    field.hint,
                )
            })
        };
        (1..=sessions).flat_map(of_session).collect_view()
    };
    view! { <div class="fields">{controls}</div> }.into_any()
}
