//! The deaths on a replay's bar, and which of them a jump goes to.

use ejecta_room::replay::Death;
use ejecta_session::scene::Scene;
use ejecta_shared::pilot::Id;
use ejecta_shared::time::ticks;
use macroquad::math::{Rect, Vec2, vec2};

use crate::render::{Canvas, Stroke, palette};

/// A jump lands this long before the death, to show how it came about.
const LEAD_IN_TICKS: u64 = ticks(2.0) as u64;
/// From the middle of a cross to its sides.
const ARM: f32 = 4.0;

/// Positions are the playhead's, and a death is named by its index.
#[derive(Debug, Default)]
pub(super) struct DeathMarks {
    deaths: Vec<Death>,
    /// The last that was jumped to, which tells apart deaths that are close together.
    chosen: Option<usize>,
}

impl DeathMarks {
    /// `found` begins with those that are already known.
    pub fn learn(&mut self, found: &[Death], length: f64) {
        let news = found.iter().skip(self.deaths.len());
        self.deaths.extend(news.take_while(|death| death.position as f64 <= length));
    }

    pub fn is_empty(&self) -> bool {
        self.deaths.is_empty()
    }

    /// After the last comes the first.
    pub fn next(&self, position: f64) -> Option<usize> {
        let next = self.current(position).map_or(self.passed(position), |index| index + 1);
        next.checked_rem(self.deaths.len())
    }

    /// Before the first comes the last.
    pub fn previous(&self, position: f64) -> Option<usize> {
        let from = self.current(position).unwrap_or(self.passed(position));
        from.checked_sub(1).or(self.deaths.len().checked_sub(1))
    }

    /// The nearest to a click on the bar. A taller bar, which is for a finger, forgives more.
    pub fn near(&self, click: Vec2, bar: Rect, length: f64) -> Option<usize> {
        let gaps = self.deaths.iter().map(|death| (x_of(death, bar, length) - click.x).abs());
        let (index, gap) = gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        (gap <= bar.h / 3.0).then_some(index)
    }

    /// Gives the position to go to, and the ship to follow.
    pub fn choose(&mut self, index: usize) -> (f64, Id) {
        self.chosen = Some(index);
        (lead_in(&self.deaths[index]), self.deaths[index].ship)
    }

    /// Such as "death 2 of 5", from a jump until the death.
    pub fn caption(&self, position: f64) -> Option<String> {
        Some(format!("death {} of {}", self.current(position)? + 1, self.deaths.len()))
    }

    /// Crosses in their pilots' colours. One that would only cover the last is left out.
    pub fn draw(&self, canvas: &mut Canvas, scene: &Scene, bar: Rect, length: f64) {
        let mut last = f32::MIN;
        for death in &self.deaths {
            let at = vec2(x_of(death, bar, length), bar.center().y);
            if at.x - last < ARM / 2.0 {
                continue;
            }
            last = at.x;
            let colour = scene.pilot(death.ship).map_or(palette::DIM, |it| palette::seat(it.seat));
            // On a dark disc, since the first seat's colour is the bar's.
            canvas.dot(at, Stroke::new(palette::SPACE, 4.0 * ARM));
            for arm in [vec2(ARM, ARM), vec2(ARM, -ARM)] {
                canvas.line(at - arm, at + arm, Stroke::new(colour, 2.0));
            }
        }
    }

    fn current(&self, position: f64) -> Option<usize> {
        self.chosen.filter(|&index| {
            let death = &self.deaths[index];
            (lead_in(death)..=death.position as f64).contains(&position)
        })
    }

    fn passed(&self, position: f64) -> usize {
        self.deaths.partition_point(|death| death.position as f64 <= position)
    }
}

fn lead_in(death: &Death) -> f64 {
    death.position.saturating_sub(LEAD_IN_TICKS) as f64
}

fn x_of(death: &Death, bar: Rect, length: f64) -> f32 {
    bar.x + bar.w * (death.position as f64 / length.max(1.0)) as f32
}
