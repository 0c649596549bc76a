//! Putting levels in order.

use leptos::prelude::*;
use web::widgets::{Binding, each};

/// Some levels in order. Pressing one moves it a place earlier, or from first to last.
pub fn level_order(title: String, levels: Binding<Vec<String>>) -> AnyView {
    let level = move |name: String| {
        let (own, label) = (name.clone(), format!("Move {name} earlier"));
        let advance = move |_| {
            let mut order = levels.get.get_untracked();
            match order.iter().position(|level| *level == own) {
                Some(place @ 1..) => order.swap(place - 1, place),
                _ => order.rotate_left(1),
            }
            levels.set.run(order);
        };
        view! { <button type="button" aria-label=label on:click=advance>"← "{name}</button> }
    };
    view! {
        <div class="actions" role="group" aria-label=title.clone()>
            <span>{title.clone()}</span>
            {each(move || levels.get.get(), level)}
        </div>
    }
    .into_any()
}
