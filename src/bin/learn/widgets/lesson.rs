use leptos::prelude::*;

/// One idea: a few sentences and their controls, beside one or two pictures.
pub struct Lesson {
    pub id: &'static str,
    pub title: &'static str,
    /// Paragraphs. A word that is being introduced stands between asterisks.
    pub text: &'static [&'static str],
    pub pictures: Vec<AnyView>,
    pub controls: Vec<AnyView>,
}

impl Lesson {
    pub fn view(self) -> AnyView {
        let class = if self.pictures.len() > 1 { "lesson wide" } else { "lesson" };
        let text = self.text.iter().map(|&text| view! { <p>{with_terms(text)}</p> }).collect_view();
        let pictures = self.pictures.into_iter().map(|picture| view! { <div>{picture}</div> });
        view! {
            <section class=class id=self.id>
                <h2>{self.title}</h2>
                <div class="words">{text}</div>
                <div class="pictures">{pictures.collect_view()}</div>
                <div class="controls">{self.controls}</div>
            </section>
        }
        .into_any()
    }
}

/// `text`, with whatever stands between asterisks set as a defined term.
pub fn with_terms(text: &'static str) -> Vec<AnyView> {
    let piece = |(index, piece): (usize, &'static str)| match index % 2 {
        0 => piece.into_any(),
        _ => view! { <dfn>{piece}</dfn> }.into_any(),
    };
    text.split('*').enumerate().map(piece).collect()
}

/// The heading above the lessons that a first reading can skip.
pub fn divider(title: &'static str, text: &'static str) -> AnyView {
    view! { <section class="divider"><h2>{title}</h2><p>{with_terms(text)}</p></section> }
        .into_any()
}
