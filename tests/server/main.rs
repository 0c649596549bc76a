//! `lightprior serve` and `lightprior export`, through HTTP on loopback. The site that the server
//! carries is tested in `tests/browser/collected.test.js`, where it has been built.

#![allow(clippy::unwrap_used)]

mod classes;
#[allow(dead_code)]
#[path = "../../crates/server/tests/api/client.rs"]
mod client;
mod durability;
mod exporting;
mod program;
mod released;
mod released_0_2;
mod starting;
