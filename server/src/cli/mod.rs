//! The `ejecta-server` command.

mod exit;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

pub use exit::{Failure, conclude, print, print_completions};

use crate::config::{Config, RulesArgs};
use crate::headless::{SimArgs, TournamentArgs};

/// The server of Ejecta, a multiplayer Asteroids, and its arena for bots
#[derive(Debug, Parser)]
#[command(name = "ejecta-server", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play one round with no network and no waiting, and print how it went
    Sim(SimArgs),
    /// Play several bots over the same seeds, and compare them
    Tournament(TournamentArgs),
    /// Print a config with every key, its default and its limits
    DefaultConfig,
    /// Check a config, and name its first fault
    CheckConfig { file: PathBuf },
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub fn run(self) -> Result<(), Failure> {
        match self.command {
            Command::Sim(args) => args.run(),
            Command::Tournament(args) => args.run(),
            Command::DefaultConfig => print(Config::commented_default()),
            Command::CheckConfig { file } => check_config(file),
            Command::Completions { shell } => print_completions(shell, Cli::command()),
        }
    }
}

fn check_config(file: PathBuf) -> Result<(), Failure> {
    RulesArgs { config: Some(file.clone()), ..RulesArgs::default() }.load()?;
    print(format_args!("{}: ok\n", file.display()))
}
