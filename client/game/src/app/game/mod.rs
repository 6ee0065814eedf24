//! A game in progress: the player's keys go to its connection, and its news to the overlay.

mod hosting;
mod score;

use ejecta_session::Notice;
use ejecta_session::remote::Status;
use ejecta_session::scene::Scene;
use ejecta_shared::defence::Defence;
use ejecta_shared::pilot::Outcome;
use ejecta_shared::protocol::hangar::{Hangar, HangarRequest};
use ejecta_shared::rules::CampaignRules;
use ejecta_shared::time::Tick;

use self::hosting::invite;
use self::score::Score;
use crate::audio::{Audio, Cue};
use crate::connection::Connection;
use crate::input::{Action, Button, Event, InputSampler, Key, Pad};
use crate::platform::{Errand, Forwarding, Hosted, Invitation, Prompt};
use crate::profile::Profile;
use crate::reach::Reach;
use crate::render::{Canvas, Hud};
use crate::screens::{
    Evening, GameSource, Leading, Legend, Overlay, Page, Situation, Thumbs, Toasts, guest_link,
    is_watching, next_to_follow,
};

/// Something other than the player at the controls of a solo game.
pub trait ExternalPilot {
    /// Updates the connection for a frame. After an error it is not called again.
    fn fly(&mut self, connection: &mut Connection, seconds: f64) -> Result<(), String>;

    fn has_started(&self) -> bool;
}

pub struct ActiveGame {
    connection: Connection,
    /// After the connection, which so says goodbye before its server stops.
    hosted: Option<Hosted>,
    /// Once its host has ended it: whether they meant to quit.
    pub(super) ending: Option<bool>,
    source: GameSource,
    bot: Option<Box<dyn ExternalPilot>>,
    bot_failure: Option<String>,
    sampler: InputSampler,
    overlay: Overlay,
    shows_ai_debug: bool,
    shows_stats: bool,
    score: Score,
    errand: Option<Errand>,
}

impl ActiveGame {
    pub(super) fn solo(connection: Connection, bot: Option<Box<dyn ExternalPilot>>) -> ActiveGame {
        ActiveGame { bot, ..ActiveGame::new(connection, GameSource::Solo) }
    }

    /// The connection must have been welcomed.
    pub(super) fn online(
        connection: Connection,
        hosted: Option<Hosted>,
        reach: &Reach,
    ) -> ActiveGame {
        // What the router has said by now is news for the first frame.
        let unasked = |now| Invitation { forwarding: Forwarding::Off, ..now };
        let invitation = hosted.as_ref().map(|hosted| unasked(hosted.server.invitation()));
        let server = connection.server();
        let (name, greeting) = (server.name.clone(), server.greeting.clone());
        let opening = match &invitation {
            // The hangar shows the link.
            Some(_) if server.hangar.is_some() => String::new(),
            Some(invitation) => invite(invitation),
            None => format!("Welcome to {name}"),
        };
        let lines = [opening, greeting.clone()].into_iter().filter(|line| !line.is_empty());
        let link = connection.address().map(|at| guest_link(at, &server.room, reach));
        let (scores, link) = (Vec::new(), link.unwrap_or_default());
        let invitation = invitation.map(Box::new);
        let source = GameSource::Server { name, greeting, scores, link, invitation };
        let mut game = ActiveGame { hosted, ..ActiveGame::new(connection, source) };
        lines.for_each(|line| game.overlay.feed.announce(line));
        game.follow_room(0.0);
        game
    }

    fn new(connection: Connection, source: GameSource) -> ActiveGame {
        ActiveGame {
            connection,
            hosted: None,
            ending: None,
            source,
            bot: None,
            bot_failure: None,
            sampler: InputSampler::default(),
            overlay: Overlay::default(),
            shows_ai_debug: false,
            shows_stats: false,
            score: Score::Pending,
            errand: None,
        }
    }

    pub fn scene(&self) -> &Scene {
        self.connection.scene()
    }

    pub fn status(&self) -> Status {
        self.connection.status()
    }

    /// Why the bot no longer flies, and whether it ever did.
    pub fn bot_failure(&self) -> Option<(&str, bool)> {
        Some((self.bot_failure.as_deref()?, self.bot.as_ref()?.has_started()))
    }

    pub fn is_over(&self) -> bool {
        self.overlay.shows_summary()
    }

    pub fn is_typing(&self) -> bool {
        self.overlay.is_typing()
    }

    pub(super) fn hangar(&self) -> Option<&Hangar> {
        self.overlay.evening.as_ref().map(Evening::hangar)
    }

    pub(super) fn request(&mut self, request: HangarRequest) {
        self.connection.request(request);
    }

    pub(super) fn take_errand(&mut self) -> Option<Errand> {
        self.errand.take()
    }

    pub(super) fn hud(&self) -> Hud {
        match self.overlay.between_matches() {
            Some(_) if self.overlay.shows_podium() => Hud::Hidden,
            Some(evening) => Hud::Hangar(evening.ring()),
            None => Hud::Shown,
        }
    }

