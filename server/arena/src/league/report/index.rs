//! The report's first page: the standings, and who beat whom.

use std::io::{self, Write};

use ejecta_shared::text::word;

use super::html::{self, Text, link_to, page_of};
use crate::league::rating::Rating;
use crate::league::roster::slug;
use crate::league::standings::{HeadToHead, Standing, Standings};

const FOLDER: &str = "report/";
/// The scale of ratings has about so many marks.
const MARKS: f64 = 6.0;

pub(super) fn write(to: &mut dyn Write, league: &Standings) -> io::Result<()> {
    let Standings { terms, played, scheduled, standings, .. } = league;
    let (mode, limits) = (word(terms.rules.mode), terms.time_limits);
    html::begin(to, "Ejecta league", FOLDER)?;
    let games = if terms.is_duel() { "duels" } else { "games, each flown alone" };
    writeln!(to, "<h1>Ejecta league</h1>")?;
    writeln!(to, "<p>{} entries in <b>{mode}</b>: {played} {games}.", standings.len())?;
    if played < scheduled {
        writeln!(to, "<b class=lost>It is not over: {scheduled} are scheduled.</b>")?;
    }
    write_standings(to, standings)?;
    write_matrix(to, standings, terms.is_duel())?;
    writeln!(
        to,
        r#"<footer>Ejecta {}. A bot answers every {} ticks, with {} s to start, {} s for a move and
a bank of {} s. <a href="standings.csv">CSV</a> · <a href="standings.json">JSON, with the rules</a>
</footer>"#,
        Text(&terms.version),
        terms.frame_skip,
        limits.startup,
        limits.each_move,
        limits.bank
    )
}

/// The axis along which ratings are drawn.
struct Scale {
    from: f64,
    step: f64,
    steps: f64,
}

impl Scale {
    fn of(standings: &[Standing]) -> Scale {
        let ends = standings.iter().flat_map(|it| [it.rating.low, it.rating.high]);
        let (low, high) = (ends.clone().fold(f64::MAX, f64::min), ends.fold(f64::MIN, f64::max));
        let rounds = [10.0, 25.0, 50.0, 100.0, 200.0, 500.0];
        let step = rounds.into_iter().find(|step| step * MARKS >= high - low).unwrap_or(1_000.0);
        let from = (low / step).floor() * step;
        Scale { from, step, steps: ((high - from) / step).ceil().max(1.0) }
    }

    fn percent(&self, rating: f64) -> String {
        format!("{:.1}%", 100.0 * (rating - self.from) / (self.step * self.steps))
    }

    fn marks(&self, draw: impl Fn(&str, f64) -> String) -> String {
        let values = (0..=self.steps as u32).map(|mark| self.from + f64::from(mark) * self.step);
        values.map(|value| draw(&self.percent(value), value)).collect()
    }

    fn labels(&self) -> String {
        let labels = self.marks(|x, value| format!(r#"<text x="{x}" y="70%">{value}</text>"#));
        format!("<svg class=interval aria-hidden=true>{labels}</svg>")
    }

    fn interval(&self, Rating { mean, low, high }: Rating) -> String {
        let grid = self.marks(|x, _| format!(r#"<line class=grid x1="{x}" x2="{x}" y2="100%"/>"#));
        let [mean, low, high] = [mean, low, high].map(|rating| self.percent(rating));
        format!(
            r#"<svg class=interval aria-hidden=true>{grid}<line class=span x1="{low}" x2="{high}" y1="50%" y2="50%"/><circle cx="{mean}" cy="50%" r="5"/></svg>"#
        )
    }
}

fn write_standings(to: &mut dyn Write, standings: &[Standing]) -> io::Result<()> {
    let scale = Scale::of(standings);
    writeln!(to, "<h2>Standings</h2>")?;
    let labels = scale.labels();
    html::begin_table(
        to,
        &[
            "#Rank",
            "Entry",
            "#Rating",
            &labels,
            "#95% interval",
            "#Won",
            "#Drawn",
            "#Lost",
            "#Forfeits",
            "#ms a move",
        ],
    )?;
    for Standing { rank, name, rating, totals, overall, .. } in standings {
        let (link, Rating { mean, low, high }) = (link_to(name, FOLDER), rating);
        write!(
            to,
            "<tr><td class=number>{rank}<td class=name>{link}<td class=number><b>{mean:.0}</b>"
        )?;
        write!(
            to,
            "<td class=plot>{}<td class=number>{low:.0} to {high:.0}",
            scale.interval(*rating)
        )?;
        for count in
            [overall.wins.into(), overall.draws.into(), overall.losses.into(), totals.forfeits]
        {
            write!(to, "<td class=number>{count}")?;
        }
        writeln!(to, "<td class=number>{}", totals.mean_milliseconds())?;
    }
    html::end_table(to)?;
    writeln!(
        to,
        "<p class=note>Bradley-Terry ratings: 1500 is the average, and a lead of 400 is odds of ten to \
         one. Where two intervals overlap by much, the order of those entries may be luck."
    )
}

fn write_matrix(to: &mut dyn Write, standings: &[Standing], is_duel: bool) -> io::Result<()> {
    let won = if is_duel { "The duels" } else { "The fields" };
    writeln!(to, "<h2>Who beat whom</h2>")?;
    writeln!(
        to,
        "<p class=note>{won} that the row won and lost against the column. Pick one for its games."
    )?;
    write!(to, "<div class=scroll><table class=matrix><thead><tr><td>")?;
    for Standing { name, .. } in standings {
        write!(to, "<th scope=col><span>{}</span>", link_to(name, FOLDER))?;
    }
    writeln!(to, "<tbody>")?;
    for row in standings {
        write!(to, "<tr><th scope=row>{}", link_to(row.name, FOLDER))?;
        for column in standings {
            let record @ HeadToHead { wins, draws, losses } = row.against[column.entry];
            if record.games() == 0 {
                write!(to, "<td>")?;
                continue;
            }
            let lead = 2.0 * record.points() / f64::from(record.games()) - 1.0;
            let (side, page) = (if lead < 0.0 { "lost" } else { "won" }, page_of(row.name));
            let anchor = if is_duel { format!("v-{}", slug(column.name)) } else { "games".into() };
            write!(
                to,
                r#"<td class={side} style="--lead:{:.2}"><a href="{FOLDER}{page}#{anchor}" title="{} against {}: {wins} won, {draws} drawn, {losses} lost">{wins}–{losses}</a>"#,
                lead.abs(),
                Text(row.name),
                Text(column.name)
            )?;
        }
        writeln!(to)?;
    }
    html::end_table(to)
}
