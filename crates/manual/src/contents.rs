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

/// Every page, under its heading. The manual opens at the first.
pub const CONTENTS: [(&str, &[Page]); 5] = [
    ("Start here", &[page("tutorial", "Tutorial"), page("glossary", "Glossary")]),
    (
        "Run a study",
        &[
            page("designing", "Designing"),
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
            page("contributing", "Installing"),
            page("CHANGELOG", "Changes"),
        ],
    ),
];

impl Page {
    /// The page with this name.
    pub fn named(name: &str) -> Option<Self> {
        CONTENTS.iter().flat_map(|(_, pages)| *pages).find(|page| page.name == name).copied()
    }

    /// Its Markdown, from the top of the site or of the repository.
    pub fn file(self) -> String {
        let folder = if self.name == "CHANGELOG" { "" } else { "docs/" };
        format!("{folder}{}.md", self.name)
    }

    /// Where it is read, from the top of the site.
    pub fn address(self) -> String {
        format!("manual.html?page={}", self.name)
    }
}
