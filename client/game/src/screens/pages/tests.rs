use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::rc::Rc;

use ejecta_room::replay::{BlockSink, Problem, Replay, ReplayError};
use macroquad::math::vec2;

use super::*;
use crate::input::{Key, Pad};
use crate::platform::Forwarding;
use crate::platform::Store;

mod joining;
mod lead;

#[derive(Debug)]
struct NoFiles;

impl Store for NoFiles {
    fn read(&self, _: &Path, _: u64) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }
    fn replace(&self, _: &Path, _: &str) -> io::Result<()> {
        Ok(())
    }
    fn exists(&self, _: &Path) -> io::Result<bool> {
        Ok(false)
    }
    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        Ok(())
    }
    fn create_replay(&self, _: &Path) -> io::Result<Box<dyn BlockSink>> {
        Err(io::ErrorKind::Unsupported.into())
    }
    fn open_replay(&self, path: &Path) -> Result<Replay, ReplayError> {
        Err(Problem::Empty.at(path))
    }
}

/// A player at the menus, with a window's worth of canvas.
struct Player {
    menus: Menus,
    profile: Profile,
    lan_games: Vec<LanGame>,
    room_lists: RoomLists,
    reach: Reach,
    requests: Vec<Request>,
    device: Device,
    hangar: Option<Hangar>,
    written: Vec<String>,
}

impl Player {
    fn at(page: Page) -> Player {
        let mut profile = Profile::open(Rc::new(NoFiles), Path::new(""), Path::new(""));
        profile.settings.name = "Grace".to_owned();
        let ((menus, lan_games, room_lists, requests, device, hangar, written), reach) =
            (Default::default(), Reach::Desktop);
        let mut player = Player {
            menus,
            profile,
            lan_games,
            room_lists,
            reach,
            requests,
            device,
            hangar,
            written,
        };
        player.menus.open(page);
        player.send(Event::FocusLost);
        player
    }

    fn on_a_phone(page: Page) -> Player {
        let mut player = Player { device: Device::Touch, ..Player::at(page) };
        player.send(Event::FocusLost);
        player
    }

    fn send(&mut self, event: Event) -> &mut Player {
        let mut context = Context {
            profile: &mut self.profile,
            toasts: &mut Toasts::default(),
            layout: &Layout::default(),
            device: self.device,
            has_replay: false,
            reach: &self.reach,
            room_lists: &self.room_lists,
            name_in_game: None,
            hangar: self.hangar.as_ref(),
            self_test: &[],
            lan_games: Some(&self.lan_games),
            own_addresses: &[[192, 168, 1, 5].into()],
        };
        self.requests.extend(self.menus.handle(&event, &mut context).1);
        let mut canvas = Canvas::new();
        match self.device {
            Device::Touch => canvas.begin_legibly(vec2(740.0, 360.0), 0.8),
            _ => canvas.begin(vec2(1280.0, 720.0)),
        }
        self.menus.draw(&mut canvas, &mut context, 0.0);
        self.written = canvas.written;
        self
    }

    fn press(&mut self, keys: &[Key]) -> &mut Player {
        keys.iter().fold(self, |player, &key| player.send(Event::press(key)))
    }

    fn write(&mut self, text: &str) -> &mut Player {
        self.send(Event::Text(text.to_owned()))
    }

    /// At a share of the row's width.
    fn click(&mut self, label: &str, across: f32) -> &mut Player {
        let place = self.menu().place_of(label).unwrap();
        self.send(Event::Click(vec2(place.x + place.w * across, place.center().y)))
    }

    fn menu(&self) -> &Menu {
        &self.menus.stack.last().unwrap().1
    }

    fn selected(&self) -> &str {
        &self.menu().selected_row().unwrap().label
    }

    fn facts(&self) -> Vec<&str> {
        let rows = self.menu().rows().iter();
        rows.filter_map(
            |row| if let Control::Fact(fact) = &row.control { Some(&**fact) } else { None },
        )
        .collect()
    }
}

fn join_request(address: &str) -> Request {
    Request::Join { address: address.to_owned(), password: None, spectate: false }
}

fn lan_game(name: &str) -> LanGame {
    LanGame { name: name.to_owned(), address: format!("{name}.example"), ..LanGame::default() }
}

fn error(remedy: Remedy) -> Player {
    Player::at(Page::Error(ErrorPage {
        title: "",
        cause: String::new(),
        remedy: Some(remedy),
        standings: Standings::default(),
    }))
}

#[test]
fn no_page_cuts_its_own_words_short() {
    let mut cut = BTreeSet::new();
    let levels = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];
    for open in [Player::at, Player::on_a_phone] {
        for (mode, difficulty) in
            Mode::ALL.into_iter().flat_map(|it| levels.map(|level| (it, level)))
        {
            let (host, scores) = (Page::Host(Default::default()), Page::Scores(mode, difficulty));
            for page in [Page::Title, Page::Solo, host, scores, Page::Settings, Page::Controls] {
                let mut player = open(page);
                let game = &mut player.profile.settings.game;
                (game.mode, game.difficulty) = (mode, difficulty);
                player.send(Event::FocusLost);
                assert!(!player.written.is_empty());
                cut.extend(player.written.into_iter().filter(|text| text.ends_with('…')));
            }
        }
    }
    assert!(cut.is_empty(), "{cut:?}");
}

