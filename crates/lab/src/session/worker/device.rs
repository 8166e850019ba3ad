//! The GPU and the scene on it. Both are made again at their next use after the device has been lost.

use std::sync::Arc;

use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::Scene;

use super::messages::{Outbox, Reply};
use crate::live::{Delivery, Live};
use crate::session::platform::OpenGpu;
use crate::{Error, Result, Workbench};

pub struct Device {
    open_gpu: OpenGpu,
    outbox: Outbox,
    gpu: Option<(Gpu, Delivery)>,
    scene: Option<Arc<Scene>>,
    /// That scene on that GPU.
    live: Option<Live>,
}

pub fn is_loss(error: &Error) -> bool {
    matches!(error, Error::Render(shadowlab_renderer::Error::Lost(_)))
}

impl Device {
    pub fn new(open_gpu: OpenGpu, outbox: Outbox) -> Self {
        Self { open_gpu, outbox, gpu: None, scene: None, live: None }
    }

    pub async fn open(&mut self) -> Result<(Gpu, Delivery)> {
        if let Some(opened) = &self.gpu {
            return Ok(opened.clone());
        }
        let (gpu, delivery) = (self.open_gpu)().await?;
        self.outbox.send(Reply::Adapter(gpu.name()));
        Ok(self.gpu.insert((gpu, delivery)).clone())
    }

    pub fn is_lost(&self) -> bool {
        self.gpu.as_ref().is_some_and(|(gpu, _)| gpu.is_lost())
    }

    pub fn has(&self, scene: &Arc<Scene>) -> bool {
        self.scene.as_ref().is_some_and(|own| Arc::ptr_eq(own, scene))
    }

    /// It tries again, once, on a new device if the old one turns out to be lost. If it fails, the old scene stays.
    pub async fn upload(&mut self, scene: &Arc<Scene>) -> Result<()> {
        match self.set_up(scene.clone()).await.map(drop) {
            Err(error) if is_loss(&error) => {
                self.discard();
                self.set_up(scene.clone()).await.map(drop)
            }
            outcome => outcome,
        }
    }

    pub async fn live(&mut self) -> Result<&mut Live> {
        if self.is_lost() {
            return Err(shadowlab_renderer::Error::Lost("it was reset".into()).into());
        }
        match self.live.take() {
            Some(live) => Ok(self.live.insert(live)),
            None => self.set_up(self.scene.clone().ok_or(Error::Cancelled)?).await,
        }
    }

    /// Lets go of a device that has been lost.
    pub fn discard(&mut self) {
        (self.gpu, self.live) = (None, None);
    }

    async fn set_up(&mut self, scene: Arc<Scene>) -> Result<&mut Live> {
        let (gpu, delivery) = self.open().await?;
        let live = Live::new(Workbench::new(gpu, scene.clone()).await?, delivery);
        self.scene = Some(scene);
        Ok(self.live.insert(live))
    }
}
