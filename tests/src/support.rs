//! A shared GPU, small scenes, and short ways to draw and score them.

use std::sync::LazyLock;

use glam::{DAffine3, DQuat, DVec2, DVec3, UVec2};
use image::GrayImage;
use pollster::FutureExt;
use shadowlab_lab::{Causes, Drawn, Experiment, Progress, Score, View, Workbench};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_renderer::projection::Projection;
use shadowlab_renderer::{History, Settings, Shadows, Shot, Surface};
use shadowlab_scene::{Builder, BuiltIn, Bulb, Camera, Emitter, InMemory, Light, Mesh, Scene, Spot, Sun};
use shadowlab_settings::{Entry, Scale, Setting, entries, set};

pub const SIZE: UVec2 = UVec2::new(192, 144);
/// What a preset of version 1 gets under any filter, where that is not the default.
pub const OF_VERSION_1: &str =
    "lamps.sizing=fixed glass=cut-out temporal=off keeping=off savings.coarsens_deforming=false";

pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap());
    GPU.clone()
}

/// The defaults, changed by assignments such as `filter=pcf map.resolution=512`.
pub fn experiment(assignments: &str) -> Experiment {
    let mut experiment = Experiment::default();
    for (path, value) in assignments.split_whitespace().map(|assignment| assignment.split_once('=').unwrap()) {
        experiment.set(path, value).unwrap();
    }
    experiment
}

pub fn settings(assignments: &str) -> Settings {
    experiment(assignments).settings
}

pub fn sun(azimuth: f64, elevation: f64, size: f64) -> Light {
    Sun { size, ..Sun::default() }.placed_at(azimuth, elevation).into()
}

/// Every value that a setting can take.
pub fn options(path: &str) -> Vec<String> {
    entries(&Settings::default()).into_iter().find(|entry| entry.path == path).unwrap().alternatives
}

/// A sun, a spot and a point, for the [`yard`].
pub fn hard_lights() -> [Light; 3] {
    let bulb = Bulb { position: DVec3::new(-1.0, 5.0, -2.5), radius: 0.0, range: 20.0, ..Bulb::default() };
    let spot = Spot { bulb, direction: -bulb.position, half_angle: 40.0 };
    [sun(-140.0, 50.0, 0.0), Emitter::Spot(spot).into(), Emitter::Point(bulb).into()]
}

pub fn named(lights: impl Into<Vec<Light>>) -> Vec<Light> {
    let mut lights = lights.into();
    shadowlab_scene::name_lights(&mut lights);
    lights
}

pub fn camera(eye: [f64; 3], target: [f64; 3]) -> Camera {
    Camera::looking(DVec3::from(eye), DVec3::from(target))
}

pub fn scene(shapes: impl IntoIterator<Item = Mesh>, camera: Camera, light: Light) -> Scene {
    let mut builder = Builder::new("test");
    builder.add_all(shapes).camera(camera).light(light);
    builder.finish()
}

/// With its camera.
pub fn transformed(mut scene: Scene, by: DAffine3) -> Scene {
    scene.instances.iter_mut().for_each(|instance| instance.world_from_mesh = by * instance.world_from_mesh);
    let camera = &mut scene.cameras[0];
    (camera.eye, camera.target) = (by.transform_point3(camera.eye), by.transform_point3(camera.target));
    scene
}

pub fn built_in(name: &str) -> Scene {
    BuiltIn::named(name).unwrap().build()
}

/// A block and a floating plate on level ground.
pub fn yard(light: Light) -> Scene {
    let shapes = [
        Mesh::plane(12.0, 12.0),
        Mesh::block(1.0, 1.5, 1.0).moved([-1.5, 0.0, 0.0]),
        Mesh::block(1.5, 0.1, 1.5).moved([1.2, 1.5, 0.0]),
    ];
    scene(shapes, camera([0.5, 6.0, 6.0], [0.0, 0.0, 0.0]), light)
}

/// A scene and its camera, somewhere else.
pub fn moved(mut scene: Scene, by: DAffine3) -> Scene {
    scene.instances.iter_mut().for_each(|instance| instance.world_from_mesh = by * instance.world_from_mesh);
    let camera = &mut scene.cameras[0];
    (camera.eye, camera.target) = (by.transform_point3(camera.eye), by.transform_point3(camera.target));
    scene
}

