//!include lib/mask.wgsl
//!include lib/picture.wgsl
// Lights the surface buffer. It reads a visibility mask, and knows no technique.

struct Look {
    // What a full shadow is tinted with, and by how much.
    shadow_tint: vec4f,
    // The first sun, which colours the sky.
    to_sun: vec3f,
    daylight: f32,
    exposure: f32,
    ambient: f32,
    textured: u32,
    // The only light that shines, counted from 1; 0 is every light.
    solo: u32,
}

@group(1) @binding(0) var<uniform> look: Look;
@group(1) @binding(1) var base_colours: texture_2d<f32>;
@group(1) @binding(2) var mask: texture_2d_array<u32>;
@group(1) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(4) var<uniform> places: array<MaskPlace, 256>;
@group(1) @binding(5) var hues: texture_2d_array<u32>;

const LIGHT_POWER = 2.0;

fn sky(ray: vec3f) -> vec3f {
    let low_sun = 1.0 - smoothstep(0.0, 0.45, look.to_sun.y);
    let horizon = mix(vec3(0.78, 0.88, 1.0), vec3(1.15, 0.78, 0.52), low_sun);
    let above = mix(horizon, vec3(0.13, 0.32, 0.80), 1.0 - exp(-4.0 * max(ray.y, 0.0)));
    let day = mix(above, horizon * 0.45, 1.0 - exp(5.0 * min(ray.y, 0.0)));
    let glow = vec3(1.0, 0.85, 0.6) * 0.7 * exp(40.0 * (dot(ray, look.to_sun) - 1.0));
    return mix(day * vec3(0.035, 0.04, 0.06), day + glow, look.daylight);
}

fn ambient_light(normal: vec3f) -> vec3f {
    // The side that faces the sun gets a little more, so that shapes still read in shadow.
    let from_above = mix(vec3(0.20, 0.175, 0.145), vec3(0.235, 0.30, 0.42), 0.5 + 0.5 * normal.y);
    return from_above * (1.0 + 0.15 * dot(normal, look.to_sun)) * mix(0.14, 1.0, look.daylight) * look.ambient;
}

// A shoulder on the brightest channel that keeps the hue, and whitens only what is very bright.
fn tone_mapped(light: vec3f) -> vec3f {
    let peak = max(largest(light), 1e-6);
    let shown = 1.0 - exp(-peak * (0.9 + 0.25 * min(peak, 1.0)));
    return shown * mix(light / peak, vec3(1.0), 0.5 * pow(shown, 12.0));
}

// A light at a point. While another is solo, it has no strength.
fn shining(index: u32, position: vec3f) -> Incoming {
    var arriving = incoming(frame.lights[index], position);
    arriving.strength *= f32((look.solo == 0u) | (look.solo == index + 1u));
    return arriving;
}

// What the lights add to a surface, and the deepest of their shadows there.
struct Lighting {
    light: vec3f,
    darkest: f32,
}

fn add_light(lighting: Lighting, surface: Surface, faceting: f32, index: u32) -> Lighting {
    let arriving = shining(index, surface.position);
    var lit = 1.0;
    if HAS_MASK {
        lit = stored_visibility(mask, places[index], surface.pixel);
    }
    var hue = vec3(1.0);
    if HAS_HUES {
        hue = stored_hue(hues, places[index], surface.pixel);
    }
    // On a coarse, smooth-shaded mesh, triangles turn from the light while their normals still face it, and each
    // such shadow would show as a tooth. The light fades out before the first of them can.
    let cosine = saturate(dot(surface.normal, arriving.to_light));
    let facing = cosine * smoothstep(0.6 * faceting, 1.8 * faceting + 1e-4, cosine) * arriving.strength;
    return Lighting(
        lighting.light + frame.lights[index].colour * hue * (LIGHT_POWER * facing * lit),
        max(lighting.darkest, select(0.0, 1.0 - lit, facing > 0.0)),
    );
}

@compute @workgroup_size(8, 8)
fn shade(@builtin(global_invocation_id) id: vec3u) {
    let surface = surface_at(min(id.xy, frame.size - 1u));
    let screen = vec2f(surface.pixel) + 0.5;
    var colour = sky(normalize(point_behind(screen, frame.far) - point_behind(screen, 0.0)));
    var lighting = Lighting(ambient_light(surface.normal), 0.0);
    let stored = textureLoad(base_colours, surface.pixel, 0);
    // At a constant index, a software adapter reads a light once, and not for each thread.
    if IS_LONE_SUN {
        lighting = add_light(lighting, surface, stored.a, 0u);
    } else {
        for (var first = 0u; first < frame.light_count; first += 32u) {
            for (var left = tile_lights(surface.pixel, first >> 5u); left != 0u; left &= left - 1u) {
                lighting = add_light(lighting, surface, stored.a, first + firstTrailingBit(left));
            }
        }
    }
    let base = select(vec3(0.55), stored.rgb, look.textured != 0u);
    let shaded = mix(base * lighting.light, look.shadow_tint.rgb, look.shadow_tint.a * lighting.darkest);
    let fogged = mix(shaded, colour, smoothstep(frame.fog_start, frame.fog_end, distance(surface.position, frame.eye)));
    colour = select(colour, fogged, surface.is_seen);
    colour = through_panes(colour, surface, select(ambient_light(surface.normal), lighting.light, surface.is_seen));
    textureStore(picture, surface.pixel, vec4(srgb_from_linear(tone_mapped(colour * look.exposure)), 1.0));
}
