//! The log, on standard error. One event is one line whatever it holds, and a reader that has
//! stopped reading costs lines, never a tick.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use ejecta_config::LogFormat;
use tracing::{Dispatch, Level};

const QUEUED_LINES: usize = 4_096;
const FLUSH_PATIENCE: Duration = Duration::from_secs(1);

enum Entry {
    Line(String),
    Flush(SyncSender<()>),
}

/// Dropping it waits a moment for the last lines to be written.
#[derive(Debug)]
pub(super) struct Log {
    queue: SyncSender<Entry>,
}

impl Log {
    /// Makes it the log of the whole process.
    pub fn install(format: LogFormat) -> io::Result<Log> {
        let (log, dispatch) = Log::onto(io::stderr(), format)?;
        tracing::dispatcher::set_global_default(dispatch).map_err(io::Error::other)?;
        Ok(log)
    }

    fn onto(out: impl Write + Send + 'static, format: LogFormat) -> io::Result<(Log, Dispatch)> {
        let (queue, entries) = sync_channel(QUEUED_LINES);
        let (sender, lost) = (queue.clone(), Arc::new(AtomicU64::new(0)));
        let counter = Arc::clone(&lost);
        let writer = move || Line { bytes: Vec::new(), queue: sender.clone(), lost: lost.clone() };
        let builder = tracing_subscriber::fmt().with_max_level(Level::INFO).with_target(false);
        let dispatch = match format {
            LogFormat::Text => builder.with_writer(writer).into(),
            LogFormat::Json => builder.json().flatten_event(true).with_writer(writer).into(),
        };
        thread::Builder::new().name("log".into()).spawn(move || drain(&entries, out, &counter))?;
        Ok((Log { queue }, dispatch))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let (done, flushed) = sync_channel(1);
        if self.queue.try_send(Entry::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(FLUSH_PATIENCE);
        }
    }
}

fn drain(entries: &Receiver<Entry>, mut out: impl Write, lost: &AtomicU64) {
    for entry in entries {
        match entry {
            // A log that cannot be written has nowhere to say so.
            Entry::Line(line) => _ = out.write_all(line.as_bytes()),
            Entry::Flush(done) => _ = done.send(()),
        }
        match lost.swap(0, Ordering::Relaxed) {
            0 => {}
            lines => tracing::warn!(lines, "the log was not read in time, and lost lines"),
        }
    }
}

/// Gathers one event, and queues it when dropped.
struct Line {
    bytes: Vec<u8>,
    queue: SyncSender<Entry>,
    lost: Arc<AtomicU64>,
}

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let mut line = String::with_capacity(self.bytes.len());
        for c in String::from_utf8_lossy(&self.bytes).trim_end().chars() {
            if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                // This escape is JSON's too.
                line += &format!("\\u{:04x}", u32::from(c));
            } else {
                line.push(c);
            }
        }
        if self.queue.try_send(Entry::Line(line + "\n")).is_err() {
            self.lost.fetch_add(1, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORGERY: &str = "x\" admin=true\r\nINFO banned\x1b[2J\u{9b}\u{2028}\u{202e}";

    fn logged(format: LogFormat) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (log, dispatch) = Log::onto(file.reopen().unwrap(), format).unwrap();
        tracing::dispatcher::with_default(&dispatch, || {
            tracing::info!(name = FORGERY, shown = %FORGERY, "joined {FORGERY}");
        });
        drop(log);
        std::fs::read_to_string(file.path()).unwrap()
    }

    #[test]
    fn a_name_cannot_forge_a_line_or_drive_a_terminal() {
        for format in [LogFormat::Text, LogFormat::Json] {
            let text = logged(format);
            assert!(
                text.strip_suffix('\n').unwrap().chars().all(|c| matches!(c, ' '..='~')),
                "{text}"
            );
        }
        assert!(logged(LogFormat::Text).contains(r#"name="x\" admin=true\r\n"#));
        let line: serde_json::Value = serde_json::from_str(&logged(LogFormat::Json)).unwrap();
        assert_eq!(line["name"], FORGERY);
    }

    #[test]
    fn a_reader_that_stops_reading_does_not_stop_the_server() {
        let (unread, pipe) = io::pipe().unwrap();
        let (log, dispatch) = Log::onto(pipe, LogFormat::Text).unwrap();
        let sent = 3 * QUEUED_LINES;
        tracing::dispatcher::with_default(&dispatch, || {
            (0..sent).for_each(|line| tracing::info!(line, "more than a pipe holds"));
        });
        drop((log, dispatch));
        let written = io::read_to_string(unread).unwrap().lines().count();
        assert!((QUEUED_LINES..sent).contains(&written), "{written}");
    }
}
