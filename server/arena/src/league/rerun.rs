//! `league --rerun`: a game played again from its recorded answers, with no program started.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::num::NonZeroU64;
use std::path::Path;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Input;
use ejecta_sim::episode::Episode;
use ejecta_sim::trace::{BotAnswer, Header, Reply, Trace, json_line};
use ejecta_system::exit::{Failure, print};

use super::answers::{self, Change};
use super::game::Referee;
use super::record::GameRecord;
use super::secret::Secret;
use super::terms::{Terms, VERSION};
use super::{cannot_read, ledger};
use crate::lineup::last_ships;
use crate::sim_files;

pub(super) fn rerun(out: &Path, id: &str, trace: Option<&Path>) -> Result<(), Failure> {
    let referee = Referee { terms: Terms::read(out)?, secret: Secret::read(out)?, out };
    let record = find(out, id)?;
    let kept = out.join(record.id.answers());
    let changes = answers::read(&kept).map_err(cannot_read(&kept))?;
    let inputs = [ledger::FILE_NAME, "league.json", "secret.json"].map(|name| out.join(name));
    sim_files::check(inputs.iter().chain([&kept]).map(|path| ("--out", &**path)), trace, None)?;

    let sink = trace.map(sim_files::open_trace).transpose()?;
    let episode = match play(&referee, &record, changes, sink) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => return Ok(()),
        played => {
            played.map_err(|cause| Failure::of(format!("cannot write the trace: {cause}")))?
        }
    };
    print(String::from_utf8_lossy(&json_line(&episode.full_summary())))?;
    if format!("{:016x}", episode.summary().digest) == record.digest {
        return Ok(());
    }
    Err(Failure::of(format!(
        "the game went otherwise than was recorded: a file was changed, or version {} and this, {VERSION}, differ",
        referee.terms.version
    )))
}

fn find(out: &Path, id: &str) -> Result<GameRecord, Failure> {
    let (path, mut found) = (out.join(ledger::FILE_NAME), None);
    let note = |_, game: GameRecord| {
        if game.id.0 == id {
            found = Some(game);
        }
        Ok(())
    };
    File::open(&path).and_then(|file| ledger::scan(file, note)).map_err(cannot_read(&path))?;
    found.ok_or_else(|| Failure::bad_input(format!("{} has no game `{id}`", path.display())))
}

fn play(
    referee: &Referee,
    record: &GameRecord,
    changes: Vec<Change>,
    sink: Option<impl Write>,
) -> io::Result<Episode> {
    let Terms { frame_skip, time_limits, .. } = referee.terms;
    let names: Vec<_> = record.entries.iter().map(|entry| &*entry.name).collect();
    let mut game = referee.set_up(record.number, &names);
    for (ship, entry) in last_ships(&game, names.len()).into_iter().zip(&record.entries) {
        entry.skill.into_iter().for_each(|skill| game.engage_autopilot(ship, skill));
    }
    let header = Header::of(&game, frame_skip, Some(time_limits));
    let begin = |sink| Trace::begin(sink, NonZeroU64::MIN, &header, game.world());
    let mut trace = sink.map(begin).transpose()?;

    let mut episode = Episode::new(game, record.ticks);
    let (mut changes, mut standing) = (changes.into_iter().peekable(), BTreeMap::new());
    while !episode.is_over() {
        let tick = episode.game().world().tick().0;
        while let Some(change) = changes.next_if(|change| change.tick <= tick) {
            standing.insert(change.ship, change.controls);
        }
        let controls: Vec<_> = standing.clone().into_iter().collect();
        let answer = |&(ship, controls)| BotAnswer { ship, tick, reply: reply(controls) };
        let answers: Vec<_> = controls.iter().map(answer).collect();
        episode.advance(frame_skip.max(1), &controls, |game| {
            trace.as_mut().map_or(Ok(()), |trace| trace.record(game.world(), &answers))
        })?;
    }
    trace.map_or(Ok(()), Trace::finish).map(|()| episode)
}

fn reply(Controls { thrust, turn, fire, hyperspace, steer, .. }: Controls) -> Reply {
    let mut input = Input::new(thrust.value(), turn.value(), fire);
    (input.hyperspace, input.steer) = (hyperspace, steer.map(|axis| axis.value()).into());
    Reply { input, ..Reply::default() }
}
