//! Takes 5 KB off the download before the first trial. `Trunk.toml` runs it on each new site.
//!
//! wasm-bindgen ends the name of each import with a hash, as in `__wbg_get_0fd265e2450ba790`, in both
//! the script and the module. Gzip cannot shorten those, so they become counts, which are mostly
//! zeros. A name keeps its length, so nothing else in the module moves.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const PREFIX: &str = "__wbg_";
const DIGITS: usize = 16;

fn main() -> Result<(), Box<dyn Error>> {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").ok_or("run `trunk build`")?);
    let names = fs::read_dir(&site)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let stem = names
        .filter(|name| name.starts_with("participant"))
        .find_map(|name| name.strip_suffix(".js").map(String::from))
        .ok_or("the site has no participant's script")?;
    let [script, module] = [".js", "_bg.wasm"].map(|end| site.join(format!("{stem}{end}")));

    let renamings = renamings(&fs::read_to_string(&script)?);
    for file in [script, module] {
        let mut bytes = fs::read(&file)?;
        rename(&mut bytes, &renamings);
        fs::write(file, bytes)?;
    }
    Ok(())
}

struct Renaming {
    old: String,
    new: String,
}

/// A new name for each import in `script`. Those that differ only in their hash stay apart.
fn renamings(script: &str) -> Vec<Renaming> {
    let mut all = Vec::<Renaming>::new();
    for word in script.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_') {
        let Some(stem) = without_hash(word) else { continue };
        if all.iter().all(|known| known.old != word) {
            let count = all.iter().filter(|known| without_hash(&known.old) == Some(stem)).count();
            all.push(Renaming { old: word.into(), new: format!("{stem}_{count:0DIGITS$}") });
        }
    }
    all
}

fn without_hash(word: &str) -> Option<&str> {
    let (stem, hash) = word.rsplit_once('_')?;
    let is_hash = hash.len() == DIGITS && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    (stem.starts_with(PREFIX) && is_hash).then_some(stem)
}

fn rename(bytes: &mut [u8], renamings: &[Renaming]) {
    for start in 0..bytes.len() {
        let rest = &mut bytes[start..];
        if rest.starts_with(PREFIX.as_bytes())
            && let Some(found) = renamings.iter().find(|own| rest.starts_with(own.old.as_bytes()))
        {
            rest[..found.new.len()].copy_from_slice(found.new.as_bytes());
        }
    }
}

#[test]
fn only_hashes_change_and_namesakes_stay_apart() {
    let text =
        |[a, b]: [&str; 2]| format!("__wbg_get_{a}: __wbg_get_{b}(__wbg_init, __wbg_get_{a})");
    let old = text(["0fd265e2450ba790", "8e3832844fa525cc"]);
    let mut bytes = old.clone().into_bytes();
    rename(&mut bytes, &renamings(&old));
    assert_eq!(bytes, text(["0000000000000000", "0000000000000001"]).into_bytes());
}
