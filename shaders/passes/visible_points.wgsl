//!include lib/frame.wgsl
// A coarse grid of the points that the camera sees, for the CPU to fit an engine's maps to.

struct Grid {
    // Across and down.
    cells: vec2u,
    // Along the side of a cell.
    pixels: u32,
}

@group(1) @binding(0) var<uniform> grid: Grid;
@group(1) @binding(1) var<storage, read_write> cells: array<Cell>;

struct Cell {
    // The farthest point, with its depth. A cell of sky has a depth of 0.
    farthest: vec4f,
    least_depth: f32,
}

@compute @workgroup_size(8, 8)
fn farthest_points(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= grid.cells) {
        return;
    }
    var farthest = vec4(0.0);
    var nearest = 3e38;
    for (var at = 0u; at < grid.pixels * grid.pixels; at++) {
        let surface = surface_at(min(id.xy * grid.pixels + vec2(at % grid.pixels, at / grid.pixels), frame.size - 1u));
        nearest = select(nearest, min(nearest, surface.depth), surface.found);
        if surface.found && surface.depth > farthest.w {
            farthest = vec4(surface.position, surface.depth);
        }
    }
    cells[id.y * grid.cells.x + id.x] = Cell(farthest, nearest);
}
