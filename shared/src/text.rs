//! Text from users, made safe to draw, log and print.

pub const MAX_NAME_CHARS: usize = 16;
pub const MAX_CHAT_CHARS: usize = 200;
pub const MAX_PASSWORD_CHARS: usize = 128;

/// What the config file calls a mode, a difficulty or the like.
pub fn word(choice: impl serde::Serialize) -> String {
    match serde_json::to_value(choice) {
        Ok(serde_json::Value::String(word)) => word,
        _ => String::new(),
    }
}

/// One line of at most `max_chars`, with nothing that drives a terminal, hides or reorders text.
pub fn clean_line(text: &str, max_chars: usize) -> String {
    let visible: String = text.chars().filter(|&c| c.is_whitespace() || !is_invisible(c)).collect();
    let words: Vec<&str> = visible.split_whitespace().collect();
    let line: String = words.join(" ").chars().take(max_chars).collect();
    line.trim_end().to_owned()
}

/// A name that is never empty.
pub fn clean_name(name: &str) -> String {
    let name = clean_line(name, MAX_NAME_CHARS);
    if name.is_empty() { "Pilot".to_owned() } else { name }
}

/// `name`, numbered if need be so that it differs, even ignoring case, from all that are `taken`.
pub fn unique_name<'a>(name: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: std::collections::BTreeSet<String> = taken.map(str::to_lowercase).collect();
    let mut candidate = name.to_owned();
    let mut number = 1;
    while taken.contains(&candidate.to_lowercase()) {
        number += 1;
        let suffix = format!(" {number}");
        candidate = clean_line(name, MAX_NAME_CHARS - suffix.len()) + &suffix;
    }
    candidate
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}'
            | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_cannot_drive_a_terminal_or_forge_another() {
        assert_eq!(clean_line("a\x1b[2J\r\nb\u{202e}c\u{9b}\u{2028}d", 50), "a[2J bc d");
    }

    #[test]
    fn a_name_is_short_and_never_empty() {
        assert_eq!(clean_name(" \u{200b}\t"), "Pilot");
        assert_eq!(clean_name(&"Ж".repeat(99)), "Ж".repeat(MAX_NAME_CHARS));
    }

    #[test]
    fn a_taken_name_is_numbered_within_the_limit() {
        assert_eq!(unique_name("Ada", ["ada", "Ada 2"].into_iter()), "Ada 3");
        let long = "x".repeat(MAX_NAME_CHARS);
        assert_eq!(unique_name(&long, [long.as_str()].into_iter()), "xxxxxxxxxxxxxx 2");
    }
}
