//! A level in the making: a [`Builder`]'s meshes and materials, with the names, lamps and clips that a file gives them.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use image::RgbaImage;
use shadowlab_scene::procedural::plants::Nursery;
use shadowlab_scene::procedural::{linear, spaced};
use shadowlab_scene::{Builder, Glass, Material, Mesh, Model};

pub struct Level {
    pub name: &'static str,
    pub builder: Builder,
    pub material_names: BTreeMap<usize, &'static str>,
    pub props: Vec<(&'static str, Model)>,
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
}

/// A model that can be placed many times. It is an index into [`Level::props`].
#[derive(Clone, Copy, PartialEq)]
pub struct Prop(pub usize);

pub struct Node {
    pub name: &'static str,
    pub pose: Pose,
    pub content: Content,
}

pub enum Content {
    Prop { prop: Prop, scale: f32 },
    Camera { fov_degrees: f32 },
    Lamp(Lamp),
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

pub struct Lamp {
    pub kind: LampKind,
    /// sRGB, written `0xRRGGBB`.
    pub colour: u32,
    /// In lux for a sun, and otherwise in candelas.
    pub intensity: f32,
}

pub enum LampKind {
    Sun,
    Point { range: f32 },
    Spot { range: f32, half_angle_degrees: f32 },
}

/// The poses of one node, at even steps from the start to the end.
pub struct Clip {
    pub node: usize,
    pub seconds: f32,
    pub poses: Vec<Pose>,
}

impl Pose {
    /// With -Z, along which cameras look and lamps shine, towards a target.
    pub fn looking(from: impl Into<Vec3>, at: impl Into<Vec3>) -> Self {
        let position = from.into();
        let forward = (at.into() - position).normalize();
        let (yaw, pitch) = ((-forward.x).atan2(-forward.z), forward.y.asin());
        Self { position, rotation: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) }
    }
}

impl Level {
    /// The material of a shape that is given none.
    pub const STONE: usize = 0;

    pub fn new(name: &'static str) -> Self {
        let material_names = BTreeMap::from([(Self::STONE, "Stone")]);
        Self { name, builder: Builder::new(name), material_names, props: vec![], nodes: vec![], clips: vec![] }
    }

    pub fn material(&mut self, name: &'static str, material: Material) -> usize {
        let index = self.builder.material(material);
        self.material_names.insert(index, name);
        index
    }

    pub fn paint(&mut self, name: &'static str, colour: u32) -> usize {
        self.material(name, Material::painted(colour))
    }

    pub fn textured(&mut self, name: &'static str, colour: u32, image: RgbaImage) -> usize {
        let index = self.builder.textured(colour, image);
        self.material_names.insert(index, name);
        index
    }

    /// For panes of no thickness, which are seen from both sides.
    pub fn glass(&mut self, name: &'static str, colour: u32, alpha: f32) -> usize {
        let base_colour = linear(colour).extend(alpha);
        self.material(
            name,
            Material {
                base_colour,
                is_blended: true,
                glass: Some(Glass::BLENDED),
                double_sided: true,
                ..Material::default()
            },
        )
    }

    /// The same for a pane that lets its colour through.
    pub fn stained_glass(&mut self, name: &'static str, colour: u32) -> usize {
        let glass = Some(Glass::transmitting(0.85));
        self.material(name, Material { glass, double_sided: true, ..Material::painted(colour) })
    }

    pub fn nursery(&mut self) -> Nursery {
        let nursery = Nursery::new(&mut self.builder);
        self.material_names.extend([(nursery.leaves, "Leaves"), (nursery.bark, "Bark"), (nursery.heart, "Thicket")]);
        nursery
    }

    pub fn prop(&mut self, name: &'static str, parts: impl IntoIterator<Item = Mesh>) -> Prop {
        self.props.push((name, self.builder.model(parts)));
        Prop(self.props.len() - 1)
    }

    /// Gives the index of the new node.
    pub fn node(&mut self, name: &'static str, pose: Pose, content: Content) -> usize {
        self.nodes.push(Node { name, pose, content });
        self.nodes.len() - 1
    }

    /// Shows a prop at a point, turned about the vertical by some degrees.
    pub fn stand(&mut self, prop: Prop, at: impl Into<Vec3>, degrees: f32) -> usize {
        self.stand_scaled(prop, at, degrees, 1.0)
    }

    pub fn stand_scaled(&mut self, prop: Prop, at: impl Into<Vec3>, degrees: f32, scale: f32) -> usize {
        let pose = Pose { position: at.into(), rotation: Quat::from_rotation_y(degrees.to_radians()) };
        self.node(self.props[prop.0].0, pose, Content::Prop { prop, scale })
    }

    /// Shows shapes once, with their origin at a point.
    pub fn add(&mut self, name: &'static str, at: impl Into<Vec3>, parts: impl IntoIterator<Item = Mesh>) -> usize {
        let prop = self.prop(name, parts);
        self.stand(prop, at, 0.0)
    }

    /// Turns a node about an axis of its own, a whole number of times, so that the clip loops.
    pub fn spin(&mut self, node: usize, axis: Vec3, turns: u32, seconds: f32) {
        let rest = self.nodes[node].pose;
        let turned =
            |degrees: f32| Pose { rotation: rest.rotation * Quat::from_axis_angle(axis, degrees.to_radians()), ..rest };
        let poses = spaced(0.0, 360.0 * turns as f32, 4 * turns + 1).map(turned).collect();
        self.clips.push(Clip { node, seconds, poses });
    }
}
