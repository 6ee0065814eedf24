//! Bradley-Terry ratings on Elo's scale, with 95% intervals.
//!
//! Entry i beats j with probability σ(sᵢ − sⱼ), and a draw is half a win for each. A wide normal
//! prior keeps the strength of an entry that never lost finite. Newton's method finds the most
//! probable strengths, and the inverse of the curvature there is their covariance (Laplace).

use std::f64::consts::LN_10;

use serde::Serialize;

use crate::estimate::Z;

const AVERAGE: f64 = 1_500.0;
/// A lead of 400 is odds of ten to one.
const POINTS_PER_UNIT: f64 = 400.0 / LN_10;
/// A narrower one pulls in the ends of a league that is spread wide, and their intervals then miss.
const PRIOR_VARIANCE: f64 = (700.0 / POINTS_PER_UNIT) * (700.0 / POINTS_PER_UNIT);
const MAX_STEPS: usize = 200;
const SETTLED: f64 = 1e-9;

type Matrix = Vec<Vec<f64>>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Rating {
    pub(super) mean: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

/// What each pair's comparison counts for, when `entries` are all ranked on one field.
///
/// One lucky game then wins many comparisons. Among equals, an entry's wins on a field are uniform,
/// with variance (n² − 1)/12, where n − 1 separate games would have (n − 1)/4. This is the ratio.
pub(super) fn weight_on_one_field(entries: usize) -> f64 {
    3.0 / (entries + 1) as f64
}

/// `wins[i][j]` is how often i beat j. The intervals are of the distance from the league's average.
pub(super) fn rate(wins: &Matrix) -> Vec<Rating> {
    let count = wins.len();
    let (mut strengths, mut covariance) = (vec![0.0; count], Matrix::new());
    for _ in 0..MAX_STEPS {
        let (slope, curvature) = derivatives(wins, &strengths);
        covariance = invert(curvature);
        let along = |row: &Vec<f64>| row.iter().zip(&slope).map(|(a, b)| a * b).sum();
        let step: Vec<f64> = covariance.iter().map(along).collect();
        let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        // A full step can overshoot where the likelihood is flat.
        strengths.iter_mut().zip(step).for_each(|(it, part)| *it += part / longest.max(1.0));
        if longest < SETTLED {
            break;
        }
    }
    let points = |strength: f64| ((AVERAGE + strength * POINTS_PER_UNIT) * 10.0).round() / 10.0;
    let rating = |(entry, &strength): (usize, &f64)| {
        // No game says anything of the average, which so keeps the prior's variance.
        let margin = Z * (covariance[entry][entry] - PRIOR_VARIANCE / count as f64).max(0.0).sqrt();
        let [mean, low, high] = [strength, strength - margin, strength + margin].map(points);
        Rating { mean, low, high }
    };
    strengths.iter().enumerate().map(rating).collect()
}

/// The gradient of the log posterior, and its Hessian negated.
fn derivatives(wins: &Matrix, strengths: &[f64]) -> (Vec<f64>, Matrix) {
    let count = wins.len();
    let (mut slope, mut curvature) = (vec![0.0; count], vec![vec![0.0; count]; count]);
    for i in 0..count {
        slope[i] = -strengths[i] / PRIOR_VARIANCE;
        curvature[i][i] = 1.0 / PRIOR_VARIANCE;
        for j in (0..count).filter(|&j| j != i) {
            let (games, chance) = (wins[i][j] + wins[j][i], chance(strengths[i] - strengths[j]));
            let information = games * chance * (1.0 - chance);
            slope[i] += wins[i][j] - games * chance;
            curvature[i][i] += information;
            curvature[i][j] = -information;
        }
    }
    (slope, curvature)
}

fn chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// By Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, by)| *cell -= factor * by);
        }
        matrix[at] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use ejecta_shared::rng::Rng;

    use super::*;

    const INTERVALS: usize = 6_000;

    /// The share of intervals that hold the truth, over leagues whose true ratings are spread evenly
    /// over `range` points. An entry's play is its strength and Gumbel noise, which gives the odds of
    /// Bradley-Terry: drawn for each duel, or once for all the comparisons on a field.
    fn coverage(entries: usize, games: usize, range: f64, is_duel: bool) -> f64 {
        let (mut rng, mut covered) = (Rng::new(17, 0), 0);
        let weight = if is_duel { 1.0 } else { weight_on_one_field(entries) };
        for _ in 0..INTERVALS / entries {
            let truth: Vec<f64> = (0..entries).map(|_| rng.between(0.0..range)).collect();
            let mut play =
                |at: usize| truth[at] / POINTS_PER_UNIT - (-rng.between(1e-12..1.0).ln()).ln();
            let mut wins = vec![vec![0.0; entries]; entries];
            for _ in 0..games {
                let field: Vec<f64> = (0..entries).map(&mut play).collect();
                for (i, j) in (0..entries).flat_map(|i| (0..i).map(move |j| (i, j))) {
                    let i_wins = if is_duel { play(i) > play(j) } else { field[i] > field[j] };
                    *(if i_wins { &mut wins[i][j] } else { &mut wins[j][i] }) += weight;
                }
            }
            let shift = AVERAGE - truth.iter().sum::<f64>() / entries as f64;
            let holds = |(it, truth): &(Rating, f64)| (it.low..=it.high).contains(&(truth + shift));
            covered += rate(&wins).into_iter().zip(truth).filter(holds).count();
        }
        covered as f64 / INTERVALS as f64
    }

    #[test]
    fn intervals_cover_the_true_strengths_about_95_times_in_100() {
        let leagues =
            [(30, 4, 800.0), (30, 4, 2_000.0), (30, 20, 800.0), (10, 4, 800.0), (4, 10, 400.0)];
        for (entries, games, range) in leagues {
            let [duels, alone] = [true, false].map(|duel| coverage(entries, games, range, duel));
            println!(
                "{entries} entries, {games} games, range {range}: {duels:.3}, alone {alone:.3}"
            );
            assert!((0.935..0.975).contains(&duels) && (0.92..0.99).contains(&alone));
        }
    }

    #[test]
    fn odds_of_ten_to_one_are_400_points() {
        let ratings = rate(&vec![vec![0.0, 100_000.0], vec![10_000.0, 0.0]]);
        assert_eq!([ratings[0].mean, ratings[1].mean], [1_700.0, 1_300.0]);
    }

    #[test]
    fn a_strict_pecking_order_has_finite_ratings_in_that_order() {
        let row = |i| (0..40).map(|j| if i > j { 10_000.0 } else { 0.0 }).collect();
        let ratings = rate(&(0..40).map(row).collect());
        assert!(ratings.is_sorted_by(|a, b| a.mean < b.mean), "{ratings:?}");
        assert!(ratings.iter().all(|it| it.low < it.mean && it.high.is_finite()));
    }
}
