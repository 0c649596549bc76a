//! The manual's files on the site.

use crate::contents::{CONTENTS, Page};
use crate::render::{escaped, html};

/// The site's folder for the pages. Beside it, `manual.html` lists them.
pub const FOLDER: &str = "manual";

/// The frame of every page, with names in braces to fill in.
const TEMPLATE: &str = include_str!("../../../www/manual.html");

/// The whole of `manual.html`.
pub fn front_page() -> String {
    framed("Manual", "", "<h1>Manual</h1>", &contents(&format!("{FOLDER}/"), None))
}

/// The whole of the file that shows `page` in [`FOLDER`].
pub fn page(page: Page, markdown: &str) -> String {
    framed(page.title, "../", &html(markdown), &contents("", Some(page)))
}

fn framed(title: &str, root: &str, article: &str, contents: &str) -> String {
    // The article goes in last, since it may have braces of its own.
    TEMPLATE
        .replace("{title}", &escaped(title))
        .replace("{root}", root)
        .replace("{contents}", contents)
        .replace("{article}", article)
}

fn contents(folder: &str, current: Option<Page>) -> String {
    let link = |&page: &Page| {
        let mark = if Some(page) == current { r#" aria-current="page""# } else { "" };
        format!(r#"<a href="{folder}{}"{mark}>{}</a>"#, page.html_file(), escaped(page.title))
    };
    let group = |(heading, pages): (&str, &[Page])| {
        format!("<div><h2>{heading}</h2>{}</div>\n", String::from_iter(pages.iter().map(link)))
    };
    CONTENTS.map(group).concat()
}
