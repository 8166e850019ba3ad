//! Pipelines, cached by program, bindings and state, so that a switch of technique builds only what is new.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wgpu::{BindingType, ShaderStages, TextureFormat};

use super::Program;

/// The fixed-function state of a draw.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Raster {
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub primitive: wgpu::PrimitiveState,
}

/// The formats of a pass's attachments, and how its depth is tested.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Formats {
    pub colours: Vec<wgpu::ColorTargetState>,
    pub depth: Option<TextureFormat>,
    pub writes_depth: bool,
    pub samples: u32,
    pub depth_test: wgpu::CompareFunction,
}

pub(super) type GroupLayout = (ShaderStages, Vec<(u32, BindingType)>);

/// Threads that want different entries build them side by side.
pub(super) struct Cache<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    /// A long run of edits meets ever more variants; past this many, the cache starts again.
    const LIMIT: usize = 256;

    pub fn get(&self, key: K, create: impl FnOnce(&K) -> V) -> V {
        let mut all = self.0.lock();
        if let Some(built) = all.get(&key).and_then(|entry| entry.get()) {
            return built.clone();
        }
        if all.len() > Self::LIMIT {
            all.clear();
        }
        let entry = all.entry(key.clone()).or_default().clone();
        drop(all);
        entry.get_or_init(|| create(&key)).clone()
    }

    fn keys(&self) -> Vec<K> {
        self.0.lock().keys().cloned().collect()
    }
}

#[derive(Default)]
pub(super) struct Pipelines {
    pub modules: Cache<Program, wgpu::ShaderModule>,
    pub layouts: Cache<GroupLayout, wgpu::BindGroupLayout>,
    pub compute: Cache<(Program, &'static str, Vec<GroupLayout>), wgpu::ComputePipeline>,
    pub render: Cache<(Program, Raster, Formats, Vec<GroupLayout>), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn count(&self) -> usize {
        self.modules.keys().len() + self.layouts.keys().len() + self.compute.keys().len() + self.render.keys().len()
    }

    pub fn shaders(&self) -> Vec<(Program, &'static str)> {
        let stages = |(program, raster, ..): (Program, Raster, _, _)| {
            std::iter::once(raster.vertex).chain(raster.fragment).map(move |entry| (program.clone(), entry))
        };
        let compute = self.compute.keys().into_iter().map(|(program, entry, _)| (program, entry));
        compute.chain(self.render.keys().into_iter().flat_map(stages)).collect()
    }

    pub fn clear(&self) {
        self.modules.0.lock().clear();
        self.layouts.0.lock().clear();
        self.compute.0.lock().clear();
        self.render.0.lock().clear();
    }
}
