//!include lib/math.wgsl
//!include lib/shadow_map.wgsl
// Draws a light's map as tiles. Each tile's contrast is stretched over those of its texels that are in the picture.

struct Tile {
    // Its corner and its side, in pixels.
    corner: vec2f,
    side: f32,
    layer: u32,
    // 0 is depth; 1 to 4 are moments.
    channel: u32,
    // The part of the layer that it shows.
    shown_side: f32,
    shown_corner: vec2f,
    extent: vec2f,
    padding: vec2u,
}

struct Sheet {
    tiles: array<Tile, 40>,
    count: u32,
}

@group(2) @binding(0) var<uniform> sheet: Sheet;
@group(2) @binding(1) var moments: texture_2d_array<f32>;
// For each tile, the largest value and the largest negated value.
@group(2) @binding(2) var<storage, read_write> extremes: array<atomic<u32>>;
@group(2) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;
@group(2) @binding(4) var values: texture_storage_2d<r32float, write>;
// As in `passes/pack_atlas.wgsl`.
@group(2) @binding(5) var<storage> atlas_tiles: array<MapView>;
@group(2) @binding(6) var<storage> owners: array<u32>;

const NO_TILE = ~0u;

struct Shown {
    // In an atlas, its slot.
    tile: u32,
    empty: bool,
    value: f32,
    texel: vec2f,
    pixels_per_texel: f32,
}

// The sheet's one tile is the whole atlas.
fn shown_in_atlas(pixel: vec2u) -> Shown {
    let side = f32(shadow.texture_size);
    let place = (vec2f(pixel) + 0.5 - sheet.tiles[0].corner) / sheet.tiles[0].side * side;
    let texel = vec2u(clamp(place, vec2(0.0), vec2(side - 1.0)));
    let owner = owners[texel.y / ATLAS_BLOCK * (shadow.texture_size / ATLAS_BLOCK) + texel.x / ATLAS_BLOCK];
    if owner == 0u || any(floor(place) != vec2f(texel)) {
        return Shown(NO_TILE, true, 0.0, vec2(0.0), 0.0);
    }
    let depth = textureLoad(depth_map, texel, 0, 0).x;
    return Shown(owner - 1u, depth == 0.0, linear_distance(depth, atlas_tiles[owner - 1u].depth_ratio), place, sheet.tiles[0].side / side);
}

fn shown_at(pixel: vec2u) -> Shown {
    if IN_ATLAS {
        return shown_in_atlas(pixel);
    }
    for (var at = 0u; at < sheet.count; at++) {
        let tile = sheet.tiles[at];
        let within = (vec2f(pixel) + 0.5 - tile.corner) / tile.side;
        if all(within >= vec2(0.0)) && all(within < vec2(1.0)) {
            let place = tile.shown_corner + within * tile.shown_side;
            let size = max(views[tile.layer].size, 1.0);
            let texel = vec2u(place * size);
            let depth = stored_depth(tile.layer, place * size);
            var value = linear_distance(depth, views[tile.layer].depth_ratio);
            if tile.channel > 0u {
                value = textureLoad(moments, texel, tile.layer, 0)[tile.channel - 1u];
            }
            return Shown(at, depth == 0.0, value, place * size, tile.side / tile.shown_side / size);
        }
    }
    return Shown(NO_TILE, true, 0.0, vec2(0.0), 0.0);
}

// Exponential moments span dozens of decades, so they are shown by their logarithms.
fn contrast_value(shown: Shown) -> f32 {
    let wide = EXPONENTIAL && sheet.tiles[shown.tile].channel > 0u;
    return select(shown.value, log2(max(abs(shown.value), 1e-37)), wide);
}

@compute @workgroup_size(8, 8)
fn find_contrast(@builtin(global_invocation_id) id: vec3u) {
    let shown = shown_at(min(2u * id.xy, textureDimensions(picture) - 1u));
    if !shown.empty {
        for (var side = 0u; side < 2u; side++) {
            let value = ordered(contrast_value(shown) * (1.0 - 2.0 * f32(side)));
            if value > atomicLoad(&extremes[2u * shown.tile + side]) {
                atomicMax(&extremes[2u * shown.tile + side], value);
            }
        }
    }
}

@compute @workgroup_size(8, 8)
fn draw_map(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(picture)) {
        return;
    }
    let shown = shown_at(id.xy);
    var colour = select(vec3(0.07, 0.10, 0.17), vec3(0.06), shown.tile == NO_TILE);
    if !shown.empty {
        let high = from_ordered(atomicLoad(&extremes[2u * shown.tile]));
        let low = -from_ordered(atomicLoad(&extremes[2u * shown.tile + 1u]));
        colour = vec3(mix(1.0, 0.16, select(0.5, saturate((contrast_value(shown) - low) / (high - low)), high > low)));
    }
    if PAGED && shown.tile != NO_TILE {
        let has_page = address(sheet.tiles[shown.tile].layer, shown.texel, shown.texel).exists;
        let on_page_edge = shown.pixels_per_texel * PAGE_STEP >= 6.0 && any(shown.texel % PAGE_STEP * shown.pixels_per_texel < vec2(1.0));
        colour = mix(select(vec3(0.06), colour, has_page), vec3(0.9, 0.62, 0.0), 0.5 * f32(on_page_edge && has_page));
    }
    let on_grid = shown.pixels_per_texel >= 8.0 && any(fract(shown.texel) * shown.pixels_per_texel < vec2(1.0));
    textureStore(picture, id.xy, vec4(select(colour, mix(colour, vec3(0.3, 0.4, 0.55), 0.4), on_grid), 1.0));
    textureStore(values, id.xy, vec4(shown.value));
}
