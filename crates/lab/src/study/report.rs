//! One HTML page that needs nothing beside it: table, plot, pictures and crops. `maud` escapes every name in it.

use base64::Engine;
use glam::UVec2;
use image::{DynamicImage, GenericImageView, GrayImage};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use shadowlab_renderer::{Settings, Shot};

use super::plot::{against_time, over_time};
use super::{InMotion, InView, Study, Trial};
use crate::units::{fine_percent_if, mebibytes, milliseconds, percent};
use crate::{Cause, Error, Experiment, Progress, Result, Show, png_bytes};

/// Past this many trials, only some along the Pareto front get pictures.
const MOST_PICTURED: usize = 8;
const MOST_VIEWS_PICTURED: usize = 5;
const CROP: UVec2 = UVec2::new(160, 120);

fn figure(caption: &str, kind: &str, bytes: &[u8]) -> Markup {
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    html! { figure { img alt=(caption) src={ "data:image/" (kind) ";base64," (data) }; figcaption { (caption) } } }
}

fn whole(caption: &str, picture: &DynamicImage) -> Result<Markup> {
    let mut bytes = Vec::new();
    let encoded = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 88).encode_image(&picture.to_rgb8());
    encoded.map_err(|cause| Error::Request(cause.to_string()))?;
    Ok(figure(caption, "jpeg", &bytes))
}

/// Crops are lossless, since single pixels are the point of them.
fn crops(picture: &DynamicImage, corners: &[UVec2]) -> Result<Markup> {
    let crop = |corner: &UVec2| {
        let bytes = png_bytes(&picture.crop_imm(corner.x, corner.y, CROP.x, CROP.y))?;
        Ok(figure(&format!("at {}, {}", corner.x, corner.y), "png", &bytes))
    };
    let figures = corners.iter().map(crop).collect::<Result<Vec<_>>>()?;
    Ok(html! { .crops { @for figure in figures { (figure) } } })
}

/// The corners of the four crops in which some pictures differ most from the true one.
fn worst_places(truth: &GrayImage, pictures: &[GrayImage]) -> Vec<UVec2> {
    let size = UVec2::from(truth.dimensions());
    let grid = (size / CROP).max(UVec2::ONE);
    let mut corners: Vec<_> =
        (0..grid.element_product()).map(|at| UVec2::new(at % grid.x, at / grid.x) * CROP).collect();
    corners.sort_by_cached_key(|corner| {
        let crop = truth.view(corner.x, corner.y, CROP.x.min(size.x), CROP.y.min(size.y));
        let off = |(x, y, true_grey): (u32, u32, image::Luma<u8>)| {
            pictures
                .iter()
                .map(move |picture| u64::from(picture[(corner.x + x, corner.y + y)][0].abs_diff(true_grey[0])))
        };
        std::cmp::Reverse(crop.pixels().flat_map(off).sum::<u64>())
    });
    corners.truncate(4);
    corners
}

fn colour(cause: Cause) -> String {
    let [red, green, blue] = cause.colour();
    format!("background:rgb({red},{green},{blue})")
}

