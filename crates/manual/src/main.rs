//! Writes the manual into the site that Trunk is building. `Trunk.toml` runs it.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use manual::{FOLDER, Page};

fn main() -> Result<(), Box<dyn Error>> {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").ok_or("run `trunk build`")?);
    fs::create_dir_all(site.join(FOLDER))?;
    fs::write(site.join("manual.html"), manual::front_page())?;
    for page in Page::all() {
        let source = page.markdown_file();
        let markdown = fs::read_to_string(&source).map_err(|error| format!("{source}: {error}"))?;
        fs::write(site.join(FOLDER).join(page.html_file()), manual::page(page, &markdown))?;
    }
    Ok(())
}
