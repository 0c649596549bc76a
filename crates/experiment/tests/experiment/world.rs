//! Random people, links, reloads and outages at one computer, against what really happened.

use std::collections::{BTreeMap, BTreeSet};

use experiment::{
    Assignment, Claim, Courier, Entry, Event, Header, Identity, Invitation, Page, Parameters,
    Reply, Request, Run, Shipment, Status, Step, Study, Summary, json, study_key, trial_file,
};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::run::{react, seeded};
use crate::sessions::column;

/// How a link names person `@`, or fails to.
const NAMINGS: [&str; 8] = [
    "participant=P@",
    "PROLIFIC_PID=P@",
    "participant=ID&prolific_pid=P@",
    "prolific_pid=P@&participant=anon-abcdefgh",
    "participant=${e://Field/id}",
    "participant=undefined",
    "participant=anon-abcdefgh",
    "",
];

/// The third comes with the added session, and the last is a slip.
const CONDITIONS: [&str; 4] = ["upright", "tilted", "supine", "Upright"];

#[derive(Clone, Debug)]
struct Link {
    person: u8,
    naming: &'static str,
    session: Option<u32>,
    condition: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Network {
    Fine,
    Down,
    LosesReply,
    /// Something on the way answers with this status, and passes nothing on.
    Proxy(u16),
}

#[derive(Clone, Debug)]
enum Action {
    Open(Link),
    Reload,
    GoOn(u8),
    Stop,
    /// The person deletes their run.
    Delete,
    Send(Network),
    NewDestination,
    AddSession,
}

fn action() -> impl Strategy<Value = Action> {
    let conditions = prop::option::weighted(0.6, select(&CONDITIONS[..]));
    let link = (0..2_u8, select(&NAMINGS[..]), prop::option::of(1..=3_u32), conditions);
    use Network::{Down, Fine, LosesReply, Proxy};
    let networks = &[Fine, Fine, Fine, Fine, Down, LosesReply, Proxy(204), Proxy(410)][..];
    prop_oneof![
        6 => link.prop_map(|(person, naming, session, condition)| {
            Action::Open(Link { person, naming, session, condition })
        }),
        2 => Just(Action::Reload),
        8 => (1..14_u8).prop_map(Action::GoOn),
        1 => Just(Action::Stop),
        1 => Just(Action::Delete),
        12 => select(networks).prop_map(Action::Send),
        1 => Just(Action::NewDestination),
        1 => Just(Action::AddSession),
    ]
}

/// A page that has loaded.
struct Tab {
    link: Link,
    invitation: Invitation,
    run: Run,
    courier: Courier,
    /// Whether the run has been taken to the link's session.
    arrived: bool,
    /// Where it has last been told that data go, by the page or in a receipt.
    destination: String,
}

#[derive(Default)]
struct World {
    route: &'static str,
    added_sessions: u32,
    destinations: u32,
    page_loads: u8,
    /// The browser's stored header and entries, by identifier.
    storage: BTreeMap<String, (String, Vec<String>)>,
    /// Its study files, by their keys.
    studies: BTreeMap<String, Study>,
    /// Who really began each run.
    owners: BTreeMap<String, u8>,
    /// The personal code that each person has written down.
    codes: BTreeMap<u8, String>,
    /// The answers that their givers have deleted.
    deleted: BTreeSet<usize>,
    tab: Option<Tab>,
    /// The link behind each answer. An answer's `rt_ms` is its place here.
    answers: Vec<Link>,
    /// Trial files, by destination and name.
    received: BTreeMap<(String, String), String>,
}

impl World {
    fn destination(&self) -> String {
        format!("place{}", if self.route == "jatos" { 0 } else { self.destinations })
    }

    fn invitation(&self, link: &Link) -> Option<Invitation> {
        let mut delivery = json!({"to": self.route});
        if self.route == "datapipe" {
            delivery["experiment_id"] = self.destination().into();
        }
        let sessions = 2 + self.added_sessions;
        let conditions = &CONDITIONS[..sessions as usize];
        let study = json!({"sessions": sessions, "blocks": 2, "angles": 4, "practice_trials": 0,
            "conditions": conditions, "parts": [{"name": "all", "conditions": conditions}],
            "questions": [{"name": "how", "text": "How?", "type": "text", "when": "after"}],
            "delivery": delivery});
        let mut query =
            format!("?study=s.json&{}", link.naming.replace('@', &link.person.to_string()));
        query.extend(link.session.map(|n| format!("&session={n}&SESSION_ID=visit{n}")));
        query.extend(link.condition.map(|label| format!("&condition={label}")));
        let page = Page {
            parameters: Parameters::new(&query),
            on_jatos: self.route == "jatos",
            collection: Some(self.destination()),
            fetched: Some(("s.json".into(), study.to_string())),
            ..Page::default()
        };
        let Request::Run(invitation) = page.request().ok()? else { panic!("{query}") };
        Some(*invitation)
    }

