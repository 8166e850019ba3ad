//! Puts scenes together in code.

mod editing;
mod shapes;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DAffine3, DMat3, Vec3};
use image::RgbaImage;

use crate::animation::Rig;
use crate::procedural::linear;
use crate::{Camera, Instance, Light, Material, Mesh, Object, Scene, Texture, Wrap};

/// A scene in the making. Shapes are a light grey until they are given a material with [`Mesh::of`].
///
/// ```
/// use glam::{DAffine3, DVec3};
/// use shadowlab_scene::{Builder, Mesh, Sun};
///
/// let mut builder = Builder::new("two poles");
/// builder.add(Mesh::plane(20.0, 20.0));
/// let red = builder.paint(0xc04030);
/// let pole = builder.model([Mesh::cylinder(0.05, 2.0, 12).of(red)]);
/// for x in [-1.0, 1.0] {
///     builder.place(&pole, DAffine3::from_translation(DVec3::X * x));
/// }
/// builder.light(Sun::default().placed_at(60.0, 30.0));
/// assert_eq!(builder.finish().triangle_count(), 2 + 2 * 48);
/// ```
pub struct Builder {
    scene: Scene,
}

/// Meshes that are stored once and can be placed many times.
#[derive(Debug, Clone)]
pub struct Model {
    pub meshes: Range<usize>,
}

impl Builder {
    pub fn new(name: &str) -> Self {
        let mut builder = Self { scene: Scene { name: name.into(), ..Scene::default() } };
        builder.paint(0xd8d6d0);
        builder
    }

    pub fn material(&mut self, material: Material) -> usize {
        self.scene.materials.push(material);
        self.scene.materials.len() - 1
    }

    /// A material of one sRGB colour, written `0xRRGGBB`.
    pub fn paint(&mut self, colour: u32) -> usize {
        self.material(Material::painted(colour))
    }

    pub fn texture(&mut self, image: RgbaImage, wrap: Wrap) -> usize {
        self.scene.textures.push(Texture::new(image, wrap));
        self.scene.textures.len() - 1
    }

    /// An sRGB colour times a repeating image.
    pub fn textured(&mut self, colour: u32, image: RgbaImage) -> usize {
        let texture = Some(self.texture(image, Wrap::Repeat));
        self.material(Material { texture, ..Material::painted(colour) })
    }

    /// A two-sided material with holes where the image's alpha is under a half.
    pub fn cut_out(&mut self, image: RgbaImage) -> usize {
        let texture = Some(self.texture(image, Wrap::Clamp));
        self.material(Material { texture, alpha_cutoff: Some(0.5), double_sided: true, ..Material::default() })
    }

    /// Stores shapes without showing them. Those of one material become one mesh.
    pub fn model(&mut self, parts: impl IntoIterator<Item = Mesh>) -> Model {
        let mut by_material = BTreeMap::<usize, Vec<Mesh>>::new();
        for part in parts {
            by_material.entry(part.material).or_default().push(part);
        }
        let first = self.scene.meshes.len();
        self.scene.meshes.extend(by_material.into_values().map(Mesh::joined));
        Model { meshes: first..self.scene.meshes.len() }
    }

    /// Shows a model, and gives the indices of its instances.
    pub fn place(&mut self, model: &Model, world_from_mesh: DAffine3) -> Range<usize> {
        let first = self.scene.instances.len();
        self.scene.instances.extend(model.meshes.clone().map(|mesh| Instance { mesh, world_from_mesh }));
        let instances = first..self.scene.instances.len();
        self.scene.objects.extend(Object::new("", instances.clone()));
        instances
    }

    /// Shows a model at a point, turned about the vertical by some degrees, and scaled.
    pub fn stand(&mut self, model: &Model, at: impl Into<Vec3>, degrees: f32, scale: f32) -> Range<usize> {
        let turned = DMat3::from_rotation_y(f64::from(degrees).to_radians()) * f64::from(scale);
        self.place(model, DAffine3::from_mat3_translation(turned, at.into().as_dvec3()))
    }

    /// Shows a shape once, where it is.
    pub fn add(&mut self, shape: Mesh) -> &mut Self {
        self.add_all([shape])
    }

    pub fn add_all(&mut self, shapes: impl IntoIterator<Item = Mesh>) -> &mut Self {
        let model = self.model(shapes);
        self.place(&model, DAffine3::IDENTITY);
        self
    }

    pub fn camera(&mut self, camera: Camera) -> &mut Self {
        self.scene.cameras.push(camera);
        self
    }

    pub fn light(&mut self, light: impl Into<Light>) -> &mut Self {
        self.scene.lights.push(light.into());
        self
    }

    pub(crate) fn animate(&mut self, rig: Rig) {
        self.scene.animation = rig.into();
        self.scene.counts.animations = 1;
    }

    pub fn finish(self) -> Scene {
        let mut scene = self.scene;
        crate::name_lights(&mut scene.lights);
        (scene.counts.cameras, scene.counts.lights) = (scene.cameras.len(), scene.lights.len());
        scene
    }
}

impl Material {
    /// Of one sRGB colour, written `0xRRGGBB`.
    pub fn painted(colour: u32) -> Self {
        Self { base_colour: linear(colour).extend(1.0), ..Self::default() }
    }
}
