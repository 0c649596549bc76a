//! Exports. The page words the results and draws the figures, while the workers write the dataset.

use std::cell::RefCell;

use cohort::{Cohort, InputDigest};
use futures::future::{try_join, try_join_all};
use report::{DataJob, Dataset, Document, Export, File, Picture};

use super::analysis::Analysis;
use super::packing::{Bytes, Merge, PackFile, PackInput, PackPicture, PackedInput};
use crate::dom;
use crate::figure::{pdf_file, png_of_svg};
use crate::pool::Task;
use crate::worker::WorkerError;

/// Offers one document as a file to save.
pub async fn save_document(
    task: Task,
    analysis: &Analysis,
    document: Document,
) -> Result<(), WorkerError> {
    // Only the analysis needs the files, which may have been moved since.
    let is_hashed = document == Document::Analysis;
    let inputs = if is_hashed { digests(task, analysis).await? } else { Vec::new() };
    let File { path, text } =
        Export::new(&made_from(analysis, inputs), &analysis.plan).document(document);
    dom::download(&path, "application/octet-stream", text.as_bytes());
    Ok(())
}

/// Offers the whole export as a zip to save.
pub async fn save_archive(task: Task, analysis: &Analysis) -> Result<(), WorkerError> {
    let export = Export::new(&analysis.cohort, &analysis.plan);
    let Dataset { jobs, description } = Dataset::new(&analysis.plan, &export.shared);
    task.begin("Writing the dataset", analysis.used_inputs().len());
    let inputs = pack_inputs(task, analysis, |place| jobs.get(&place).cloned());
    let (inputs, (mut zips, captions)) = try_join(inputs, pack_pictures(task, &export)).await?;

    let (mut digests, mut written) = (Vec::new(), Vec::new());
    for input in inputs {
        digests.push(input.digest);
        written.extend(input.written);
        zips.push(input.zip);
    }
    let described = description.files(&export.shared, written);
    let described = described.map_err(|error| WorkerError::Refused(error.to_string()))?;
    let cohort = made_from(analysis, digests);
    let export = Export::new(&cohort, &analysis.plan);
    let files = Vec::from_iter(export.files().chain(described).chain([captions]));
    zips.splice(..0, task.map("Packing", &files, |file| PackFile(file.clone())).await?);
    dom::download_blob("lightprior-results.zip", &task.call(0, Merge(zips)).await?.0);
    Ok(())
}

/// The digests of the files that the answers came from.
pub async fn digests(task: Task, analysis: &Analysis) -> Result<Vec<InputDigest>, WorkerError> {
    task.begin("Hashing", analysis.used_inputs().len());
    let inputs = pack_inputs(task, analysis, |_| None).await?;
    Ok(inputs.into_iter().map(|input| input.digest).collect())
}

/// The cohort, with the record of its files.
fn made_from(analysis: &Analysis, mut inputs: Vec<InputDigest>) -> Cohort {
    let mut cohort = analysis.cohort.clone();
    inputs.sort();
    inputs.dedup();
    cohort.choices.inputs = inputs;
    cohort
}

async fn pack_inputs(
    task: Task,
    analysis: &Analysis,
    job: impl Fn(usize) -> Option<DataJob>,
) -> Result<Vec<PackedInput>, WorkerError> {
    let request = |&place: &usize| {
        let input = &analysis.inputs[place];
        PackInput { input: input.file.clone(), mark: input.mark(), job: job(place) }
    };
    let (places, packed) = (Vec::from_iter(analysis.used_inputs()), RefCell::new(Vec::new()));
    task.for_each(&places, request, |&place, own| packed.borrow_mut().push((place, own))).await?;
    let mut packed = packed.into_inner();
    packed.sort_by_key(|(place, _)| *place);
    Ok(packed.into_iter().map(|(_, input)| input).collect())
}

/// A zip for each figure, and the file of their captions.
async fn pack_pictures(task: Task, export: &Export<'_>) -> Result<(Vec<Bytes>, File), WorkerError> {
    let (mut captions, mut zips, lanes) = (Vec::new(), Vec::new(), super::workers());
    let mut pictures = export.pictures().peekable();
    while pictures.peek().is_some() {
        let some = pictures.by_ref().take(lanes).enumerate().map(|(lane, picture)| {
            captions.push([picture.stem.clone(), picture.caption.clone()]);
            async move { task.call(lane, drawn(picture).await?).await }
        });
        zips.extend(try_join_all(some).await?);
    }
    Ok((zips, Export::captions(captions)))
}

async fn drawn(picture: Picture) -> Result<PackPicture, WorkerError> {
    let refusal =
        |why: &str| WorkerError::Refused(format!("{} was not drawn, {why}", picture.stem));
    let pdf = pdf_file(&picture.pdf).await;
    let pdf = pdf.ok_or_else(|| refusal("since its fonts need a connection to this site"))?;
    let png = match picture.has_pixels {
        true => Some(png_of_svg(&picture.svg).await.map_err(|_| refusal("for want of memory"))?),
        false => None,
    };
    let Picture { stem, svg, pdf: layout, .. } = picture;
    Ok(PackPicture { stem, svg, pdf: pdf.into(), png: png.map(Bytes::from), width: layout.pixels })
}
