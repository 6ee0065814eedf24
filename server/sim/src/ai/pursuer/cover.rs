//! How pursuers after one ship choose their goals together: greedy maximum coverage of its escapes.
//!
//! The nearest drives. When another's turn to plan comes, it rolls out the ship's escapes and the
//! courses that the others are flying, and takes the way that best covers what they leave open.

use ejecta_shared::course::{Motion, TIMEFRAME_SECONDS, TIMEFRAME_TICKS};
use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::state::{PURSUER_RADIUS, Pursuer, Ship};

use super::escape::{self, Escape, STEP_SECONDS, STEP_TIMEFRAMES, STEPS, compass};
use super::plan::{Post, REACTION_TIMEFRAMES, Role};
use super::sightline::Sightline;
use super::steering::after_burn;
use crate::world::World;

/// The most pursuers that plan together. Any that are farther from the ship hunt alone.
const MAX_MEMBERS: usize = 6;
/// The driver is the one that will be nearest to the ship in this long, if all coast.
const DRIVER_LEAD_SECONDS: f64 = 0.7;
/// Any pursuer that is this near to the ship drives too.
const POUNCE_RANGE: f64 = 100.0;
/// A pursuer may stop, or fly at top speed in one of these directions.
const WAYS: usize = 16;
/// Its post is where its way leads in this long.
const POST_SECONDS: f64 = 1.2;
/// If rocks will be on the posts of this many of its best ways, it drives.
const POST_TRIES: usize = 4;
/// It is taken to hold its way for these steps, and then to steer with this share of its thrust.
const COMMITTED_STEPS: usize = 9;
const AGILITY: f64 = 0.5;
/// About the distance between centres at a catch.
const CATCH: f64 = 20.0;
/// A ship has time to see a late cut-off coming, so reach is discounted by this much a second.
const DISCOUNT: f64 = 85.0;
/// The scale of the error in a margin: at once, and more for each second.
const DOUBT: f64 = 20.0;
const DOUBT_GROWTH: f64 = 40.0;
/// An escape that no pursuer covers this well is shown as open.
const COVERED: f64 = 0.3;
/// Weighing one step of an escape.
const STEP_WORK: usize = 2;

/// The role of `pursuer` among the `pack` that is after `ship`, and the escapes as that leaves them.
/// `None` if it hunts alone.
pub fn choose<'a>(
    world: &World,
    pursuer: &Pursuer,
    ship: &Ship,
    pack: impl Iterator<Item = &'a Pursuer>,
) -> Option<(Role, Vec<Escape>)> {
    let (torus, members) = (world.torus(), nearest(world, ship, pack));
    let rank = members.iter().position(|it| it.id == pursuer.id).filter(|_| members.len() > 1)?;
    let mut escapes = escape::roll_out(ship, &world.rules().ship);
    world.work().charge((escapes.len() * STEPS * (WAYS + members.len()) * STEP_WORK) as u64);

    let covers = |member: &Pursuer, way| {
        let reach = Reach::new(world, member, way);
        (member.id, escapes.iter().map(|escape| reach.cover(torus, escape)).collect::<Vec<_>>())
    };
    let mates = members.iter().filter(|it| it.id != pursuer.id);
    let mut shares: Vec<_> = mates.map(|mate| covers(mate, None)).collect();
    let open = |index: usize| shares.iter().map(|(_, it)| 1.0 - it[index].0).product();
    let open: Vec<f64> = (0..escapes.len()).map(open).collect();
    let drives = rank == 0 || torus.is_within(pursuer.motion.pos, ship.flight.pos, POUNCE_RANGE);
    let flank = if drives { None } else { best_way(world, pursuer, &escapes, &open) };

    shares.push(covers(pursuer, flank.map(|(way, _)| way)));
    for (index, escape) in escapes.iter_mut().enumerate() {
        let covers = shares.iter().map(|(id, it)| (it[index], *id));
        let best = covers
            .filter(|((cover, _), _)| *cover > COVERED)
            .max_by(|a, b| a.0.0.total_cmp(&b.0.0));
        escape.cut_off = best.map(|((_, step), id)| (id, escape.path[step]));
    }
    Some((flank.map_or(Role::Driver, |(_, post)| Role::Posted(post)), escapes))
}

/// The nearest to the ship first.
fn nearest<'a>(
    world: &World,
    ship: &Ship,
    pack: impl Iterator<Item = &'a Pursuer>,
) -> Vec<&'a Pursuer> {
    let soon = |motion: Motion| motion.pos + motion.vel * DRIVER_LEAD_SECONDS;
    let gap = |it: &Pursuer| world.torus().distance(soon(it.motion), soon(ship.motion()));
    let mut members: Vec<_> = pack.map(|it| (gap(it), it)).collect();
    members.sort_by(|a, b| a.0.total_cmp(&b.0));
    members.into_iter().take(MAX_MEMBERS).map(|(_, it)| it).collect()
}

