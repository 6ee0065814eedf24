//! Which games a league has.

/// One game to play.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fixture {
    /// Counts the games of a pair, or the fields, from 1.
    pub(super) number: u32,
    /// Places in the roster. In a duel the first starts as the pursuer.
    pub(super) entries: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub(super) entries: usize,
    pub(super) games: u32,
    pub(super) is_duel: bool,
}

impl Schedule {
    pub(super) fn len(self) -> u64 {
        self.games_in_a_round() * u64::from(self.games)
    }

    /// Round by round, so that a league which is cut short is still even.
    pub(super) fn fixtures(self) -> impl Iterator<Item = Fixture> {
        (1..=self.games).flat_map(move |number| self.round(number))
    }

    /// Everyone's game of this number against everyone, or on this field.
    pub(super) fn round(self, number: u32) -> impl Iterator<Item = Fixture> {
        (0..self.entries).flat_map(move |entry| {
            let others = if self.is_duel { 0..entry } else { entry..entry + 1 };
            others.map(move |other| self.fixture(number, entry, other))
        })
    }

    /// All the games of one entry, by opponent.
    pub(super) fn fixtures_of(self, entry: usize) -> impl Iterator<Item = Fixture> {
        let others = (0..self.entries).filter(move |&other| (other != entry) == self.is_duel);
        others.flat_map(move |other| (1..=self.games).map(move |at| self.fixture(at, entry, other)))
    }

    /// A number below `len` that no other game has, if this is one of the league's.
    pub(super) fn place(self, Fixture { number, entries }: &Fixture) -> Option<u64> {
        let in_round = match (self.is_duel, &entries[..]) {
            (false, &[entry]) => entry,
            (true, &[a, b]) if a != b => a.max(b) * (a.max(b) - 1) / 2 + a.min(b),
            _ => return None,
        };
        let round = number.checked_sub(1).filter(|&round| round < self.games)?;
        Some(u64::from(round) * self.games_in_a_round() + in_round as u64)
    }

    /// The second pilot has watched the field once already, so a pair takes turns at it.
    fn fixture(self, number: u32, a: usize, b: usize) -> Fixture {
        let mut entries = vec![a.min(b), a.max(b)];
        entries.rotate_left((number as usize + 1) % 2);
        entries.dedup();
        Fixture { number, entries }
    }

    fn games_in_a_round(self) -> u64 {
        (if self.is_duel { self.entries * (self.entries - 1) / 2 } else { self.entries }) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_has_a_place_of_its_own() {
        for is_duel in [false, true] {
            let schedule = Schedule { entries: 5, games: 3, is_duel };
            assert!(
                schedule.fixtures().map(|it| schedule.place(&it).unwrap()).eq(0..schedule.len())
            );
        }
    }

    #[test]
    fn a_pair_takes_turns_to_start_as_the_pursuer() {
        let schedule = Schedule { entries: 3, games: 2, is_duel: true };
        let seats: Vec<_> = schedule.fixtures_of(1).map(|fixture| fixture.entries).collect();
        assert_eq!(seats, [[0, 1], [1, 0], [1, 2], [2, 1]]);
    }
}