    pub(super) fn prompt(&self) -> Option<Prompt> {
        self.overlay.prompt()
    }

    pub(super) fn thumbs(&self) -> Thumbs {
        self.overlay.thumbs(self.scene(), &self.source)
    }

    pub fn teach(&mut self) {
        if self.bot.is_none() {
            self.overlay.start_teaching();
        }
    }

    /// The keys that are down will be released under a menu, or in another window.
    pub(super) fn let_go(&mut self) {
        self.sampler.let_go();
    }

    /// Returns the page that the event opens, if any.
    pub(super) fn handle(
        &mut self,
        event: &Event,
        profile: &mut Profile,
        toasts: &mut Toasts,
    ) -> Option<Page> {
        if self.is_typing() {
            self.overlay.type_chat(event).into_iter().for_each(|line| self.connection.say(&line));
            return None;
        }
        let (keys, on_podium) = (&profile.settings.keys, self.overlay.shows_podium());
        // A ship that nobody can see must not fly into the ring.
        if !on_podium {
            self.sampler.handle(event, keys);
        }
        let (is_solo, is_over) = (self.source == GameSource::Solo, self.is_over());
        let action = match event {
            // A bot's author watches it from another window.
            Event::FocusLost if is_solo && !self.has_ended() && self.bot.is_none() => {
                return Some(self.open_menu());
            }
            Event::Click(_) if self.overlay.shows_help => Action::Help,
            Event::Click(_) if is_over => Action::Menu,
            Event::Aim(aim) => {
                self.overlay.notice_aim((*aim)?, self.connection.scene());
                return None;
            }
            Event::Sticks(sticks) => {
                self.overlay.notice_sticks(*sticks);
                return None;
            }
            Event::Press(Button::Pad(Pad::B)) if on_podium => Action::Menu,
            Event::Press(Button::Pad(Pad::X)) if !is_solo && event.pressed(keys).is_none() => {
                Action::Restart
            }
            Event::Press(Button::Touch(Action::Scoreboard)) => {
                self.overlay.pins_scoreboard ^= true;
                return None;
            }
            Event::Press(Button::Key(Key::Enter | Key::KpEnter) | Button::Pad(Pad::A))
                if is_solo && is_over =>
            {
                Action::Restart
            }
            _ => event.pressed(keys)?,
        };
        self.overlay.notice(action);
        if action == Action::Menu && !self.overlay.close_top() {
            return Some(self.open_menu());
        }
        if action == Action::Lead && self.overlay.evening.as_ref().is_some_and(Evening::leads) {
            self.sampler.let_go();
            return Some(Page::Lead(Leading::Match(None)));
        }
        self.act(action, profile, toasts);
        None
    }

    pub fn restart(&mut self, profile: &mut Profile) {
        self.enter_score(profile);
        self.sampler = InputSampler::default();
        self.overlay.restart = Default::default();
        self.connection.restart();
    }

    /// Returns the seconds of game that have passed.
    pub(super) fn update(
        &mut self,
        seconds: f64,
        in_menu: bool,
        profile: &mut Profile,
        toasts: &mut Toasts,
        audio: &mut Audio,
    ) -> f64 {
        let is_solo = self.source == GameSource::Solo;
        if self.overlay.restart.advance(is_solo && self.sampler.holds(Action::Restart), seconds) {
            self.restart(profile);
        }
        let own = CampaignRules::default();
        let is_own = |defence: &&Defence| own.waves().iter().any(|it| it.name == defence.name);
        if let Some(defence) = self.scene().defence.as_deref().filter(is_own) {
            profile.settings.game.reached = profile.settings.game.reached.max(defence.checkpoint);
        }
        let is_paused = is_solo && (in_menu || self.overlay.shows_help);
        let was_teaching = self.overlay.is_teaching();
        self.connection.set_paused(is_paused);
        match &mut self.bot {
            Some(_) if self.bot_failure.is_some() => {
                self.connection.update(seconds, Default::default)
            }
            Some(bot) => {
                self.bot_failure =
                    bot.fly(&mut self.connection, seconds).err().inspect(|it| toasts.warn(it));
            }
            None => {
                let turn_rate = self.scene().rules.ship.turn_rate;
                self.connection.steer(seconds, |heading| {
                    let controls = self.sampler.tick(profile.settings.fine_aim);
                    self.sampler.steer(controls, heading, turn_rate)
                })
            }
        }
        if is_paused {
            return 0.0;
        }
        self.follow_room(seconds).into_iter().for_each(|cue| audio.cue(cue));
        self.read_notices(audio);
        self.overlay.advance(self.connection.scene(), seconds);
        let has_scored = self.scene().own_pilot().is_some_and(|pilot| pilot.tally.score > 0);
        if self.is_over() {
            self.enter_score(profile);
        } else if self.scene().round.outcome == Outcome::Open && !has_scored {
            // A new round, however soon after the last.
            self.score = Score::Pending;
        }
        profile.settings.taught |= was_teaching && !self.overlay.is_teaching();
        seconds
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, legend: Legend, shows_hints: bool) {
        let situation = Situation {
            shows_hints,
            shows_scoreboard: self.sampler.holds(Action::Scoreboard),
            is_flying: self.bot.is_none(),
            is_reconnecting: self.status() == Status::Reconnecting,
            stats: self.shows_stats.then(|| self.connection.stats()),
            place: if let Score::Placed(place) = self.score { Some(place) } else { None },
            high_scores: &self.connection.server().high_scores,
            ..Situation::new(self.scene(), &self.source, legend)
        };
        self.overlay.draw(canvas, situation);
    }

