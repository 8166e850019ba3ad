//!include lib/light.wgsl
//!include lib/map_view.wgsl
//!include lib/cells.wgsl
// One light's map, and how it is to be read.

struct Shadow {
    light: Light,
    // The camera for which the map was planned.
    eye: vec3f,
    // What is added to each pixel's noise in this frame.
    noise_turn: f32,
    forward: vec3f,
    // The texels at the edge of a layer that are kept for the filter to reach into.
    margin: f32,
    // The filter's usual radius, in texels.
    radius: f32,
    // The side of the texture, and one over that.
    texture_size: u32,
    texel_share: f32,
    // The blocks along a side of a pyramid's finest level, and the texels along a side of each.
    pyramid_side: u32,
    pyramid_block: u32,
    // Counted from the start of its run.
    frame_index: u32,
    // One step of the depth format: a fixed part, and a part in proportion to the depth.
    depth_step: vec2f,
    // See `lib/bias_inputs.wgsl`.
    bias: Bias,
}

@group(1) @binding(0) var<uniform> shadow: Shadow;
@group(1) @binding(1) var<uniform> views: array<MapView, MAX_LAYERS>;
@group(1) @binding(2) var depth_map: texture_2d_array<f32>;
@group(1) @binding(3) var gather_sampler: sampler;
// The marks of `lib/cells.wgsl`, and then the pages. In an atlas, the peaks of `passes/atlas_peaks.wgsl`.
@group(1) @binding(4) var<storage> cells: array<u32>;
// Binding 5 is the filter's `settings`, which is declared for it.

// In an atlas, the tile that is being read: its corner, and its extent. Looking it up for each tap would cost more.
var<private> atlas_tile: vec4f;

fn enter_atlas_tile(view: MapView) {
    atlas_tile = vec4(view.corner, view.extent);
}

// A place in the texture.
struct Address {
    // False where a virtual map has no page.
    exists: bool,
    texel: vec2f,
    layer: u32,
}

// `anchor` is the texel whose page is used. The place may be up to one texel beyond it.
fn address(layer: u32, place: vec2f, anchor: vec2f) -> Address {
    if IN_ATLAS {
        // A gather stays a whole texel in, and a load half of one.
        let inset = 0.5 + place - anchor;
        return Address(true, atlas_tile.xy + clamp(place, inset, atlas_tile.zw - inset), 0u);
    }
    if !PAGED {
        return Address(true, place, layer);
    }
    let cell = clamp(floor(anchor / PAGE_STEP), vec2(0.0), vec2(f32(CELLS - 1u)));
    let page = cells[MARK_WORDS + cell_number(layer, vec2u(cell))];
    return Address(page > 0u, page_corner(page - 1u, shadow.texture_size) + place - cell * PAGE_STEP, 0u);
}

fn stored_depth(layer: u32, texel: vec2f) -> f32 {
    let at = address(layer, texel, texel);
    return f32(at.exists) * textureLoad(depth_map, vec2i(clamp(at.texel, vec2(0.0), vec2f(textureDimensions(depth_map)) - 1.0)), at.layer, 0).x;
}

// No caster whose penumbra reaches a texel has a greater depth than this.
fn highest_caster_near(texel: vec2f) -> f32 {
    if !IN_ATLAS {
        return 1.0;
    }
    let block = vec2u(address(0u, texel, texel).texel) / ATLAS_BLOCK;
    return bitcast<f32>(cells[block.y * (shadow.texture_size / ATLAS_BLOCK) + block.x]);
}

// The four texels round a corner. `texel_share` is `shadow.texel_share`, read outside the caller's loop.
fn stored_quad(layer: u32, corner: vec2f, texel_share: f32) -> vec4f {
    let at = address(layer, corner, corner - 0.5);
    return f32(at.exists) * textureGather(0, depth_map, gather_sampler, at.texel * texel_share, at.layer);
}
