//! How a command speaks and ends: one plain message, and a status that tells the kind of failure.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use ejecta_config::ConfigError;

#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    /// The command could not do its job: status 1.
    pub fn of(cause: impl Display) -> Failure {
        Failure { status: 1, message: cause.to_string() }
    }

    /// A bad argument or a bad file: status 2.
    pub fn bad_input(cause: impl Display) -> Failure {
        Failure { status: 2, message: cause.to_string() }
    }
}

impl From<ConfigError> for Failure {
    fn from(error: ConfigError) -> Failure {
        Failure::bad_input(error)
    }
}

/// Writes to standard output. A reader that has gone away is no failure.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::of(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints the script that completes `command` in `shell`.
pub fn print_completions(
    shell: clap_complete::Shell,
    mut command: clap::Command,
) -> Result<(), Failure> {
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    print(String::from_utf8_lossy(&script))
}

/// What `main` returns, once any failure has been told on standard error.
pub fn conclude(result: Result<(), Failure>) -> ExitCode {
    let Err(Failure { status, message }) = result else { return ExitCode::SUCCESS };
    // With standard error closed, the status is all that can be said.
    let _ = writeln!(io::stderr(), "error: {}", printable(&message));
    ExitCode::from(status)
}

/// Keeps the spacing of a path or a command, but nothing that drives a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
