//! The blocking side of a bot's three pipes. Each function here runs on a thread of its own.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ejecta_shared::pilot::{Drawing, Input};
use ejecta_shared::text::clean_line;

use super::answer::{Answer, MAX_ANSWER_BYTES};
use super::process_group::ProcessGroup;
use super::warning::Warning;
use super::{BotCommand, Fault, GRACE, clock};

/// A longer line of standard error is shown in pieces.
const MAX_REMARK_BYTES: usize = 4096;

/// What a [`Program`](super::Program) and its threads share.
pub(super) struct Pipes {
    pub(super) group: ProcessGroup,
    pub(super) name: String,
    pub(super) command: BotCommand,
    pub(super) show: Box<dyn Fn(&str) + Send + Sync>,
    /// When each line that is still being shown began to be.
    pub(super) showing: Mutex<Vec<Instant>>,
    /// Set while a question is on its way into the pipe.
    pub(super) writing: AtomicBool,
    /// Set once it has written a line that was not asked for.
    pub(super) ahead: AtomicBool,
    /// Set if it outstayed its grace.
    pub(super) killed: AtomicBool,
    /// That of the newest answer.
    pub(super) drawing: Mutex<Drawing>,
}

impl Pipes {
    pub(super) fn say(&self, line: &str) {
        let began = Instant::now();
        self.showing().push(began);
        (self.show)(line);
        self.showing().retain(|&other| other != began);
    }

    pub(super) fn warn(&self, warning: &Warning) {
        if self.command.warned.is_first(warning) {
            self.say(&format!("warning: bot {} ({}) {warning}", self.name, self.command));
        }
    }

    /// Whether our own standard error is not being read, which holds up a bot that prints.
    pub(super) fn is_held_up(&self) -> bool {
        self.showing().iter().any(|began| began.elapsed() > clock::LONGEST_GAP)
    }

    fn showing(&self) -> MutexGuard<'_, Vec<Instant>> {
        self.showing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note_extra_line(&self) {
        if !self.ahead.swap(true, Ordering::Relaxed) {
            self.warn(&Warning::ExtraLines);
        }
    }
}

/// Writes each question and reads its answer, until the questions end or the bot fails.
pub(super) fn converse(
    link: &Pipes,
    (mut input, output): (impl Write, impl Read),
    header: &[u8],
    questions: &Receiver<Vec<u8>>,
    answers: &Sender<(Result<Input, Fault>, Duration)>,
) {
    let mut output = BufReader::new(output);
    let (mut line, mut failed) = (Vec::new(), false);
    let mut drawing_bytes = link.command.drawing_bytes.unwrap_or(usize::MAX);
    // A write fails when the bot has gone. What it wrote first, or how it ended, is the better cause.
    let _ = input.write_all(header);
    for question in questions {
        let unasked = !output.buffer().is_empty();
        link.writing.store(true, Ordering::Relaxed);
        let _ = input.write_all(&question);
        link.writing.store(false, Ordering::Relaxed);
        let answer = match read_line(&mut output, MAX_ANSWER_BYTES + 1, &mut line) {
            Ok(1..) => Answer::parse(&line),
            _ => Err(link.group.exit_within(GRACE).map_or(Fault::ClosedOutput, Fault::Ended)),
        };
        failed = answer.is_err();
        if unasked && !failed {
            link.note_extra_line();
        }
        let answer = answer.map(|mut answer| {
            answer.warnings().for_each(|warning| link.warn(&warning));
            if !answer.drawing.is_empty() {
                drawing_bytes = drawing_bytes.saturating_sub(line.len());
                if drawing_bytes == 0 {
                    link.warn(&Warning::TooMuchDrawn);
                    answer.drawing = Drawing::default();
                }
            }
            *link.drawing.lock().unwrap_or_else(PoisonError::into_inner) = answer.drawing;
            answer.input
        });
        if answers.send((answer, clock::now())).is_err() || failed {
            break;
        }
    }
    drop(input);
    // Extra lines that came one at a time show only now, as answers that are left over.
    while !failed && matches!(read_line(&mut output, MAX_ANSWER_BYTES, &mut line), Ok(1..)) {
        if Answer::parse(&line).is_ok_and(|answer| answer.is_meant_as_one()) {
            link.note_extra_line();
            break;
        }
    }
    // A bot may print as it ends, and should not die of a closed pipe for it.
    let _ = io::copy(&mut output, &mut io::sink());
}

/// Hands on each line of standard error, with its spacing but nothing that drives a terminal.
pub(super) fn relay(errors: impl Read, show: impl Fn(&str)) {
    let mut errors = BufReader::new(errors);
    let mut line = Vec::new();
    while let Ok(1..) = read_line(&mut errors, MAX_REMARK_BYTES, &mut line) {
        let text = String::from_utf8_lossy(&line);
        let words: Vec<String> =
            text.split([' ', '\t']).map(|word| clean_line(word, MAX_REMARK_BYTES)).collect();
        show(&words.join(" "));
    }
}

fn read_line(from: &mut impl BufRead, limit: usize, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    from.take(limit as u64).read_until(b'\n', line)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn standard_error_keeps_its_indentation_and_loses_its_escapes() {
        let shown = RefCell::new(Vec::new());
        let errors = [b"    ^^ \x1b[2Jhere\r\n".as_slice(), &[b'x'; MAX_REMARK_BYTES + 1]].concat();
        relay(errors.as_slice(), |line| shown.borrow_mut().push(line.to_owned()));
        assert_eq!(*shown.borrow(), ["    ^^ [2Jhere", &"x".repeat(MAX_REMARK_BYTES), "x"]);
    }
}
