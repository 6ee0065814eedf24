//! The edge at which triangles reach OpenGL.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, window};
use macroquad::prelude::{
    Image, Material, MaterialParams, PipelineParams, ShaderSource, Texture2D, UniformDesc,
    UniformType, Vec2, draw_mesh, gl_use_default_material, gl_use_material, load_material,
};

use super::atlas::{self, Patch};
use super::mesh::{Batches, Ink};

const WINDOW_UNIFORM: &str = "Window";

#[derive(Debug, thiserror::Error)]
#[error("the graphics driver cannot run the game's shaders: {0}")]
pub struct GraphicsError(String);

/// The window's size in physical pixels.
pub fn window_pixels() -> Vec2 {
    window::screen_size().into()
}

pub(super) struct Gpu {
    light: Material,
    flat: Material,
    glyph: Material,
    atlas: Texture2D,
}

impl Gpu {
    pub fn new() -> Result<Gpu, GraphicsError> {
        let side = atlas::SIDE;
        let blank = vec![0; usize::from(side).pow(2) * 4];
        Ok(Gpu {
            light: material(include_str!("light.frag"))?,
            flat: material(include_str!("flat.frag"))?,
            glyph: material(include_str!("glyph.frag"))?,
            atlas: Texture2D::from_rgba8(side, side, &blank),
        })
    }

    pub fn upload(&self, patches: Vec<Patch>) {
        for Patch { x, y, width, height, coverage } in patches {
            let bytes = coverage.into_iter().flat_map(|covered| [covered; 4]).collect();
            let image = Image { bytes, width, height };
            self.atlas.update_part(&image, x.into(), y.into(), width.into(), height.into());
        }
    }

    /// macroquad has cleared the window to black. A second clear would cost 3 ms in software.
    pub fn draw(&self, batches: &mut Batches, pixels: Vec2) {
        for material in [&self.light, &self.flat, &self.glyph] {
            material.set_uniform(WINDOW_UNIFORM, pixels);
        }
        for (ink, mesh) in batches.iter_mut() {
            let (material, texture) = match ink {
                Ink::Light => (&self.light, None),
                Ink::Flat => (&self.flat, None),
                Ink::Glyph => (&self.glyph, Some(self.atlas.weak_clone())),
            };
            mesh.texture = texture;
            gl_use_material(material);
            draw_mesh(mesh);
        }
        gl_use_default_material();
    }
}

fn material(fragment: &str) -> Result<Material, GraphicsError> {
    let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let premultiplied = BlendState::new(Equation::Add, BlendFactor::One, behind);
    let params = MaterialParams {
        pipeline_params: PipelineParams { color_blend: Some(premultiplied), ..Default::default() },
        uniforms: vec![UniformDesc::new(WINDOW_UNIFORM, UniformType::Float2)],
        textures: Vec::new(),
    };
    load_material(ShaderSource::Glsl { vertex: include_str!("canvas.vert"), fragment }, params)
        .map_err(|error| GraphicsError(error.to_string()))
}
