//! The flags that every command shares, and the experiment that they describe.

use std::path::{Path, PathBuf};

use glam::{DVec3, UVec2};
use shadowlab_lab::{Error, Experiment, Result, Workbench};
use shadowlab_renderer::Shot;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::{Emitter, Lens, Perspective, Scene, Sun};
use shadowlab_settings::{parse_vector, same_name, validate};

use crate::route::Way;
use crate::{say, unheeded};

#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// Settings, by name (see `shadowlab presets`) or from a file
    #[arg(long, value_name = "NAME|FILE.ron")]
    pub preset: Vec<PathBuf>,
    /// Override one setting (see `shadowlab settings`), or one of the camera or a light, as in lights.NAME.casts=false; repeats
    #[arg(long, value_name = "PATH=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// The frame, in pixels [default: the preset's, or else 1920x1080; the window follows its pane]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<UVec2>,
    /// Where the camera is; +Y is up
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    eye: Option<DVec3>,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    target: Option<DVec3>,
    /// Its vertical field of view
    #[arg(long, value_name = "DEG")]
    fov: Option<f64>,
    /// Its near plane
    #[arg(long, value_name = "D")]
    near: Option<f64>,
    /// Its far plane
    #[arg(long, value_name = "D")]
    far: Option<f64>,
    /// One directional light in place of the file's lights: the direction in which the light travels
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true)]
    sun: Option<DVec3>,
    /// The sun's angular diameter; 0 for hard shadows
    #[arg(long, value_name = "DEG")]
    sun_size: Option<f64>,
    /// The moment of the animation
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    time: Option<String>,
    /// Go along a path: a CSV of time, eye, target and sun; a path of the preset; an animated camera of the scene; or drift, orbit, tour, circle, sunset or still
    #[arg(long, value_name = "X.csv|NAME")]
    pub path: Option<PathBuf>,
    /// Which GPU: any part of a name from `shadowlab adapters`
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(path, value)| (path.into(), value.into()))
        .ok_or("expected PATH=VALUE, such as map.resolution=1024")
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| *side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("expected WIDTHxHEIGHT, such as 1920x1080")
}

fn vector(text: &str) -> Result<DVec3, &'static str> {
    parse_vector(text).ok_or("expected three numbers, X,Y,Z")
}

fn direction(text: &str) -> Result<DVec3, &'static str> {
    Some(vector(text)?).filter(|direction| direction.try_normalize().is_some()).ok_or("a direction cannot be 0,0,0")
}

pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..f64::INFINITY).contains(value))
        .ok_or("expected a number that is not negative")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    not_negative(text).ok().filter(|value| *value > 0.0).ok_or("expected a number over 0")
}

pub fn load_scene(experiment: &Experiment) -> Result<Scene> {
    let mut scene = experiment.load_scene()?;
    if scene.seems_z_up {
        scene.warnings.push("the scene seems to lie on its side, with +Z up; `--set up=z` stands it upright".into());
    }
    scene.warnings.iter().for_each(say::warning);
    Ok(scene)
}

impl ViewArgs {
    fn sets(&self, is_it: impl Fn(&str) -> bool) -> bool {
        self.set.iter().any(|(path, _)| is_it(path.trim()))
    }

    pub fn places_camera(&self) -> bool {
        self.eye.or(self.target).is_some()
            || self.sets(|path| same_name(path, "camera.eye") || same_name(path, "camera.target"))
    }

    pub fn places_sun(&self) -> bool {
        self.sun.is_some() || self.sets(|path| Experiment::needs_scene(path) && path.ends_with("direction"))
    }

    pub fn is_timed(&self) -> bool {
        self.time.is_some() || self.sets(|path| same_name(path, "time"))
    }

    /// Whether any flag is given but `--adapter`.
    pub fn has_flags(&self) -> bool {
        *self != Self { adapter: self.adapter.clone(), ..Self::default() }
    }

    /// The `--set` flags that reach the camera and the lights, or else all the others.
    fn assignments(&self, needs_scene: bool) -> Vec<(String, String)> {
        self.set.iter().filter(|(path, _)| Experiment::needs_scene(path) == needs_scene).cloned().collect()
    }

    /// A labelled experiment for each preset, or one for the file alone. The camera and sun flags are not yet applied.
    pub fn experiments(&self, file: Option<&Path>) -> Result<Vec<(String, Experiment)>> {
        self.size.map(shadowlab_renderer::Surface::check_size).transpose()?;
        let opened = file.map(Experiment::opening).transpose()?.unwrap_or_default();
        file.into_iter().filter(|file| Experiment::is_preset_file(file)).for_each(unheeded::in_file);
        let mut all = Vec::new();
        for name in &self.preset {
            let preset = Experiment::named(name)?;
            unheeded::in_file(name);
            unheeded::of_other_scene(name, &preset, &opened);
            all.push((name.display().to_string(), opened.with_preset(preset)));
        }
        if all.is_empty() {
            let is_plain = opened.settings == Default::default();
            all.push((file.filter(|_| !is_plain).map_or("default".into(), |file| file.display().to_string()), opened));
        }
        let (assignments, are_several) = (self.assignments(false), all.len() > 1);
        let way = self.path.as_deref().map(Way::of).transpose()?;
        for (label, experiment) in &mut all {
            way.iter().for_each(|way| way.take(experiment));
            self.size.into_iter().for_each(|size| experiment.reframe(size));
            assignments.iter().try_for_each(|(path, value)| experiment.set(path, value))?;
            self.time.iter().try_for_each(|time| experiment.set("time", time))?;
            experiment.settings.check()?;
            experiment.settings.note().iter().for_each(say::warning);
            unheeded::among(&assignments, experiment, are_several.then_some(label));
            way.iter().for_each(|way| way.start(experiment));
        }
        unheeded::of_rivals(&all);
        Ok(all)
    }