/// The velocity that covers most of what is `open`, and its post. No rock will be on that post.
fn best_way(
    world: &World,
    pursuer: &Pursuer,
    escapes: &[Escape],
    open: &[f64],
) -> Option<(Vec2, Post)> {
    let rules = pursuer.pace.limits(&world.rules().pursuer);
    let gain = |way| {
        let reach = Reach::new(world, pursuer, Some(way));
        let covers = escapes.iter().map(|escape| reach.cover(world.torus(), escape).0);
        covers.zip(open).map(|(cover, open)| cover * open).sum::<f64>()
    };
    let ways = compass(WAYS).map(|way| way * rules.max_speed).chain([Vec2::ZERO]);
    let mut ways: Vec<_> = ways.map(|way| (gain(way), way)).collect();
    ways.sort_by(|a, b| b.0.total_cmp(&a.0));

    let fork = along_course(world, pursuer).nth(REACTION_TIMEFRAMES as usize - 1)?;
    let seconds = POST_SECONDS - f64::from(REACTION_TIMEFRAMES) * TIMEFRAME_SECONDS;
    ways.into_iter().take(POST_TRIES).find_map(|(_, way)| {
        let pos = after_burn(fork, way, seconds, &rules).pos;
        let (radius, wait) = (PURSUER_RADIUS, POST_SECONDS);
        let hull = Sightline { from: pos, span: Vec2::ZERO, radius, wait, seconds: 0.0 };
        let post = Post { place: Motion { pos, vel: Vec2::ZERO }, seconds: POST_SECONDS };
        hull.first_rock(world, |_| true).is_none().then_some((way, post))
    })
}

/// Its motion after each timeframe.
fn along_course(world: &World, pursuer: &Pursuer) -> impl Iterator<Item = Motion> {
    let (now, rules) = (world.tick(), pursuer.pace.limits(&world.rules().pursuer));
    (0..).scan(pursuer.motion, move |motion, timeframe| {
        let thrust = pursuer.course.thrust_at(now + timeframe * TIMEFRAME_TICKS);
        *motion = motion.after_timeframe(thrust.fraction(), &rules);
        Some(*motion)
    })
}

/// Where a pursuer can catch a ship after each step: the centre and the radius of a disc.
struct Reach([(Vec2, f64); STEPS]);

impl Reach {
    /// For one that burns to the velocity `way` as soon as it may, or else holds its course.
    fn new(world: &World, pursuer: &Pursuer, way: Option<Vec2>) -> Reach {
        let rules = pursuer.pace.limits(&world.rules().pursuer);
        let mut course =
            along_course(world, pursuer).skip(STEP_TIMEFRAMES - 1).step_by(STEP_TIMEFRAMES);
        let (mut motion, mut spread, mut radius) = (pursuer.motion, 0.0, CATCH);
        Reach(std::array::from_fn(|step| {
            if step < COMMITTED_STEPS {
                motion =
                    match way.filter(|_| step * STEP_TIMEFRAMES >= REACTION_TIMEFRAMES as usize) {
                        Some(way) => after_burn(motion, way, STEP_SECONDS, &rules),
                        None => course.next().unwrap_or(motion),
                    };
            } else {
                // The velocities in reach are a disc too. At top speed it grows on one side only.
                let share = if motion.vel.length() + spread < rules.max_speed { 1.0 } else { 0.5 };
                spread =
                    rules.max_speed.min(spread + rules.thrust * AGILITY * share * STEP_SECONDS);
                motion.vel = motion.vel.clamp_length_max(rules.max_speed - spread);
                motion.pos += motion.vel * STEP_SECONDS;
                radius += spread * STEP_SECONDS;
            }
            (motion.pos, radius - DISCOUNT * step as f64 * STEP_SECONDS)
        }))
    }

    /// How well it covers `escape`, from 0 to 1, and at which step: a sigmoid of the least margin.
    fn cover(&self, torus: Torus, escape: &Escape) -> (f64, usize) {
        let margin = |step: usize| {
            let ((centre, radius), (before, _)) = (self.0[step], self.0[step - 1]);
            let gap = torus.offset(centre, escape.path[step]);
            let back = escape.path[step - 1] - escape.path[step] - (before - centre);
            let closest = (-gap.dot(back) / back.length_squared().max(1.0)).clamp(0.0, 1.0);
            let doubt = DOUBT + DOUBT_GROWTH * step as f64 * STEP_SECONDS;
            (((gap + back * closest).length() - radius) / doubt, step)
        };
        let (least, step) =
            (1..STEPS).map(margin).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        (0.5 - 0.5 * least / (least * least + 1.0).sqrt(), step)
    }
}
