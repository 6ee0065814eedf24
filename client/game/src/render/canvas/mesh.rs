//! A frame's triangles, in order, in batches that each fit one draw call.

use macroquad::models::Vertex;
use macroquad::prelude::{Color, Mesh, Vec2, Vec4};

/// macroquad drops whatever a draw call holds past this.
const MAX_INDICES: usize = 4_998;
/// Far more than a game needs. What a forged replay or server asks for past this is not drawn.
const MAX_BATCHES: usize = 1_024;

/// Which shader draws a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ink {
    Light,
    Flat,
    Glyph,
}

#[derive(Default)]
pub(super) struct Batches {
    /// Those past `used` are kept for their buffers.
    batches: Vec<(Ink, Mesh)>,
    used: usize,
}

impl Batches {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Adds a convex polygon.
    #[inline]
    pub fn fan(&mut self, ink: Ink, corners: impl ExactSizeIterator<Item = Vertex>) {
        let triangles = corners.len().saturating_sub(2).min(MAX_INDICES / 3);
        if triangles == 0 || self.used == MAX_BATCHES {
            return;
        }
        let mesh = self.with_room(ink, triangles * 3);
        let first = mesh.vertices.len() as u16;
        mesh.vertices.extend(corners.take(triangles + 2));
        for corner in first + 1..=first + triangles as u16 {
            mesh.indices.extend([first, corner, corner + 1]);
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut (Ink, Mesh)> {
        self.batches[..self.used].iter_mut()
    }

    #[cfg(test)]
    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.batches[..self.used].iter().flat_map(|(_, mesh)| &mesh.vertices)
    }

    #[inline]
    fn with_room(&mut self, ink: Ink, indices: usize) -> &mut Mesh {
        let fits = |(last_ink, mesh): &(Ink, Mesh)| {
            *last_ink == ink && mesh.indices.len() + indices <= MAX_INDICES
        };
        if !self.batches[..self.used].last().is_some_and(fits) {
            self.open(ink);
        }
        &mut self.batches[self.used - 1].1
    }

    fn open(&mut self, ink: Ink) {
        if self.used == self.batches.len() {
            let mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
            self.batches.push((ink, mesh));
        }
        let (batch_ink, mesh) = &mut self.batches[self.used];
        *batch_ink = ink;
        mesh.vertices.clear();
        mesh.indices.clear();
        self.used += 1;
    }
}

/// `shape` is for the light shader, which says what it holds.
#[inline]
pub(super) fn vertex(pixel: Vec2, uv: Vec2, colour: Color, shape: Vec4) -> Vertex {
    Vertex { position: pixel.extend(0.0), uv, color: colour.into(), normal: shape }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_holds_only_so_many_batches() {
        let corner = vertex(Vec2::ZERO, Vec2::ZERO, Color::default(), Vec4::ZERO);
        let mut batches = Batches::default();
        for ink in [Ink::Light, Ink::Flat].repeat(MAX_BATCHES) {
            batches.fan(ink, std::iter::repeat_n(corner, 3));
        }
        assert_eq!(batches.iter_mut().count(), MAX_BATCHES);
    }

    #[test]
    fn no_batch_outgrows_a_draw_call_and_no_triangle_is_lost() {
        let limits = macroquad::conf::Conf::default();
        let corner = vertex(Vec2::ZERO, Vec2::ZERO, Color::default(), Vec4::ZERO);
        let mut batches = Batches::default();
        for corners in (3..10).cycle().take(7_000) {
            batches.fan(Ink::Light, std::iter::repeat_n(corner, corners));
        }
        let mut indices = 0;
        for (_, mesh) in batches.iter_mut() {
            assert!(mesh.indices.len() < limits.draw_call_index_capacity);
            assert!(mesh.vertices.len() < limits.draw_call_vertex_capacity);
            indices += mesh.indices.len();
        }
        assert_eq!(indices, 1_000 * (1..8).sum::<usize>() * 3);
    }
}
