//! An entry's standard error in one game. Of a long one, the start and the end are kept.

use std::collections::VecDeque;

const BYTES_AT_EACH_END: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Log {
    start: String,
    end: VecDeque<String>,
    end_bytes: usize,
    left_out: u64,
}

impl Log {
    pub(super) fn push(&mut self, line: &str) {
        let line = format!("{line}\n");
        if self.start.len() < BYTES_AT_EACH_END {
            return self.start.push_str(&line);
        }
        self.end_bytes += line.len();
        self.end.push_back(line);
        while self.end_bytes > BYTES_AT_EACH_END {
            self.end_bytes -= self.end.pop_front().map_or(0, |line| line.len());
            self.left_out += 1;
        }
    }

    pub(super) fn text(&self) -> String {
        let gap = (self.left_out > 0).then(|| format!("({} lines are left out)\n", self.left_out));
        [&self.start].into_iter().chain(&gap).chain(&self.end).map(String::as_str).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_keeps_its_start_and_its_end() {
        let mut log = Log::default();
        (0..100_000).for_each(|line| log.push(&line.to_string()));
        let text = log.text();
        assert!(text.starts_with("0\n1\n") && text.ends_with("99998\n99999\n"));
        assert!(text.contains("lines are left out") && text.len() < 2 * BYTES_AT_EACH_END + 50);
    }
}
