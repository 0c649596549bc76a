//! The manual is whole: every page is listed, and every link leads somewhere.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};

use manual::{Page, html};
use pulldown_cmark::{Event, Options, Parser, Tag};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn every_page_is_in_the_contents() {
    for entry in fs::read_dir(root().join("docs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name.strip_suffix(".md").is_none_or(|stem| Page::named(stem).is_some()), "{name}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = Page::all().map(Page::markdown_file);
    let mut broken = Vec::new();
    for file in pages.chain(["README.md", "ARCHITECTURE.md"].map(String::from)) {
        let page = root().join(&file);
        let markdown = fs::read_to_string(&page).expect(&file);
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (path, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let has_heading = || {
                html(&fs::read_to_string(&target).unwrap()).contains(&format!(r#" id="{heading}""#))
            };
            if !(path.contains("://") || target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{file}: {dest_url}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn a_link_to_what_the_site_lacks_stays_as_text() {
    let page = html("[map](../ARCHITECTURE.md), [texts](../www/text.txt), ![plot](images/a.svg)");
    let expected =
        r#"<p>map, <a href="../text.txt">texts</a>, <img src="images/a.svg" alt="plot" /></p>"#;
    assert_eq!(page.trim(), expected);
}

#[test]
fn a_long_page_lists_its_sections_under_its_title() {
    let page = html("# Title\n\nText\n\n## Added\n\n### Inner\n\n## `a` < b\n\n## Added");
    let links = [("added", "Added"), ("a--b", "a &lt; b"), ("added-1", "Added")]
        .map(|(id, title)| format!(r##"<a href="#{id}">{title}</a>"##));
    let list = page.split_once("</h1>").unwrap().1.split_once("</nav>").unwrap().0;
    assert!(list.ends_with(&links.concat()) && !list.contains("Text"), "{list}");
    assert!(!html("# Title\n\n## Only").contains("<nav"));
}

#[test]
fn a_cell_knows_its_column() {
    let page = html("| Key | \"It\" |\n| - | - |\n| a | b |\n\n| Next |\n| - |\n| c |");
    let cells = [("Key", "a"), ("&quot;It&quot;", "b"), ("Next", "c")];
    for (title, text) in cells {
        assert!(page.contains(&format!(r#"<td data-title="{title}">{text}</td>"#)), "{page}");
    }
}
