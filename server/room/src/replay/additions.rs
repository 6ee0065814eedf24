//! What a frame holds beyond the fields of the first release. It is JSON, so a reader skips what it
//! does not know, and a frame with nothing to add holds no byte of it.

use ejecta_shared::contest::Contest;
use ejecta_shared::defence::{Defence, Gear};
use ejecta_shared::flight::Heading;
use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::lunge::Lunge;
use ejecta_shared::pilot::{Drawing, Event, EventKind, Id, PursuerState, PursuerView};
use ejecta_shared::rock::Traits;
use ejecta_shared::state::Pursuer;
use ejecta_shared::time::Tick;
use ejecta_sim::trace::BotAnswer;
use ejecta_sim::world::World;
use serde::{Deserialize, Serialize};

use super::limits::{MAX_ADDITIONS_BYTES, MAX_DRAWINGS};
use super::table::{Table, TableDelta};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Additions {
    #[serde(skip_serializing_if = "TableDelta::is_empty")]
    lunges: TableDelta<StoredLunge>,
    /// When it has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    contest: Option<Contest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    defence: Option<Defence>,
    #[serde(skip_serializing_if = "TableDelta::is_empty")]
    traits: TableDelta<Traits>,
    #[serde(skip_serializing_if = "TableDelta::is_empty")]
    gear: TableDelta<Gear>,
    /// By the bot's ship.
    #[serde(skip_serializing_if = "TableDelta::is_empty")]
    drawings: TableDelta<Drawing>,
    /// As in a trace, and each read alone, since a later release may add kinds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<serde_json::Value>,
}

/// Its timers are the ticks at which they run out, or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct StoredLunge {
    pilot: Option<Id>,
    state: PursuerState,
    aim: u16,
    ends_at: u64,
    ready_at: u64,
}

/// What the additions add up to.
#[derive(Debug, Default)]
pub(super) struct Added {
    lunges: Table<StoredLunge>,
    pub contest: Option<Contest>,
    pub defence: Option<Defence>,
    pub traits: Table<Traits>,
    pub gear: Table<Gear>,
    pub drawings: Table<Drawing>,
    /// Those of the last frame.
    events: Vec<serde_json::Value>,
}

impl Added {
    /// `events` are those that the first release has no form for.
    pub fn changes(&self, world: &World, events: Vec<&Event>, answers: &[BotAnswer]) -> Vec<u8> {
        let lunges = world.pursuers().iter().map(|it| (it.id.0, StoredLunge::of(it, world.tick())));
        let contest = world.round().contest.as_ref();
        let defence = world.round().defence.as_ref();
        let traits = world.field().rocks().iter().map(|rock| (rock.id.0, rock.traits));
        let gear = world.ships().iter().map(|ship| (ship.id.0, ship.gear));
        let drawings = answers.iter().map(|answer| (answer.ship.0, &answer.reply.draw));
        let drawings = drawings.filter(|(_, it)| !it.is_empty()).take(MAX_DRAWINGS);
        let additions = Additions {
            drawings: self
                .drawings
                .changes_by(drawings, |it, old| (old != Some(it)).then(|| it.clone())),
            defence: defence.filter(|_| defence != self.defence.as_ref()).cloned(),
            traits: self.traits.changes(traits.filter(|(_, it)| *it != Traits::default())),
            gear: self.gear.changes(gear.filter(|(_, it)| *it != Gear::default())),
            lunges: self.lunges.changes(lunges.filter(|(_, it)| *it != StoredLunge::default())),
            contest: contest.filter(|_| contest != self.contest.as_ref()).cloned(),
            events: events.into_iter().filter_map(|it| serde_json::to_value(it).ok()).collect(),
        };
        serde_json::to_vec(&additions).ok().filter(|json| json != b"{}").unwrap_or_default()
    }

    pub fn apply(&mut self, bytes: &[u8]) {
        let json = Some(bytes).filter(|bytes| (1..=MAX_ADDITIONS_BYTES).contains(&bytes.len()));
        let additions = json.and_then(|json| serde_json::from_slice(json).ok());
        let Additions { lunges, contest, defence, traits, gear, drawings, events } =
            additions.unwrap_or_default();
        self.traits.apply(traits);
        self.gear.apply(gear);
        self.drawings.apply(drawings);
        if self.drawings.len() > MAX_DRAWINGS {
            self.drawings = Table::default();
        }
        self.defence = defence.or(self.defence.take());
        self.lunges.apply(lunges);
        (self.contest, self.events) = (contest.or(self.contest.take()), events);
    }

    pub fn len(&self) -> usize {
        let sides = self.contest.iter().map(|it| it.first_pursuers.len() + it.converts.len());
        self.lunges.len().max(sides.sum()).max(self.gear.len())
    }

    pub fn events(&self, torus: Torus) -> impl Iterator<Item = Event> {
        let within = move |pos: Vec2| pos.clamp(Vec2::ZERO, torus.size());
        let events = self.events.iter().filter_map(|event| Event::deserialize(event).ok());
        events.filter_map(move |event| match event.kind() {
            EventKind::Lunge { pursuer, target, pos, aim } => {
                Some(Event::lunge(pursuer, target, within(pos), aim.normalize_or_zero()))
            }
            EventKind::Stun { pursuer, by, pos } => Some(Event::stun(pursuer, by, within(pos))),
            EventKind::Rescue { ship, by, pos } => Some(Event::rescue(ship, by, within(pos))),
            EventKind::Impact { rock, damage, pos } => {
                Some(Event::impact(rock, damage, within(pos)))
            }
            EventKind::Pickup { ship, pickup, item, pos } => {
                Some(Event::pickup(ship, pickup, item, within(pos)))
            }
            EventKind::Round { .. } => Some(event),
            // A frame has its own place for these.
            EventKind::Laser { .. }
            | EventKind::Break { .. }
            | EventKind::Shot { .. }
            | EventKind::Merge { .. }
            | EventKind::Smash { .. }
            | EventKind::Downed { .. }
            | EventKind::Death { .. }
            | EventKind::Spawn { .. }
            | EventKind::Jump { .. }
            | EventKind::Score { .. }
            | EventKind::End { .. } => None,
        })
    }

    pub fn show(&self, now: u64, view: &mut PursuerView) {
        let Some(&StoredLunge { pilot, state, aim, ends_at, ready_at }) =
            self.lunges.get(view.id.0)
        else {
            return;
        };
        let until = |tick: u64| u8::try_from(tick.saturating_sub(now)).unwrap_or(u8::MAX);
        let (left, ready_in, aim) = (until(ends_at), until(ready_at), Heading::from_steps(aim));
        view.set_lunge(Lunge { state, left, aim, ready_in, ..Lunge::default() });
        view.pilot = pilot;
    }
}

impl StoredLunge {
    fn of(&Pursuer { pilot, lunge, .. }: &Pursuer, now: Tick) -> StoredLunge {
        let runs_out = |left: u8| if left == 0 { 0 } else { now.0 + u64::from(left) };
        StoredLunge {
            pilot,
            state: lunge.state,
            aim: lunge.shown().map_or(0, |_| lunge.aim.steps()),
            ends_at: runs_out(lunge.left),
            ready_at: runs_out(lunge.ready_in),
        }
    }
}
