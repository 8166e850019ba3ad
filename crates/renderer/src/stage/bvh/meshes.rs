//! The tree and the triangles of every mesh, one after another in shared tables.

use glam::{UVec3, UVec4};
use rayon::prelude::*;
use shadowlab_scene::{Mesh, Scene};

use super::coatings::lets_rays_through;
use super::refit::Refit;
use super::table::Table;
use super::top;
use super::tree::Tree;
use super::wide::{Link, Record, append};
use crate::Result;
use crate::gpu::Gpu;
use crate::stage::figures::Figures;

pub struct Meshes {
    /// After the room for the top tree.
    pub records: Table,
    pub corners: Table,
    /// Those of the figures come first, in the order in which they are deformed.
    pub vertices: Table,
    pub uvs: Table,
    /// The first record of each mesh that has any triangles.
    pub roots: Vec<Option<u32>>,
    /// If any mesh deforms.
    pub refit: Option<Refit>,
}

#[derive(Default)]
struct Packed {
    records: Vec<Record>,
    corners: Vec<UVec4>,
    vertices: Vec<UVec4>,
    uvs: Vec<UVec4>,
}

impl Packed {
    /// It returns the mesh's first record.
    fn add(&mut self, scene: &Scene, mesh: &Mesh, tree: &Tree) -> Option<u32> {
        let (root, first_triangle, first_vertex) =
            (self.records.len() as u32, self.corners.len() as u32, self.vertices.len() as u32);
        append(&mut self.records, tree, |leaf| Link::Triangles(first_triangle + leaf.first, leaf.count));

        let is_coated = lets_rays_through(&scene.materials[mesh.material]);
        let coating = if is_coated { 1 + mesh.material as u32 } else { 0 };
        let triangle = |&at: &u32| (UVec3::from(mesh.triangles()[at as usize]) + first_vertex).extend(coating);
        self.corners.extend(tree.order.iter().map(triangle));
        self.vertices.extend(mesh.positions.iter().enumerate().map(|(at, position)| {
            let colour = mesh.colours.get(at).map_or(u32::MAX, |&colour| u32::from_le_bytes(colour));
            UVec3::from(position.to_array().map(f32::to_bits)).extend(colour)
        }));
        if is_coated {
            self.uvs.resize(first_vertex as usize, UVec4::ZERO);
            self.uvs.extend(mesh.uvs.iter().map(|uv| UVec4::new(uv.x.to_bits(), uv.y.to_bits(), 0, 0)));
            self.uvs.resize(self.vertices.len(), UVec4::ZERO);
        }
        (!tree.order.is_empty()).then_some(root)
    }
}

impl Meshes {
    pub fn new(gpu: &Gpu, scene: &Scene, figures: &Figures) -> Result<Self> {
        let tree = |(index, mesh): (usize, &Mesh)| match &figures.of_mesh[index] {
            _ if figures.originals[index] != index => None,
            Some(_) => Some(Tree::of_figure(mesh)),
            None if lets_rays_through(&scene.materials[mesh.material]) => Some(Tree::of_triangles(mesh)),
            None => Some(Tree::of_distinct_triangles(mesh)),
        };
        let trees: Vec<_> = scene.meshes.par_iter().enumerate().map(tree).collect();
        let (mut deforming, still): (Vec<_>, Vec<_>) =
            (0..scene.meshes.len()).partition(|&index| figures.of_mesh[index].is_some());
        deforming.sort_by_key(|&index| figures.of_mesh[index].as_ref().map(|figure| figure.number));

        let first_record = top::room(scene);
        let mut packed = Packed { records: vec![Record::default(); first_record], ..Packed::default() };
        let mut roots = vec![None; scene.meshes.len()];
        let mut add_all = |packed: &mut Packed, meshes: Vec<usize>| {
            for index in meshes {
                let tree = trees[figures.originals[index]].as_ref();
                roots[index] = tree.and_then(|tree| packed.add(scene, &scene.meshes[index], tree));
            }
        };
        add_all(&mut packed, deforming);
        let refit = Refit::new(gpu, &packed.records[first_record..], first_record as u32, &packed.vertices)?;
        add_all(&mut packed, still);
        Ok(Self {
            records: Table::new(gpu, "the ray tracer's trees", packed.records.into_flattened())?,
            corners: Table::new(gpu, "the ray tracer's triangles", packed.corners)?,
            vertices: Table::new(gpu, "the ray tracer's vertices", packed.vertices)?,
            uvs: Table::new(gpu, "the ray tracer's texture coordinates", packed.uvs)?,
            roots,
            refit,
        })
    }
}
