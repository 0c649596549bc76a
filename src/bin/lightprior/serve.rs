//! `lightprior serve`: the site, and an API that collects trials.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Context;
use experiment::{Route, Study};
use server::{Config, Offer, Origin, Running};

use crate::streams::read_study;

/// The data folder, unless `--data` names another.
pub const DEFAULT_DATA: &str = "lightprior-data";

#[derive(rust_embed::Embed)]
#[folder = "$LIGHTPRIOR_SITE"]
#[cfg_attr(debug_assertions, allow_missing = true)]
struct Embedded;

#[derive(clap::Args)]
pub struct Args {
    /// The study that participants' links open [default: the last one given with this data
    /// folder, or else the paper's design]
    #[arg(long, value_name = "FILE")]
    study: Option<PathBuf>,
    /// The folder for the database and the experimenter's secret
    #[arg(long, value_name = "DIR", default_value = DEFAULT_DATA)]
    data: PathBuf,
    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other devices connect
    #[arg(long, value_name = "IP", default_value = "127.0.0.1", value_parser = server::host)]
    host: IpAddr,
    /// The address at which a proxy offers this server, such as https://lab.example/light/
    #[arg(long, value_name = "URL", value_parser = server::public_url)]
    public_url: Option<String>,
    /// Megabytes that one network address may send in a minute
    #[arg(long, value_name = "N", default_value_t = Config::MB_PER_MINUTE)]
    max_mb_per_minute: NonZeroU32,
    /// Megabytes to which the database may grow
    #[arg(long, value_name = "N", default_value_t = Config::DATA_MB)]
    max_data_mb: NonZeroU32,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let study = args.study.as_deref().map(read_study).transpose()?;
    study.iter().try_for_each(Study::check_pictures).context("could not use the study")?;
    let server = Running::start(Config {
        study,
        site: Embedded::get,
        address: SocketAddr::new(args.host, args.port),
        public_url: args.public_url.clone(),
        max_mb_per_minute: args.max_mb_per_minute,
        max_data_mb: args.max_data_mb,
        on_failure: |reason| eprintln!("error: {reason}"),
        ..Config::new(&args.data)
    })?;
    if server.offer().origin == Origin::Missing {
        eprintln!(
            "warning: this data folder has runs of a study whose file it does not hold, so \
             participants' links open nothing. Start again with --study FILE"
        );
    }
    if server.offer().study.route() != Route::Server {
        eprintln!("warning: the study's `delivery` sends its trials elsewhere, not to this server");
    }
    if Embedded::get("index.html").is_none() {
        eprintln!("warning: this debug build finds no site in dist/: run scripts/build");
    }
    server.serve_until_interrupted(|server| announce(server, &args))
}

fn announce(server: &Running, args: &Args) {
    let (local, shared, secret) = (server.local_url(), server.shared_url(), server.secret());
    let home = args.public_url.as_ref().unwrap_or(&local);
    let mut lines = vec![
        format!("lightprior is serving at {local}"),
        format!("  Study         {}", describe(server.offer())),
        format!("  Participants  {}?participant=ID", shared.as_ref().unwrap_or(&local)),
        format!("  Their trials  {home}lab.html#collect"),
        format!("  A live class  {home}class.html#secret={secret}"),
        format!("  Your secret   {secret}"),
        format!("  Data folder   {}", args.data.display()),
    ];
    if shared.is_none() {
        lines.push("Only this computer can connect. To let others in, add --host 0.0.0.0.".into());
    }
    // A script may read the first line and hang up. That is no reason to stop serving.
    let _ = writeln!(io::stdout(), "{}", lines.join("\n"));
}

fn describe(Offer { study, origin }: &Offer) -> String {
    match origin {
        Origin::Given => format!("{:?}", study.id),
        Origin::Remembered => format!("{:?}, as --study last gave it", study.id),
        Origin::Paper => "the paper's design, since there is no --study".into(),
        Origin::Missing => "none".into(),
    }
}
