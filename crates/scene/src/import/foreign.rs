//! Formats that are not read, and the way from each to one that is.

use super::Cause;

/// Refuses a file by its extension, in lower case.
pub fn check(extension: &str) -> Result<(), Cause> {
    const THROUGH_BLENDER: &str = "import it in Blender, and choose File > Export > glTF 2.0";
    const FROM_ITS_PROGRAM: &str = "export glTF or OBJ from the program that made it";
    let (format, advice) = match extension {
        "fbx" => ("FBX", THROUGH_BLENDER),
        "usd" | "usda" | "usdc" | "usdz" => ("USD", THROUGH_BLENDER),
        "abc" => ("Alembic", THROUGH_BLENDER),
        "ply" => ("PLY", THROUGH_BLENDER),
        "stl" => ("STL", THROUGH_BLENDER),
        "blend" | "blend1" => ("Blender", "open it in Blender, and choose File > Export > glTF 2.0"),
        "dae" => ("COLLADA", FROM_ITS_PROGRAM),
        "3ds" | "max" => ("3ds Max", FROM_ITS_PROGRAM),
        "ma" | "mb" => ("Maya", FROM_ITS_PROGRAM),
        "c4d" => ("Cinema 4D", FROM_ITS_PROGRAM),
        "skp" => ("SketchUp", FROM_ITS_PROGRAM),
        "zip" => ("ZIP", "unpack it, and open the glTF or OBJ file inside"),
        _ => return Ok(()),
    };
    Err(Cause::ForeignFormat { format, advice })
}
