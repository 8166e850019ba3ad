//! Bias. Each choice comes down to the same `Terms`, which `lib/bias.wgsl` applies.

use bytemuck::{Pod, Zeroable};
use shadowlab_settings::settings;

use crate::stage::Faces;

#[settings]
#[derive(Copy)]
pub enum Bias {
    /// No bias at all, so that lit surfaces shadow themselves: acne.
    None,
    /// Moves every receiver towards the light by the same amount.
    Constant(Constant),
    /// Moves a receiver towards the light by more as it tilts away from it.
    #[setting(label = "Slope-scaled")]
    SlopeScaled(SlopeScaled),
    /// Moves a receiver out along its normal before it is looked up.
    NormalOffset(NormalOffset),
    /// Compares each texel with the receiver's plane at that texel. It needs no tuning, at any scale.
    ReceiverPlane(ReceiverPlane),
    /// Draws only the faces that are turned from the light, so that lit faces are not in the map.
    #[setting(label = "Back faces only", role = Faces)]
    BackFaces,
    /// Any of the others together.
    Combined(Combined),
}

#[settings]
pub enum DepthUnit {
    /// Widths of a texel, so that it grows with each cascade.
    Texels,
    /// A distance in the scene.
    Metres,
    /// A share of the map's depth range.
    MapDepth,
}

#[settings]
#[derive(Copy)]
pub struct Constant {
    /// What the amount is measured in.
    #[setting(default = DepthUnit::Texels)]
    pub unit: DepthUnit,
    /// How far receivers move. Too little gives acne; too much detaches shadows from their casters.
    #[setting(default = 3.0, range = 0.0..=64.0, scale = Logarithmic, unit = Texels, label = "Amount", when = self.unit == DepthUnit::Texels)]
    pub texels: f64,
    /// How far receivers move. Too little gives acne; too much detaches shadows from their casters.
    #[setting(default = 0.05, range = 0.0..=1000.0, scale = Logarithmic, unit = Metres, label = "Amount", when = self.unit == DepthUnit::Metres)]
    pub metres: f64,
    /// How far receivers move. Too little gives acne; too much detaches shadows from their casters.
    #[setting(default = 0.002, range = 0.0..=1.0, scale = Logarithmic, unit = Times, label = "Amount", when = self.unit == DepthUnit::MapDepth)]
    pub share: f64,
}

#[settings]
#[derive(Copy)]
pub struct SlopeScaled {
    /// The move, in filter radii, for each unit of tan θ, where θ is the angle between the normal and the light.
    #[setting(default = 1.2, range = 0.0..=16.0, scale = Logarithmic, unit = Times)]
    pub factor: f64,
    /// The largest tan θ that counts, so that edge-on surfaces are not moved without end.
    #[setting(default = 10.0, range = 0.1..=50.0, scale = Logarithmic, unit = Times, advanced)]
    pub limit: f64,
}

#[settings]
pub enum OffsetUnit {
    /// The filter's radius × the texel's width × sin θ, worked out for each cascade.
    Scaled,
    /// A distance in the scene.
    Metres,
}

#[settings]
#[derive(Copy)]
pub struct NormalOffset {
    /// What the offset is measured in.
    #[setting(default = OffsetUnit::Scaled)]
    pub unit: OffsetUnit,
    /// How far receivers move. Too little gives acne; too much shifts and shrinks shadows.
    #[setting(default = 1.2, range = 0.0..=16.0, scale = Logarithmic, unit = Times, label = "Offset", when = self.unit == OffsetUnit::Scaled)]
    pub factor: f64,
    /// How far receivers move. Too little gives acne; too much shifts and shrinks shadows.
    #[setting(default = 0.05, range = 0.0..=1000.0, scale = Logarithmic, unit = Metres, label = "Offset", when = self.unit == OffsetUnit::Metres)]
    pub metres: f64,
}

#[settings]
#[derive(Copy)]
pub struct ReceiverPlane {
    /// How far above the receiver's plane a caster must be. It allows for curves and creases.
    #[setting(default = 0.4, range = 0.0..=8.0, scale = Logarithmic, unit = Texels)]
    pub margin: f64,
}

