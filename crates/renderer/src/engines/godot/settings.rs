//! Godot 4.6: its settings. Names are those of its properties, and labels those of its inspector.

use shadowlab_settings::settings;

#[settings]
#[derive(Copy)]
pub struct Godot {
    /// A directional light, and the project's settings for those.
    #[setting(label = "DirectionalLight3D", heading, lights = Sun)]
    pub sun: Directional,
    /// The project's settings for spot and omni lights.
    #[setting(label = "Positional Shadow", shared, heading, lights = Lamps)]
    pub lamps: Positional,
    /// A spot light.
    #[setting(label = "SpotLight3D", heading, lights = Spot)]
    pub spot: SpotLight,
    /// An omni light, in its default mode, Cube.
    #[setting(label = "OmniLight3D", heading, lights = Point)]
    pub point: OmniLight,
}

#[settings]
pub enum Quality {
    /// One 2×2 tap.
    Hard,
    /// One tap, off the centre.
    #[setting(label = "Soft Very Low")]
    SoftVeryLow,
    /// 4 taps within 2 texels.
    #[setting(label = "Soft Low")]
    SoftLow,
    /// 8 taps within 2 texels.
    #[setting(label = "Soft Medium")]
    SoftMedium,
    /// 16 taps within 3 texels.
    #[setting(label = "Soft High")]
    SoftHigh,
    /// 32 taps within 4 texels.
    #[setting(label = "Soft Ultra")]
    SoftUltra,
}

#[settings]
pub enum Mode {
    /// One map.
    Orthogonal,
    /// Two cascades, each with the atlas's width and half its height.
    #[setting(label = "PSSM 2 Splits")]
    TwoSplits,
    /// Four cascades, each with a quarter of the atlas.
    #[setting(label = "PSSM 4 Splits")]
    FourSplits,
}

#[settings]
#[derive(Copy)]
pub struct Directional {
    /// The side of the atlas that the cascades share. It is a setting of the project.
    #[setting(default = 4096, range = 256..=8192, scale = PowerOfTwo, unit = Texels, shared)]
    pub size: u32,
    /// The taps and radius of the filter. It is a setting of the project.
    #[setting(default = Quality::SoftLow, label = "Filter Quality", shared, role = Filter)]
    pub soft_shadow_filter_quality: Quality,
    /// How far receivers move towards the light, in hundredths of a cascade's depth for each texel of the filter's radius.
    #[setting(default = 0.1, range = 0.0..=10.0, scale = Logarithmic, label = "Bias", role = Bias)]
    pub shadow_bias: f64,
    /// How far receivers that are edge-on to the light move along their normal.
    #[setting(default = 2.0, range = 0.0..=10.0, scale = Logarithmic, unit = Texels, label = "Normal Bias", role = Bias)]
    pub shadow_normal_bias: f64,
    /// Multiplies the filter's radius, and with it the bias.
    #[setting(default = 1.0, range = 0.0..=10.0, scale = Logarithmic, unit = Times, label = "Blur", role = Filter)]
    pub shadow_blur: f64,
    /// Over 0, it is the sun's angular diameter, in the ray-traced truth too, and switches to PCSS. Godot's penumbra
    /// depends on where in the world the camera is.
    #[setting(range = 0.0..=20.0, scale = Logarithmic, unit = Degrees, label = "Angular Distance", role = LightSize)]
    pub light_angular_distance: f64,
    /// How many maps share the view.
    #[setting(default = Mode::FourSplits)]
    pub mode: Mode,
    /// How far from the camera shadows reach.
    #[setting(default = 100.0, range = 1e-3..=1e9, scale = Logarithmic, unit = Metres, label = "Max Distance")]
    pub max_distance: f64,
    /// The share of that distance at which the first cascade ends.
    #[setting(default = 0.1, range = 0.001..=0.999, scale = Logarithmic, when = self.mode != Mode::Orthogonal)]
    pub split_1: f64,
    /// The same for the second.
    #[setting(default = 0.2, range = 0.001..=0.999, scale = Logarithmic, when = self.mode == Mode::FourSplits)]
    pub split_2: f64,
    /// The same for the third.
    #[setting(default = 0.5, range = 0.001..=0.999, scale = Logarithmic, when = self.mode == Mode::FourSplits)]
    pub split_3: f64,
    /// Mixes each cascade into the next, which then covers both slices.
    #[setting(label = "Blend Splits", advanced, when = self.mode != Mode::Orthogonal)]
    pub blend_splits: bool,
    /// The share of the distance at which shadows begin to fade out.
    #[setting(default = 0.8, range = 0.0..=1.0, label = "Fade Start", advanced)]
    pub fade_start: f64,
    /// How far before a cascade its near plane is. Vertices nearer the light are flattened on to it; at 0 they are lost.
    #[setting(default = 20.0, range = 0.0..=1024.0, scale = Logarithmic, unit = Metres, label = "Pancake Size", advanced, role = DepthRange)]
    pub pancake_size: f64,
    /// Draws the back of one-sided materials in place of their front.
    #[setting(label = "Reverse Cull Face", advanced, role = Faces)]
    pub shadow_reverse_cull_face: bool,
    /// Stores depth in 16 bits. It is a setting of the project.
    #[setting(default = true, label = "16 Bits", shared, advanced, role = Bias)]
    pub sixteen_bits: bool,
}

