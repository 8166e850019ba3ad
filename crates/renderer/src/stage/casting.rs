//! How casters are drawn into a map.

use wgpu::Face;

use crate::gpu::Program;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Casting {
    pub faces: Faces,
    pub pancaking: Pancaking,
    pub holes: Holes,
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
    /// The constants of `passes/casters.wgsl`.
    pub fn declare(&self, program: Program) -> Program {
        program
            .flag("FLATTENS_VERTICES", self.pancaking == Pancaking::Vertices)
            .flag("MIPMAPPED_HOLES", self.holes.mipmaps)
            .flag("VERTEX_ALPHA", self.holes.vertex_alpha)
            .flag("MATERIAL_ALPHA", self.holes.material_alpha)
            .flag("HAS_BLENDED_CUTOFF", self.holes.blended_cutoff.is_some())
            .declare(format_args!("const BLENDED_CUTOFF = {:?};", self.holes.blended_cutoff.unwrap_or(0.0)))
    }
}
