//! A short seeded run of each fuzz target, on mutations of real traffic and real files.

use ejecta_shared::rng::Rng;
use ejecta_tests::fuzz::{
    Exchange, feed_config, feed_host, feed_replay, feed_session, feed_web, mutate_replay,
};

const RUNS: u64 = 1_500;
/// Fewer, since each draws frames.
const REPLAY_RUNS: u64 = 400;
/// Fewer, since each plays several seconds.
const MATCH_RUNS: u64 = 150;
const CONFIG: &[u8] = include_bytes!("../../../server/config/fixtures/config-1.toml");
const REPLAY: &[u8] = include_bytes!("../../../server/room/fixtures/replay-1.ejr");

fn mutate(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.whole(1..=6) {
        let at = rng.whole(0..=bytes.len() as u32 - 1) as usize;
        match rng.whole(0..=3) {
            0 => bytes[at] ^= 1 << rng.whole(0..=7),
            1 => bytes[at] = rng.bits() as u8,
            2 => bytes[at] = [0, 1, 250, 251, 252, 253, 254, 255][rng.whole(0..=7) as usize],
            _ => bytes[at..].iter_mut().take(9).for_each(|byte| *byte = 253),
        }
    }
    bytes
}

/// Most of what a server hears is datagrams, whose damage nobody is dropped for.
fn mutate_often(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    (0..6).fold(original.to_vec(), |bytes, _| mutate(&bytes, rng))
}

/// Slips of the hand, which leave most of a text file as it was.
fn mistype(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let scraps = b"|0|9|99|-|.|e9|e-9|nan|,|\"|'|[|]|{|=|\n|#|\\|\0|\xff|\xe2\x80|0x|1979-05-27|\n[[place.ship]]\n";
    let scraps: Vec<&[u8]> = scraps.split(|&byte| byte == b'|').collect();
    let mut below = |limit: usize| rng.whole(0..=limit as u32 - 1) as usize;
    let mut bytes = original.to_vec();
    for _ in 0..=below(3) {
        let at = below(bytes.len() - 2);
        bytes.splice(at..at + below(3), scraps[below(scraps.len())].iter().copied());
    }
    bytes
}

fn forge(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    mutate_replay(original, rng.bits() as usize, |frames| mutate(frames, rng))
}

/// Both outcomes must be common, or the mutations reach nothing.
fn fuzz(
    runs: u64,
    original: &[u8],
    mutate: fn(&[u8], &mut Rng) -> Vec<u8>,
    survives: fn(&[u8]) -> bool,
) {
    assert!(survives(original));
    let survived = (0..runs)
        .filter(|&seed| survives(&mutate(original, &mut Rng::new(seed, 0))))
        .count() as u64;
    assert!((runs / 50..runs * 49 / 50).contains(&survived), "{survived} of {runs}");
}

#[test]
fn a_host_survives_a_client_that_sends_nonsense() {
    fuzz(RUNS, &Exchange::record().to_host, mutate, feed_host);
}

#[test]
fn a_client_survives_a_server_that_sends_nonsense() {
    fuzz(RUNS, &Exchange::record().to_session, mutate, feed_session);
}

#[test]
fn both_ends_survive_nonsense_in_a_hangar_and_in_the_match_that_follows() {
    for exchange in ["hunt", "campaign"].map(Exchange::record_match) {
        fuzz(MATCH_RUNS, &exchange.to_host, mutate_often, feed_host);
        fuzz(MATCH_RUNS, &exchange.to_session, mutate, feed_session);
    }
}

#[test]
fn a_mistyped_config_is_refused_in_one_line_or_gives_a_game_that_runs() {
    fuzz(RUNS, CONFIG, mistype, feed_config);
}

#[test]
fn a_replay_forged_under_sound_checksums_is_refused_or_can_be_watched() {
    fuzz(REPLAY_RUNS, REPLAY, forge, feed_replay);
}

#[test]
fn the_web_port_survives_nonsense_in_all_that_it_parses() {
    fuzz(RUNS, include_bytes!("../../fixtures/web/message.bin"), mutate, feed_web);
    fuzz(RUNS, include_bytes!("../../fixtures/web/batch.bin"), mutate, feed_web);
    fuzz(RUNS, include_bytes!("../../fixtures/web/offer.txt"), mistype, feed_web);
    fuzz(RUNS, include_bytes!("../../fixtures/web/headers.txt"), mistype, feed_web);
}
