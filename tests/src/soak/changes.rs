//! Random changes to anything that is declared as a setting.

use fastrand::Rng;
use shadowlab_settings::{Entry, Scale, Setting, entries, set};

/// Changes one of the settings that apply.
pub fn change_one(random: &mut Rng, settings: &mut (impl Setting + Clone + PartialEq)) {
    let before = settings.clone();
    while *settings == before {
        let entry = random.choice(entries(settings)).unwrap();
        // What does not suit this kind of setting is refused, and another is tried.
        if entry.info.name != "file" {
            _ = set(settings, &entry.path, &any_text(random, &entry));
        }
    }
}

fn any_text(random: &mut Rng, entry: &Entry) -> String {
    if let Some(alternative) = random.choice(&entry.alternatives) {
        return alternative.clone();
    }
    let count = [0, 1, 1, 1, 1, 1, 3, 3][random.usize(..8)];
    let numbers: Vec<_> = (0..count).map(|_| any_number(random, entry).to_string()).collect();
    if numbers.is_empty() { "auto".into() } else { numbers.join(",") }
}

/// Mostly one that suits a scene of tens of metres, and now and then an end of the range.
fn any_number(random: &mut Rng, Entry { info, .. }: &Entry) -> f64 {
    let (low, high, share) = (info.min.max(-20.0), info.max.min(200.0), random.f64());
    match (random.u8(..20), info.scale) {
        (0, _) => info.min,
        (1, _) => info.max,
        (_, Scale::PowerOfTwo) => info.min * (3.0 * share).floor().exp2(),
        (_, Scale::Logarithmic) => (high * 1e-3_f64.powf(share)).max(low),
        _ => low + (high - low) * share,
    }
}
