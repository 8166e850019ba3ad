//!include lib/picture.wgsl
//!include lib/glass.wgsl
//!include rays/walk.wgsl
// What stops a ray, among the triangles that it meets: solids do, cut-outs may, and glass only tints it.

// A material that may let a ray through.
struct Coating {
    // Of its texture. The wraps are 0 to repeat, 1 to mirror and 2 to clamp.
    size: vec2u,
    wrap: vec2u,
    // The factors on the texture and the vertices.
    colour: vec3f,
    alpha: f32,
    // The least alpha that a cut-out is hit at.
    cutoff: f32,
    // Where its texture starts in `alphas`.
    first_texel: u32,
    // Not zero if its texels are squares, and are not blended.
    nearest: u32,
    // 0 if it is not glass, or else one more than the meaning of its alpha.
    glass: u32,
    transmission: f32,
    // If it has transmission, the word of `alphas` at which its texture's colours start.
    first_colour: u32,
}

@group(1) @binding(19) var uvs: texture_2d<u32>;
@group(1) @binding(20) var<storage> coatings: array<Coating>;
// Four texels to a word; then, for glass, sRGB colours with one.
@group(1) @binding(21) var<storage> alphas: array<u32>;

// Whether any ray of this thread has met the soft edge of a cut-out.
var<private> grazed_cut_out: bool;

// What the glass along the last ray lets through, and the distance to the nearest of it.
var<private> through_glass: vec3f;
var<private> glass_gap: f32;
// The distance to the last glass that was met on an edge, where two triangles may both be hit.
var<private> glass_edge: f32;

// The colour is white unless glass needs it.
fn texel_at(coating: Coating, texel: vec2f) -> vec4f {
    let size = vec2f(coating.size);
    let twice = texel - floor(texel / (2.0 * size)) * 2.0 * size;
    let repeated = select(twice, select(twice - size, 2.0 * size - 1.0 - twice, coating.wrap == vec2(1u)), twice >= size);
    let place = vec2u(clamp(select(repeated, texel, coating.wrap == vec2(2u)), vec2(0.0), size - 1.0));
    let number = place.y * coating.size.x + place.x;
    var colour = vec3(1.0);
    if HAS_GLASS && coating.transmission > 0.0 {
        colour = linear_from_srgb(unpack4x8unorm(alphas[coating.first_colour + number]).rgb);
    }
    let at = coating.first_texel + number;
    return vec4(colour, f32((alphas[at / 4u] >> (at % 4u * 8u)) & 255u) / 255.0);
}

fn sampled(coating: Coating, uv: vec2f) -> vec4f {
    if coating.nearest != 0u {
        return texel_at(coating, floor(uv * vec2f(coating.size)));
    }
    let place = uv * vec2f(coating.size) - 0.5;
    let low = floor(place);
    let left = mix(texel_at(coating, low), texel_at(coating, low + vec2(0.0, 1.0)), place.y - low.y);
    let right = mix(texel_at(coating, low + vec2(1.0, 0.0)), texel_at(coating, low + 1.0), place.y - low.y);
    return mix(left, right, place.x - low.x);
}

fn cross_glass(glass: GlassPoint, distance: f32, is_on_edge: bool) {
    let is_met_again = is_on_edge && abs(distance - glass_edge) < 1e-4 * distance;
    if glass.coverage > 0.0 && !is_met_again {
        through_glass *= transmittance(glass);
        glass_gap = min(glass_gap, distance);
    }
    glass_edge = select(glass_edge, distance, is_on_edge);
}

fn uv_at(vertex: u32) -> vec2f {
    return bitcast<vec2f>(textureLoad(uvs, in_table(vertex), 0).xy);
}

fn colour_at(vertex: u32) -> vec4f {
    return unpack4x8unorm(textureLoad(vertices, in_table(vertex), 0).w);
}

fn stops_ray(hit: Hit) -> bool {
    if !(HAS_CUT_OUTS || HAS_GLASS) || hit.corners.w == 0u {
        return true;
    }
    let coating = coatings[hit.corners.w - 1u];
    let texel = sampled(coating, mat3x2(uv_at(hit.corners.x), uv_at(hit.corners.y), uv_at(hit.corners.z)) * hit.weights);
    let painted = mat3x4(colour_at(hit.corners.x), colour_at(hit.corners.y), colour_at(hit.corners.z)) * hit.weights;
    let colour = texel * painted * vec4(coating.colour, coating.alpha);
    if !HAS_GLASS || coating.glass == 0u {
        grazed_cut_out |= coating.cutoff > 0.0 && texel.a > 0.02 && texel.a < 0.98;
        return colour.a >= coating.cutoff;
    }
    let glass = glass_point(colour, coating.glass - 1u, coating.cutoff, coating.transmission);
    if !is_solid(glass) {
        cross_glass(glass, hit.distance, any(hit.weights < vec3(10.0 * EDGE_SLACK)));
    }
    return is_solid(glass);
}

// The distance to the nearest hit within a length, or to any hit; `MISS` if there is none. Glass is no hit.
fn trace(origin: vec3f, direction: vec3f, length: f32, nearest: bool) -> f32 {
    through_glass = vec3(1.0);
    glass_gap = MISS;
    glass_edge = MISS;
    var walk = start_walk(origin, direction);
    var found = MISS;
    loop {
        let hit = next_hit(&walk, min(found, length));
        if hit.distance < MISS && stops_ray(hit) {
            found = hit.distance;
        }
        if hit.distance == MISS || (found < MISS && !nearest) {
            break;
        }
    }
    return found;
}
