//! Draws shadows on a wgpu device and encoder that the caller owns, and saves the picture.
//!
//!     cargo run --release -p shadowlab-renderer --example own_device [SCENE.glb]

use pollster::FutureExt;
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::gpu::{Commands, Gpu};
use shadowlab_renderer::{Look, Settings, Shot, Stage, draw_frame};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).block_on()?;
    let (device, queue) = adapter.request_device(&Gpu::device_descriptor(&adapter)).block_on()?;
    let gpu = Gpu::on_device(adapter, device.clone(), queue.clone())?;

    let scene = match std::env::args_os().nth(1) {
        Some(path) => shadowlab_scene::open(path.as_ref(), &|_| {})?,
        None => shadowlab_scene::BUILT_IN[0].build(),
    };
    let mut stage = Stage::new(&gpu, scene.into())?;
    let shot = Shot::of(stage.scene(), [1280, 720].into());
    let settings = Settings { filter: Filter::Pcss(Default::default()), ..Settings::default() };

    let mut encoder = device.create_command_encoder(&Default::default());
    let picture =
        draw_frame(&mut Commands::new(&gpu, &mut encoder), &mut stage, &shot, Some(&settings), &Look::default())?;
    queue.submit([encoder.finish()]);

    // `picture.raw` is a `wgpu::Texture` of sRGB values, which a program of your own could show instead.
    gpu.read_picture(&picture)?.save("shadows.png")?;
    println!("wrote shadows.png");
    Ok(())
}
