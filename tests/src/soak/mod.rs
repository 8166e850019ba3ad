//! A long run of random changes, made as the window makes them. The full one is run by hand:
//!
//! ```sh
//! SOAK_CHANGES=10000 scripts/test long_soak -- --ignored --nocapture
//! ```

mod changes;

use fastrand::Rng;
use glam::UVec2;
use pollster::FutureExt;
use shadowlab_lab::live::{Delivery, Live, Orbit, Overlay, Request};
use shadowlab_lab::{Error, Experiment, PRESETS, Show, Side, Workbench};
use shadowlab_renderer::Error::{Conflict, Setting, TooLarge};
use shadowlab_renderer::gpu::{Gpu, Holdings};
use shadowlab_renderer::{MapWindow, Shot};
use shadowlab_scene::{BUILT_IN, Scene};
use shadowlab_settings::Choice;

use self::changes::change_one;
use crate::support::*;

const MIB: u64 = 1 << 20;

struct Soak {
    random: Rng,
    scenes: Vec<Scene>,
    scene: usize,
    live: Live,
    experiment: Experiment,
    size: UVec2,
    drawn: usize,
}

impl Soak {
    fn new(seed: u64) -> Self {
        // The scenes are mostly the small ones, since a software adapter spends its time on triangles.
        let is_small = |name: &str| !name.starts_with("level-") && !name.starts_with("night") && name != "crowd";
        let built_in = BUILT_IN.iter().filter(|scene| is_small(scene.name)).map(|scene| scene.build());
        let scenes: Vec<_> = hard_lights().map(yard).into_iter().chain(built_in).collect();
        // It has a device of its own, so that other tests do not show in its caches.
        let live = Live::new(
            Workbench::new(Gpu::open(None).unwrap(), scenes[0].clone().into()).block_on().unwrap(),
            Delivery::OnDevice,
        );
        let size = UVec2::new(48, 32);
        Self { random: Rng::with_seed(seed), scenes, scene: 0, live, experiment: Experiment::default(), size, drawn: 0 }
    }

    fn any_size(&mut self) -> UVec2 {
        UVec2::new(self.random.u32(1..=64), self.random.u32(1..=48))
    }

    fn change(&mut self) {
        let staged = (self.scene, self.experiment.edits.clone());
        let (random, experiment) = (&mut self.random, &mut self.experiment);
        let own = Shot::of(self.live.bench.stage().scene(), self.size);
        match random.u8(..100) {
            0..3 => {
                self.scene = random.usize(..self.scenes.len());
                *experiment = experiment.without_scene();
            }
            3..7 => *experiment = Experiment::built_in(random.choice(PRESETS).unwrap()).unwrap(),
            7..10 => {
                let sides = [None, Some(Side::Reference), Some(experiment.settings.clone().into())];
                experiment.versus = random.choice(sides).unwrap();
            }
            10..15 => change_one(random, experiment.camera.get_or_insert(own.camera)),
            15..20 => {
                let light = random.choice(experiment.own_lights(&own)).unwrap();
                change_one(random, light);
            }
            20..32 => self.size = self.any_size(),
            _ => change_one(random, experiment),
        }
        shrink_maps(&mut self.experiment, 256);
        if staged != (self.scene, self.experiment.edits.clone()) {
            let scene = self.experiment.edited(self.scenes[self.scene].clone()).unwrap();
            self.live = Live::new(
                Workbench::new(self.live.bench.gpu.clone(), scene.into()).block_on().unwrap(),
                Delivery::OnDevice,
            );
        }
    }

    fn request(&mut self) -> Request {
        let (pane, shot) = (self.any_size(), self.live.bench.shot(&self.experiment, self.size));
        let (random, experiment) = (&mut self.random, &self.experiment);
        let mut show = Show::Lit;
        if random.u8(..6) == 0 {
            show.select(random.usize(..show.options().len()));
        }
        let pixel = UVec2::new(random.u32(..self.size.x), random.u32(..self.size.y));
        let outside = random.bool().then(Orbit::default);
        let mut one_in = |count| random.u8(..count) == 0;
        Request {
            look: experiment.staging.look,
            settings: experiment.settings.clone(),
            sides: [experiment.settings.clone().into()].into_iter().chain(experiment.versus.clone()).collect(),
            show,
            difference: one_in(4),
            frozen: one_in(20).then(|| Shot::of(self.live.bench.stage().scene(), self.size).camera),
            map: one_in(4).then(|| MapWindow::whole(pane)),
            map_pixel: None,
            lead_in: None,
            is_sketch: false,
            overlay: one_in(6).then_some(Overlay { size: pane, outside }),
            hovered: one_in(20).then_some(pixel),
            pinned: None,
            measures: one_in(4),
            advises: false,
            times_lights: false,
            is_moving: one_in(4),
            light: random.usize(..shot.lights.len()),
            shot,
        }
    }

    /// A change that cannot work must be refused with a reason of our own, and is then undone.
    fn step(&mut self) {
        let before = self.experiment.clone();
        self.change();
        let request = self.request();
        let mut outcome = self.live.update(&request).block_on().map(drop);
        if self.random.u8(..12) == 0 {
            outcome = (0..6)
                .fold(outcome, |outcome, _| outcome.and_then(|()| self.live.measure(&request).block_on().map(drop)));
        }
        match outcome {
            Ok(()) => self.drawn += 1,
            Err(Error::Render(Conflict(_) | Setting(_) | TooLarge { .. })) => {
                self.experiment = Experiment { edits: self.experiment.edits.clone(), ..before };
            }
            Err(error) => panic!("{error}\n{request:?}"),
        }
    }

    /// Makes some changes, and gives the most that the caches held.
    fn run(&mut self, changes: usize) -> Holdings {
        let mut most = self.live.bench.gpu.holdings();
        for _ in 0..changes {
            self.step();
            let now = self.live.bench.gpu.holdings();
            most.built = most.built.max(now.built);
            most.pooled = most.pooled.max(now.pooled);
            most.pooled_bytes = most.pooled_bytes.max(now.pooled_bytes);
        }
        assert!(most.built < 1100 && most.pooled < 200 && most.pooled_bytes < 512 * MIB, "{most:?}");
        most
    }
}

#[test]
fn a_short_soak_gives_no_gpu_error() {
    let mut soak = Soak::new(1);
    soak.run(150);
    assert!(soak.drawn > 120, "only {} were drawn", soak.drawn);
}

#[test]
#[ignore = "it takes many minutes on a software adapter"]
fn a_long_soak_gives_no_gpu_error_and_does_not_grow() {
    let changes: usize = std::env::var("SOAK_CHANGES").map_or(10_000, |count| count.parse().unwrap());
    let mut soak = Soak::new(2);
    let mut resident = Vec::new();
    for part in 1..=40 {
        let most = soak.run(changes / 40);
        resident.push(memory_stats::memory_stats().unwrap().physical_mem as u64 / MIB);
        let (done, drawn) = (part * (changes / 40), soak.drawn);
        println!("{done} changes, {drawn} drawn: {} MiB resident, at most {most:?}", resident[part - 1]);
    }
    // The caches fill in the first half.
    let [early, late] = [&resident[..20], &resident[20..]].map(|half| *half.iter().max().unwrap());
    assert!(late < early + early / 10, "{early} MiB grew to {late}");
}