fn table(trials: &[Trial]) -> Markup {
    let worst = trials.iter().map(|trial| trial.score.error).fold(1e-9, f64::max);
    let is_detailed = trials.iter().any(|trial| trial.flip.is_some());
    let has_views = trials.iter().any(|trial| trial.views.len() > 1);
    let is_along = trials.iter().any(|trial| trial.motion.is_some());
    let has_several_lights = trials.iter().any(|trial| trial.score.plain.is_some());
    let occurs =
        |cause: &Cause| trials.iter().any(|trial| trial.score.causes.unwrap_or_default().ranked().contains(cause));
    html! {
        table {
            tr {
                th { "#" } th.name { "Settings" } th { "Error" } @if has_several_lights { th { "Plain error" } }
                @if has_views { th { "In each view" } }
                @if is_along { th { "Flicker" } th { "Pop" } th { "In frame" } } @else { th.name { "By cause" } }
                th { "Too dark" } th { "Too light" }
                @if is_detailed { th { "FLIP" } th { "Shimmer" } }
                th { "Time" } @if is_along { th { "At worst" } } th { "Memory" }
            }
            @for (row, Trial { label, score, time, memory_bytes, flip, shimmer, pareto, views, motion, .. }) in (1..).zip(trials) {
                tr.best[*pareto] {
                    td { (row) } td.name { (label) } td { (percent(score.error)) }
                    @if has_several_lights { td { (percent(score.unweighted().error)) } }
                    @if has_views { td { (views.iter().map(InView::error_text).collect::<Vec<_>>().join(", ")) } }
                    @let causes = score.causes.unwrap_or_default();
                    @if let Some(InMotion { flicker, pop, worst_frame, .. }) = motion {
                        td { (fine_percent_if(*flicker)) } td { (fine_percent_if(*pop)) }
                        td { @if let Some(frame) = worst_frame { (frame) } }
                    } @else {
                        td { .causes { @for cause in causes.ranked() {
                            span title={ (cause.label()) ": " (percent(causes.of(cause))) }
                                style={ (colour(cause)) ";width:" (format!("{:.1}", 100.0 * causes.of(cause) / worst)) "%" } {}
                        } } }
                    }
                    td { (percent(score.too_dark)) } td { (percent(score.too_light)) }
                    @if is_detailed {
                        td { (flip.map(|flip| format!("{flip:.4}")).unwrap_or_default()) }
                        td { (shimmer.map(|shimmer| format!("{shimmer:.3} %")).unwrap_or_default()) }
                    }
                    td { (time) } @if let Some(motion) = motion { td { (milliseconds(motion.worst_shadow_ms)) } }
                    td { (mebibytes(*memory_bytes)) }
                }
            }
        }
        p.legend.quiet { @for cause in Cause::ALL.into_iter().filter(occurs) { span title=(cause.help()) { span.swatch style=(colour(cause)) {} (cause.label()) } " " } }
        @if has_several_lights {
            p.quiet {
                "Each light counts by what it adds to the picture. In the plain error, all count alike."
                @if trials.iter().any(|trial| trial.score.remark_on_causes().is_some()) {
                    " Causes are looked for only in the lights that hold most error, so their bars are shorter than the error."
                }
            }
        }
    }
}

/// A report is sent to others, so it gives a filter's file by name and not by where it is on this machine.
fn as_preset(settings: &Settings) -> Result<String> {
    let mut experiment = Experiment { settings: settings.clone(), ..Experiment::default() };
    experiment.custom_filters().for_each(|custom| custom.file = custom.file.file_name().unwrap_or_default().into());
    experiment.to_ron()
}

/// What only a path has: how its figures are meant, and plots of them over it.
fn along_the_path(motion: &InMotion, trials: &[(usize, &Trial)]) -> Markup {
    html! {
        p.quiet {
            "The figures are along the path “" (motion.route_name()) "”, at " (motion.frames_each_second) " frames a second \
             and a sample of each frame's pixels. Flicker is how much more a shadow changed since the frame before than the \
             truth did, and pop is that of the worst frame. In choosing the rows in bold, flicker counts "
            (Trial::WEIGHT_OF_FLICKER) " times as much as error."
        }
        @if !motion.frames.is_empty() {
            h2 { "Along the path" }
            (over_time(trials))
        }
    }
}

