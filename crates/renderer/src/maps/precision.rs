//! The size of a stored depth or moment.

use shadowlab_settings::settings;

#[settings]
pub enum Precision {
    /// Half the memory, with 65,536 steps.
    #[setting(label = "16 bits")]
    Bits16,
    /// A 32-bit float.
    #[setting(label = "32 bits")]
    Bits32,
}

impl Precision {
    pub(super) fn depth_format(self) -> wgpu::TextureFormat {
        match self {
            Self::Bits16 => wgpu::TextureFormat::Depth16Unorm,
            Self::Bits32 => wgpu::TextureFormat::Depth32Float,
        }
    }
}
