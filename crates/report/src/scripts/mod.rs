//! Scripts that redo the report's main result in R and in Python.

use crate::tables::Values;

/// A language that a script is written in.
pub struct Language {
    template: &'static str,
    list: [&'static str; 2],
    truth: [&'static str; 2],
}

pub const R: Language = Language {
    template: include_str!("compare.R"),
    list: ["list(", ")"],
    truth: ["FALSE", "TRUE"],
};
pub const PYTHON: Language =
    Language { template: include_str!("compare.py"), list: ["[", "]"], truth: ["False", "True"] };

/// Stands in a template for the question.
const QUESTION: &str = "QUESTION";

impl Language {
    /// The script that asks of `values` what the report did.
    pub fn script(&self, values: &Values) -> String {
        let title = |&at: &usize| quoted(&values.predictors[at].0);
        let term = |term: &Vec<usize>| self.list(term.iter().map(title));
        let levels = values
            .predictors
            .iter()
            .map(|(_, levels)| self.list(levels.iter().map(|level| quoted(level))));
        let outcome = match values.outcome {
            ratio if ratio.is_ratio() => format!("log {}", ratio.name()),
            outcome => outcome.name().into(),
        };
        let settings = [
            ("outcome", quoted(&outcome)),
            ("columns", self.list(values.predictors.iter().map(|(title, _)| quoted(title)))),
            ("levels", self.list(levels)),
            ("terms", self.list(values.terms.iter().map(term))),
            ("main", values.main.map_or_else(|| self.list([]), |main| term(&values.terms[main]))),
            ("within", self.truth[usize::from(values.is_within)].into()),
        ];
        let lines = settings.map(|(name, value)| format!("{name} = {value}"));
        self.template.replacen(QUESTION, &lines.join("\n"), 1)
    }

    fn list(&self, items: impl IntoIterator<Item = String>) -> String {
        format!("{}{}{}", self.list[0], Vec::from_iter(items).join(", "), self.list[1])
    }
}

/// `text` as a string that R and Python read alike in any locale, so that a user's text stays text.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.into(),
        _ => format!("\\U{:08x}", u32::from(letter).max(1)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