    fn act(&mut self, action: Action, profile: &mut Profile, toasts: &mut Toasts) {
        let is_solo = self.source == GameSource::Solo;
        match action {
            Action::Restart if is_solo && self.is_over() => self.restart(profile),
            Action::Restart if is_solo => self.overlay.restart.press(),
            Action::Restart => {
                let request = self.overlay.evening.as_ref().and_then(Evening::toggle_ready);
                request.into_iter().for_each(|request| self.request(request));
            }
            Action::Lead if self.hangar().is_some() => toasts.tell("You do not lead this room"),
            // In a match, a slip of a finger must not cost what is on the clipboard.
            Action::CopyLink if self.overlay.between_matches().is_some() => {
                self.errand = self.source.link().map(|link| Errand::Copy(link.to_owned()));
            }
            Action::Chat if !is_solo => {
                self.sampler.let_go();
                self.overlay.open_chat();
            }
            Action::Follow | Action::Left | Action::Right if is_watching(self.scene()) => {
                let next = next_to_follow(self.scene(), action == Action::Left);
                next.into_iter().for_each(|id| self.connection.follow(id));
            }
            Action::Help => self.overlay.shows_help = !self.overlay.shows_help,
            Action::Network => self.shows_stats = !self.shows_stats,
            Action::AiDebug => {
                self.shows_ai_debug = !self.shows_ai_debug;
                self.connection.show_ai_debug(self.shows_ai_debug);
                toasts.tell(if self.shows_ai_debug {
                    "Enemy plans shown"
                } else {
                    "Enemy plans hidden"
                });
            }
            Action::Invincible if self.bot.is_none() => self.toggle_invincibility(toasts),
            _ => {}
        }
    }

    fn toggle_invincibility(&mut self, toasts: &mut Toasts) {
        let allowed = self.scene().rules.cheats;
        self.sampler.set_invincible(allowed && !self.sampler.is_invincible());
        toasts.tell(match (allowed, self.sampler.is_invincible()) {
            (false, _) => "This game allows no cheats",
            (true, true) => "Invincible: this round's score will not be kept",
            (true, false) => "Mortal again",
        });
    }

    fn has_ended(&self) -> bool {
        self.scene().round.outcome != Outcome::Open
    }

    fn open_menu(&mut self) -> Page {
        self.sampler.let_go();
        if self.source == GameSource::Solo && self.has_ended() {
            return Page::GameOver;
        }
        if let GameSource::Server { scores, .. } = &mut self.source {
            scores.clone_from(&self.connection.server().high_scores);
        }
        Page::Pause(self.source.clone())
    }

    /// While the link is being made again, the last that was heard stands.
    fn follow_room(&mut self, seconds: f64) -> Option<Cue> {
        let (server, now) = (self.connection.server(), Tick(self.scene().world.tick));
        if self.status() != Status::Playing {
            return None;
        }
        self.overlay.evening.take_if(|_| server.hangar.is_none());
        let evening =
            server.hangar.as_ref().map(|_| self.overlay.evening.get_or_insert_default())?;
        evening.set_link(self.source.link().unwrap_or_default());
        let cue = evening.follow(server, now, seconds)?;
        if cue == Cue::Podium {
            self.sampler.let_go();
        }
        if cue != Cue::Ready {
            (self.overlay.shows_help, self.overlay.pins_scoreboard) = (false, false);
        }
        Some(cue)
    }

    fn read_notices(&mut self, audio: &mut Audio) {
        let is_quiet = self.overlay.evening.as_ref().is_some_and(Evening::is_changing_arenas);
        for notice in self.connection.take_notices() {
            let (feed, scene) = (&mut self.overlay.feed, self.connection.scene());
            match notice {
                Notice::Chat { from: None, text } => feed.announce(text),
                Notice::Chat { from: Some(from), text } => {
                    audio.cue(Cue::Chat);
                    feed.chat(scene, &from, &text);
                }
                Notice::Joined { .. } | Notice::Left { .. } if is_quiet => {}
                Notice::Joined { name } => feed.news(scene, &name, "joined"),
                Notice::Left { name } => feed.news(scene, &name, "left"),
            }
        }
    }
}
