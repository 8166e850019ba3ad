//! Reads the animation clips that can play together.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::document::Document;
use super::schema::{self, Clip, ClipSampler, Property};
use crate::animation::{Bone, Curve, Key};
use crate::import::Cause;
use crate::import::error::item;

/// What the clips do, by node.
#[derive(Default)]
pub struct Motions {
    pub bones: HashMap<usize, Bone>,
    pub weights: HashMap<usize, Vec<Curve<f64>>>,
}

impl Motions {
    /// A clip that moves what an earlier one moves is an alternative to it, such as a run to a walk, so none of it plays.
    pub fn read(document: &Document, warnings: &mut Vec<String>) -> Self {
        let mut all = Self::default();
        for (index, clip) in document.root.animations.iter().enumerate() {
            if clip.channels.iter().any(|channel| all.drives(&channel.target)) {
                continue;
            }
            match Self::of_clip(document, clip) {
                Ok(Self { bones, weights }) => {
                    all.bones.extend(bones);
                    all.weights.extend(weights);
                }
                Err(cause) => warnings.push(format!("animation {index} is left out: {cause}")),
            }
        }
        all
    }

    fn drives(&self, target: &schema::Target) -> bool {
        target.node.is_some_and(|node| match target.path {
            Property::Translation | Property::Rotation | Property::Scale => self.bones.contains_key(&node),
            Property::Weights => self.weights.contains_key(&node),
            Property::Other => false,
        })
    }

    fn of_clip(document: &Document, clip: &Clip) -> Result<Self, Cause> {
        let mut times = HashMap::new();
        for input in clip.samplers.iter().map(|sampler| sampler.input).collect::<BTreeSet<_>>() {
            times.insert(input, key_times(document, input)?);
        }
        let period = times.values().filter_map(|times| times.last().copied()).fold(0.0, f64::max);
        let mut motions = Self::default();
        for channel in &clip.channels {
            let Some(index) = channel.target.node else { continue };
            let node = item("node", &document.root.nodes, index)?;
            let sampler = item("animation sampler", &clip.samplers, channel.sampler)?;
            let keys = Keys { document, sampler, times: &times[&sampler.input], period };
            let bone = motions.bones.entry(index);
            match channel.target.path {
                Property::Translation => bone.or_insert_with(|| node.bone()).translation = keys.curve(DVec3::from)?,
                Property::Rotation => bone.or_insert_with(|| node.bone()).rotation = keys.curve(DQuat::from_array)?,
                Property::Scale => bone.or_insert_with(|| node.bone()).scale = keys.curve(DVec3::from)?,
                Property::Weights => _ = motions.weights.insert(index, keys.weights()?),
                Property::Other => {}
            }
        }
        Ok(motions)
    }
}

fn key_times(document: &Document, input: usize) -> Result<Arc<[f64]>, Cause> {
    let times = document.accessor(input)?.all_finite(|[time]| time)?;
    if times.is_empty() || !times.is_sorted() {
        return Err(Cause::Malformed(format!("the key times in accessor {input} are missing or out of order")));
    }
    Ok(times.into())
}

struct Keys<'a> {
    document: &'a Document<'a>,
    sampler: &'a ClipSampler,
    times: &'a Arc<[f64]>,
    period: f64,
}

impl Keys<'_> {
    fn curve<const N: usize, T: Key>(&self, convert: impl Fn([f64; N]) -> T) -> Result<Curve<T>, Cause> {
        self.keyed(self.document.accessor(self.sampler.output)?.all_finite(convert)?.into())
    }

    /// The file interleaves the weights of all of a mesh's morphs.
    fn weights(&self) -> Result<Vec<Curve<f64>>, Cause> {
        let values = self.document.accessor(self.sampler.output)?.all_finite(|[weight]| weight)?;
        let morphs = values.len() / self.value_count();
        self.document.memory.spend_on::<Curve<f64>>(morphs)?;
        (0..morphs).map(|morph| self.keyed(values[morph..].iter().step_by(morphs).copied().collect())).collect()
    }

    fn value_count(&self) -> usize {
        self.times.len() * self.sampler.interpolation.values_per_key()
    }

    fn keyed<T>(&self, values: Arc<[T]>) -> Result<Curve<T>, Cause> {
        let (has, needs) = (values.len(), self.value_count());
        if has != needs {
            return Err(Cause::Malformed(format!(
                "accessor {} has {has} key values, not {needs}",
                self.sampler.output
            )));
        }
        Ok(Curve::Keyed {
            times: self.times.clone(),
            values,
            interpolation: self.sampler.interpolation,
            period: self.period,
        })
    }
}
