//! How a server ends: scores saved, standings sent, connections closed and files finished.

use std::future::{pending, poll_fn};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout, timeout_at};

use super::Service;

/// For all the files together. Docker kills a container 10 s after it has asked it to stop.
const DISK_PATIENCE: Duration = Duration::from_secs(5);
/// QUIC drops what is unsent when a connection closes, so the standings are given a head start:
/// this, and enough round trips to be sent again if they are lost.
const MIN_HEAD_START: Duration = Duration::from_millis(150);
const MAX_HEAD_START: Duration = Duration::from_secs(1);
const HEAD_START_ROUND_TRIPS: u32 = 8;

impl Service {
    pub(super) async fn shut_down(mut self, why: &str) {
        tracing::info!(why, "stopping");
        let deadline = Instant::now() + DISK_PATIENCE;
        self.requests.close();
        while self.requests.try_recv().is_ok() {}
        self.take_events();
        self.save_scores();
        let (scores, bans) = (self.scores.take(), self.ban_keeper.take());
        let recording = std::mem::take(&mut self.recording);
        let files = [
            ("the scores", spawn_blocking(|| scores.into_iter().for_each(|it| it.finish()))),
            ("the bans", spawn_blocking(|| bans.into_iter().for_each(|it| it.finish()))),
            ("the replay", spawn_blocking(|| recording.finish())),
        ];

        self.send_final_standings().await;
        let now = self.listener.now();
        self.listener.shut_down(&mut self.host, why).await;
        std::iter::from_fn(|| self.host.poll_event())
            .for_each(|event| self.event_log.note(now, event));
        for (file, finished) in files {
            if timeout_at(deadline, finished).await.is_err() {
                tracing::error!(file, "the disk does not answer: the last changes may be lost");
            }
        }
    }

    async fn send_final_standings(&mut self) {
        let round_trips = self.host.room.members().map(|(_, member)| member.round_trip);
        let Some(slowest) = round_trips.max() else { return };
        self.host.room.post_final_standings();
        let head_start = MAX_HEAD_START.min(MIN_HEAD_START + slowest * HEAD_START_ROUND_TRIPS);
        let send = async {
            self.listener.carry_until_due(&mut self.host).await;
            pending::<()>().await;
        };
        let _ = timeout(head_start, send).await;
    }
}

pub(super) async fn catch_panic<T>(work: impl Future<Output = T>) -> std::thread::Result<T> {
    let mut work = std::pin::pin!(work);
    poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))) {
        Ok(poll) => poll.map(Ok),
        Err(panic) => Poll::Ready(Err(panic)),
    })
    .await
}
