//! The settings of the projection axis.

use shadowlab_settings::settings;

use crate::maps::precision::Precision;

#[settings]
pub enum Projection {
    /// A single map for the whole view.
    OneMap(OneMap),
    /// Several maps, each for a slice of the view, so that near things get small texels.
    Cascades(Cascades),
    /// Light-space perspective shadow maps: one map, warped to give near things more of it.
    #[setting(label = "LiSPSM")]
    Lispsm(Lispsm),
    /// Sample distribution shadow maps: cascades split and fitted, on the GPU, to the pixels that are really seen.
    #[setting(label = "SDSM")]
    Sdsm(Sdsm),
    /// Virtual shadow maps: levels of one huge map, of which only the pages that visible pixels read are drawn.
    Virtual(Virtual),
}

#[settings]
#[derive(Copy)]
pub struct OneMap {
    /// What the map is made to cover.
    #[setting(default = MapFit::Sphere)]
    pub fit: MapFit,
    /// The side of the box.
    #[setting(default = 50.0, range = 1e-6..=1e9, scale = Logarithmic, unit = Metres, when = self.fit == MapFit::Box)]
    pub box_size: f64,
}

#[settings]
pub enum MapFit {
    /// The whole scene, wherever the camera is.
    Scene,
    /// A box of fixed size round the middle of the view.
    #[setting(by_hand)]
    Box,
    /// The corners of the view, clipped to the scene. Sharper, but it shimmers.
    Corners,
    /// A sphere round the view, moved in whole texels, so that edges stay still.
    #[setting(label = "Stable sphere")]
    Sphere,
}

#[settings]
pub struct Cascades {
    /// How many maps share the view.
    #[setting(default = 4, range = 1..=8)]
    pub count: u32,
    /// Where one cascade ends and the next begins.
    #[setting(default = Splits::Practical(Practical::default()), when = self.count > 1)]
    pub splits: Splits,
    /// How each map is placed round its slice.
    #[setting(default = CascadeFit::Stable)]
    pub fit: CascadeFit,
    /// What happens where two cascades meet.
    #[setting(default = Border::Blended(Band::default()), when = self.count > 1)]
    pub border: Border,
    /// How a pixel finds its cascade.
    #[setting(default = Selection::ByDepth, advanced, when = self.count > 1)]
    pub selection: Selection,
    /// The resolution of each cascade in turn; the rest have the map's. All take the memory of the largest.
    #[setting(start = 2048, range = 256..=8192, scale = PowerOfTwo, unit = Texels, advanced)]
    pub resolutions: Vec<f64>,
}

#[settings]
pub enum Splits {
    /// Slices of equal length: coarse near the camera.
    Uniform,
    /// Each slice is the same multiple of the one before: coarse far away.
    Logarithmic,
    /// A blend of the two, as in parallel-split shadow maps.
    Practical(Practical),
    /// Distances of your own.
    #[setting(label = "By hand", by_hand)]
    Manual(Manual),
}

#[settings]
#[derive(Copy)]
pub struct Practical {
    /// 0 is uniform, and 1 is logarithmic.
    #[setting(default = 0.8, range = 0.0..=1.0, label = "Blend λ")]
    pub lambda: f64,
}

#[settings]
pub struct Manual {
    /// Where each cascade but the last ends. Any that are left out divide the rest of the view logarithmically.
    #[setting(default = vec![10.0, 25.0, 60.0], start = 10, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres)]
    pub ends: Vec<f64>,
}

#[settings]
pub enum CascadeFit {
    /// A sphere round the slice, moved in whole texels, so that edges stay still.
    Stable,
    /// The corners of the slice, clipped to the scene. Sharper, but it shimmers.
    Tight,
}

#[settings]
pub enum Selection {
    /// By its distance from the camera.
    ByDepth,
    /// The sharpest map that holds it.
    ByMap,
}

#[settings]
#[derive(Copy)]
pub enum Border {
    /// A sudden change of sharpness.
    Hard,
    /// Both are read and mixed.
    Blended(Band),
    /// Each pixel reads one or the other, at random.
    Dithered(Band),
}

#[settings]
#[derive(Copy)]
pub struct Band {
    /// The share of a cascade over which it gives way to the next.
    #[setting(default = 0.1, range = 0.01..=0.5, unit = Times, label = "Band", advanced)]
    pub width: f64,
}

impl Border {
    pub fn width(&self) -> f64 {
        match self {
            Self::Hard => 0.0,
            Self::Blended(band) | Self::Dithered(band) => band.width,
        }
    }
}