#[settings]
#[derive(Copy)]
pub struct Positional {
    /// The side of the atlas. Each quadrant is cut into slots, and a light gets one by its size on the screen.
    #[setting(default = 4096, range = 256..=16384, scale = PowerOfTwo, unit = Texels, label = "Atlas Size")]
    pub atlas_size: u32,
    /// The taps and radius of the filter.
    #[setting(default = Quality::SoftLow, label = "Filter Quality", role = Filter)]
    pub soft_shadow_filter_quality: Quality,
    /// Stores depth in 16 bits.
    #[setting(default = true, label = "Atlas 16 Bits", advanced, role = Bias)]
    pub sixteen_bits: bool,
    /// How many slots the first quadrant has. A spot light takes one, and an omni light two.
    #[setting(default = Subdivision::Four, label = "Quadrant 0 Subdiv", advanced)]
    pub quadrant_0: Subdivision,
    /// The same for the second.
    #[setting(default = Subdivision::Four, label = "Quadrant 1 Subdiv", advanced)]
    pub quadrant_1: Subdivision,
    /// The same for the third.
    #[setting(default = Subdivision::Sixteen, label = "Quadrant 2 Subdiv", advanced)]
    pub quadrant_2: Subdivision,
    /// The same for the fourth.
    #[setting(default = Subdivision::SixtyFour, label = "Quadrant 3 Subdiv", advanced)]
    pub quadrant_3: Subdivision,
    /// Lamps compete for the slots, as they do in Godot. Off, each gets the slot that it would have alone, as in a preset of version 1.
    #[setting(default = true, label = "Lamps share the atlas", advanced, by_hand)]
    pub shares_atlas: bool,
}

#[settings]
pub enum Subdivision {
    /// The quadrant is not used.
    Disabled,
    /// One slot, which is too few for an omni light.
    #[setting(label = "1 Shadow")]
    One,
    /// Slots of 1/4 of the atlas's side.
    #[setting(label = "4 Shadows")]
    Four,
    /// Slots of 1/8 of the atlas's side.
    #[setting(label = "16 Shadows")]
    Sixteen,
    /// Slots of 1/16 of the atlas's side.
    #[setting(label = "64 Shadows")]
    SixtyFour,
    /// Slots of 1/32 of the atlas's side.
    #[setting(label = "256 Shadows")]
    TwoFiftySix,
    /// Slots of 1/64 of the atlas's side.
    #[setting(label = "1024 Shadows")]
    TenTwentyFour,
}

#[settings]
#[derive(Copy)]
pub struct SpotLight {
    /// Added to a receiver's depth before the division by w, in hundredths for each texel of the filter's radius.
    #[setting(default = 0.03, range = 0.0..=10.0, scale = Logarithmic, label = "Bias", role = Bias)]
    pub shadow_bias: f64,
    /// How far receivers that are edge-on to the light move along their normal, in about five texels.
    #[setting(default = 1.0, range = 0.0..=10.0, scale = Logarithmic, label = "Normal Bias", role = Bias)]
    pub shadow_normal_bias: f64,
    /// Multiplies the filter's radius, and with it the bias.
    #[setting(default = 1.0, range = 0.0..=10.0, scale = Logarithmic, unit = Times, label = "Blur", role = Filter)]
    pub shadow_blur: f64,
    /// Over 0, it is the bulb's radius, in the ray-traced truth too, and switches to PCSS.
    #[setting(range = 0.0..=10.0, scale = Logarithmic, unit = Metres, label = "Light Size", role = LightSize)]
    pub light_size: f64,
    /// Draws the back of one-sided materials in place of their front.
    #[setting(label = "Reverse Cull Face", advanced, role = Faces)]
    pub shadow_reverse_cull_face: bool,
}

#[settings]
#[derive(Copy)]
pub struct OmniLight {
    /// How far receivers move towards the light.
    #[setting(default = 0.1, range = 0.0..=10.0, scale = Logarithmic, unit = Metres, label = "Bias", role = Bias)]
    pub shadow_bias: f64,
    /// How far receivers that are edge-on to the light move along their normal, in about two and a half texels.
    #[setting(default = 1.0, range = 0.0..=10.0, scale = Logarithmic, label = "Normal Bias", role = Bias)]
    pub shadow_normal_bias: f64,
    /// Multiplies the filter's radius.
    #[setting(default = 1.0, range = 0.0..=10.0, scale = Logarithmic, unit = Times, label = "Blur", role = Filter)]
    pub shadow_blur: f64,
    /// Over 0, it is the bulb's radius, in the ray-traced truth too, and switches to PCSS.
    #[setting(range = 0.0..=10.0, scale = Logarithmic, unit = Metres, label = "Light Size", role = LightSize)]
    pub light_size: f64,
    /// Draws the back of one-sided materials in place of their front.
    #[setting(label = "Reverse Cull Face", advanced, role = Faces)]
    pub shadow_reverse_cull_face: bool,
}
