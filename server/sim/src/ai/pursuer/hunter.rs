//! One pursuer's AI: when it plans, and what it goes for.

use ejecta_shared::course::{Course, Motion, TIMEFRAME_SECONDS, TIMEFRAME_TICKS};
use ejecta_shared::flight::{Axis, Flight};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::lunge;
use ejecta_shared::pilot::Event;
use ejecta_shared::rng::Rng;
use ejecta_shared::rock::Rock;
use ejecta_shared::rules::{Planner, Prediction};
use ejecta_shared::state::{Id, PURSUER_RADIUS, Pursuer, Ship};
use ejecta_shared::time::{TICK_SECONDS, Tick, seconds, ticks};

use super::detour::Detour;
use super::gun::PursuerGun;
use super::hazards;
use super::plan::{self, Mark, Plan, PlannerBuffers, REACTION_TIMEFRAMES, Request, Role};
use super::sightline::Sightline;
use super::tree::Tree;
use crate::ai::autopilot::Skill;
use crate::world::{Budget, Shot, World};

/// No pursuer plans more often.
pub const LEAST_GAP_TICKS: u32 = ticks(0.1);
/// The gap after a plan that no rock delays, and after any other.
const SETTLED_GAP_TICKS: u32 = ticks(0.5);
const UNSETTLED_GAP_TICKS: u32 = ticks(0.2);
/// A pursuer earns `pursuer.effort` steps in this long, so planning more often costs no more.
const EFFORT_TICKS: u32 = ticks(0.3);
/// A target that is this far from where it would have drifted, or this much faster, has moved.
const SURPRISE: f64 = 1.0;
/// A change to the field this far beyond the pursuer's reach may still cross its path.
const NEWS_MARGIN: f64 = 150.0;
/// A ship that has not thrust, or not turned, for this long is taken to stay that way.
const RESTLESS_SECONDS: f64 = 3.0;
/// A plan that loses this share of its timeframes to the rocks is getting nowhere.
const STALLED_SHARE: f64 = 0.6;
const STALL_TICKS: u32 = ticks(1.0);
/// A classic path is nearly used up when it has this many timeframes left.
const CLASSIC_RESERVE: u32 = 16;

#[derive(Clone, Debug, Default)]
pub struct Hunter {
    pub id: Id,
    pub target: Option<Id>,
    /// The rock that it guards from its target.
    pub ward: Option<Id>,
    pub skill: Skill,
    pub tree: Tree,
    pub goal: Option<Vec2>,
    last: Option<LastPlan>,
    /// The field has changed somewhere since it last looked.
    rumour: bool,
    /// The field has changed near its path.
    news: bool,
    target_was: Option<Flight>,
    /// As its change of velocity shows it.
    target_thrust: Vec2,
    target_thrust_at: Option<Tick>,
    target_turned_at: Option<Tick>,
    stalled_since: Option<Tick>,
    detour: Option<Detour>,
    gunner: PursuerGun,
}

#[derive(Clone, Copy, Debug)]
struct LastPlan {
    at: Tick,
    target: Option<(Id, Motion)>,
    expires_at: Tick,
}

impl Hunter {
    pub fn new(id: Id, skill: Skill) -> Hunter {
        Hunter { id, skill, ..Hunter::default() }
    }

    pub fn hunt(&mut self, target: Option<Id>) {
        if target != self.target {
            self.target = target;
            (self.target_was, self.target_thrust_at, self.target_turned_at) = (None, None, None);
            (self.stalled_since, self.detour) = (None, None);
        }
    }

    /// Notes what the last step did. Call it every tick.
    pub fn watch(&mut self, world: &World, pursuer: &Pursuer, field_changed: bool) {
        if let Some(ship) = self.ship(world) {
            let now = Some(world.tick());
            if let Some(before) = self.target_was.replace(ship.flight) {
                self.target_thrust = (ship.flight.vel - before.vel) / TICK_SECONDS;
                self.target_thrust_at =
                    if before.vel == ship.flight.vel { self.target_thrust_at } else { now };
                self.target_turned_at =
                    if before.heading == ship.flight.heading { self.target_turned_at } else { now };
            }
        }
        if !field_changed {
            return;
        }
        self.rumour = true;
        for event in world.events() {
            match *event {
                Event::Break { pos, .. } => {
                    self.news = self.news
                        || world.torus().distance(pos, pursuer.motion.pos)
                            < earshot(world, pursuer);
                }
                Event::Smash { pursuer, .. } if pursuer == self.id => self.detour = None,
                _ => {}
            }
        }
    }

