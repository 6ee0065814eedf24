use std::process::ExitCode;

use clap::Parser;
use ejecta_server::cli::{Cli, conclude};

fn main() -> ExitCode {
    conclude(Cli::parse().run())
}
