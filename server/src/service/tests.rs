use std::path::Path;
use std::sync::mpsc::channel;
use std::time::Duration;

use ejecta_config::{Config, ServerConfig};
use ejecta_room::{ClientId, Room};
use ejecta_shared::protocol::{Hello, ToServer};
use ejecta_shared::rules::Mode;
use ejecta_shared::state::Outcome;
use ejecta_shared::transport::Packet;

use super::{Service, scores, stop};
use crate::host::{RoomId, RoomRunner};

fn config(data_dir: Option<&Path>, bots: usize) -> Config {
    let (bind, data_dir) = ("127.0.0.1:0".parse().ok(), data_dir.map(Into::into));
    let server = ServerConfig { bind, data_dir, bots, ..Default::default() };
    Config { server, seed: Some(1), ..Config::default() }
}

impl Service {
    /// Waits for the room's thread.
    fn ask<T: Send + 'static>(
        &mut self,
        id: RoomId,
        job: impl FnOnce(&mut Room) -> T + Send + 'static,
    ) -> T {
        let (answer, answered) = channel();
        self.host.rooms.run(id, move |room| _ = answer.send(job(room)));
        answered.recv().unwrap()
    }

    /// Runs ahead of the clock, so that the room then waits for it.
    fn play_until_scored(&mut self) -> u32 {
        self.ask(self.host.main_id(), |room| {
            while room.scores_so_far().is_none() {
                room.step_if_due(room.next_step_at().unwrap() + Duration::from_mins(5));
            }
            room.world().ships()[0].tally.score
        })
    }

    fn join(&mut self, number: u8, room: &str) -> RoomId {
        let (id, now, mut bytes) = (ClientId(number.into()), self.listener.now(), Vec::new());
        ToServer::Room(room.into()).encode(&mut bytes);
        ToServer::Hello(Hello { key: [number; 16], ..Hello::default() }).encode(&mut bytes);
        self.host.handle_connect(now, id, [127, 0, 0, 1].into());
        self.host.handle_packet(now, id, &Packet::Stream(bytes.into()));
        self.host.find_room(&room.parse().unwrap()).unwrap()
    }

    async fn serve_until(&mut self, is_so: impl Fn(&mut Service) -> bool) {
        while !is_so(self) {
            self.serve(async {
                tokio::time::sleep(Duration::from_millis(10)).await;
                ""
            })
            .await;
        }
    }
}

fn stored_score(folder: &Path) -> u32 {
    let db = rusqlite::Connection::open(folder.join(scores::FILE_NAME)).unwrap();
    db.query_one("SELECT max(score) FROM scores", [], |row| row.get(0)).unwrap()
}

#[tokio::test]
async fn time_spent_empty_is_not_falling_behind() {
    let mut service = Service::start(config(None, 1)).await.unwrap();
    let main = service.host.main_id();
    while service.ask(main, |room| room.world().tick().0) == 0 {}
    service.ask(main, |room| room.set_bots(0));
    let event = service.ask(main, |room| {
        room.set_bots(1);
        (room.step_if_due(Duration::from_hours(1)), room.poll_event())
    });
    assert_eq!(event, (true, None));
}

#[tokio::test]
async fn a_panic_still_saves_the_scores() {
    let folder = tempfile::tempdir().unwrap();
    let mut service = Service::start(config(Some(folder.path()), 1)).await.unwrap();
    let score = service.play_until_scored();
    assert!(stop::catch_panic(service.run(async { panic!("a bug") })).await.is_err());
    assert_eq!(stored_score(folder.path()), score);
}

#[tokio::test]
async fn a_round_is_over_once_the_thread_of_the_scores_has_reported_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = config(Some(folder.path()), 0);
    (config.rules.mode, config.rules.rocks.count) = (Mode::Classic, Some(0));
    let mut service = Service::start(config).await.unwrap();
    let main = service.host.main_id();
    let outcomes = |room: &mut Room| (room.world().round().outcome, room.round_state().outcome);
    let before = service.ask(main, move |room| {
        room.set_bots(1);
        room.step_if_due(Duration::from_hours(1));
        outcomes(room)
    });
    assert_eq!(before, (Outcome::Won, Outcome::Open));
    // The room's clock is an hour ahead, so its patience does not run out.
    service.serve_until(|service| service.ask(main, outcomes).1 == Outcome::Won).await;
}

#[tokio::test]
async fn a_room_that_panics_keeps_its_scores_and_harms_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let mut service = Service::start(config(Some(folder.path()), 1)).await.unwrap();
    let (score, main, den) =
        (service.play_until_scored(), service.host.main_id(), service.join(1, "den"));
    service.host.rooms.run(main, |_| panic!("a bug"));
    service.serve_until(|service| service.host.main_id() != main).await;
    assert_eq!(service.ask(den, |room| room.members().len()), 1);
    let reopened = service.join(2, "main");
    assert_eq!(service.ask(reopened, |room| room.members().len()), 1);
    service.run(async { "" }).await;
    assert!(stored_score(folder.path()) >= score);
}

#[tokio::test]
async fn a_room_that_is_stuck_holds_up_no_other_and_is_given_up() {
    let mut service = Service::start(config(None, 0)).await.unwrap();
    let (stuck, den) = (service.join(1, "stuck"), service.join(2, "den"));
    let ((_release, released), (enter, entered)) = (channel::<()>(), channel());
    service.host.rooms.run(stuck, move |_| _ = (enter.send(()), released.recv()));
    entered.recv().unwrap();
    let tick = |service: &mut Service| service.ask(den, |room| room.world().tick());
    let before = tick(&mut service);
    service.serve_until(|service| tick(service) > before + 5).await;
    for _ in 0..12 {
        service.do_chores();
        tick(&mut service);
    }
    assert_eq!(
        (service.host.room_ids(), service.host.player_count()),
        (vec![service.host.main_id(), den], 1)
    );
    assert_ne!(service.join(1, "stuck"), stuck);
}

#[tokio::test]
async fn each_room_is_recorded_in_a_file_of_its_own() {
    let (folder, mut config) = (tempfile::tempdir().unwrap(), config(None, 1));
    config.server.record = Some(folder.path().join("game.ejr"));
    let mut service = Service::start(config).await.unwrap();
    let rooms = [service.host.main_id(), service.join(1, "../den")];
    for id in rooms {
        service.serve_until(|service| service.ask(id, |room| room.world().tick().0) > 2).await;
    }
    service.run(async { "" }).await;
    let pilots = ["game.ejr", "game.room2.ejr"].map(|name| {
        let replay = ejecta_system::replay_file::open(&folder.path().join(name)).unwrap();
        replay.roster().iter().map(|pilot| pilot.name.to_string()).collect::<Vec<_>>()
    });
    assert_eq!(pilots, [["Bot 1"], ["Pilot"]]);
}
