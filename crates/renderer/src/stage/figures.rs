//! The meshes that deform. Each has vertices of its own once it is posed, but a crowd is made of copies of a few, and
//! those share everything else: their shapes, their chunks and their draws.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::cast_slice;
use shadowlab_scene::{Mesh, Scene};

/// One mesh that deforms.
#[derive(Clone)]
pub struct Figure {
    /// Its place in [`shadowlab_scene::Pose::deformed`].
    pub number: usize,
    /// Its part of the deformed vertices.
    pub vertices: Range<usize>,
}

pub struct Figures {
    /// For each mesh.
    pub of_mesh: Vec<Option<Figure>>,
    /// For each mesh, the one whose geometry serves for it. That is itself, unless it is a copy of a figure.
    pub originals: Vec<usize>,
    pub vertex_count: usize,
}

fn contents(mesh: &Mesh) -> (usize, Vec<&[u8]>) {
    let Mesh { positions, normals, uvs, colours, indices, material, skin, morphs } = mesh;
    let vectors = morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]).chain([positions, normals]);
    let others = [cast_slice(uvs), cast_slice(colours), cast_slice(indices), cast_slice(skin)];
    (*material, vectors.map(|vectors| cast_slice(vectors)).chain(others).collect())
}

impl Figures {
    pub fn new(scene: &Scene) -> Self {
        let count = scene.meshes.len();
        let mut figures = Self { of_mesh: vec![None; count], originals: (0..count).collect(), vertex_count: 0 };
        let mut known = HashMap::new();
        for (number, deformation) in scene.animation.pose(0.0).deformed.iter().enumerate() {
            let (index, first) = (deformation.mesh, figures.vertex_count);
            figures.originals[index] = *known.entry(contents(&scene.meshes[index])).or_insert(index);
            figures.vertex_count += scene.meshes[index].positions.len();
            figures.of_mesh[index] = Some(Figure { number, vertices: first..figures.vertex_count });
        }
        figures
    }

    /// The meshes that are not copies.
    pub fn distinct<'a>(&self, scene: &'a Scene) -> impl Iterator<Item = (usize, &'a Mesh)> {
        scene.meshes.iter().enumerate().filter(|(index, _)| self.originals[*index] == *index)
    }

    /// The figures of each original.
    pub fn by_original(&self) -> Vec<(usize, Vec<&Figure>)> {
        let mut all: Vec<_> = (0..self.originals.len()).map(|original| (original, Vec::new())).collect();
        for (figure, &original) in self.of_mesh.iter().zip(&self.originals) {
            all[original].1.extend(figure);
        }
        all.retain(|(_, figures)| !figures.is_empty());
        all
    }
}
