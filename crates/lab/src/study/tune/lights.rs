//! The tuner's last stage, which moves the budget from light to light.

use super::Goal;
use super::search::Search;
use crate::study::sharing::{Lever, LightStep, Survey};
use crate::{Result, View};

/// With each, the shares more of what the lights spend that are tried. The trials say which the budget can bear.
const LEVERS: [(Lever, &[f64]); 4] = [
    (Lever::Resolution, &[-0.5, -0.25, 0.0, 0.3, 1.0]),
    (Lever::Resolution, &[-0.4, -0.2, 0.0, 0.3]),
    (Lever::Taps, &[-0.3, 0.0, 0.3]),
    (Lever::Casting, &[-0.03, -0.15]),
];

/// The path that stands for the overrides of all lights.
pub const OF_LIGHTS: &str = "lights";

impl Search<'_, '_> {
    /// Along a path, each light's error is not known.
    pub fn can_share_among_lights(&self) -> bool {
        let has_several = |view: &View| view.lights_in_sight().len() > 1;
        self.study.course.is_none() && !self.scope.is_kept(OF_LIGHTS) && self.study.views.iter().any(has_several)
    }

    pub async fn share_among_lights(&mut self) -> Result<()> {
        self.trial_limit = usize::MAX;
        for (lever, shares) in LEVERS {
            // A shadow is not given up merely to leave some of the budget over.
            if lever == Lever::Casting && self.budget.goal == Goal::LeastError && self.spent(self.best()) <= 1.0 {
                continue;
            }
            let settings = self.best().settings.clone();
            let (mut survey, views) = (Survey::new(&settings, lever), Vec::from_iter(&self.study.views));
            while survey.advance(self.study.bench, &views, &self.scope).await? {
                self.report_progress()?;
            }
            for &more in shares {
                self.attempt(&LightStep::taken(&settings, &survey.deal(more).steps)?, true).await?;
            }
        }
        Ok(())
    }
}
