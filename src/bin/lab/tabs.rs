//! The page's tabs. The address's hash names the one on show.

use leptos::prelude::*;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};
use web::dom;

#[derive(Clone, Copy, PartialEq, Eq, EnumIter, IntoStaticStr)]
pub enum Tab {
    Design,
    Rehearse,
    Collect,
    Analyse,
}

impl Tab {
    pub fn name(self) -> String {
        <&str>::from(self).to_lowercase()
    }

    fn in_address() -> Option<Self> {
        let hash = dom::window().location().hash().ok()?;
        Self::iter().find(|tab| hash.split(['#', '/']).nth(1) == Some(&tab.name()))
    }

    /// The tab on show. A link to a place within it leaves it on show.
    pub fn follow_address() -> Memo<Self> {
        let changed = Trigger::new();
        window_event_listener(leptos::ev::hashchange, move |_| changed.notify());
        Memo::new(move |before| {
            changed.track();
            let bare = dom::window().location().hash().unwrap_or_default().is_empty();
            Self::in_address().or(before.copied().filter(|_| !bare)).unwrap_or(Self::Analyse)
        })
    }

    pub fn open(self) {
        let _ = dom::window().location().set_hash(&self.name());
    }
}

/// Where a page of the manual lies, given as `NAME` or `NAME#SECTION`.
fn address(help: &str) -> String {
    let (page, section) = help.split_at(help.find('#').unwrap_or(help.len()));
    format!("manual/{page}.html{section}")
}

/// The tabs, and a link to the manual's page about the view on show.
pub fn tab_bar(current: Memo<Tab>, help: impl Fn() -> &'static str + Send + 'static) -> AnyView {
    let link = move |tab: Tab| {
        let is_current = move || (current.get() == tab).then_some("page");
        view! { <a href=format!("#{}", tab.name()) aria-current=is_current>{<&str>::from(tab)}</a> }
    };
    view! {
        <nav class="tabs" aria-label="Lab">
            {Tab::iter().map(link).collect_view()}
            <a class="help" target="_blank" href=move || address(help())>"Help"</a>
        </nav>
    }
    .into_any()
}

/// A tab's content. It is built on the first visit and then only hidden, so it keeps its state.
pub fn tab_panel(
    current: Memo<Tab>,
    tab: Tab,
    content: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    let visited = Memo::new(move |before| current.get() == tab || before == Some(&true));
    let content = move || visited.get().then(|| untrack(&content));
    view! { <div data-tab=tab.name() hidden=move || current.get() != tab>{content}</div> }
        .into_any()
}
