//! What flies a bot's ship: the autopilot, or another program.

use ejecta_arena::program::{BotError, Launch, Program};
use ejecta_session::Session;
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Briefing, Input, Observation, Pilot};
use ejecta_sim::ai::autopilot::{Autopilot, Skill, TICKS_PER_DECISION};

use super::BotArgs;

pub(super) struct BotController {
    autopilot: Autopilot,
    program: Option<Program>,
    /// It thinks once a turn at most, so a swarm that falls behind does less and catches up.
    pub rested: bool,
    failed: bool,
    fault: Option<BotError>,
    observation: Observation,
    input: Input,
    /// Spreads a crowd's thinking over the ticks.
    ticks: u64,
}

impl BotController {
    pub fn new(skill: Skill, number: u64) -> BotController {
        BotController {
            autopilot: Autopilot::new(skill, number),
            program: None,
            rested: true,
            failed: false,
            fault: None,
            observation: Observation::default(),
            input: Input::default(),
            ticks: number,
        }
    }

    pub fn controls(&mut self, session: &mut Session, args: &BotArgs) -> Controls {
        self.ticks += 1;
        let due = args.exec.is_some() || self.ticks.is_multiple_of(TICKS_PER_DECISION);
        let looks = due && !self.failed && std::mem::take(&mut self.rested);
        if let Some(briefing) = looks.then(|| session.briefing()).flatten() {
            match args.exec {
                Some(_) => session.observe(&mut self.observation),
                None => session.glance(&mut self.observation),
            }
            self.input = self.decide(session, &briefing, args).unwrap_or_else(|fault| {
                (self.failed, self.fault) = (true, Some(fault));
                Input::default()
            });
        }
        self.input.into()
    }

    pub fn take_fault(&mut self) -> Option<BotError> {
        self.fault.take()
    }

    fn decide(
        &mut self,
        session: &Session,
        briefing: &Briefing,
        args: &BotArgs,
    ) -> Result<Input, BotError> {
        let Some(command) = &args.exec else {
            return Ok(self.autopilot.fly(briefing, &self.observation));
        };
        let program = if let Some(program) = &mut self.program {
            program
        } else {
            let name = session.standing().map_or("", |standing| &standing.name);
            let (timeout, seed) = (args.timeout.bot_timeout, session.server().seed);
            self.program.insert(Program::start(Launch { command, name, timeout, seed, briefing })?)
        };
        program.offer(&self.observation);
        program.latest()
    }
}
