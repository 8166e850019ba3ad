//!include lib/pyramid.wgsl
// What covers a disc round a receiver, read from the pyramids. Casters are told apart by the radius of their penumbra.

@group(1) @binding(8) var peaks: texture_2d_array<f32>;

// A band of radii fades in over this share of its least radius, either side of it.
const BAND_FADE = 0.15;
// A disc's weight falls over this many blocks.
const RIM_BLOCKS = 0.9;
// A caster rises from the receiver's plane more steeply than this, which a hollow in the ground does not.
const LEAST_RISE = 0.2;
// Greater than any radius.
const NO_CEILING = 1e30;

// How much of a caster is above a border between two bands.
fn share_above(radius: f32, border: f32) -> f32 {
    return saturate((radius * (1.0 / border) - 1.0) * (0.5 / BAND_FADE) + 0.5);
}

// The radius of the widest penumbra that can reach a receiver, in metres.
fn widest_penumbra(own: Source) -> f32 {
    let tile = vec2u(own.receiver.texel / (own.finest_block * f32(1u << PEAK_LEVEL)));
    return max(textureLoad(peaks, tile, own.receiver.layer, 0).x - own.receiver.depth, 0.0) * widening(own.receiver);
}

// All in metres.
struct Survey {
    radius: f32,
    // The side of the blocks to read.
    grain: f32,
    // The band.
    floor: f32,
    ceiling: f32,
    // The inspector shows a filter's reads of the receiver's own layer, and not a search's.
    is_filter: bool,
}

// Shares of the disc.
struct Cover {
    // What any source holds. The others are divided by this in the end.
    known: f32,
    // Casters above the band, which hide whatever is below them; casters in it; and all that has no part in either.
    above: f32,
    within: f32,
    rest: f32,
    // Of the rest, in the sources that have low casters: those, and no caster.
    below: f32,
    clear: f32,
    // The mean radius in the band, and the largest that is left to lower bands.
    radius: f32,
    widest_below: f32,
}

fn add_source(cover: ptr<function, Cover>, source: Source, survey: Survey) {
    let receiver = source.receiver;
    let level = u32(clamp(round(log2(survey.grain / finest_side(source))), 0.0, f32(top_level(source))));
    let block = source.finest_block * f32(1u << level);
    let radius = max(survey.radius / receiver.texel_size, block);
    // The weight falls along a smoothstep of the squared distance, over about a block, so that blocks do not show. Its
    // middle is drawn in until the variance is the disc's: (middle² + rim² / 5) / middle = 1.
    let rim = min(RIM_BLOCKS * max(block.x / radius.x, block.y / radius.y), 0.6);
    let middle = 0.5 + sqrt(0.25 - rim * rim / 5.0);
    let window = window_of(source, level, radius * sqrt(middle + rim) / uprightness(receiver));
    // A source that is too coarse for the disc has a wider one, and may only make up what the others have left.
    let is_too_coarse = source.is_surround && any(radius * receiver.texel_size > vec2(1.01 * survey.radius));
    let left = select(1.0, saturate(1.0 - (*cover).known), is_too_coarse);
    let area = left * block.x * block.y * uprightness(receiver) / (TAU / 2.0 * radius.x * radius.y * middle);
    let shows_low_casters = f32(!source.is_surround);
    // A cluster's middle is rounded, and a surface may curve.
    let depth_per_texel = LEAST_RISE * receiver.texel_size / receiver.metres_per_depth;
    let slack = dot(abs(receiver.true_slope) / 8.0 + depth_per_texel, block);

    for (var y = window.first.y; y <= window.last.y; y++) {
        // An upright disc misses the ends of its outer rows.
        let nearest = max(abs((f32(y) + 0.5) * block.y - receiver.texel.y) - block.y / 2.0, 0.0) / radius.y;
        let chord = radius.x * sqrt(max(middle + rim - nearest * nearest, 0.0));
        let ends = vec2i(floor((receiver.texel.x + vec2(-chord, chord)) * (1.0 / block.x)));
        let last = select(window.last.x, min(ends.y, window.last.x), PARALLEL);
        for (var x = select(window.first.x, max(ends.x, window.first.x), PARALLEL); x <= last; x++) {
            let corner = vec2f(vec2(x, y)) * block;
            let answered = area * share_answered(source, corner, block);
            for (var words = block_in(source, level, vec2(x, y)); words.x != 0u; words = vec4(words.yzw, 0u)) {
                let cluster = unpack_cluster(words.x);
                let offset = corner + cluster.middle * block - receiver.texel;
                let place = offset * (1.0 / radius);
                let squared = dot(place, place) + 2.0 * receiver.texel_skew * place.x * place.y;
                let inside = saturate((middle + rim - squared) * (0.5 / rim));
                let weight = inside * inside * (3.0 - 2.0 * inside) * cluster.share * answered;

                let height = cluster.depth - receiver.depth;
                let clearance = max(dot(receiver.true_slope, offset), 0.0) + slack + dot(abs(offset), depth_per_texel);
                let casts = (height > clearance) & (cluster.depth > 0.0) & (weight > 0.0);
                let penumbra = select(0.0, height * widening(receiver), casts);

                let reaches_band = share_above(penumbra, survey.floor);
                let above = weight * share_above(penumbra, survey.ceiling);
                let within = weight * reaches_band - above;
                let rest = select(0.0, weight, reaches_band == 0.0);
                let below = shows_low_casters * rest;
                (*cover).known += weight;
                (*cover).above += above;
                (*cover).within += within;
                (*cover).rest += rest;
                (*cover).radius += within * penumbra;
                (*cover).below += select(0.0, below, casts);
                (*cover).clear += select(below, 0.0, casts);
                (*cover).widest_below = max((*cover).widest_below, select(penumbra, 0.0, reaches_band == 1.0));
                if NOTES_TAPS && survey.is_filter {
                    note_tap(receiver.texel + offset, weight, f32(!casts));
                }
            }
        }
    }
}

fn cover_of(own: Source, survey: Survey) -> Cover {
    var cover: Cover;
    let sources = select(SOURCES, 1u, RIM * survey.radius < room_in(own));
    for (var index = 0u; index < sources; index++) {
        var source = own;
        var asked = survey;
        if index > 0u {
            source = other_source(own, index);
            asked.is_filter = false;
        }
        if source.exists {
            add_source(&cover, source, asked);
        }
    }
    let each = 1.0 / max(cover.known, 1e-20);
    let radius = cover.radius / max(cover.within, 1e-20);
    return Cover(1.0, cover.above * each, cover.within * each, cover.rest * each, cover.below * each, cover.clear * each, radius, cover.widest_below);
}
