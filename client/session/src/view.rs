//! The arena at one instant, for a screen or for a bot.

use ejecta_shared::pilot::{Event, Observation, ShipView};
use ejecta_shared::time::Tick;

use crate::client_world::ClientWorld;
use crate::clock::RenderTime;
use crate::match_info::MatchInfo;
use crate::scene::{Blip, Round, Scene};

impl ClientWorld {
    pub(crate) fn observe(
        &mut self,
        at: RenderTime,
        reach: Option<f64>,
        info: &MatchInfo,
        into: &mut Observation,
    ) {
        let at = if self.you.is_some() { RenderTime { others: at.predicted, ..at } } else { at };
        self.drawn_at = at;
        into.clock = info.contest.as_ref().map(|contest| contest.clock(self.tick()));
        (into.tick, into.wave) = (self.tick().0, info.round.wave);
        let within = reach.map(|radius| (self.own.flight().pos, radius));
        self.field.observe(self.rules.torus(), at.predicted, within, into);
        self.pursuers.observe(at.predicted, &self.rules, &mut into.pursuers);

        into.ships.clear();
        into.ships.extend(self.ships.observe(&self.rules, at.others));
        if let Some(you) = self.you {
            let mut own = ShipView::default();
            own.id = you;
            self.own.show(at.predicted, &self.rules, &mut own);
            into.ships.insert(into.ships.partition_point(|ship| ship.id < you), own);
        }
        for ship in &mut into.ships {
            if let Some(entry) = info.entry(ship.id) {
                (ship.name, ship.score, ship.lives) =
                    (entry.name.clone(), entry.tally.score, entry.tally.lives);
            }
        }

        into.set_defence(info.defence.as_deref(), self.rules.torus());

        // Where a jump ends is known only once the snapshot that reported it has been applied.
        for event in &mut self.events {
            if let Event::Jump { ship, to, .. } = event {
                *to = into.ship(*ship).map_or(*to, |ship| ship.pos);
            }
        }
        into.events.clear();
        into.events.append(&mut self.events);
    }

    /// All of a scene but its world, which is already there, and the AI overlay.
    pub(crate) fn frame(&mut self, info: &MatchInfo, scene: &mut Scene) {
        let followed = self.following.or(self.you);
        let ship =
            scene.world.ships.iter().find(|ship| Some(ship.id) == followed).map(|ship| ship.pos);
        let pursuer = || {
            scene.world.pursuers.iter().find(|pursuer| Some(pursuer.id) == followed).map(|p| p.pos)
        };
        self.focus = ship.or_else(pursuer).unwrap_or(self.focus);
        let followed = if self.flies_pursuer() { self.you } else { followed };
        (scene.rules, scene.you, scene.followed, scene.focus) =
            (self.rules.clone(), self.you, followed, self.focus);

        let (round, now) = (info.round, self.tick());
        let until = |tick: Tick| tick.seconds_since(now).max(0.0);
        scene.round = Round {
            outcome: round.outcome,
            seconds: round.ended.unwrap_or(now).seconds_since(round.started).max(0.0),
            rocks_left: info.rocks_left,
            cleared: info.cleared.map(|hundredths| f32::from(hundredths.min(100)) / 100.0),
            pursuer_in: round.pursuer_at.map(until),
            next_round_in: round.next_round_at.map(until),
        };
        scene.contest.clone_from(&info.contest);
        scene.defence.clone_from(&info.defence);
        scene.objective = info.objective.clone();
        scene.spectators = info.spectators.clone();
        scene.roster.clear();
        scene.roster.extend(info.roster().cloned());
        scene.radar.clear();
        let torus = self.rules.torus();
        let blips = info.radar.iter();
        scene.radar.extend(blips.map(|blip| Blip {
            id: blip.id,
            kind: blip.kind,
            pos: blip.pos(torus),
        }));
    }
}
