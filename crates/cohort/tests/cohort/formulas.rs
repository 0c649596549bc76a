use std::collections::BTreeSet;

use cohort::models::{Offer, Ticks};
use cohort::{Formula, FormulaError};
use fit::model::Outcome;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::*;

fn terms(text: &str) -> String {
    let formula: Formula = text.parse().unwrap();
    Vec::from_iter(formula.terms().iter().map(|term| formula.term_name(term))).join(" ")
}

#[test]
fn terms_expand_and_are_ordered_as_in_r() {
    assert_eq!(terms("bias ~ a * b * c"), "a b c a:b a:c b:c a:b:c");
    assert_eq!(terms("bias~a*b+age"), "a b age a:b");
    assert_eq!(
        terms("RT ~ (a + b) * factor( dose )"),
        "a b factor(dose) a:factor(dose) b:factor(dose)"
    );
    assert_eq!(terms(" strength ~ 1 + b:a + a + A:B + a:a "), "a b:a");
    assert_eq!(terms("concavity ~ `Country of birth`:größe"), "`Country of birth`:größe");
    assert_eq!(terms("weight ~ as.numeric(tilt)"), "number(tilt)");
    assert_eq!(terms("bias ~ 1"), "");
}

#[test]
fn a_formula_that_cannot_be_read_says_why() {
    let many = format!("bias ~ {}", Vec::from_iter(('a'..='i').map(String::from)).join("+"));
    for (text, error) in [
        ("condition", FormulaError::NoTilde),
        ("speed ~ a", FormulaError::Outcome("speed".into())),
        ("bias ~ ", FormulaError::Unfinished("a column")),
        ("bias ~ a +", FormulaError::Unfinished("a column")),
        ("bias ~ (a + b", FormulaError::Unfinished("a closing bracket")),
        ("bias ~ `a", FormulaError::Unfinished("a backtick")),
        ("bias ~ a - b", FormulaError::Unexpected("- b".into())),
        ("bias ~ reading direction", FormulaError::Unexpected("direction".into())),
        ("bias ~ a + (1 | participant)", FormulaError::RandomEffect),
        ("bias ~ log(age)", FormulaError::Function("log".into())),
        ("bias ~ age + factor(age)", FormulaError::BothWays("age".into())),
        (&many, FormulaError::TooLarge),
        (&format!("bias ~ {}a", "(".repeat(900)), FormulaError::TooLarge),
        (&format!("bias ~ {}a", "a+".repeat(1 << 20)), FormulaError::TooLarge),
    ] {
        assert_eq!(text.parse::<Formula>(), Err(error), "{text:.40}");
    }
}

#[test]
fn any_formula_that_is_read_means_the_same_with_its_terms_written_out() {
    let pieces = ["a", "b", "é", "`c d`", "factor(e)", "1", "+", "*", ":", "(", ")", " ", "`", "~"];
    let rng = &mut rng(1);
    let sorted = |text: &str| {
        let formula: Formula = text.parse().unwrap();
        let names =
            |term: &Vec<usize>| term.iter().map(|&i| formula.variables()[i].to_string()).collect();
        formula.terms().iter().map(names).collect::<BTreeSet<BTreeSet<String>>>()
    };
    let mut read = 0;
    for _ in 0..20_000 {
        let length = rng.random_range(1..10);
        let text =
            (0..length).fold(String::from("bias ~ "), |text, _| text + pieces.choose(rng).unwrap());
        let Ok(formula) = text.parse::<Formula>() else { continue };
        let names =
            formula.terms().into_iter().map(|term| format!(" + {}", formula.term_name(&term)));
        assert_eq!(
            sorted(&format!("bias ~ 1{}", names.collect::<String>())),
            sorted(&text),
            "{text}"
        );
        read += 1;
    }
    assert!(read > 1000);
}

#[test]
fn ticks_and_formulas_say_the_same() {
    let offer = |column: &str, has_numbers| Offer {
        column: column.into(),
        words: column.into(),
        levels: Vec::new(),
        has_numbers,
        is_covariate: has_numbers,
        has_two_readings: false,
    };
    let offers = [
        offer("part", false),
        offer("first language", false),
        offer("age", true),
        offer("dose", true),
    ];
    let mut ticks = Ticks::new(Outcome::Rt, []);
    let mut after = |change: &dyn Fn(&mut Ticks)| {
        change(&mut ticks);
        let formula = ticks.formula().unwrap();
        assert_eq!(Ticks::of(&formula, &offers), ticks);
        formula.to_string()
    };
    assert_eq!(after(&|t| t.set(&offers[2], Some(false))), "rt ~ age");
    assert_eq!(after(&|t| t.set(&offers[0], Some(true))), "rt ~ part + age");
    assert_eq!(after(&|t| t.set(&offers[3], Some(true))), "rt ~ part * factor(dose) + age");
    assert_eq!(after(&|t| t.own_slopes = true), "rt ~ part * factor(dose) * age");
    assert_eq!(after(&|t| t.set(&offers[3], Some(false))), "rt ~ part * (age + dose)");
    assert_eq!(after(&|t| t.set(&offers[3], None)), "rt ~ part * age");
    after(&|t| t.set(&offers[1], Some(true)));
    assert_eq!(after(&|t| t.crossed = false), "rt ~ (part + `first language`) * age");
}
