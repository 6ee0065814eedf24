//! `ejecta-server admin`: one command for a server that runs on this machine.

use std::path::PathBuf;

use ejecta_config::RulesArgs;
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use ejecta_system::exit::{Failure, print};
use ejecta_system::storage::default_data_dir;

use crate::service::admin::{Command, HELP, ask_server};
use crate::service::{Refusal, back_up};

#[derive(Debug, clap::Args)]
#[command(after_help = format!("Commands:\n  {}\n\n{EXAMPLES}", HELP.replace('\n', "\n  ")))]
pub(super) struct AdminArgs {
    /// The server's data directory [default: the user's]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The server's config, if that names its data directory
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The server's port, if several share the directory
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// A command and its argument
    #[arg(
        required = true,
        value_name = "COMMAND",
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<String>,
}

/// After the command they would be taken for part of a name.
const FLAGS: [&str; 3] = ["--data-dir", "--config", "--port"];

const EXAMPLES: &str = "\
Examples:
  ejecta-server admin status
  ejecta-server admin --data-dir /var/lib/ejecta say Back in five minutes";

impl AdminArgs {
    pub fn run(self) -> Result<(), Failure> {
        let line = self.words.join(" ").replace('\n', " ");
        let command = line.parse::<Command>();
        let is_flag = |word: &&String| FLAGS.iter().any(|flag| word.starts_with(flag));
        let flag = self
            .words
            .iter()
            .find(is_flag)
            .filter(|_| !matches!(command, Ok(Command::Say(_) | Command::Announce(_))));
        let misplaced = flag.map(|flag| {
            let flag = clean_line(flag, MAX_CHAT_CHARS);
            Failure::bad_input(format!("put `{flag}` before the command"))
        });
        match (misplaced, command) {
            (Some(misplaced), Ok(Command::Backup(_))) => Err(misplaced),
            // It may be part of a pilot's name, so it is blamed only if the command fails.
            (misplaced, command) => {
                self.send(&line, command).map_err(|failure| misplaced.unwrap_or(failure))
            }
        }
    }

    fn send(self, line: &str, command: Result<Command, Refusal>) -> Result<(), Failure> {
        let command = command.map_err(Failure::bad_input)?;
        if command == Command::Help {
            return print(format_args!("{HELP}\n"));
        }
        let file = RulesArgs { config: self.config, ..RulesArgs::default() }.load()?.server;
        let data_dir = self.data_dir.or(file.data_dir).or_else(default_data_dir);
        let data_dir =
            data_dir.ok_or_else(|| Failure::bad_input("give the server's --data-dir"))?;
        // Here, so that it has the caller's rights and working directory, and needs no server.
        if let Command::Backup(named) = &command {
            let folder = if let [_, exact] = self.words.as_slice() { exact } else { named };
            let text = back_up(&data_dir, folder.as_ref()).map_err(Failure::of)?;
            return print(format_args!("{text}\n"));
        }
        let port = self.port.or(file.bind.map(|bind| bind.port()).filter(|&port| port != 0));
        print(format_args!("{}\n", ask_server(&data_dir, port, line).map_err(Failure::of)?))
    }
}
