//! What only the user can say. A question of the plan's holds back the results; the others do not.

use cohort::{Brought, Question};
use leptos::prelude::*;
use web::widgets::{Binding, button};

use crate::models::level_order;
use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let questions = Memo::new(move |_| lab.shown().plan.questions.clone());
    let unordered = Memo::new(move |_| lab.shown().plan.unordered_sessions.clone());
    view! {
        {move || questions.get().into_iter().map(|own| question(lab, own)).collect_view()}
        {move || lab.bench.offers.get().into_iter().map(|own| offer(lab, own)).collect_view()}
        {move || unordered.get().map(|labels| session_order(lab, labels))}
    }
    .into_any()
}

fn question(lab: Lab, Question { text, replies, .. }: Question) -> AnyView {
    // A reply is about the choices that the question came from, so it waits for any newer ones.
    let replies = replies.into_iter().map(|reply| {
        let answer = move |_| lab.choose(|choices| choices.apply(reply.edit.clone()));
        view! { <button type="button" disabled=move || lab.is_busy() on:click=answer>{reply.label}</button> }
    });
    view! {
        <div class="notice" role="alert" data-question="">
            <p>{text}</p>
            <div class="actions">{replies.collect_view()}</div>
        </div>
    }
    .into_any()
}

fn offer(lab: Lab, brought: Brought) -> AnyView {
    let text = format!(
        "{} asks for another analysis. Follow it in place of the present settings, models and exclusions?",
        brought.name
    );
    let name = brought.name.clone();
    let decline = move || lab.bench.offers.write().retain(|other| other.name != name);
    let accept = move || {
        lab.bench.offers.set(Vec::new());
        lab.bench.is_unverified.set_value(true);
        lab.choose(|choices| choices.follow(brought.clone()));
    };
    view! {
        <div class="notice" data-notice="offer">
            <p>{text}</p>
            <div class="actions">{button("follow", "Follow it", accept)}{button("decline", "Keep the present ones", decline)}</div>
        </div>
    }
    .into_any()
}

fn session_order(lab: Lab, labels: Vec<String>) -> AnyView {
    let order = RwSignal::new(labels);
    let confirm = move || lab.choose(|own| own.order_levels("session", order.get_untracked()));
    view! {
        <div class="notice" data-notice="sessions">
            <p>"In which order did the sessions come? Until you say, no change between them is given."</p>
            {level_order("From first to last".into(), Binding::from(order))}
            {button("order-sessions", "This is their order", confirm)}
        </div>
    }
    .into_any()
}
