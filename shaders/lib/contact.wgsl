//!include lib/frame.wgsl
// Screen-space contact shadows: a short march towards the light through the camera's own depth.

struct Contact {
    steps: u32,
    // The length of the march and the assumed thickness of things, in pixels at the receiver.
    reach: f32,
    thickness: f32,
    padding: u32,
}

fn contact_visibility(surface: Surface, light: Incoming, contact: Contact, noise: f32) -> f32 {
    let stride = min(contact.reach * surface.footprint, light.distance) / f32(contact.steps);
    for (var step = 0u; step < contact.steps; step++) {
        let point = surface.position + light.to_light * stride * (f32(step) + noise);
        let clip = frame.clip_from_world * vec4(point, 1.0);
        if clip.w <= 0.0 || any(abs(clip.xy) >= vec2(clip.w)) {
            break;
        }
        let seen = surface_at(vec2u(uv_of(clip.xy / clip.w) * vec2f(frame.size)));
        // The point is inside what the camera sees there if it is just behind that thing's plane, and that thing
        // stands clear of the receiver's plane.
        let inside = dot(seen.position - point, seen.face_normal) > 0.05 * surface.footprint;
        let behind = dot(point - seen.position, frame.forward);
        let clear = dot(seen.position - surface.position, surface.face_normal) > 0.5 * surface.footprint;
        if seen.is_seen && inside && clear && behind > 0.0 && behind < contact.thickness * surface.footprint {
            return 0.0;
        }
    }
    return 1.0;
}
