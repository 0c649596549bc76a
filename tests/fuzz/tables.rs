//! What must hold of any table and any formula. The tests of `report` try these on seeded damage.

use std::sync::LazyLock;

use cohort::{Choices, Cohort, Formula, resolve};
use import::{Mapping, Preview, Source, TextTable};
use report::{Account, Dataset, fit_json, methods};

/// A table, after a mapping and a NUL byte if there are those.
pub fn table(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let mapping = parts.next().and_then(|json| Mapping::from_bytes(json).ok());
    let bytes = mapping.as_ref().and(parts.next()).unwrap_or(bytes);
    if let (Ok(preview), Some(mapping)) = (Preview::read("file", bytes, "file"), &mapping) {
        preview.understand(mapping).ok();
    }
    let choices = Choices { mappings: Vec::from_iter(mapping), ..unchecked() };
    let plan = resolve(&[&Source::read("file", Ok(bytes), &choices.mappings)], &choices);
    if !plan.questions.is_empty() {
        return;
    }
    let cohort = plan.analyse();
    describe(&cohort);

    // Whatever was analysed can be shared, and is then read again whole.
    let mut written = Vec::new();
    for job in Dataset::new(&plan, &cohort.shared()).jobs.values() {
        job.run("file", bytes, &mut |file| {
            written.push(Source::read(&file.path, Ok(file.text.as_bytes()), &[]))
        });
    }
    let again = resolve(&Vec::from_iter(&written), &unchecked());
    let [before, after] = [plan, again]
        .map(|plan| plan.observers.iter().map(|one| one.answers.count()).sum::<usize>());
    assert_eq!(before, after);
}

/// A formula, and after a NUL byte a table of people, fitted to a small study.
pub fn formula(bytes: &[u8]) {
    static STUDY: LazyLock<Source> = LazyLock::new(|| {
        let mut table = String::from("participant,condition,angle_deg,convex,trials\n");
        for run in 0..12 {
            for (angle, convex) in [(0, run), (90, 19), (180, 15 - run % 5), (270, run % 3)] {
                table += &format!("p{},c{},{angle},{convex},20\n", run / 2, run % 2);
            }
        }
        Source::read("file", Ok(table.as_bytes()), &[])
    });
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let text = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let Ok(formula) = text.parse::<Formula>() else { return };
    assert_eq!(formula.to_string().parse().as_ref(), Ok(&formula));

    let mut choices = Choices { models: Some(vec![formula]), ..unchecked() };
    let people = parts.next().and_then(|table| TextTable::read_all("people", table).ok());
    people.into_iter().flatten().for_each(|table| choices.add_people(table.into()));
    let cohort = resolve(&[&STUDY], &choices).analyse();
    let terms = cohort.fitted_models().flat_map(|model| &model.findings.terms);
    assert!(terms.flat_map(|term| &term.effect).all(|own| (0.0..=1.0).contains(&own.test.p_value)));
    describe(&cohort);
}

fn unchecked() -> Choices {
    Choices { checks: Some(false), ..Choices::default() }
}

fn describe(cohort: &Cohort) {
    for fit in cohort.observers.iter().flat_map(|observer| &observer.assessment.fit) {
        assert!(fit.bias_deg.is_finite() && fit.concavity.is_finite());
    }
    assert!(Choices::from_bytes(cohort.choices.to_json().as_bytes()).is_ok());
    Account::of(cohort).paragraphs();
    fit_json(cohort);
    methods(&cohort.shared());
}
