//! Paints egui's triangles into pixels, as a graphics card would.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, Color32, ColorImage, ImageData, Pos2, Rect, TextureId, TexturesDelta};

#[derive(Default)]
pub struct Canvas {
    textures: HashMap<TextureId, ColorImage>,
}

/// Rows of pixels, each `0x00RRGGBB`, and the part of them that may be painted.
struct Target<'a> {
    pixels: &'a mut [u32],
    width: usize,
    clip: Rect,
}

impl Canvas {
    pub fn load(&mut self, changes: &TexturesDelta) {
        for (id, deltas) in &changes.set {
            for delta in deltas {
                self.load_one(*id, delta);
            }
        }
    }

    fn load_one(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let Some([left, top]) = delta.pos else {
            self.textures.insert(id, ColorImage::clone(image));
            return;
        };
        let Some(texture) = self.textures.get_mut(&id) else { return };
        for y in 0..image.height() {
            for x in 0..image.width() {
                texture[(left + x, top + y)] = image[(x, y)];
            }
        }
    }

    pub fn free(&mut self, changes: &TexturesDelta) {
        self.textures.retain(|id, _| !changes.free.contains(id));
    }

    pub fn paint(&self, meshes: &[ClippedPrimitive], pixels_per_point: f32, pixels: &mut [u32], width: usize) {
        pixels.fill(0);
        let screen = Rect::from_min_size(Pos2::ZERO, egui::vec2(width as f32, (pixels.len() / width) as f32));
        for ClippedPrimitive { clip_rect, primitive } in meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let mut target = Target { pixels, width, clip: (*clip_rect * pixels_per_point).intersect(screen) };
            for indices in mesh.triangles() {
                let mut corners = indices.map(|index| mesh.vertices[index as usize]);
                for corner in &mut corners {
                    corner.pos *= pixels_per_point;
                }
                target.fill(corners, texture);
            }
        }
    }
}

impl Target<'_> {
    fn fill(&mut self, mut corners: [Vertex; 3], texture: &ColorImage) {
        // Two triangles then work out the edge that they share alike, so no pixel is missed or painted twice.
        corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let [top, middle, bottom] = corners;
        let is_even = corners.iter().all(|corner| corner.color == top.color && corner.uv == top.uv);
        for y in centres_between(top.pos.y.max(self.clip.top()), bottom.pos.y.min(self.clip.bottom())) {
            let centre = y as f32 + 0.5;
            let mut left = Sample::on_edge(&top, &bottom, centre);
            let mut right = if centre < middle.pos.y {
                Sample::on_edge(&top, &middle, centre)
            } else {
                Sample::on_edge(&middle, &bottom, centre)
            };
            if right.x < left.x {
                std::mem::swap(&mut left, &mut right);
            }
            let columns = centres_between(left.x.max(self.clip.left()), right.x.min(self.clip.right()));
            let row = &mut self.pixels[y * self.width..][..self.width];
            if is_even {
                let colour = Sample::of(&top).colour_in(texture);
                for x in columns {
                    row[x] = blend(colour, row[x]);
                }
            } else {
                for x in columns {
                    let share = (x as f32 + 0.5 - left.x) / (right.x - left.x);
                    row[x] = blend(left.towards(&right, share).colour_in(texture), row[x]);
                }
            }
        }
    }
}

/// The pixels whose centres are at or after `start`, and before `end`.
fn centres_between(start: f32, end: f32) -> Range<usize> {
    (start - 0.5).ceil() as usize..(end - 0.5).ceil() as usize
}

/// What a triangle is like at one point.
struct Sample {
    x: f32,
    uv: Pos2,
    colour: [f32; 4],
}

impl Sample {
    fn of(corner: &Vertex) -> Self {
        Self { x: corner.pos.x, uv: corner.uv, colour: corner.color.to_array().map(f32::from) }
    }

    fn on_edge(upper: &Vertex, lower: &Vertex, y: f32) -> Self {
        Self::of(upper).towards(&Self::of(lower), (y - upper.pos.y) / (lower.pos.y - upper.pos.y))
    }

    fn towards(&self, other: &Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self {
            x: between(self.x, other.x),
            uv: egui::pos2(between(self.uv.x, other.uv.x), between(self.uv.y, other.uv.y)),
            colour: std::array::from_fn(|channel| between(self.colour[channel], other.colour[channel])),
        }
    }

    /// egui places letters on whole rows, and slants them for italics. So only neighbours in a row need mixing.
    fn colour_in(&self, texture: &ColorImage) -> Color32 {
        let x = (self.uv.x * texture.width() as f32 - 0.5).max(0.0);
        let y = ((self.uv.y * texture.height() as f32) as usize).min(texture.height() - 1);
        let [red, green, blue, alpha] = self.colour.map(|channel| (channel + 0.5) as u8);
        let column = |x: usize| texture[(x.min(texture.width() - 1), y)];
        let texel = column(x as usize).lerp_to_gamma(column(x as usize + 1), x.fract());
        Color32::from_rgba_premultiplied(red, green, blue, alpha) * texel
    }
}

/// egui's colours are multiplied by their alpha already.
fn blend(colour: Color32, below: u32) -> u32 {
    let [_, red, green, blue] = below.to_be_bytes();
    let left_to_see = u32::from(255 - colour.a());
    let mix = |over: u8, under: u8| over.saturating_add(((u32::from(under) * left_to_see + 127) / 255) as u8);
    u32::from_be_bytes([0, mix(colour.r(), red), mix(colour.g(), green), mix(colour.b(), blue)])
}

#[cfg(test)]
mod tests {
    use egui::{Mesh, TextureOptions, pos2};

    use super::*;

    fn painted(mesh: Mesh, clip_rect: Rect, texture: ColorImage) -> [u32; 16] {
        let mut canvas = Canvas::default();
        canvas.load_one(mesh.texture_id, &ImageDelta::full(texture, TextureOptions::NEAREST));
        let mut pixels = [7; 16];
        canvas.paint(&[ClippedPrimitive { clip_rect, primitive: Primitive::Mesh(mesh) }], 2.0, &mut pixels, 4);
        pixels
    }

    #[test]
    fn two_triangles_paint_each_pixel_inside_the_clip_once() {
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(Rect::from_min_max(pos2(-3.0, -3.0), pos2(9.0, 9.0)), Color32::from_white_alpha(0x80));
        let clip = Rect::from_min_max(pos2(0.5, -1.0), pos2(50.0, 1.5));
        let grey = 0x80_8080;
        let row = [0, grey, grey, grey];
        let white = ColorImage::filled([1, 1], Color32::WHITE);
        assert_eq!(painted(mesh, clip, white).as_slice(), [row, row, row, [0; 4]].concat());
    }

    #[test]
    fn a_texture_is_laid_over_its_rectangle() {
        let mut mesh = Mesh::default();
        let unit = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        mesh.add_rect_with_uv(unit, unit, Color32::WHITE);
        let texture = ColorImage::new([2, 2], vec![Color32::RED, Color32::GREEN, Color32::BLUE, Color32::WHITE]);
        let pixels = painted(mesh, Rect::EVERYTHING, texture);
        assert_eq!([pixels[0], pixels[1], pixels[4], pixels[5], pixels[6]], [0xff_0000, 0xff00, 0xff, 0xff_ffff, 0]);
    }
}
