//! What counts against a change besides the error that it leaves.

use super::change::{Change, Move};
use crate::study::scope::is_discrete;
use crate::{Causes, Score};

/// Advice may take 16 times the present memory up to this, and 4 times beyond it.
const MODEST_BYTES: u64 = 256 << 20;

/// What a change must take away to be worth it, as shares of its `stake`. Without these, the advice would
/// always be the largest map with the most taps.
const PRICE_OF_TWICE_THE_MEMORY: f64 = 0.06;
const PRICE_OF_TWICE_THE_WORK: f64 = 0.02;
pub const PRICE_OF_A_SECOND_MOVE: f64 = 0.05;
/// The camera is the rest of the game's too, so a setting of the shadows that does as well is better.
const PRICE_OF_MOVING_A_PLANE: f64 = 0.03;
/// With one tap an edge is nearer to a sharp truth, but it is jagged, and crawls.
const PRICE_OF_JAGGED_EDGES: f64 = 0.2;
/// Of two values that do as well, the one nearer to the user's own is better.
const PRICE_OF_TWICE_A_NUMBER: f64 = 0.001;

/// What a change comes to in the picture that is searched in.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub score: Score,
    pub memory_bytes: u64,
    /// Whether any light's filter reads only the nearest texel.
    pub is_jagged: bool,
}

impl Estimate {
    /// Whether a change is worth considering at all.
    pub fn is_sensible_after(&self, before: &Self) -> bool {
        // Where there is more acne than shadow, a bias that takes every shadow away is a great gain, and no cure.
        let Score { too_light, true_shadow, .. } = self.score;
        let loses_the_shadows = too_light > (0.6 * true_shadow).max(before.score.too_light + 0.1 * true_shadow);
        !loses_the_shadows && self.memory_bytes <= MODEST_BYTES.clamp(4 * before.memory_bytes, 16 * before.memory_bytes)
    }
}

/// The error that prices and gains are shares of. Once a change has taken a large fault away, what is left is small beside
/// the error at the start, and is still worth a second move.
pub fn stake(error_before: f64, error: f64) -> f64 {
    (error_before * error.max(Causes::NEGLIGIBLE)).sqrt()
}

/// As a share of its `stake`.
pub fn price(change: &Change, before: &Estimate, after: &Estimate) -> f64 {
    let of_move = |step: &Move| {
        let (from, to) = match step {
            Move::Setting { from, to, .. } => (from, to),
            Move::Box { .. } | Move::Lights(_) => return 0.0,
            Move::CameraPlane(..) => return PRICE_OF_MOVING_A_PLANE,
        };
        let (Ok(old), Ok(new)) = (from.text.parse::<f64>(), to.parse::<f64>()) else { return 0.0 };
        // To switch a number off is as far as it can go.
        let doublings = if old == 0.0 { 0.0 } else { (new / old).abs().log2().max(-12.0) };
        match is_discrete(from) {
            true => PRICE_OF_TWICE_THE_WORK * doublings.max(0.0),
            false => PRICE_OF_TWICE_A_NUMBER * doublings.abs(),
        }
    };
    change.moves.iter().map(of_move).sum::<f64>()
        + PRICE_OF_TWICE_THE_MEMORY * (after.memory_bytes as f64 / before.memory_bytes as f64).log2().max(0.0)
        + if after.is_jagged && !before.is_jagged { PRICE_OF_JAGGED_EDGES } else { 0.0 }
        + PRICE_OF_A_SECOND_MOVE * change.moves.len().saturating_sub(1) as f64
}

/// Whether a change is less wrong than one that was better worth its price, by too little to be listed above it.
pub fn gains_little_on(error: f64, better_buy: f64) -> bool {
    (0.85 * better_buy..better_buy).contains(&error)
}
