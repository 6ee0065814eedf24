//! The `ejecta-server` command.

mod admin;
mod invitation;
mod log;
mod serve;
mod terminal;

use std::path::PathBuf;

use admin::AdminArgs;
use clap::{CommandFactory, Parser, Subcommand};
use ejecta_arena::{LeagueArgs, SimArgs, TournamentArgs};
use ejecta_config::{Config, RulesArgs};
use ejecta_system::exit::{Failure, print, print_completions, printable};
use serve::ServeArgs;

const EXAMPLES: &str = "\
Examples:
  ejecta-server                                   Serve on UDP port 4747
  ejecta-server --mode classic --bots 2 --name \"Ada's rocks\"
  ejecta-server default-config > server.toml      Then edit it, and:
  ejecta-server --config server.toml
  ejecta-server admin status                      From another shell
  ejecta-server sim --bots 1 --seed 7 --record game.ejr

While it runs, type `help` for the admin's commands.";

/// The server of Ejecta, a multiplayer Asteroids, and its arena for bots
#[derive(Debug, Parser)]
#[command(name = "ejecta-server", version, args_conflicts_with_subcommands = true)]
#[command(after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: ServeArgs,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play one round with no network and no waiting, and print how it went
    #[command(
        after_help = "Examples:\n  ejecta-server sim --bots 1 --seed 7 --trace game.jsonl\n  ejecta-server sim --exec 'python3 bot.py'"
    )]
    Sim(SimArgs),
    /// Play several bots over the same seeds, and compare them
    #[command(
        after_help = "Examples:\n  ejecta-server tournament --games 50 --exec ./ada --exec ./bob"
    )]
    Tournament(TournamentArgs),
    /// Play bots against each other, rate them, and write a report
    #[command(
        after_help = "Examples:\n  ejecta-server league roster.toml --out results\n  ejecta-server league entries --out results --games 10 --sandbox ./sandbox\n  ejecta-server league --out results --rerun 1-ada-bob --trace game.jsonl"
    )]
    League(LeagueArgs),
    /// Give a command to a server that is running on this machine
    Admin(AdminArgs),
    /// Print a config with every key, its default and its limits
    #[command(after_help = "Examples:\n  ejecta-server default-config > server.toml")]
    DefaultConfig,
    /// Check a config, and name its first fault
    #[command(after_help = "Examples:\n  ejecta-server check-config server.toml")]
    CheckConfig { file: PathBuf },
    /// Print the script that completes this command in a shell
    #[command(after_help = "Examples:\n  ejecta-server completions bash > ejecta-server.bash")]
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub fn run(self) -> Result<(), Failure> {
        let Some(command) = self.command else { return self.serve.run() };
        match command {
            Command::Admin(args) => args.run(),
            Command::Sim(args) => args.run(),
            Command::Tournament(args) => args.run(),
            Command::League(args) => args.run(&crate::net::WEB_BUNDLE),
            Command::DefaultConfig => print(Config::commented_default()),
            Command::CheckConfig { file } => check_config(file),
            Command::Completions { shell } => print_completions(shell, Cli::command()),
        }
    }
}

fn check_config(file: PathBuf) -> Result<(), Failure> {
    RulesArgs { config: Some(file.clone()), ..RulesArgs::default() }.load()?;
    print(format_args!("{}: ok\n", printable(&file.to_string_lossy())))
}