#[settings]
#[derive(Copy)]
pub struct Combined {
    /// The constant part.
    #[setting(default = Constant { texels: 0.5, ..Constant::default() }, heading)]
    pub constant: Constant,
    /// The slope-scaled part.
    #[setting(default = SlopeScaled { factor: 0.5, ..SlopeScaled::default() }, heading)]
    pub slope: SlopeScaled,
    /// The normal offset.
    #[setting(default = NormalOffset { factor: 0.5, ..NormalOffset::default() }, heading)]
    pub normal: NormalOffset,
    /// Compares each texel with the receiver's plane at that texel.
    pub receiver_plane: bool,
    /// Draws only the faces that are turned from the light.
    #[setting(role = Faces)]
    pub back_faces: bool,
}

/// A bias as the passes take it: a file that does what `lib/bias_inputs.wgsl` asks, and the contents of its `Bias`.
#[derive(Debug, Clone)]
pub(crate) struct BiasShader {
    pub file: &'static str,
    pub uniform: Vec<u8>,
    /// The farthest that it can move a look-up across the map. Only culling by receivers needs to know.
    pub reach_texels: f32,
    pub reach_metres: f32,
}

impl BiasShader {
    pub const GENERAL_FILE: &str = "lib/bias.wgsl";

    pub fn new(file: &'static str, numbers: &impl Pod) -> Self {
        Self { file, uniform: bytemuck::bytes_of(numbers).to_vec(), reach_texels: 0.0, reach_metres: 0.0 }
    }
}

/// `Bias` in `lib/bias.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
struct Terms {
    metres: f32,
    texels: f32,
    share: f32,
    steps: f32,
    slope: f32,
    slope_limit: f32,
    normal_metres: f32,
    normal_texels: f32,
    plane: f32,
    plane_margin: f32,
    padding: [f32; 2],
}

impl Terms {
    fn constant(self, bias: Constant) -> Self {
        match bias.unit {
            DepthUnit::Texels => Self { texels: bias.texels as f32, ..self },
            DepthUnit::Metres => Self { metres: bias.metres as f32, ..self },
            DepthUnit::MapDepth => Self { share: bias.share as f32, ..self },
        }
    }

    fn slope(self, bias: SlopeScaled, radius: f64) -> Self {
        Self { slope: (bias.factor * radius) as f32, slope_limit: bias.limit as f32, ..self }
    }

    fn normal(self, bias: NormalOffset, radius: f64) -> Self {
        match bias.unit {
            OffsetUnit::Scaled => Self { normal_texels: (bias.factor * radius) as f32, ..self },
            OffsetUnit::Metres => Self { normal_metres: bias.metres as f32, ..self },
        }
    }
}

impl Bias {
    pub(crate) fn faces(&self) -> Faces {
        match self {
            Self::BackFaces | Self::Combined(Combined { back_faces: true, .. }) => Faces::Back,
            _ => Faces::Both,
        }
    }

    /// For a filter that reads texels up to `radius` away.
    pub(crate) fn shader(&self, radius: f64) -> BiasShader {
        let terms = self.terms(radius);
        let shader = BiasShader::new(BiasShader::GENERAL_FILE, &terms);
        BiasShader { reach_texels: terms.normal_texels, reach_metres: terms.normal_metres, ..shader }
    }

    fn terms(&self, radius: f64) -> Terms {
        let none = Terms::default();
        let terms = match *self {
            Self::None | Self::BackFaces => none,
            Self::Constant(bias) => none.constant(bias),
            Self::SlopeScaled(bias) => none.slope(bias, radius),
            Self::NormalOffset(bias) => none.normal(bias, radius),
            Self::ReceiverPlane(bias) => Terms { plane: 1.0, plane_margin: bias.margin as f32, ..none },
            Self::Combined(all) => Terms {
                plane: all.receiver_plane.into(),
                ..none.constant(all.constant).slope(all.slope, radius).normal(all.normal, radius)
            },
        };
        // These terms vanish on a surface that faces the light, where rounding alone would then make acne.
        let follows_slope = terms.slope + terms.normal_texels + terms.plane > 0.0;
        Terms { steps: follows_slope.into(), ..terms }
    }
}
