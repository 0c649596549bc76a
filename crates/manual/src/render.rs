//! One page's Markdown as HTML.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::contents::Page;

/// A page's HTML, with a list of its sections under its title. Headings have the ids that GitHub
/// gives them, and links lead to the site's copies.
pub fn html(markdown: &str) -> String {
    let mut events = Vec::from_iter(Parser::new_ext(markdown, Options::ENABLE_TABLES));
    redirect_links(&mut events);
    label_cells(&mut events);
    let sections = name_headings(&mut events);
    let title_end = events.iter().position(|e| *e == Event::End(TagEnd::Heading(HeadingLevel::H1)));
    if let Some(end) = title_end.filter(|_| sections.len() > 2) {
        let list =
            format!(r#"<nav class="sections" aria-label="Sections">{}</nav>"#, sections.concat());
        events.insert(end + 1, Event::Html(list.into()));
    }
    // What may scroll sideways must be in reach of the keyboard.
    written(events)
        .replace("<table>", r#"<table tabindex="0">"#)
        .replace("<pre>", r#"<pre tabindex="0">"#)
}

fn written<'a>(events: impl IntoIterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// `text`, fit to stand in an element or between double quotes.
pub(crate) fn escaped(text: &str) -> String {
    written([Event::Text(text.into())]).replace('"', "&quot;")
}

/// The plain text of the heading or cell that starts `events`.
fn plain_text(events: &[Event]) -> String {
    let is_end =
        |event: &Event| matches!(event, Event::End(TagEnd::Heading(_) | TagEnd::TableCell));
    let pieces = events.iter().take_while(|event| !is_end(event)).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        _ => "",
    });
    pieces.collect()
}

/// Gives each heading its id, and returns a link to each section.
fn name_headings(events: &mut [Event]) -> Vec<String> {
    let (mut earlier, mut sections) = (Vec::new(), Vec::new());
    for index in 0..events.len() {
        let (current, rest) = events[index..].split_at_mut(1);
        let Event::Start(Tag::Heading { level, id, .. }) = &mut current[0] else { continue };
        let title = plain_text(rest);
        let kept = title.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        let stem = kept.collect::<String>().to_lowercase().replace(' ', "-");
        // The second "Added" is `added-1`.
        let name = match earlier.iter().filter(|other| **other == stem).count() {
            0 => stem.clone(),
            repeats => format!("{stem}-{repeats}"),
        };
        if *level == HeadingLevel::H2 {
            sections.push(format!(r##"<a href="#{name}">{}</a>"##, escaped(&title)));
        }
        *id = Some(name.into());
        earlier.push(stem);
    }
    sections
}

/// Gives each cell its column's title, which a phone shows beside it when it stacks a row.
fn label_cells(events: &mut [Event]) {
    let (mut titles, mut column, mut is_head) = (Vec::new(), 0, false);
    for index in 0..events.len() {
        match events[index] {
            Event::Start(Tag::TableHead) => (titles, is_head) = (Vec::new(), true),
            Event::Start(Tag::TableRow) => (column, is_head) = (0, false),
            Event::Start(Tag::TableCell) if is_head => titles.push(plain_text(&events[index..])),
            Event::Start(Tag::TableCell) => {
                let title = escaped(titles.get(column).map_or("", String::as_str));
                events[index] = Event::InlineHtml(format!(r#"<td data-title="{title}">"#).into());
                column += 1;
            }
            _ => {}
        }
    }
}

/// Points links at the site's copies. One to what only the repository has is left as plain text.
fn redirect_links(events: &mut Vec<Event>) {
    let mut is_unlinked = false;
    events.retain_mut(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => {
            let address = on_site(dest_url);
            is_unlinked = address.is_none();
            *dest_url = address.unwrap_or_default().into();
            !is_unlinked
        }
        Event::End(TagEnd::Link) => !is_unlinked,
        _ => true,
    });
}

fn on_site(link: &str) -> Option<String> {
    let (path, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
    if path.is_empty() || path.contains("://") || path.starts_with("images/") {
        Some(link.into())
    } else if let Some(stem) = path.strip_suffix(".md") {
        Some(Page::named(stem.rsplit('/').next()?)?.html_file() + fragment)
    } else {
        path.strip_prefix("../www/").map(|file| format!("../{file}"))
    }
}
