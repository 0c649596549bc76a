//! Starting the server: its defaults, its secret, and its complaints.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use tempfile::TempDir;

use crate::client::{HEADER, parcel};
use crate::program::{Server, lightprior};

fn complaint(command: &str, data: &Path, options: &[&str]) -> String {
    let output = lightprior(command, data, options);
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn it_listens_on_loopback_and_keeps_its_secret_between_starts() {
    let first = Server::start(&[]);
    assert!(first.url.starts_with("http://127.0.0.1:"));
    assert_eq!(first.experimenter().get("reach").json()["addresses"], json!([]));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(
            fs::metadata(first.data.path().join("secret.txt")).unwrap().mode() & 0o777,
            0o600
        );
    }
    let (data, secret) = (first.data.clone(), first.secret.clone());
    drop(first);
    assert_eq!(Server::start_in(data, &[]).secret, secret);
    assert_ne!(Server::start(&[]).secret, secret);
}

#[test]
fn a_secret_saved_by_an_editor_works_and_an_empty_one_does_not() {
    let data = Arc::new(TempDir::new().unwrap());
    fs::write(data.path().join("secret.txt"), "\n").unwrap();
    assert!(complaint("serve", data.path(), &["--port", "0"]).contains("at least 16"));
    fs::write(data.path().join("secret.txt"), "\u{feff}chosen-by-the-lab-1\r\n").unwrap();
    let server = Server::start_in(data, &[]);
    assert_eq!(server.client("chosen-by-the-lab-1").get("status").json()["experimenter"], true);
    assert_eq!(server.client("").get("status").json()["experimenter"], false);
}

#[test]
fn mistakes_are_named() {
    let server = Server::start(&[]);
    let folder = TempDir::new().unwrap();
    let (folder, study) = (folder.path(), folder.path().join("study.json"));
    let port = server.url.trim_end_matches('/').rsplit(':').next().unwrap();
    assert!(complaint("serve", folder, &["--port", port]).contains("try another --port"));

    fs::write(&study, r#"{"sesions": 1}"#).unwrap();
    let options = ["--port", "0", "--study", study.to_str().unwrap()];
    assert!(complaint("serve", folder, &options).contains("sesions"));

    let out = ["--out", folder.to_str().unwrap()];
    assert!(complaint("export", folder, &out).contains("is that the server's --data folder?"));
    let database = rusqlite::Connection::open(folder.join("lightprior.sqlite")).unwrap();
    database.execute_batch("CREATE TABLE future (x); PRAGMA user_version = 99").unwrap();
    assert!(complaint("export", folder, &out).contains("a newer lightprior"));
    assert!(complaint("serve", folder, &["--port", "0"]).contains("a newer lightprior"));
}

#[test]
fn the_limits_follow_the_options() {
    let note = "x".repeat(9000);
    for (option, status) in [("--max-mb-per-minute", 429), ("--max-data-mb", 507)] {
        let server = Server::start(&[option, "1"]);
        let client = server.client("own");
        let send = |n| parcel(&format!("{HEADER}s,p,r,1,{n},{note}\n"));
        let mut statuses = (1..2000).map(|n| client.put("runs/r", &send(n)).status);
        assert_eq!(statuses.find(|&status| status != 204), Some(status));
    }
}

#[test]
fn a_restart_without_the_study_serves_the_same_study() {
    let data = Arc::new(TempDir::new().unwrap());
    let file = data.path().join("pilot.json");
    for blocks in [3, 4] {
        fs::write(&file, json!({ "id": "pilot", "blocks": blocks }).to_string()).unwrap();
        drop(Server::start_in(data.clone(), &["--study", file.to_str().unwrap()]));
        let served = Server::start_in(data.clone(), &[]).experimenter().get("study.json").json();
        assert_eq!((&served["id"], &served["blocks"]), (&json!("pilot"), &json!(blocks)));
    }
}
