//! Where the cascades meet.

use super::Splits;

/// The `count + 1` edges of the slices, from `near` to `far`. They never fall.
pub fn split(splits: &Splits, count: u32, near: f64, far: f64) -> Vec<f64> {
    let lambda = match splits {
        Splits::Uniform => 0.0,
        Splits::Logarithmic => 1.0,
        Splits::Practical(practical) => practical.lambda,
        Splits::Manual(manual) => {
            let given = manual.ends.iter().take(count as usize - 1).map(|end| end.clamp(near, far));
            let mut edges: Vec<f64> = std::iter::once(near).chain(given).collect();
            edges.sort_by(f64::total_cmp);
            let last = edges.pop().unwrap_or(near);
            edges.extend(split(&Splits::Logarithmic, count - edges.len() as u32, last, far));
            return edges;
        }
    };
    // Zhang et al., "Parallel-Split Shadow Maps for Large-scale Virtual Environments", 2006.
    let edge = |share: f64| lambda * near * (far / near).powf(share) + (1.0 - lambda) * (near + (far - near) * share);
    (0..=count).map(|at| edge(f64::from(at) / f64::from(count))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maps::projection::{Manual, Practical};

    fn assert_edges(splits: Splits, expected: &[f64]) {
        let edges = split(&splits, expected.len() as u32 - 1, 1.0, 81.0);
        assert_eq!(edges.len(), expected.len());
        assert!(edges.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{edges:?}");
    }

    #[test]
    fn each_rule_gives_its_closed_form() {
        assert_edges(Splits::Uniform, &[1.0, 21.0, 41.0, 61.0, 81.0]);
        assert_edges(Splits::Logarithmic, &[1.0, 3.0, 9.0, 27.0, 81.0]);
        assert_edges(Splits::Practical(Practical { lambda: 0.5 }), &[1.0, 12.0, 25.0, 44.0, 81.0]);
    }

    #[test]
    fn ends_by_hand_are_sorted_held_in_range_and_completed() {
        let by_hand = |ends: &[f64]| Splits::Manual(Manual { ends: ends.to_vec() });
        assert_edges(by_hand(&[9.0, 2.0]), &[1.0, 2.0, 9.0, 27.0, 81.0]);
        assert_edges(by_hand(&[5.0, 500.0, 7.0]), &[1.0, 5.0, 81.0, 81.0]);
        assert_edges(by_hand(&[]), &[1.0, 9.0, 81.0]);
    }
}
