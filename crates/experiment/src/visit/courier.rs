//! What to send of a run, what a reply proves, and when to try again.

use serde::Serialize;

use super::invitation::Invitation;
use super::summary::Summary;
use crate::json;
use crate::log::Event;
use crate::outbox::Parcel;
use crate::run::Run;
use crate::study::Route;
use crate::trial_file::{file_stem, write_rows};

const FIRST_WAIT_MS: u32 = 1_000;
/// The wait doubles this many times.
const DOUBLINGS: u32 = 5;
/// After this many failures in a row, delivery is down.
const FAILURES: u32 = 3;

/// How delivery stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// The study has no route but the participant's own download.
    ByHand,
    /// Some answers have yet to arrive.
    Sending,
    /// The same, and the participant should not be kept waiting for them.
    Down,
    /// Every answer is at the study's destination.
    Arrived,
    /// The researcher has erased the run, and takes no more of it.
    Withdrawn,
}

/// Something to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shipment {
    /// A request.
    Http {
        /// Its method.
        method: &'static str,
        /// Its address, which may be relative to the page.
        url: String,
        /// Its bearer token.
        secret: Option<String>,
        /// Its body.
        json: String,
    },
    /// What replaces this page load's result data on JATOS. Status 200 says that it did.
    Jatos(String),
}

/// What came back.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub text: String,
    /// The header [`COLLECTION`](crate::link::COLLECTION), in which our server names its database.
    pub collection: Option<String>,
}

/// Sends a run's parcels, one at a time, until each has arrived. It lasts for one page load.
#[derive(Clone, Debug)]
pub struct Courier {
    route: Route,
    /// Whether to send nothing, and show what the real study would after a receipt.
    rehearsal: bool,
    /// The experiment or the database that the page was last told of.
    destination: Option<String>,
    under_way: Option<Parcel>,
    /// The parcels that it has delivered.
    delivered: Vec<Parcel>,
    failures: u32,
    waiting_since_ms: Option<f64>,
}

#[derive(Serialize)]
struct ForServer<'a> {
    study: &'a str,
    participant: &'a str,
    session: u32,
    finished: bool,
    trials: &'a str,
}

#[derive(Serialize)]
struct ForDataPipe<'a> {
    #[serde(rename = "experimentID")]
    experiment_id: &'a str,
    filename: &'a str,
    data: &'a str,
}

impl Courier {
    /// Where DataPipe is, which participants are told before they consent.
    pub const DATAPIPE_HOST: &str = "pipe.jspsych.org";
    /// After this long without a receipt, delivery is down, though the request may yet succeed.
    pub const PATIENCE_MS: f64 = 8_000.0;

    /// The courier of `run`, opened by `invitation`.
    pub fn new(invitation: &Invitation, run: &Run) -> Self {
        let route = run.study_of(1).route();
        let destination = invitation.destination_by(route).map(String::from);
        let (under_way, delivered, waiting_since_ms) = Default::default();
        Self {
            route,
            rehearsal: invitation.rehearsal,
            destination,
            under_way,
            delivered,
            failures: 0,
            waiting_since_ms,
        }
    }

    /// What to log before anything is sent or claimed, if `run` has receipts from elsewhere.
    pub fn readdress(&self, run: &Run) -> Option<Event> {
        readdress(run, self.destination.clone())
    }

    /// How delivery stands.
    pub fn status(&self, run: &Run, now_ms: f64) -> Status {
        let overdue =
            self.waiting_since_ms.is_some_and(|since| now_ms - since >= Self::PATIENCE_MS);
        match status_at(self.destination.as_deref(), &Summary::of(run)) {
            Status::Sending if self.rehearsal => Status::Arrived,
            Status::Sending if overdue || self.failures >= FAILURES => Status::Down,
            status => status,
        }
    }

    /// The next thing to send. Tell [`settle`](Self::settle) what came of it.
    pub fn dispatch(&mut self, run: &Run, now_ms: f64) -> Option<Shipment> {
        let parcel = run.outbox().due(self.route).filter(|_| !self.rehearsal)?;
        let shipment = self.pack(run, &parcel);
        self.waiting_since_ms.get_or_insert(now_ms);
        self.under_way = Some(parcel);
        Some(shipment)
    }

    /// What to log for `reply`. With nothing, [`wait_ms`](Self::wait_ms) and dispatch again.
    pub fn settle(&mut self, run: &Run, reply: Option<Reply>) -> Option<Event> {
        let parcel = self.under_way.take()?;
        let event = reply.and_then(|reply| self.meaning(run, parcel.number, reply));
        if let Some(Event::Addressed(destination)) = &event {
            self.destination = Some(destination.clone());
        }
        match event {
            Some(_) => {
                (self.failures, self.waiting_since_ms) = (0, None);
                self.delivered.push(parcel);
            }
            None => self.failures += 1,
        }
        event
    }

    /// How long to wait after a failure. `random` keeps a hall of people from returning at once.
    pub fn wait_ms(&self, random: u8) -> f64 {
        let doublings = self.failures.saturating_sub(1).min(DOUBLINGS);
        f64::from(FIRST_WAIT_MS << doublings) * (0.5 + f64::from(random) / 512.0)
    }