    fn stored(&self, participant: &str) -> Option<Run> {
        let (header, entries) = self.storage.get(participant)?;
        let header = Header::from_stored(header).unwrap();
        let study = self.studies[&header.study_key].clone();
        let mut run = Run::new(header, study);
        run.replay(entries).unwrap();
        Some(run)
    }

    /// Who the page takes `person` for. They type their code if they have one, and would open any
    /// run that was offered.
    fn identify(&self, invitation: &Invitation, person: u8) -> Assignment {
        let runs = self.storage.keys().filter_map(|id| self.stored(id));
        let runs: Vec<_> = runs.map(|run| Summary::of(&run)).collect();
        let code = self.codes.get(&person).filter(|_| invitation.takes_codes());
        match (invitation.identify(&runs, self.now()), code) {
            (Identity::Known(run), _) => Assignment::to(&run.participant),
            (Identity::Ask(offered), _) if !offered.is_empty() => panic!("{offered:?} is offered"),
            (Identity::Ask(_), Some(code)) => match invitation.claim(&code.to_lowercase(), &runs) {
                Claim::Granted(assignment) => assignment,
                Claim::NeedsSession(assignment) => Assignment { session: Some(2), ..assignment },
                refusal => panic!("{code}: {refusal:?}"),
            },
            _ => invitation.newcomer(self.random()),
        }
    }

    /// Does what the page does.
    fn load(&mut self, link: Link, remembered: Option<Assignment>) -> Option<()> {
        self.tab = None;
        self.page_loads += 1;
        let invitation = self.invitation(&link)?;
        self.studies.insert(study_key(&invitation.source), invitation.study.clone());
        let known = invitation.named().or(remembered);
        let assignment = known.unwrap_or_else(|| self.identify(&invitation, link.person));
        let invitation = invitation.assigned(&assignment);
        let participant = assignment.participant;
        let new = || invitation.new_run(&participant, self.random()).unwrap();
        let run = self.stored(&participant).unwrap_or_else(new);
        let opening = invitation.opening(&run).ok()?;
        assert_eq!(*self.owners.entry(participant).or_insert(link.person), link.person);
        let courier = Courier::new(&invitation, &run);
        let moved = courier.readdress(&run);
        let consent = (run.step() == Step::Consent).then_some(Event::Continued);
        let destination = self.destination();
        self.tab = Some(Tab { link, invitation, run, courier, arrived: false, destination });
        opening.into_iter().chain(moved).chain(consent).for_each(|event| self.note(event));
        self.arrive()
    }

    /// Follows the link to its session, once the run lets it.
    fn arrive(&mut self) -> Option<()> {
        let now = self.now();
        let tab = self.tab.as_mut().filter(|tab| !tab.arrived && tab.run.may_enter())?;
        tab.arrived = true;
        tab.invitation.entry(&tab.run, now).map(|event| self.note(event))
    }

    /// Bytes that differ from one page load to the next.
    fn random<const N: usize>(&self) -> [u8; N] {
        std::array::from_fn(|i| [self.page_loads % 19, self.page_loads / 19][i % 2])
    }

    fn now(&self) -> f64 {
        self.answers.len() as f64
    }

    fn note(&mut self, event: Event) {
        let entry = Entry(self.now(), event);
        let run = &mut self.tab.as_mut().unwrap().run;
        run.apply(&entry).unwrap();
        let new = (json::to_string(run.header()), Vec::new());
        let stored = self.storage.entry(run.header().participant.clone()).or_insert(new);
        stored.1.push(json::to_string(&entry));
    }

    fn go_on(&mut self, stops: bool) -> Option<()> {
        let Tab { link, invitation, run, .. } = self.tab.as_ref()?;
        if let Some(code) = invitation.code_to_tell(run) {
            self.codes.insert(link.person, code.into());
            self.note(Event::ToldCode);
            return Some(());
        }
        let mut event = match invitation.ending(run, self.now()) {
            Some(ending) => ending.onward?,
            None if run.step() == Step::Questions => {
                Event::Responded(vec![("how".into(), "well".into())])
            }
            None => react(run.step(), if stops { 1 } else { 9 })?,
        };
        if let Event::Answered(answer) = &mut event {
            answer.rt_ms = self.now();
            self.answers.push(link.clone());
        }
        self.note(event);
        self.arrive();
        Some(())
    }

