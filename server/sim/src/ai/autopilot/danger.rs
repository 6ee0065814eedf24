//! What may kill the ship soon, and how much a path risks. A risk is priced in seconds of play.

use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::{Vec2, direction};
use ejecta_shared::pilot::PursuerView;
use ejecta_shared::rng::Rng;
use ejecta_shared::state::{PURSUER_RADIUS, Pace};

use super::Cockpit;
use super::lunges::Lunges;
use super::manoeuvre::{LONGEST_BURN, Leg, Path};
use super::skill::Reflexes;

/// Only the most pressing are weighed, which bounds the cost of a decision.
const MAX_THREATS: usize = 24;
const MAX_HUNTERS: usize = 4;
/// Room for more threats is given back, or a thousand pilots would each hold a whole field.
const KEPT_CAPACITY: usize = 1_024;
/// A pass closer than this counts as a risk.
const BERTH: f64 = 22.0;
/// The price of a graze that is about to happen.
const GRAZE_PRICE: f64 = 8.0;
/// Passing deeper into a thing than this many berths is no worse.
const DEEPEST: f64 = 2.5;
/// A saucer may turn at any time, and so may a pursuer that hunts someone else.
const SWERVE_ROOM: f64 = 25.0;
/// It wants to be clear this many seconds before its shield fails.
const SHIELD_RESERVE: f64 = 0.3;

/// A stunned pursuer counts from this many seconds before it wakes.
const STIRRING: f64 = 0.8;
const HUNTER_BERTH: f64 = 110.0;
const HUNTER_PRICE: f64 = 40.0;
/// It cannot make straight for every place at once, so a late capture is less likely.
const HUNTER_DISCOUNT: f64 = 3.0;
/// The times at which a pursuer's reach is checked, as shares of the foresight.
const HUNTER_CHECKS: [f64; 6] = [0.12, 0.25, 0.45, 0.7, 1.0, 1.35];

/// Something that keeps its velocity, seen from the coasting ship.
#[derive(Clone, Copy, Debug)]
struct Threat {
    offset: Vec2,
    vel: Vec2,
    /// The distance between centres at which it touches the ship.
    radius: f64,
}

/// A pursuer that may be after the ship. Its velocity is not relative.
#[derive(Clone, Copy, Debug)]
struct PursuerThreat {
    offset: Vec2,
    vel: Vec2,
    pace: Pace,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Danger {
    /// Each with the gap by which it would miss the coasting ship, least first.
    threats: Vec<(f64, Threat)>,
    hunters: Vec<PursuerThreat>,
    pub lunges: Lunges,
    shielded_for: f64,
    foresight: f64,
}

impl Danger {
    pub fn survey(&mut self, cockpit: Cockpit, reflexes: &Reflexes, rng: &mut Rng) {
        let Cockpit { briefing, seen, ship, .. } = cockpit;
        self.foresight = reflexes.foresight;
        self.shielded_for = (ship.shield - SHIELD_RESERVE).max(0.0);

        let vigilant = rng.chance(reflexes.vigilance);
        self.lunges.survey(cockpit, reflexes);
        let hunting =
            || seen.pursuers.iter().filter(|it| it.aim.is_none() && it.ends_in < STIRRING);
        let is_hunter = |it: &&PursuerView| vigilant && it.target.is_none_or(|id| id == ship.id);
        self.hunters.clear();
        self.hunters.extend(hunting().filter(is_hunter).map(|it| PursuerThreat {
            offset: briefing.arena.offset(ship.pos, it.pos),
            vel: it.vel,
            pace: it.pace,
        }));
        self.hunters.sort_unstable_by(|a, b| a.offset.length().total_cmp(&b.offset.length()));
        self.hunters.truncate(MAX_HUNTERS);

        let facing = direction(ship.heading);
        let is_ahead = |pos| briefing.arena.offset(ship.pos, pos).dot(facing) > 0.0;
        let rocks = seen
            .rocks
            .iter()
            .filter(|it| vigilant || is_ahead(it.pos))
            .map(|it| (it.pos, it.vel, it.radius));
        let missiles = seen.missiles.iter().map(|it| (it.pos, it.vel, 0.0));
        let saucers = seen.saucers.iter().map(|it| (it.pos, it.vel, it.radius + SWERVE_ROOM));
        let passing = hunting().filter(|it| !is_hunter(it));
        let passing = passing.map(|it| (it.pos, it.vel, PURSUER_RADIUS + SWERVE_ROOM));
        self.threats.clear();
        rocks.chain(missiles).chain(saucers).chain(passing).for_each(|(pos, vel, radius)| {
            self.notice(cockpit, pos, vel, radius);
        });
        self.threats.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.threats.truncate(MAX_THREATS);
        self.threats.shrink_to(KEPT_CAPACITY);
        if reflexes.misjudgement > 0.0 {
            for (_, threat) in &mut self.threats {
                let error = Vec2::new(rng.between(-1.0..1.0), rng.between(-1.0..1.0));
                threat.vel += threat.vel.rotate(error) * reflexes.misjudgement;
            }
        }
    }

