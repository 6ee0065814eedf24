//! The leader's menu: the next match, and who stays in the room.

use ejecta_shared::protocol::Phase;
use ejecta_shared::protocol::hangar::{Hangar, HangarRequest, MAX_LEADER_BOTS, NextMatch};

use super::setup::{DIFFICULTIES, fill_first_wave};
use super::{Page, Request, Turn, back_button};
use crate::screens::hangar::turn_away_warning;
use crate::screens::menu::Form;

#[derive(Debug)]
pub enum Leading {
    /// With a choice that the room has yet to confirm, or that waits on a warning.
    Match(Option<NextMatch>),
    Players,
    Player {
        id: u64,
        name: String,
    },
    EndMatch,
}

impl Leading {
    pub(super) fn title(&self) -> &str {
        match self {
            Leading::Match(_) => "You lead",
            Leading::Players => "Players",
            Leading::Player { name, .. } => name,
            Leading::EndMatch => "End the match?",
        }
    }

    pub(super) fn fill(&mut self, form: &mut Form, hangar: Option<&Hangar>) -> Option<Turn> {
        let turn = hangar.and_then(|hangar| match self {
            Leading::Match(chosen) => fill_room(form, hangar, chosen),
            Leading::Players => fill_players(form, hangar),
            Leading::Player { id, .. } => fill_player(form, hangar, *id),
            Leading::EndMatch => {
                form.prose("It ends for everyone, and the scores so far go to the podium.");
                form.button("End the match", "").then(|| ask(HangarRequest::End))
            }
        });
        let back = back_button(form);
        // So that Enter pressed twice does nobody harm.
        if matches!(self, Leading::Player { .. } | Leading::EndMatch) {
            form.start_there();
        }
        turn.or(back)
    }
}

fn fill_room(form: &mut Form, hangar: &Hangar, chosen: &mut Option<NextMatch>) -> Option<Turn> {
    let is_playing = hangar.phase == Phase::Playing;
    chosen.take_if(|chosen| is_playing || as_shown(chosen, hangar) == hangar.next);
    let may_start = !is_playing && chosen.as_ref().is_none_or(|it| !needs_consent(hangar, it));
    let ends = is_playing && form.button("End the match", "The next one is chosen in the hangar.");
    let choice = if is_playing { None } else { fill_next_match(form, hangar, chosen) };
    let mut listed = hangar.listed;
    let hint = "Anyone on the server sees a listed room. The others need its name or its link.";
    if !hangar.always_listed {
        form.toggle("List the room", &mut listed, hint);
    }
    let hint = "Counts down without waiting for those who are not ready.";
    let starts = may_start && form.button("Start now", hint);
    let has_company = hangar.attendees.len() > 1;
    let players = has_company && form.button("Players", "Pass the lead, or remove a player.");

    let list = (listed != hangar.listed).then_some(HangarRequest::List(listed));
    let request = choice.or(list).or(starts.then_some(HangarRequest::Start));
    let page = ends.then_some(Leading::EndMatch).or(players.then_some(Leading::Players));
    request.map(ask).or(page.map(open))
}

/// What a choice leaves open, the room says.
fn as_shown(chosen: &NextMatch, Hangar { next, .. }: &Hangar) -> NextMatch {
    let first_wave = if chosen.first_wave == 0 { next.first_wave } else { chosen.first_wave };
    NextMatch { bots: chosen.bots.or(next.bots), first_wave, ..chosen.clone() }
}

fn warning(hangar: &Hangar, next: &NextMatch) -> Option<String> {
    turn_away_warning(hangar.modes.iter().find(|offer| offer.name == next.mode)?)
}

fn needs_consent(hangar: &Hangar, next: &NextMatch) -> bool {
    next.mode != hangar.next.mode && warning(hangar, next).is_some()
}

fn fill_next_match(
    form: &mut Form,
    hangar: &Hangar,
    chosen: &mut Option<NextMatch>,
) -> Option<HangarRequest> {
    let shown = chosen.as_ref().map_or_else(|| hangar.next.clone(), |it| as_shown(it, hangar));
    let modes: Vec<_> = hangar.modes.iter().map(|it| (&*it.name, &*it.title, &*it.blurb)).collect();
    let NextMatch { mut difficulty, mut bots, mut first_wave, .. } = shown;
    let mut mode = &*shown.mode;
    if !modes.is_empty() {
        form.choice("Mode", &mut mode, &modes);
    }
    warning(hangar, &shown).iter().for_each(|warning| form.prose(warning));
    let consents = needs_consent(hangar, &shown)
        && form.button("Choose it anyway", "They stay until the match begins.");
    form.choice("Difficulty", &mut difficulty, &DIFFICULTIES);
    fill_first_wave(form, &mut first_wave, hangar.checkpoints.iter().copied());
    bots.iter_mut().for_each(|bots| fill_bots(form, bots));

    let mut next = NextMatch { mode: mode.to_owned(), difficulty, bots, first_wave };
    if next == shown && !consents {
        return None;
    }
    // What the room last said may be of a mode that has since been changed.
    if bots == shown.bots {
        let stands = |it: &&NextMatch| it.mode == next.mode || needs_consent(hangar, it);
        next.bots = chosen.as_ref().filter(stands).and_then(|it| it.bots);
    }
    if next.mode != hangar.next.mode {
        next.first_wave = 0;
    }
    *chosen = Some(next.clone());
    (consents || !needs_consent(hangar, &next)).then_some(HangarRequest::Choose(next))
}

/// The server's admin may have asked for more than a leader can.
fn fill_bots(form: &mut Form, bots: &mut usize) {
    let most = usize::from(MAX_LEADER_BOTS);
    let counts = (0..=most).chain((*bots > most).then_some(*bots));
    let names: Vec<_> = counts.map(|count| (count, count.to_string())).collect();
    let hint = "Ships that the autopilot flies. They join when the match begins.";
    let counts: Vec<_> = names.iter().map(|(count, name)| (*count, &**name, hint)).collect();
    form.choice("Bots", bots, &counts);
}

fn fill_players(form: &mut Form, hangar: &Hangar) -> Option<Turn> {
    let mut turn = None;
    for other in hangar.attendees.iter().filter(|it| it.id != hangar.you.id) {
        let state = match (other.ship, hangar.phase, other.ready) {
            (None, ..) => "watching",
            (_, Phase::Playing, _) => "",
            (.., true) => "ready",
            (.., false) => "not ready",
        };
        if form.entry(&other.name, state.to_owned(), "") {
            turn = Some(open(Leading::Player { id: other.id, name: other.name.clone() }));
        }
    }
    turn
}

fn fill_player(form: &mut Form, hangar: &Hangar, id: u64) -> Option<Turn> {
    let Some(player) = hangar.attendees.iter().find(|it| it.id == id) else {
        form.prose("They have left the room.");
        return None;
    };
    let passes =
        player.can_lead && form.button("Pass the lead", "They choose the matches from now on.");
    let removes = form.button("Remove from the room", "They cannot come back for five minutes.");
    let pass = passes.then_some(HangarRequest::PassLead(id));
    pass.or(removes.then_some(HangarRequest::Remove(id))).map(ask)
}

fn ask(request: HangarRequest) -> Turn {
    Turn::Ask(Request::Hangar(request))
}

fn open(page: Leading) -> Turn {
    Turn::Open(Page::Lead(page))
}
