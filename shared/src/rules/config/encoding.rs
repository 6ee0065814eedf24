//! From a file's bytes to text with plain line ends, however an editor saved it.

use super::Fault;

const END_OF_DOS_FILE: char = '\u{1a}';

/// Bytes that do not decode become U+FFFD, which is harmless in a comment and refused elsewhere.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Fault> {
    // With no byte-order mark, the zeros of a first character from Latin-1 give the width away.
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, _, ..] => utf32(bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    if text.contains('\0') {
        return Err(Fault::on_line(None, "this is not a text file; save it as plain text"));
    }
    if text.starts_with("{\\rtf") {
        return Err(Fault::on_line(None, "this is rich text (RTF); save it as plain text"));
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(END_OF_DOS_FILE);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (units, rest) = bytes.as_chunks();
    let chars = char::decode_utf16(units.iter().copied().map(unit));
    collect(chars.map(Result::ok), rest)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let (units, rest) = bytes.as_chunks();
    collect(units.iter().copied().map(unit).map(char::from_u32), rest)
}

fn collect(chars: impl Iterator<Item = Option<char>>, rest: &[u8]) -> String {
    let left_over = rest.iter().map(|_| None);
    chars.chain(left_over).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
