//! `ejecta-server` with no subcommand: a server that runs until it is told to stop.

use std::future::pending;

use ejecta_config::{Config, RulesArgs, ServerArgs};
use ejecta_system::exit::Failure;
use ejecta_system::storage::default_data_dir;
use ejecta_system::{runtime, signals};

use super::log::Log;
use super::terminal;
use crate::service::{Agones, Service, StartError};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct ServeArgs {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    server: ServerArgs,
}

impl ServeArgs {
    pub fn run(self) -> Result<(), Failure> {
        let mut config = self.rules.load()?;
        config.server = self.server.over(config.server);
        config.server.data_dir = config.server.data_dir.or_else(default_data_dir);
        let agones = config.server.agones.then(Agones::from_environment);
        let agones = agones.transpose().map_err(Failure::bad_input)?;
        let _log = Log::install(config.server.log_format).map_err(StartError::from)?;
        #[cfg(unix)]
        signals::survive_the_limit_on_files();
        let runtime = runtime().map_err(StartError::from)?;
        let served = runtime.block_on(serve(config, agones));
        // Dropping it would wait for a disk that hangs.
        runtime.shutdown_background();
        served
    }
}

impl From<StartError> for Failure {
    fn from(error: StartError) -> Failure {
        match error {
            StartError::Identity(_) | StartError::Bans(_) | StartError::Replay(_) => {
                Failure::bad_input(error)
            }
            _ => Failure::of(error),
        }
    }
}

async fn serve(config: Config, agones: Option<Agones>) -> Result<(), Failure> {
    // Before the first line of output, which a script may answer with a signal.
    let signalled = signals::stop_requested().map_err(StartError::from)?;
    let service = Service::start(config).await?;
    let contact = service.contact();
    terminal::attend(contact.clone()).map_err(StartError::from)?;

    let game_over = async {
        match agones {
            Some(agones) => agones.attend(contact.fingerprint.to_string(), contact.players).await,
            None => pending().await,
        }
    };
    let stop = async {
        tokio::select! {
            () = signalled => "the server is shutting down",
            why = game_over => why,
        }
    };
    service.run(stop).await;
    if let Some(agones) = agones {
        agones.shut_down().await;
    }
    Ok(())
}
