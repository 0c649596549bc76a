//! Finds the site that the program carries inside it, and builds it for `cargo install`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_PROGRAM").is_none() {
        return;
    }
    let root = directory("CARGO_MANIFEST_DIR");
    let mut site = root.join("dist");
    // A debug build reads `dist/` as it runs, so `cargo test` needs no WebAssembly tools.
    if env::var("PROFILE").as_deref() == Ok("release") {
        if is_release(&site) {
            println!("cargo::rerun-if-changed=dist");
        } else {
            site = build_site(&root, &directory("OUT_DIR"));
        }
    }
    println!("cargo::rustc-env=LIGHTPRIOR_SITE={}", site.display());
}

/// `scripts/start` and `scripts/test` leave a site that is many times too large to give to anybody.
fn is_release(site: &Path) -> bool {
    fs::read_to_string(site.join("index.html"))
        .is_ok_and(|page| !page.contains("<!-- Not a release"))
}

fn directory(variable: &str) -> PathBuf {
    env::var_os(variable).expect("Cargo sets it").into()
}

fn build_site(root: &Path, out: &Path) -> PathBuf {
    for source in ["crates", "docs", "index.html", "src", "www"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let site = out.join("site");
    let mut trunk = Command::new("trunk");
    trunk.args(["build", "--release", "--offline", "--dist"]).arg(&site).current_dir(root);
    // The outer build holds the lock on its own folder, and its features are not the site's.
    trunk.env("CARGO_TARGET_DIR", out.join("target")).env_remove("CARGO_ENCODED_RUSTFLAGS");
    trunk.env_remove("CARGO_FEATURE_PROGRAM").stdout(std::io::stderr());
    let fetched = Command::new(directory("CARGO")).arg("fetch").current_dir(root).status();
    let built = fetched.and_then(|_| trunk.status()).is_ok_and(|status| status.success());
    assert!(
        built,
        "could not build the site: run scripts/setup, which installs Trunk and its tools"
    );
    site
}
