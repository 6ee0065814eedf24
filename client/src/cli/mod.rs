//! The `ejecta` command.

mod games;

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use clap::{CommandFactory, Parser, Subcommand};
use ejecta_game::app::Opening;
use ejecta_game::profile::Profile;
use ejecta_system::exit::{Failure, print_completions};
use ejecta_system::{replay_file, storage};

use self::games::{HostArgs, JoinArgs, PlayArgs};
use crate::desktop::Files;
use crate::swarm::{self, BotArgs};
use crate::window;

const EXAMPLES: &str = "\
With no command, it opens the title screen, from which everything can be done.

Examples:
  ejecta play --mode classic        a solo game, at once
  ejecta party                      gather friends in the hangar, then play
  ejecta join 192.168.1.20          join them
  ejecta watch                      see the last solo game again
  ejecta bot localhost --count 3    send three bots into a game";
const PARTY_EXAMPLES: &str = "\
Examples:
  ejecta party
  ejecta party --map-port --password secret";
const HOST_EXAMPLES: &str = "\
Examples:
  ejecta host
  ejecta host --bots 2 --password secret
  ejecta host --bind 0.0.0.0:5000 --set arena.width=4800";
const BOT_EXAMPLES: &str = "\
Examples:
  ejecta bot localhost --count 8 --seconds 60 --json
  ejecta bot localhost --count 32 --rooms 4
  ejecta bot mars.example --exec 'python3 bot.py'";

/// Ejecta, a multiplayer Asteroids with saucers that lead their shots and a pursuer that plans
#[derive(Debug, Parser)]
#[command(name = "ejecta", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Go straight into a solo game, or watch a bot fly one
    Play(PlayArgs),
    /// Host an evening: friends gather in the hangar, and play match after match
    #[command(after_help = PARTY_EXAMPLES)]
    Party(HostArgs),
    /// Play at once, and let others join
    #[command(after_help = HOST_EXAMPLES)]
    Host(HostArgs),
    /// Join a game
    Join(JoinArgs),
    /// Watch a replay
    #[command(after_help = "Examples:\n  ejecta watch\n  ejecta watch game.ejr")]
    Watch {
        /// With none, the last solo game
        file: Option<PathBuf>,
    },
    /// Fly bots in a game over the network, with no window
    #[command(after_help = BOT_EXAMPLES)]
    Bot(BotArgs),
    /// Print the script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(ejecta completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub fn run(self) -> Result<(), Failure> {
        match self.command {
            None => in_window(|_| Ok(Opening::Title)),
            Some(Command::Play(args)) => in_window(|profile| args.opening(profile)),
            Some(Command::Party(args)) => in_window(|profile| args.opening(profile, true)),
            Some(Command::Host(args)) => in_window(|profile| args.opening(profile, false)),
            Some(Command::Join(args)) => in_window(|profile| args.opening(profile)),
            Some(Command::Watch { file }) => in_window(|profile| watch(file, profile)),
            Some(Command::Bot(args)) => swarm::run(args),
            Some(Command::Completions { shell }) => print_completions(shell, Cli::command()),
        }
    }
}

/// Whatever can be found wrong with the arguments is, before a window opens.
fn in_window(opening: impl FnOnce(&Profile) -> Result<Opening, Failure>) -> Result<(), Failure> {
    let no_home = || Failure::of("cannot find a home folder for settings and scores: set HOME");
    let folders = storage::user_folders().ok_or_else(no_home)?;
    let files = Rc::new(Files::default());
    let profile = Profile::open(files.clone(), folders.config_dir(), folders.data_dir());
    for error in &profile.errors {
        // The window says it too, but there may never be one.
        let _ = writeln!(std::io::stderr(), "warning: {error}");
    }
    let opening = opening(&profile)?;
    window::run(files, profile, opening)
}

fn watch(file: Option<PathBuf>, profile: &Profile) -> Result<Opening, Failure> {
    let last = Some(profile.last_replay()).filter(|last| last.exists());
    let none_yet =
        || Failure::bad_input("no solo game has been kept yet: play one, or name a replay");
    let replay =
        replay_file::open(&file.or(last).ok_or_else(none_yet)?).map_err(Failure::bad_input)?;
    Ok(Opening::Watch(Box::new(replay)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_and_each_of_them_parses() {
        let cli = Cli::command();
        cli.clone().debug_assert();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains("Example"), "{} has none", command.get_name());
            for line in help.lines().filter_map(|line| line.strip_prefix("  ejecta ")) {
                let words = shlex::split(line.split("  ").next().unwrap()).unwrap();
                let parsed = Cli::try_parse_from(["ejecta".to_owned()].into_iter().chain(words));
                assert!(parsed.is_ok(), "{line}: {parsed:?}");
            }
        }
    }
}
