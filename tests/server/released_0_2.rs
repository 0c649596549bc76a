//! The data folder of version 0.2.0 opens whole. It holds a finished run, half a run, someone who
//! withdrew and a class, all simulated, and its server was killed.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::program::{Server, export, files_in, lightprior};
use crate::released::copy_of;

const WITHDRAWN_RUN: &str = "vclatspxufkpahhk";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released-0.2/server").join(name)
}

#[test]
fn its_trials_its_class_and_its_withdrawal_are_all_there() {
    let (data, trials) = (copy_of(&fixture("data")), files_in(&fixture("export")));
    assert_eq!(export(data.path()), trials);
    let server = Server::start_in(data, &[]);
    assert_eq!(export(server.data.path()), trials);
    assert_eq!(server.client("own").send("sim-withdrawn", WITHDRAWN_RUN, 1..=1, ""), 410);

    let results = ["4CES-XZ9X", "6Q14-4FJD"];
    let class = json!({ "open": true, "shown": false, "removed": 1, "results": results });
    assert_eq!(server.experimenter().get("classes/zmmtp").json(), class);
    let removed = server.client("two").put("classes/zmmtp/result", &json!("51K2-CN5K"));
    assert_eq!(removed.status, 403);
}

#[test]
fn its_export_is_brought_up_to_date_after_a_withdrawal() {
    let (data, out) = (copy_of(&fixture("data")), copy_of(&fixture("export")));
    assert!(lightprior("withdraw", data.path(), &["sim-3"]).status.success());
    let options = ["--out", out.path().to_str().unwrap()];
    assert!(lightprior("export", data.path(), &options).status.success());
    assert_eq!(Vec::from_iter(files_in(out.path()).keys()), ["pilot_sim-1_gsxmgfskvciflwdi.csv"]);
}

#[test]
fn without_its_study_file_its_links_do_not_start_the_papers_design() {
    let server = Server::start_in(copy_of(&fixture("data")), &[]);
    let agent = server.client("").agent;
    let status = |query: &str| agent.get(format!("{}{query}", server.url)).call().unwrap().status();
    assert_eq!(status("?participant=sim-3"), 503);
    assert_ne!(status("?class=zmmtp"), 503);
}