    pub fn experiment(&self, file: Option<&Path>) -> Result<Experiment> {
        match <[_; 1]>::try_from(self.experiments(file)?) {
            Ok([(_, experiment)]) => Ok(experiment),
            Err(_) => Err(Error::Request("only `render` and `compare` take more than one --preset".into())),
        }
    }

    /// Applies the flags that reach the camera and the lights. What they leave out comes from the experiment, or else the scene.
    pub fn aim(&self, experiment: &mut Experiment, scene: &Scene) -> Result<()> {
        let own = Shot::with_every_light(scene, UVec2::ONE);
        self.settle_route(experiment, scene, &own)?;
        if self.eye.or(self.target).is_some() || self.fov.or(self.near).or(self.far).is_some() {
            let is_own = experiment.camera.is_none();
            let camera = experiment.camera.get_or_insert(own.camera);
            (camera.eye, camera.target) = (self.eye.unwrap_or(camera.eye), self.target.unwrap_or(camera.target));
            if is_own {
                *camera = camera.moved_from(&own.camera);
                // A plane of the file's own gives way to one that is put past it.
                camera.near.take_if(|near| self.far.is_some_and(|far| far <= *near));
                camera.far.take_if(|far| self.near.is_some_and(|near| near >= *far));
            }
            (camera.near, camera.far) = (self.near.or(camera.near), self.far.or(camera.far));
            camera.lens = self.fov.map_or(camera.lens, |fov| Lens::Perspective(Perspective { fov }));
            validate(camera)?;
        }
        if let Some(direction) = self.sun {
            experiment.lights = vec![Sun { direction, ..Sun::default() }.into()];
        }
        if let Some(size) = self.sun_size {
            for light in experiment.own_lights(&own) {
                if let Emitter::Sun(sun) = &mut light.emitter {
                    sun.size = size;
                    validate(sun)?;
                }
            }
        }
        experiment.apply(&self.assignments(true), &own)?;
        experiment.settings.check()?;
        experiment.warnings_of_lights(&own).iter().for_each(say::warning);
        experiment.settings.engine.overrules(&experiment.lights).iter().for_each(say::warning);
        self.warn_of_idle_flags(experiment, scene, &own);
        self.warn_of_route(experiment, scene, &own);
        if self.path.is_some() {
            experiment.check_route(scene, &own)?;
        }
        Ok(())
    }

    fn warn_of_idle_flags(&self, experiment: &Experiment, scene: &Scene, own: &Shot) {
        let shot = experiment.shot(scene, own, experiment.size());
        experiment.settings.remark_on_atlas(&shot).iter().for_each(|remark| say::warning(&remark.text));
        unheeded::in_shot(&self.set, experiment, &shot);
        if self.sun_size.is_some() && !LightKinds::of(&shot.lights).sun {
            say::warning("--sun-size has no effect, since there is no sun; --sun gives one");
        }
        let is_only_animation = self.has_path_in_file() && !experiment.staging.motion.moves();
        let duration = if is_only_animation { scene.animation.duration() } else { experiment.duration(scene) };
        // A camera that has just left its path has taken its place from the time.
        if self.is_timed() && duration == 0.0 && (experiment.paths.is_empty() || self.has_path_in_file()) {
            say::warning("--time has no effect, since nothing in the scene moves");
        }
    }

    /// [`Self::workbench`] for the first of some experiments. The others get the overrides that the flags give its lights.
    pub async fn workbench_for_all(&self, entrants: &mut [(String, Experiment)]) -> Result<Workbench> {
        let bench = self.workbench(&mut entrants[0].1).await?;
        let own = Shot::with_every_light(bench.stage().scene(), UVec2::ONE);
        let first = Experiment { versus: None, ..entrants[0].1.clone() };
        let said = first.warnings_of_lights(&own);
        for (label, rival) in &mut entrants[1..] {
            let mut in_view = first.with_settings(&rival.settings);
            in_view.apply(&self.assignments(true), &own)?;
            let warnings = in_view.warnings_of_lights(&own).into_iter().filter(|line| !said.contains(line));
            warnings.for_each(|line| say::warning(format!("{label}: {line}")));
            rival.settings = in_view.settings;
        }
        Ok(bench)
    }

    /// Loads an experiment's scene on to the GPU, and aims the experiment at it.
    pub async fn workbench(&self, experiment: &mut Experiment) -> Result<Workbench> {
        let (scene, gpu) = std::thread::scope(|scope| {
            let gpu = scope.spawn(|| Gpu::open(self.adapter.as_deref()));
            (load_scene(experiment), gpu.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let scene = scene?;
        self.aim(experiment, &scene)?;
        self.warn_of_run(experiment);
        Workbench::new(gpu?, scene.into()).await
    }
}
