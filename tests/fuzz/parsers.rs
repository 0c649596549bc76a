//! Coverage-guided fuzzing of our own parsers. `scripts/fuzz` builds and runs it.
//!
//! Whatever a parser accepts is also used, since a bad value often fails only then.
#![no_main]

#[path = "../../crates/analysis/tests/steps/mod.rs"]
mod steps;

use std::sync::LazyLock;

use analysis::import::{self, Mapping};
use analysis::{AnalysisOptions, Cohort, Formula, People, export};
use classroom::ResultCode;
use experiment::{Angle, Entry, Event, Header, Renderer, Run, Shape, Study, link};
use max_depth::{Priors, Report, SpaceFile};
use steps::{cohort_of, join, read_text};

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("study") => study,
    Ok("code") => code,
    Ok("table") => table,
    Ok("formula") => formula,
    Ok("space") => space,
    Ok("request") => request,
    _ => panic!("set PARSER to study, code, table, formula, space or request"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));

fn study(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let json = link::decode(&text).unwrap_or_else(|_| text.into());
    let Ok(study) = Study::from_json(&json) else { return };
    assert!(Study::from_json(&study.to_json()).is_ok());
    Renderer::new(&study.stimulus, 1.0).disc(Shape::Convex, Angle::UP);
    assert!(study.session_minutes() > 0);
    let mut run = Run::new(Header::default(), study);
    for event in [Event::Continued, Event::Began(1), Event::Continued] {
        run.apply(&Entry(0.0, event)).ok();
    }
}

fn code(bytes: &[u8]) {
    if let Ok(code) = String::from_utf8_lossy(bytes).parse::<ResultCode>() {
        assert_eq!(code.to_string().parse().ok(), Some(code));
    }
}

/// A table, after a mapping and a NUL byte if there are those.
fn table(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let mapping = parts.next().and_then(|json| Mapping::from_bytes(json).ok());
    let bytes = mapping.as_ref().and(parts.next()).unwrap_or(bytes);
    import::preview("file", bytes, "file").ok();
    let imported = join(&import::read("file", bytes, mapping.as_ref()));
    for summary in imported.summaries.iter().filter(|summary| summary.error.is_none()) {
        assert_eq!(summary.rows, summary.used + summary.left_out.values().sum::<u64>());
    }
    let cohort = cohort_of(&imported, &AnalysisOptions::default());
    for fit in cohort.observers.iter().filter_map(|observer| observer.fit.as_ref().ok()) {
        assert!(fit.bias_deg.is_finite() && fit.concavity.is_finite());
    }
    export::fit_json(&cohort);
    export::methods(&cohort);
}

/// A formula, and after a NUL byte a table of people, fitted to a small study.
fn formula(bytes: &[u8]) {
    static STUDY: LazyLock<Cohort> = LazyLock::new(|| {
        let mut table = String::from("participant,condition,angle_deg,convex,trials\n");
        for run in 0..12 {
            for (angle, convex) in [(0, run), (90, 19), (180, 15 - run % 5), (270, run % 3)] {
                table += &format!("p{},c{},{angle},{convex},20\n", run / 2, run % 2);
            }
        }
        cohort_of(&join(&[read_text("file", &table)]), &AnalysisOptions::default())
    });
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let text = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let Ok(formula) = text.parse::<Formula>() else { return };
    assert_eq!(formula.to_string().parse().as_ref(), Ok(&formula));
    let mut cohort = STUDY.clone();
    if let Some(Ok(people)) = parts.next().map(|table| People::read("people", table)) {
        cohort.join_people(people).ok();
    }
    let Ok(model) = cohort.model(&formula) else { return };
    assert!(model.terms.iter().all(|term| (0.0..=1.0).contains(&term.p_value)));
    export::model_words::sheets(&model);
}

fn space(bytes: &[u8]) {
    let Ok(SpaceFile { space, priors, .. }) = SpaceFile::read(bytes) else { return };
    let priors = priors.unwrap_or_else(|| Priors::equal(&space));
    for image in 0..space.images().len() {
        let report = Report::new(&space, &priors, image);
        report.to_json();
        report.remarks();
    }
}

fn request(bytes: &[u8]) {
    server::check_parcel("r", bytes).ok();
}
