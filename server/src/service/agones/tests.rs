use std::collections::BTreeSet;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::*;

const MOMENT: Duration = Duration::from_millis(10);
const FOR_EVER: Duration = Duration::from_hours(1);

/// A sidecar that fails the first call of each kind, and whose record the test writes.
struct Sidecar {
    agones: Agones,
    record: watch::Sender<Value>,
    /// Each as `METHOD path body`.
    calls: UnboundedReceiver<String>,
}

impl Sidecar {
    async fn start() -> Sidecar {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (sidecar, (tell, calls)) = (listener.local_addr().unwrap(), unbounded_channel());
        let (record, body) = watch::channel(json!({}));
        tokio::spawn(async move {
            let mut heard = BTreeSet::new();
            loop {
                let (mut stream, mut bytes) = (listener.accept().await.unwrap().0, [0; 999]);
                let length = stream.read(&mut bytes).await.unwrap_or(0);
                let request = String::from_utf8_lossy(&bytes[..length]);
                let Some((head, sent)) = request.split_once("\r\n\r\n") else { continue };
                let length = format!("content-length: {}", sent.len());
                assert!(head.starts_with("GET") || head.contains(&length));
                let call = format!("{} {sent}", head.split(" HTTP").next().unwrap());
                let _ = tell.send(call.clone());
                let status = if heard.insert(call) { "503 Service Unavailable" } else { "200 OK" };
                let answer = format!("HTTP/1.0 {status}\r\n\r\n{}", *body.borrow());
                let _ = stream.write_all(answer.as_bytes()).await;
            }
        });
        let agones =
            Agones { sidecar, beat: MOMENT, patience: FOR_EVER, grace: MOMENT, no_show: MOMENT };
        Sidecar { agones, record, calls }
    }

    fn show(&self, state: &str) {
        let annotations = json!({ "agones.dev/sdk-fingerprint": "f00d" });
        let record =
            json!({ "object_meta": { "annotations": annotations }, "status": { "state": state } });
        self.record.send_replace(record);
    }

    /// Waits for `call` to be made so many times, and returns the paths of all calls until then.
    async fn until(&mut self, times: usize, call: &str) -> BTreeSet<String> {
        let (mut paths, mut made) = (BTreeSet::new(), 0);
        for _ in 0..1_000 {
            let next = self.calls.recv().await.unwrap();
            made += usize::from(next == call);
            paths.extend(next.split(' ').nth(1).map(str::to_owned));
            if made == times {
                return paths;
            }
        }
        panic!("{call} came {made} times");
    }
}

/// When the game ends and why, if these are its only changes: the second, the players, the allocation.
fn ending(changes: &[(u64, usize, Option<&str>)]) -> Option<(u64, &'static str)> {
    let Agones { grace, no_show, .. } = Agones::at(DEFAULT_PORT);
    let (mut game, start) = (Occupancy::default(), Instant::now());
    (0..3_600).find_map(|second| {
        let now = start + Duration::from_secs(second);
        if let Some(&(_, players, allocation)) = changes.iter().find(|it| it.0 == second) {
            game.see_allocation(now, allocation);
            if players != game.players {
                game.see_players(now, players);
            }
        }
        game.asked_to_allocate |= game.needs_allocating();
        game.why_over(now, grace, no_show).map(|why| (second, why))
    })
}

#[tokio::test]
async fn it_is_healthy_at_once_but_ready_only_when_its_fingerprint_can_be_read_back() {
    let (mut sidecar, (_count, players)) = (Sidecar::start().await, watch::channel(0));
    tokio::spawn(sidecar.agones.attend("f00d".into(), players));
    let annotate = r#"PUT /metadata/annotation {"key":"fingerprint","value":"f00d"}"#;
    let paths = sidecar.until(6, annotate).await;
    assert!(paths.contains("/health") && !paths.contains("/ready"), "{paths:?}");
    sidecar.show("Scheduled");
    sidecar.until(2, "POST /ready {}").await;
}

#[tokio::test]
async fn a_join_allocates_the_server_and_it_shuts_down_when_the_game_has_emptied() {
    let (mut sidecar, (count, players)) = (Sidecar::start().await, watch::channel(0));
    sidecar.show("Ready");
    let attending = tokio::spawn(sidecar.agones.attend("f00d".into(), players));
    assert!(!sidecar.until(10, "GET /gameserver ").await.contains("/allocate"));
    count.send(1).unwrap();
    sidecar.until(3, "POST /allocate {}").await;
    sidecar.show("Allocated");
    sidecar.until(3, "GET /gameserver ").await;
    assert!(!attending.is_finished());
    count.send(0).unwrap();
    assert_eq!(attending.await.unwrap(), "the game has emptied");
    sidecar.agones.shut_down().await;
    sidecar.until(2, "POST /shutdown {}").await;
}

#[tokio::test]
async fn a_failed_ready_is_not_repeated_once_the_server_is_allocated() {
    let (mut sidecar, (_count, players)) = (Sidecar::start().await, watch::channel(0));
    sidecar.show("Allocated");
    assert_eq!(sidecar.agones.attend("f00d".into(), players).await, "nobody came to this game");
    let calls = std::iter::from_fn(|| sidecar.calls.try_recv().ok());
    assert_eq!(calls.filter(|call| call.contains("/ready")).count(), 1);
}

#[tokio::test]
async fn a_hung_sidecar_gets_one_call_at_shutdown() {
    let hung = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    Agones { patience: MOMENT, ..Agones::at(hung.local_addr().unwrap().port()) }.shut_down().await;
    hung.set_nonblocking(true).unwrap();
    assert_eq!(hung.incoming().map_while(Result::ok).count(), 1);
}

#[tokio::test]
async fn an_answer_over_the_limit_is_a_failed_call() {
    let sidecar = Sidecar::start().await;
    sidecar.show(&"x".repeat(MAX_ANSWER_BYTES));
    for cause in ["status 503", "length limit"] {
        let error = sidecar.agones.call("GET", "/gameserver", "").await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_server_that_nobody_allocates_or_joins_never_ends() {
    assert_eq!(ending(&[]), None);
}

#[test]
fn an_emptied_game_waits_the_minute_in_which_a_pilot_may_return() {
    let matched = [(0, 0, Some("a")), (5, 1, Some("a")), (20, 0, Some("a"))];
    let visited = [(5, 1, None), (6, 1, Some("own")), (20, 0, Some("own"))];
    for changes in [matched, visited] {
        assert_eq!(ending(&changes), Some((80, "the game has emptied")));
    }
}

#[test]
fn an_allocation_after_a_visit_is_given_its_five_minutes() {
    let changes = [(0, 1, None), (1, 1, Some("own")), (8, 0, Some("own")), (10, 0, Some("match"))];
    assert_eq!(ending(&changes), Some((310, "nobody came to this game")));
}