#[settings]
#[derive(Copy)]
pub struct Lispsm {
    /// 1 is the paper's optimum, and 0 is no warp. More favours what is near.
    #[setting(default = 1.0, range = 0.0..=16.0, scale = Logarithmic, unit = Times)]
    pub warp: f64,
}

#[settings]
#[derive(Copy)]
pub struct Sdsm {
    /// How many maps share the view.
    #[setting(default = 4, range = 1..=8)]
    pub count: u32,
    /// What happens where two cascades meet.
    #[setting(default = Border::Blended(Band::default()), when = self.count > 1)]
    pub border: Border,
    /// How many sizes a texel can have for each doubling. Fewer waste texels, but change less often as the camera moves.
    #[setting(default = 4, range = 1..=64, scale = PowerOfTwo, advanced)]
    pub size_steps: u32,
    /// Leaves cascades out for as long as texels then grow by less than this share. 0 uses all that help.
    #[setting(default = 0.15, range = 0.0..=1.0, unit = Times, advanced, when = self.count > 1)]
    pub thrift: f64,
}

#[settings]
#[derive(Copy)]
pub struct Virtual {
    /// The texels to a pixel. If the pages do not fit the pool, it is halved until they do, up to three times.
    #[setting(default = 1.0, range = 0.125..=4.0, scale = Logarithmic, unit = Times)]
    pub density: f64,
}

#[settings]
#[derive(Copy)]
pub struct SunMap {
    /// The side of each map, or of a virtual map's pool of pages.
    #[setting(default = 1024, range = 256..=8192, scale = PowerOfTwo, unit = Texels)]
    pub resolution: u32,
    /// How far from the camera shadows reach. Automatic is as far as can be seen.
    #[setting(start = 50, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres)]
    pub distance: Option<f64>,
    /// The size of each stored depth.
    #[setting(default = Precision::Bits16, advanced, role = Bias)]
    pub depth: Precision,
    /// Where the light's near and far planes are.
    #[setting(default = DepthRange::Casters, advanced, role = DepthRange)]
    pub depth_range: DepthRange,
}

#[settings]
#[derive(Copy)]
pub enum DepthRange {
    /// From the highest thing that could cast into the map to its lowest receiver.
    Casters,
    /// Round the receivers alone. Higher casters are flattened on to the near plane, which is called pancaking.
    Receivers,
    /// Distances of your own. Casters beyond the near plane are lost.
    #[setting(label = "By hand", by_hand)]
    Manual(ManualDepth),
}

#[settings]
#[derive(Copy)]
pub struct ManualDepth {
    /// From the middle of a map's receivers to its near plane.
    #[setting(start = 0.1, default = 50.0, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres)]
    pub near: f64,
    /// From the middle of a map's receivers to its far plane.
    #[setting(start = 50, default = 50.0, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres)]
    pub far: f64,
}

#[settings]
#[derive(Copy)]
pub struct LampMap {
    /// How the texels are shared out among the lamps. Under VSM, ESM, EVSM and MSM they are always fixed.
    #[setting(default = Sizing::Atlas(LampAtlas::default()), label = "Sizes")]
    pub sizing: Sizing,
    /// The side of a spot's map, or of each face of a cube. In the atlas, that of a face which half of the picture reads.
    #[setting(default = 1024, range = 64..=8192, scale = PowerOfTwo, unit = Texels)]
    pub resolution: u32,
    /// The size of each stored depth. In perspective, 16 bits need a near plane that is far from the light.
    #[setting(default = Precision::Bits32, advanced, role = Bias)]
    pub depth: Precision,
    /// Nearer casters are lost. Automatic is as near as a caster can be.
    #[setting(start = 0.1, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres, advanced)]
    pub near: Option<f64>,
    /// Nothing farther is shadowed. Automatic is the end of the light's range or of the scene.
    #[setting(start = 50, range = 1e-9..=1e12, scale = Logarithmic, unit = Metres, advanced)]
    pub far: Option<f64>,
}

#[settings]
#[derive(Copy)]
pub enum Sizing {
    /// Each face is cut down to the part that visible pixels read, sized by how many do, and packed into one texture.
    Atlas(LampAtlas),
    /// Every lamp has a whole map of its own, whether or not it is in view.
    Fixed,
}

#[settings]
#[derive(Copy)]
pub struct LampAtlas {
    /// The most that its side can be. When the tiles do not fit, all are made coarser alike.
    #[setting(default = 4096, range = 512..=8192, scale = PowerOfTwo, unit = Texels, label = "Atlas side", shared)]
    pub side: u32,
}
