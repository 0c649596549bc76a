//! The real server on loopback: 1,000 participants at once, and a class of 500.
//!
//! For the server's own time in a rush, it is paused while all the requests are put in its sockets.
//! The clock starts as it resumes, and one thread notes when each answer comes. In the other rows
//! every client has its own thread, on the server's cores, and a delay counts from the moment at
//! which a request was due, so a server that falls behind cannot hide it.

#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../crates/server/tests/api/client.rs"]
mod client;
#[allow(dead_code)]
#[path = "../tests/server/program.rs"]
mod program;

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use classroom::{GATHER_MS, News, ResultCode};
use serde_json::json;

use client::{parcels, simulated};
use program::{Server, export, lightprior};

const PARTICIPANTS: u32 = 1000;
const STUDENTS: u32 = 500;
/// Eight blocks of 36 trials.
const STUDY: &str = r#"{"sessions": 1, "blocks": 8}"#;
/// The time between one participant's blocks. A person takes about a minute.
const BLOCK_TIME: Duration = Duration::from_secs(2);
/// Time for the threads to start and connect.
const LEAD_TIME: Duration = Duration::from_secs(2);

fn main() {
    rlimit::increase_nofile_limit(4096).unwrap();
    println!("{:<60}{:>7}{:>9}{:>9}{:>9}", "", "n", "p50 ms", "p99 ms", "max ms");
    report("1,000 blocks in the same instant: the server's own time", rush(&Server::start(&[])));
    let (steady, burst) = (Server::start(&[]), Server::start(&[]));
    report("1,000 participants, a block each every 2 s: acknowledged", study(&steady, BLOCK_TIME));
    report("The same, all in one instant, with the clients' time", study(&burst, Duration::ZERO));
    let fetch = |path| assert_eq!(steady.experimenter().get(path).status, 200);
    report("Their 288,000 trials: who has finished", repeat(|| fetch("runs")));
    report("Their 288,000 trials: the zip", repeat(|| fetch("trials.zip")));
    report(
        "Their 288,000 trials: `lightprior export`",
        repeat(|| drop(export(steady.data.path()))),
    );
    let withdrawn = Cell::new(0);
    let withdraw = || {
        let participant = format!("P{}", withdrawn.replace(withdrawn.get() + 1));
        assert!(lightprior("withdraw", steady.data.path(), &[&participant]).status.success());
    };
    report("Their 288,000 trials: `lightprior withdraw`", repeat(withdraw));
    report("500 students within 5 s: in the teacher's feed", class(Duration::from_secs(5)));
    report("500 students in the same instant: in the teacher's feed", class(Duration::ZERO));
}

fn report(name: &str, mut delays: Vec<Duration>) {
    delays.sort_unstable();
    let n = delays.len();
    let [p50, p99, max] =
        [50, 99, 100].map(|percent| delays[(n * percent).div_ceil(100) - 1].as_secs_f64() * 1e3);
    println!("{name:<60}{n:>7}{p50:>9.1}{p99:>9.1}{max:>9.1}");
}

fn repeat(task: impl Fn()) -> Vec<Duration> {
    let time = |_| {
        let start = Instant::now();
        task();
        start.elapsed()
    };
    (0..3).map(time).collect()
}

fn sleep_until(moment: Instant) {
    thread::sleep(moment.saturating_duration_since(Instant::now()));
}

