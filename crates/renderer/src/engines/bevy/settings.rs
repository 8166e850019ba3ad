//! Bevy 0.19: its settings, under its own names.

use shadowlab_settings::settings;

#[settings]
#[derive(Copy)]
pub struct Bevy {
    /// How maps are read. It is a component of the camera.
    #[setting(default = Method::Gaussian, label = "ShadowFilteringMethod", shared, role = Filter)]
    pub filter: Method,
    /// The side of each cascade, and of each spot light's map.
    #[setting(default = 2048, range = 256..=8192, scale = PowerOfTwo, unit = Texels, label = "DirectionalLightShadowMap", shared)]
    pub size: u32,
    /// In motion, turns the taps with each frame and averages the frames, as the camera's `TemporalAntiAliasing` does.
    #[setting(default = true, label = "TemporalAntiAliasing", shared, by_hand, when = self.filter == Method::Temporal)]
    pub taa: bool,
    /// The number of the first frame, which turns the taps.
    #[setting(default = 1, range = 0..=63, advanced, shared, by_hand, when = self.filter == Method::Temporal)]
    pub frame: u32,
    /// A directional light, and its `CascadeShadowConfigBuilder`.
    #[setting(label = "DirectionalLight", heading, lights = Sun)]
    pub sun: Directional,
    /// A spot light.
    #[setting(label = "SpotLight", heading, lights = Spot)]
    pub spot: SpotLight,
    /// A point light.
    #[setting(label = "PointLight", heading, lights = Point)]
    pub point: PointLight,
}

#[settings]
pub enum Method {
    /// One 2×2 tap.
    Hardware2x2,
    /// Castaño's 5×5 kernel; eight taps for a point light.
    Gaussian,
    /// Eight taps that turn with each pixel and frame, meant for TAA.
    Temporal,
}

#[settings]
#[derive(Copy)]
pub struct Directional {
    /// How far receivers move towards the light.
    #[setting(default = 0.02, range = 0.0..=10.0, scale = Logarithmic, unit = Metres, label = "shadow_depth_bias", role = Bias)]
    pub shadow_depth_bias: f64,
    /// How far receivers move along their normal, in diagonals of a texel.
    #[setting(default = 1.8, range = 0.0..=10.0, scale = Logarithmic, label = "shadow_normal_bias", role = Bias)]
    pub shadow_normal_bias: f64,
    /// The width of PCSS, which needs the feature `experimental_pbr_pcss`. It is not an angle, so the true sun keeps
    /// its own size. 0 is `None`.
    #[setting(range = 0.0..=100.0, scale = Logarithmic, label = "soft_shadow_size", role = Filter)]
    pub soft_shadow_size: f64,
    /// How many maps share the view. WebGL 2 allows one.
    #[setting(default = 4, range = 1..=4, label = "num_cascades")]
    pub num_cascades: u32,
    /// Where the first cascade ends. The others grow from there by a constant factor.
    #[setting(default = 10.0, range = 1e-6..=1e9, scale = Logarithmic, unit = Metres, label = "first_cascade_far_bound", when = self.num_cascades > 1)]
    pub first_cascade_far_bound: f64,
    /// How far from the camera shadows reach.
    #[setting(default = 150.0, range = 1e-6..=1e9, scale = Logarithmic, unit = Metres, label = "maximum_distance")]
    pub maximum_distance: f64,
    /// Where the first cascade begins.
    #[setting(default = 0.1, range = 0.0..=1e9, scale = Logarithmic, unit = Metres, label = "minimum_distance", advanced)]
    pub minimum_distance: f64,
    /// The share of a cascade over which it gives way to the next.
    #[setting(default = 0.2, range = 0.0..=0.99, label = "overlap_proportion", advanced, when = self.num_cascades > 1)]
    pub overlap_proportion: f64,
}

#[settings]
#[derive(Copy)]
pub struct SpotLight {
    /// How far receivers move towards the light.
    #[setting(default = 0.02, range = 0.0..=10.0, scale = Logarithmic, unit = Metres, label = "shadow_depth_bias", role = Bias)]
    pub shadow_depth_bias: f64,
    /// How far receivers move along their normal, in diagonals of a texel.
    #[setting(default = 1.8, range = 0.0..=10.0, scale = Logarithmic, label = "shadow_normal_bias", role = Bias)]
    pub shadow_normal_bias: f64,
    /// Over 0, it is the bulb's radius, in the ray-traced truth too, and sets `soft_shadows_enabled`, which needs the
    /// feature `experimental_pbr_pcss`.
    #[setting(range = 0.0..=100.0, scale = Logarithmic, unit = Metres, label = "radius", role = LightSize)]
    pub radius: f64,
    /// Nearer casters are lost.
    #[setting(default = 0.1, range = 1e-6..=1e6, scale = Logarithmic, unit = Metres, label = "shadow_map_near_z", advanced)]
    pub shadow_map_near_z: f64,
}

#[settings]
#[derive(Copy)]
pub struct PointLight {
    /// The side of each face of the cube.
    #[setting(default = 1024, range = 256..=8192, scale = PowerOfTwo, unit = Texels, label = "PointLightShadowMap", shared)]
    pub size: u32,
    /// How far receivers move towards the light.
    #[setting(default = 0.08, range = 0.0..=10.0, scale = Logarithmic, unit = Metres, label = "shadow_depth_bias", role = Bias)]
    pub shadow_depth_bias: f64,
    /// How far receivers move along their normal, in diagonals of a texel.
    #[setting(default = 0.6, range = 0.0..=10.0, scale = Logarithmic, label = "shadow_normal_bias", role = Bias)]
    pub shadow_normal_bias: f64,
    /// Over 0, it is the bulb's radius, in the ray-traced truth too, and sets `soft_shadows_enabled`, which needs the
    /// feature `experimental_pbr_pcss`.
    #[setting(range = 0.0..=100.0, scale = Logarithmic, unit = Metres, label = "radius", role = LightSize)]
    pub radius: f64,
    /// Nearer casters are lost.
    #[setting(default = 0.1, range = 1e-6..=1e6, scale = Logarithmic, unit = Metres, label = "shadow_map_near_z", advanced)]
    pub shadow_map_near_z: f64,
}
