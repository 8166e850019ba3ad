//! The cascade overlay: the scene tinted by layer, from the camera or from outside, and the outlines of the volumes.

use glam::{DMat4, DVec3, UVec2};
use shadowlab_renderer::projection::Slice;
use shadowlab_renderer::{Fog, SectorKind, Shot, Stage, Surface, Tint, shade, tint};
use shadowlab_scene::Emitter;

use super::outside::{Orbit, served_depths};
use super::{Delivery, Layers, Picture, Request};
use crate::measure::RaysBy;
use crate::{Drawn, Result, View, Workbench};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Overlay {
    pub size: UVec2,
    /// Without one, it is seen from the camera.
    pub outside: Option<Orbit>,
}

#[derive(Clone)]
pub struct OverlayImage {
    pub image: Picture,
    /// For drawing outlines over it; `None` if it is seen from the camera.
    pub clip_from_world: Option<DMat4>,
    /// For a light that is traced, the share of the pixels that it reaches that had each [`shadowlab_renderer::Effort`].
    pub efforts: Option<[f64; 4]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutlineKind {
    /// The part of the camera's view that a layer serves.
    Slice(usize),
    /// The volume that a layer's map holds.
    Map(usize),
    /// A sector that the camera draws.
    Seen,
    /// A sector that is drawn only for its shadow.
    Casting,
}

/// A six-sided solid, with its corners in the order of [`shadowlab_scene::Bounds::corners`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outline {
    pub kind: OutlineKind,
    pub corners: [DVec3; 8],
}

pub(super) fn outlines(stage: &Stage, shot: &Shot, light: usize, layers: &Layers) -> Vec<Outline> {
    let mut outlines = Vec::new();
    if shot.fog.distance().is_some_and(|fog| fog.culls_sectors) {
        let drawn =
            stage.sectors().iter().filter(|sector| matches!(sector.kind, SectorKind::Square(_)) && sector.is_drawn());
        outlines.extend(drawn.map(|sector| Outline {
            kind: if sector.seen { OutlineKind::Seen } else { OutlineKind::Casting },
            corners: sector.bounds.corners().map(|corner| corner.with_y(sector.bounds.min.y)),
        }));
    }
    let is_sun = matches!(shot.lights[light].emitter, Emitter::Sun(_));
    for (layer, view) in layers.views.iter().enumerate().filter(|(_, view)| view.size > 0.0).rev() {
        outlines.push(Outline { kind: OutlineKind::Map(layer), corners: view.corners(layers.origin) });
        if is_sun {
            let (near, far) = served_depths(view, &shot.camera, &stage.bounds());
            let slice = Slice { shot, near, far };
            outlines.push(Outline { kind: OutlineKind::Slice(layer), corners: slice.corners() });
        }
    }
    outlines
}

impl Overlay {
    pub(super) async fn draw(
        &self,
        bench: &mut Workbench,
        view: &View,
        drawn: &Drawn,
        request: &Request,
        layers: &Layers,
        delivery: Delivery,
    ) -> Result<OverlayImage> {
        if layers.is_traced {
            let painted =
                bench.paint_rays(view, drawn, request.light, RaysBy::Effort, &request.look, self.size).await?;
            let efforts = Some(painted.read_shares(&bench.gpu).await?);
            let image = delivery.of(&bench.gpu, painted.picture).await?;
            return Ok(OverlayImage { image, clip_from_world: None, efforts });
        }
        let planned = &view.planned().shot;
        let shot = match self.outside {
            Some(orbit) => Shot {
                camera: orbit.camera(bench, planned, request.light, layers, self.size).await?,
                size: self.size,
                fog: Fog::Off,
                ..planned.clone()
            },
            None => Shot { size: self.size, ..view.surface.shot.clone() },
        };
        let picture = bench
            .posed(planned, |commands, stage| {
                let surface = Surface::draw(commands, stage, &shot)?;
                drawn.shadows.follow(commands, stage)?;
                let mask = drawn.shadows.look_up(commands, &surface);
                let plain = shade(commands, &surface, Some(&mask), &request.look);
                Ok(tint(commands, &surface, drawn.map(request.light)?, &plain, Tint::Layer))
            })
            .await?;
        let clip_from_world = self.outside.map(|_| shot.clip_from_world(&bench.stage().bounds()));
        Ok(OverlayImage { image: delivery.of(&bench.gpu, picture).await?, clip_from_world, efforts: None })
    }
}
