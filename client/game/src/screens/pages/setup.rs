//! Choosing a game, to play alone or to host.

use std::net::SocketAddr;

use ejecta_shared::pilot::Side;
use ejecta_shared::protocol::DEFAULT_PORT;
use ejecta_shared::rules::{CampaignRules, Collisions, Difficulty, Mode};
use ejecta_sim::ai::autopilot::Skill;

use super::invitation::fill_internet_toggle;
use super::{Context, PASSWORD, Request, Turn, back_button, unless_empty};
use crate::screens::menu::{Alternative, FieldKind, Form};
use crate::setup::Setup;

pub(super) fn modes() -> Vec<Alternative<Mode>> {
    Mode::ALL
        .iter()
        .filter_map(|&mode| Some((mode, mode.info().title, mode.info().blurb?)))
        .collect()
}

pub(super) const DIFFICULTIES: [Alternative<Difficulty>; 3] = [
    (Difficulty::Easy, "Easy", "A slow pursuer, and room to learn."),
    (
        Difficulty::Normal,
        "Normal",
        "Keep moving, and change course when a saucer finds your range.",
    ),
    (
        Difficulty::Hard,
        "Hard",
        "A fast pursuer, and small saucers that never miss a drifting ship.",
    ),
];
const WINGMATES_HINT: &str = "Bots that fly on your side. Company makes a wave longer.";
const WINGMATES: [Alternative<u8>; 5] = [
    (0, "None", WINGMATES_HINT),
    (1, "1", WINGMATES_HINT),
    (2, "2", WINGMATES_HINT),
    (3, "3", WINGMATES_HINT),
    (7, "7", WINGMATES_HINT),
];
const SIDES: [Alternative<Side>; 2] = [
    (Side::Pilots, "Pilot", "Clear the field. Your turn as the pursuer comes last."),
    (Side::Pursuers, "Pursuer", "Catch the pilots. Then it is their turn."),
];
const RIVALS: [Alternative<u8>; 4] = [
    (1, "1", "A duel: you each fly the same field, and the better run wins."),
    (3, "3", "One pursuer against three pilots."),
    (7, "7", "Two pursuers against six pilots."),
    (15, "15", "Four pursuers against twelve pilots."),
];
const SKILLS: [Alternative<Skill>; 3] = [
    (Skill::Novice, "Novice", "Slow to see danger, and often wide of the mark."),
    (Skill::Regular, "Regular", "Good company that leaves you some rocks."),
    (Skill::Ace, "Ace", "Misses little, and dodges nearly everything."),
];
const COLLISIONS: [Alternative<Collisions>; 4] = [
    (Collisions::Pass, "Pass through", "Rocks ignore each other."),
    (Collisions::Bounce, "Bounce", "Rocks bounce off each other."),
    (Collisions::Merge, "Merge", "Rocks that meet become one larger rock."),
    (Collisions::Shatter, "Shatter", "A hard impact breaks both rocks."),
];
const PORT: FieldKind = FieldKind { max_chars: 5, placeholder: "", secret: false };

pub(super) fn fill_solo(form: &mut Form, context: &mut Context) -> Option<Turn> {
    let entered = context.name_field(form);
    fill_game(form, &mut context.profile.settings.game, true);
    let launched = form.button("Launch", "Break every rock, and touch nothing.");
    form.start_there();
    back_button(form).or((entered || launched).then_some(Turn::Ask(Request::Solo)))
}

/// There is no row until a campaign has come to a checkpoint.
pub(super) fn fill_first_wave(
    form: &mut Form,
    wave: &mut u32,
    checkpoints: impl Iterator<Item = u32>,
) {
    let names: Vec<_> = checkpoints.map(|wave| (wave, format!("Wave {wave}"))).collect();
    let hint = "A campaign that is taken up from a later wave earns no high score.";
    let waves: Vec<_> = names.iter().map(|(wave, name)| (*wave, &**name, hint)).collect();
    if waves.len() > 1 {
        form.choice("Start at", wave, &waves);
    }
}

fn fill_game(form: &mut Form, game: &mut Setup, is_solo: bool) {
    form.choice("Mode", &mut game.mode, &modes());
    form.choice("Difficulty", &mut game.difficulty, &DIFFICULTIES);
    if game.mode == Mode::Campaign {
        fill_first_wave(
            form,
            &mut game.first_wave,
            CampaignRules::default().checkpoints(game.reached),
        );
    }
    if !game.mode.info().has_sides {
        form.choice("Bot wingmates", &mut game.wingmates, &WINGMATES);
        if game.wingmates > 0 {
            form.choice("Wingmates' skill", &mut game.skill, &SKILLS);
        }
    } else if is_solo {
        form.choice("Start as", &mut game.start, &SIDES);
        form.choice("Bots", &mut game.rivals, &RIVALS);
        form.choice("Bots' skill", &mut game.skill, &SKILLS);
    } else {
        form.choice("Bots' skill", &mut game.skill, &SKILLS);
    }
    form.choice("Rock collisions", &mut game.collisions, &COLLISIONS);
    let hint = "The pursuer also fires missiles, at you and at rocks in its way.";
    if !game.mode.info().has_sides {
        form.toggle("Armed pursuer", &mut game.armed_pursuer, hint);
    }
}

#[derive(Debug)]
pub struct Hosting {
    password: String,
    port: String,
    open_to_internet: bool,
}

impl Default for Hosting {
    fn default() -> Hosting {
        Hosting { password: String::new(), port: DEFAULT_PORT.to_string(), open_to_internet: false }
    }
}

impl Hosting {
    pub(super) fn fill(&mut self, form: &mut Form, context: &mut Context) -> Option<Turn> {
        let mut start = context.name_field(form);
        fill_game(form, &mut context.profile.settings.game, false);
        let hint = "With a password, only those whom you tell can join.";
        start |= form.field("Password", &mut self.password, PASSWORD, hint);
        let hint = "Change it if another game on this computer has it.";
        start |= form.field("Port", &mut self.port, PORT, hint);
        self.port.retain(|c| c.is_ascii_digit());
        let port = self.port.parse().ok().filter(|&port| port != 0);
        fill_internet_toggle(form, &mut self.open_to_internet);
        match context.own_addresses.first() {
            Some(&ip) => {
                let address = SocketAddr::new(ip, port.unwrap_or(DEFAULT_PORT));
                form.fact("Link on this network", format!("http://{address}/"));
            }
            None => form.fact("This computer is on no network.", String::new()),
        }
        start |= form.button(
            "Start hosting",
            "You wait for friends in the hangar, which shows the link and its QR code.",
        );
        form.start_there();
        if start && port.is_none() {
            context.toasts.tell("A port is a number from 1 to 65535");
        }
        let (password, open_to_internet) = (unless_empty(&self.password), self.open_to_internet);
        let host = |port| Turn::Ask(Request::Host { port, password, open_to_internet });
        back_button(form).or(port.filter(|_| start).map(host))
    }
}