#[test]
fn two_presses_or_two_clicks_start_a_solo_game() {
    let accept = Event::Press(Button::Pad(Pad::A));
    assert_eq!(Player::at(Page::Title).press(&[Key::Enter; 2]).requests, [Request::Solo]);
    assert_eq!(Player::at(Page::Title).send(accept.clone()).send(accept).requests, [Request::Solo]);
    let mut player = Player::at(Page::Title);
    assert_eq!(player.click("Play solo", 0.5).click("Launch", 0.5).requests, [Request::Solo]);
}

#[test]
fn a_held_enter_does_not_run_through_the_pages() {
    let mut player = Player::at(Page::Title);
    player.press(&[Key::Enter]).send(Event::Repeat(Button::Key(Key::Enter)));
    assert_eq!(player.requests, []);
}

#[test]
fn escape_goes_back_as_far_as_the_title() {
    let mut player = Player::at(Page::Title);
    player.click("Settings", 0.5).click("Controls", 0.5).press(&[Key::Escape; 5]);
    assert!(matches!(player.menus.page(), Some(Page::Title)));
    assert_eq!(player.selected(), "Settings");
}

#[test]
fn choices_go_round_by_key_and_by_either_arrow() {
    let mut player = Player::at(Page::Solo);
    player.click("Difficulty", 0.95);
    assert_eq!(player.profile.settings.game.difficulty, Difficulty::Hard);
    player.press(&[Key::Right]);
    assert_eq!(player.profile.settings.game.difficulty, Difficulty::Easy);
    player.click("Difficulty", 0.46);
    assert_eq!(player.profile.settings.game.difficulty, Difficulty::Hard);
}

#[test]
fn a_setting_that_was_edited_by_hand_is_neither_changed_nor_misstated() {
    let mut player = Player::at(Page::Settings);
    (player.profile.settings.frame_limit, player.profile.settings.volume) = (75, 101);
    let before = player.profile.settings.clone();
    assert_eq!(player.press(&[Key::Down; 12]).profile.settings, before);
    let row = player.menu().rows().iter().find(|row| row.label == "Frame limit").unwrap();
    assert_eq!(row.control, Control::Choice("Other".to_owned()));
}

#[test]
fn the_volume_stays_within_its_ends() {
    let mut player = Player::at(Page::Settings);
    assert_eq!(player.click("Volume", 0.7).profile.settings.volume, 50);
    assert_eq!(player.press(&[Key::Left; 7]).profile.settings.volume, 0);
    assert_eq!(player.press(&[Key::Right; 12]).profile.settings.volume, 100);
}

#[test]
fn letters_that_steer_a_menu_type_in_a_field() {
    let mut player = Player::at(Page::Join(Default::default()));
    player.write(" ").press(&[Key::Space]).write("w").press(&[Key::W]).write("s.example \n");
    assert_eq!(player.press(&[Key::Enter]).requests, [join_request("ws.example")]);
}

#[test]
fn an_empty_address_or_a_bad_port_asks_for_nothing() {
    assert_eq!(Player::at(Page::Join(Default::default())).press(&[Key::Enter]).requests, []);
    let mut host = Player::at(Page::Host(Default::default()));
    assert_eq!(host.click("Port", 0.9).write("x0").write("0").press(&[Key::Home]).requests, []);
    host.press(&[Key::Delete]).write("9").press(&[Key::Enter]);
    assert_eq!(host.requests, []);
}

#[test]
fn a_host_is_shown_the_link_and_opens_to_the_internet_only_by_choice() {
    let mut host = Player::at(Page::Host(Default::default()));
    assert_eq!(host.facts(), ["http://192.168.1.5:4747/"]);
    host.click("Port", 0.9).write("1").click("Password", 0.9).write("key").press(&[Key::Enter]);
    assert_eq!(host.facts()[0], "http://192.168.1.5:47471/");
    host.click("Open to the internet", 0.9).click("Start hosting", 0.5);
    let request = |open_to_internet| Request::Host {
        port: 47_471,
        password: Some("key".into()),
        open_to_internet,
    };
    assert_eq!(host.requests, [request(false), request(true)]);
}

