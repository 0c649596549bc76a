use leptos::html::Div;
use leptos::prelude::*;
use web::primed;

/// Holds back what gives the effect away until it is asked for, unless this browser has seen it.
pub fn gate(spoiler: fn() -> AnyView) -> AnyView {
    let open = RwSignal::new(primed::is_marked());
    let holder = NodeRef::<Div>::new();
    let reveal = move |_| {
        primed::mark();
        open.set(true);
        // The button is about to go, and the keyboard's place would go with it.
        let _ = holder.get().map(|holder| holder.focus());
    };
    let warning = move || {
        view! {
            <section class="gate">
                <h2>"Measure yourself first"</h2>
                <p>
                    "The next part gives away what the shading experiment measures, and knowing \
                    it can change what you see."
                </p>
                <div class="actions">
                    <a class="button primary" href="./?try=demo">"Try the two-minute demo"</a>
                    <button data-action="reveal" on:click=reveal>"Show me anyway"</button>
                </div>
            </section>
        }
        .into_any()
    };
    let content = move || if open.get() { untrack(spoiler) } else { warning() };
    view! { <div node_ref=holder tabindex="-1">{content}</div> }.into_any()
}
