//! Choices that make a valid study, but are likelier to be mistakes.

use experiment::{Completion, Figure, Part, Route, Study, text};

use crate::draft::{Draft, List};
use crate::field::FieldProblem;
use crate::form;
use crate::recruitment::Platform;

impl Draft {
    /// What to look at again in `study`, which is this draft's.
    pub fn cautions(&self, study: &Study) -> Vec<FieldProblem> {
        let mut all = Vec::new();
        all.extend(self.pictures_lit_otherwise(study));
        all.extend(self.scenes_without_weight(study));
        all.extend(twin_parts(study));
        all.extend(mixed_instructions(study));
        all.extend(blank_texts(study));
        all.extend(lost_values(study));
        all.extend(untranslated(study));
        all.extend(delivery(study, self.platform()));
        all.extend(repeated_credit(study, self.platform()));
        all
    }

    fn pictures_lit_otherwise(&self, study: &Study) -> Vec<FieldProblem> {
        const KEY: &str = "stimulus.figure";
        let parts = study.design().parts().iter().enumerate();
        let own = parts.filter(|&(index, _)| self.changes(index).contains(&KEY));
        let own = own.map(|(index, part)| (List::Parts.key(index, KEY), &part.stimulus));
        let mut cautions = Vec::new();
        for (key, stimulus) in [(KEY.into(), &study.stimulus)].into_iter().chain(own) {
            if let Figure::Picture(picture) = &stimulus.figure
                && let Some(doubt) = crate::Lighting::doubted(picture)
            {
                cautions.push(caution(&key, doubt.to_string()));
            }
        }
        cautions
    }

    /// One light pulls the same way on every trial, as the prior does, and a diffuse one not at all.
    fn scenes_without_weight(&self, study: &Study) -> Vec<FieldProblem> {
        let doubt = |(index, part): (usize, &Part)| {
            let scene = part.stimulus.scene.as_ref()?;
            let (key, cause) = match (scene.light_deg.len(), scene.directness) {
                (1, _) => ("stimulus.scene.light_deg", "has only one direction"),
                (_, 0.0) => ("stimulus.scene.directness", "has no direction at a directness of 0"),
                _ => return None,
            };
            let is_own = self.changes(index).contains(&"stimulus.scene");
            let key = if is_own { List::Parts.key(index, key) } else { key.into() };
            Some(caution(&key, format!("The scene's light {cause}, so it cannot weigh the prior.")))
        };
        let mut cautions =
            Vec::from_iter(study.design().parts().iter().enumerate().filter_map(doubt));
        cautions.dedup();
        cautions
    }
}

fn caution(key: &str, message: impl Into<String>) -> FieldProblem {
    FieldProblem { key: key.into(), message: message.into() }
}

/// Parts that differ in their names alone. With another part between them in a fixed order, they
/// are a test before and after it.
fn twin_parts(study: &Study) -> Vec<FieldProblem> {
    let parts = study.design().parts();
    let unnamed = Vec::from_iter(parts.iter().map(|part| Part { name: "".into(), ..part.clone() }));
    let is_fixed = study.order == experiment::Order::Fixed;
    let twin = |later: usize| {
        let first = if is_fixed { later - 1 } else { 0 };
        let earlier = (first..later).find(|&earlier| unnamed[earlier] == unnamed[later])?;
        let (a, b) = (&parts[earlier].name, &parts[later].name);
        let message = format!("The parts “{a}” and “{b}” differ only in their names.");
        Some(caution(&List::Parts.key(later, "change"), message))
    };
    (1..parts.len()).filter_map(twin).collect()
}

fn mixed_instructions(study: &Study) -> Option<FieldProblem> {
    let design = study.design();
    let differ = |(session, condition): (u32, &str)| {
        let parts = design.parts().iter().filter(|part| part.is_in(session, condition));
        let instructions = Vec::from_iter(parts.map(|part| &part.instructions));
        instructions.windows(2).any(|pair| pair[0] != pair[1])
    };
    let message = "The parts have different instructions, but their trials are mixed, so nobody \
                   can tell which to follow. Counterbalance them instead.";
    (design.is_interleaved() && design.cells().any(differ)).then(|| caution("order", message))
}

fn blank_texts(study: &Study) -> impl Iterator<Item = FieldProblem> {
    let blank = study.text.0.iter().filter(|(_, text)| text.trim().is_empty());
    blank.map(|(key, _)| {
        let message =
            format!("The text “{key}” is only spaces, so participants see nothing there.");
        caution(&form::text_key(key), message)
    })
}

fn lost_values(study: &Study) -> impl Iterator<Item = FieldProblem> {
    text::english().filter_map(|(key, english)| {
        let name = crate::lost_placeholder(english, study.text.get(key).trim())?;
        let message =
            format!("The text “{key}” lacks {name}, so participants will not see that value.");
        Some(caution(&form::text_key(key), message))
    })
}

/// A change of design may bring texts that the translator never saw.
fn untranslated(study: &Study) -> Option<FieldProblem> {
    let is_english =
        study.language.split('-').next().is_some_and(|tag| tag.eq_ignore_ascii_case("en"));
    let lacks = |key: &&str| study.text.0.iter().all(|(own, _)| own != key);
    let mut missing = study.text_keys().filter(lacks).filter(|_| !is_english);
    let first = missing.next()?;
    let message = format!(
        "Texts that are still in English: {}. The first is “{first}”.",
        1 + missing.count()
    );
    Some(caution(&form::text_key(first), message))
}

fn delivery(study: &Study, platform: Platform) -> Option<FieldProblem> {
    match study.delivery.as_ref().map(|delivery| delivery.to) {
        None => Some(caution(
            "delivery.to",
            "This study does not say where its data go. A lightprior server would collect them, as \
             the previews show, but on any other host they stay with the participant.",
        )),
        Some(Route::Download) if platform == Platform::Direct => None,
        Some(Route::Download) => Some(caution(
            "delivery.to",
            "No data will reach you unless each participant sends you a file.",
        )),
        Some(_) if study.consent.is_some() => None,
        Some(_) => Some(caution(
            "consent",
            "You have written no consent form, so participants get a short general one.",
        )),
    }
}

fn repeated_credit(study: &Study, platform: Platform) -> Option<FieldProblem> {
    // One return address may well serve every session of another service, but one code cannot.
    let is_same = |a: &Completion, b: &Completion| match platform {
        Platform::Sona => a.url == b.url,
        _ => a.code.is_some() && a.code == b.code,
    };
    let credits = &study.completion;
    (1..credits.len()).find_map(|later| {
        let earlier = credits[..later].iter().position(|other| is_same(other, &credits[later]))?;
        let (first, second) = (earlier + 1, later as u32 + 1);
        let key = form::session_key(second, form::completion(platform).first()?.key);
        let message = format!(
            "Sessions {first} and {second} have the same completion code, so one of them can be \
             claimed without doing it."
        );
        Some(caution(&key, message))
    })
}
