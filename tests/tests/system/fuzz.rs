//! A short seeded run of each fuzz target, on mutations of real traffic.

use ejecta_shared::dice::Dice;
use ejecta_tests::fuzz::{Exchange, feed_host, feed_session};

const RUNS: u64 = 1_500;

fn mutate(original: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..dice.whole(1..=6) {
        let at = dice.whole(0..=bytes.len() as u32 - 1) as usize;
        match dice.whole(0..=3) {
            0 => bytes[at] ^= 1 << dice.whole(0..=7),
            1 => bytes[at] = dice.bits() as u8,
            2 => bytes[at] = [0, 1, 250, 251, 252, 253, 254, 255][dice.whole(0..=7) as usize],
            _ => bytes[at..].iter_mut().take(9).for_each(|byte| *byte = 253),
        }
    }
    bytes
}

/// Both outcomes must be common, or the mutations reach nothing.
fn fuzz(original: &[u8], survives: impl Fn(&[u8]) -> bool) {
    assert!(survives(original));
    let survived = (0..RUNS)
        .filter(|&seed| survives(&mutate(original, &mut Dice::new(seed, 0))))
        .count() as u64;
    assert!((RUNS / 50..RUNS * 49 / 50).contains(&survived), "{survived} of {RUNS}");
}

#[test]
fn a_host_survives_a_client_that_sends_nonsense() {
    fuzz(&Exchange::record().to_host, feed_host);
}

#[test]
fn a_client_survives_a_server_that_sends_nonsense() {
    fuzz(&Exchange::record().to_session, feed_session);
}
