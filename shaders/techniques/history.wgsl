//!include lib/reproject.wgsl
// A running average of the mask at each point of the world (Scherzer, Jeschke and Wimmer, "Pixel-Correct Shadow Maps
// with Temporal Reprojection and Shadow Test Confidence", 2007), which is as short as it must be at each pixel.

// How far outside the range of the nine nearest pixels clamped history may be.
const CLAMP_SLACK = 0.1;
// The pixels by which a filter's own blur is taken to reach past the true penumbra of what moves.
const MOVER_MARGIN = 8.0;
// How soon an edge, and a speck, take the fresh value; and the most by which mere noise makes a pixel stand out.
// They were chosen by error and flicker along walks, with the settings' `blur` at 1.
const EDGE_GAIN = 3.0;
const SPECK_GAIN = 6.0;
const NOISE = 0.13;

// The bilinear weights of the four pixels round the earlier place, or zero for those that showed another surface.
fn trusted_weights(surface: Surface, earlier: Reprojected) -> vec4f {
    let ray = select(normalize(surface.position - frame.eye), frame.forward, frame.orthographic != 0u);
    let slack = surface.footprint * (2.0 + 1.5 / max(abs(dot(ray, surface.face_normal)), 0.05));
    let deeper = earlier.clip + blending.earlier_clip_from_world * vec4(ray * slack, 0.0);
    let depth = earlier.clip.z / earlier.clip.w;
    let seen = textureGather(0, earlier_depth, depth_gatherer, floor(earlier.place + 0.5) / vec2f(frame.size));
    let x = vec2(1.0 - earlier.between.x, earlier.between.x);
    let y = vec2(1.0 - earlier.between.y, earlier.between.y);
    return select(vec4(0.0), x.xyyx * y.yyxx, abs(seen - depth) <= vec4(abs(depth - deeper.z / deeper.w)));
}

// How sharply the history bends along x and along y.
fn bends(earlier: Reprojected) -> vec2f {
    let t = earlier.between;
    let across = mix(earlier.rows[1], earlier.rows[2], t.y);
    let down = vec4(0.0, 1.0 - t.x, t.x, 0.0) * earlier.rows;
    let second = abs(vec4(across.xy - 2.0 * across.yz + across.zw, down.xy - 2.0 * down.yz + down.zw));
    return mix(second.xz, second.yw, t);
}

fn is_under_mover(surface: Surface) -> bool {
    let light = incoming(blending.light, surface.position);
    let per_metre = 1.0 / select(light.to_light, vec3(1e-9), abs(light.to_light) < vec3(1e-9));
    var is_under = false;
    for (var mover = 0u; mover < blending.mover_count; mover++) {
        let low = blending.mover_lows[mover].xyz - surface.position;
        let high = blending.mover_highs[mover].xyz - surface.position;
        // The box is widened by the penumbra of its farthest corner, and by the filter's own blur.
        let gap = min(length(max(abs(low), abs(high))), 0.9 * light.distance);
        let margin = light.spread * gap + MOVER_MARGIN * surface.footprint;
        let a = (low - margin) * per_metre;
        let b = (high + margin) * per_metre;
        is_under |= max(largest(min(a, b)), 0.0) <= min(-largest(-max(a, b)), light.distance);
    }
    return is_under;
}

// History that is read between its pixels loses detail: an edge by as much as it bends, and a speck altogether if it fell
// between them. So the fresh frame has a greater share there. Smooth penumbras, which have the noise, lose nothing.
fn share_for_detail(fresh: Neighbourhood, earlier: Reprojected) -> f32 {
    let off_centre = 2.0 * sqrt(earlier.between * (1.0 - earlier.between));
    let edge = EDGE_GAIN * dot(bends(earlier), off_centre) / blending.blur;
    let speck = SPECK_GAIN * (abs(fresh.own - fresh.mean) - NOISE * blending.blur) * length(off_centre);
    return saturate(max(edge, speck));
}

fn blended(surface: Surface, fresh: Neighbourhood, earlier: Reprojected) -> f32 {
    let four = vec4(earlier.rows[2].yz, earlier.rows[1].zy);
    let weights = trusted_weights(surface, earlier);
    let trust = dot(weights, vec4(1.0));
    // The cubic's outer pixels have not been tested, so it is held to the range of those that have.
    let cubic = clamp(cubic_history(earlier), min(four.w, -largest(-four.xyz)), max(four.w, largest(four.xyz)));
    var history = select(dot(weights, four) / max(trust, 1e-6), cubic, trust > 0.999);
    var fresh_share = select(1.0, blending.least_share, trust > 0.5);
    if REJECTION_IS_CLAMP {
        history = clamp(history, fresh.low - CLAMP_SLACK, fresh.high + CLAMP_SLACK);
    }
    if REJECTION_IS_MOTION {
        fresh_share = max(fresh_share, share_for_detail(fresh, earlier));
    }
    if REJECTION_IS_MOTION && HAS_MOVERS {
        fresh_share = max(fresh_share, f32(is_under_mover(surface)));
    }
    return mix(history, fresh.own, fresh_share);
}
