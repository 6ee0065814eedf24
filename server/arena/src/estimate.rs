//! Means and rates, each with a 95% confidence interval. A game is the unit that is sampled.

use serde::Serialize;

/// The normal distribution's 97.5th percentile.
pub(crate) const Z: f64 = 1.959_963_984_540_054;
/// Student's, for 1 to 5 degrees of freedom, where the series below is poor.
const FIRST_T: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub(crate) mean: f64,
    /// One game gives no interval for a mean.
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

/// Games summed up one at a time. Each is a part and a whole, such as its hits and its shots.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    count: usize,
    parts: f64,
    wholes: f64,
    /// Sums of products of deviations from the means, by Welford's method.
    part_part: f64,
    part_whole: f64,
    whole_whole: f64,
}

impl Sample {
    /// With a whole of 1, the estimate is the mean with Student's interval.
    pub(crate) fn add(&mut self, part: f64, whole: f64) {
        if self.count > 0 {
            let count = self.count as f64;
            let (part, whole) = (part - self.parts / count, whole - self.wholes / count);
            let weight = count / (count + 1.0);
            self.part_part += weight * part * part;
            self.part_whole += weight * part * whole;
            self.whole_whole += weight * whole * whole;
        }
        self.count += 1;
        self.parts += part;
        self.wholes += whole;
    }

    /// The sum of the parts over the sum of the wholes, or 0 if there are none.
    ///
    /// Shots in one game are not independent, so the error comes from each game's residual.
    pub(crate) fn estimate(&self) -> Estimate {
        let Sample { count, parts, wholes, part_part, part_whole, whole_whole } = *self;
        let mean = if wholes > 0.0 { parts / wholes } else { 0.0 };
        let margin = (count > 1 && wholes > 0.0).then(|| {
            let squares = (part_part - mean * (2.0 * part_whole - mean * whole_whole)).max(0.0);
            student_t(count - 1) * (squares * count as f64 / (count - 1) as f64).sqrt() / wholes
        });
        Estimate { mean, low: margin.map(|by| mean - by), high: margin.map(|by| mean + by) }
    }
}

impl Estimate {
    /// Wilson's interval, which holds at 0% and 100% too.
    pub(crate) fn rate(successes: usize, games: usize) -> Estimate {
        let (mean, games) = (successes as f64 / games as f64, games as f64);
        let prior = Z * Z / games;
        let centre = (mean + prior / 2.0) / (1.0 + prior);
        let margin = Z * ((mean * (1.0 - mean) + prior / 4.0) / games).sqrt() / (1.0 + prior);
        let (low, high) = ((centre - margin).min(mean), (centre + margin).max(mean));
        Estimate { mean, low: Some(low), high: Some(high) }.within(0.0, 1.0)
    }

    pub(crate) fn within(self, least: f64, most: f64) -> Estimate {
        let clamp = |end: Option<f64>| end.map(|end| end.clamp(least, most));
        Estimate { low: clamp(self.low), high: clamp(self.high), ..self }
    }
}

/// The 97.5th percentile, by the Cornish-Fisher series.
fn student_t(freedom: usize) -> f64 {
    if let Some(&known) = FIRST_T.get(freedom - 1) {
        return known;
    }
    let (n, z2) = (freedom as f64, Z * Z);
    let first = (z2 + 1.0) / 4.0;
    let second = ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0;
    let third = (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0;
    Z * (1.0 + (first + (second + third / n) / n) / n)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(games: &[(f64, f64)]) -> Estimate {
        let mut sample = Sample::default();
        games.iter().for_each(|&(part, whole)| sample.add(part, whole));
        sample.estimate()
    }

    fn mean(values: &[f64]) -> Estimate {
        ratio(&values.iter().map(|&value| (value, 1.0)).collect::<Vec<_>>())
    }

    #[track_caller]
    fn assert_interval(estimate: Estimate, expected: [f64; 3]) {
        let found = [estimate.low.unwrap(), estimate.mean, estimate.high.unwrap()];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
    }

    #[test]
    fn students_percentile_matches_the_tables() {
        for (freedom, known) in [(1, 12.706), (6, 2.447), (10, 2.228), (30, 2.042), (99, 1.984)] {
            assert!((student_t(freedom) - known).abs() < 2e-3, "{freedom}");
        }
    }

    #[test]
    fn a_mean_has_students_interval() {
        assert_interval(mean(&[1.0, 2.0, 3.0, 4.0, 5.0]), [1.037, 3.0, 4.963]);
    }

    #[test]
    fn a_rate_has_wilsons_interval() {
        assert_interval(Estimate::rate(95, 100), [0.888, 0.95, 0.978]);
        assert_interval(Estimate::rate(0, 10), [0.0, 0.0, 0.278]);
    }

    #[test]
    fn a_ratio_weighs_each_game_by_its_whole() {
        assert_eq!(ratio(&[(1.0, 1.0), (0.0, 9.0)]).mean, 0.1);
        assert_interval(ratio(&[(1.0, 2.0), (50.0, 100.0)]), [0.5; 3]);
    }

    #[test]
    fn too_little_data_gives_no_interval() {
        assert_eq!(mean(&[4.0]), Estimate { mean: 4.0, low: None, high: None });
        let no_shots = ratio(&[(0.0, 0.0); 3]);
        assert_eq!(no_shots, Estimate { mean: 0.0, low: None, high: None });
    }
}
