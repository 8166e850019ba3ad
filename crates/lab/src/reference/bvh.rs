//! The scene as `reference/traverse.wgsl` reads it: a tree for each mesh, and one over the instances.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec3, UVec2, Vec2, Vec3, Vec4};
use image::RgbaImage;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::leaf_collapser::collapse;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::ploc::PlocBuilder;
use rayon::prelude::*;
use shadowlab_renderer::gpu::{Binding, Buffer, Gpu};
use shadowlab_renderer::{Error, Result, Stage};
use shadowlab_scene::{Bounds, Mesh, Scene, Wrap};

/// The shader's stack holds 96 entries: a path through a tree of each kind, and the mark between them.
const DEEPEST_TREE: usize = 47;

/// `Node` in `reference/traverse.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Node {
    low: Vec3,
    first: u32,
    high: Vec3,
    count: u32,
}

/// `Instance` in `reference/traverse.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    rows: [Vec4; 3],
    root: u32,
    alpha: f32,
    cutoff: f32,
    first_texel: u32,
    size: UVec2,
    wrap: UVec2,
    nearest: u32,
    glass: u32,
    transmission: f32,
    first_colour: u32,
    colour: Vec3,
    padding: u32,
}

/// `Vertex` in `reference/traverse.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    position: Vec3,
    colour: u32,
    uv: Vec2,
}

/// Nodes numbered from its own root, and its items in the order of its leaves.
struct Tree {
    nodes: Vec<Node>,
    order: Vec<u32>,
}

/// By locally-ordered clustering, improved by reinsertion (Meister and Bittner, both 2018). obvhs has one call for all
/// of these steps, but that reads a clock, which panics in a browser.
fn clustered(boxes: &[Aabb], most_in_leaf: u32) -> Bvh2 {
    let quality = BvhBuildParams::medium_build();
    let (order, mut clustering) = ((0..boxes.len() as u32).collect(), PlocBuilder::with_capacity(boxes.len()));
    let mut bvh = clustering.build(
        quality.ploc_search_distance,
        boxes,
        order,
        quality.sort_precision,
        quality.search_depth_threshold,
    );
    let (mut reinsertion, share_moved) = (ReinsertionOptimizer::default(), quality.reinsertion_batch_ratio);
    reinsertion.run(&mut bvh, share_moved, None);
    collapse(&mut bvh, most_in_leaf, quality.collapse_traversal_cost);
    reinsertion.run(&mut bvh, share_moved * quality.post_collapse_reinsertion_batch_ratio_multiplier, None);
    bvh
}

impl Tree {
    fn new(boxes: &[Aabb], most_in_leaf: u32) -> Self {
        let bvh = clustered(boxes, most_in_leaf);
        let node = |node: &obvhs::bvh2::node::Bvh2Node| Node {
            low: node.aabb().min.into(),
            first: node.first_index,
            high: node.aabb().max.into(),
            count: node.prim_count,
        };
        let tree = Self { nodes: bvh.nodes.iter().map(node).collect(), order: bvh.primitive_indices };
        if tree.depth() <= DEEPEST_TREE { tree } else { Self::balanced(boxes, tree.order) }
    }

    fn depth(&self) -> usize {
        let children = |level: &Vec<&Node>| {
            let inner = level.iter().filter(|node| node.count == 0);
            Some(inner.flat_map(|node| &self.nodes[node.first as usize..][..2]).collect::<Vec<_>>())
                .filter(|next| !next.is_empty())
        };
        std::iter::successors(Some(self.nodes.iter().take(1).collect()), children).count()
    }

    /// Many items in one place make a chain that is too deep to walk. Halving the chain's order again and again does not.
    fn balanced(boxes: &[Aabb], order: Vec<u32>) -> Self {
        let leaf = |first: u32, count: u32| {
            let items = order[first as usize..][..count as usize].iter().map(|&item| boxes[item as usize]);
            let bounds = items.fold(Aabb::INVALID, |bounds, item| bounds.union(&item));
            Node { low: bounds.min.into(), first, high: bounds.max.into(), count }
        };
        let mut nodes = vec![leaf(0, order.len() as u32)];
        let mut at = 0;
        while let Some(&Node { first, count, .. }) = nodes.get(at) {
            if count > 1 {
                (nodes[at].first, nodes[at].count) = (nodes.len() as u32, 0);
                nodes.extend([leaf(first, count / 2), leaf(first + count / 2, count - count / 2)]);
            }
            at += 1;
        }
        Self { nodes, order }
    }

    fn of_triangles(mesh: &Mesh, positions: &[Vec3]) -> Self {
        Self::new(&triangle_boxes(mesh, positions), 4)
    }

    /// Fits the boxes from one node down to items that have moved, and returns that node's.
    fn refit(&mut self, node: usize, boxes: &[Aabb]) -> Aabb {
        let (first, count) = (self.nodes[node].first as usize, self.nodes[node].count as usize);
        let bounds = match count {
            0 => self.refit(first, boxes).union(&self.refit(first + 1, boxes)),
            _ => self.order[first..][..count].iter().fold(Aabb::INVALID, |all, &item| all.union(&boxes[item as usize])),
        };
        (self.nodes[node].low, self.nodes[node].high) = (bounds.min.into(), bounds.max.into());
        bounds
    }

