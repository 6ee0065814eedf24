//! What the report's pages have in common.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use crate::league::roster::slug;

/// These pages have no script, and could run none.
const POLICY: &str = "default-src 'none'; style-src 'self' file: 'unsafe-inline'; img-src data:";

/// Somebody's text, which stays text in an element or in a quoted attribute.
pub(super) struct Text<'a>(pub(super) &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' | '>' | '&' | '"' | '\'' => write!(to, "&#{};", u32::from(character)),
            _ => to.write_char(character),
        })
    }
}

/// `folder` leads from the page to `report/`.
pub(super) fn begin(to: &mut dyn Write, title: &str, folder: &str) -> io::Result<()> {
    writeln!(
        to,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{folder}report.css">"#,
        Text(title)
    )
}

/// A heading that starts with `#` is of numbers.
pub(super) fn begin_table(to: &mut dyn Write, headings: &[&str]) -> io::Result<()> {
    write!(to, "<div class=scroll><table><thead><tr>")?;
    for heading in headings {
        match heading.strip_prefix('#') {
            Some(heading) => write!(to, "<th class=number>{heading}")?,
            None => write!(to, "<th>{heading}")?,
        }
    }
    writeln!(to, "<tbody>")
}

pub(super) fn end_table(to: &mut dyn Write) -> io::Result<()> {
    writeln!(to, "</table></div>")
}

pub(super) fn page_of(name: &str) -> String {
    format!("entry-{}.html", slug(name))
}

pub(super) fn link_to(name: &str, folder: &str) -> String {
    format!(r#"<a href="{folder}{}"><bdi>{}</bdi></a>"#, page_of(name), Text(name))
}
