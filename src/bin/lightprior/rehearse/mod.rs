//! `lightprior rehearse`: a study and its analysis, many times over, on every core.

mod args;
mod json;

use anyhow::Context;
use folder::Folder;
use plot::Figure;
use rehearsal::words::{self, Table};
use rehearsal::{Batch, Goal, Length, Outlook, Preregistration, Rehearsal, Rival};

use crate::fit::in_parallel;
use crate::streams::{print, printable};
pub use args::Args;

/// All that was asked for.
struct Results {
    rehearsal: Rehearsal,
    outlook: Outlook,
    goal: Goal,
    /// The people to recruit, if that was stated or any size is enough.
    people: Option<u32>,
    rivals: Vec<(Rival, Outlook)>,
    lengths: Vec<(Length, Outlook)>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = args.out.as_ref().map(|path| Folder::stage(path, "rehearse")).transpose()?;
    let results = Results::of(&args)?;
    print(&if args.json { format!("{:#}\n", json::of(&results)) } else { results.text() })?;
    if let Some((folder, path)) = folder.zip(args.out) {
        results.preregister(folder)?;
        eprintln!("Wrote the preregistration to {}", path.display());
    }
    Ok(())
}

fn outlook(doing: &'static str, rehearsal: &Rehearsal) -> anyhow::Result<Outlook> {
    let scores = in_parallel(doing, &rehearsal.batches(), Batch::run);
    Ok(Outlook::of(rehearsal, &scores.into_iter().collect::<Result<Vec<_>, _>>()?))
}

impl Results {
    fn of(args: &Args) -> anyhow::Result<Self> {
        let rehearsal = args.rehearsal()?;
        let goal = args.goal(&rehearsal)?;
        let found = outlook("Studies", &rehearsal)?;
        let people = args.recruit.or(goal.needed(&found));
        let (mut rivals, mut lengths) = (Vec::new(), Vec::new());
        if args.rivals {
            for rival in rehearsal.rivals(&goal.term, people.unwrap_or(rehearsal.largest())) {
                let found = outlook("Rivals", &rival.rehearsal)?;
                rivals.push((rival, found));
            }
        }
        if args.lengths {
            for length in rehearsal.lengths(&goal.term) {
                let found = outlook("Lengths", &length.rehearsal)?;
                lengths.push((length, found));
            }
        }
        Ok(Self { rehearsal, outlook: found, goal, people, rivals, lengths })
    }

    fn text(&self) -> String {
        let Self { rehearsal, outlook, goal, rivals, lengths, .. } = self;
        let shown =
            outlook.curves.iter().filter(|own| !own.term.is_nuisance || own.term == goal.term);
        let mut tables = Vec::from_iter(shown.map(|curve| words::sizes(rehearsal, curve)));
        tables.extend(
            self.people
                .filter(|_| outlook.curves.len() > 1)
                .map(|people| words::terms(outlook, goal, people)),
        );
        tables.extend((!rivals.is_empty()).then(|| words::rivals(rivals, goal)));
        tables.extend(
            (!lengths.is_empty()).then(|| words::lengths(rehearsal, outlook, lengths, goal)),
        );
        let mut paragraphs = Vec::from_iter(words::headline(rehearsal, outlook, goal, self.people));
        paragraphs.extend(tables.iter().map(Table::to_markdown));
        paragraphs.extend(words::caution(rivals, goal));
        paragraphs.push(format!(
            "Assumed:\n  {}",
            words::expectation(&rehearsal.simulation).join("\n  ")
        ));
        paragraphs.extend(words::basis(outlook, goal));
        paragraphs.extend(self.hints());
        let all = Vec::from_iter(paragraphs.iter().map(|text| text.trim_end())).join("\n\n");
        all.lines().map(|line| printable(line) + "\n").collect()
    }

    fn hints(&self) -> impl Iterator<Item = String> {
        let are_alike = self.rehearsal.simulation.expectation().bias_deg.spread == 0.0;
        let hints = [
            (
                are_alike,
                "Real people differ, which lowers the power: see --spread and --part-spread.",
            ),
            (
                self.rivals.is_empty() && self.lengths.is_empty(),
                "Add --rivals for false findings, and --lengths for other numbers of trials.",
            ),
        ];
        hints.into_iter().filter(|&(applies, _)| applies).map(|(_, hint)| hint.into())
    }

    fn preregister(&self, folder: Folder) -> anyhow::Result<()> {
        let Self { rehearsal, outlook, goal, rivals, .. } = self;
        let people = self.people.context(
            "no size has enough power, so nothing was preregistered; try more --observers, or give --recruit",
        )?;
        for file in (Preregistration { rehearsal, outlook, goal, people, rivals }).files() {
            folder.add(&file.path, file.text.as_bytes())?;
        }
        folder.add(
            "power.svg",
            outlook.chart(&goal.term.formula, goal).svg(plot::COLUMN).as_bytes(),
        )?;
        folder.commit(|_| true)?;
        Ok(())
    }
}