    /// Refitting takes a small part of the time of building, and serves until the triangles have been scattered.
    fn follow(&mut self, mesh: &Mesh, positions: &[Vec3]) {
        /// The area of all nodes, in proportion to which rays visit them, over that of the triangles' own boxes. A new
        /// tree has about one for each of its levels.
        const LOOSEST: f32 = 40.0;
        let boxes = triangle_boxes(mesh, positions);
        if !boxes.is_empty() {
            self.refit(0, &boxes);
        }
        let of_nodes: f32 =
            self.nodes.iter().map(|node| Aabb::new(node.low.into(), node.high.into()).half_area()).sum();
        if of_nodes > LOOSEST * boxes.iter().map(Aabb::half_area).sum::<f32>() {
            *self = Self::new(&boxes, 4);
        }
    }
}

fn triangle_boxes(mesh: &Mesh, positions: &[Vec3]) -> Vec<Aabb> {
    let around = |corners: &[u32; 3]| Aabb::from_points(&corners.map(|index| positions[index as usize].into()));
    mesh.triangles().iter().map(around).collect()
}

/// The meshes' trees, one after another behind the room for the top tree.
struct Meshes {
    nodes: Buffer,
    corners: Buffer,
    vertices: Buffer,
    roots: Vec<u32>,
}

pub struct Bvh {
    trees: Vec<Tree>,
    /// Those of the meshes that deform, as last posed.
    positions: Vec<Option<Vec<Vec3>>>,
    alphas: Buffer,
    /// For each texture and then for none, where its alphas start, and the word at which its colours do.
    first_texels: Vec<[u32; 2]>,
    meshes: Option<Meshes>,
    /// The moment and origin that it was last built for, and group 1 of the shader.
    built: Option<(f64, DVec3, [Binding; 5])>,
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

/// What rays need of the textures, and where each starts. A last white texel stands in for a material with none.
fn texels(scene: &Scene) -> (Vec<u8>, Vec<[u32; 2]>) {
    let white = RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into());
    let mut needs = vec![[false; 2]; scene.textures.len() + 1];
    for material in &scene.materials {
        let [alphas, colours] = &mut needs[material.texture.unwrap_or(scene.textures.len())];
        *alphas |= material.alpha_cutoff.is_some() || material.glass.is_some();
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
        let triangles: usize = scene.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum();
        gpu.check_storage("the ray tracer's triangles", 12 * triangles as u64)?;
        let (alphas, first_texels) = texels(scene);
        Ok(Self {
            trees: scene.meshes.par_iter().map(|mesh| Tree::of_triangles(mesh, &mesh.positions)).collect(),
            positions: vec![None; scene.meshes.len()],
            alphas: gpu.storage("the ray tracer's cut-outs", &alphas)?,
            first_texels,
            meshes: None,
            built: None,
        })
    }

