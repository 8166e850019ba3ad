//!include lib/imitation.wgsl
// How three.js r188 reads a map of depths. In WebGL, y runs up both the screen and the map.

const TAPS = 5u;

// A point light's taps lie across the ray, and each has the depth of its own direction at the receiver's distance.
fn towards(receiver: Receiver, offset: vec2f) -> Receiver {
    let ray = receiver.position - shadow.light.position;
    let way = normalize(ray);
    let x = normalize(cross(way, select(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), abs(way.x) > abs(way.z))));
    let direction = way + (x * offset.x + cross(way, x) * offset.y) / views[0].size;
    var moved = aimed(receiver, direction);
    moved.depth = depth_at(length(ray) * largest(abs(direction))) + settings.depth_bias;
    return moved;
}

fn filtered(receiver: Receiver) -> f32 {
    if TYPE_IS_VSM {
        // Only a point light comes here, and it has no shadow.
        return 1.0;
    } else if TYPE_IS_BASIC && LAYOUT_IS_CUBE {
        return lit_nearest(towards(receiver, vec2(0.0)), vec2(0.0));
    } else if TYPE_IS_BASIC {
        return lit_nearest(receiver, vec2(0.0));
    }
    let pixel = receiver.surface.pixel;
    let turn = on_circle(TAU * pixel_noise(vec2(pixel.x, frame.size.y - 1u - pixel.y)));
    var lit = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        let offset = turned(vogel(tap, TAPS), turn) * settings.radius;
        if LAYOUT_IS_CUBE {
            lit += lit_bilinear(towards(receiver, offset), vec2(0.0));
        } else {
            lit += lit_bilinear(receiver, offset * vec2(1.0, -1.0));
        }
    }
    return lit / f32(TAPS);
}

fn visibility(receiver: Receiver) -> f32 {
    return mix(1.0, filtered(receiver), settings.opacity * (1.0 - fade_between(receiver, settings.fade_start, settings.fade_end)));
}
