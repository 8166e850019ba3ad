// For the passes that have no use for a filter's taps.
const NOTES_TAPS = false;

fn note_tap(texel: vec2f, weight: f32, lit: f32) {}