    /// Follows the stage as it is posed, and gives group 1 of the shader.
    pub async fn follow(&mut self, gpu: &Gpu, stage: &Stage, time: f64) -> Result<[Binding; 5]> {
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
            Ok((self.upload_top(gpu, stage, &meshes)?, meshes))
        };
        let (instances, meshes) = gpu.guard(upload).await?;
        let bindings = [&meshes.nodes, &instances, &meshes.corners, &meshes.vertices, &self.alphas].map(Buffer::read);
        (self.meshes, self.built) = (Some(meshes), Some((time, stage.origin(), bindings.clone())));
        Ok(bindings)
    }

    fn upload_meshes(&self, gpu: &Gpu, scene: &Scene) -> Result<Meshes> {
        let mut nodes = vec![Node::zeroed(); 2 * scene.instances.len()];
        let (mut corners, mut vertices, mut roots) = (Vec::new(), Vec::new(), Vec::new());
        for ((mesh, tree), posed) in scene.meshes.iter().zip(&self.trees).zip(&self.positions) {
            let (root, first_triangle, first_vertex) =
                (nodes.len() as u32, corners.len() as u32, vertices.len() as u32);
            roots.push(root);
            let offset = |node: &Node| if node.count == 0 { root } else { first_triangle };
            nodes.extend(tree.nodes.iter().map(|node| Node { first: node.first + offset(node), ..*node }));
            let triangles = mesh.indices.as_chunks::<3>().0;
            corners.extend(tree.order.iter().map(|&at| triangles[at as usize].map(|index| index + first_vertex)));
            vertices.extend(posed.as_ref().unwrap_or(&mesh.positions).iter().enumerate().map(|(at, &position)| {
                Vertex {
                    position,
                    colour: mesh.colours.get(at).map_or(u32::MAX, |&colour| u32::from_le_bytes(colour)),
                    uv: mesh.uvs.get(at).copied().unwrap_or_default(),
                }
            }));
        }
        Ok(Meshes {
            nodes: gpu.storage("the ray tracer's trees", &nodes)?,
            corners: gpu.storage("the ray tracer's triangles", &corners)?,
            vertices: gpu.storage("the ray tracer's vertices", &vertices)?,
            roots,
        })
    }

    fn upload_top(&self, gpu: &Gpu, stage: &Stage, meshes: &Meshes) -> Result<Buffer> {
        let scene = stage.scene();
        let placed = |instance: &shadowlab_scene::Instance| {
            let root = self.trees[instance.mesh].nodes.first()?;
            let world_from_mesh = DAffine3::from_translation(-stage.origin()) * instance.world_from_mesh;
            let mesh_from_world = inverse(world_from_mesh)?;
            let bounds = Bounds { min: root.low.as_dvec3(), max: root.high.as_dvec3() }.transformed(&world_from_mesh);
            let rounding = 1e-6 * bounds.min.abs().max(bounds.max.abs());
            let material = &scene.materials[scene.meshes[instance.mesh].material];
            let texture = material.texture.map(|index| &scene.textures[index]);
            let wrap = |wrap| match wrap {
                Wrap::Repeat => 0,
                Wrap::Mirror => 1,
                Wrap::Clamp => 2,
            };
            let [first_texel, first_colour] = self.first_texels[material.texture.unwrap_or(scene.textures.len())];
            let instance = Instance {
                rows: [0, 1, 2].map(|row| mesh_from_world.row(row).as_vec4()),
                root: meshes.roots[instance.mesh],
                alpha: material.base_colour.w,
                cutoff: material.alpha_cutoff.unwrap_or(0.0),
                first_texel,
                size: texture.map_or(UVec2::ONE, |texture| texture.image.dimensions().into()),
                wrap: texture.map_or(UVec2::ZERO, |texture| texture.wrap.map(wrap).into()),
                nearest: texture.is_some_and(|texture| texture.nearest).into(),
                glass: material.glass.map_or(0, |glass| 1 + glass.alpha as u32),
                transmission: material.glass.map_or(0.0, |glass| glass.transmission),
                first_colour,
                colour: material.base_colour.truncate(),
                padding: 0,
            };
            Some((Aabb::new((bounds.min - rounding).as_vec3a(), (bounds.max + rounding).as_vec3a()), instance))
        };
        let casters = stage.instances().iter().enumerate().filter(|(at, _)| !scene.non_casting.contains(at));
        let (mut boxes, mut instances): (Vec<_>, Vec<_>) = casters.filter_map(|(_, caster)| placed(caster)).unzip();
        if boxes.is_empty() {
            // A tree cannot be empty, so it is given one instance that is all holes.
            let any = stage.instances().iter().chain(&scene.instances).find_map(placed);
            let (bounds, instance) = any.ok_or(Error::Conflict("the scene has no triangles to trace"))?;
            (boxes, instances) = (vec![bounds], vec![Instance { cutoff: f32::MAX, glass: 0, ..instance }]);
        }
        let top = Tree::new(&boxes, 1);
        gpu.queue.write_buffer(&meshes.nodes, 0, bytemuck::cast_slice(&top.nodes));
        gpu.storage(
            "the ray tracer's instances",
            &top.order.iter().map(|&at| instances[at as usize]).collect::<Vec<_>>(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_is_refitted_to_a_bent_mesh_and_built_again_for_a_scattered_one() {
        let mut mesh = Mesh::sphere(1.0, 60);
        (mesh.positions, mesh.indices) = (mesh.corners().collect(), (0..mesh.indices.len() as u32).collect());
        let bent = |vertex: usize| mesh.positions[vertex] + Vec3::Y * mesh.positions[vertex].x.powi(2);
        let scattered = |vertex: usize| mesh.positions[vertex] + Vec3::Y * (vertex / 3 * 7919 % 101) as f32;
        for (moved, keeps_order) in [(&bent as &dyn Fn(usize) -> Vec3, true), (&scattered, false)] {
            let (mut tree, positions): (_, Vec<_>) =
                (Tree::of_triangles(&mesh, &mesh.positions), (0..mesh.positions.len()).map(moved).collect());
            let order = tree.order.clone();
            tree.follow(&mesh, &positions);
            assert_eq!(tree.order == order, keeps_order);
            let whole = Bounds::around(positions.iter().map(|position| position.as_dvec3()));
            assert_eq!([tree.nodes[0].low, tree.nodes[0].high], [whole.min.as_vec3(), whole.max.as_vec3()]);
        }
    }

    #[test]
    fn a_heap_of_nested_boxes_still_gives_a_tree_that_the_shader_can_walk() {
        let boxes: Vec<_> =
            (0..400).map(|at| Aabb::new(Vec3::ZERO.into(), Vec3::splat(1.1f32.powi(at - 200)).into())).collect();
        for tree in [Tree::new(&boxes, 1), Tree::balanced(&boxes, (0..400).collect())] {
            assert!(tree.depth() <= DEEPEST_TREE);
            assert_eq!(tree.nodes.iter().filter(|node| node.count == 1).count(), boxes.len());
        }
    }
}
