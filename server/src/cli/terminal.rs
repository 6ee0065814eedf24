//! The server's terminal: its first lines, and the admin's commands.

use std::io::{self, BufRead, IsTerminal, Read};
use std::thread;
use std::time::Duration;

use ejecta_system::exit::print;

use super::invitation;
use crate::service::Contact;
use crate::service::admin::{Console, MAX_LINE_BYTES};

/// Between looks at a terminal that the shell has not given to this job.
const BACKGROUND_PAUSE: Duration = Duration::from_millis(500);

/// On a thread of its own, so that an output that is blocked or full holds up nothing else.
/// The end of the input ends only the reading of it.
pub(super) fn attend(contact: Contact) -> io::Result<()> {
    let attend = move || {
        if print(contact.banner()).is_err() {
            tracing::warn!("cannot write to standard output");
        }
        let console = contact.console.clone();
        if io::stdout().is_terminal() {
            let _ = thread::Builder::new()
                .name("invitation".into())
                .spawn(|| invitation::show(contact));
        }
        converse(&console);
    };
    thread::Builder::new().name("terminal".into()).spawn(attend).map(drop)
}

fn converse(console: &Console) {
    #[cfg(unix)]
    ejecta_system::signals::survive_reads_in_the_background();
    let mut input = io::stdin().lock();
    loop {
        match next_line(&mut input) {
            Ok(Some(line)) if line.trim().is_empty() => {}
            Ok(Some(line)) => {
                let answer =
                    console.ask(&line).unwrap_or_else(|refusal| format!("error: {refusal}"));
                let _ = print(format_args!("{answer}\n"));
            }
            Err(_) if input.is_terminal() => thread::sleep(BACKGROUND_PAUSE),
            Ok(None) | Err(_) => break,
        }
    }
}

/// The rest of an overlong line is dropped, so that it cannot pass for a command of its own.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_of_an_overlong_line_is_no_command() {
        let text = "x".repeat(MAX_LINE_BYTES as usize) + "restart\nstatus";
        let mut input = text.as_bytes();
        let lines: Vec<_> = std::iter::from_fn(|| next_line(&mut input).unwrap()).collect();
        assert_eq!(lines[1..], ["status"]);
    }
}
