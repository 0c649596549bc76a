use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use experiment::Study;

use crate::site::SiteFiles;

/// How to serve.
pub struct Config {
    /// The folder for the database and the experimenter's secret.
    pub data: PathBuf,
    /// The study that participants' links open. Without one, it is the last that was given.
    pub study: Option<Study>,
    /// Finds a file of the site by its name.
    pub site: SiteFiles,
    /// Where to listen.
    pub address: SocketAddr,
    /// The address at which a proxy offers this server, ending with a slash.
    pub public_url: Option<String>,
    /// Megabytes that one network address may send in a minute.
    pub max_mb_per_minute: NonZeroU32,
    /// Megabytes to which the database may grow.
    pub max_data_mb: NonZeroU32,
    /// How long a connection may do nothing.
    pub max_idle: Duration,
    /// Hears of each request that fails through the server's own fault.
    pub on_failure: fn(&str),
}

impl Config {
    /// The default of [`max_mb_per_minute`](Self::max_mb_per_minute).
    pub const MB_PER_MINUTE: NonZeroU32 = NonZeroU32::new(200).unwrap();
    /// The default of [`max_data_mb`](Self::max_data_mb).
    pub const DATA_MB: NonZeroU32 = NonZeroU32::new(10_000).unwrap();

    /// The API alone, on a free port of this computer.
    pub fn new(data: impl Into<PathBuf>) -> Self {
        Self {
            data: data.into(),
            study: None,
            site: |_| None,
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            public_url: None,
            max_mb_per_minute: Self::MB_PER_MINUTE,
            max_data_mb: Self::DATA_MB,
            max_idle: Duration::from_secs(30),
            on_failure: |_| (),
        }
    }
}