/// One view of a scene.
pub struct Rig {
    pub bench: Workbench,
    pub view: View,
}

impl Rig {
    pub fn new(scene: Scene) -> Self {
        Self::of(scene, &Experiment::default(), SIZE)
    }

    pub fn of(scene: Scene, experiment: &Experiment, size: UVec2) -> Self {
        Self::on(gpu(), scene, experiment, size)
    }

    pub fn on(gpu: Gpu, scene: Scene, experiment: &Experiment, size: UVec2) -> Self {
        let mut bench = Workbench::new(gpu, scene.into()).block_on().unwrap();
        Self { view: bench.look(&bench.shot(experiment, size)).block_on().unwrap(), bench }
    }

    pub fn mask(&mut self, settings: &Settings) -> GrayImage {
        let mask = self.bench.draw(&self.view, settings).block_on().unwrap().mask;
        let values = mask.read_values(&self.bench.gpu, 0).block_on().unwrap();
        assert!(values.iter().all(|lit| (0.0..=1.0).contains(lit)), "{settings:?}");
        mask.read_image(&self.bench.gpu, 0).block_on().unwrap()
    }

    /// The pixel that a point of the world falls on, if it is in view.
    pub fn pixel(&self, point: impl Into<DVec3>) -> Option<(u32, u32)> {
        let shot = &self.view.surface.shot;
        let clip = shot.clip_from_world(&self.bench.stage().bounds()) * point.into().extend(1.0);
        let pixel = (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * shot.size.as_dvec2();
        (clip.x.abs().max(clip.y.abs()) < clip.w).then_some((pixel.x as u32, pixel.y as u32))
    }

    pub fn truth(&mut self) -> GrayImage {
        self.bench.converge(&mut self.view, Progress::IGNORED).block_on().unwrap();
        self.view.truth().unwrap().read_image(&self.bench.gpu, 0).block_on().unwrap()
    }

    pub fn score(&mut self, settings: &Settings) -> Score {
        self.bench.converge(&mut self.view, Progress::IGNORED).block_on().unwrap();
        let drawn = self.bench.draw(&self.view, settings).block_on().unwrap();
        let score = self.bench.score_all_lights(&self.view, &drawn).block_on().unwrap();
        assert!(score.scored_pixels > 500, "the view has next to nothing in it");
        score
    }

    /// How much the first light's map changes at fixed points, in percent of full light over the scored pixels, each
    /// time that it is planned again for a camera that has slid and turned by a fraction of a pixel.
    pub fn crawl(&mut self, settings: &Settings) -> f64 {
        const STEPS: u32 = 6;
        let scored_pixels = self.score(settings).scored_pixels;
        let (surface, stage, mut history) = (&self.view.surface, self.bench.stage(), History::default());
        let (camera, size) = (surface.shot.camera, surface.size());
        let (axes, distance) = (camera.world_from_view(), camera.eye.distance(camera.target));
        let mut mask_after = |steps: u32| {
            let moved = 0.7 * f64::from(steps) * 2.0 * camera.half_height_at(distance) / f64::from(size.y);
            let eye = camera.eye + (axes.x_axis - axes.z_axis) * moved / 2.0;
            let target = eye + DQuat::from_axis_angle(axes.y_axis, moved / distance) * (camera.target - camera.eye);
            let shot = Shot { camera: Camera { eye, target, ..camera }, ..surface.shot.clone() };
            let drawn = self.bench.gpu.submit(|commands| -> shadowlab_renderer::Result<_> {
                let planned = Surface::draw(commands, stage, &shot)?;
                Ok(Shadows::draw_after(commands, stage, &planned, settings, &mut history)?.look_up(commands, surface))
            });
            let mask = drawn.block_on().unwrap().read_image(&self.bench.gpu, 0).block_on().unwrap();
            // The maps need not cover what has left the moved camera's view.
            image::imageops::crop_imm(&mask, 8, 8, size.x - 16, size.y - 16).to_image()
        };
        let masks: Vec<_> = (0..=STEPS).map(&mut mask_after).collect();
        let change: f64 = masks.windows(2).map(|pair| difference(&pair[0], &pair[1]) * pair[0].len() as f64).sum();
        change / f64::from(STEPS) / scored_pixels as f64
    }

    /// Its error by cause.
    pub fn causes(&mut self, settings: &Settings) -> Causes {
        self.bench.converge(&mut self.view, Progress::IGNORED).block_on().unwrap();
        let mut drawn = self.bench.draw(&self.view, settings).block_on().unwrap();
        let score = self.bench.diagnose_all_lights(&self.view, &mut drawn).block_on().unwrap();
        let causes = score.causes.unwrap();
        assert!(score.scored_pixels > 500 && (causes.0.iter().sum::<f64>() - score.error).abs() < 1e-9, "{score:?}");
        causes
    }
}

/// Frames that follow one another.
pub struct Frames {
    pub bench: Workbench,
    /// The scene's own.
    pub first: Shot,
    history: History,
    last_time: f64,
}

impl Frames {
    pub fn of(scene: Scene) -> Self {
        Self::on(gpu(), scene)
    }

