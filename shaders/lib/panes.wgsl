// Lays the glass of `passes/panes.wgsl` over a shaded pixel. It is part of `passes/shade.wgsl`.

@group(2) @binding(0) var panes_passed: texture_2d<f32>;
@group(2) @binding(1) var panes_scattered: texture_2d<f32>;
@group(2) @binding(2) var panes_facing: texture_2d<f32>;

// Glass is in no mask, so it gets this share of each light, on whichever side that falls.
const PANE_VISIBILITY = 0.4;

fn light_on_pane(position: vec3f, normal: vec3f) -> vec3f {
    var light = ambient_light(normal);
    for (var index = 0u; index < frame.light_count; index++) {
        let arriving = shining(index, position);
        light += frame.lights[index].colour * (LIGHT_POWER * PANE_VISIBILITY * abs(dot(normal, arriving.to_light)) * arriving.strength);
    }
    return light;
}

// `light_behind` is what falls on the surface.
fn through_panes(behind: vec3f, surface: Surface, light_behind: vec3f) -> vec3f {
    let passed = textureLoad(panes_passed, surface.pixel, 0);
    if passed.a == 0.0 {
        return behind;
    }
    let scattered = textureLoad(panes_scattered, surface.pixel, 0);
    let facing = textureLoad(panes_facing, surface.pixel, 0);
    let screen = vec2f(surface.pixel) + 0.5;
    let depth = view_depth(passed.a);
    let position = point_behind(screen, depth);
    let ray = normalize(point_behind(screen, frame.far) - point_behind(screen, 0.0));
    let normal = unit_or(facing.xyz, -ray);

    // A decal lies in the shadows of the surface that it is on.
    let apart = select(1.0, smoothstep(0.003, 0.01, (surface.depth - depth) / abs(depth)), surface.is_seen);
    let light = mix(light_behind, light_on_pane(position, normal), apart);
    // Panes that lie over one another hide as much as their product says, and not their sum.
    let share = min(scattered.a, 1.0 - largest(passed.rgb));
    let base = select(vec3(0.55), scattered.rgb / max(scattered.a, 1e-6), look.textured != 0u);
    let reflected = min(facing.a, 1.0) * 0.8;
    let colour = mix(behind * passed.rgb, sky(reflect(ray, normal)), reflected) + base * light * share;
    return mix(colour, behind, smoothstep(frame.fog_start, frame.fog_end, distance(position, frame.eye)));
}