    pub fn wants_to_plan(&mut self, world: &World, pursuer: &Pursuer) -> bool {
        let (now, Some(last)) = (world.tick(), self.last) else { return true };
        if now < last.at + LEAST_GAP_TICKS.max(self.skill.instincts().plan_ticks) {
            return false;
        }
        if std::mem::take(&mut self.rumour) {
            world.field().near_while(pursuer.motion.pos, earshot(world, pursuer), |rock, _| {
                self.news |= rock.trajectory.start > last.at;
                !self.news
            });
        }
        let surprised = self.ship(world).zip(last.target).is_some_and(|(ship, (_, then))| {
            let drifted = then.pos + then.vel * now.seconds_since(last.at);
            let off_course = world.torus().offset(drifted, ship.flight.pos).length_squared();
            off_course.max(then.vel.distance_squared(ship.flight.vel)) > SURPRISE * SURPRISE
        });
        last.expires_at <= now
            || self.news
            || self.target != last.target.map(|(id, _)| id)
            || (surprised && world.rules().pursuer.planner != Planner::Classic)
    }

    pub fn plan(
        &mut self,
        world: &World,
        pursuer: &Pursuer,
        role: Role,
        workshop: &mut PlannerBuffers,
        rng: &mut Rng,
    ) -> Plan {
        let (now, pos) = (world.tick(), pursuer.motion.pos);
        let rules = &pursuer.pace.limits(&world.rules().pursuer);
        let ship = self.ship(world);
        let mark =
            ship.map_or(Mark::Nothing, |ship| self.mark(world, pos, ship, role, workshop.budget));
        let own_mark = self.wall_to_shoot(world, pos);
        let rams =
            self.detour.as_ref().is_some_and(|detour| detour.is_hopeless(now)) && !rules.armed;
        let waited =
            self.last.map_or(i64::MAX, |last| now - last.at).min(UNSETTLED_GAP_TICKS.into());
        let request = Request {
            world,
            pursuer,
            rules,
            planner: if rams { Planner::Straight } else { rules.planner },
            mark,
            hazards: &hazards::near(world, pos, own_mark, workshop.budget),
            budget: plan::effort(world) * waited as u32 / EFFORT_TICKS,
        };
        let plan = request.plan(workshop, &mut self.tree, rng);

        let horizon = f64::from(rules.depth) * TIMEFRAME_SECONDS;
        let stalled = plan.delay.is_some_and(|delay| delay > horizon * STALLED_SHARE);
        self.stalled_since = self.stalled_since.or(Some(now)).filter(|_| stalled);
        self.goal = plan.goal.map(|goal| world.torus().wrap(goal));
        let target = ship.map(|ship| (ship.id, ship.motion()));
        self.last = Some(LastPlan { at: now, target, expires_at: self.expiry(world, &plan) });
        (self.rumour, self.news) = (false, false);
        plan
    }

    /// Its plan is void, since something else has moved the pursuer.
    pub fn stand_by(&mut self) {
        (self.last, self.goal, self.stalled_since) = (None, None, None);
    }

    /// The way to lunge, if the intercept is good and the line is clear.
    pub fn lunge(&self, world: &World, pursuer: &Pursuer) -> Option<Vec2> {
        let ship = self.ship(world).filter(|ship| !ship.link.misses_lunges)?;
        let (instincts, wind_up) =
            (self.skill.instincts(), world.wind_up_ticks(pursuer.motion.pos));
        let mut quarry = ship.motion();
        let time = seconds(wind_up + lunge::DASH_TICKS / 2);
        quarry.pos += self.target_thrust * (instincts.lead * time * time / 2.0);
        let hit = lunge::intercept(world.torus(), pursuer.motion, quarry, wind_up)?;
        let span = hit.meeting(Vec2::ZERO);
        let line = Sightline {
            from: lunge::start_of_line(pursuer.motion),
            span,
            radius: PURSUER_RADIUS,
            wait: seconds(wind_up),
            seconds: hit.seconds,
        };
        let is_clear = || !instincts.sees_rocks || line.first_rock(world, |_| true).is_none();
        (span.length() <= instincts.reach && is_clear()).then(|| hit.direction())
    }

