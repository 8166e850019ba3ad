//! Fewer keys for nearly the same path: the one that the rest miss by most is kept, again and again (Douglas and Peucker,
//! "Algorithms for the reduction of the number of points required to represent a digitized line or its caricature", 1973).

use std::collections::BinaryHeap;

use super::{Key, Keys, MotionPath};

/// Keys that are missed by less than this, in radians, lie on the line but for rounding.
const UNSEEN: f64 = 1e-9;

/// About the angle by which one key's picture is off from another's.
fn miss(key: &Key, near: &Key) -> f64 {
    let camera = key.eye.distance(near.eye).max(key.target.distance(near.target)) / key.eye.distance(key.target);
    key.sun.zip(near.sun).map_or(camera, |(sun, near)| camera.max(sun.distance(near) / sun.length()))
}

/// The keys between two that are kept, ordered by the one of them that is missed by most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    /// Of a number that is not negative, which order as it does.
    miss_bits: u64,
    worst: usize,
    ends: [usize; 2],
}

impl Gap {
    fn between(keys: &[Key], from: usize, to: usize) -> Option<Self> {
        let missed = |index: usize| miss(&keys[index], &keys[from].towards(&keys[to], keys[index].time));
        let (miss_bits, worst) = (from + 1..to).map(|index| (missed(index).to_bits(), index)).max()?;
        (f64::from_bits(miss_bits) > UNSEEN).then_some(Self { miss_bits, worst, ends: [from, to] })
    }
}

impl MotionPath {
    /// With no more than some keys, and about the angle in degrees by which it strays at worst.
    pub(crate) fn thinned_to(&self, most_keys: usize) -> (Self, f64) {
        let (keys, last) = (&*self.keys.all(), self.key_count() - 1);
        let (mut kept, mut gaps) = (vec![0, last], BinaryHeap::from_iter(Gap::between(keys, 0, last)));
        while kept.len() < most_keys
            && let Some(Gap { worst, ends: [from, to], .. }) = gaps.pop()
        {
            kept.push(worst);
            gaps.extend([(from, worst), (worst, to)].iter().filter_map(|&(from, to)| Gap::between(keys, from, to)));
        }
        kept.sort_unstable();
        let keys: Vec<_> = kept.into_iter().map(|index| keys[index]).collect();
        let strays = gaps.peek().map_or(0.0, |gap| f64::from_bits(gap.miss_bits).to_degrees());
        (Self { keys: Keys::Held(keys).into(), ..self.clone() }, strays)
    }
}
