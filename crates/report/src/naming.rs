//! What a model's predictors, levels and terms are called in a sentence, a table or a key.

use cohort::Column;
use cohort::models::ModelResult;
use experiment::trial_file::Unit;
use fit::numbers::fixed;
use import::cell;

/// The names in one model.
#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a ModelResult);

impl Names<'_> {
    fn column(&self, predictor: usize) -> &Column {
        &self.0.predictors[predictor].column
    }

    /// "viewing time".
    pub fn predictor(self, predictor: usize) -> String {
        self.column(predictor).words()
    }

    /// "part × condition".
    pub fn term(self, term: &[usize]) -> String {
        Vec::from_iter(term.iter().map(|&predictor| self.predictor(predictor))).join(" × ")
    }

    /// "Viewing time (ms)".
    pub fn axis(self, predictor: usize) -> String {
        let unit = self.column(predictor).unit().and_then(Unit::symbol);
        capitalised(&self.predictor(predictor))
            + &unit.map(|unit| format!(" ({unit})")).unwrap_or_default()
    }

    /// A level under its factor's title. Our own files have codes for some, such as `top_left`.
    pub fn bare_level(self, factor: usize, level: usize) -> String {
        let (column, text) = (self.column(factor), &self.0.predictors[factor].levels[level]);
        match (column.declared().map(|ours| ours.unit), cell::number(text)) {
            (Some(Unit::Flag), _) => if cell::is_true(text) { "yes" } else { "no" }.into(),
            (_, Some(_)) => text.replace('-', "−"),
            (Some(_), None) if !column.is_of_design => text.replace('_', " "),
            _ => text.to_string(),
        }
    }

    fn is_number(self, factor: usize, level: usize) -> bool {
        let is_flag = self.column(factor).unit() == Some(Unit::Flag);
        is_flag || cell::number(&self.0.predictors[factor].levels[level]).is_some()
    }

    /// A level by itself. A bare number says little, so it follows the factor's name.
    pub fn level(self, factor: usize, level: usize) -> String {
        let bare = self.bare_level(factor, level);
        if let Some(place) = ordinal(&bare).filter(|_| self.column(factor).name == "part_order") {
            return format!("the {place} part done");
        }
        if self.is_number(factor, level) { self.amount(factor, &bare) } else { bare }
    }

    /// "head tilt 45°".
    fn amount(self, predictor: usize, number: &str) -> String {
        format!("{} {}", self.predictor(predictor), self.column(predictor).with_unit(number))
    }

    /// A level of each of some factors: "post, session 2".
    pub fn cell(self, factors: &[usize], levels: &[usize]) -> String {
        let each = factors.iter().zip(levels).map(|(&factor, &level)| self.level(factor, level));
        Vec::from_iter(each).join(", ")
    }

    /// A factor's level or a covariate's value, in a sentence: “post”, or age 31.5.
    pub fn setting(self, predictor: usize, value: f64) -> String {
        if !self.0.predictors[predictor].is_factor() {
            return self.amount(predictor, &rounded(value));
        }
        let level = value as usize;
        match self.level(predictor, level) {
            named if self.is_number(predictor, level) => named,
            bare if self.column(predictor).is_of_design => format!("“{bare}”"),
            bare => format!("{} “{bare}”", self.predictor(predictor)),
        }
    }

    /// The same with its preposition: in “post”, at age 31.5, for handedness “left”.
    pub fn at(self, predictor: usize, value: f64) -> String {
        let column = self.column(predictor);
        let is_amount =
            !self.0.predictors[predictor].is_factor() || self.is_number(predictor, value as usize);
        let preposition = match &*column.name {
            "session" | "block" | "part" | "part_order" | "condition" | "study" => "in",
            _ if is_amount => "at",
            _ if column.is_of_design => "in",
            _ => "for",
        };
        format!("{preposition} {}", self.setting(predictor, value))
    }

    /// Several of those together: in “post” in session 2.
    pub fn at_all(self, settings: impl IntoIterator<Item = (usize, f64)>) -> String {
        Vec::from_iter(settings.into_iter().map(|(of, value)| self.at(of, value))).join(" ")
    }

    /// The same for a level of each of some factors.
    pub fn at_cell(self, factors: &[usize], levels: &[usize]) -> String {
        self.at_all(factors.iter().zip(levels).map(|(&factor, &level)| (factor, level as f64)))
    }

    /// The step that a slope is given for: "for each year of age".
    pub fn for_each(self, covariate: usize) -> String {
        let (column, words) = (self.column(covariate), self.predictor(covariate));
        match (&*column.name, column.unit().and_then(Unit::name)) {
            ("block" | "session", _) => format!("for each {words}"),
            (_, Some(units)) => format!("for each {} of {words}", units.trim_end_matches('s')),
            (_, None) => format!("for each unit of {words}"),
        }
    }

    /// The two levels that a difference lies between, if the fits that count have just two.
    pub fn two_levels(self, factor: usize) -> Option<[usize; 2]> {
        self.0.findings.levels[factor][..].try_into().ok()
    }

    /// The second level against the first: "post − pre".
    pub fn pair(self, factor: usize, levels: [usize; 2]) -> String {
        let [first, second] = levels.map(|level| self.level(factor, level));
        format!("{second} {} {first}", if self.0.outcome().is_ratio() { '÷' } else { '−' })
    }

    /// What the estimate of a term with one degree of freedom is.
    pub fn meaning(self, term: &[usize]) -> String {
        let meaning = |&predictor: &usize| match self.two_levels(predictor) {
            Some(levels) if self.0.predictors[predictor].is_factor() => {
                self.pair(predictor, levels)
            }
            _ => self.for_each(predictor),
        };
        match term {
            [] => "the mean".into(),
            [only] => meaning(only),
            several => {
                Vec::from_iter(several.iter().map(|one| format!("({})", meaning(one)))).join(" × ")
            }
        }
    }
}

/// "second" for "2".
fn ordinal(number: &str) -> Option<&'static str> {
    let words = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];
    words.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied()
}

/// A value with at most two decimals.
pub fn rounded(value: f64) -> String {
    fixed(value, 2).trim_end_matches('0').trim_end_matches('.').into()
}

/// `text` as the start of a sentence.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A clause as a sentence, after an opening such as "in “post”", which may be empty.
pub fn sentence(opening: &str, clause: &str) -> String {
    match opening {
        "" => format!("{}.", capitalised(clause)),
        _ => format!("{}, {clause}.", capitalised(opening)),
    }
}

/// "1 participant" or "2 participants".
pub fn participants(people: usize) -> String {
    fit::numbers::count(people as u64, "participant")
}

/// The form of a verb, or of any word, that goes with so many people.
pub fn agreeing<'a>(people: usize, one: &'a str, several: &'a str) -> &'a str {
    if people == 1 { one } else { several }
}

/// "a, b and c", or nothing.
pub fn and(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    cohort::words::series(items, "and").unwrap_or_default()
}
