//! Saving the analysis.

use leptos::prelude::*;
use report::{Account, Document, methods, references, words};
use strum::IntoEnumIterator;
use web::lab::{save_archive, save_document};
use web::widgets::{checkbox, each, include, note, section};

use crate::state::Lab;

pub fn view(lab: Lab) -> AnyView {
    let own_figures =
        lab.binding(|own| own.figures.of_participants, |own, on| own.figures.of_participants = on);
    let numbered =
        lab.binding(|own| !own.keep_identifiers, |own, on: bool| own.keep_identifiers = !on);
    let sharing = (
        note(
            "Share the report, the figures and the dataset. The dataset repeats this analysis by itself.",
        ),
        checkbox(
            "numbered",
            "Number the participants, in place of their identifiers".into(),
            numbered,
        ),
        shared_columns(lab),
        documents(lab, true),
    );
    let private = (note("These keep participants’ identifiers."), documents(lab, false));
    view! {
        <p>"One zip holds the report, the tables, every figure as SVG, PDF, PNG and TIFF, and all trials as a Psych-DS dataset."</p>
        <p class="quiet">{move || words::exclusions(&lab.shown().cohort)}</p>
        {checkbox("participant-figures", "Add figures of each participant".into(), own_figures)}
        <button type="button" class="primary" data-export="all" on:click=move |_| save(lab, None)>
            "Download everything"
        </button>
        {section("For sharing", sharing.into_any())}
        {section("Keep private", private.into_any())}
        {move || paragraphs(lab)}
    }
    .into_any()
}

/// Saves one document, or else everything, with every fit that the command line would make.
fn save(lab: Lab, document: Option<Document>) {
    lab.bench.fits_sessions.set_value(true);
    lab.start("Writing", async move |task| {
        lab.bench.settle(task).await?;
        let shown = lab.bench.shown.get_untracked();
        match document {
            _ if shown.account.is_none() => {}
            Some(document) => save_document(task, &shown, document).await?,
            None => {
                save_archive(task, &shown).await?;
                // A worker never gives memory back while it lives.
                lab.pool.cancel();
            }
        }
        Ok(())
    });
}

fn documents(lab: Lab, shared: bool) -> AnyView {
    let one = move |document: Document| {
        view! {
            <li>
                <span>{document.about()}</span>
                <button type="button" data-export=document.to_string()
                    on:click=move |_| save(lab, Some(document))>{document.to_string()}</button>
            </li>
        }
    };
    let documents = Document::iter().filter(|document| document.is_shared() == shared);
    view! { <ul class="runs">{documents.map(one).collect_view()}</ul> }.into_any()
}

/// The columns that stay private unless they are ticked.
fn shared_columns(lab: Lab) -> AnyView {
    let columns = Memo::new(move |_| {
        let shown = lab.shown();
        let private = shown.cohort.private_columns().into_iter();
        Vec::from_iter(private.map(|column| (column.name.to_string(), column.words())))
    });
    let tick = move |(name, words): (String, String)| {
        let asked = name.clone();
        let is_shared = lab.binding(
            move |own| own.share.contains(&asked),
            move |own, on| include(&mut own.share, &name, on),
        );
        checkbox("share", words, is_shared)
    };
    view! {
        <details data-shared-columns="" hidden=move || columns.read().is_empty()>
            <summary>"Share more columns"</summary>
            {note("The design and whatever a model names are shared. These are not, unless you tick them. Check that they identify nobody.")}
            <div class="ticks">{each(move || columns.get(), tick)}</div>
        </details>
    }
    .into_any()
}

/// The text of a paper, under the names that are for sharing.
fn paragraphs(lab: Lab) -> Option<AnyView> {
    let shown = lab.shown();
    let shared = shown.account.as_ref().map(|_| shown.cohort.shared())?;
    let (methods, results) = (methods(&shared), Account::of(&shared).paragraphs());
    let texts = methods.iter().map(|own| &own.text).chain(&results).map(String::as_str);
    let works = references(texts).into_iter().map(note).collect_view();
    let methods = methods.into_iter().map(|own| view! { <p><b>{own.title}". "</b>{own.text}</p> });
    let results = results.into_iter().map(|text| view! { <p>{text}</p> });
    let panel = |content: AnyView| view! { <div class="panel paper">{content}</div> };
    let lack = words::lacks_study_file(&shared).then(|| note(words::WITHOUT_STUDY));
    let sections = (
        section("Methods", (panel(methods.collect_view().into_any()), lack).into_any()),
        section("Results", panel(results.collect_view().into_any()).into_any()),
        section("References", works.into_any()),
    );
    Some(sections.into_any())
}
