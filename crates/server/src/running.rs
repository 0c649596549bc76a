use std::io;
use std::sync::Arc;

use anyhow::Context;
use tokio::runtime::Runtime;

use crate::address::{self, Addresses};
use crate::config::Config;
use crate::connections;
use crate::limits::OPEN_FILES;
use crate::offer::Offer;
use crate::refused::Refused;
use crate::routes::router;
use crate::secret::Secret;
use crate::site::Site;
use crate::state::Server;
use crate::store::Store;

/// A server that is listening. It stops when it is dropped.
pub struct Running {
    runtime: Runtime,
    server: Arc<Server>,
}

impl Running {
    /// Opens the data folder, or makes it, and starts to serve.
    pub fn start(config: Config) -> anyhow::Result<Self> {
        // Each phone holds several connections, and some systems start a process with room for 256.
        rlimit::increase_nofile_limit(OPEN_FILES).context("could not allow more connections")?;
        let runtime = Runtime::new()?;
        let _within = runtime.enter();
        let listener = address::listen(config.address)?;
        let store = Store::open(&config)?;
        let listening = listener.local_addr()?;
        let server = Arc::new(Server {
            site: Site::new(config.site, store.offer.clone(), store.collection.clone()),
            store,
            secret: Secret::read_or_make(&config.data)?,
            addresses: Addresses { listening, public_url: config.public_url },
            refused: Refused::default(),
            on_failure: config.on_failure,
        });
        let router = router(server.clone(), config.max_mb_per_minute);
        runtime.spawn(connections::serve(listener, router, config.max_idle));
        Ok(Self { runtime, server })
    }

    /// The address for a browser on this computer. It ends with a slash.
    pub fn local_url(&self) -> String {
        self.server.addresses.local()
    }

    /// The likeliest address for other devices, if they can connect.
    pub fn shared_url(&self) -> Option<String> {
        self.server.addresses.reach().for_students(&self.local_url()).into_iter().next()
    }

    /// The study that participants' links open.
    pub fn offer(&self) -> &Offer {
        &self.server.store.offer
    }

    /// The secret that lets its holder read trials and run classes.
    pub fn secret(&self) -> &str {
        self.server.secret.text()
    }

    /// Serves until Ctrl+C or the system's request to end, and then stops. `ready` is called once
    /// it listens for those.
    pub fn serve_until_interrupted(self, ready: impl FnOnce(&Self)) -> anyhow::Result<()> {
        self.runtime.block_on(interruption(|| ready(&self)))?;
        self.stop()
    }

    /// Stops, and leaves everything that was acknowledged in `lightprior.sqlite` alone.
    pub fn stop(self) -> anyhow::Result<()> {
        drop(self.runtime);
        Arc::into_inner(self.server).context("a request is still under way")?.store.close()
    }
}

async fn interruption(ready: impl FnOnce()) -> io::Result<()> {
    #[cfg(unix)]
    let (mut interrupt, mut end) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut end) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    ready();
    tokio::select! {
        _ = interrupt.recv() => Ok(()),
        _ = end.recv() => Ok(()),
    }
}
