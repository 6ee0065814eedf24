//! A bot's program at the controls of a solo game.

use std::time::Duration;

use ejecta_arena::program::{BotCommand, BotError, Launch, Program};
use ejecta_game::app::ExternalPilot;
use ejecta_game::connection::Connection;

pub(crate) struct ExecPilot {
    command: BotCommand,
    timeout: Duration,
    /// Started once the game has given it a ship.
    program: Option<Program>,
}

impl ExternalPilot for ExecPilot {
    fn fly(&mut self, connection: &mut Connection, seconds: f64) -> Result<(), String> {
        self.exchange(connection, seconds).map_err(|error| error.to_string())
    }

    fn has_started(&self) -> bool {
        self.program.is_some()
    }
}

impl ExecPilot {
    pub fn boxed(command: BotCommand, timeout: Duration) -> Box<dyn ExternalPilot> {
        Box::new(ExecPilot { command, timeout, program: None })
    }

    fn exchange(&mut self, connection: &mut Connection, seconds: f64) -> Result<(), BotError> {
        let answer = self.program.as_mut().map(Program::latest).transpose();
        let controls = answer.as_ref().ok().copied().flatten().unwrap_or_default().into();
        connection.set_drawing(self.program.as_ref().map(Program::drawing).unwrap_or_default());
        let tick = connection.observation().tick;
        connection.update(seconds, || controls);
        answer?;
        if let (None, Some(briefing)) = (&self.program, connection.briefing()) {
            let (command, name, timeout, seed) =
                (&self.command, &self.command.name(), self.timeout, connection.server().seed);
            self.program =
                Some(Program::start(Launch { command, name, timeout, seed, briefing: &briefing })?);
        }
        let seen = connection.observation();
        if let Some(program) =
            self.program.as_mut().filter(|_| seen.tick != tick || !seen.events.is_empty())
        {
            program.offer(seen);
        }
        Ok(())
    }
}
