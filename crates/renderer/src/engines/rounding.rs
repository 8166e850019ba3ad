//! Numbers as one would type them into an engine.

/// A size to three figures, which is all that anyone would type. It is too coarse for a place.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// A place, to the last decimal that matters beside a length: within a thousandth of that, however far from the origin.
pub fn rounded_beside(place: f64, length: f64) -> f64 {
    let decimals = (3.0 - length.log10().floor()).clamp(0.0, 17.0) as usize;
    // Adding zero turns -0 into 0.
    format!("{place:.decimals$}").parse().unwrap_or(place) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_rounded_by_what_stands_there() {
        assert_eq!(rounded_beside(12_345.678_9, 20.0), 12_345.68);
        assert_eq!(rounded_beside(1_000_000.000_123_4, 0.01), 1_000_000.000_12);
        assert_eq!(rounded_beside(-0.001, 5000.0).to_string(), "0");
    }
}
