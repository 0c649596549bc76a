//! The experimenter's own questions.

use hosting::form::OWN_QUESTION;
use hosting::{Draft, List};
use leptos::prelude::*;
use web::widgets::each;

use super::fields::{self, remover};
use super::state::Form;

pub fn questions(form: Form) -> AnyView {
    let count = Memo::new(move |_| form.draft.read().count(List::OwnQuestions));
    let question = move |index: usize| {
        let title = format!("Your question {}", index + 1);
        view! {
            <section class="item" aria-label=title.clone()>
                <header>
                    <h3>{title.clone()}</h3>
                    {remover(form, List::OwnQuestions, index, format!("question {}", index + 1))}
                </header>
                {fields::of_item(form, List::OwnQuestions, index, OWN_QUESTION)}
            </section>
        }
    };
    view! {
        {each(move || 0..count.get(), question)}
        <div class="actions">
            <button data-action="add-question" on:click=move |_| form.edit(Draft::add_question)>
                "Add a question of your own"
            </button>
        </div>
    }
    .into_any()
}
