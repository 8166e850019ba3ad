//! Every shader that the passes use translates for Direct3D 12 and Metal.
//!
//! The passes are recorded on wgpu's no-op back end, which needs no GPU, and their programs are taken from its caches.

use std::collections::HashSet;
use std::sync::LazyLock;

use glam::UVec2;
use naga::back::{hlsl, msl, pipeline_constants};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use pollster::FutureExt;
use shadowlab_lab::path::Run;
use shadowlab_lab::{Experiment, LESSONS, PRESETS, Progress, Show, Workbench};
use shadowlab_renderer::engines::Seen;
use shadowlab_renderer::gpu::{Commands, Gpu, Program};
use shadowlab_renderer::{Error, History, Settings, Shot};
use shadowlab_scene::{InMemory, Scene};
use shadowlab_settings::{Choice, entries};
use wgpu::Features;

use crate::support::*;

type Shaders = HashSet<(Program, &'static str)>;

/// wgpu has no clip distances on Direct3D 12.
pub static DIRECT3D_SHADERS: LazyLock<Shaders> = LazyLock::new(|| used_shaders(&idle_gpu(Features::CLIP_DISTANCES)));

fn idle_gpu(lacking: Features) -> Gpu {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    // It claims no format of its own, so it is held to those that every adapter has.
    let features = Some(Features::all() - Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES - lacking);
    descriptor.backend_options.noop =
        wgpu::NoopBackendOptions { features, limits: Some(Default::default()), ..wgpu::NoopBackendOptions::enabled() };
    let adapter = wgpu::Instance::new(descriptor).request_adapter(&Default::default()).block_on().unwrap();
    let (device, queue) = adapter.request_device(&Gpu::device_descriptor(&adapter)).block_on().unwrap();
    Gpu::on_device(adapter, device, queue).unwrap()
}

/// Each preset and lesson, each filter with each projection, and from those each option of each setting.
fn all_settings() -> Vec<Settings> {
    let built_in = PRESETS.iter().chain(LESSONS).map(|preset| Experiment::built_in(preset).unwrap());
    let mut all: Vec<_> = built_in.map(|experiment| experiment.settings).collect();
    for filter in options("filter") {
        all.extend(options("projection").iter().map(|name| settings(&format!("filter={filter} projection={name}"))));
    }
    let mut casts_a_ray = experiment("filter=custom");
    let text =
        "//!include lib/ray.wgsl\nfn visibility(receiver: Receiver) -> f32 { return lit_by_ray(receiver, vec2(0.0)); }";
    casts_a_ray.custom_filters().for_each(|custom| custom.file = "ray.wgsl".into());
    casts_a_ray.reload_filters(&InMemory::from_iter([("ray.wgsl", text.as_bytes().to_vec())])).unwrap();
    all.push(casts_a_ray.settings);
    let mut varied = HashSet::new();
    for start in all.clone() {
        let listed = entries(&start);
        for entry in &listed {
            let family = listed.iter().find(|parent| entry.path.starts_with(&format!("{}.", parent.path)));
            if !varied.insert((family.map(|parent| parent.text.clone()), entry.path.clone())) {
                continue;
            }
            // Of a long list of numbers, the ends are enough.
            let count = entry.alternatives.len();
            let is_number = entry.text.parse::<u32>().is_ok();
            for value in entry.alternatives.iter().step_by(if is_number && count > 2 { count - 1 } else { 1 }) {
                let mut changed = start.clone();
                shadowlab_settings::set(&mut changed, &entry.path, value).unwrap();
                all.push(changed);
            }
        }
    }
    all
}

fn used_shaders(gpu: &Gpu) -> Shaders {
    // The walker has deforming meshes, and one of its materials is made a cut-out.
    let [_, spot, point] = hard_lights();
    // A light with a size has passes of its own.
    let mut scene = Scene { lights: vec![sun(-140.0, 50.0, 1.0), spot, point], ..built_in("walker") };
    scene.materials[scene.meshes[0].material].alpha_cutoff = Some(2.0);
    // Glass only adds to a shader, so the scene has some.
    scene.meshes[1].material = scene.materials.len();
    scene.materials.push(crate::glass::stained(glam::Vec3::X));
    let mut bench = Workbench::new(gpu.clone(), scene.into()).block_on().unwrap();
    let mut view = bench.look(&bench.shot(&Experiment::default(), UVec2::splat(8))).block_on().unwrap();
    bench.converge(&mut view, Progress::IGNORED).block_on().unwrap();
    Seen::new(bench.stage().bounds()).add(gpu, &view.surface).block_on().unwrap();
    // Only the window runs these, and they have no variants.
    let of_the_window = [("measure/covered.wgsl", "count_covered"), ("passes/shrink.wgsl", "shrink")];
    let mut shaders = Shaders::from(of_the_window.map(|(file, entry)| (Program::new(file), entry)));
    // A scene with no glass has files of its own.
    let mut plain = Rig::on(gpu.clone(), yard(sun(-140.0, 50.0, 1.0)), &Experiment::default(), UVec2::splat(8));
    plain.bench.converge(&mut plain.view, Progress::IGNORED).block_on().unwrap();
    plain.bench.lit(&plain.view, plain.view.truth().unwrap(), &Default::default()).block_on().unwrap();
    let given = |commands: &mut Commands| plain.view.truth().map(|mask| mask.write_values(commands, 0, &[1.0; 64]));
    gpu.submit(given).block_on().unwrap();
    // Nothing is really drawn here, so no sample is found that this could trace.
    shaders.insert((
        Program::new("measure/sampled_truth.wgsl").flag("HAS_CUT_OUTS", true).flag("HAS_GLASS", true),
        "trace_samples",
    ));
    for (place, mut settings) in all_settings().into_iter().enumerate() {
        shrink_maps(&mut settings, 256);
        let mut drawn = match bench.draw(&view, &settings).block_on() {
            Err(shadowlab_lab::Error::Render(Error::Conflict(_))) => continue,
            outcome => outcome.unwrap(),
        };
        // A third frame has history and may keep its maps, and one in which things move has more to test.
        let mut history = History::default();
        for (aside, time) in [(0.0, 0.0), (0.01, 0.0), (0.02, 0.0), (0.02, 0.1)] {
            let mut shot = Shot { time, ..view.surface.shot.clone() };
            shot.camera.eye.x += aside;
            let later = bench.look_after(&shot, 0.0).block_on().unwrap();
            bench.draw_after(&later, &settings, &mut history).block_on().unwrap();
        }
        // The caches may be emptied at any time, and the diagnosis adds much to them.
        shaders.extend(gpu.shaders());
        for light in 0..drawn.shadows.maps.len() {
            bench.diagnose(&view, &mut drawn, light).block_on().unwrap();
            let mut show = Show::Lit;
            for index in 0..show.options().len() {
                show.select(index);
                bench.picture(&view, &drawn, show, &Default::default(), light).block_on().unwrap();
            }
            bench.score(&view, &drawn, light).block_on().unwrap();
            bench.inspect(&view, &drawn, light, UVec2::ZERO).block_on().unwrap();
        }
        if place == 0 {
            let brief = Experiment { frame: Some(UVec2::splat(8)), ..experiment("motion.sun=circle motion.period=1") };
            let run = Run::new(&bench, &brief.with_settings(&settings), 1.0).unwrap();
            // Nothing is really drawn here, so there is nothing to score.
            assert!(bench.score_run(run, Progress::IGNORED).block_on().is_err());
            bench.difference(&view, [&drawn.mask; 2], 0).block_on().unwrap();
            bench.shimmer(&view, &settings).block_on().unwrap();
        }
        shaders.extend(gpu.shaders());
    }
    shaders
}

/// Takes each shader as far as wgpu does before it calls the platform's compiler.
fn assert_translates(
    shaders: &Shaders,
    capabilities: Capabilities,
    write: impl Fn(&naga::Module, &naga::valid::ModuleInfo) -> Result<String, String>,
) {
    for (program, entry) in shaders {
        let translate = || -> Result<String, Box<dyn std::error::Error>> {
            let module = naga::front::wgsl::parse_str(&program.source())?;
            let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;
            let stage = module.entry_points.iter().find(|point| point.name == *entry).ok_or("no entry point")?.stage;
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, Some((stage, entry)), &Default::default())?;
            Ok(write(&module, &info)?)
        };
        let text = translate().unwrap_or_else(|error| panic!("{entry} of {program:?}: {error:?}"));
        assert!(text.contains(entry), "{entry} of {program:?}");
    }
    println!("{} shaders", shaders.len());
}

