//! Text from users, made safe to draw, log and print.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_security::general_security_profile::IdentifierType;
use unicode_security::{GeneralSecurityProfile, skeleton};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

pub const MAX_NAME_CHARS: usize = 16;
pub const MAX_SERVER_NAME_CHARS: usize = 40;
pub const MAX_CHAT_CHARS: usize = 200;
pub const MAX_PASSWORD_CHARS: usize = 128;

/// The empty Braille cell and the null notehead. Unicode has no property for a symbol with no ink.
const BLANK_SYMBOLS: [char; 2] = ['\u{2800}', '\u{1d159}'];

/// `text`, if it is a link to a page that can be printed and shown as it is.
pub fn link(text: &str) -> Option<&str> {
    let text = text.trim();
    let rest = text.strip_prefix("http://").or_else(|| text.strip_prefix("https://"))?;
    let has_host = rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '[');
    (has_host && text.len() <= MAX_CHAT_CHARS && text.bytes().all(|byte| byte.is_ascii_graphic()))
        .then_some(text)
}

/// What the config file calls a mode, a difficulty or the like.
pub fn word(choice: impl serde::Serialize) -> String {
    match serde_json::to_value(choice) {
        Ok(serde_json::Value::String(word)) => word,
        _ => String::new(),
    }
}

/// One line of at most `max_chars`, with nothing that drives a terminal, hides or reorders text.
pub fn clean_line(text: &str, max_chars: usize) -> String {
    let mut visible = String::new();
    for cluster in text.replace(BLANK_SYMBOLS, " ").graphemes(true) {
        // Emoji and many scripts are spelt with joiners and variation selectors. ASCII is not.
        let is_shaped = cluster.chars().any(|c| !c.is_ascii() && !is_invisible(c));
        visible.extend(
            cluster.chars().filter(|&c| is_shaped || c.is_whitespace() || !is_invisible(c)),
        );
    }
    let line = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((limit, _)) = line.char_indices().nth(max_chars) else { return line };
    let starts = line.grapheme_indices(true).map(|(start, _)| start);
    let end = starts.take_while(|&start| start <= limit).last().filter(|&start| start > 0);
    line[..end.unwrap_or(limit)].trim_end().to_owned()
}

/// A name in NFC that is never blank.
pub fn clean_name(name: &str) -> String {
    let composed: String = clean_line(name, MAX_CHAT_CHARS).nfc().collect();
    let name = clean_line(&composed, MAX_NAME_CHARS);
    let has_ink = |c: char| {
        !c.is_whitespace()
            && !is_invisible(c)
            && c.general_category_group() != GeneralCategoryGroup::Mark
    };
    if name.chars().any(has_ink) { name } else { "Pilot".to_owned() }
}

/// How a name looks, by the confusable skeletons of UTS #39.
#[derive(Clone, Debug)]
pub struct NameKey {
    // `BILL` meets `Bill` only if case goes first, and `BiII` only if it goes last.
    case_first: String,
    case_last: String,
}

impl NameKey {
    pub fn of(name: &str) -> NameKey {
        let plain: String = name.chars().filter(|&c| !is_invisible(c)).nfkc().collect();
        let fold = |text: &str| text.to_uppercase().to_lowercase();
        NameKey {
            case_first: skeleton(&fold(&plain)).collect(),
            case_last: fold(&skeleton(&plain).collect::<String>()),
        }
    }

    /// Whether the two differ only by case, by what is invisible, or by letters that look alike.
    pub fn is_like(&self, other: &NameKey) -> bool {
        self.case_first == other.case_first || self.case_last == other.case_last
    }
}

/// Numbers names that are taken. It keeps their keys, which are too slow to make at every join.
#[derive(Debug, Default)]
pub struct NamePicker(BTreeMap<String, NameKey>);

