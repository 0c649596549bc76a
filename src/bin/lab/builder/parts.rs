//! The study's parts, each with a picture of its trial and the settings in which it differs.

use experiment::MAX_PARTS;
use hosting::form::{PART, PART_DESIGN};
use hosting::{Draft, List, fields_of, settings};
use leptos::prelude::*;
use web::widgets::each;

use super::fields::{self, list_button};
use super::preview;
use super::state::Form;

pub fn parts(form: Form) -> AnyView {
    let count = Memo::new(move |_| form.draft.read().count(List::Parts));
    let caption =
        move || if count.get() == 0 { "Divide the study into parts" } else { "Add a part" };
    view! {
        <p class="quiet">
            "To compare two or more things, give each a part. A part has the trials above, but for \
             what you change in it, and gets a prior of its own."
        </p>
        {each(move || 0..count.get(), move |index| part(form, index))}
        <div class="actions">
            <button data-action="add-part" disabled=move || { count.get() >= MAX_PARTS }
                on:click=move |_| form.draft.update(Draft::add_part)>{caption}</button>
        </div>
    }
    .into_any()
}

fn part(form: Form, index: usize) -> AnyView {
    let number = index + 1;
    let changes = Memo::new(move |_| form.draft.read().changes(index));
    let up = (index > 0).then(|| {
        list_button(form, List::Parts, "Move up", format!("Move up part {number}"), move |parts| {
            parts.swap(index - 1, index)
        })
    });
    let remove =
        list_button(form, List::Parts, "Remove", format!("Remove part {number}"), move |parts| {
            drop(parts.remove(index))
        });
    // The fold stays open while its last field is being emptied.
    let is_placed = Memo::new(move |before| {
        let part = form.draft.read().item(List::Parts, index);
        before == Some(&true) || PART_DESIGN.iter().any(|field| !part.get(field.key).is_empty())
    });
    view! {
        <section class="item" data-part=number aria-label=format!("Part {number}")>
            <header><h3>{format!("Part {number}")}</h3>{up}{remove}</header>
            {fields::of_item(form, List::Parts, index, PART)}
            {each(move || changes.get(), move |setting| change(form, index, setting))}
            {another_change(form, index, changes)}
            {preview::timeline(form, Some(index))}
            <details open=is_placed>
                <summary>"Factors, sessions and conditions"</summary>
                {fields::of_item(form, List::Parts, index, PART_DESIGN)}
            </details>
        </section>
    }
    .into_any()
}

fn change(form: Form, index: usize, setting: &'static str) -> AnyView {
    let applies =
        move |draft: &Draft, field: &hosting::Field| (field.applies)(&draft.as_in_part(index));
    let undo = move |_| form.draft.update(|draft| draft.set_changed(index, setting, false));
    view! {
        <div class="change">
            {fields::controls(form, fields_of(setting), move |key| List::Parts.key(index, key), applies)}
            <button class="link" on:click=undo>"Use the study's"</button>
        </div>
    }
    .into_any()
}

/// A menu of the settings that the part does not change yet.
fn another_change(form: Form, index: usize, changes: Memo<Vec<&'static str>>) -> AnyView {
    let chosen = RwSignal::new(String::new());
    let add = move |_| {
        let setting = std::mem::take(&mut *chosen.write());
        form.draft.update(|draft| draft.set_changed(index, &setting, true));
    };
    let option = move |(setting, label)| {
        view! { <option value=setting disabled=move || changes.read().contains(&setting)>{label}</option> }
    };
    view! {
        <div class="actions another-change">
            <select name=List::Parts.key(index, "change") aria-label=format!("A setting to change in part {}", index + 1)
                bind:value=chosen>
                <option value="">"What differs in this part?"</option>
                {settings().map(option).collect_view()}
            </select>
            <button data-action="add-change" disabled=move || chosen.read().is_empty() on:click=add>"Change it"</button>
        </div>
    }
    .into_any()
}
