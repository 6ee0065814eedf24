//! What a campaign adds to a rock and to a ship, in its wire form.

use serde::{Deserialize, Serialize};

use super::net_event::{ITEMS, code};
use crate::defence::Gear;
use crate::rock::Traits;
use crate::state::{Item, Part, RockKind};
use crate::time::Tick;

const KINDS: [RockKind; 4] = [RockKind::Plain, RockKind::Iron, RockKind::Ice, RockKind::Volatile];
const PARTS: [Option<Part>; 4] =
    [None, Some(Part::Turret), Some(Part::Mothership), Some(Part::Parent)];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WireTraits {
    kind: u8,
    part: u8,
    armour: u16,
    impact_in: Option<u16>,
}

impl WireTraits {
    /// `None` for a plain rock.
    pub fn new(traits: &Traits, now: Tick) -> Option<WireTraits> {
        (*traits != Traits::default()).then(|| WireTraits {
            kind: code(&KINDS, &traits.kind) as u8,
            part: code(&PARTS, &traits.part) as u8,
            armour: traits.armour,
            impact_in: traits.impact_at.map(|at| span(now, at)),
        })
    }

    pub fn traits(self, now: Tick) -> Traits {
        Traits {
            kind: KINDS.get(usize::from(self.kind)).copied().unwrap_or(RockKind::Unknown),
            part: PARTS.get(usize::from(self.part)).copied().unwrap_or(Some(Part::Unknown)),
            armour: self.armour,
            impact_at: self.impact_in.map(|ticks| now + u32::from(ticks)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WireGear {
    /// With the ticks left of it.
    weapon: Option<(u8, u16)>,
    pod_age: Option<u16>,
    bonus: u8,
}

impl WireGear {
    /// `None` for a ship that has none.
    pub fn new(gear: &Gear, now: Tick) -> Option<WireGear> {
        (*gear != Gear::default()).then(|| WireGear {
            weapon: gear.weapon.map(|(item, until)| (code(&ITEMS, &item) as u8, span(now, until))),
            pod_age: gear.pod_since.map(|since| span(since, now)),
            bonus: gear.bonus,
        })
    }

    pub fn gear(self, now: Tick) -> Gear {
        let item = |code: u8| ITEMS.get(usize::from(code)).copied().unwrap_or(Item::Unknown);
        Gear {
            weapon: self.weapon.map(|(code, left)| (item(code), now + u32::from(left))),
            pod_since: self.pod_age.map(|age| Tick(now.0.saturating_sub(age.into()))),
            bonus: self.bonus,
        }
    }
}

fn span(from: Tick, to: Tick) -> u16 {
    (to - from).clamp(0, u16::MAX.into()) as u16
}
