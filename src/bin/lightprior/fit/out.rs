//! Writes an export into a folder.

use std::path::Path;

use anyhow::Context;
use cohort::{Cohort, InputDigest, Plan};
use folder::Folder;
use indicatif::{ProgressBar, ProgressFinish};
use plot::tiff_of_png;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use report::{DataJob, Dataset, Export, File, Picture};

use super::args::Args;
use super::following::analysis_in;
use super::inputs::Input;
use super::png::png_of_svg;
use super::progress::in_parallel;

/// A page of plots takes over 100 MB to draw.
const DRAWN_AT_ONCE: usize = 3;
/// A larger cohort leaves room to draw only one, and spends most of its time elsewhere.
const SMALL_COHORT: usize = 1000;

/// Writes the export into `path`, and leaves all that it was made from as it is.
pub fn write(
    path: &Path,
    cohort: &Cohort,
    plan: Plan,
    inputs: &[Input],
    args: &Args,
) -> anyhow::Result<()> {
    let mut folder = Folder::stage(path, "fit")?;
    inputs.iter().for_each(|input| folder.protect(&input.path));
    // The export's own analysis is not lost by being replaced, but brought up to date.
    let own_analysis = analysis_in(path).canonicalize().ok();
    let analysis = args.analysis.iter().filter(|given| given.canonicalize().ok() != own_analysis);
    analysis.chain(&args.mapping).chain(&args.people.tables).for_each(|file| folder.protect(file));

    let export = Export::new(cohort, &plan);
    let Dataset { jobs, description } = Dataset::new(&plan, &export.shared);
    drop(plan);
    let digests = write_data(&folder, Vec::from_iter(jobs), inputs)?;
    for file in description.files(&export.shared, digests)?.into_iter().chain(export.files()) {
        save(&folder, &file)?;
    }
    let threads = if cohort.observers.len() > SMALL_COHORT { 1 } else { DRAWN_AT_ONCE };
    write_pictures(&folder, &export, threads)?;

    // Left in place, the figure or data file of someone since dropped would pass for a new result.
    let written = folder.commit(|_| true)?;
    eprintln!("Wrote {written} files. Start with {}", path.join("report.html").display());
    Ok(())
}

fn save(folder: &Folder, file: &File) -> anyhow::Result<()> {
    Ok(folder.add(&file.path, file.text.as_bytes())?)
}

/// Writes the dataset's data files. The jobs are the last to hold any trials, and go with this call.
fn write_data(
    folder: &Folder,
    jobs: Vec<(usize, DataJob)>,
    inputs: &[Input],
) -> anyhow::Result<Vec<InputDigest>> {
    let written = in_parallel("Writing", &jobs, |(source, job)| {
        let input = &inputs[*source];
        // If it cannot be read now, the dataset finds that files are missing, and says so.
        let bytes = if job.needs_input() { input.bytes().unwrap_or_default() } else { Vec::new() };
        let mut written = Vec::new();
        job.run(&input.name, &bytes, &mut |file| {
            written.push(save(folder, &file).map(|()| file.digest()))
        });
        written
    });
    written.into_iter().flatten().collect()
}

fn write_pictures(folder: &Folder, export: &Export, threads: usize) -> anyhow::Result<()> {
    let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let write = |picture: Picture| {
        bar.set_message(format!("Drawing {}", picture.stem));
        write_picture(folder, &picture).map(|()| [picture.stem, picture.caption])
    };
    let threads = rayon::current_num_threads().min(threads);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    let pictures = export.pictures().par_bridge();
    let captions = pool.install(|| pictures.map(write).collect::<anyhow::Result<_>>())?;
    save(folder, &Export::captions(captions))
}

fn write_picture(folder: &Folder, picture: &Picture) -> anyhow::Result<()> {
    folder.add(&picture.path("svg"), picture.svg.as_bytes())?;
    let lettering = picture.pdf.lettering.as_deref().map(png_of_svg).transpose()?;
    let pdf = picture.pdf.finish(lettering.as_deref()).context("cannot draw a PDF's lettering")?;
    folder.add(&picture.path("pdf"), &pdf)?;
    if picture.has_pixels {
        let png = png_of_svg(&picture.svg)?;
        let tiff = tiff_of_png(&png, picture.pdf.pixels).context("cannot make a TIFF")?;
        folder.add(&picture.path("png"), &png)?;
        folder.add(&picture.path("tiff"), &tiff)?;
    }
    Ok(())
}
