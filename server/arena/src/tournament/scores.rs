//! Each game's score, kept until the leader is known. Beyond a megabyte they go to a temporary file.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

const MAX_BYTES_IN_MEMORY: usize = 1 << 20;
/// Whether the game was played, and its score.
const RECORD_BYTES: usize = 5;
const RECORDS_A_READ: usize = 4_096;

pub(super) struct Scores(BufWriter<SpooledTempFile>);

impl Scores {
    /// Claims all its space now, so that a full disk costs no game.
    pub(super) fn new(games: u64) -> io::Result<Scores> {
        let mut file = SpooledTempFile::new(MAX_BYTES_IN_MEMORY);
        io::copy(&mut io::repeat(0).take(games * RECORD_BYTES as u64), &mut file)?;
        file.rewind()?;
        Ok(Scores(BufWriter::new(file)))
    }

    /// That of the next game, if it was played.
    pub(super) fn push(&mut self, score: Option<u32>) -> io::Result<()> {
        self.0.write_all(&[score.is_some().into()])?;
        self.0.write_all(&score.unwrap_or(0).to_le_bytes())
    }

    /// Pairs off `count` games from each of the `firsts`, where both were played.
    pub(super) fn pair_off(
        &mut self,
        firsts: [u64; 2],
        count: u64,
        mut each: impl FnMut(u32, u32),
    ) -> io::Result<()> {
        for done in (0..count).step_by(RECORDS_A_READ) {
            let count = (count - done).min(RECORDS_A_READ as u64) as usize;
            let [left, right] = firsts.map(|first| self.read(first + done, count));
            let pairs = left?.into_iter().zip(right?).filter_map(|(left, right)| left.zip(right));
            pairs.for_each(|(left, right)| each(left, right));
        }
        Ok(())
    }

    fn read(&mut self, first: u64, count: usize) -> io::Result<Vec<Option<u32>>> {
        let mut records = vec![[0; RECORD_BYTES]; count];
        self.0.seek(SeekFrom::Start(first * RECORD_BYTES as u64))?;
        self.0.get_mut().read_exact(records.as_flattened_mut())?;
        let score = |[played, score @ ..]: [u8; RECORD_BYTES]| {
            (played != 0).then(|| u32::from_le_bytes(score))
        };
        Ok(records.into_iter().map(score).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_scores_leave_memory_and_still_pair_off() {
        const EACH: u32 = 150_000;
        let mut scores = Scores::new(2 * u64::from(EACH)).unwrap();
        assert!(scores.0.get_ref().is_rolled());
        (0..2 * EACH - 1).for_each(|game| scores.push((game != 7).then_some(game)).unwrap());
        let mut gaps = Vec::new();
        scores.pair_off([0, EACH.into()], EACH.into(), |a, b| gaps.push(b - a)).unwrap();
        assert_eq!(gaps, vec![EACH; EACH as usize - 2]);
    }
}
