//! The sample level, as a glTF binary. The program in `source` makes it.

#[derive(Debug, Clone, Copy)]
pub struct Asset {
    pub file_name: &'static str,
    pub bytes: &'static [u8],
}

pub const STATION: Asset = Asset { file_name: "station.glb", bytes: include_bytes!("station.glb") };
