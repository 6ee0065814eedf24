//! `sim`, `tournament` and `league` through the real binary, with bots written for `sh`; and a bot in Rust.

#![cfg(test)]

#[cfg(unix)]
mod exec;
mod formats;
#[cfg(unix)]
mod interrupted;
#[cfg(unix)]
mod league;
mod offered;
mod sim;
mod tournament;

use std::process::{Command, Output};

use serde_json::Value;

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ejecta-server"));
    command.args(shlex::split(line).unwrap());
    #[cfg(unix)]
    #[expect(unsafe_code, reason = "the tests may run under nohup, or as a background job")]
    // SAFETY: `signal` may be called between fork and exec, and installs no handler here.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    command
}

fn run(line: &str) -> Output {
    command(line).output().unwrap()
}

/// The standard output of a command that must succeed.
#[track_caller]
fn output_of(line: &str) -> String {
    let output = run(line);
    assert!(output.status.success(), "{line}: {}", errors(&output));
    String::from_utf8(output.stdout).unwrap()
}

fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn json_lines(text: impl AsRef<[u8]>) -> Vec<Value> {
    let text = std::str::from_utf8(text.as_ref()).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events(observations: &[Value]) -> Vec<&Value> {
    observations.iter().filter_map(|line| line["events"].as_array()).flatten().collect()
}

fn quoted(path: &std::path::Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// An `--exec` flag.
#[cfg(unix)]
fn bot(script: &str) -> String {
    let command = shlex::try_join(["sh", "-c", script]).unwrap();
    format!("--exec {}", shlex::try_quote(&command).unwrap())
}

#[cfg(unix)]
const SPINNER: &str = r#"read -r h; while read -r o; do echo '{"turn":1,"fire":true}'; done"#;