/// The files that no shader has in it.
fn unused_files(shaders: &Shaders) -> Vec<&'static str> {
    let sources: Vec<_> = shaders.iter().map(|(program, _)| program.source()).collect();
    let unused = shadowlab_shaders::FILES.iter().filter(|(_, text)| !sources.iter().any(|all| all.contains(text)));
    unused.map(|(name, _)| *name).collect()
}

#[test]
fn every_shader_translates_to_hlsl() {
    assert_translates(&DIRECT3D_SHADERS, hlsl::supported_capabilities(), |module, info| {
        let (options, pipeline, mut text) = (hlsl::Options::default(), Default::default(), String::new());
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None);
        written.map_err(|error| error.to_string())?.entry_point_names.remove(0).map_err(|error| error.to_string())?;
        Ok(text)
    });
}

#[test]
fn every_shader_translates_to_msl_and_no_file_is_left_out() {
    // Many Apple GPUs cannot filter 32-bit floats, so between them the two tests take both paths.
    let shaders = used_shaders(&idle_gpu(Features::FLOAT32_FILTERABLE));
    assert_eq!(unused_files(&shaders), ["passes/trimmed_casters.wgsl"]);
    assert!(!unused_files(&DIRECT3D_SHADERS).contains(&"passes/trimmed_casters.wgsl"));
    assert_translates(&shaders, msl::supported_capabilities(), |module, info| {
        let options = msl::Options { lang_version: (2, 3), ..Default::default() };
        let (text, mut written) =
            msl::write_string(module, info, &options, &Default::default()).map_err(|error| error.to_string())?;
        written.entry_point_names.remove(0).map_err(|error| error.to_string())?;
        Ok(text)
    });
}

#[test]
#[ignore = "`scripts/test-site` runs it, and has a browser compile what it writes"]
fn every_shader_is_written_out_for_a_browser() {
    let optional = Features::FLOAT32_FILTERABLE | Features::CLIP_DISTANCES | Features::DEPTH_CLIP_CONTROL;
    let lacking = [Features::TEXTURE_FORMAT_16BIT_NORM, Features::TEXTURE_FORMAT_16BIT_NORM | optional];
    let shaders: Shaders = lacking.into_iter().flat_map(|lacking| used_shaders(&idle_gpu(lacking))).collect();
    assert_eq!(unused_files(&shaders), [""; 0]);
    let sources: HashSet<_> = shaders.iter().map(|(program, _)| program.source()).collect();
    std::fs::write(std::env::var("SHADERS_JSON").unwrap(), serde_json::to_string(&sources).unwrap()).unwrap();
}
