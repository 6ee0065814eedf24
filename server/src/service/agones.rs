//! Reports to the Agones SDK sidecar, over the REST routes of Agones' `sdk.proto`.
//!
//! It runs on the game's own thread, so a game that hangs stops reporting health.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::Bytes;
use hyper::client::conn::http1::handshake;
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const DEFAULT_PORT: u16 = 9358;
const CALL_PATIENCE: Duration = Duration::from_secs(2);
const MAX_ANSWER_BYTES: usize = 1 << 20;
const SHUTDOWN_TRIES: u32 = 3;
/// The message `Empty`. The sidecar refuses a report of health with no body at all.
const EMPTY: &str = "{}";

type CallError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("{PORT_VARIABLE} must be a port number")]
pub struct BadPort;

#[derive(Clone, Copy, Debug)]
pub struct Agones {
    sidecar: SocketAddr,
    /// Between two reports of health. Agones' default period is 5 s.
    beat: Duration,
    /// How long an emptied game waits for a pilot whose link broke.
    grace: Duration,
    /// How long an allocated server waits for its first pilot.
    no_show: Duration,
}

impl Agones {
    pub fn from_environment() -> Result<Agones, BadPort> {
        let port = match std::env::var_os(PORT_VARIABLE) {
            Some(port) => port.to_str().and_then(|port| port.parse().ok()).ok_or(BadPort)?,
            None => DEFAULT_PORT,
        };
        Ok(Agones {
            sidecar: (Ipv4Addr::LOCALHOST, port).into(),
            beat: Duration::from_secs(2),
            grace: Duration::from_secs(5),
            no_show: Duration::from_mins(5),
        })
    }

