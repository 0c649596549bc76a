//! The studies that the builder's previews run.

use experiment::{Delivery, Feedback, Order, Route, Study, StudyFile};
use serde_json::json;

/// `study` as it will really run. One that names no route can only be saved as a file for a
/// lightprior server, which then collects its data.
pub fn preview_of(study: &Study) -> Study {
    if study.delivery.is_some() {
        return study.clone();
    }
    let delivery = Some(Delivery { to: Route::Server, experiment_id: None });
    Study::new(StudyFile { delivery, ..StudyFile::clone(study) }).unwrap_or_else(|_| study.clone())
}

/// One session of `study` that starts at the part at `first`, and goes on with those listed after
/// it that the same participants do. A baseline that is skipped counts as straight above.
pub fn pilot_from(study: &Study, first: usize) -> Option<Study> {
    let (design, parts) = (study.design(), study.design().parts());
    let start = parts.get(first)?;
    let (session, condition) = design.cells().find(|&(n, label)| start.is_in(n, label))?;
    let kept = Vec::from_iter((first..parts.len()).filter(|&i| parts[i].is_in(session, condition)));
    let is_skipped = |name: &String| kept.iter().all(|&index| parts[index].name != *name);

    let mut file = StudyFile {
        sessions: 1,
        order: Order::Fixed,
        conditions: Vec::new(),
        parts: Vec::new(),
        completion: Vec::from_iter(study.completion.get(session as usize - 1).cloned()),
        ..StudyFile::clone(study)
    };
    for &index in &kept {
        let mut part = study.parts.get(index)?.clone();
        part.retain(|key, _| key != "sessions" && key != "conditions");
        if let Some(feedback) = &parts[index].feedback
            && feedback.baseline.as_ref().is_some_and(is_skipped)
        {
            let bias_deg = Some(feedback.shift_deg.unwrap_or(0.0));
            let fixed = Feedback { bias_deg, baseline: None, shift_deg: None, ..feedback.clone() };
            part.insert("feedback".into(), json!(fixed));
        }
        file.parts.push(part);
    }
    Study::new(file).ok()
}
