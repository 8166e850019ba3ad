//! Scoring the visibility that another renderer drew.

use std::path::{Path, PathBuf};

use glam::UVec2;
use image::imageops::{flip_horizontal, flip_vertical, rotate180};
use image::{ImageBuffer, Luma};
use shadowlab_renderer::Mask;
use shadowlab_scene::Storage;

use super::Score;
use crate::units::percent;
use crate::{Error, Result, View, Workbench};

/// 8192 × 8192 pixels of four 16-bit channels.
const MOST_BYTES: u64 = 512 << 20;

/// Under this [`agreement`], shadows are about where chance would put them.
const LEAST_AGREEMENT: f64 = 0.25;

type Grey = ImageBuffer<Luma<f32>, Vec<f32>>;

/// A picture in linear grey, with white for lit.
pub struct ForeignPicture {
    path: PathBuf,
    grey: Grey,
}

pub struct ForeignScore {
    pub score: Score,
    /// Why the score may mean little.
    pub doubt: Option<String>,
}

/// What may have happened to a picture on its way out of an engine. Each undoes itself.
#[derive(Clone, Copy)]
enum Slip {
    UpsideDown,
    Mirrored,
    HalfTurned,
    Inverted,
}

impl Slip {
    const ALL: [Self; 4] = [Self::UpsideDown, Self::Mirrored, Self::HalfTurned, Self::Inverted];

    fn undone(self, grey: &Grey) -> Grey {
        match self {
            Self::UpsideDown => flip_vertical(grey),
            Self::Mirrored => flip_horizontal(grey),
            Self::HalfTurned => rotate180(grey),
            Self::Inverted => Grey::from_fn(grey.width(), grey.height(), |x, y| [1.0 - grey[(x, y)][0]].into()),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::UpsideDown => "flipped upside down, as rows read back from OpenGL are",
            Self::Mirrored => "flipped from left to right, as a left-handed engine may draw it",
            Self::HalfTurned => "flipped both ways",
            Self::Inverted => "inverted, with white for shadow",
        }
    }
}

/// How well shadows lie on the true ones, whatever their amount: 0 is chance, and 1 as well as that much shadow could
/// (Loevinger's coefficient of homogeneity, 1948). So acne, or a short range, still agrees. It is `None` if either has too
/// little shadow, or too little light, to tell.
fn agreement(score: &Score) -> Option<f64> {
    let truth = score.true_shadow / 100.0;
    let drawn = truth + (score.too_dark - score.too_light) / 100.0;
    let (by_chance, at_best) = (truth * (1.0 - drawn) + drawn * (1.0 - truth), (drawn - truth).abs());
    (by_chance - at_best > 0.005).then(|| (by_chance - score.error / 100.0) / (by_chance - at_best))
}

impl ForeignPicture {
    /// Colours are averaged, and alpha is left out.
    pub fn read(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let bytes = storage.read_start(path, MOST_BYTES + 1).map_err(|cause| Error::file(path, cause))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::file(path, format!("a picture can be at most {} MiB", MOST_BYTES >> 20)));
        }
        let colours = image::load_from_memory(&bytes).map_err(|cause| Error::file(path, cause))?.into_rgb16();
        let mean = |x, y| colours[(x, y)].0.into_iter().map(f32::from).sum::<f32>() / 3.0 / f32::from(u16::MAX);
        Ok(Self {
            path: path.into(),
            grey: Grey::from_fn(colours.width(), colours.height(), |x, y| [mean(x, y)].into()),
        })
    }

    pub fn size(&self) -> UVec2 {
        self.grey.dimensions().into()
    }

    pub fn check_size(&self, frame: UVec2) -> Result<()> {
        let UVec2 { x, y } = self.size();
        let cause = format!("its size is {x}x{y}, and the frame's is {}x{}; give --size {x}x{y}", frame.x, frame.y);
        if self.size() == frame { Ok(()) } else { Err(Error::file(&self.path, cause)) }
    }
}

impl Workbench {
    /// As one light's shadow, against as much of the truth as has been traced. A picture that is plainly flipped or
    /// inverted is refused.
    pub async fn score_foreign(&self, view: &View, picture: &ForeignPicture, light: usize) -> Result<ForeignScore> {
        picture.check_size(view.surface.size())?;
        let score = self.score_grey(view, &picture.grey, light).await?;
        if score.is_empty() {
            return Err(Error::NothingToScore);
        }
        for slip in Slip::ALL {
            let mended = self.score_grey(view, &slip.undone(&picture.grey), light).await?;
            let gain = agreement(&mended).unwrap_or(0.0) - agreement(&score).unwrap_or(0.0);
            if gain > LEAST_AGREEMENT && mended.error < 0.6 * score.error {
                let [is, would_be] = [score.error, mended.error].map(percent);
                let cause = format!("it is {}. Put right, its error would be {would_be}, not {is}", slip.description());
                return Err(Error::file(&picture.path, cause));
            }
        }
        let doubt = agreement(&score).filter(|agreement| *agreement < LEAST_AGREEMENT).map(|_| {
            let cure = "check the camera, the light and the time";
            format!(
                "{} seems to be of another view, since its shadows are not where this one's are; {cure}",
                picture.path.display()
            )
        });
        Ok(ForeignScore { score, doubt })
    }

    async fn score_grey(&self, view: &View, grey: &Grey, light: usize) -> Result<Score> {
        let mask = self.gpu.submit(|commands| -> Result<_> {
            let mask = Mask::new(commands.gpu, &view.surface);
            mask.write_values(commands, light, grey);
            Ok(mask)
        });
        Ok(self.score_mask(view, &mask.await?, None, &[light]).await?[0])
    }
}
