//! Planning: which part of the world each layer of a map shows. It is done in `f64` by pure functions, except for a fit
//! to the visible samples, which the GPU makes.

mod context;
mod fit;
mod frustum;
mod lamp;
mod plan;
mod samples;
mod settings;
mod splits;
mod sun;

pub(crate) use context::PlanContext;
pub(crate) use fit::light_axes;
pub use frustum::Slice;
pub(crate) use lamp::{cube, plan_lamp};
pub use plan::Layout;
pub(crate) use plan::{Plan, Views};
pub(crate) use samples::Fit;
pub use settings::*;
pub(crate) use sun::plan_sun;

pub use crate::stage::{MAX_LAYERS, MapView};
