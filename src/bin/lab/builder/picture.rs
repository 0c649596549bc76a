//! Choosing a picture of one's own.

use experiment::Picture;
use hosting::{Lighting, Options};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web::widgets::{Binding, Field, button, opener};
use web_sys::File;

use super::decoding::{self, Role};
use super::fields::owned;

/// The menu's value for the experimenter's picture.
const OWN: &str = "own";

#[derive(Clone, Copy)]
struct Chooser {
    field: Field,
    role: Role,
    /// The experimenter's picture, which stays on the menu while another figure is tried.
    own: Memo<Option<Picture>>,
    /// Why the last file was not used.
    refusal: RwSignal<Option<String>>,
    /// A figure that waits for the experimenter to say which way up it is.
    doubted: RwSignal<Option<(Picture, Lighting)>>,
}

/// A menu of `options`, and a button that takes a picture in their place.
pub fn picture(field: Field, options: Options, label: &str, hint: &str) -> AnyView {
    let chooser = Chooser::new(field);
    let is_own = Memo::new(move |_| field.text().starts_with("data:"));
    let chosen = move || if is_own.get() { OWN.into() } else { field.text() };
    let choose = move |value: String| match chooser.own.get_untracked() {
        Some(picture) if value == OWN => chooser.set(picture.address()),
        _ => chooser.set(&value),
    };
    let problem = Signal::derive(move || chooser.refusal.get().or(field.problem.get()));
    let menu = Field { text: Binding::new(chosen, choose), problem, ..field };
    let own = move || chooser.own.read().as_ref().map(|_| (OWN.into(), "Your picture".into()));
    let needs_redrawing = Memo::new(move |_| is_own.get() && field.problem.read().is_some());
    let redraw = move || button("redraw", "Redraw it", move || spawn_local(chooser.redraw()));
    let control = view! {
        {move || menu.menu(owned(options).chain(own()))}
        {opener("picture", "Choose a picture…", "image/*", async move |file| chooser.open(file).await)}
    };
    view! {
        {menu.labelled("field wide picture", label, control.into_any(), hint)}
        {move || needs_redrawing.get().then(|| view! { <div class="wide actions">{redraw()}</div> })}
        {move || chooser.doubted.get().map(|(picture, lighting)| chooser.question(picture, lighting))}
    }
    .into_any()
}

impl Chooser {
    fn new(field: Field) -> Self {
        let own = Memo::new(move |last: Option<&Option<Picture>>| match field.text() {
            address if address.starts_with("data:") => Some(address.into()),
            _ => last.cloned().flatten(),
        });
        let is_figure = field.key.read_value().ends_with("figure");
        let role = if is_figure { Role::Figure } else { Role::Backdrop };
        let (refusal, doubted) = Default::default();
        Self { field, role, own, refusal, doubted }
    }

    fn set(self, text: &str) {
        self.refusal.try_set(None);
        self.doubted.try_set(None);
        self.field.text.set.try_run(text.into());
    }

    async fn open(self, file: File) {
        match decoding::of_file(&file, self.role).await {
            Ok(picture) => self.offer(picture),
            Err(rule) => self.refuse(&file.name(), rule),
        }
    }

    /// Mends a picture that came in a study file or in an earlier release's draft.
    async fn redraw(self) {
        let Some(picture) = self.own.get_untracked() else { return };
        match decoding::redrawn(picture.address(), self.role, 0).await {
            Ok(picture) => self.offer(picture),
            Err(rule) => self.refuse("The picture", rule),
        }
    }

    fn offer(self, picture: Picture) {
        match Lighting::doubted(&picture).filter(|_| self.role == Role::Figure) {
            Some(lighting) => {
                self.refusal.try_set(None);
                self.doubted.try_set(Some((picture, lighting)));
            }
            None => self.set(picture.address()),
        }
    }

    fn refuse(self, name: &str, rule: &str) {
        self.doubted.try_set(None);
        self.refusal.try_set(Some(format!("{name} was not used: it must be {rule}.")));
    }

    async fn turn(self, picture: Picture, quarter_turns: u32) {
        match decoding::redrawn(picture.address(), self.role, quarter_turns).await {
            Ok(picture) => self.set(picture.address()),
            Err(rule) => self.refuse("The picture", rule),
        }
    }

    fn question(self, picture: Picture, lighting: Lighting) -> AnyView {
        let (source, kept) = (picture.address().to_owned(), picture.clone());
        let turn = lighting.quarter_turns().map(|quarters| {
            let turn = move || spawn_local(self.turn(picture.clone(), quarters));
            button("turn-picture", "Turn its bright side up", turn)
        });
        view! {
            <div class="wide notice lighting">
                <img src=source alt="The picture that you chose" />
                <p role="alert">{lighting.to_string()}</p>
                <div class="actions">
                    {turn}
                    {button("keep-picture", "Use it as it is", move || self.set(kept.address()))}
                    {button("cancel-picture", "Cancel", move || self.doubted.set(None))}
                </div>
            </div>
        }
        .into_any()
    }
}
