//! three.js r188: its settings, under its own names.

use glam::DVec3;
use shadowlab_settings::settings;

#[settings]
#[derive(Copy)]
pub struct Threejs {
    /// How maps are read. It is set on the renderer.
    #[setting(default = MapType::Pcf, label = "shadowMap.type", shared, role = Filter)]
    pub filter: MapType,
    /// The reads along each axis of the blur.
    #[setting(default = 8, range = 1..=32, label = "blurSamples", role = Filter, when = self.filter == MapType::Vsm)]
    pub blur_samples: u32,
    /// Which faces of each material cast.
    #[setting(default = ShadowSide::Null, label = "shadowSide", shared, advanced, role = Faces)]
    pub shadow_side: ShadowSide,
    /// The class of a directional light.
    #[setting(default = SunClass::DirectionalLight(Directional::default()), lights = Sun, by_hand)]
    pub sun: SunClass,
    /// A spot light. Its map ends at its `distance`, which is its range here.
    #[setting(label = "SpotLight", heading, lights = Spot)]
    pub spot: SpotLight,
    /// A point light. It has no shadow under VSM.
    #[setting(label = "PointLight", heading, lights = Point)]
    pub point: PointLight,
}

#[settings]
pub enum MapType {
    /// One comparison with the nearest texel.
    #[setting(label = "BasicShadowMap")]
    Basic,
    /// Five 2×2 taps on a disc that turns with each pixel.
    #[setting(label = "PCFShadowMap")]
    Pcf,
    /// A blurred mean and deviation, in 16-bit floats.
    #[setting(label = "VSMShadowMap")]
    Vsm,
}

#[settings]
pub enum ShadowSide {
    /// The back of a one-sided material or, under VSM, its front.
    #[setting(label = "null")]
    Null,
    /// Both sides of everything.
    #[setting(label = "DoubleSide")]
    DoubleSide,
    /// The back of everything, double-sided or not.
    #[setting(label = "BackSide")]
    BackSide,
}

#[settings]
#[derive(Copy)]
pub enum SunClass {
    /// One map, of a box that stays where it is put.
    #[setting(label = "DirectionalLight")]
    DirectionalLight(Directional),
    /// The add-on, with two cascades that follow the camera.
    #[setting(label = "SunLight")]
    SunLight(SunLight),
}

/// What every light's `shadow` has.
#[settings]
#[derive(Copy)]
pub struct Shadow {
    /// Added to a receiver's depth, which runs from 0 to 1. A negative one cures acne.
    #[setting(range = -0.05..=0.05, scale = Logarithmic, label = "bias", role = Bias)]
    pub bias: f64,
    /// How far receivers move along their normal.
    #[setting(range = 0.0..=10.0, scale = Logarithmic, unit = Metres, label = "normalBias", role = Bias)]
    pub normal_bias: f64,
    /// The radius of the filter. `BasicShadowMap` has none.
    #[setting(default = 1.0, range = 0.0..=32.0, scale = Logarithmic, unit = Texels, label = "radius", role = Filter)]
    pub radius: f64,
    /// How dark a full shadow is.
    #[setting(default = 1.0, range = 0.0..=1.0, label = "intensity", advanced, role = Opacity)]
    pub intensity: f64,
}

#[settings]
#[derive(Copy)]
pub struct Directional {
    /// The side of the map.
    #[setting(default = 512, range = 256..=8192, scale = PowerOfTwo, unit = Texels, label = "mapSize")]
    pub map_size: u32,
    /// Its bias and filter.
    pub shadow: Shadow,
    /// The box's left edge, from the light's axis.
    #[setting(default = -5.0, range = -1e9..=1e9, scale = Logarithmic, unit = Metres, label = "camera.left", role = BoxAcross)]
    pub left: f64,
    /// Its right edge.
    #[setting(default = 5.0, range = -1e9..=1e9, scale = Logarithmic, unit = Metres, label = "camera.right", role = BoxAcross)]
    pub right: f64,
    /// Its top edge.
    #[setting(default = 5.0, range = -1e9..=1e9, scale = Logarithmic, unit = Metres, label = "camera.top", role = BoxAcross)]
    pub top: f64,
    /// Its bottom edge.
    #[setting(default = -5.0, range = -1e9..=1e9, scale = Logarithmic, unit = Metres, label = "camera.bottom", role = BoxAcross)]
    pub bottom: f64,
    /// Casters nearer to the light are lost.
    #[setting(default = 0.5, range = -1e9..=1e9, scale = Logarithmic, unit = Metres, label = "camera.near", advanced, role = BoxAlong)]
    pub near: f64,
    /// What is farther from the light is lit.
    #[setting(default = 500.0, range = 1e-6..=1e9, scale = Logarithmic, unit = Metres, label = "camera.far", advanced, role = BoxAlong)]
    pub far: f64,
    /// The point that the light is aimed at.
    #[setting(unit = Metres, label = "target.position", advanced, role = BoxAcross)]
    pub target: DVec3,
    /// How far the light's `position` is from its target.
    #[setting(default = 50.0, range = 1e-6..=1e9, scale = Logarithmic, unit = Metres, label = "Distance to target", advanced, role = BoxAlong)]
    pub distance: f64,
}

#[settings]
#[derive(Copy)]
pub struct SunLight {
    /// The side of each cascade.
    #[setting(default = 1024, range = 256..=8192, scale = PowerOfTwo, unit = Texels, label = "mapSize")]
    pub map_size: u32,
    /// Its bias and filter.
    pub shadow: Shadow,
    /// How far from the camera shadows reach.
    #[setting(default = 500.0, range = 1e-6..=1e9, scale = Logarithmic, unit = Metres, label = "camera.far")]
    pub far: f64,
}

#[settings]
#[derive(Copy)]
pub struct SpotLight {
    /// The side of the map.
    #[setting(default = 512, range = 256..=8192, scale = PowerOfTwo, unit = Texels, label = "mapSize")]
    pub map_size: u32,
    /// Its bias and filter.
    pub shadow: Shadow,
    /// Nearer casters are lost.
    #[setting(default = 0.5, range = 1e-6..=1e6, scale = Logarithmic, unit = Metres, label = "camera.near")]
    pub near: f64,
    /// The share of the cone's angle that the map takes in.
    #[setting(default = 1.0, range = 0.01..=1.0, label = "focus", advanced)]
    pub focus: f64,
}

#[settings]
#[derive(Copy)]
pub struct PointLight {
    /// The side of each face of the cube.
    #[setting(default = 512, range = 256..=8192, scale = PowerOfTwo, unit = Texels, label = "mapSize")]
    pub map_size: u32,
    /// Its bias and filter.
    pub shadow: Shadow,
    /// Nearer casters are lost.
    #[setting(default = 0.5, range = 1e-6..=1e6, scale = Logarithmic, unit = Metres, label = "camera.near")]
    pub near: f64,
}
