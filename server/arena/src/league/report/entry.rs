//! An entry's page: how it died, how long it thought, its worst games, and all the rest.

use std::cmp::{Ordering, Reverse};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use ejecta_shared::rules::Mode;
use ejecta_shared::text::word;
use ejecta_shared::time::TICKS_PER_SECOND;

use super::html::{self, Text, link_to};
use crate::league::ledger::Ledger;
use crate::league::rating::Rating;
use crate::league::record::{EntryRecord, GameRecord, Merit};
use crate::league::roster::slug;
use crate::league::schedule::Schedule;
use crate::league::standings::{HeadToHead, Standing, Standings};

const WORST_GAMES: usize = 5;
const LOG_LINES_SHOWN: usize = 12;

pub(super) struct EntryPage<'a> {
    pub(super) out: &'a Path,
    pub(super) standings: &'a Standings<'a>,
    pub(super) standing: &'a Standing<'a>,
    pub(super) schedule: Schedule,
}

/// A game from one entry's side.
struct Outing {
    game: GameRecord,
    seat: usize,
}

impl Outing {
    fn own(&self) -> &EntryRecord {
        &self.game.entries[self.seat]
    }

    fn opponent(&self) -> Option<&EntryRecord> {
        self.game.entries.get(1 - self.seat)
    }

    /// The least is the worst: a forfeit, and then the heaviest defeat or the lowest score.
    fn grade(&self, mode: Mode) -> (bool, Option<Ordering>, Option<i64>, Merit) {
        let lead = |other: &EntryRecord| i64::from(self.own().score) - i64::from(other.score);
        let (verdict, merit) = (self.game.verdict(self.seat), self.game.merit(self.seat, mode));
        (merit != Merit::Forfeit, verdict, self.opponent().map(lead), merit)
    }

    fn result(&self) -> String {
        if let Some(cause) = &self.own().forfeit {
            return format!("<span class=lost>forfeit:</span> it {}", Text(cause));
        }
        let is_walkover = self.opponent().is_some_and(|other| other.forfeit.is_some());
        match self.game.verdict(self.seat) {
            Some(_) if is_walkover => "<span class=won>won</span> by forfeit".to_owned(),
            Some(Ordering::Greater) => "<span class=won>won</span>".to_owned(),
            Some(Ordering::Less) => "<span class=lost>lost</span>".to_owned(),
            Some(Ordering::Equal) => "drawn".to_owned(),
            None => word(self.game.outcome).replace("open", "ran out of ticks"),
        }
    }
}

