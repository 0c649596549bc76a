//! The control for each kind of field.

use std::sync::Arc;

use experiment::Keys;
use hosting::{Draft, Kind, List, Options};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web::dom;
use web::widgets::{Binding, Field};
use web_sys::HtmlElement;

use super::picture::picture;
use super::state::Form;

/// Those of `fields` that apply to the draft.
pub fn group(form: Form, fields: &'static [hosting::Field]) -> AnyView {
    controls(form, fields.iter(), String::from, |draft, field| (field.applies)(draft))
}

/// Those of `fields` that apply to an item of a list.
pub fn of_item(form: Form, list: List, index: usize, fields: &'static [hosting::Field]) -> AnyView {
    let applies =
        move |draft: &Draft, field: &hosting::Field| (field.applies)(&draft.item(list, index));
    controls(form, fields.iter(), move |key| list.key(index, key), applies)
}

/// The controls of those `fields` of which `applies` holds, each at `key` in the draft.
pub fn controls(
    form: Form,
    fields: impl Iterator<Item = &'static hosting::Field>,
    key: impl Fn(&'static str) -> String,
    applies: impl Fn(&Draft, &hosting::Field) -> bool + Copy + Send + Sync + 'static,
) -> AnyView {
    let controls = fields.map(|own| {
        let applies = Memo::new(move |_| applies(&form.draft.read(), own));
        let field = field(form, key(own.key));
        move || applies.get().then(|| view(field, own.kind, own.label, own.hint))
    });
    view! { <div class="fields">{controls.collect_view()}</div> }.into_any()
}

/// `groups` and `more`, under a title that unfolds them. It unfolds by itself to show a problem.
pub fn fold(
    form: Form,
    title: &'static str,
    groups: &'static [&'static [hosting::Field]],
    more: AnyView,
) -> AnyView {
    let holds = move |key: &str| groups.iter().copied().flatten().any(|field| field.key == key);
    let has_problem = Memo::new(move |before| {
        before == Some(&true) || form.problems().iter().any(|problem| holds(&problem.key))
    });
    view! {
        <details open=has_problem>
            <summary>{title}</summary>
            {groups.iter().map(|fields| group(form, fields)).collect_view()}
            {more}
        </details>
    }
    .into_any()
}

/// A button that takes the item at `index` out of `list`. `name` is such as "part 2".
pub fn remover(form: Form, list: List, index: usize, name: String) -> AnyView {
    let label = format!("Remove {name}");
    let remove = move |_| {
        form.edit(|draft| draft.edit(list, |items| drop(items.remove(index))));
        form.offer_undo(format!("Removed {name}."));
    };
    view! { <button class="link" aria-label=label on:click=remove>"Remove"</button> }.into_any()
}

/// Takes the user to the control or section with this id. A link to it would change the fragment,
/// which names the lab's tab.
pub fn focus(id: &str) {
    let Some(element) = dom::document().get_element_by_id(id) else { return };
    if let Ok(Some(fold)) = element.closest("details") {
        dom::set(&fold, "open", "");
    }
    let _ = element.unchecked_ref::<HtmlElement>().focus();
}

/// The draft's field called `key`.
pub fn field(form: Form, key: String) -> Field {
    let key = StoredValue::new(key);
    // Only this field's own changes reach its control, and a picture is not copied for another's.
    let shared = Memo::new(move |_| form.draft.read().shared(&key.read_value()));
    let text = Binding::new(
        move || shared.get().map(Arc::unwrap_or_clone).unwrap_or_default(),
        move |text| form.set(&key.get_value(), &text),
    );
    let problem = move || form.problems().into_iter().find(|own| own.key == *key.read_value());
    Field { key, text, problem: Signal::derive(move || Some(problem()?.message)) }
}

/// The whole field.
pub fn view(field: Field, kind: Kind, label: &str, hint: &str) -> AnyView {
    let (class, control) = match kind {
        Kind::Whole => ("field", field.input("numeric")),
        Kind::Decimal => ("field", field.input("decimal")),
        Kind::Numbers | Kind::Angles => ("field", field.input("text")),
        Kind::Menu(options) => ("field", field.menu(owned(options))),
        Kind::Picture(options) => return picture(field, options, label, hint),
        Kind::Key => ("field", field.menu(keys())),
        Kind::Line => ("field wide", field.input("text")),
        Kind::Paragraphs => ("field wide", field.area(5)),
        Kind::Lines | Kind::Pairs => ("field wide", field.area(2)),
        Kind::Switch => ("field wide switch", field.switch()),
        Kind::One(options) => return field.choices("radio", options, label, hint),
        Kind::Several(options) => return field.choices("checkbox", options, label, hint),
    };
    field.labelled(class, label, control, hint)
}

pub fn owned(options: Options) -> impl Iterator<Item = (String, String)> {
    options.iter().map(|&(value, caption)| (value.into(), caption.into()))
}

fn keys() -> impl Iterator<Item = (String, String)> {
    let letters = ('A'..='Z').map(|letter| format!("Key{letter}"));
    let digits = ('0'..='9').map(|digit| format!("Digit{digit}"));
    let codes = letters
        .chain(digits)
        .chain(["Left", "Right", "Up", "Down"].map(|way| format!("Arrow{way}")));
    codes.filter_map(|code| Some((code.clone(), Keys::caption(&code)?.into())))
}