    /// Reports until this server's one game is over, and says why it is.
    pub async fn attend(
        self,
        fingerprint: String,
        players: watch::Receiver<usize>,
    ) -> &'static str {
        let mut arrivals = players.clone();
        let unclaimed = async {
            tokio::select! {
                _ = arrivals.wait_for(|&count| count > 0) => {}
                () = self.allocated_in_vain() => return,
            }
            std::future::pending().await
        };
        tokio::select! {
            never = self.report(&fingerprint) => match never {},
            () = self.emptied(players) => "the game has emptied",
            () = unclaimed => "nobody came to this game",
        }
    }

    pub async fn shut_down(self) {
        for _ in 0..SHUTDOWN_TRIES {
            if self.tell("POST", "/shutdown", EMPTY).await {
                break;
            }
            sleep(self.beat / 4).await;
        }
    }

    /// The sidecar may start after the server, so the first two calls are made until they are taken.
    /// The fingerprint goes first, so that no server is allocated without it.
    async fn report(self, fingerprint: &str) -> std::convert::Infallible {
        let annotation = json!({ "key": "fingerprint", "value": fingerprint }).to_string();
        for (method, path, body) in
            [("PUT", "/metadata/annotation", annotation.as_str()), ("POST", "/ready", EMPTY)]
        {
            while !self.tell(method, path, body).await {
                sleep(self.beat / 2).await;
            }
        }
        tracing::info!("told Agones that the server is ready");
        loop {
            self.tell("POST", "/health", EMPTY).await;
            sleep(self.beat).await;
        }
    }

    async fn emptied(self, mut players: watch::Receiver<usize>) {
        let _ = players.wait_for(|&count| count > 0).await;
        while players.wait_for(|&count| count == 0).await.is_ok() {
            if timeout(self.grace, players.wait_for(|&count| count > 0)).await.is_err() {
                break;
            }
        }
    }

    /// Agones never reclaims an allocated server, so one whose pilots never come must end itself.
    async fn allocated_in_vain(self) {
        loop {
            sleep(self.beat * 5).await;
            let body = self.call("GET", "/gameserver", "").await;
            let server = body.and_then(|body| Ok(serde_json::from_slice::<Value>(&body)?));
            let server = server.inspect_err(|error| self.complain("/gameserver", error));
            if server.is_ok_and(|server| server["status"]["state"] == "Allocated") {
                return sleep(self.no_show).await;
            }
        }
    }

    /// Says whether the sidecar took it.
    async fn tell(self, method: &str, path: &str, body: &str) -> bool {
        self.call(method, path, body).await.inspect_err(|error| self.complain(path, error)).is_ok()
    }

    fn complain(self, path: &str, error: &CallError) {
        let (sidecar, error) = (self.sidecar, error.to_string());
        tracing::warn!(%sidecar, path, error, "a call to Agones failed");
    }

    async fn call(self, method: &str, path: &str, body: &str) -> Result<Bytes, CallError> {
        let request = (hyper::Request::builder().method(method).uri(path))
            .header("Host", self.sidecar.to_string())
            .header("Content-Type", "application/json")
            .body(body.to_owned())?;
        let exchange = async {
            let stream = TcpStream::connect(self.sidecar).await?;
            let (mut sender, connection) = handshake(TokioIo::new(stream)).await?;
            tokio::spawn(connection);
            let answer = sender.send_request(request).await?;
            match answer.status().as_u16() {
                200..300 => Ok(Limited::new(answer, MAX_ANSWER_BYTES).collect().await?.to_bytes()),
                status => Err(format!("it answered with status {status}").into()),
            }
        };
        timeout(CALL_PATIENCE, exchange).await.map_err(|_| "timed out")?
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpListener;
    use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

    use super::*;

    const MOMENT: Duration = Duration::from_millis(10);
    const FOR_EVER: Duration = Duration::from_hours(1);

    /// A sidecar that fails the first call of each kind. It tells each call as `METHOD path body`.
    async fn stand_in(state: &'static str) -> (Agones, UnboundedReceiver<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (sidecar, (tell, calls)) = (listener.local_addr().unwrap(), unbounded_channel());
        tokio::spawn(async move {
            let mut heard = std::collections::BTreeSet::new();
            loop {
                let (mut stream, mut bytes) = (listener.accept().await.unwrap().0, [0; 999]);
                let length = stream.read(&mut bytes).await.unwrap_or(0);
                let request = String::from_utf8_lossy(&bytes[..length]);
                let Some((head, body)) = request.split_once("\r\n\r\n") else { continue };
                let length = format!("content-length: {}", body.len());
                assert!(head.starts_with("GET") || head.contains(&length));
                let call = format!("{} {body}", head.split(" HTTP").next().unwrap());
                let _ = tell.send(call.clone());
                let status = if heard.insert(call) { "503 Service Unavailable" } else { "200 OK" };
                let body = json!({ "status": { "state": state } });
                let _ =
                    stream.write_all(format!("HTTP/1.0 {status}\r\n\r\n{body}").as_bytes()).await;
            }
        });
        (Agones { sidecar, beat: MOMENT, grace: MOMENT, no_show: MOMENT }, calls)
    }

    async fn next_report(calls: &mut UnboundedReceiver<String>) -> String {
        loop {
            let call = calls.recv().await.unwrap();
            if !call.starts_with("GET /gameserver") {
                return call;
            }
        }
    }

    #[tokio::test]
    async fn it_reports_its_fingerprint_then_ready_then_health_and_ends_when_the_game_empties() {
        let ((agones, mut calls), (count, players)) = (stand_in("Ready").await, watch::channel(0));
        let attending = tokio::spawn(agones.attend("f00d".into(), players));
        let annotate = r#"PUT /metadata/annotation {"key":"fingerprint","value":"f00d"}"#;
        for expected in
            [vec![annotate; 2], vec!["POST /ready {}"; 2], vec!["POST /health {}"; 12]].concat()
        {
            assert_eq!(next_report(&mut calls).await, expected);
        }
        count.send(1).unwrap();
        sleep(MOMENT * 3).await;
        assert!(!attending.is_finished());
        count.send(0).unwrap();
        assert_eq!(attending.await.unwrap(), "the game has emptied");
        agones.shut_down().await;
        let rest: Vec<String> = std::iter::from_fn(|| calls.try_recv().ok()).collect();
        assert_eq!(rest[rest.len() - 2..], ["POST /shutdown {}"; 2]);
    }

    #[tokio::test]
    async fn an_answer_over_the_limit_is_a_failed_call() {
        let (agones, _) = stand_in("x".repeat(MAX_ANSWER_BYTES).leak()).await;
        for cause in ["status 503", "length limit"] {
            let error = agones.call("GET", "/gameserver", "").await.unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[tokio::test]
    async fn an_allocated_server_ends_only_if_nobody_comes() {
        let ((agones, _), (count, players)) = (stand_in("Allocated").await, watch::channel(0));
        assert_eq!(agones.attend(String::new(), players.clone()).await, "nobody came to this game");

        count.send(1).unwrap();
        let attending =
            tokio::spawn(Agones { grace: FOR_EVER, ..agones }.attend(String::new(), players));
        sleep(MOMENT).await;
        count.send(0).unwrap();
        assert!(timeout(MOMENT * 20, attending).await.is_err());
    }
}