    fn send(&mut self, network: Network) -> Option<()> {
        let here = self.destination();
        let tab = self.tab.as_mut()?;
        let mut reply = Reply { status: 204, ..Reply::default() };
        let (place, name, file) = match tab.courier.dispatch(&tab.run, 0.0)? {
            Shipment::Jatos(file) => {
                reply.status = 200;
                (here, self.page_loads.to_string(), file)
            }
            Shipment::Http { method: "PUT", json, .. } => {
                reply.collection = Some(here.clone());
                (here, self.received.len().to_string(), text(&json, "trials"))
            }
            Shipment::Http { json, .. } => {
                reply.status = 201;
                (text(&json, "experimentID"), text(&json, "filename"), text(&json, "data"))
            }
        };
        if let Network::Proxy(status) = network {
            assert_eq!(
                tab.courier.settle(&tab.run, Some(Reply { status, ..Reply::default() })),
                None
            );
            return Some(());
        }
        let key = (place.clone(), name);
        if reply.status == 201 && self.received.contains_key(&key) {
            (reply.status, reply.text) = (400, r#"{"error": "FILE_EXISTS"}"#.into());
        } else if network != Network::Down {
            self.received.insert(key, file);
        }
        if network == Network::Fine && self.route == "server" {
            tab.destination = place;
        }
        let event = tab.courier.settle(&tab.run, (network == Network::Fine).then_some(reply));
        event.map(|event| self.note(event))
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Open(link) => drop(self.load(link, None)),
            Action::Reload => {
                if let Some(Tab { link, run, .. }) = self.tab.take() {
                    self.load(link, Some(Assignment::to(&run.header().participant)));
                }
            }
            Action::GoOn(steps) => drop((0..steps).try_for_each(|_| self.go_on(false))),
            Action::Stop => drop((0..2).try_for_each(|_| self.go_on(true))),
            Action::Delete => {
                if let Some(Tab { run, .. }) = self.tab.take() {
                    self.storage.remove(&run.header().participant);
                    self.deleted.extend(run.answers().iter().map(|row| row.answer.rt_ms as usize));
                }
            }
            Action::Send(network) => drop(self.send(network)),
            Action::NewDestination => self.destinations += 1,
            Action::AddSession => self.added_sessions = 1,
        }
    }

    /// Checks whom and what each row of a trial file is filed under, and names its answers.
    fn audit(&self, file: &str) -> Vec<usize> {
        let names = ["rt_ms", "participant", "session", "condition", "prolific_session"];
        let [answers, participants, sessions, conditions, visits] = names.map(|n| column(file, n));
        let answers: Vec<usize> = answers.iter().map(|cell| cell.parse().unwrap()).collect();
        for (row, &answer) in answers.iter().enumerate() {
            let link = &self.answers[answer];
            assert_eq!(self.owners[&participants[row]], link.person);
            assert_eq!(link.naming.contains('@'), participants[row] == format!("P{}", link.person));
            assert!(link.session.is_none_or(|n| n.to_string() == sessions[row]));
            assert!(link.condition.is_none_or(|label| label == conditions[row]));
            assert!(["".into(), format!("visit{}", sessions[row])].contains(&visits[row]));
        }
        answers
    }

    fn check_claims(&self) {
        let Some(Tab { link, invitation, run, courier, destination, .. }) = &self.tab else {
            return;
        };
        let status = courier.status(run, 0.0);
        assert_ne!(status, Status::Withdrawn, "nobody has been erased");
        if status == Status::Arrived {
            let files = || self.received.iter().filter(|((place, _), _)| place == destination);
            let there: BTreeSet<_> = files().flat_map(|(_, file)| column(file, "rt_ms")).collect();
            assert!(run.answers().iter().all(|row| there.contains(&row.answer.rt_ms.to_string())));
            let has_reply = |file: &String| {
                file.contains(&run.header().run) && column(file, "how").contains(&"well".into())
            };
            assert!(run.reply("how").is_empty() || files().any(|(_, file)| has_reply(file)));
        }
        // A link never ends before its session has all its answers.
        if invitation.ending(run, self.now()).is_some_and(|ending| ending.onward.is_none()) {
            assert_eq!(run.answers_in(link.session.unwrap_or(run.session())).len(), 8);
        }
    }
}

fn text(json: &str, key: &str) -> String {
    serde_json::from_str::<Value>(json).unwrap()[key].as_str().unwrap().into()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_answer_is_filed_rightly_and_only_what_arrived_is_said_to_have(
        route in select(&["server", "datapipe", "jatos"][..]),
        actions in prop::collection::vec(action(), 30..120),
    ) {
        let mut world = World { route, ..World::default() };
        for action in actions {
            world.act(action);
            world.check_claims();
        }
        world.received.values().for_each(|file| drop(world.audit(file)));
        let runs = world.storage.keys().filter_map(|participant| world.stored(participant));
        let mut kept: Vec<_> = runs.flat_map(|run| world.audit(&trial_file::write(&run))).collect();
        kept.extend(&world.deleted);
        kept.sort_unstable();
        prop_assert_eq!(kept, (0..world.answers.len()).collect::<Vec<_>>());

        // Once the network is back, whoever is past their last trial has sent every answer.
        while world.send(Network::Fine).is_some() {}
        world.check_claims();
        if let Some(Tab { invitation, run, courier, .. }) = &world.tab
            && (invitation.ending(run, world.now()).is_some() || run.step() == Step::Questions)
        {
            prop_assert_eq!(courier.status(run, 0.0), Status::Arrived);
        }
    }
}
