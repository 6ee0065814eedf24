//! Between the rooms and the high scores: what is saved, and what each room is shown.

use std::collections::BTreeMap;

use ejecta_room::{Room, RoundResult};
use ejecta_shared::protocol::HighScore;
use tokio::sync::watch;

use super::scores::{Scores, ScoresUpdate};
use crate::host::{RoomId, RoomRunner};
use crate::net::ThreadedHost;

pub(super) struct RoomScores {
    pub scores: Scores,
    pub updates: watch::Receiver<ScoresUpdate>,
    rooms: BTreeMap<RoomId, Told>,
}

#[derive(Default)]
struct Told {
    best: Vec<HighScore>,
    /// The save of a round whose pilots are yet to be told that it is over.
    awaited_save: Option<u64>,
}

impl RoomScores {
    pub fn new(scores: Scores, updates: watch::Receiver<ScoresUpdate>) -> RoomScores {
        RoomScores { scores, updates, rooms: BTreeMap::new() }
    }

    pub fn save_ended(&mut self, room: RoomId, round: RoundResult) {
        self.rooms.entry(room).or_default().awaited_save = Some(self.scores.save(room, round));
    }

    pub fn forget(&mut self, room: RoomId) {
        self.rooms.remove(&room);
        self.scores.close(room);
    }

    /// Bots that play alone do not keep a disk busy, and a slow disk is not given a backlog.
    pub fn ask_for_scores(&self, host: &mut ThreadedHost) {
        if self.updates.borrow().covers(self.scores.last_save()) {
            let rooms = host.room_ids().into_iter().filter(|&id| host.players_in(id) > 0);
            rooms
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|id| host.rooms.run(id, Room::report_scores));
        }
    }

    /// Tells each room what is new to it: that its round is stored, or its table.
    pub fn deal(&mut self, host: &mut ThreadedHost) {
        let update = self.updates.borrow_and_update().clone();
        for id in host.room_ids() {
            let Some(status) = host.rooms.status(id) else { continue };
            let (told, category) =
                (self.rooms.entry(id).or_default(), (status.rules.mode, status.rules.difficulty));
            if told.awaited_save.take_if(|&mut save| update.covers(save)).is_some() {
                host.rooms.run(id, Room::handle_round_stored);
            }
            self.scores.show(category);
            let best = update.best.get(&category).map_or(&[][..], Vec::as_slice);
            if best != told.best {
                let best = best.to_vec();
                told.best.clone_from(&best);
                host.rooms.run(id, |room| room.set_high_scores(best));
            }
        }
    }
}
