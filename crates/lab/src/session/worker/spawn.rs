//! Running something beside the frames: on a thread or, in a page, which has none, between them.

#[cfg(not(target_family = "wasm"))]
pub use on_a_thread::spawn;
#[cfg(target_family = "wasm")]
pub use on_the_page::spawn;

/// Waits for the work to end, where that can be done.
pub type Join = Box<dyn FnOnce()>;

#[cfg(not(target_family = "wasm"))]
mod on_a_thread {
    pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) -> super::Join {
        let thread = std::thread::spawn(move || pollster::block_on(work()));
        Box::new(move || _ = thread.join())
    }
}

#[cfg(target_family = "wasm")]
mod on_the_page {
    /// Work holds up the page until it awaits something, so first the frame that tells of it is shown.
    const DELAY_MS: u32 = 50;

    pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) -> super::Join {
        wasm_bindgen_futures::spawn_local(async {
            gloo_timers::future::TimeoutFuture::new(DELAY_MS).await;
            work().await;
        });
        Box::new(|| {})
    }
}