    pub fn on(gpu: Gpu, scene: Scene) -> Self {
        let bench = Workbench::new(gpu, scene.into()).block_on().unwrap();
        Self { first: bench.shot(&Experiment::default(), SIZE), bench, history: History::default(), last_time: 0.0 }
    }

    pub fn next(&mut self, shot: &Shot, settings: &Settings) -> (View, Drawn) {
        let view = self.bench.look_after(shot, std::mem::replace(&mut self.last_time, shot.time)).block_on().unwrap();
        let drawn = self.bench.draw_after(&view, settings, &mut self.history).block_on().unwrap();
        (view, drawn)
    }

    /// The same view, with nothing from the frames before.
    pub fn still(&mut self, view: &View, settings: &Settings) -> Drawn {
        self.bench.draw(view, settings).block_on().unwrap()
    }

    pub fn error(&mut self, view: &mut View, drawn: &Drawn) -> f64 {
        self.bench.converge(view, Progress::IGNORED).block_on().unwrap();
        self.bench.score_all_lights(view, drawn).block_on().unwrap().error
    }
}

/// The first light's visibility.
pub fn grey(drawn: &Drawn) -> GrayImage {
    drawn.mask.read_image(&gpu(), 0).block_on().unwrap()
}

/// The mean difference, in percent.
pub fn difference(a: &GrayImage, b: &GrayImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / 2.55 / a.len() as f64
}

/// Holds the side of every map to a limit.
pub fn shrink_maps(settings: &mut (impl Setting + Clone), side: u32) {
    let is_side = |entry: &Entry| entry.info.scale == Scale::PowerOfTwo && entry.info.max >= 1024.0;
    for entry in entries(settings).into_iter().filter(is_side) {
        let least = side.max(entry.info.min as u32);
        let sides = entry.text.split(',').filter_map(|text| Some(text.parse::<u32>().ok()?.min(least).to_string()));
        set(settings, &entry.path, &sides.collect::<Vec<_>>().join(",")).unwrap();
    }
}

/// Direct3D 12 has no clip distances in wgpu, so there a virtual map is refused.
pub fn can_draw(settings: &Settings) -> bool {
    !cfg!(windows)
        || !matches!(settings.projection, Projection::Virtual(_))
        || gpu().has(wgpu::Features::CLIP_DISTANCES)
}

/// The buffer and the accessors of a glTF file.
#[derive(Default)]
pub struct Buffers {
    bytes: Vec<u8>,
    accessors: Vec<serde_json::Value>,
}

impl Buffers {
    /// It returns the accessor's index.
    pub fn add<T: bytemuck::Pod>(&mut self, shape: &str, component: u32, values: &[T]) -> usize {
        let (offset, count) = (self.bytes.len(), values.len());
        self.accessors.push(serde_json::json!({
            "bufferView": 0, "byteOffset": offset, "componentType": component, "type": shape, "count": count,
        }));
        self.bytes.extend(bytemuck::cast_slice::<T, u8>(values));
        self.accessors.len() - 1
    }

    /// With the rest of the file.
    pub fn open(self, mut json: serde_json::Value) -> Scene {
        json["accessors"] = self.accessors.into();
        json["buffers"] = serde_json::json!([{"uri": "a.bin"}]);
        json["bufferViews"] = serde_json::json!([{"byteLength": self.bytes.len()}]);
        let files = InMemory::from_iter([("a.gltf", json.to_string().into_bytes()), ("a.bin", self.bytes)]);
        shadowlab_scene::open_from(&files, "a.gltf".as_ref(), &|_| {}).unwrap()
    }
}
