//!include lib/taps.wgsl
// Where two surfaces meet within a texel or so, the receiver's plane misleads: it darkens creases, and lets light in
// under thin walls. The four texels round the point, and what the camera sees beside it, settle most such places.

struct Junction {
    is_dark: bool,
    is_lit: bool,
}

// Whether a short step towards the light goes in through the back of something that the camera sees close by.
fn is_just_behind(surface: Surface, texel: f32) -> bool {
    let to_light = arriving(surface.position).to_light;
    let step = 2.5 * texel + 1.5 * surface.footprint;
    let point = surface.position + to_light * step;
    let clip = frame.clip_from_world * vec4(point, 1.0);
    let seen = surface_at(min(vec2u(uv_of(clip.xy / clip.w) * vec2f(frame.size)), frame.size - 1u));
    let crosses = (dot(surface.position - seen.position, seen.face_normal) > 0.0) & (dot(point - seen.position, seen.face_normal) < 0.0);
    return seen.is_seen & crosses & (distance(seen.position, surface.position) < 3.0 * step);
}

fn junction_at(receiver: Receiver) -> Junction {
    let corner = round(receiver.texel);
    let heights = stored_quad(receiver.layer, corner, receiver.texel_share) - receiver.true_depth;
    let off_plane = heights - quad_rises(receiver, corner);
    let width = max(receiver.texel_size.x, receiver.texel_size.y);
    let texel = width / receiver.metres_per_depth;
    let tolerance = vec4(0.1 * texel + 2.0 * shadow.depth_step.x);

    // A steep plane soon rises through what is just above it, such as the roof on a wall. But a point that was in the
    // map would have a texel round it that is hardly higher, or all four would slope as it does.
    let is_parallel = all(abs(off_plane - off_plane.yzwx) <= vec4(0.3 * (receiver.depth - receiver.true_depth)));
    // Texels that are far above are more often leaves, with gaps between them.
    let is_just_above = (heights > (1.0 + shadow.bias.plane_margin) * texel + tolerance) & (heights < vec4(32.0 * texel));
    let is_covered = all(is_just_above) & !is_parallel;

    // The map cannot tell the foot of a wall that faces the light from the foot of a thin one that hides it.
    let is_under_something = any(off_plane > tolerance);
    let is_dark = is_covered | (is_under_something & is_just_behind(receiver.surface, width));
    let is_concave = is_under_something & any(off_plane < tolerance) & all(off_plane > -tolerance);
    let is_in_crease = is_concave & all(heights < vec4(3.0 * texel));
    let follows_plane = bias_follows_plane();
    return Junction(follows_plane & is_dark, follows_plane & is_in_crease);
}

// For a filter that is about a texel wide.
fn settled(junction: Junction, lit: f32) -> f32 {
    return select(select(lit, 1.0, junction.is_lit), 0.0, junction.is_dark);
}
