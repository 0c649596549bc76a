//! The lab page.

mod builder;
mod collected;

fn main() {
    let _ = (builder::Builder, collected::Collected);
}
