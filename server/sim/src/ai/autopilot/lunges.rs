//! What a pursuer that can lunge adds to the price of a path: the line shown, and being in its range.

use ejecta_shared::course::Motion;
use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::{Vec2, sweep};
use ejecta_shared::lunge::{DASH_LENGTH, DASH_SPEED, DASH_TICKS, start_of_line};
use ejecta_shared::pilot::{Id, PursuerState, PursuerView};
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::{TICK_SECONDS, seconds};

use super::Cockpit;
use super::gunnery::Target;
use super::manoeuvre::Path;
use super::skill::Reflexes;

const TOUCH: f64 = HULL_RADIUS + PURSUER_RADIUS;
const BERTH: f64 = 25.0;
const STRIKE_PRICE: f64 = 30.0;
const RANGE_PRICE: f64 = 3.0;
/// It looks at where it would stand toward a pursuer this many seconds from now.
const STANCE_SECONDS: f64 = 0.8;
/// The share of the price of being in range that is left where a lunge would end in a rock.
const BAITED_SHARE: f64 = 0.2;
const MAX_WATCHED: usize = 4;
/// The seconds that two shots and the gap between them take.
const TWO_SHOTS_SECONDS: f64 = 0.25 + 3.0 * TICK_SECONDS;

/// Places are measured from the ship. Velocities are not relative.
#[derive(Clone, Debug, Default)]
pub(super) struct Lunges {
    dashes: Vec<Dash>,
    /// Where each pursuer that will be ready will then be.
    poised: Vec<Vec2>,
    /// Where the near rocks will then be, and their radii.
    bait: Vec<(Vec2, f64)>,
    /// The pursuer whose wind-up two shots can still end.
    pub to_shove: Option<Id>,
}

#[derive(Clone, Copy, Debug)]
struct Dash {
    from: Vec2,
    vel: Vec2,
    starts: f64,
    ends: f64,
}

impl Lunges {
    pub fn survey(&mut self, cockpit: Cockpit, reflexes: &Reflexes) {
        let Cockpit { briefing, seen, ship, .. } = cockpit;
        self.dashes.clear();
        self.poised.clear();
        self.bait.clear();
        self.to_shove = None;
        if !briefing.rules.pursuer.lunge {
            return;
        }
        let later = |pos, vel: Vec2| briefing.arena.offset(ship.pos, pos) + vel * STANCE_SECONDS;
        for pursuer in &seen.pursuers {
            if pursuer.state == PursuerState::Hunting && pursuer.lunge_in < STANCE_SECONDS {
                self.poised.push(later(pursuer.pos, pursuer.vel));
            } else if let Some(dash) = Dash::of(pursuer, cockpit) {
                let is_aimed_here = dash.miss(&Path::default(), cockpit) < TOUCH + BERTH;
                let shoves = reflexes.fights_back && is_aimed_here && self.to_shove.is_none();
                if shoves && can_stop(pursuer, cockpit) {
                    self.to_shove = Some(pursuer.id);
                } else if dash.ends > ship.shield {
                    self.dashes.push(dash);
                }
            }
        }
        self.poised.sort_unstable_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        self.poised.truncate(MAX_WATCHED);
        if reflexes.fights_back && !self.poised.is_empty() {
            let rocks = seen.rocks.iter().map(|rock| (later(rock.pos, rock.vel), rock.radius));
            self.bait.extend(rocks.filter(|(pos, _)| pos.length() < DASH_LENGTH).take(16));
        }
    }

    pub fn price(&self, path: &Path, cockpit: Cockpit) -> f64 {
        let strike = |dash: &Dash| {
            let depth = ((TOUCH + BERTH - dash.miss(path, cockpit)) / BERTH).max(0.0);
            STRIKE_PRICE * depth * depth
        };
        let place = cockpit.ship.vel * STANCE_SECONDS + path.at(STANCE_SECONDS);
        let in_range = |&pursuer: &Vec2| {
            let way = cockpit.briefing.arena.offset(pursuer, place);
            let depth = (1.0 - way.length() / DASH_LENGTH).max(0.0);
            let line = way.normalize_or_zero() * DASH_LENGTH;
            let stops = |&(rock, radius): &(Vec2, f64)| {
                sweep::point_into_disc(place - way - rock, line, radius).is_some()
            };
            let is_baited = depth > 0.0 && self.bait.iter().any(stops);
            RANGE_PRICE * depth * if is_baited { BAITED_SHARE } else { 1.0 }
        };
        self.dashes.iter().map(strike).chain(self.poised.iter().map(in_range)).sum()
    }

    pub fn strikes_within(&self, seconds: f64, path: &Path, cockpit: Cockpit) -> bool {
        let soon = self.dashes.iter().filter(|dash| dash.starts < seconds);
        soon.map(|&dash| Dash { ends: dash.ends.min(seconds), ..dash })
            .any(|dash| dash.miss(path, cockpit) < TOUCH - HULL_RADIUS / 4.0)
    }
}

impl Dash {
    fn of(pursuer: &PursuerView, Cockpit { briefing, ship, .. }: Cockpit) -> Option<Dash> {
        let vel = pursuer.aim? * DASH_SPEED;
        let (pos, starts, lasts) = match pursuer.state {
            PursuerState::Winding => {
                let pos = start_of_line(Motion { pos: pursuer.pos, vel: pursuer.vel });
                (pos, pursuer.ends_in, seconds(DASH_TICKS))
            }
            _ => (pursuer.pos, 0.0, pursuer.ends_in),
        };
        let drift = ship.vel * starts;
        let from = briefing.arena.offset(ship.pos + drift, pos) + drift;
        Some(Dash { from, vel, starts, ends: starts + lasts })
    }

    /// The least distance between its centre and that of a ship on `path`.
    fn miss(&self, path: &Path, cockpit: Cockpit) -> f64 {
        let legs = path.legs(self.starts, self.ends);
        let misses = legs.iter().map(|leg| {
            let offset = self.from - self.vel * self.starts - leg.origin;
            leg.closest(offset, self.vel - cockpit.ship.vel - leg.vel).1
        });
        misses.fold(f64::INFINITY, f64::min).sqrt()
    }
}

/// Whether the gun can be on it in time for the hits that end its wind-up.
fn can_stop(pursuer: &PursuerView, cockpit: Cockpit) -> bool {
    let Cockpit { briefing, ship, .. } = cockpit;
    let Some(target) = Target::find(cockpit, pursuer.id) else { return false };
    let ready = (target.bearing(cockpit).turn.abs() / briefing.turn_rate).max(ship.laser_in);
    let shots = if pursuer.lunge.flinch > 0 { 2.0 * TICK_SECONDS } else { TWO_SHOTS_SECONDS };
    pursuer.state == PursuerState::Winding
        && pursuer.lunge.braced_for == 0
        && target.offset.length() < briefing.laser_range
        && ready + shots < pursuer.ends_in
}