impl NamePicker {
    /// `name`, numbered if need be so that it is like none that is `taken`.
    pub fn pick<'a>(&mut self, name: &str, taken: impl Iterator<Item = &'a str>) -> String {
        let mut known = std::mem::take(&mut self.0);
        let entry = |name: &str| {
            known.remove_entry(name).unwrap_or_else(|| (name.into(), NameKey::of(name)))
        };
        self.0 = taken.map(entry).collect();

        let (mut candidate, mut number) = (name.to_owned(), 1);
        let (mut stem, mut suffix_chars) = (String::new(), 0);
        while self.0.contains_key(&candidate) || self.has_one_like(&NameKey::of(&candidate)) {
            number += 1;
            let suffix = format!(" {number}");
            if suffix.len() != suffix_chars {
                suffix_chars = suffix.len();
                stem = clean_line(name, MAX_NAME_CHARS - suffix_chars);
            }
            candidate = format!("{stem}{suffix}");
        }
        candidate
    }

    fn has_one_like(&self, key: &NameKey) -> bool {
        self.0.values().any(|taken| taken.is_like(key))
    }
}

/// `name`, numbered if need be so that it is like none that is `taken`.
pub fn unique_name<'a>(name: &str, taken: impl Iterator<Item = &'a str>) -> String {
    NamePicker::default().pick(name, taken)
}

/// Controls, and default-ignorable code points, of which those not yet assigned have no width.
fn is_invisible(c: char) -> bool {
    if c.is_ascii() || c.is_control() {
        return c.is_control();
    }
    let category = c.general_category();
    c.identifier_type() == Some(IdentifierType::Default_Ignorable)
        || (matches!(category, GeneralCategory::Format | GeneralCategory::Unassigned)
            && c.width() == Some(0))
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

    #[test]
    fn what_has_no_ink_neither_makes_a_name_nor_tells_two_apart() {
        let blanks = "\u{2800}\u{17b4}\u{180b}\u{ad}\u{34f}\u{61c}\u{115f}\u{1160}\u{3164}\u{ffa0}\
                      \u{200d}\u{2065}\u{206a}\u{fe0f}\u{feff}\u{1d159}\u{1d173}\u{e0001}\u{e0fff}";
        for blank in blanks.chars() {
            assert_eq!(clean_name(&format!("{blank}{blank}")), "Pilot", "{blank:?}");
            assert_eq!(clean_name(&format!("{blank}Ada{blank}")), "Ada", "{blank:?}");
            let name = clean_name(&format!("Zoë{blank}"));
            assert!(unique_name(&name, ["Zoë"].into_iter()).ends_with(" 2"), "{blank:?}");
        }
        assert_eq!(clean_name("\u{301}\u{301}"), "Pilot");
    }

    #[test]
    fn names_that_look_alike_are_one_name() {
        let is_like = |a, b| NameKey::of(a).is_like(&NameKey::of(b));
        assert_eq!(clean_name("Zoe\u{308}"), "Zo\u{eb}");
        for (a, b) in [
            ("Bill", "BILL"),
            ("Bill", "BiII"),
            ("Bob", "\u{412}ob"),
            ("Ada", "Ａｄａ"),
            ("Straße", "STRASSE"),
        ] {
            assert!(is_like(a, b), "{a} {b}");
        }
        for (a, b) in [("Zoe", "Zoë"), ("Bot 1", "Bot 11"), ("さくら", "さくや"), ("🚀", "🛸")]
        {
            assert!(!is_like(a, b), "{a} {b}");
        }
    }

    #[test]
    fn every_script_and_emoji_survive_and_are_cut_whole() {
        let family = "👩\u{200d}👩\u{200d}👧";
        let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        let names =
            ["Nguyễn", "김민준", "葛\u{e0100}城", "علی\u{200c}رضا", "ශ්\u{200d}රී", "ᠮᠣᠩᠭ\u{180b}ᠣᠯ"];
        for name in names.into_iter().chain([family, scotland, "❤\u{fe0f}", "1\u{fe0f}\u{20e3}"])
        {
            assert_eq!(clean_name(name), name);
        }
        assert_eq!(clean_name(&family.repeat(4)), family.repeat(3));
    }
}
