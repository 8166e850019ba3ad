//! Fitting one of a sun's maps round its receivers. The light's space has +Z towards the sun.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use shadowlab_scene::Bounds;

use super::{DepthRange, MapView, PlanContext};
use crate::stage::cells::CELLS;
use crate::stage::clip_from_box;

#[derive(Clone, Copy)]
pub struct Fitter<'a> {
    pub world_from_light: DMat3,
    pub depth_range: DepthRange,
    pub size: u32,
    pub context: PlanContext<'a>,
}

/// Axes with +Z towards the light, and +Y as near to `up` as can be.
pub fn light_axes(to_light: DVec3, up: DVec3) -> DMat3 {
    let right = up.cross(to_light);
    let right = if right.length() > 1e-6 { right.normalize() } else { to_light.any_orthonormal_vector() };
    DMat3::from_cols(right, to_light.cross(right), to_light)
}

impl Fitter<'_> {
    fn in_light(&self, points: &[DVec3]) -> impl Iterator<Item = DVec3> {
        points.iter().map(|&point| self.world_from_light.transpose() * point)
    }

    /// The size of a texel with which an extent fills the map up to its margin.
    fn texel(&self, extent: DVec2) -> DVec2 {
        let usable = f64::from(self.size) - 2.0 * self.context.margin(self.size);
        extent.max(DVec2::splat(1e-4 * extent.max_element() + 1e-12)) / usable
    }

    /// A bound on how near the light a point can be that is in the scene's box and over a rectangle of the map.
    ///
    /// Along each world axis, a point is (its place in the map) + z × (the way to the light). It must leave the box by
    /// the side that faces the light, which limits z. On a wide, low scene that is far less than the box's own reach.
    fn highest_caster(&self, centre: DVec2, half: DVec2) -> f64 {
        let (DMat3 { x_axis, y_axis, z_axis }, scene) = (self.world_from_light, self.context.scene);
        let middle = x_axis * centre.x + y_axis * centre.y;
        let spread = x_axis.abs() * half.x + y_axis.abs() * half.y;
        let corner = DVec3::select(z_axis.cmpgt(DVec3::ZERO), scene.max, scene.min);
        let exits = ((corner - middle) * z_axis.signum() + spread) / z_axis.abs();
        corner
            .dot(z_axis)
            .min(DVec3::select(z_axis.abs().cmpgt(DVec3::splat(1e-6)), exits, DVec3::INFINITY).min_element())
    }

    /// The box of a map with a given centre and texel, deep enough for its receivers and their casters.
    /// `depth_planes` in `lib/light_box.wgsl` is its twin, for receivers that only the GPU knows.
    pub(super) fn framed(&self, receivers: Bounds, centre: DVec2, texel: DVec2) -> Bounds {
        let half = texel * f64::from(self.size) / 2.0;
        let padding = self.context.margin(self.size) * texel.max_element();
        let (low, high) = match self.depth_range {
            DepthRange::Casters => {
                (receivers.min.z - padding, receivers.max.z.max(self.highest_caster(centre, half)) + padding)
            }
            DepthRange::Receivers => (receivers.min.z - padding, receivers.max.z + padding),
            DepthRange::Manual(manual) => (receivers.centre().z - manual.far, receivers.centre().z + manual.near),
        };
        Bounds { min: (centre - half).extend(low), max: (centre + half).extend(high) }
    }

    pub(super) fn view(&self, extent: Bounds) -> MapView {
        MapView::parallel(self.world_from_light, extent, self.context.origin, self.size)
    }

    fn tight_box(&self, receivers: Bounds) -> Bounds {
        self.framed(receivers, receivers.centre().truncate(), self.texel(receivers.size().truncate()))
    }

    pub fn tight(&self, receivers: &[DVec3]) -> MapView {
        self.view(self.tight_box(Bounds::around(self.in_light(receivers))))
    }

    /// A square round a sphere. If it is `snapped`, it moves in whole texels, so that every point of the world keeps its
    /// place within its texel (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).
    pub fn sphere(&self, centre: DVec3, radius: f64, snapped: bool) -> MapView {
        let centre = self.world_from_light.transpose() * centre;
        let texel = self.texel(DVec2::splat(2.0 * radius));
        let place = if snapped { (centre.truncate() / texel).round() * texel } else { centre.truncate() };
        self.view(self.framed(Bounds { min: centre - radius, max: centre + radius }, place, texel))
    }

    /// A level of a virtual map round a point, with the texel that is asked for unless that is too small to reach.
    /// It moves in whole pages, so that a page always holds the same part of the world.
    pub fn level(&self, centre: DVec3, reach: f64, texel: f64) -> MapView {
        let centre = self.world_from_light.transpose() * centre;
        let cells = f64::from(CELLS);
        let texel = self.texel(DVec2::splat(2.0 * reach * cells / (cells - 1.0))).max(DVec2::splat(texel));
        let page = texel * f64::from(self.size) / cells;
        let fitted = self.framed(
            Bounds { min: centre - reach, max: centre + reach },
            (centre.truncate() / page).round() * page,
            texel,
        );
        self.view(fitted)
    }

    /// Wimmer, Scherzer and Purgathofer, "Light Space Perspective Shadow Maps", 2004: a perspective along the light's Y,
    /// which must be the camera's axis as the light sees it. It keeps the light's rays parallel.
    pub fn warped(&self, receivers: &[DVec3], depths: (f64, f64), warp: f64) -> MapView {
        let camera = &self.context.shot.camera;
        let plain = self.tight_box(Bounds::around(self.in_light(receivers)));
        // The paper's optimal distance from the warp's centre is n = (near + √(near · far)) / sin γ. Its inverse is used
        // here, so that a view along the light fades smoothly into no warp.
        let sine = camera.forward().cross(self.world_from_light.z_axis).length();
        let strength = warp * sine / (depths.0 + (depths.0 * depths.1).sqrt());
        let centre = DVec3::new(camera.eye.dot(self.world_from_light.x_axis), plain.min.y, plain.centre().z);
        let perspective = DMat4 { y_axis: DVec4::new(0.0, 1.0, 0.0, strength), ..DMat4::IDENTITY };
        let warped_from_light = perspective * DMat4::from_translation(-centre);

        let columns = self.in_light(receivers).flat_map(|point| [plain.min.z, plain.max.z].map(|z| point.with_z(z)));
        let warped = Bounds::around(columns.map(|point| warped_from_light.project_point3(point)));
        let margin = (self.texel(warped.size().truncate()) * self.context.margin(self.size)).extend(0.0);
        let clip_from_light =
            clip_from_box(Bounds { min: warped.min - margin, max: warped.max + margin }) * warped_from_light;
        let clip_from_world = clip_from_light * DMat4::from_mat3(self.world_from_light.transpose());
        MapView::new(clip_from_world, self.context.origin, self.size, plain.size().z)
    }
}
