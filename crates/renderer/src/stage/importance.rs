//! Which lights a shot keeps, when it has more than can be drawn.

use glam::DVec3;
use shadowlab_scene::{Light, MAX_LIGHTS};

use super::Shot;

impl Shot {
    /// Without the lights that are off and, past [`MAX_LIGHTS`], those that matter least to its view. The rest stay in order.
    pub fn with_lights_that_matter(mut self) -> Self {
        self.lights.retain(|light| light.on);
        if self.lights.len() > MAX_LIGHTS {
            let importance: Vec<_> = self.lights.iter().map(|light| self.importance(light)).collect();
            let mut kept: Vec<_> = (0..self.lights.len()).collect();
            kept.sort_by(|&a, &b| importance[b].total_cmp(&importance[a]));
            kept.truncate(MAX_LIGHTS);
            kept.sort_unstable();
            self.lights = kept.into_iter().map(|index| self.lights[index]).collect();
        }
        self
    }

    /// Suns come first. A lamp counts by its brightness and by how much of the picture it could light. It knows no walls.
    fn importance(&self, light: &Light) -> f64 {
        /// Lamps that reach nothing in view come last, the nearest first.
        const OUT_OF_VIEW: f64 = 1e-12;
        let Some(bulb) = light.emitter.bulb() else { return f64::INFINITY };
        // A lamp whose range takes in the whole scene still lights most what is near it.
        let pool = bulb.range.min(self.camera.eye.distance(self.camera.target)).powi(2);
        let coverage = pool / (pool + bulb.position.distance_squared(self.camera.eye));
        let in_view = if self.sees_ball(bulb.position, bulb.range) { 1.0 } else { OUT_OF_VIEW };
        light.brightness * light.colour.max_element() * coverage * in_view
    }

    /// Whether no plane of the camera's frustum has the whole of a ball outside it.
    pub(crate) fn sees_ball(&self, centre: DVec3, radius: f64) -> bool {
        let camera = &self.camera;
        let seen = camera.world_from_view().transpose() * (centre - camera.eye);
        let (depth, rise) = (-seen.z, camera.half_height_at(1.0) - camera.half_height_at(0.0));
        let is_within = |offset: f64, stretch: f64| {
            offset.abs() - stretch * camera.half_height_at(depth) <= radius * (stretch * rise).hypot(1.0)
        };
        let is_in_depth = depth >= -radius && camera.far.is_none_or(|far| depth - radius <= far);
        is_in_depth && is_within(seen.x, self.aspect()) && is_within(seen.y, 1.0)
    }
}
