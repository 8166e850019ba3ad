//! The scene as `reference/traverse.wgsl` reads it: a tree for each mesh, and one over the instances.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec3, UVec2, UVec3, UVec4, Vec3};
use image::RgbaImage;
use obvhs::aabb::Aabb;
use rayon::prelude::*;
use shadowlab_renderer::gpu::{Binding, Buffer, Gpu};
use shadowlab_renderer::{Result, Stage};
use shadowlab_scene::{Bounds, Material, Mesh, Scene, Wrap};

use super::table::{ROW, Table};
use super::tree::Tree;
use super::wide::{Link, Record, append};

/// `Coating` in `reference/traverse.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Coating {
    size: UVec2,
    wrap: UVec2,
    colour: Vec3,
    alpha: f32,
    cutoff: f32,
    first_texel: u32,
    nearest: u32,
    glass: u32,
    transmission: f32,
    first_colour: u32,
    padding: [u32; 2],
}

impl Coating {
    fn new(scene: &Scene, material: &Material, first_texels: &[[u32; 2]]) -> Self {
        let texture = material.texture.map(|index| &scene.textures[index]);
        let wrap = |wrap| match wrap {
            Wrap::Repeat => 0,
            Wrap::Mirror => 1,
            Wrap::Clamp => 2,
        };
        let [first_texel, first_colour] = first_texels[material.texture.unwrap_or(scene.textures.len())];
        Self {
            size: texture.map_or(UVec2::ONE, |texture| texture.image.dimensions().into()),
            wrap: texture.map_or(UVec2::ZERO, |texture| texture.wrap.map(wrap).into()),
            colour: material.base_colour.truncate(),
            alpha: material.base_colour.w,
            cutoff: material.alpha_cutoff.unwrap_or(0.0),
            first_texel,
            nearest: texture.is_some_and(|texture| texture.nearest).into(),
            glass: material.glass.map_or(0, |glass| 1 + glass.alpha as u32),
            transmission: material.glass.map_or(0.0, |glass| glass.transmission),
            first_colour,
            padding: [0; 2],
        }
    }
}

/// The meshes' trees, one after another behind the room for the top tree.
struct Meshes {
    records: Table,
    corners: Table,
    vertices: Table,
    uvs: Table,
    roots: Vec<u32>,
}

pub struct Bvh {
    trees: Vec<Tree>,
    /// Those of the meshes that deform, as last posed.
    positions: Vec<Option<Vec<Vec3>>>,
    /// For each material.
    coatings: Buffer,
    alphas: Buffer,
    meshes: Option<Meshes>,
    /// The moment and origin that it was last built for, and group 1 of the shader.
    built: Option<(f64, DVec3, [Binding; 6])>,
}

/// An inverse that exists even for a sheet that is scaled flat.
fn inverse(mut transform: DAffine3) -> Option<DMat4> {
    for axis in 0..3 {
        if transform.matrix3.col(axis) == DVec3::ZERO {
            let [a, b] = [1, 2].map(|next| transform.matrix3.col((axis + next) % 3));
            *transform.matrix3.col_mut(axis) = a.cross(b).normalize_or_zero() * 1e-6 * a.length();
        }
    }
    (transform.matrix3.determinant() != 0.0).then(|| transform.inverse().into())
}

fn lets_rays_through(material: &Material) -> bool {
    material.alpha_cutoff.is_some() || material.glass.is_some()
}

/// What rays need of the textures and, for each, where its alphas start and the word at which its colours do. A last white texel stands in for a material with none.
fn texels(scene: &Scene) -> (Vec<u8>, Vec<[u32; 2]>) {
    let white = RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into());
    let mut needs = vec![[false; 2]; scene.textures.len() + 1];
    for material in &scene.materials {
        let [alphas, colours] = &mut needs[material.texture.unwrap_or(scene.textures.len())];
        *alphas |= lets_rays_through(material);
        *colours |= material.glass.is_some_and(|glass| glass.transmission > 0.0);
    }
    let (mut bytes, mut starts) = (Vec::new(), Vec::new());
    let images = scene.textures.iter().map(|texture| &texture.image).chain([&white]);
    for (image, [needs_alphas, needs_colours]) in images.zip(needs) {
        let first_alpha = bytes.len() as u32;
        if needs_alphas {
            bytes.extend(image.pixels().map(|texel| texel[3]));
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        starts.push([first_alpha, (bytes.len() / 4) as u32]);
        if needs_colours {
            bytes.extend(image.as_raw());
        }
    }
    (bytes, starts)
}

