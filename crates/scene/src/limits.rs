//! How large a file may be. Each limit is checked before the memory is taken.

const MIB: u64 = 1 << 20;

/// The bytes of a file together with its buffers and images.
pub const FILE_BYTES: u64 = 4096 * MIB;
/// All the objects and arrays in a file's JSON.
pub const JSON_OBJECTS: u64 = 20_000_000;
/// They may be nested to any depth.
pub const NODES: u64 = 4_000_000;
/// Stored triangles: a mesh counts once, however many instances it has.
pub const TRIANGLES: u64 = 100_000_000;
/// Triangles with every instance counted. A small file could otherwise ask for a frame that takes hours.
pub const PLACED_TRIANGLES: u64 = 2_000_000_000;
/// The corners of one OBJ face. The time to split a concave face grows faster than their number.
pub const FACE_CORNERS: u64 = 10_000;
pub const INSTANCES: u64 = 10_000_000;
/// Those after them are left out, with a warning. A view draws [`crate::MAX_LIGHTS`] of them.
pub const LIGHTS: usize = 4096;
/// How far a node may be from the origin, in metres. Out there, f64 still tells millimetres apart.
pub const DISTANCE: u64 = 1_000_000_000_000;
/// The width or height of a texture.
pub const TEXTURE_SIDE: u32 = 16_384;
/// All decoded textures together.
pub const TEXTURE_BYTES: u64 = 8192 * MIB;

/// The bytes that a file's geometry and animation may unpack to. A file can refer to the same data again and again,
/// so this is what keeps time and memory linear in its size.
pub const fn unpacked_bytes(file_bytes: u64) -> u64 {
    256 * MIB + 64 * file_bytes
}
