//!include lib/census.wgsl
// The shadow of casters with wide penumbras. They are sorted into bands by their penumbra's radius, each band twice as
// wide as the next. From the widest down, each is searched for and filtered in the level of the pyramid that suits it,
// and dims what the bands above have left. So the cost does not grow with the width, and a near shadow stays sharp
// inside a far one. The pass supplies `wide_at`, which gives the result of `filter_wide` in one way or another.

// The least radius of a band, in the blocks that filter it. Those are about twice as many as the taps.
const BAND_BLOCKS = max(sqrt(f32(TAPS)) * 0.35, 1.1);
// With less of a disc in sight than this, its cover is trusted less.
const ENOUGH_IN_SIGHT = 0.05;

// Radii are in metres.
struct Wide {
    // It is zero only well inside an umbra.
    lit: f32,
    // A map has only the casters nearest the light. This is how much shadow those hidden under the wide ones are taken
    // to cast: as much as in the nearest places that are in sight.
    hidden_shadow: f32,
    has_casters: bool,
    // The floor of the first band, and the widest penumbra that is left below it.
    floor: f32,
    widest_left: f32,
    // The last band whose search found anything, or else the first. Nothing narrower than its floor is near.
    last_band: i32,
}

// Before any band is searched.
fn unsearched(own: Source) -> Wide {
    return Wide(1.0, 1.0, false, BAND_BLOCKS * finest_side(own), widest_penumbra(own), 0);
}

fn reaches_bands(wide: Wide) -> bool {
    return wide.widest_left > (1.0 - BAND_FADE) * wide.floor;
}

// The band of the widest penumbra that is left, or −1.
fn band_left(wide: Wide) -> i32 {
    return i32(clamp(floor(log2(max(wide.widest_left / wide.floor, 0.1) / (1.0 - BAND_FADE))), -1.0, 24.0));
}

// A guess is the shadow of low casters times the trust in it, and that trust.
fn guess_from(cover: Cover, earlier: vec2f) -> vec2f {
    let low = cover.below + cover.clear;
    return mix(earlier, vec2(cover.below / max(low, 1e-20), 1.0), saturate(low / ENOUGH_IN_SIGHT));
}

fn is_umbra(search: Cover) -> bool {
    return search.rest == 0.0 && search.above < 0.5;
}

fn filter_wide(own: Source) -> Wide {
    var wide = unsearched(own);
    var ceiling = NO_CEILING;
    // With nothing in sight it is dark, so that no light leaks.
    var guess = vec2(1e-6);
    var band = band_left(wide);
    var is_first = true;
    while band >= 0 {
        let scale = f32(1u << u32(band));
        let floor = wide.floor * scale;
        let grain = finest_side(own) * scale;
        // The search, and then the filter if it is needed. A loop, so that their code is compiled once.
        var survey = Survey(2.0 * floor, 2.0 * grain, floor, ceiling, false);
        var search: Cover;
        var cover: Cover;
        loop {
            cover = cover_of(own, survey);
            if survey.is_filter {
                break;
            }
            search = cover;
            if search.within <= 0.0 || (is_umbra(search) && !NOTES_TAPS) {
                break;
            }
            survey = Survey(min(search.radius, 2.0 * floor * (1.0 + BAND_FADE)), grain, floor, ceiling, true);
        }
        if search.within > 0.0 {
            let left = 1.0 - cover.within / max(1.0 - cover.above, min(ENOUGH_IN_SIGHT, wide.lit));
            wide.lit = select(max(wide.lit * left, 1e-4), 0.0, is_umbra(search));
            wide.has_casters = true;
            ceiling = floor;
        }
        // What was taken for low casters may be those of this band, whose shadow is now counted.
        guess = guess_from(cover, guess_from(search, guess * select(1.0, 0.01, search.within > 0.0)));
        wide.hidden_shadow = (guess.x + 1e-30) / (guess.y + 1e-30);
        // Blocks of this size may have merged a low caster with the ground, above all if high ones took their clusters.
        let overlooked = floor * select(1.0 / 16.0, 1.0 / 4.0, search.rest < 0.9999);
        wide.widest_left = clamp(search.widest_below, overlooked, floor * (1.0 + BAND_FADE));
        if is_first || search.within > 0.0 || search.widest_below > 0.0 {
            wide.last_band = band;
        }
        is_first = false;
        if wide.lit < 1e-3 || cover.above > 0.9999 {
            break;
        }
        // Finer levels have nearer places to guess from.
        let is_guessing = cover.above + cover.within > 0.0 && abs(wide.hidden_shadow - 0.5) < 0.49;
        band = min(band - 1, select(band_left(wide), band, is_guessing));
    }
    return wide;
}
