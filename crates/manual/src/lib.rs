//! The manual's Markdown as pages of the site. They are made from `docs/` whenever the site is
//! built, so the site and the repository cannot differ.
//!
//! ```
//! let html = manual::html("## Which number\n\nSee [the method](method.md#accuracy).");
//! assert!(html.contains(r#"<h2 id="which-number">"#));
//! assert!(html.contains(r#"href="method.html#accuracy""#));
//! ```

mod contents;
mod render;
mod site;

pub use contents::Page;
pub use render::html;
pub use site::{FOLDER, front_page, page};
