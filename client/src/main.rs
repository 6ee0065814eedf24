use std::process::ExitCode;

use clap::Parser;
use ejecta::cli::Cli;
use ejecta_system::exit::conclude;

fn main() -> ExitCode {
    conclude(Cli::parse().run())
}
