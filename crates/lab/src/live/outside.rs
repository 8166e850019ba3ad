//! Where the overlay's outside view stands, so that it shows the maps whatever their size and whatever is in the way.

use glam::{DQuat, DVec3, UVec2};
use shadowlab_renderer::gpu::{Program, Workgroups};
use shadowlab_renderer::projection::{Layout, MapView};
use shadowlab_renderer::{Fog, Shot, Surface};
use shadowlab_scene::{Bounds, Camera, Lens, Perspective};
use wgpu::BufferUsages;

use super::Layers;
use crate::{Result, Workbench};

/// Where the outside view is, relative to the camera that it watches. Angles are in degrees.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    pub yaw: f64,
    pub pitch: f64,
    /// 1 takes in every layer; more closes in on the camera.
    pub zoom: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: 65.0, pitch: 42.0, zoom: 1.6 }
    }
}

/// What the outside view goes round.
struct Subject {
    middle: DVec3,
    /// How much of the world the view takes in.
    span: f64,
    /// A point that is indoors if the subject is.
    inside: DVec3,
}

/// The depths of the camera that a layer serves. One that serves them all ends where the view does.
pub(super) fn served_depths(view: &MapView, camera: &Camera, scene: &Bounds) -> (f64, f64) {
    let end = if view.end == f32::MAX { camera.clip_range(scene).1 } else { view.end.into() };
    (view.start.into(), end)
}

impl Subject {
    fn of(watched: &Shot, light: usize, layers: &Layers, scene: &Bounds, zoom: f64) -> Option<Self> {
        let (camera, first) = (&watched.camera, layers.views.first()?);
        if let Some(bulb) = watched.lights[light].emitter.bulb() {
            // An engine may give a lamp a range of kilometres.
            let reach = f64::from(first.range).min(scene.size().length()) / zoom;
            let span = if layers.layout == Layout::Cube { 1.6 * reach } else { reach };
            return Some(Self { middle: bulb.position, span, inside: bulb.position });
        }
        if first.end == f32::MAX {
            // A box that takes no account of the camera is looked at where it passes the camera's target.
            let corners = first.corners(layers.origin);
            let (centre, along) = (corners.iter().sum::<DVec3>() / 8.0, (corners[4] - corners[0]).normalize_or_zero());
            let middle = centre + along * along.dot(camera.target - centre);
            let span = (2.0 * corners[0].distance(corners[3])).max(3.0 * middle.distance(camera.eye)) / zoom;
            return Some(Self { middle, span, inside: camera.eye });
        }
        // Fitted cascades may begin far from the camera, where the view is wider than they are deep.
        let start = f64::from(first.start);
        let end = layers.views.iter().map(|view| served_depths(view, camera, scene).1).fold(start, f64::max);
        let [depth, width] = [end - start, 4.0 * camera.half_height_at(start)].map(|length| length / zoom);
        let middle = camera.eye + camera.forward() * (start + depth / 2.0);
        Some(Self { middle, span: depth.max(width), inside: camera.eye })
    }

    /// A camera that looks at the sky has empty layers, and a fit to nothing may be anywhere.
    fn is_in_reach(&self) -> bool {
        (1e-9..1e12).contains(&self.span) && self.middle.length() < 1e12
    }
}

impl Orbit {
    pub(super) async fn camera(
        &self,
        bench: &mut Workbench,
        watched: &Shot,
        light: usize,
        layers: &Layers,
        size: UVec2,
    ) -> Result<Camera> {
        let (scene, eye) = (bench.stage().bounds(), watched.camera.eye);
        let subject = Subject::of(watched, light, layers, &scene, self.zoom).filter(Subject::is_in_reach);
        let whole = || Subject { middle: scene.centre(), span: scene.size().length() / self.zoom, inside: eye };
        let Subject { middle, span, inside } = subject.unwrap_or_else(whole);

        let behind = (-watched.camera.forward()).with_y(0.0).normalize_or(DVec3::Z);
        let (up, level) = self.pitch.to_radians().sin_cos();
        let away = DQuat::from_rotation_y(self.yaw.to_radians()) * behind * level + DVec3::Y * up;
        // A tall pane is narrow, and needs more distance.
        let tallness = (f64::from(size.y) / f64::from(size.x)).max(1.0);
        let camera = Camera::looking(middle + away * span * 1.35 * tallness, middle);

        let depth = (inside - camera.eye).dot(camera.forward());
        let is_cut_away = depth > 0.01 * span && is_hidden(bench, watched, inside, camera.eye).await?;
        Ok(Camera { near: is_cut_away.then_some(depth), ..camera })
    }
}

/// Whether most of a narrow beam from an eye to a point is blocked on its way, as by a roof.
async fn is_hidden(bench: &mut Workbench, watched: &Shot, point: DVec3, eye: DVec3) -> Result<bool> {
    const SIZE: UVec2 = UVec2::splat(8);
    let lens = Lens::Perspective(Perspective { fov: 2.0 });
    let camera = Camera { lens, far: Some(eye.distance(point)), ..Camera::looking(eye, point) };
    let beam = Shot { camera, size: SIZE, fog: Fog::Off, ..watched.clone() };
    let count = bench.gpu.upload("covered pixels", &[0u32], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    bench
        .posed(watched, |commands, stage| {
            let surface = Surface::draw(commands, stage, &beam)?;
            let (program, groups) = (Program::new("measure/covered.wgsl"), [surface.bindings(), &[count.write()]]);
            commands.compute(&program, "count_covered", &groups, Workgroups::covering(SIZE));
            Ok(())
        })
        .await?;
    Ok(bench.gpu.read_value::<u32>(&count).await? > SIZE.element_product() * 3 / 4)
}
