use fit::numbers::percent;
use leptos::prelude::*;

/// A row of buttons, of which the one whose value is `current` shows as pressed.
pub fn choices<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: &[(&'static str, T)],
    current: impl Fn() -> T + Copy + Send + Sync + 'static,
    choose: impl Fn(T) + Copy + Send + Sync + 'static,
) -> AnyView {
    let option = |&(name, value): &(&'static str, T)| {
        let pressed = Signal::derive(move || current() == value);
        choice(name.into(), pressed, Callback::new(move |()| choose(value)))
    };
    let options: Vec<AnyView> = options.iter().map(option).collect();
    view! { <div class="choices" role="group" aria-label=label>{options}</div> }.into_any()
}

/// One button of such a row.
pub fn choice(name: String, pressed: Signal<bool>, press: Callback<()>) -> AnyView {
    let pressed = move || pressed.get().to_string();
    view! { <button aria-pressed=pressed on:click=move |_| press.run(())>{name}</button> }
        .into_any()
}

/// A large value under its label.
pub fn stat(label: &'static str, value: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    fn inner(label: &'static str, value: Signal<String>) -> AnyView {
        view! { <p class="stat" data-stat=label><span>{label}</span>" "<b>{value}</b></p> }
            .into_any()
    }
    inner(label, Signal::derive(value))
}

/// A labelled bar for a share from 0 to 1, in the colour of class `ink`.
pub fn bar(label: &str, share: f64, ink: &str) -> AnyView {
    view! {
        <p class=format!("bar {ink}")>
            <span>{label.to_owned()}</span>" "<b>{percent(share)}</b>
            <i style:width=percent(share)></i>
        </p>
    }
    .into_any()
}
