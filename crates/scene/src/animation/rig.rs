//! The moving parts of a hierarchy. Still nodes are folded into offsets, so they cost nothing to pose.

use std::ops::Mul;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{Carrier, Curve, Deformer, Pose};

#[derive(Debug, Default)]
pub struct Rig {
    /// Parents come first.
    bones: Vec<(Anchor, Bone)>,
    /// Each shows things while its curve is not zero, and its parent shows them too. Parents come first.
    switches: Vec<(Visibility, Curve<f64>)>,
    movers: Vec<(usize, Anchor, Visibility)>,
    deformers: Vec<Deformer>,
    /// One for each of the scene's lights and cameras, or none.
    pub lights: Vec<Carrier>,
    pub cameras: Vec<Anchor>,
}

/// The transform of a node that moves within its parent.
#[derive(Debug, Clone)]
pub struct Bone {
    pub translation: Curve<DVec3>,
    pub rotation: Curve<DQuat>,
    pub scale: Curve<DVec3>,
}

/// A frame that is fixed to a bone, or to the world.
#[derive(Debug, Clone, Copy)]
pub struct Anchor {
    bone: Option<usize>,
    offset: DAffine3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Always,
    Never,
    /// By one of a rig's switches.
    Switched(usize),
}

impl Visibility {
    pub fn is_on(self, switches: &[bool]) -> bool {
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::Switched(switch) => switches[switch],
        }
    }
}

impl Rig {
    pub fn add_switch(&mut self, parent: Visibility, curve: Curve<f64>) -> Visibility {
        if parent == Visibility::Never {
            return parent;
        }
        self.switches.push((parent, curve));
        Visibility::Switched(self.switches.len() - 1)
    }

    /// Whether each switch is on.
    pub fn switches_at(&self, seconds: f64) -> Vec<bool> {
        let mut states = Vec::with_capacity(self.switches.len());
        for (parent, curve) in &self.switches {
            states.push(parent.is_on(&states) && curve.at(seconds) != 0.0);
        }
        states
    }

    pub fn add_bone(&mut self, parent: Anchor, bone: Bone) -> Anchor {
        self.bones.push((parent, bone));
        Anchor { bone: Some(self.bones.len() - 1), ..Anchor::WORLD }
    }

    /// Makes an instance follow an anchor, if that moves.
    pub fn attach(&mut self, instance: usize, anchor: Anchor) {
        self.attach_switched(instance, anchor, Visibility::Always);
    }

    pub fn attach_switched(&mut self, instance: usize, anchor: Anchor, visibility: Visibility) {
        if anchor.moves() || visibility != Visibility::Always {
            self.movers.push((instance, anchor, visibility));
        }
    }

    pub fn deform(&mut self, deformer: Deformer) {
        self.deformers.push(deformer);
    }

    pub(super) fn has_meshes(&self) -> bool {
        !(self.movers.is_empty() && self.deformers.is_empty())
    }

    /// The bone that an anchor is on, and those above it, each with its own anchor.
    fn bones_above(&self, anchor: Anchor) -> impl Iterator<Item = &(Anchor, Bone)> {
        let bone_of = |anchor: &Anchor| anchor.bone.map(|bone| &self.bones[bone]);
        std::iter::successors(bone_of(&anchor), move |(parent, _)| bone_of(parent))
    }

    /// Of one anchor, without posing the rest.
    pub(super) fn place(&self, anchor: Anchor, seconds: f64) -> DAffine3 {
        self.bones_above(anchor).fold(anchor.offset, |below, (parent, bone)| parent.offset * bone.at(seconds) * below)
    }

    pub(super) fn period_of(&self, anchor: Anchor) -> f64 {
        self.bones_above(anchor).map(|(_, bone)| bone.period()).fold(0.0, f64::max)
    }

    pub(super) fn duration(&self) -> f64 {
        if !(self.has_meshes() || self.lights.iter().any(Carrier::changes) || self.cameras.iter().any(Anchor::moves)) {
            return 0.0;
        }
        let bones = self.bones.iter().map(|(_, bone)| bone.period());
        let switches = self.switches.iter().map(|(_, curve)| curve.period());
        bones.chain(switches).chain(self.deformers.iter().flat_map(Deformer::periods)).fold(0.0, f64::max)
    }

    pub(super) fn pose(&self, seconds: f64) -> Pose {
        let mut world_from_bone = Vec::with_capacity(self.bones.len());
        for (parent, bone) in &self.bones {
            world_from_bone.push(parent.in_world(&world_from_bone) * bone.at(seconds));
        }
        let switches = self.switches_at(seconds);
        let placed = |&(instance, anchor, visibility): &(usize, Anchor, Visibility)| {
            let shown = anchor.in_world(&world_from_bone);
            (instance, if visibility.is_on(&switches) { shown } else { DAffine3 { matrix3: DMat3::ZERO, ..shown } })
        };
        Pose {
            moved: self.movers.iter().map(placed).collect(),
            deformed: self.deformers.iter().map(|deformer| deformer.pose(&world_from_bone, seconds)).collect(),
        }
    }
}

impl Bone {
    pub fn still(scale: DVec3, rotation: DQuat, translation: DVec3) -> Self {
        Self {
            translation: Curve::Constant(translation),
            rotation: Curve::Constant(rotation),
            scale: Curve::Constant(scale),
        }
    }

    fn period(&self) -> f64 {
        self.translation.period().max(self.rotation.period()).max(self.scale.period())
    }

    pub fn at(&self, seconds: f64) -> DAffine3 {
        let Self { scale, rotation, translation } = self;
        DAffine3::from_scale_rotation_translation(scale.at(seconds), rotation.at(seconds), translation.at(seconds))
    }
}

impl Anchor {
    pub const WORLD: Self = Self { bone: None, offset: DAffine3::IDENTITY };

    pub fn moves(&self) -> bool {
        self.bone.is_some()
    }

    pub(super) fn in_world(&self, world_from_bone: &[DAffine3]) -> DAffine3 {
        self.bone.map_or(self.offset, |bone| world_from_bone[bone] * self.offset)
    }
}

impl Mul<DAffine3> for Anchor {
    type Output = Self;

    fn mul(self, offset: DAffine3) -> Self {
        Self { offset: self.offset * offset, ..self }
    }
}