/// Each block's wait for its acknowledgement, with the participants' starts spread over `spread`.
fn study(server: &Server, spread: Duration) -> Vec<Duration> {
    let runs = runs();
    let start = Instant::now() + LEAD_TIME;
    let take_part = |(n, path, blocks): &Prepared| {
        let client = server.client(&format!("secret{n}"));
        client.get("status");
        let send = |(block, body): (u32, &String)| {
            let due = start + spread * *n / PARTICIPANTS + BLOCK_TIME * block;
            sleep_until(due);
            assert_eq!(client.try_send("PUT", path, body.as_bytes()).unwrap().status, 204);
            due.elapsed()
        };
        Vec::from_iter((0..).zip(blocks).map(send))
    };
    let delays: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = runs.iter().map(|run| scope.spawn(|| take_part(run))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    check_stored(server, delays.len());
    delays
}

/// Each block's wait for its acknowledgement, when all are already in the server's sockets. Each
/// comes on a new connection, as after a minute's silence.
fn rush(server: &Server) -> Vec<Duration> {
    let (runs, address) = (runs(), server.url.trim_start_matches("http://").trim_end_matches('/'));
    let listener = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let _within = listener.enter();
    let mut delays = Vec::new();
    for block in 0..runs[0].2.len() {
        server.signal("STOP");
        let send = |(n, path, blocks): &Prepared| {
            let (body, mut stream) = (&blocks[block], TcpStream::connect(address).unwrap());
            let request = format!(
                "PUT /api/{path} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer secret{n}\r\n\
                 Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
            stream
                .write_all(request.as_bytes())
                .and_then(|()| stream.set_nonblocking(true))
                .unwrap();
            listener.spawn(answer(tokio::net::TcpStream::from_std(stream).unwrap()))
        };
        let answers = Vec::from_iter(runs.iter().map(send));
        let start = Instant::now();
        server.signal("CONT");
        let answers =
            Vec::from_iter(answers.into_iter().map(|task| listener.block_on(task).unwrap()));
        for (arrived, stream) in answers {
            let (mut stream, mut status) = (stream.into_std().unwrap(), [0; 12]);
            stream.read_exact(&mut status).unwrap();
            assert_eq!(&status, b"HTTP/1.1 204");
            delays.push(arrived - start);
        }
        thread::sleep(BLOCK_TIME);
    }
    check_stored(server, delays.len());
    delays
}

/// When the first byte came.
async fn answer(stream: tokio::net::TcpStream) -> (Instant, tokio::net::TcpStream) {
    stream.peek(&mut [0]).await.unwrap();
    (Instant::now(), stream)
}

/// A participant's number, their run's path, and its parcels.
type Prepared = (u32, String, Vec<String>);

fn runs() -> Vec<Prepared> {
    let prepare = |n: u32| {
        let (path, blocks) = parcels(&simulated(STUDY, &format!("P{n}"), n.into()));
        (n, path, Vec::from_iter(blocks.iter().map(ToString::to_string)))
    };
    (0..PARTICIPANTS).map(prepare).collect()
}

fn check_stored(server: &Server, blocks: usize) {
    let files = export(server.data.path());
    let stored: usize = files.values().map(|file| file.lines().count() - 1).sum();
    assert_eq!(stored, blocks * 36, "every trial is there once");
}

/// Each result's delay until it reaches a teacher who asks as the page does. `benches/class.js`
/// measures on to the drawing.
fn class(spread: Duration) -> Vec<Duration> {
    let server = Server::start(&[]);
    let teacher = server.experimenter();
    let class = teacher.open_class();
    let start = Instant::now() + LEAD_TIME;
    let student = |n| (ResultCode::new(18.0, 11.0, true, n), start + spread * n / STUDENTS);
    let due: HashMap<_, _> = (0..STUDENTS).map(student).collect();
    thread::scope(|scope| {
        for (code, &moment) in &due {
            let (client, path) = (server.client(&code.to_string()), format!("{class}/result"));
            scope.spawn(move || {
                sleep_until(moment);
                assert_eq!(client.put(&path, &json!(code)).status, 200);
            });
        }
        let mut delays = Vec::new();
        while delays.len() < due.len() {
            let news = teacher.get(&format!("{class}?count={}&open=true", delays.len())).json();
            let News { results, .. } = serde_json::from_value(news).unwrap();
            assert!(!results.is_empty(), "results stopped arriving");
            delays.extend(results.iter().map(|code| due[code].elapsed()));
            thread::sleep(Duration::from_millis(GATHER_MS.into()));
        }
        delays
    })
}
