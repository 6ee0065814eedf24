//! The files that are handed out: the standings, and a site that works from a folder or any host.
//!
//! A `file:` page cannot fetch, so the game and each replay are scripts that hold their bytes.

mod entry;
mod html;
mod index;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use data_encoding::BASE64;
use ejecta_sim::trace::json_line;
use ejecta_system::exit::Failure;
use ejecta_system::web_bundle::WebBundle;

use super::ledger::Ledger;
use super::record::GameId;
use super::schedule::Schedule;
use super::standings::Standings;
use super::{cannot_read, cannot_write};
use crate::interrupt::Interrupt;

pub(super) const REPLAYS: &str = "report/games";
const PRELOAD: &str = r#"<link rel="preload" href="ejecta.wasm.gzip" as="fetch" crossorigin>"#;
/// `client/web/page/report.js` looks for it.
const REPORT_MARK: &str = r#"<meta name="ejecta-report">"#;

pub(super) fn add_replay(out: &Path, game: &GameId) -> Result<(), Failure> {
    let (from, to) = (out.join(game.replay()), out.join(REPLAYS).join(format!("{}.js", game.0)));
    let replay = fs::read(&from).map_err(cannot_read(&from))?;
    fs::write(&to, as_script(&replay)).map_err(cannot_write(&to))
}

pub(super) fn write(
    out: &Path,
    standings: &Standings,
    schedule: Schedule,
    ledger: &mut Ledger,
    bundle: &WebBundle,
    interrupt: &Interrupt,
) -> Result<(), Failure> {
    let (watch, wasm) = (bundle.html.replace(PRELOAD, REPORT_MARK), as_script(bundle.wasm_gzip));
    let files: [(&str, &[u8]); 7] = [
        ("standings.json", &json_line(standings)),
        ("report/report.css", include_bytes!("report.css")),
        ("report/watch.html", watch.as_bytes()),
        ("report/page.css", bundle.css),
        ("report/page.js", bundle.page_js),
        ("report/gl.js", bundle.gl_js),
        ("report/ejecta.wasm.js", wasm.as_bytes()),
    ];
    for (name, bytes) in files {
        replace(&out.join(name), |to| to.write_all(bytes))?;
    }
    replace(&out.join("standings.csv"), |to| to.write_all(standings.csv()?.as_bytes()))?;
    for standing in &standings.standings {
        interrupt.note_progress();
        let page = entry::EntryPage { out, standings, standing, schedule };
        let path = out.join("report").join(html::page_of(standing.name));
        replace(&path, |to| page.write(to, ledger))?;
    }
    replace(&out.join("index.html"), |to| index::write(to, standings))
}

fn as_script(bytes: &[u8]) -> String {
    format!("document.currentScript.bytes = \"{}\";\n", BASE64.encode(bytes))
}

/// A reader, or a kill, finds the old file or the new one.
fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let draft = path.with_added_extension("draft");
    let written = File::create(&draft).and_then(|file| {
        let mut to = BufWriter::new(file);
        write(&mut to)?;
        to.flush()
    });
    written.and_then(|()| fs::rename(&draft, path)).map_err(cannot_write(path))
}