    fn meaning(&self, run: &Run, number: u32, reply: Reply) -> Option<Event> {
        let arrived = Event::Delivered(number);
        match (self.route, reply.status) {
            // Only our server names its database. A proxy or a portal may give any status.
            (Route::Server, _) if reply.collection.is_none() => None,
            // The server may have been restarted on another database since the last receipt.
            (Route::Server, 204) => readdress(run, reply.collection).or(Some(arrived)),
            (Route::Server, 410) => Some(Event::Withdrawn),
            (Route::DataPipe, 201) | (Route::Jatos, 200) => Some(arrived),
            (Route::DataPipe, 202) => Some(Event::Queued(number)),
            // The name holds the run and the trials, so that file is this one, sent before.
            (Route::DataPipe, 400) => {
                let refusal = json::parse(&reply.text).ok()?;
                refusal["error"].as_str()?.ends_with("FILE_EXISTS").then_some(arrived)
            }
            _ => None,
        }
    }

    fn pack(&self, run: &Run, parcel: &Parcel) -> Shipment {
        // On JATOS, appending would double a block whose reply was lost, so all of this page
        // load's answers replace what it sent before.
        let before = self.delivered.iter().filter(|_| self.route == Route::Jatos);
        let mut rows: Vec<_> = (before.chain([parcel]))
            .flat_map(|sent| &run.answers_in(sent.session)[sent.answers.clone()])
            .collect();
        rows.dedup_by_key(|row| (row.session, row.trial));
        let trials = write_rows(run, rows);
        let (header, study) = (run.header(), &run.study_of(parcel.session).id);
        let Parcel { session, finished, .. } = *parcel;
        match self.route {
            Route::Jatos => Shipment::Jatos(trials),
            Route::DataPipe => {
                // A file's name can reach DataPipe's error log, so it holds no identifier.
                let (first, last) = (parcel.answers.start + 1, parcel.answers.end);
                let stem = file_stem(&[study, &header.run]);
                let trials_held = format!("trials-{first}-{last}");
                let content = if parcel.adds_replies { "replies" } else { &trials_held };
                let json = json::to_string(&ForDataPipe {
                    experiment_id: run.outbox().destination(),
                    filename: &format!("{stem}_session-{session}_{content}.csv"),
                    data: &trials,
                });
                let url = ["https://", Self::DATAPIPE_HOST, "/api/data/"].concat();
                Shipment::Http { method: "POST", url, secret: None, json }
            }
            Route::Server | Route::Download => {
                let (participant, trials) = (&header.participant, &trials);
                Shipment::Http {
                    method: "PUT",
                    url: ["api/runs/", &header.run].concat(),
                    secret: Some(header.secret.clone()),
                    json: json::to_string(&ForServer {
                        study,
                        participant,
                        session,
                        finished,
                        trials,
                    }),
                }
            }
        }
    }
}

impl Invitation {
    /// How delivery stands for a run that no courier has in hand.
    pub fn status_of(&self, run: &Summary) -> Status {
        status_at(self.destination_by(run.route), run)
    }

    /// Whether a page that somebody else opened has anything to send for `run`. JATOS would file
    /// it as that other person's.
    pub fn can_forward(&self, run: &Summary) -> bool {
        run.route != Route::Jatos && is_owed(self.destination_by(run.route), run)
    }

    /// The request that asks our server which of `runs` the researcher has erased, if any could be
    /// there. A run that has nothing more to send would never learn of it.
    pub fn ask_about_erasures(&self, runs: &[Summary]) -> Option<Shipment> {
        let sent = runs.iter().filter(|run| run.route == Route::Server);
        let names: Vec<&str> = sent.map(|run| run.run.as_str()).collect();
        let (url, json) = ("api/erased".into(), json::to_string(&names));
        (!names.is_empty()).then_some(Shipment::Http { method: "POST", url, secret: None, json })
    }

    /// An edit may correct where on a route data go, but consent was given to that route alone.
    fn destination_by(&self, route: Route) -> Option<&str> {
        match route {
            Route::Server => self.collection.as_deref(),
            Route::DataPipe => self.study.delivery.as_ref()?.experiment_id.as_deref(),
            Route::Download | Route::Jatos => None,
        }
    }
}

impl Reply {
    /// The names of the erased runs in a reply to [`Invitation::ask_about_erasures`].
    pub fn erased_runs(&self) -> Vec<String> {
        let is_ours = self.status == 200 && self.collection.is_some();
        json::from_str(&self.text).ok().filter(|_| is_ours).unwrap_or_default()
    }
}

fn status_at(destination: Option<&str>, run: &Summary) -> Status {
    match run.route {
        _ if run.is_withdrawn => Status::Withdrawn,
        Route::Download => Status::ByHand,
        _ if run.is_delivered && !is_owed(destination, run) => Status::Arrived,
        _ => Status::Sending,
    }
}

/// Whether a parcel is due, or will be once `run` has been [readdressed](Courier::readdress).
fn is_owed(destination: Option<&str>, run: &Summary) -> bool {
    let moved = run.has_answers() && destination.is_some_and(|name| name != run.destination);
    !run.is_withdrawn && (run.has_parcel || moved)
}

fn readdress(run: &Run, destination: Option<String>) -> Option<Event> {
    destination.filter(|name| name != run.outbox().destination()).map(Event::Addressed)
}
