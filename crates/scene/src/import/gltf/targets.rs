//! What an animation channel drives, whether it names a node or has a pointer of `KHR_animation_pointer`.

use super::schema::{Property, Target};

#[derive(Clone, Copy)]
pub enum Driven {
    Translation,
    Rotation,
    Scale,
    Weights,
    /// That of one morph.
    Weight(usize),
    Visibility,
}

impl Target {
    pub fn pointer(&self) -> Option<&str> {
        self.extensions.pointer.pointer.as_deref()
    }

    /// The node and what of it, if that is something which can be animated here.
    pub fn driven(&self) -> Option<(usize, Driven)> {
        let Some(pointer) = self.pointer() else {
            let driven = match self.path {
                Property::Translation => Driven::Translation,
                Property::Rotation => Driven::Rotation,
                Property::Scale => Driven::Scale,
                Property::Weights => Driven::Weights,
                Property::Other => return None,
            };
            return Some((self.node?, driven));
        };
        let (node, property) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        let driven = match property {
            "translation" => Driven::Translation,
            "rotation" => Driven::Rotation,
            "scale" => Driven::Scale,
            "weights" => Driven::Weights,
            "extensions/KHR_node_visibility/visible" => Driven::Visibility,
            other => Driven::Weight(other.strip_prefix("weights/")?.parse().ok()?),
        };
        Some((node.parse().ok()?, driven))
    }
}
