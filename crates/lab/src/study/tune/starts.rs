//! Where the tuner starts from besides the user's settings. Bias, fit and resolution often gain only together, so
//! moving one at a time would never get there.

use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::Seen;
use shadowlab_renderer::projection::SunMap;
use shadowlab_settings::{entries, set};

use crate::Result;
use crate::study::Study;
use crate::study::scope::{Scope, with_maps_scaled};

/// The sides of the maps that an engine is started with, as multiples of the user's.
const MAP_SCALES: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// The last few pixels before a horizon can take most of a map, so a start may leave them out.
const SHARES_IN_VIEW: [f64; 2] = [1.0, 0.95];

impl Study<'_> {
    /// Rounds of starts, each dearer than the one before.
    pub(super) async fn starts(&self, start: &Settings, scope: &Scope) -> Result<Vec<Vec<Settings>>> {
        let mut rounds = match start.is_general() || scope.any_filter {
            true => vec![vec![usual_start(start, scope)]],
            false => self.engine_starts(start, scope).await?,
        };
        let kept: Vec<_> = entries(start).into_iter().filter(|entry| scope.is_kept(&entry.path)).collect();
        for settings in rounds.iter_mut().flatten() {
            kept.iter().try_for_each(|entry| set(settings, &entry.path, &entry.text))?;
        }
        Ok(rounds)
    }

    /// For each size of map: distances and biases that suit the views, with penumbras and without.
    async fn engine_starts(&self, start: &Settings, scope: &Scope) -> Result<Vec<Vec<Settings>>> {
        let mut seen = Seen::new(self.bench.stage().bounds());
        for view in &self.views {
            seen.add(&self.bench.gpu, &view.surface).await?;
        }
        let Some(lights) = self.views.first().map(|view| &view.surface.shot.lights) else { return Ok(Vec::new()) };

        let round = |scale: f64| {
            let scaled = with_maps_scaled(start, scale, |entry| scope.is_open(entry));
            let mut engines =
                SHARES_IN_VIEW.map(|share| scaled.engine.suited_to(lights, &seen.nearest(share))).to_vec();
            engines.push(engines[0].with_sizes_of(lights));
            engines.into_iter().map(|engine| Settings { engine, ..start.clone() }).collect()
        };
        Ok(MAP_SCALES.map(round).into())
    }
}

/// The default bias, projection and map.
fn usual_start(start: &Settings, scope: &Scope) -> Settings {
    let Settings { engine, filter, bias, projection, map, .. } = Settings::default();
    let filter = if scope.any_filter { filter } else { start.filter.clone() };
    let map = SunMap { distance: start.map.distance, ..map };
    Settings { engine, filter, bias, projection, map, ..start.clone() }
}
