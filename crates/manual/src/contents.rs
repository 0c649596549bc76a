/// A page of the manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// Its file's name, without the extension.
    pub name: &'static str,
    /// What the list of contents calls it.
    pub title: &'static str,
}

const fn page(name: &'static str, title: &'static str) -> Page {
    Page { name, title }
}

/// Every page, under its heading.
pub(crate) const CONTENTS: [(&str, &[Page]); 5] = [
    (
        "Start here",
        &[
            page("tutorial", "Tutorial"),
            page("installing", "Installing"),
            page("glossary", "Glossary"),
        ],
    ),
    (
        "Run a study",
        &[
            page("designing", "Designing"),
            page("scene", "A lit scene"),
            page("rehearsing", "Rehearsing"),
            page("online", "Online"),
            page("in-person", "In person"),
            page("children", "Children"),
            page("translating", "Translating"),
            page("server", "Your own server"),
            page("participant", "Taking part"),
        ],
    ),
    (
        "Analyse it",
        &[
            page("analysis", "Analysing"),
            page("models", "Models"),
            page("reporting", "What to report"),
            page("citing", "How to cite"),
            page("recipes", "R and Python"),
            page("importing", "Importing"),
        ],
    ),
    (
        "Teach",
        &[page("classroom", "In the classroom"), page("maximum-depth", "The maximum-depth rule")],
    ),
    (
        "Reference",
        &[
            page("method", "Method"),
            page("timing", "Stimulus and timing"),
            page("study-file", "Study file"),
            page("data", "Data formats"),
            page("command-line", "Command line"),
            page("reproduction", "Reproducing the paper"),
            page("performance", "Performance"),
            page("contributing", "Contributing"),
            page("CHANGELOG", "Changes"),
        ],
    ),
];

impl Page {
    /// Every page, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        CONTENTS.into_iter().flat_map(|(_, pages)| pages).copied()
    }

    /// The page with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|page| page.name == name)
    }

    /// Its source, from the top of the repository.
    pub fn markdown_file(self) -> String {
        let folder = if self.name == "CHANGELOG" { "" } else { "docs/" };
        format!("{folder}{}.md", self.name)
    }

    /// Its name in the site's [folder](crate::FOLDER).
    pub fn html_file(self) -> String {
        format!("{}.html", self.name)
    }
}