impl Study<'_> {
    fn pictured_shots(&self, trial: &Trial, frame: u32) -> Result<Vec<Shot>> {
        trial
            .motion
            .as_ref()
            .map_or_else(|| Ok(trial.shots.clone()), |it| Ok(vec![it.shot_of_frame(self.bench, frame)?]))
    }

    /// A trial's shaded picture in one view and, for the first, its errors. It may have a camera or lights of its own.
    /// Along a path, they are of a frame, and of its flicker.
    async fn pictures(
        &mut self,
        trial: &Trial,
        index: usize,
        frame: u32,
    ) -> Result<(DynamicImage, Option<DynamicImage>)> {
        self.look_at(&self.pictured_shots(trial, frame)?, Progress::IGNORED).await?;
        let last = self.views.len() - 1;
        let (view, look) = (&mut self.views[index.min(last)], &self.experiment.staging.look);
        let (mut drawn, faults) = match &trial.motion {
            Some(motion) => (motion.draw_frame(self.bench, frame).await?, Show::Flicker),
            None => (self.bench.draw(view, &trial.settings).await?, Show::Error),
        };
        let lit = self.bench.picture(view, &drawn, Show::Lit, look, 0).await?;
        if index > 0 {
            return Ok((lit, None));
        }
        Ok((lit, Some(self.bench.finished_picture(view, &mut drawn, faults, look, 0, Progress::IGNORED).await?)))
    }

    /// One of the saved views: its truth, and each trial with the error that it has there.
    async fn other_view(&mut self, index: usize, shots: &[Shot], trials: &[(usize, &Trial)]) -> Result<Markup> {
        self.look_at(shots, Progress::IGNORED).await?;
        let (view, look) = (&self.views[index], &self.experiment.staging.look);
        let mut figures = vec![whole("Ray-traced truth", &self.bench.lit(view, view.truth()?, look).await?.into())?];
        for (row, trial) in trials {
            let error = trial.views.get(index).map(InView::error_text).unwrap_or_default();
            figures.push(whole(&format!("{row}. {}: {error}", trial.label), &self.pictures(trial, index, 0).await?.0)?);
        }
        Ok(html! { h2 { "View " (index + 1) } .pair { @for figure in figures { (figure) } } })
    }

    pub async fn report(&mut self, trials: &[Trial], notes: &[String]) -> Result<String> {
        let worthy: Vec<_> =
            (1..).zip(trials).filter(|(_, trial)| trials.len() <= MOST_PICTURED || trial.pareto).collect();
        let worthy: Vec<_> = worthy.iter().step_by(worthy.len().div_ceil(MOST_PICTURED).max(1)).copied().collect();
        // The truth that is pictured is the first trial's.
        let motion = trials.first().and_then(|first| first.motion.as_ref());
        let frame = motion.and_then(|motion| motion.worst_frame).unwrap_or(0);
        let shots = trials.first().map_or_else(|| self.shots(&self.experiment), |it| self.pictured_shots(it, frame))?;
        let mut other_views = Vec::new();
        for index in 1..shots.len().min(MOST_VIEWS_PICTURED) {
            other_views.push(self.other_view(index, &shots, &worthy).await?);
        }

        let mut pictured = Vec::new();
        for &(row, trial) in &worthy {
            let (lit, errors) = self.pictures(trial, 0, frame).await?;
            pictured.push((row, trial, lit, errors.unwrap_or_default()));
        }
        self.look_at(&shots, Progress::IGNORED).await?;
        let (view, look) = (&self.views[0], &self.experiment.staging.look);
        let truth = DynamicImage::from(self.bench.lit(view, view.truth()?, look).await?);
        let visibility = view.truth()?.read_image(&self.bench.gpu, 0).await?;
        let corners =
            worst_places(&truth.to_luma8(), &pictured.iter().map(|(.., lit, _)| lit.to_luma8()).collect::<Vec<_>>());

        let (scene, size) = (&self.bench.stage().scene().name, view.surface.size());
        let subject = self.experiment.export_subject(Some(self.bench.stage().scene()), view.surface.shot.clone());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { "Shadows in " (scene) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { "Shadows in " (scene) }
                    p.quiet {
                        (size.x) " × " (size.y) ", "
                        @if motion.is_some() { "along a path" } @else if self.views.len() == 1 { "1 view" } @else { (self.views.len()) " views" }
                        ", on " (self.bench.gpu.name()) ". Made by shadowlab " (env!("CARGO_PKG_VERSION")) "."
                    }
                    @for note in notes { p.note { (note) } }
                    (table(trials))
                    p.quiet {
                        "Error is the mean difference from ray-traced visibility, in percent of full light, over the \
                         surfaces that face the light. Every row that is less wrong than one in bold is also slower, by \
                         more than noise. Three frames in four were within the ± of a time."
                    }
                    @if let Some(motion) = motion { (along_the_path(motion, &worthy)) }
                    h2 { @if motion.is_some() { "Error and flicker against time" } @else { "Error against time" } }
                    (against_time(trials))
                    h2 {
                        @if motion.is_some() { "Frame " (frame) ", where the first row flickers most" }
                        @else if self.views.len() == 1 { "Pictures" } @else { "View 1" }
                    }
                    h3 { "Ray-traced truth" }
                    .pair { (whole("Shaded", &truth)?) (whole("Visibility", &visibility.into())?) }
                    (crops(&truth, &corners)?)
                    @for (row, trial, lit, errors) in &pictured {
                        h3 { (row) ". " (trial.label) }
                        .pair { (whole("Shaded", lit)?) (whole(if motion.is_some() { "Flicker" } else { "Error by cause" }, errors)?) }
                        (crops(lit, &corners)?)
                        details {
                            summary { "As a preset" }
                            pre { (as_preset(&trial.settings)?) }
                        }
                        @if let Some(code) = trial.settings.export(&subject) {
                            details { summary { "As code for " (trial.settings.title()) } pre { (code) } }
                        }
                    }
                    @for view in other_views { (view) }
                }
            }
        };
        Ok(page.into_string())
    }
}
