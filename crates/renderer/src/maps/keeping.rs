//! Keeping a map from one frame to the next, for as long as nothing that is in it has changed.

use shadowlab_settings::settings;
use wgpu::BufferUsages;

use super::Technique;
use super::glass::GlassLayer;
use super::projection::{Fit, Views};
use super::pyramid::Pyramid;
use crate::gpu::{Binding, Buffer, Commands, Program, Raster, RenderPass, Texture, TextureSpec, Workgroups};
use crate::stage::MapView;
use crate::stage::cells::{Cells, Marked};

#[settings]
#[derive(Copy)]
pub enum Keeping {
    /// Every map is drawn afresh in every frame.
    Off,
    /// A map is drawn again only if its light, its view or something in it has moved.
    On(KeptCascades),
}

// A search would trade these for rare slow frames, which the median time does not show.
#[settings]
#[derive(Copy)]
pub struct KeptCascades {
    /// While the sun and the scene stand still, SDSM's cascades are seldom drawn, so their sides can be this many
    /// times as long, up to 4096 texels.
    #[setting(default = 2.0, range = 1.0..=4.0, unit = Times, lights = Sun, by_hand)]
    pub enlargement: f64,
    /// The share by which each then takes in more than is seen, so that the camera can move before it is drawn again.
    #[setting(default = 0.2, range = 0.0..=2.0, unit = Times, lights = Sun, by_hand)]
    pub room: f64,
}

/// No map is enlarged past this side.
const LARGEST_ENLARGED: u32 = 4096;

/// What is different for one light since the last frame.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub light: bool,
    /// Something within its reach has moved.
    pub casters: bool,
    pub camera: bool,
    /// The origin, the scene's box, or the sectors that cast.
    pub stage: bool,
}

/// What a map is made of, apart from its uniforms.
#[derive(Clone)]
pub(crate) struct Contents {
    pub views: Buffer,
    pub cells: Cells,
    pub depth: Texture,
    pub moments: Option<Texture>,
    pub pyramid: Option<Pyramid>,
    pub glass: Option<GlassLayer>,
}

/// What a frame takes over from the last one's map.
pub(super) enum Reuse {
    Whole(Contents),
    /// Those of a fit to samples that still hold what is seen, which only the GPU knows.
    Layers(Contents),
    /// Their depth, which is drawn now if it is not there yet.
    StillCasters,
    Nothing {
        is_for_keeping: bool,
    },
}

/// What one light remembers of the frames before.
#[derive(Default)]
pub(crate) struct LightHistory {
    pub noise_turns: u32,
    pub(super) fit: Option<Fit>,
    pub(super) kept: Option<Contents>,
    /// The depth of the casters that do not move.
    pub(super) still_depth: Option<Texture>,
    keeps: bool,
    /// `None` in a first frame.
    change: Option<Change>,
    /// A bit for each of the last frames in which the light or a caster moved.
    recent_moves: Option<u8>,
    /// Whether its cascades take in more than is seen.
    has_room: bool,
    fixed_views: Vec<MapView>,
}

impl LightHistory {
    /// Begins a frame, and enlarges cascades that are likely to be kept.
    pub fn begin(&mut self, keeping: Keeping, change: Option<Change>, technique: &mut Technique) {
        let Keeping::On(cascades) = keeping else { return };
        (self.keeps, self.change) = (true, change);
        let Some(change) = change else { return };
        let moved = u8::from(change.light || change.casters);
        let recent_moves = self.recent_moves.map_or(moved * u8::MAX, |earlier| earlier << 1 | moved);
        self.recent_moves = Some(recent_moves);

        // One move is let pass, or the size would go to and fro under a sun that is stepped now and then.
        let is_calm = recent_moves.count_ones() <= 1;
        let Technique { plan, recipe, .. } = technique;
        self.has_room = false;
        // Moments would be blurred again in every frame, at the larger size.
        if let Views::FromSamples(fitting) = &mut plan.views
            && is_calm
            && fitting.can_be_kept()
            && recipe.moments.is_none()
        {
            let enlarged = (f64::from(plan.size) * cascades.enlargement) as u32;
            let size = enlarged.min(LARGEST_ENLARGED).max(plan.size);
            (plan.size, plan.enlargement) = (size, f64::from(size) / f64::from(plan.size));
            *fitting = fitting.with_room(plan.size, cascades.room);
            self.has_room = true;
        }
    }

    pub(super) fn reuse(&mut self, technique: &Technique, depth: TextureSpec) -> Reuse {
        let (kept, fixed_views) = (self.kept.take(), technique.plan.fixed_views());
        let earlier_views = std::mem::replace(&mut self.fixed_views, fixed_views.unwrap_or_default().to_vec());
        let Some(change) = self.change.filter(|change| !change.light && !change.stage) else {
            self.still_depth = None;
            return Reuse::Nothing { is_for_keeping: self.has_room };
        };
        let has_same_views = match fixed_views {
            Some(views) => {
                views.len() == earlier_views.len() && views.iter().zip(&earlier_views).all(|(a, b)| a.draws_like(b))
            }
            // These follow the visible samples.
            None => !change.camera && !change.casters,
        };
        if !has_same_views {
            self.still_depth = None;
        }
        // The samples of such a map are not stored.
        let is_multisampled = technique.recipe.moments.is_some_and(|moments| moments.storage.msaa);
        // A map that was culled by its receivers serves no others.
        let serves_all = |kept: &Contents| kept.cells.marked == Marked::Nothing;
        match kept.filter(|kept| !change.casters && kept.depth.spec == depth) {
            Some(kept) if has_same_views && (serves_all(&kept) || !change.camera) => Reuse::Whole(kept),
            Some(kept) if self.has_room && serves_all(&kept) => Reuse::Layers(kept),
            _ if has_same_views && change.casters && !is_multisampled => Reuse::StillCasters,
            _ => Reuse::Nothing { is_for_keeping: has_same_views || self.has_room },
        }
    }

    pub(super) fn keep(&mut self, contents: Contents) {
        self.kept = self.keeps.then_some(contents);
    }
}

/// Clears the viewport, unless the GPU has marked its view as kept.
pub(super) fn clear_unless_kept(pass: &mut RenderPass, view: &Binding) {
    let fragment = pass.has_colours().then_some("no_glass");
    let raster = Raster { vertex: "clear_unless_kept", fragment, buffers: &[], primitive: Default::default() };
    pass.set_overwriting(&Program::new("passes/clear_unless_kept.wgsl"), &raster, &[std::slice::from_ref(view)]);
    pass.raw.draw(0..3, 0..1);
}

/// The stride of the sizes from [`sizes_unless_kept`].
pub(super) const SIZE_BYTES: u64 = 16;

/// The sizes of some dispatches, for the GPU to empty if it has marked every view as kept.
pub(super) fn sizes_unless_kept(commands: &mut Commands, views: &Buffer, sizes: &[Workgroups]) -> Buffer {
    let padded: Vec<_> = sizes.iter().map(|size| size.0.extend(0)).collect();
    let buffer = commands.gpu.upload("dispatch sizes", &padded, BufferUsages::STORAGE | BufferUsages::INDIRECT);
    let (program, one_each) =
        (Program::new("passes/cancel_if_kept.wgsl"), Workgroups::ONE.for_each(sizes.len() as u32));
    commands.compute(&program, "cancel_if_kept", &[&[views.uniform(), buffer.write()]], one_each);
    buffer
}
