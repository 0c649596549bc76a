//! Trials go in, and the same trials come out.

use std::collections::BTreeMap;
use std::io::{Cursor, read_to_string};

use experiment::trial_file;
use serde_json::json;

use crate::client::{HEADER, parcel, parcels, simulated};
use crate::local::Server;

#[test]
fn a_run_sent_twice_and_backwards_comes_out_byte_for_byte() {
    let server = Server::start();
    let runs = ["P01", "=Zoë, \"two\"\nlines", "-5", "../../up", "'quoted"];
    let runs = (0..).zip(runs).map(|(seed, name)| simulated(r#"{"blocks": 3}"#, name, seed));
    let mut expected = Vec::new();
    for run in runs {
        let (client, (path, parcels)) = (server.client("own"), parcels(&run));
        for parcel in parcels.iter().rev().chain(&parcels) {
            assert_eq!(client.put(&path, parcel).status, 204);
        }
        expected.push(trial_file::write(&run));
    }
    let files = server.files();
    assert_eq!(files.len(), expected.len());
    assert!(files.values().all(|file| expected.contains(file)));

    let zip = server.experimenter().get("trials.zip").body;
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let read = |name: &String| (name.clone(), read_to_string(zip.by_name(name).unwrap()).unwrap());
    assert_eq!(files.keys().map(read).collect::<BTreeMap<_, _>>(), files);
}

#[test]
fn a_repeat_never_overwrites() {
    let server = Server::start();
    let client = server.client("own");
    for rows in ["s,p,r,1,1,first\n", "s,p,r,1,1,changed\ns,p,r,1,2,new\n"] {
        assert_eq!(client.put("runs/r", &parcel(&format!("{HEADER}{rows}"))).status, 204);
    }
    let expected = format!("{HEADER}s,p,r,1,1,first\ns,p,r,1,2,new\n");
    assert_eq!(server.files()["s_p_r.csv"], expected);
    assert_eq!(server.experimenter().get("runs").json()[0]["trials"], 2);
}

#[test]
fn progress_follows_sessions_that_start_and_end_without_rows() {
    let server = Server::start();
    let progress = |finished: bool, rows: &str| {
        let mut parcel = parcel(&format!("\u{feff}{HEADER}{rows}"));
        parcel["finished"] = finished.into();
        assert_eq!(server.client("own").put("runs/r", &parcel).status, 204);
        let listed = server.experimenter().get("runs").json();
        json!([listed[0]["participant"], listed[0]["trials"], listed[0]["finished"], listed[1]])
    };
    assert_eq!(progress(false, ""), json!(["p", 0, false, null]));
    assert!(server.files().is_empty());
    assert_eq!(progress(false, "s,p,r,1,1,\n"), json!(["p", 1, false, null]));
    assert_eq!(progress(true, ""), json!(["p", 1, true, null]));
    assert_eq!(progress(false, ""), json!(["p", 1, true, null]), "a late repeat undoes nothing");
}

#[test]
fn columns_that_change_between_releases_are_all_kept() {
    let server = Server::start();
    let newer = "extra,trial,session,run,participant,study\nx,2,1,r,p,s\n";
    let older = format!("{HEADER}s,p,r,1,1,old\n");
    for trials in [&older, newer] {
        assert_eq!(server.client("own").put("runs/r", &parcel(trials)).status, 204);
    }
    let files = server.files();
    assert_eq!([&files["s_p_r.csv"], &files["s_p_r_2.csv"]], [&older, newer]);
}

#[test]
fn formulas_stay_text_and_numbers_stay_numbers() {
    let server = Server::start();
    let sent = "study,participant,run,session,trial,=a,b,c,d,e,f\n\
                s,p,r,1,1,=1+1,@SUM(A1),-2+3,-12.5,'=guarded,-inf\n";
    assert_eq!(server.client("own").put("runs/r", &parcel(sent)).status, 204);
    let expected = "study,participant,run,session,trial,'=a,b,c,d,e,f\n\
                    s,p,r,1,1,'=1+1,'@SUM(A1),'-2+3,-12.5,'=guarded,'-inf\n";
    assert_eq!(server.files()["s_p_r.csv"], expected);
}

#[test]
fn the_data_folder_holds_no_network_address_and_no_runs_secret() {
    let server = Server::start();
    let secret = "a-secret-that-is-easy-to-find";
    let sent = parcel(&format!("{HEADER}s,p,r,1,1,a-note-to-find\n"));
    assert_eq!(server.client(secret).put("runs/r", &sent).status, 204);
    let files = std::fs::read_dir(server.data.path()).unwrap();
    let bytes: Vec<_> =
        files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("a-note-to-find"));
    assert!(!text.contains("127.0.0.1") && !text.contains(secret));
}

#[test]
fn the_parcel_that_finishes_a_session_adds_replies_to_its_last_row_and_changes_no_cell() {
    let server = Server::start();
    let send = |rows: &str, finished: bool| {
        let mut body =
            parcel(&format!("study,participant,run,session,trial,response,reply\n{rows}"));
        body["finished"] = finished.into();
        assert_eq!(server.client("own").put("runs/r", &body).status, 204);
    };
    send("s,p,r,1,1,convex,\ns,p,r,1,2,convex,\n", false);
    send("s,p,r,1,2,concave,well\n", true);
    send("s,p,r,1,1,convex,late\n", true);
    let file = &server.files()["s_p_r.csv"];
    assert!(file.ends_with("reply\ns,p,r,1,1,convex,\ns,p,r,1,2,convex,well\n"), "{file}");
}
