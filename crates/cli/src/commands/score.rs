//! `score`.

use std::path::Path;

use serde::Serialize;
use shadowlab_lab::units::percent;
use shadowlab_lab::{Error, ForeignPicture, ForeignScore, Result, Score};
use shadowlab_scene::Disk;

use super::to_json;
use crate::args::Subject;
use crate::progress::with_bar;
use crate::say;

pub async fn score(
    Subject { file, view, .. }: &Subject,
    image: &Path,
    light: Option<&str>,
    json: bool,
) -> Result<String> {
    #[derive(Serialize)]
    struct Written {
        #[serde(flatten)]
        score: Score,
        warnings: Vec<String>,
    }
    if view.path.is_some() {
        return Err(Error::Request("one picture has no path; give its camera, and its moment with --time".into()));
    }
    let (picture, mut experiment) = (ForeignPicture::read(&Disk, image)?, view.experiment(Some(file))?);
    picture.check_size(*experiment.frame.get_or_insert(picture.size()))?;
    let mut bench = view.workbench(&mut experiment).await?;
    let mut shot = bench.shot(&experiment, picture.size());
    let chosen = light.map_or(Ok(0), |light| bench.light_called(&experiment, light))?;
    if light.is_none() && shot.lights.len() > 1 {
        say::warning(format!("it is scored as the shadow of `{}`; --light names another", shot.lights[0].name));
    }
    // The others need not be traced.
    shot.lights = shot.lights.into_iter().skip(chosen).take(1).collect();
    let mut seen = bench.look(&shot).await?;
    with_bar("Tracing", async |progress| bench.converge(&mut seen, progress).await).await?;
    let ForeignScore { score, doubt } = bench.score_foreign(&seen, &picture, 0).await?;
    doubt.iter().for_each(say::warning);
    if json {
        return to_json(&Written { score, warnings: doubt.into_iter().collect() });
    }
    let [error, dark, light, flipped] = [score.error, score.too_dark, score.too_light, score.flipped].map(percent);
    Ok(format!(
        "error {error}: {dark} too dark, and {light} too light\n{flipped} of the scored pixels are off by more than a half\n"
    ))
}
