//! Every file of an export but the dataset's.

use cohort::{Cohort, Plan, Shared};
use experiment::trial_file::file_stem;
use strum::IntoEnumIterator;

use crate::account::Account;
use crate::document::Document;
use crate::figures::{self, PLOTTED};
use crate::file::{File, Picture};
use crate::tables::{self, Values};
use crate::{json, page, scripts, words};

/// An analysis on its way into files.
pub struct Export<'a> {
    cohort: &'a Cohort,
    /// All that the files for sharing are made from.
    pub shared: Shared,
    /// The observers who get figures of their own, by their places in `shared`, with their times.
    plotted: Vec<(usize, Vec<f64>)>,
}

impl<'a> Export<'a> {
    /// The export of `cohort`. It keeps no trials of the `plan` that the cohort came from.
    pub fn new(cohort: &'a Cohort, plan: &Plan) -> Self {
        let shared = cohort.shared();
        let is_plotted = |&at: &usize| {
            cohort.choices.figures.of_participants && cohort.observers[at].exclusion.is_none()
        };
        let mut places = Vec::from_iter((0..cohort.observers.len()).filter(is_plotted));
        places.sort_by_key(|&place| shared.place_of(place));
        let with_times =
            |place| (shared.place_of(place), plan.observers[place].answers.response_times());
        let plotted = places.into_iter().take(PLOTTED).map(with_times).collect();
        Self { cohort, shared, plotted }
    }

    /// One document.
    pub fn document(&self, document: Document) -> File {
        let Self { cohort, shared, .. } = self;
        let text = match document {
            Document::Report => page::report_html(shared),
            Document::Models => tables::models_csv(shared),
            Document::Long => tables::long_csv(shared),
            Document::Values => Values::of(shared).csv(),
            Document::R => scripts::R.script(&Values::of(shared)),
            Document::Python => scripts::PYTHON.script(&Values::of(shared)),
            Document::Observers => tables::observers_csv(cohort, shared),
            Document::Priors => tables::priors_csv(cohort),
            Document::Rows => tables::rows_csv(cohort),
            Document::Fit => json::fit_json(cohort),
            Document::Analysis => cohort.choices.to_json(),
        };
        File::new(document.to_string(), text)
    }

    /// The documents, the mappings and the README. Each is made only when its turn comes.
    pub fn files(&self) -> impl Iterator<Item = File> + Send {
        let mappings =
            self.cohort.choices.mappings.iter().zip(1..).map(|(mapping, number)| match number {
                1 => File::new("mapping.json", mapping.to_json()),
                _ => File::new(format!("mapping-{number}.json"), mapping.to_json()),
            });
        Document::iter()
            .map(|document| self.document(document))
            .chain(mappings)
            .chain([self.readme()])
    }

    /// The figures. Each is drawn only when its turn comes.
    pub fn pictures(&self) -> impl Iterator<Item = Picture> + Send {
        let cohort: &Cohort = &self.shared;
        let figures = Account::of(cohort).sections.into_iter().flat_map(|section| section.figures);
        let figures =
            figures.map(|figure| Picture::of(&figure.name(cohort), &figure.print(cohort), true));
        let pages = if self.plotted.len() > 1 { figures::grids(cohort) } else { Vec::new() };
        let grids = pages.into_iter().zip(1..).map(|(grid, page)| {
            let grid = grid.graduated(cohort.choices.figures.left);
            Picture::of(&format!("priors-{page:02}"), &figures::page(cohort, grid), true)
        });
        let sheets = self.plotted.iter().map(|(place, times)| {
            let observer = &cohort.observers[*place];
            // Labels may differ only in what a file's name cannot hold.
            let name = format!(
                "observers/{:04}-{}",
                place + 1,
                file_stem(&[&cohort.participant(observer).name])
            );
            Picture::of(
                &name,
                &figures::page(cohort, figures::sheet(cohort, observer, times)),
                false,
            )
        });
        figures.chain(grids).chain(sheets)
    }

    /// The file that holds the captions of `pictures`, given as each one's stem and caption.
    pub fn captions(mut pictures: Vec<[String; 2]>) -> File {
        pictures.sort();
        let entry = |[stem, caption]: [String; 2]| {
            format!("{}\n{caption}\n\n", stem.trim_start_matches("figures/"))
        };
        File::new("figures/captions.txt", pictures.into_iter().map(entry).collect())
    }

    /// Says which files are for sharing.
    fn readme(&self) -> File {
        let list = |shared: bool| -> String {
            let documents = Document::iter().filter(|document| document.is_shared() == shared);
            documents
                .map(|document| format!("  {:<15}{}\n", document.to_string(), document.about()))
                .collect()
        };
        let people = match self.cohort.choices.keep_identifiers {
            false => "People are numbered here. The column shared_id of observers.csv is the key.",
            true => {
                "As you asked, these name people by their identifiers. Check that you may share those."
            }
        };
        let text = format!(
            "{}\n\nFOR SHARING\n{people}\n\n{}\
             \x20 figures/       Every figure, as SVG, PDF, PNG and TIFF, and their captions.\n\
             \x20 dataset/       Every trial, as a Psych-DS dataset that repeats the analysis by itself.\n\n\
             KEEP PRIVATE\nEverything else may hold participants' identifiers.\n\n{}\n\
             To repeat the analysis, drop your files and analysis.json on the lab page, or run\n\
             \x20 lightprior fit FILES --analysis analysis.json\n",
            words::title(self.cohort),
            list(true),
            list(false),
        );
        File::new("README.txt", text)
    }
}