impl EntryPage<'_> {
    pub(super) fn write(&self, to: &mut dyn Write, ledger: &mut Ledger) -> io::Result<()> {
        let Standing { rank, name, rating: Rating { mean, low, high }, totals, overall, .. } =
            self.standing;
        let HeadToHead { wins, draws, losses } = overall;
        html::begin(to, &format!("{name}, in the Ejecta league"), "")?;
        writeln!(
            to,
            r#"<nav><a href="../index.html">← Standings</a></nav>
<h1><bdi>{}</bdi></h1>
<dl><div><dt>Rank<dd>{rank} <small>of {}</small></div>
<div><dt>Rating<dd>{mean:.0} <small>{low:.0} to {high:.0}</small></div>
<div><dt>Won, drawn, lost<dd>{wins}, {draws}, {losses}</div>
<div><dt>Forfeits<dd>{} <small>of {}</small></div>
<div><dt>Mean score<dd>{}</div></dl>"#,
            Text(name),
            self.schedule.entries,
            totals.forfeits,
            totals.games,
            totals.mean_score()
        )?;
        self.write_deaths(to)?;
        self.write_thinking(to)?;
        self.write_worst(to, ledger)?;

        writeln!(to, "<h2 id=games>Every game</h2>")?;
        self.begin_games(to)?;
        let mut last = None;
        for outing in self.outings(ledger) {
            let outing = outing?;
            let opponent = outing.opponent().map(|other| slug(&other.name));
            match opponent.as_ref().filter(|_| opponent != last) {
                Some(anchor) => write!(to, "<tr id=v-{anchor}>")?,
                None => write!(to, "<tr>")?,
            }
            last = opponent;
            self.write_game(to, &outing)?;
        }
        html::end_table(to)
    }

    fn outings(&self, ledger: &mut Ledger) -> impl Iterator<Item = io::Result<Outing>> {
        let fixtures = self.schedule.fixtures_of(self.standing.entry);
        fixtures.filter_map(|fixture| ledger.get(&fixture).transpose()).map(|game| {
            let game = game?;
            let seat = game.entries.iter().position(|it| it.name == self.standing.name);
            Ok(Outing { seat: seat.unwrap_or_default(), game })
        })
    }

    fn write_deaths(&self, to: &mut dyn Write) -> io::Result<()> {
        writeln!(to, "<h2>Causes of death</h2>")?;
        let mut deaths: Vec<_> =
            self.standing.totals.deaths.iter().filter(|it| *it.1 > 0).collect();
        deaths.sort_by_key(|&(_, count)| Reverse(count));
        let all: u64 = deaths.iter().map(|it| it.1).sum();
        if all == 0 {
            return writeln!(to, "<p>It never died.");
        }
        writeln!(to, "<div><table class=deaths>")?;
        for (cause, &count) in deaths {
            let share = format!("{:.0}%", 100.0 * count as f64 / all as f64);
            write!(
                to,
                "<tr><th scope=row>{}<td class=number>{count}<td class=number>{share}",
                Text(cause)
            )?;
            writeln!(to, r#"<td class=plot><div class=bar style="width:{share}"></div>"#)?;
        }
        html::end_table(to)
    }

    fn write_thinking(&self, to: &mut dyn Write) -> io::Result<()> {
        let Some(thinking) = self.standing.totals.thinking else { return Ok(()) };
        let limits = self.standings.terms.time_limits;
        writeln!(
            to,
            "<h2>Thinking time</h2>
<dl><div><dt>Slowest start<dd>{:.2} <small>of {} s</small></div>
<div><dt>Mean move<dd>{} <small>of {} ms</small></div>
<div><dt>Longest move<dd>{:.1} <small>ms</small></div>
<div><dt>Most of the bank used<dd>{:.2} <small>of {} s</small></div></dl>",
            thinking.startup.unwrap_or_default(),
            limits.startup,
            self.standing.totals.mean_milliseconds(),
            (limits.each_move * 1e6).round() / 1e3,
            thinking.longest * 1e3,
            thinking.bank_used,
            limits.bank
        )
    }

    fn write_worst(&self, to: &mut dyn Write, ledger: &mut Ledger) -> io::Result<()> {
        let mut worst = Vec::new();
        for outing in self.outings(ledger) {
            worst.push(outing?);
            worst.sort_by_key(|outing| outing.grade(self.standings.terms.rules.mode));
            worst.truncate(WORST_GAMES);
        }
        writeln!(to, "<h2>Worst games</h2>")?;
        self.begin_games(to)?;
        for outing in &worst {
            write!(to, "<tr>")?;
            self.write_game(to, outing)?;
        }
        html::end_table(to)?;

        let Some(Outing { game, .. }) = worst.first() else { return Ok(()) };
        let log =
            fs::read_to_string(self.out.join(game.id.log(self.standing.name))).unwrap_or_default();
        let lines: Vec<_> = log.lines().collect();
        if lines.is_empty() {
            return Ok(());
        }
        let end = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n");
        writeln!(to, "<p class=note>The end of its log in {}:<pre>{}</pre>", game.id.0, Text(&end))
    }

    fn begin_games(&self, to: &mut dyn Write) -> io::Result<()> {
        let first = if self.schedule.is_duel { "Against" } else { "Field" };
        html::begin_table(to, &[first, "Result", "#Score", "#Time", "Deaths", "Game", ""])
    }

    fn write_game(&self, to: &mut dyn Write, outing: &Outing) -> io::Result<()> {
        let (GameRecord { id, number, ticks, .. }, own) = (&outing.game, outing.own());
        let (first, score) = match outing.opponent() {
            Some(other) => (link_to(&other.name, ""), format!("{} to {}", own.score, other.score)),
            None => (number.to_string(), own.score.to_string()),
        };
        let seconds = ticks / u64::from(TICKS_PER_SECOND);
        let deaths = own.deaths.iter().filter(|it| *it.1 > 0);
        let deaths: Vec<_> = deaths.map(|(cause, count)| format!("{cause} {count}")).collect();
        write!(to, "<td class=name>{first}<td>{}<td class=number>{score}", outing.result())?;
        write!(
            to,
            "<td class=number>{}:{:02}<td>{}",
            seconds / 60,
            seconds % 60,
            Text(&deaths.join(", "))
        )?;
        write!(to, r#"<td class=links><a href="watch.html#{0}" title="{0}">watch</a>"#, id.0)?;
        write!(to, r#"<td class=links><a href="../{}" download>replay</a>"#, id.replay())?;
        let log = id.log(&own.name);
        if self.out.join(&log).exists() {
            write!(to, r#" · <a href="../{log}">log</a>"#)?;
        }
        writeln!(to)
    }
}
