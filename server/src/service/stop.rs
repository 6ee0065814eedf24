//! How a server ends: scores saved, standings sent, connections closed and files finished.

use std::future::pending;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout, timeout_at};

use super::Service;
use crate::host::RoomRunner;

/// For all the files together. Docker kills a container 10 s after it has asked it to stop.
const DISK_PATIENCE: Duration = Duration::from_secs(5);
const ROOM_PATIENCE: Duration = Duration::from_secs(2);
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
        self.halt_rooms().await;
        let (scores, bans) = (self.scores.take().map(|it| it.scores), self.ban_keeper.take());
        let files = [
            ("the scores", spawn_blocking(|| scores.into_iter().for_each(|it| it.finish()))),
            ("the bans", spawn_blocking(|| bans.into_iter().for_each(|it| it.finish()))),
            ("the replay", spawn_blocking(self.host.rooms.finish())),
        ];

        self.send_final_standings().await;
        let now = self.listener.now();
        self.listener.shut_down(&mut self.host, why).await;
        std::iter::from_fn(|| self.host.poll_event(now))
            .for_each(|event| self.event_log.note(now, event));
        for (file, finished) in files {
            if timeout_at(deadline, finished).await.is_err() {
                tracing::error!(file, "the disk does not answer: the last changes may be lost");
            }
        }
    }

    /// Each posts its last standings, and its scores are handed to the disk.
    async fn halt_rooms(&mut self) {
        let (busy, mut all_done) = mpsc::channel::<()>(1);
        for (id, busy) in self.host.room_ids().into_iter().zip(std::iter::repeat(busy)) {
            self.host.rooms.run(id, |room| {
                room.report_scores();
                room.post_final_standings();
            });
            self.host.rooms.run(id, |_| drop(busy));
        }
        let _ = timeout(ROOM_PATIENCE, all_done.recv()).await;
        self.host.rooms.hear_the_rest();
        self.take_events();
    }

    async fn send_final_standings(&mut self) {
        let round_trips = self.host.players().map(|(_, player)| player.link.round_trip);
        let Some(slowest) = round_trips.max() else { return };
        let head_start = MAX_HEAD_START.min(MIN_HEAD_START + slowest * HEAD_START_ROUND_TRIPS);
        let send = async {
            self.listener.carry(&mut self.host).await;
            pending::<()>().await;
        };
        let _ = timeout(head_start, send).await;
    }
}

pub(super) async fn catch_panic<T>(work: impl Future<Output = T>) -> std::thread::Result<T> {
    AssertUnwindSafe(work).catch_unwind().await
}