    /// Keeps a thing if some manoeuvre could bring the ship near it.
    fn notice(&mut self, cockpit: Cockpit, pos: Vec2, vel: Vec2, radius: f64) {
        let Cockpit { briefing, ship, .. } = cockpit;
        let vel = vel - ship.vel;
        // Of the ways round the torus, the one that matters is the shortest a little later.
        let lead = vel * (self.foresight / 3.0);
        let offset = briefing.arena.offset(ship.pos, pos + lead) - lead;
        let threat = Threat { offset, vel, radius: radius + HULL_RADIUS };

        let coasting =
            Leg { starts: 0.0, ends: self.foresight, origin: Vec2::ZERO, vel: Vec2::ZERO };
        let (time, miss_squared) = threat.closest(&coasting);
        let gap = miss_squared.sqrt() - threat.radius;
        let flat_out =
            Path { wait: 0.0, burn: LONGEST_BURN, acceleration: Vec2::X * briefing.thrust };
        let last_gap = (offset + vel * self.foresight).length() - threat.radius;
        let within_reach = |gap: f64, time: f64| gap < flat_out.at(time).x + BERTH;
        if within_reach(gap, time + LONGEST_BURN / 2.0) || within_reach(last_gap, self.foresight) {
            self.threats.push((gap, threat));
        }
    }

    /// The price of what may drift into `path`. It stops counting once past `limit`.
    pub fn of_collisions(&self, path: &Path, limit: f64) -> f64 {
        let legs = path.legs(self.shielded_for, self.foresight);
        let mut price = 0.0;
        for (_, threat) in &self.threats {
            price += legs.iter().map(|leg| self.price(threat, leg)).fold(0.0, f64::max);
            if price >= limit {
                break;
            }
        }
        price
    }

    /// The price of coming within a pursuer's reach on `path`.
    pub fn of_capture(&self, path: &Path, cockpit: Cockpit) -> f64 {
        let price = |hunter: &PursuerThreat, share: f64| {
            let time = share * self.foresight;
            let place = cockpit.ship.vel * time + path.at(time);
            let depth = (1.0 - hunter.gap(place, time, cockpit) / HUNTER_BERTH).max(0.0);
            let exposed = f64::from(time >= self.shielded_for);
            HUNTER_PRICE * exposed * depth * depth / (1.0 + HUNTER_DISCOUNT * time * time)
        };
        let worst = |hunter| HUNTER_CHECKS.iter().map(|&at| price(hunter, at)).fold(0.0, f64::max);
        self.hunters.iter().map(worst).sum::<f64>() + self.lunges.price(path, cockpit)
    }

    /// Whether something will hit the ship squarely on `path`.
    pub fn strikes_within(&self, seconds: f64, path: &Path, cockpit: Cockpit) -> bool {
        let legs = path.legs(self.shielded_for, seconds);
        self.lunges.strikes_within(seconds, path, cockpit)
            || self.threats.iter().any(|(_, threat)| {
                let core = threat.radius - HULL_RADIUS / 2.0;
                legs.iter().any(|leg| threat.closest(leg).1 < core * core)
            })
    }

    #[inline]
    fn price(&self, threat: &Threat, leg: &Leg) -> f64 {
        let (time, miss_squared) = threat.closest(leg);
        let wary = threat.radius + BERTH;
        if miss_squared >= wary * wary {
            return 0.0;
        }
        let depth = ((wary - miss_squared.sqrt()) / BERTH).min(DEEPEST);
        let inside = (threat.radius * threat.radius - miss_squared).max(0.0);
        let lead = (inside / (threat.vel - leg.vel).length_squared().max(1.0)).sqrt();
        let urgency = 1.0 - (time - lead).max(leg.starts) / self.foresight;
        GRAZE_PRICE * depth * depth * urgency * urgency
    }
}

impl Threat {
    /// When it is nearest to a ship on `leg`, and the square of that distance.
    #[inline]
    fn closest(&self, leg: &Leg) -> (f64, f64) {
        leg.closest(self.offset - leg.origin, self.vel - leg.vel)
    }
}

impl PursuerThreat {
    /// How far short of a ship at `place` it falls, if it makes straight for there for `time`.
    fn gap(&self, place: Vec2, time: f64, cockpit: Cockpit) -> f64 {
        let (arena, rules) =
            (cockpit.briefing.arena, self.pace.limits(&cockpit.briefing.rules.pursuer));
        let way = arena.offset(self.offset, place);
        let distance = way.length().max(1.0);
        let speed = self.vel.dot(way) / distance;
        let spurt = ((rules.max_speed - speed) / rules.thrust).max(0.0).min(time);
        let reach = speed * time + rules.thrust * spurt * (time - spurt / 2.0);
        distance - reach - PURSUER_RADIUS - HULL_RADIUS
    }
}
