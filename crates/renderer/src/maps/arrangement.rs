//! What shaders are told of a map at compile time.

use super::bias::BiasShader;
use super::projection::{Border, Layout};
use crate::gpu::Program;

/// How the layers of a map are arranged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arrangement {
    pub layout: Layout,
    pub layer_count: u32,
    /// Whether the layers are the levels of a virtual map.
    pub paged: bool,
    /// Whether they are tiles of the lamps' atlas.
    pub in_atlas: bool,
    pub(super) parallel: bool,
    pub(super) border: Border,
    pub(super) eases: bool,
    pub(super) blends_to_lit: bool,
    pub(super) seamless_cube: bool,
    pub(super) bias_file: &'static str,
    pub(super) has_pyramid: bool,
    pub(super) has_surround: bool,
}

impl Arrangement {
    pub(super) const PLAIN: Self = Self {
        layout: Layout::ByDepth,
        layer_count: 1,
        paged: false,
        in_atlas: false,
        parallel: false,
        border: Border::Hard,
        eases: false,
        blends_to_lit: false,
        seamless_cube: false,
        bias_file: BiasShader::GENERAL_FILE,
        has_pyramid: false,
        has_surround: false,
    };

    pub(super) fn declare(&self, program: Program) -> Program {
        program
            .flag("HAS_PYRAMID", self.has_pyramid)
            .flag("HAS_SURROUND", self.has_surround)
            .choice("LAYOUT", &self.layout)
            .constant("LAYERS", self.layer_count)
            .flag("PAGED", self.paged)
            .flag("IN_ATLAS", self.in_atlas)
            .flag("PARALLEL", self.parallel)
            .flag("BLENDED", matches!(self.border, Border::Blended(_)) && self.layer_count > 1)
            .flag("DITHERED", matches!(self.border, Border::Dithered(_)))
            .flag("EASES", self.eases)
            .flag("BLENDS_TO_LIT", self.blends_to_lit)
            .flag("SEAMLESS_CUBE", self.seamless_cube)
            .with(self.bias_file)
    }
}
