//! All that a session needs of the machine that it runs on.

use std::pin::Pin;
use std::sync::Arc;

use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::Scene;

use crate::live::Delivery;
use crate::{Result, SceneSource};

/// It gives a device to draw on, and says how pictures get from there to the screen.
pub type OpenGpu = Box<dyn Fn() -> Pin<Box<dyn Future<Output = Result<(Gpu, Delivery)>>>> + Send>;
pub type Wake = Arc<dyn Fn() + Send + Sync>;
/// Its second argument is told what share has been read.
pub type ReadScene = Arc<dyn Fn(&SceneSource, &(dyn Fn(f32) + Sync)) -> Result<SceneFile> + Send + Sync>;

pub struct Platform {
    /// It is called again whenever the device is lost.
    pub open_gpu: OpenGpu,
    pub read_scene: ReadScene,
    /// It is called, from any thread, when there is news for the next frame.
    pub wake: Wake,
}

pub struct SceneFile {
    pub scene: Scene,
    /// Whether it has been saved again since this was last called.
    pub has_changed: Box<dyn Fn() -> bool + Send + Sync>,
}
