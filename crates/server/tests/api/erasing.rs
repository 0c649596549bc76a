//! Someone who is erased is gone, and stays gone.

use std::fs;
use std::path::Path;

use rusqlite::params;
use serde_json::json;
use server::{Config, Running};
use tempfile::TempDir;

use crate::client::{Client, HEADER};
use crate::local::{Server, by_hand, files_in};

fn any_file_holds(folder: &Path, trace: &str) -> bool {
    let mut files = fs::read_dir(folder).unwrap().map(|file| fs::read(file.unwrap().path()));
    files.any(|bytes| String::from_utf8_lossy(&bytes.unwrap()).contains(trace))
}

#[test]
fn nothing_of_a_participant_stays_in_any_file_and_their_browser_is_turned_away() {
    let server = Server::start();
    let client = server.client("own");
    for trial in 1..=40 {
        assert_eq!(client.send("leaver", "left-run", trial..=trial, "their-words"), 204);
        assert_eq!(client.send("stayer", &format!("r{trial}"), 1..=trial, "kept-words"), 204);
    }
    assert_eq!(client.send("leaver", "left-too", 1..=900, "their-words"), 204);
    let mut expected = server.files();
    expected.retain(|name, _| name.contains("stayer"));

    let erasure = json!({ "participant": "leaver" });
    assert_eq!(client.post("erasures", &erasure).status, 401);
    assert_eq!(server.experimenter().post("erasures", &erasure).json(), 2);
    for run in ["left-run", "LEFT-TOO"] {
        assert_eq!(client.send("leaver", run, 41..=41, "their-words"), 410);
    }
    let asked = json!(["r1", "left-run", "unknown"]);
    assert_eq!(client.post("erased", &asked).json(), json!(["left-run"]));
    assert_eq!(server.files(), expected);
    assert_eq!(server.experimenter().get("collection").json()["refused"], json!([]));
    for trace in ["leaver", "left-run", "left-too", "their-words"] {
        assert!(!any_file_holds(server.data.path(), trace), "{trace}");
    }
}

#[test]
fn junk_is_erased_by_its_runs_and_leaves_its_namesake() {
    let server = Server::start();
    for run in ["real", "junk1", "junk2"] {
        assert_eq!(server.client(run).send("p", run, 1..=2, ""), 204);
    }
    let erasure = json!({ "runs": ["junk1", "junk2", "junk2", "unknown"] });
    assert_eq!(server.experimenter().post("erasures", &erasure).json(), 2);
    assert_eq!(Vec::from_iter(server.files().keys()), ["s_p_real.csv"]);
    assert_eq!(server.client("new").send("p", "unknown", 1..=2, ""), 204);
}

#[test]
fn a_run_deleted_by_hand_leaves_nothing_to_the_next() {
    let server = Server::start();
    assert_eq!(server.client("a").send("gone", "old", 1..=2, "theirs"), 204);
    server.by_hand().execute("DELETE FROM runs", []).unwrap();
    assert_eq!(server.client("b").send("p", "r", 1..=1, "mine"), 204);
    assert_eq!(Vec::from_iter(server.files().into_values()), [format!("{HEADER}s,p,r,1,1,mine\n")]);
    assert_eq!(server.client("a").send("gone", "old", 3..=3, "theirs"), 410);
}

#[test]
fn what_version_1_kept_of_deleted_runs_is_never_exported_and_is_dropped() {
    let data = TempDir::new().unwrap();
    let fixture = include_bytes!("../../../../tests/fixtures/server-v1.sqlite");
    fs::write(data.path().join("lightprior.sqlite"), fixture).unwrap();
    let (database, intact) = (by_hand(data.path()), files_in(data.path()));
    // Run 1 has inherited a parcel, and nobody has yet taken over id 2.
    for run in [1, 2] {
        let theirs = format!("{HEADER}s,gone,old,1,3,theirs\n");
        database
            .execute("INSERT INTO parcels VALUES (NULL, ?, 1, ?)", params![run, theirs])
            .unwrap();
    }
    let noted = "UPDATE sessions SET received = x'0e', trials = 3;
        INSERT INTO sessions (run, session, trials, received, finished) VALUES (2, 1, 1, x'08', 0)";
    database.execute_batch(noted).unwrap();
    assert_eq!(files_in(data.path()), intact);

    let server = Running::start(Config::new(data.path())).unwrap();
    let client = Client::new(&server.local_url(), "own");
    for run in ["r", "next"] {
        assert_eq!(client.send("p", run, 3..=3, "mine"), 204);
    }
    let files = files_in(data.path());
    assert_eq!(files["s_p_r.csv"], format!("{}s,p,r,1,3,mine\n", intact["s_p_r.csv"]));
    assert_eq!(files["s_p_next.csv"], format!("{HEADER}s,p,next,1,3,mine\n"));
    let kept = "SELECT count(*) FROM parcels WHERE instr(trials, 'theirs')";
    assert_eq!(database.query_one(kept, [], |row| row.get(0)), Ok(0));
}

#[test]
fn a_restart_finishes_an_erasure_that_a_kill_cut_short() {
    let (server, left) = (Server::start(), TempDir::new().unwrap());
    for participant in ["leaver", "stayer"] {
        let words = format!("{participant}-words");
        assert_eq!(server.client("own").send(participant, &participant[..1], 1..=90, &words), 204);
    }
    // The folder as a kill leaves it between the deletion and the rewrite.
    server.by_hand().execute("DELETE FROM runs WHERE participant = 'leaver'", []).unwrap();
    for name in ["lightprior.sqlite", "lightprior.sqlite-wal"] {
        fs::copy(server.data.path().join(name), left.path().join(name)).unwrap();
    }
    assert!(any_file_holds(left.path(), "leaver"));

    let _restarted = Running::start(Config::new(left.path())).unwrap();
    assert_eq!(Vec::from_iter(files_in(left.path()).keys()), ["s_stayer_s.csv"]);
    assert!(!any_file_holds(left.path(), "leaver"));
}
