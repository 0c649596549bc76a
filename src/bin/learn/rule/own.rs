//! An editor for spaces, which keeps all that is typed or opened in this browser.

use leptos::prelude::*;
use max_depth::{Draft, Error, Shelf, SpaceFile};
use web::dom;
use web::widgets::{Report, button, bytes_of, opener};
use web_sys::File;

use super::report::{outcome, refusal, working};
use crate::widgets::{Lesson, choice};

const KEY: &str = "lightprior.spaces";
/// The most images offered as suggestions.
const MAX_SUGGESTIONS: usize = 200;
const NOT_KEPT: &str = "This browser is not keeping your space. Save it before you leave.";

#[derive(Clone, Copy)]
struct Editor {
    shelf: RwSignal<Shelf>,
    starters: StoredValue<[Draft; 7]>,
    /// The image asked about.
    image: RwSignal<String>,
    /// The text on show, whether it is a draft's or an example's.
    json: Memo<String>,
    file: Memo<Result<SpaceFile, Error>>,
    report: Report,
}

pub fn lesson() -> Lesson {
    let editor = Editor::new();
    let Editor { shelf, image, json, file, .. } = editor;
    let is_own = move || shelf.read().current().is_some();
    let too_long = move || shelf.read().current().is_some_and(|draft| !draft.is_editable());
    let controls = view! {
        {move || editor.tabs()}
        <textarea
            aria-label="Space, as JSON" rows="9" spellcheck="false" autocapitalize="off"
            readonly=too_long
            placeholder=move || too_long().then_some("This is too long to edit or keep here. Save it, and edit the file.")
            prop:value=move || if too_long() { String::new() } else { json.get() }
            on:input=move |event| editor.write(event_target_value(&event))
        ></textarea>
        <div class="choices">
            {opener("space-file", "Open a space file", ".json,.txt", async move |file| editor.open(file).await)}
            {button("save-space", "Save", move || dom::download("space.json", "application/json", json.read().as_bytes()))}
            {move || is_own().then(|| button("delete-space", "Delete", move || editor.delete()))}
        </div>
    };
    let evaluate = move |show: fn(&SpaceFile, usize) -> AnyView| {
        let file = file.read();
        let file = file.as_ref().map_err(Error::clone)?;
        file.space.image(&image.read()).map(|image| show(file, image))
    };
    let picture = view! {
        {editor.image_field()}
        <div class="report" aria-live="polite">{move || evaluate(outcome).unwrap_or_else(refusal)}</div>
        <details class="report working">
            <summary>"The working, and the words it uses"</summary>
            {move || evaluate(working).ok()}
        </details>
    };
    Lesson {
        id: "own",
        title: "Try your own space",
        text: &[
            "A *space* is a list of interpretations (here S1, S2 …). Beside each are the images that \
             it can make (a, b …), with the likelihood of each. Those add up to 1.",
            "In “Disagree”, S2 is the more special case, but it hardly ever makes image b. Pick \
             another example (the figures are Feldman’s), or edit one. What you type is kept in this browser.",
        ],
        pictures: vec![picture.into_any()],
        controls: vec![controls.into_any()],
    }
}

fn stored() -> Shelf {
    dom::stored(KEY).and_then(|json| Shelf::restore(&json)).unwrap_or_default()
}

/// The draft on show, or else the example that is, or else the first one to look at.
fn on_show<'a>(shelf: &'a Shelf, starters: &'a [Draft]) -> &'a Draft {
    let starter = starters.iter().find(|starter| starter.name == shelf.shown);
    shelf.current().or(starter).unwrap_or(&starters[1])
}

impl Editor {
    fn new() -> Self {
        let (shelf, starters) = (RwSignal::new(stored()), StoredValue::new(Draft::starters()));
        let image = on_show(&shelf.read_untracked(), &*starters.read_value()).image.clone();
        let json = Memo::new(move |_| on_show(&shelf.read(), &*starters.read_value()).json.clone());
        let file = Memo::new(move |_| SpaceFile::read(json.read().as_bytes()));
        // Otherwise the next keystroke here would undo what was typed in another tab.
        dom::listen(&dom::window(), "storage", move |_| shelf.write().follow(stored()));
        Self { shelf, starters, image: RwSignal::new(image), json, file, report: Report::default() }
    }

    /// Changes the shelf, shows an image that its space has, and stores both.
    fn change(self, edit: impl FnOnce(&mut Shelf)) {
        self.shelf.update(edit);
        let wanted = on_show(&self.shelf.read(), &*self.starters.read_value()).image.clone();
        self.ask(match &*self.file.read() {
            Ok(file) if file.space.image(&wanted).is_err() => file.space.images()[0].clone(),
            _ => wanted,
        });
    }

    fn ask(self, image: String) {
        if let Some(draft) = self.shelf.write_untracked().current_mut() {
            draft.image.clone_from(&image);
        }
        self.image.set(image);
        match dom::store(KEY, &self.shelf.read().to_json()) {
            true => self.report.clear(),
            false => self.report.failed(NOT_KEPT),
        }
    }

    fn write(self, json: String) {
        self.change(|shelf| shelf.write(json, &self.image.read()));
    }

    async fn open(self, file: File) {
        let name = file.name();
        match text_of(&file).await {
            Ok(json) => {
                let image = self.image.get_untracked();
                untrack(|| self.change(|shelf| shelf.add(Draft { name, json, image })));
            }
            Err(reason) => self.report.failed(format!("{name} was not opened: {reason}.")),
        }
    }

    fn delete(self) {
        let question = format!("Delete “{}” from this browser?", self.shelf.read().shown);
        if dom::window().confirm_with_message(&question) == Ok(true) {
            self.change(Shelf::remove);
        }
    }

    fn tabs(self) -> AnyView {
        let (shelf, starters) = (self.shelf.read(), self.starters.read_value());
        let shown = &on_show(&shelf, &*starters).name;
        let tab = |draft: &Draft| {
            let name = draft.name.clone();
            let show = move |()| self.change(|shelf| shelf.shown.clone_from(&name));
            choice(draft.name.clone(), (draft.name == *shown).into(), Callback::new(show))
        };
        let tabs = Vec::from_iter(starters.iter().chain(&shelf.drafts).map(tab));
        view! { <div class="choices" role="group" aria-label="Spaces">{tabs}</div> }.into_any()
    }

    fn image_field(self) -> AnyView {
        let suggestions = move || {
            let file = self.file.read();
            let names = file.iter().flat_map(|file| file.space.images()).take(MAX_SUGGESTIONS);
            names.map(|name| view! { <option value=name.clone()></option> }).collect_view()
        };
        view! {
            <label class="field">
                "The image is "
                <input
                    list="images" autocapitalize="off" prop:value=self.image
                    on:input=move |event| self.ask(event_target_value(&event))
                />
            </label>
            <datalist id="images">{suggestions}</datalist>
        }
        .into_any()
    }
}

async fn text_of(file: &File) -> Result<String, String> {
    SpaceFile::check_size(file.size() as usize).map_err(|error| error.to_string())?;
    let bytes = bytes_of(file).await?;
    SpaceFile::decode(&bytes).map(String::from).map_err(|error| error.to_string())
}
