//! From a surface and its mask to a picture.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec3, Vec4};
use shadowlab_scene::{Emitter, MAX_LIGHTS};
use shadowlab_settings::settings;

use super::panes::Panes;
use super::{Mask, Surface};
use crate::gpu::{Commands, Gpu, Program, Texture, TextureSpec, Workgroups};

/// How the picture looks. None of it changes a shadow.
#[settings]
#[derive(Copy)]
pub struct Look {
    /// Brightens or darkens the picture.
    #[setting(range = -4.0..=4.0, unit = Stops)]
    pub exposure: f64,
    /// The light that reaches into shadow.
    #[setting(default = 1.0, range = 0.0..=4.0, unit = Times)]
    pub ambient: f64,
    /// Shows the scene's colours. Without them, faults are easier to see.
    #[setting(default = true)]
    pub colours: bool,
    /// Smooths the edges of objects. The edges of shadows are never touched.
    #[setting(default = true)]
    pub antialias: bool,
    /// Paints shadows, so that they can be spotted at a distance.
    #[setting(range = 0.0..=1.0, label = "Shadow tint")]
    pub tint: f64,
    /// The linear red, green and blue that they are painted.
    #[setting(default = DVec3::new(0.8, 0.02, 0.02), range = 0.0..=1.0, when = self.tint > 0.0)]
    pub tint_colour: DVec3,
    /// The one light of the shot that shines in the picture. It is a way of looking, and no preset keeps it.
    #[setting(unlisted)]
    #[serde(skip)]
    pub solo: Option<usize>,
}

/// `Look` in `passes/shade.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedLook {
    shadow_tint: Vec4,
    to_sun: Vec3,
    daylight: f32,
    exposure: f32,
    ambient: f32,
    textured: u32,
    /// Counted from 1; 0 is every light.
    solo: u32,
}

impl Gpu {
    /// A texture for a compute pass to write sRGB values into.
    pub fn picture(&self, size: UVec2) -> Texture {
        self.texture(TextureSpec::image("picture", size, wgpu::TextureFormat::Rgba8Unorm))
    }
}

/// Lights a surface. With no mask, nothing is in shadow.
pub fn shade(commands: &mut Commands, surface: &Surface, mask: Option<&Mask>, look: &Look) -> Texture {
    let (gpu, size) = (commands.gpu, surface.size());
    let to_sun = surface.shot.lights.iter().enumerate().find_map(|(index, light)| match light.emitter {
        Emitter::Sun(sun) if look.solo.is_none_or(|solo| solo == index) => Some(sun.to_light().as_vec3()),
        _ => None,
    });
    let packed = PackedLook {
        shadow_tint: look.tint_colour.extend(look.tint).as_vec4(),
        to_sun: to_sun.unwrap_or(Vec3::Y),
        daylight: to_sun.map_or(0.0, |to_sun| (1.0 + 5.0 * to_sun.y).clamp(0.0, 1.0)),
        exposure: look.exposure.exp2() as f32,
        ambient: look.ambient as f32,
        textured: look.colours.into(),
        solo: look.solo.map_or(0, |light| light as u32 + 1),
    };
    let has_mask = mask.is_some();
    let mask = mask.cloned().unwrap_or_else(|| Mask::of(gpu, surface, []));
    let (panes_file, panes) = Panes::shader(surface.panes.as_ref());
    let lit = gpu.picture(size);
    let places: [_; MAX_LIGHTS] = std::array::from_fn(|light| mask.place(light));
    let places = gpu.upload("places", &places, wgpu::BufferUsages::UNIFORM).uniform();
    let own = [gpu.uniform(&packed), surface.colours.read(), mask.read(), lit.write(), places, mask.read_hues()];
    let is_lone_sun = matches!(surface.shot.lights[..], [light] if light.emitter.bulb().is_none());
    let program = Program::new(panes_file).with("passes/shade.wgsl").flag("HAS_MASK", has_mask);
    commands.compute(
        &program.flag("IS_LONE_SUN", is_lone_sun).flag("HAS_HUES", mask.has_hues()),
        "shade",
        &[surface.bindings(), &own, &panes],
        Workgroups::covering(size),
    );
    if !look.antialias {
        return lit;
    }
    let smooth = gpu.picture(size);
    let groups =
        [surface.bindings(), &[lit.read(), smooth.write(), panes.first().cloned().unwrap_or_else(|| lit.read())]];
    let program = Program::new("passes/antialias.wgsl").flag("HAS_PANES", !panes.is_empty());
    commands.compute(&program, "antialias", &groups, Workgroups::covering(size));
    smooth
}