#[test]
fn the_hosts_menu_follows_the_router_and_copies_the_link_that_it_shows() {
    let (local, public) = ("http://192.168.1.5:4747/", "http://203.0.113.7:4747/");
    let mut invitation = Invitation {
        local_link: local.to_owned(),
        is_loopback: false,
        public_link: None,
        forwarding: Forwarding::Off,
        fingerprint: "0".repeat(64).parse().unwrap(),
    };
    let (name, greeting, scores, link) = Default::default();
    let source = GameSource::Server {
        name,
        greeting,
        scores,
        link,
        invitation: Some(invitation.clone().into()),
    };
    let mut host = Player::at(Page::Pause(source));
    assert_eq!(host.selected(), "Resume");
    host.press(&[Key::Down, Key::Enter, Key::Down, Key::Enter]);
    (invitation.public_link, invitation.forwarding) = (Some(public.to_owned()), Forwarding::On);
    host.menus.update_invitation(&invitation);
    host.press(&[Key::Enter, Key::Up, Key::Enter]);
    assert!(host.menu().place_of(public).is_some());
    let (copy, open) = (|link: &str| Request::Copy(link.to_owned()), Request::OpenToInternet);
    assert_eq!(host.requests, [copy(local), open(true), open(false), copy(public)]);
}

#[test]
fn the_selection_stays_on_its_game_while_others_appear() {
    let mut player = Player::at(Page::Join(Default::default()));
    player.lan_games = vec![lan_game("phobos")];
    assert_eq!(player.press(&[Key::Up, Key::Down]).selected(), "phobos");
    player.lan_games.insert(0, lan_game("deimos"));
    assert_eq!(player.press(&[Key::Enter]).requests, [join_request("phobos.example")]);
}

#[test]
fn every_row_of_a_long_page_comes_into_view() {
    let mut player = Player::at(Page::Controls);
    assert_eq!(player.menu().place_of("Back"), None);
    for _ in 0..2 * player.menu().rows().len() {
        player.press(&[Key::Down]);
        assert!(player.menu().place_of(player.selected()).is_some(), "{}", player.selected());
    }
}

#[test]
fn any_key_can_be_bound_and_escape_cancels() {
    let mut player = Player::at(Page::Controls);
    player.click("Fire", 0.5).press(&[Key::Down]).click("Thrust", 0.5).press(&[Key::Escape]);
    assert!(matches!(player.menus.page(), Some(Page::Controls)));
    assert_eq!(player.profile.settings.keys.action(Button::Key(Key::Down)), Some(Action::Fire));
    assert_eq!(player.press(&[Key::Delete]).profile.settings.keys.buttons(Action::Thrust), []);
}

#[test]
fn the_key_that_pauses_also_resumes() {
    assert!(Player::at(Page::Pause(GameSource::Solo)).press(&[Key::P]).menus.page().is_none());
}

#[test]
fn a_refused_password_can_be_typed_again_on_the_spot() {
    let mut player = error(Remedy::Password(String::new()));
    player.write("key").press(&[Key::Enter]);
    assert_eq!(player.requests, [Request::Retry(Remedy::Password("key".into()))]);
}

#[test]
fn a_changed_identity_is_trusted_only_on_purpose() {
    let trust = Remedy::Trust("ab".repeat(32).parse().unwrap());
    assert_eq!(error(trust.clone()).press(&[Key::Enter]).requests, []);
    assert_eq!(
        error(trust.clone()).press(&[Key::Up, Key::Enter]).requests,
        [Request::Retry(trust)]
    );
}

#[test]
fn a_failed_self_test_is_named() {
    let checks =
        [Check { name: "targeting", passed: true }, Check { name: "chase", passed: false }];
    assert_eq!(title::verdict(&checks).0, "Self-test FAILED: chase");
    assert_eq!(title::verdict(&checks[..1]).0, "Self-test: all 1 checks passed");
}

#[test]
fn a_finger_scrolls_to_both_ends_of_a_page_and_changes_nothing() {
    let mut player = Player::on_a_phone(Page::Settings);
    let settings = player.profile.settings.clone();
    let shown =
        |player: &Player| ["Your name", "Back"].map(|it| player.menu().place_of(it).is_some());
    assert_eq!(shown(&player), [true, false]);
    assert_eq!(shown(player.send(Event::Scroll(-2_000.0))), [false, true]);
    assert_eq!(shown(player.send(Event::Scroll(300.0))), [true, false]);
    assert!(player.profile.settings == settings);
}

#[test]
fn a_phone_shows_the_first_choice_and_an_arrow_that_leads_back() {
    let mut player = Player::on_a_phone(Page::Solo);
    assert!(player.menu().place_of("Launch").is_some_and(|row| row.h * 0.8 > 40.0));
    assert_eq!(player.menu().place_of("Back"), None);
    let (_, arrow) = player.menus.targets().find(|(label, _)| *label == "Back").unwrap();
    assert!(player.send(Event::Click(arrow.center())).menus.page().is_none());
}

#[test]
fn a_tapped_field_prompts_for_a_line_and_back_closes_only_the_prompt() {
    let mut player = Player::on_a_phone(Page::Settings);
    assert_eq!(player.menus.prompt(), None);
    player.click("Your name", 0.8).send(Event::Line("A".into())).send(Event::Line("Ada\n".into()));
    assert_eq!(player.menus.prompt().map(|prompt| prompt.text).as_deref(), Some("Ada"));
    player.send(Event::Press(Button::Touch(Action::Menu)));
    assert!(player.menus.prompt().is_none() && player.menus.page().is_some());
    assert_eq!(player.profile.settings.name, "Ada");
}
