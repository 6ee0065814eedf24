//! The blocking side of a bot's three pipes. Each function here runs on a thread of its own.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};

use ejecta_shared::pilot::Input;
use ejecta_shared::text::clean_line;

use super::process_group::ProcessGroup;
use super::{Fault, GRACE};

pub(super) const MAX_ANSWER_BYTES: usize = 64 * 1024;
/// A longer line of standard error is shown in pieces.
const MAX_REMARK_BYTES: usize = 4096;
const MAX_QUOTED_CHARS: usize = 80;

/// What a [`Program`](super::Program) and its threads share.
#[derive(Debug)]
pub(super) struct Link {
    pub(super) group: ProcessGroup,
    /// Set while a question is on its way into the pipe.
    pub(super) writing: AtomicBool,
}

/// Writes each question and reads its answer, until the questions end or the bot fails.
pub(super) fn converse(
    link: &Link,
    (mut input, output): (impl Write, impl Read),
    header: &[u8],
    questions: &Receiver<Vec<u8>>,
    answers: &Sender<Result<Input, Fault>>,
) {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    // A write fails when the bot has gone. What it wrote first, or how it ended, is the better cause.
    let _ = input.write_all(header);
    for question in questions {
        link.writing.store(true, Ordering::Relaxed);
        let _ = input.write_all(&question);
        link.writing.store(false, Ordering::Relaxed);
        let answer = match read_line(&mut output, MAX_ANSWER_BYTES + 1, &mut line) {
            Ok(1..) => parse_answer(&line),
            _ => Err(link.group.exit_within(GRACE).map_or(Fault::ClosedOutput, Fault::Ended)),
        };
        let failed = answer.is_err();
        if answers.send(answer).is_err() || failed {
            break;
        }
    }
    // A bot may print as it ends, and should not die of a closed pipe for it.
    drop(input);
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

fn parse_answer(line: &[u8]) -> Result<Input, Fault> {
    if line.strip_suffix(b"\n").unwrap_or(line).len() > MAX_ANSWER_BYTES {
        return Err(Fault::EndlessLine);
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches('\u{feff}').trim();
    let nonsense = |why: &str| Fault::Nonsense {
        line: clean_line(text, MAX_QUOTED_CHARS),
        why: clean_line(why, 2 * MAX_QUOTED_CHARS),
    };
    // serde would read a list as the fields in order.
    if !text.starts_with('{') {
        return Err(nonsense("an answer is one JSON object; print the rest to standard error"));
    }
    serde_json::from_str(text).map_err(|error| nonsense(&error.to_string()))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn an_answer_may_omit_fields_add_others_and_come_from_windows() {
        let answer = parse_answer("\u{feff}{\"turn\":-0.5,\"mood\":[1]}\r\n".as_bytes());
        assert_eq!(answer.unwrap(), Input::new(0.0, -0.5, false));
    }

    #[test]
    fn anything_but_an_object_of_the_right_types_is_nonsense() {
        let lines: [&[u8]; 8] = [
            b"\n",
            b"[1,0,true,false]",
            b"null",
            b"{\"fire\":\"yes\"}",
            b"{\"turn\":NaN}",
            b"{\"turn\":1e999}",
            b"{} {}",
            b"\xff\xfe",
        ];
        for line in lines {
            assert!(matches!(parse_answer(line), Err(Fault::Nonsense { .. })), "{line:?}");
        }
    }

    #[test]
    fn standard_error_keeps_its_indentation_and_loses_its_escapes() {
        let shown = RefCell::new(Vec::new());
        let errors = [b"    ^^ \x1b[2Jhere\r\n".as_slice(), &[b'x'; MAX_REMARK_BYTES + 1]].concat();
        relay(errors.as_slice(), |line| shown.borrow_mut().push(line.to_owned()));
        assert_eq!(*shown.borrow(), ["    ^^ [2Jhere", &"x".repeat(MAX_REMARK_BYTES), "x"]);
    }
}
