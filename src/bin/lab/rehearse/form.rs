//! What the user expects, and what they will test.

use leptos::prelude::*;
use rehearsal::words::hypothesis;
use rehearsal::{CellFields, Covariate, Field, Fields, Form, Trait};
use web::widgets::{Binding, button, checkbox, headed, note, select};

use super::state::Stage;

pub fn form(stage: Stage) -> AnyView {
    let fields = Memo::new(move |_| stage.study.read().as_ref().map(Fields::of));
    let sections = move || {
        let fields = fields.get()?;
        Some(untrack(|| {
            [
                expected(stage, &fields),
                people(stage, &fields),
                analysis(stage, &fields),
                effort(stage, &fields),
            ]
        }))
    };
    view! {
        <form on:submit=|event| event.prevent_default()>
            {sections}
            <p hidden=move || *stage.form.read() == Form::default()>
                {button("first-guess", "Go back to the defaults", move || stage.edit(|form| *form = Form::default()))}
            </p>
        </form>
    }
    .into_any()
}

fn group(legend: &'static str, content: Vec<AnyView>) -> AnyView {
    view! { <fieldset><legend>{legend}</legend>{content}</fieldset> }.into_any()
}

fn row(controls: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <div class="controls">{Vec::from_iter(controls)}</div> }.into_any()
}

fn binding(stage: Stage, key: &'static str) -> Binding<String> {
    let set = move |text: String| stage.edit(|form| form.set(key, &text));
    Binding::new(move || stage.form.read().typed(key).into(), set)
}

/// It counts once it is left, or Enter is pressed, so that half a number starts no rehearsal.
fn input(stage: Stage, field: &Field, placeholder: Signal<String>) -> AnyView {
    let (shown, key) = (field.clone(), field.key.clone());
    view! {
        <input name=field.key.clone() aria-label=field.label.clone() autocomplete="off" placeholder=placeholder
            prop:value=move || stage.form.read().text(&shown)
            on:change=move |event| stage.edit(|form| form.set(&key, &event_target_value(&event))) />
    }
    .into_any()
}

fn labelled(label: String, control: AnyView) -> AnyView {
    view! { <label class="control"><span>{label}</span>{control}</label> }.into_any()
}

fn number(stage: Stage, field: &Field) -> AnyView {
    labelled(field.label.clone(), input(stage, field, Signal::default()))
}

fn text(stage: Stage, key: &'static str, label: &str, placeholder: Signal<String>) -> AnyView {
    let Binding { get, set } = binding(stage, key);
    let control = view! {
        <input name=key autocomplete="off" autocapitalize="off" spellcheck="false" placeholder=placeholder prop:value=get
            on:change=move |event| set.run(event_target_value(&event)) />
    };
    labelled(label.into(), control.into_any())
}

fn expected(stage: Stage, fields: &Fields) -> AnyView {
    let columns = fields.cells.iter().map(|own| own.fields.len()).max().unwrap_or(0);
    let heads = ["Where"].iter().chain(&CellFields::HEADS[..columns]).map(|&head| head.into());
    let cell_row = |CellFields { cell, fields }: &CellFields| {
        let inputs =
            fields.iter().map(|field| view! { <td>{input(stage, field, Signal::default())}</td> });
        view! { <tr><th scope="row" class="name">{cell.label()}</th>{inputs.collect_view()}</tr> }
    };
    let rows = fields.cells.iter().map(cell_row).collect_view().into_any();
    let advice = "These are only a first guess. Put in the effect that you expect, or the smallest that would matter.";
    group(
        "What you expect of a typical person",
        vec![note(advice), headed("Expected values", heads.collect(), rows)],
    )
}

fn people(stage: Stage, fields: &Fields) -> AnyView {
    let shown =
        fields.people.iter().filter(|field| field.key != "part-spread" || fields.has_parts());
    let [least, most, slope] = fields.covariate.each_ref().map(|field| number(stage, field));
    let traits = [Trait::Bias, Trait::Kappa, Trait::Weight, Trait::Lapse, Trait::Concavity];
    let traits = traits.map(|which| (which.name().into(), format!("the {}", which.noun())));
    let name = binding(stage, Form::COVARIATE).get;
    let covariate = view! {
        <details open=!name.get().is_empty()>
            <summary>"A slope on a covariate"</summary>
            {row([text(stage, Form::COVARIATE, "Its name, such as age or block", Signal::default())])}
            <div hidden=move || name.get().is_empty()>
                <div hidden=move || Covariate::COUNTS.contains(&name.get().as_str())>{row([least, most])}</div>
                {row([select(Form::CHANGES, "It changes", traits.into(), binding(stage, Form::CHANGES)), slope])}
                {note("The change is in degrees for the bias, and otherwise a factor, such as 1.05. The table above holds at the covariate’s least value.")}
            </div>
        </details>
    };
    group(
        "How people differ",
        vec![row(shown.map(|field| number(stage, field))), covariate.into_any()],
    )
}

fn analysis(stage: Stage, fields: &Fields) -> AnyView {
    let models = Signal::derive(move || {
        let found = stage.found.read();
        let formulas = found.iter().flat_map(|found| &found.rehearsal.analysis.models);
        Vec::from_iter(formulas.map(ToString::to_string)).join("; ")
    });
    let tick = |flag: &cohort::Flag| {
        let Binding { get, set } = binding(stage, flag.name());
        let ticked = Binding::new(
            move || !get.get().is_empty(),
            move |is| set.run(if is { "yes" } else { "" }.into()),
        );
        checkbox(flag.name(), format!("Exclude for “{}”", flag.in_words()), ticked)
    };
    let content = vec![
        hypotheses(stage),
        text(stage, Form::MODELS, "Models, if not the design’s own (put ; between)", models),
        row(fields.smallest.iter().map(|(_, field)| number(stage, field))),
        view! { <div class="ticks">{fields.flags.iter().map(tick).collect_view()}</div> }
            .into_any(),
    ];
    group("What you will test", content)
}

/// The list stays while another rehearsal is prepared, so that the form does not jump.
fn hypotheses(stage: Stage) -> AnyView {
    let options =
        Memo::new(move |before: Option<&Vec<(String, String)>>| match &*stage.found.read() {
            None => before.cloned().unwrap_or_default(),
            Some(found) => {
                let all = found.rehearsal.hypotheses().into_iter();
                all.map(|(term, aim)| {
                    (Form::goal_key(term, aim), hypothesis(&found.rehearsal, term, aim))
                })
                .collect()
            }
        });
    (move || select(Form::GOAL, "You hope to show that", options.get(), binding(stage, Form::GOAL)))
        .into_any()
}

fn effort(stage: Stage, fields: &Fields) -> AnyView {
    let fewest = Signal::derive(move || {
        let people =
            stage.found.read().as_ref().and_then(|found| found.goal.needed(&found.outlook));
        people.map(|people| people.to_string()).unwrap_or_default()
    });
    let recruit = labelled(fields.recruit.label.clone(), input(stage, &fields.recruit, fewest));
    let controls = [
        number(stage, &fields.power),
        recruit,
        number(stage, &fields.largest),
        number(stage, &fields.studies),
    ];
    group("How many", vec![row(controls)])
}
