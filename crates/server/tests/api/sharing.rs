//! No participant can spoil the others' data, or take all the room.

use std::io::Cursor;

use rusqlite::params;
use serde_json::json;
use zip::ZipArchive;

use crate::client::{Client, HEADER, parcel, parcels, simulated};
use crate::local::Server;

#[test]
fn no_two_runs_have_one_file_name() {
    let server = Server::start();
    for (study, participant, run, column) in
        [("", "a", "b", "x"), ("", "a", "b", "y"), ("a", "b", "2", "x"), ("", "", "a", "x")]
    {
        let trial = if column == "x" { 1 } else { 2 };
        let trials = format!("{column},{HEADER},{study},{participant},{run},1,{trial},\n");
        let mut body = parcel(&trials);
        (body["study"], body["participant"]) = (study.into(), participant.into());
        assert_eq!(server.client("own").put(&format!("runs/{run}"), &body).status, 204);
    }
    let zip = ZipArchive::new(Cursor::new(server.experimenter().get("trials.zip").body)).unwrap();
    assert_eq!((zip.len(), server.files().len()), (4, 4));
}

#[test]
fn the_analysis_opens_the_zip_however_repetitive_someones_parcels_are() {
    let server = Server::start();
    let (path, blocks) = parcels(&simulated(r#"{"blocks": 1}"#, "P01", 1));
    assert_eq!(server.client("own").put(&path, &blocks[0]).status, 204);
    for run in 0..12 {
        let status =
            server.client("junk").send("x", &format!("r{run}"), 1..=190, &"x".repeat(20_000));
        assert_eq!(status, 204);
    }
    let zip = server.experimenter().get("trials.zip").body;
    assert!(12 * 190 * 20_000 / zip.len() < import::limits::MAX_RATIO as usize);
    let tables = import::Source::read("trials.zip", Ok(&zip), &[]).tables;
    let mut batches = tables.iter().flat_map(|table| &table.batches);
    assert!(batches.any(|batch| batch.key.participant == "P01"));
}

#[test]
fn a_run_is_limited_in_bytes_and_in_headers() {
    let server = Server::start();
    let client = server.client("own");
    let with_column = |n: u32| parcel(&format!("c{n},{HEADER},s,p,r,1,{n},\n"));
    let statuses = [1, 2, 3, 4, 5].map(|n| client.put("runs/r", &with_column(n)).status);
    assert_eq!(statuses, [204, 204, 204, 204, 400]);

    assert_eq!(client.send("p", "long", 20_000..=20_000, ""), 204);
    server.by_hand().execute("UPDATE runs SET bytes = 99999000", []).unwrap();
    assert_eq!(client.send("p", "long", 1..=1, &"x".repeat(1000)), 413);
    assert_eq!(client.send("p", "long", 1..=1, ""), 204);
}

#[test]
fn a_huge_run_from_before_that_limit_comes_out_in_several_files() {
    let server = Server::start();
    assert_eq!(server.client("own").send("p", "r", 1..=1, ""), 204);
    for trial in [2, 3, 3, 4] {
        let trials = format!("{HEADER}s,p,r,1,{trial},{}\n", "x".repeat(9_000_000));
        server
            .by_hand()
            .execute("INSERT INTO parcels VALUES (NULL, 1, 1, ?)", params![trials])
            .unwrap();
    }
    let rows = server.files().into_iter().map(|(name, csv)| (name, csv.lines().count() - 1));
    assert_eq!(Vec::from_iter(rows), [("s_p_r.csv".into(), 3), ("s_p_r_2.csv".into(), 1)]);
}

#[test]
fn one_sender_cannot_fill_the_database_and_erasing_its_junk_gives_the_room_back() {
    let server = Server::with(|config| config.max_data_mb = 2.try_into().unwrap());
    let (mut flooder, note) = (server.client("own"), "x".repeat(10_000));
    let flood = |flooder: &Client, n| flooder.send("junk", &format!("r{n}"), 1..=2, &note);
    flooder.sender = "2001:db8::1";
    let taken = (0..200).take_while(|&n| flood(&flooder, n) == 204).count();
    assert!((60..85).contains(&taken), "{taken}");
    flooder.sender = "2001:db8::2";
    assert_eq!(flood(&flooder, 200), 507, "it is the same network");
    assert_eq!(server.client("own").send("p", "honest", 1..=10, &note), 204);

    server.experimenter().post("erasures", &json!({ "participant": "junk" }));
    assert_eq!(flood(&flooder, 201), 204);
}
