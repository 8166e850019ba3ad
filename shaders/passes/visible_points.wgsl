//!include lib/frame.wgsl
// A coarse grid of the points that the camera sees, for the CPU to fit an engine's maps to.

// The cells across and down, and the pixels on the side of one.
@group(1) @binding(0) var<uniform> grid: vec4u;
@group(1) @binding(1) var<storage, read_write> cells: array<Cell>;

struct Cell {
    // The farthest point, with its depth. A cell of sky has a depth of 0.
    farthest: vec4f,
    // The least depth, in x.
    nearest: vec4f,
}

@compute @workgroup_size(8, 8)
fn farthest_points(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= grid.xy) {
        return;
    }
    var farthest = vec4(0.0);
    var nearest = 3e38;
    for (var at = 0u; at < grid.z * grid.z; at++) {
        let surface = surface_at(min(id.xy * grid.z + vec2(at % grid.z, at / grid.z), frame.size - 1u));
        nearest = select(nearest, min(nearest, surface.depth), surface.found);
        if surface.found && surface.depth > farthest.w {
            farthest = vec4(surface.position, surface.depth);
        }
    }
    cells[id.y * grid.x + id.x] = Cell(farthest, vec4(nearest));
}
