//! The study's parts, each with a picture of its trial and the settings in which it differs.

use experiment::MAX_PARTS;
use hosting::form::{PART, PART_DESIGN};
use hosting::{Draft, List, fields_of, settings};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use web::widgets::{control_id, each};
use web_sys::HtmlSelectElement;

use super::fields::{self, focus, remover};
use super::state::Form;
use super::{preview, trying};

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
                on:click=move |_| form.edit(Draft::add_part)>{caption}</button>
        </div>
    }
    .into_any()
}

fn part(form: Form, index: usize) -> AnyView {
    let number = index + 1;
    let changes = Memo::new(move |_| form.draft.read().changes(index));
    let up = (index > 0).then(|| {
        let swap = move |draft: &mut Draft| draft.edit(List::Parts, |all| all.swap(index - 1, index));
        let label = format!("Move up part {number}");
        view! { <button class="link" aria-label=label on:click=move |_| form.edit(swap)>"Move up"</button> }
    });
    let remove = remover(form, List::Parts, index, format!("part {number}"));
    // The fold stays open while its last field is being emptied.
    let is_placed = Memo::new(move |before| {
        let part = form.draft.read().item(List::Parts, index);
        before == Some(&true) || PART_DESIGN.iter().any(|field| !part.get(field.key).is_empty())
    });
    view! {
        <section class="item" data-part=number aria-label=format!("Part {number}")>
            <header><h3>{format!("Part {number}")}</h3>{trying::pilot(form, index)}{up}{remove}</header>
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
    let undo = move |_| form.edit(|draft| draft.set_changed(index, setting, false));
    view! {
        <div class="change">
            {fields::controls(form, fields_of(setting), move |key| List::Parts.key(index, key), applies)}
            <button class="link" on:click=undo>"Use the study's"</button>
        </div>
    }
    .into_any()
}

/// A menu of the settings that the part does not change yet. Choosing one adds its field.
fn another_change(form: Form, index: usize, changes: Memo<Vec<&'static str>>) -> AnyView {
    let add = move |menu: HtmlSelectElement| {
        let setting = menu.value();
        menu.set_value("");
        let Some(first) = fields_of(&setting).next() else { return };
        form.edit(|draft| draft.set_changed(index, &setting, true));
        request_animation_frame(move || focus(&control_id(&List::Parts.key(index, first.key))));
    };
    // In a closed menu each arrow or letter changes the value, and only Enter means a choice.
    let is_browsing = StoredValue::new(false);
    let on_key = move |event: KeyboardEvent| {
        let menu: HtmlSelectElement = event_target(&event);
        if event.key() == "Enter" && !menu.value().is_empty() {
            event.prevent_default();
            return add(menu);
        }
        is_browsing.set_value(event.key() != "Enter" && event.key() != " ");
        request_animation_frame(move || _ = is_browsing.try_set_value(false));
    };
    let on_change = move |event| {
        if !is_browsing.get_value() {
            add(event_target(&event));
        }
    };
    let option = move |(setting, label)| {
        view! { <option value=setting disabled=move || changes.read().contains(&setting)>{label}</option> }
    };
    let key = List::Parts.key(index, "change");
    view! {
        <div class="actions another-change">
            <select id=control_id(&key) name=key aria-label=format!("A setting to change in part {}", index + 1)
                on:keydown=on_key on:change=on_change on:blur:target=|event| event.target().set_value("")>
                <option value="">"What differs in this part?"</option>
                {settings().map(option).collect_view()}
            </select>
        </div>
    }
    .into_any()
}
