use leptos::prelude::*;

#[component]
pub fn Builder() -> impl IntoView {}
