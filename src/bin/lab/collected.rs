use leptos::prelude::*;

#[component]
pub fn Collected(on_files: UnsyncCallback<Vec<web_sys::File>>) -> impl IntoView {
    let _ = on_files;
}