    /// `course` is the one that the pursuer is about to fly.
    pub fn fire(&mut self, world: &World, pursuer: &Pursuer, course: &Course) -> Option<Shot> {
        let ship = self.ship(world).filter(|_| self.gunner.is_ready(world.tick()))?;
        let mut from = pursuer.motion;
        from.steer(course.thrust_at(world.tick()), &world.rules().pursuer);
        self.gunner.fire(world, (pursuer, from), ship, self.wall_to_shoot(world, from.pos))
    }

    fn ship<'a>(&self, world: &'a World) -> Option<&'a Ship> {
        world.ship(self.target?)
    }

    fn mark<'a>(
        &mut self,
        world: &World,
        pos: Vec2,
        ship: &'a Ship,
        role: Role,
        budget: Budget,
    ) -> Mark<'a> {
        let post = if let Role::Posted(post) = role { Some(post) } else { None };
        let (now, goal) = (world.tick(), post.map_or(ship.flight.pos, |post| post.place.pos));
        self.detour.take_if(|detour| detour.is_over(world, pos, goal));
        if self.detour.is_none() && self.stalled_since.is_some_and(|at| at + STALL_TICKS <= now) {
            self.detour = Detour::begin(world, pos, goal);
        }
        if let Some(detour) = &mut self.detour {
            detour.survey(world, pos, goal, budget);
            if let Some(waypoint) = detour.waypoint(world, pos) {
                return Mark::Waypoint(waypoint);
            }
        }
        if let Some(post) = post {
            return Mark::Post(post);
        }
        let restlessness = |since: Option<Tick>| {
            since.map_or(0.0, |at| (1.0 - now.seconds_since(at) / RESTLESS_SECONDS).max(0.0))
        };
        let reach = world.rules().pursuer.predict == Prediction::Reach && self.skill == Skill::Ace;
        Mark::Ship {
            ship,
            restlessness: restlessness(self.target_thrust_at.filter(|_| reach)),
            keeps_heading: restlessness(self.target_turned_at) == 0.0,
            throttle: self.throttle(world, ship),
            is_driven: reach && matches!(role, Role::Driver),
        }
    }

    /// A pack goes by what it can see, and never by the pilot's input.
    fn throttle(&self, world: &World, ship: &Ship) -> f64 {
        if !world.rules().pursuer.pack {
            return ship.controls.thrust.value();
        }
        let forward = self.target_thrust.dot(ship.flight.heading.direction());
        Axis::new(forward / world.rules().ship.thrust).value()
    }

    fn wall_to_shoot<'a>(&self, world: &'a World, pos: Vec2) -> Option<&'a Rock> {
        let detour =
            self.detour.as_ref().filter(|it| it.is_shut() && world.rules().pursuer.armed)?;
        detour.obstacle(world, pos, self.ship(world)?.flight.pos)
    }

    /// When to plan again if nothing happens.
    fn expiry(&self, world: &World, plan: &Plan) -> Tick {
        let (now, rules) = (world.tick(), &world.rules().pursuer);
        let left = |timeframes: u32| {
            let flown = (plan.course.thrusts.len() as u32).saturating_sub(timeframes);
            plan.course.start + flown * TIMEFRAME_TICKS
        };
        let gap = match (plan.delay, &self.detour) {
            _ if rules.planner == Planner::Classic => return left(CLASSIC_RESERVE),
            (Some(f64::INFINITY), _) => LEAST_GAP_TICKS,
            (_, Some(detour)) if detour.is_surveying() => LEAST_GAP_TICKS,
            (None, None) if !rules.pack => SETTLED_GAP_TICKS,
            _ => UNSETTLED_GAP_TICKS,
        };
        left(REACTION_TIMEFRAMES + 1).min(now + gap.min(rules.depth * TIMEFRAME_TICKS / 2))
    }
}

/// How far from a pursuer a change to the field matters to it.
fn earshot(world: &World, pursuer: &Pursuer) -> f64 {
    let rules = &world.rules().pursuer;
    let speed = if rules.hunger { pursuer.pace.limits(rules).max_speed } else { rules.max_speed };
    speed * f64::from(rules.depth) * TIMEFRAME_SECONDS + NEWS_MARGIN
}
