//! Reads the animation clips that can play together.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DQuat, DVec3};
use indexmap::IndexSet;

use super::document::Document;
use super::schema::{self, Clip, ClipSampler};
use super::targets::Driven;
use crate::animation::{Bone, Curve, Key};
use crate::import::Cause;
use crate::import::error::{abridged, item};

/// What the clips do, by node.
#[derive(Default)]
pub struct Motions {
    pub bones: HashMap<usize, Bone>,
    /// By node, and then by morph.
    pub weights: HashMap<usize, HashMap<usize, Curve<f64>>>,
    /// A node is visible while its curve is not zero.
    pub visibility: HashMap<usize, Curve<f64>>,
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
                Ok(Self { bones, weights, visibility }) => {
                    all.bones.extend(bones);
                    all.weights.extend(weights);
                    all.visibility.extend(visibility);
                }
                Err(cause) => warnings.push(format!("animation {index} is left out: {cause}")),
            }
        }
        warnings.extend(unread_pointers(&document.root));
        all
    }

    fn drives(&self, target: &schema::Target) -> bool {
        target.driven().is_some_and(|(node, driven)| match driven {
            Driven::Translation | Driven::Rotation | Driven::Scale => self.bones.contains_key(&node),
            Driven::Weights | Driven::Weight(_) => self.weights.contains_key(&node),
            Driven::Visibility => self.visibility.contains_key(&node),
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
            let Some((index, driven)) = channel.target.driven() else { continue };
            let node = item("node", &document.root.nodes, index)?;
            let sampler = item("animation sampler", &clip.samplers, channel.sampler)?;
            let keys = Keys { document, sampler, times: &times[&sampler.input], period };
            let bone = motions.bones.entry(index);
            match driven {
                Driven::Translation => bone.or_insert_with(|| node.bone()).translation = keys.curve(DVec3::from)?,
                Driven::Rotation => bone.or_insert_with(|| node.bone()).rotation = keys.curve(DQuat::from_array)?,
                Driven::Scale => bone.or_insert_with(|| node.bone()).scale = keys.curve(DVec3::from)?,
                Driven::Weights => motions.weights.entry(index).or_default().extend((0..).zip(keys.weights()?)),
                Driven::Weight(morph) => {
                    _ = motions.weights.entry(index).or_default().insert(morph, keys.curve(|[weight]| weight)?)
                }
                Driven::Visibility => _ = motions.visibility.insert(index, keys.curve(|[flag]| flag)?),
            }
        }
        Ok(motions)
    }
}

fn unread_pointers(root: &schema::Root) -> Option<String> {
    let targets = root.animations.iter().flat_map(|clip| &clip.channels).map(|channel| &channel.target);
    let unread: IndexSet<_> =
        targets.filter(|target| target.driven().is_none()).filter_map(|target| target.pointer()).collect();
    let names = abridged(unread.iter().map(|pointer| format!("{pointer:?}")).collect());
    (!unread.is_empty()).then(|| format!("these targets of `KHR_animation_pointer` stay still: {names}"))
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
