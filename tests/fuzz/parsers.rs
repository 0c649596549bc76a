//! Coverage-guided fuzzing of our own parsers. `scripts/fuzz` builds and runs it.
//!
//! Whatever a parser accepts is also used, since a bad value often fails only then.
#![no_main]

mod tables;

use std::sync::LazyLock;

use classroom::ResultCode;
use experiment::{Angle, Entry, Event, Header, Renderer, Run, Shape, Study, link};
use max_depth::{Priors, Report, SpaceFile};
use tables::{formula, table};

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
