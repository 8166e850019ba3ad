//! The figures' trees keep their shape, and their boxes are fitted to each pose on the GPU, from the leaves up.

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::{UVec4, Vec4};
use wgpu::BufferUsages;

use super::meshes::Meshes;
use super::wide::{Link, Record};
use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu, Program, Workgroups};

/// `Level` in `rays/refit.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Level {
    first: u32,
    count: u32,
    first_record: u32,
    padding: u32,
}

pub struct Refit {
    /// In the order of `rays/refit.wgsl`: colours, links, nodes by level, and boxes.
    pub buffers: [Buffer; 4],
    vertex_count: u32,
    /// The deepest first.
    levels: Vec<Level>,
}

impl Refit {
    /// For the records of all figures, in which a node comes before its children. It is `None` if there are none.
    pub fn new(gpu: &Gpu, records: &[Record], first_record: u32, vertices: &[UVec4]) -> Result<Option<Self>> {
        if records.is_empty() {
            return Ok(None);
        }
        let links: Vec<_> = records.iter().map(|record| record[3]).collect();
        let mut depths = vec![0u8; records.len()];
        for (node, links) in links.iter().enumerate() {
            for child in links.to_array().into_iter().filter_map(Link::node_of) {
                depths[(child - first_record) as usize] = depths[node] + 1;
            }
        }
        let depth = |node: &u32| depths[*node as usize];
        let mut nodes: Vec<_> = (0..records.len() as u32).collect();
        nodes.sort_by_key(|node| std::cmp::Reverse(depth(node)));
        let (mut levels, mut first) = (Vec::new(), 0);
        for count in nodes.chunk_by(|a, b| depth(a) == depth(b)).map(|level| level.len() as u32) {
            levels.push(Level { first, count, first_record, padding: 0 });
            first += count;
        }
        const LABEL: &str = "the trees of deforming meshes";
        let box_bytes = (records.len() * size_of::<[Vec4; 2]>()) as u64;
        gpu.check_storage(LABEL, box_bytes)?;
        let buffers = [
            gpu.storage(LABEL, &vertices.iter().map(|vertex| vertex.w).collect::<Vec<_>>())?,
            gpu.storage(LABEL, &links)?,
            gpu.storage(LABEL, &nodes)?,
            gpu.unpooled_buffer(LABEL, box_bytes, BufferUsages::STORAGE),
        ];
        Ok(Some(Self { buffers, vertex_count: vertices.len() as u32, levels }))
    }

    pub fn run(&self, commands: &mut Commands, positions: &Buffer, meshes: &Meshes) {
        let (program, [colours, links, nodes, boxes]) = (Program::new("rays/refit.wgsl"), &self.buffers);
        let sources =
            [positions.read(), colours.read(), links.read(), nodes.read(), boxes.write(), meshes.corners.read()];
        let levels = commands.gpu.uniforms(self.levels.iter().map(|level| bytes_of(level).to_vec()));
        let size = |threads: u32| Workgroups::numbered(threads.div_ceil(64));
        commands.timed_together("refit", |commands| {
            commands.compute(
                &program,
                "move_vertices",
                &[&sources, &[meshes.vertices.written()]],
                size(self.vertex_count),
            );
            for (level, Level { count, .. }) in levels.into_iter().zip(&self.levels) {
                commands.compute(&program, "refit", &[&sources, &[meshes.records.written(), level]], size(*count));
            }
        });
    }
}
