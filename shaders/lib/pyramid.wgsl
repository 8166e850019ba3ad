//!include lib/penumbra.wgsl
//!include lib/clusters.wgsl
// The pyramids that hold a receiver's casters. A wide penumbra reaches past the receiver's own layer: into the other
// faces of a cube, or else into the layer's surround, a coarse map of the high casters all round it.

@group(1) @binding(6) var<storage> blocks: array<vec4u>;
@group(1) @binding(7) var<uniform> surrounds: array<MapView, MAX_LAYERS>;

const SOURCES = select(1u + u32(HAS_SURROUND), 6u, LAYOUT_IS_CUBE);

// One pyramid, as a receiver sees it.
struct Source {
    exists: bool,
    receiver: Receiver,
    texels: f32,
    finest_block: vec2f,
    // A rectangle of texels. A layer answers for what is inside it, and the surround for what is outside.
    low: vec2f,
    high: vec2f,
    is_surround: bool,
    pyramid_side: u32,
}

fn layer_source(receiver: Receiver, view: MapView) -> Source {
    // The faces of a cube overlap, and each answers for its own 90°.
    let over_tangent = length(transpose(view.clip_from_world)[0].xyz);
    let half = view.size / 2.0 * select(1.0, min(over_tangent, 1.0), LAYOUT_IS_CUBE);
    return Source(true, receiver, view.size, finest_block(view), vec2(view.size / 2.0 - half), vec2(view.size / 2.0 + half), false, shadow.pyramid_side);
}

// The other sources are counted from 1.
fn other_source(own: Source, index: u32) -> Source {
    let surface = own.receiver.surface;
    if LAYOUT_IS_CUBE {
        let face = (own.receiver.layer + index) % 6u;
        let view = views[face];
        var source = layer_source(receive_in_view(surface, face, view), view);
        // A face cannot place a receiver that is nearly beside or behind it.
        source.exists = (view.clip_from_world * vec4(surface.position, 1.0)).w > 0.2 * arriving(surface.position).distance;
        return source;
    }
    let surround = surrounds[own.receiver.layer];
    let receiver = receive_in_view(surface, LAYERS + own.receiver.layer, surround);
    let scale = own.receiver.texel_size / receiver.texel_size;
    let low = receiver.texel + (own.low - own.receiver.texel) * scale;
    return Source(surround.size > 0.0, receiver, surround.size, finest_block(surround), low, low + own.texels * scale, true, own.pyramid_side);
}

// The metres from the receiver to the nearest place that its own layer does not answer for.
fn room_in(own: Source) -> f32 {
    let room = min(own.receiver.texel - own.low, own.high - own.receiver.texel) * own.receiver.texel_size;
    return min(room.x, room.y) * uprightness(own.receiver);
}

// The sine of the angle between a texel's sides.
fn uprightness(receiver: Receiver) -> f32 {
    return sqrt(max(1.0 - receiver.texel_skew * receiver.texel_skew, 0.1));
}

// The share of a block that its source answers for.
fn share_answered(source: Source, corner: vec2f, size: vec2f) -> f32 {
    if !LAYOUT_IS_CUBE && !source.is_surround {
        return 1.0;
    }
    let inside = saturate((min(corner + size, source.high) - max(corner, source.low)) / size);
    return select(inside.x * inside.y, 1.0 - inside.x * inside.y, source.is_surround);
}

// A penumbra's radius in metres, for each unit of depth between a receiver and its caster.
fn widening(receiver: Receiver) -> f32 {
    return receiver.penumbra.x * receiver.texel_size.x;
}

// The side in metres of a square with the area of one of the finest blocks.
fn finest_side(source: Source) -> f32 {
    let sides = source.finest_block * source.receiver.texel_size;
    return sqrt(sides.x) * sqrt(sides.y);
}

// It has 4 × 4 blocks.
fn top_level(source: Source) -> u32 {
    return firstLeadingBit(source.pyramid_side) - 2u;
}

// The blocks of one level that are within some texels of the receiver, from first to last.
struct Window {
    first: vec2i,
    last: vec2i,
    block: vec2f,
}

fn window_of(source: Source, level: u32, reach: vec2f) -> Window {
    let block = source.finest_block * f32(1u << level);
    let count = vec2f(block_count(source.texels, block));
    let first = clamp(floor((source.receiver.texel - reach) / block), vec2(0.0), count);
    let last = clamp(floor((source.receiver.texel + reach) / block), vec2(-1.0), count - 1.0);
    return Window(vec2i(first), vec2i(last), block);
}

fn block_in(source: Source, level: u32, block: vec2i) -> vec4u {
    return blocks[block_index(source.receiver.layer, level, vec2u(block), source.pyramid_side)];
}
