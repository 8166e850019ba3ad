//! Keeping the depth of the casters that do not move, for as long as the camera, the lights and the settings do not.

use shadowlab_scene::Bounds;

use crate::gpu::{Commands, Texture};
use crate::{Settings, Shot};

/// It belongs to one stage.
#[derive(Default)]
pub struct CasterCache {
    /// What the depths were drawn for. The time is left out.
    key: Option<(Shot, Settings, Bounds)>,
    /// For each light.
    depths: Vec<Option<Texture>>,
}

impl CasterCache {
    /// Each light's kept depth, after forgetting what no longer holds.
    pub(crate) fn slots(&mut self, shot: &Shot, settings: &Settings, bounds: Bounds) -> &mut [Option<Texture>] {
        let key = Some((Shot { time: 0.0, ..shot.clone() }, settings.clone(), bounds));
        if self.key != key {
            (self.key, self.depths) = (key, vec![None; shot.lights.len()]);
        }
        &mut self.depths
    }
}

/// A copy of a depth texture, to draw over.
pub(crate) fn copied(commands: &mut Commands, depth: &Texture) -> Texture {
    let copy = commands.gpu.texture(depth.spec);
    commands.encoder.copy_texture_to_texture(depth.raw.as_image_copy(), copy.raw.as_image_copy(), depth.raw.size());
    copy
}
