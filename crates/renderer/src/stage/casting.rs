//! How casters are drawn into a map.

use wgpu::Face;

use super::geometry::Streams;
use super::textures::{Body, Paint};
use crate::gpu::Program;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Casting {
    pub faces: Faces,
    pub pancaking: Pancaking,
    pub holes: Holes,
    pub glass: GlassCasting,
}

/// What is drawn of glass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GlassCasting {
    CutOut,
    Dithered,
    /// Only its solid parts. The rest is left for a pass of `Colour`.
    SolidParts,
    /// What it lets through, and nothing that is not glass. The view is followed by the bindings of `passes/glass_casters.wgsl`.
    Colour,
}

/// The shaders that a batch of casters needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CasterKind {
    Solid,
    CutOut,
    DitheredGlass,
    ColourOfGlass,
}

impl CasterKind {
    pub fn streams(self) -> Streams {
        if self == Self::Solid { Streams::Positions } else { Streams::Painted }
    }

    pub fn vertex(self, [solid, cut_out, glass]: [&'static str; 3]) -> &'static str {
        match self {
            Self::Solid => solid,
            Self::CutOut => cut_out,
            Self::DitheredGlass | Self::ColourOfGlass => glass,
        }
    }

    /// `is_trimmed` if it must keep the caster within its tile itself.
    pub fn fragment(self, is_trimmed: bool) -> Option<&'static str> {
        match self {
            Self::Solid => is_trimmed.then_some("trim"),
            Self::CutOut => Some(if is_trimmed { "trim_and_cut_holes" } else { "cut_holes" }),
            Self::DitheredGlass => Some("dither_glass"),
            Self::ColourOfGlass => Some("colour_of_glass"),
        }
    }
}

/// What the alpha of a cut-out is made of, besides its texture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Holes {
    /// Mipmaps thin or fill it as texels grow.
    pub mipmaps: bool,
    pub vertex_alpha: bool,
    pub material_alpha: bool,
    /// The least alpha at which a blended material casts, in place of the scene's cutoff.
    pub blended_cutoff: Option<f32>,
}

impl Holes {
    /// As the camera and the ray tracer have them.
    pub const EXACT: Self = Self { mipmaps: false, vertex_alpha: true, material_alpha: true, blended_cutoff: None };
}

/// Which sides of a triangle cast.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Faces {
    Both,
    Back,
    /// Those that its material shows to a camera.
    Shown,
    /// The back of a one-sided material, and both sides of a double-sided one.
    Opposite,
}

/// What becomes of casters in front of the near plane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pancaking {
    /// They are lost.
    Off,
    /// They are flattened on to it.
    Fragments,
    /// Their vertices are, which bends a triangle that crosses it.
    Vertices,
}

impl Faces {
    pub fn culled(self, is_one_sided: bool) -> Option<Face> {
        match self {
            Self::Both => None,
            Self::Back => Some(Face::Front),
            Self::Shown => is_one_sided.then_some(Face::Back),
            Self::Opposite => is_one_sided.then_some(Face::Front),
        }
    }
}

impl Casting {
    /// How a batch is drawn, if it is.
    pub(super) fn of_batch(self, paint: Paint) -> Option<(Self, CasterKind)> {
        Some(match (paint.body, self.glass) {
            (Body::Opaque, GlassCasting::Colour) | (Body::Glass, GlassCasting::SolidParts) => return None,
            (Body::Opaque, _) => {
                let kind = if paint.cut_out { CasterKind::CutOut } else { CasterKind::Solid };
                (Self { glass: GlassCasting::CutOut, ..self }, kind)
            }
            (_, GlassCasting::CutOut) => (self, CasterKind::CutOut),
            (Body::Framed, GlassCasting::SolidParts) => (Self { holes: Holes::EXACT, ..self }, CasterKind::CutOut),
            (_, GlassCasting::Dithered) => (self, CasterKind::DitheredGlass),
            (_, GlassCasting::Colour) => (Self { faces: Faces::Both, ..self }, CasterKind::ColourOfGlass),
        })
    }

    /// The constants of `passes/casters.wgsl`.
    pub fn declare(&self, program: Program) -> Program {
        program
            .flag("FLATTENS_VERTICES", self.pancaking == Pancaking::Vertices)
            .flag("ONLY_SOLID_PARTS", self.glass == GlassCasting::SolidParts)
            .flag("MIPMAPPED_HOLES", self.holes.mipmaps)
            .flag("VERTEX_ALPHA", self.holes.vertex_alpha)
            .flag("MATERIAL_ALPHA", self.holes.material_alpha)
            .flag("HAS_BLENDED_CUTOFF", self.holes.blended_cutoff.is_some())
            .declare(format_args!("const BLENDED_CUTOFF = {:?};", self.holes.blended_cutoff.unwrap_or(0.0)))
    }
}
