//! The fuzz target for a replay: it is refused, or it can be played, sought and drawn.
//!
//! Its inputs are real files. A change to one's bytes would stop at a checksum, so it has its own
//! way to mutate them, which follows the format as docs/replay-format.md gives it.

use std::cell::RefCell;

use ejecta_game::render::{Canvas, EffectSettings, Hud, Renderer};
use ejecta_room::replay::{Replay, ReplayError};
use ejecta_session::scene::Scene;
use ejecta_system::replay_file;

use super::file_of;

/// The places at which it stops to draw, as shares of the length. One is a seek backwards.
const STOPS: [f64; 5] = [0.01, 0.3, 0.7, 1.0, 0.1];
const SIGNATURE_BYTES: usize = 16;
const HEADER_BYTES: usize = 20;
const MAX_UNPACKED_BYTES: usize = 1 << 20;
/// One mutation in this many is of the file as it stands.
const RAW_EVERY: usize = 16;

thread_local! {
    /// Kept, since its fonts are slow to load.
    static CANVAS: RefCell<Canvas> = RefCell::default();
}

/// Says whether the file played to its end.
pub fn feed_replay(bytes: &[u8]) -> bool {
    let watched = replay_file::open(file_of(bytes).path()).and_then(watch);
    watched.inspect_err(|error| assert!(!error.to_string().contains(char::is_control))).is_ok()
}

fn watch(mut replay: Replay) -> Result<(), ReplayError> {
    let (mut scene, mut renderer) = (Scene::default(), Renderer::default());
    for share in STOPS {
        scene.world.events = replay.play_to(share * replay.length() as f64)?;
        compose(&replay, &mut scene);
        let (world, size) = (&scene.world, scene.rules.torus().size());
        let mut places = (world.rocks.iter().map(|rock| rock.pos))
            .chain(world.ships.iter().map(|ship| ship.pos))
            .chain(world.missiles.iter().map(|missile| missile.pos));
        assert!(places.all(|pos| pos.min_element() >= 0.0 && pos.cmplt(size).all()));
        assert!(scene.round.seconds >= 0.0);
        CANVAS.with_borrow_mut(|canvas| {
            canvas.begin([1280.0, 720.0].into());
            renderer.draw(canvas, &scene, 0.1, &EffectSettings::default(), Hud::Shown);
        });
    }
    Ok(())
}

fn compose(replay: &Replay, scene: &mut Scene) {
    scene.rules = replay.rules().clone();
    replay.observe(|_| true, &mut scene.world);
    let round = replay.round();
    (scene.round.outcome, scene.round.seconds) = (round.outcome, round.seconds);
    (scene.round.rocks_left, scene.round.pursuer_in) = (round.rocks_left, round.pursuer_in);
    scene.roster = replay.roster();
    if let Some(ship) = scene.world.ships.first() {
        (scene.followed, scene.focus) = (Some(ship.id), ship.pos);
    }
}

/// Has `mutate` change what one block holds, and packs it again under sound checksums.
pub fn mutate_replay(
    file: &[u8],
    choice: usize,
    mut mutate: impl FnMut(&[u8]) -> Vec<u8>,
) -> Vec<u8> {
    let forged = (!choice.is_multiple_of(RAW_EVERY))
        .then(|| forge_block(file, choice / RAW_EVERY, &mut mutate));
    forged.flatten().unwrap_or_else(|| mutate(file))
}

/// `mutate` is given the number of frames and the flags, and then the frames themselves.
fn forge_block(
    file: &[u8],
    choice: usize,
    mutate: impl FnOnce(&[u8]) -> Vec<u8>,
) -> Option<Vec<u8>> {
    let (signature, mut rest) = file.split_at_checked(SIGNATURE_BYTES)?;
    let mut blocks: Vec<&[u8]> = std::iter::from_fn(|| {
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        rest.split_off(..HEADER_BYTES + length)
    })
    .collect();
    let victim = choice.checked_rem(blocks.len())?;
    let (header, body) = blocks[victim].split_at(HEADER_BYTES);
    let frames = zstd::bulk::decompress(body, MAX_UNPACKED_BYTES).ok()?;

    let mutated = mutate(&[&header[4..12], &frames].concat());
    let (count_and_flags, frames) = mutated.split_at_checked(8)?;
    let body = zstd::bulk::compress(frames, 1).unwrap();
    let (length, checksum) = (body.len() as u32, crc32fast::hash(&body));
    let fields = [&length.to_le_bytes(), count_and_flags, &checksum.to_le_bytes()].concat();
    let block = [&fields[..], &crc32fast::hash(&fields).to_le_bytes(), &body].concat();
    blocks[victim] = &block;
    Some([signature, &blocks.concat()].concat())
}
