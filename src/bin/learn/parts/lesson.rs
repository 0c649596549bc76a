use leptos::prelude::*;

/// One idea: a few sentences and their controls, beside one or two pictures.
pub struct Lesson {
    pub id: &'static str,
    pub title: &'static str,
    pub text: &'static [&'static str],
    pub pictures: Vec<AnyView>,
    pub controls: Vec<AnyView>,
}

impl Lesson {
    pub fn view(self) -> AnyView {
        let class = if self.pictures.len() > 1 { "lesson wide" } else { "lesson" };
        let text = self.text.iter().map(|&text| view! { <p>{text}</p> }).collect_view();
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