impl Bvh {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let (alphas, first_texels) = texels(scene);
        let coatings: Vec<_> =
            scene.materials.iter().map(|material| Coating::new(scene, material, &first_texels)).collect();
        let tree = |mesh: &Mesh| match mesh.deforms() || lets_rays_through(&scene.materials[mesh.material]) {
            true => Tree::of_triangles(mesh, &mesh.positions),
            false => Tree::of_distinct_triangles(mesh),
        };
        Ok(Self {
            trees: scene.meshes.par_iter().map(tree).collect(),
            positions: vec![None; scene.meshes.len()],
            alphas: gpu.storage("the ray tracer's cut-outs", &alphas)?,
            coatings: gpu.storage("the ray tracer's materials", &coatings)?,
            meshes: None,
            built: None,
        })
    }

    /// Follows the stage as it is posed, and gives group 1 of the shader.
    pub async fn follow(&mut self, gpu: &Gpu, stage: &Stage, time: f64) -> Result<[Binding; 6]> {
        let scene = stage.scene();
        match &self.built {
            Some((at, origin, bindings)) if (*at, *origin) == (time, stage.origin()) => return Ok(bindings.clone()),
            Some((at, ..)) if *at == time => {}
            _ => {
                for index in (0..scene.meshes.len()).filter(|&index| scene.meshes[index].deforms()) {
                    (self.positions[index], self.meshes) = (Some(stage.read_positions(gpu, index).await?), None);
                }
                let all = self.trees.par_iter_mut().zip(&scene.meshes).zip(&self.positions);
                all.for_each(|((tree, mesh), posed)| posed.iter().for_each(|positions| tree.follow(mesh, positions)));
            }
        }
        let kept = self.meshes.take();
        let upload = || -> Result<_> {
            let meshes = kept.map_or_else(|| self.upload_meshes(gpu, scene), Ok)?;
            meshes.records.write(gpu, self.top_records(stage, &meshes.roots).as_flattened());
            Ok(meshes)
        };
        let meshes = gpu.guard(upload).await?;
        let [records, corners, vertices, uvs] =
            [&meshes.records, &meshes.corners, &meshes.vertices, &meshes.uvs].map(Table::read);
        let bindings = [records, corners, vertices, uvs, self.coatings.read(), self.alphas.read()];
        (self.meshes, self.built) = (Some(meshes), Some((time, stage.origin(), bindings.clone())));
        Ok(bindings)
    }

    fn upload_meshes(&self, gpu: &Gpu, scene: &Scene) -> Result<Meshes> {
        let mut records = vec![Record::default(); room_for_top(scene)];
        let (mut corners, mut vertices, mut uvs, mut roots) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for ((mesh, tree), posed) in scene.meshes.iter().zip(&self.trees).zip(&self.positions) {
            let (first_triangle, first_vertex) = (corners.len() as u32, vertices.len() as u32);
            roots.push(records.len() as u32);
            append(&mut records, tree, |leaf| Link::Triangles(first_triangle + leaf.first, leaf.count));

            let is_coated = lets_rays_through(&scene.materials[mesh.material]);
            let coating = if is_coated { 1 + mesh.material as u32 } else { 0 };
            let triangle = |&at: &u32| (UVec3::from(mesh.triangles()[at as usize]) + first_vertex).extend(coating);
            corners.extend(tree.order.iter().map(triangle));
            vertices.extend(posed.as_ref().unwrap_or(&mesh.positions).iter().enumerate().map(|(at, position)| {
                let colour = mesh.colours.get(at).map_or(u32::MAX, |&colour| u32::from_le_bytes(colour));
                UVec3::from(position.to_array().map(f32::to_bits)).extend(colour)
            }));
            if is_coated {
                uvs.resize(first_vertex as usize, UVec4::ZERO);
                uvs.extend(mesh.uvs.iter().map(|uv| UVec4::new(uv.x.to_bits(), uv.y.to_bits(), 0, 0)));
                uvs.resize(vertices.len(), UVec4::ZERO);
            }
        }
        Ok(Meshes {
            records: Table::new(gpu, "the ray tracer's trees", records.into_flattened())?,
            corners: Table::new(gpu, "the ray tracer's triangles", corners)?,
            vertices: Table::new(gpu, "the ray tracer's vertices", vertices)?,
            uvs: Table::new(gpu, "the ray tracer's texture coordinates", uvs)?,
            roots,
        })
    }

    /// The first leads to the tree over the instances. Then come they, and then that tree.
    fn top_records(&self, stage: &Stage, roots: &[u32]) -> Vec<Record> {
        let scene = stage.scene();
        let leading_to = |node: u32| UVec4::new(Link::Node(node).packed(), 0, 0, 0);
        let placed = |instance: &shadowlab_scene::Instance| {
            let root = self.trees[instance.mesh].nodes.first()?;
            let world_from_mesh = DAffine3::from_translation(-stage.origin()) * instance.world_from_mesh;
            let mesh_from_world = inverse(world_from_mesh)?;
            let bounds = Bounds { min: root.low.as_dvec3(), max: root.high.as_dvec3() }.transformed(&world_from_mesh);
            let rounding = 1e-6 * bounds.min.abs().max(bounds.max.abs());
            let [x, y, z] = [0, 1, 2].map(|row| mesh_from_world.row(row).as_vec4().to_array().map(f32::to_bits).into());
            let record: Record = [x, y, z, leading_to(roots[instance.mesh])];
            Some((Aabb::new((bounds.min - rounding).as_vec3a(), (bounds.max + rounding).as_vec3a()), record))
        };
        let casters = stage.instances().iter().enumerate().filter(|(at, _)| !scene.non_casting.contains(at));
        let (boxes, instances): (Vec<_>, Vec<_>) = casters.filter_map(|(_, caster)| placed(caster)).unzip();
        let mut records = [vec![Record::default()], instances].concat();
        if !boxes.is_empty() {
            let top = Tree::new(&boxes, 1);
            records[0][3] = leading_to(records.len() as u32);
            append(&mut records, &top, |leaf| Link::Instance(1 + top.order[leaf.first as usize]));
        }
        records.resize(room_for_top(scene), Record::default());
        records
    }
}

/// In records. It is whole rows, so that it can be written alone.
fn room_for_top(scene: &Scene) -> usize {
    (1 + 2 * scene.instances.len()).next_multiple_of(ROW / 4)
}
