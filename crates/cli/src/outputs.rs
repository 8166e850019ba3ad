//! What a command may write. It is settled before the slow work, so that none is wasted.

use std::path::Path;

use shadowlab_lab::{Error, Experiment, FileKind, Inputs, Result, is_same_file};
use shadowlab_scene::Scene;

use crate::view::ViewArgs;

impl ViewArgs {
    /// The presets that a command was given, and all that they and its experiment name.
    pub fn inputs(&self, file: Option<&Path>, experiment: &Experiment) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.note_experiment(experiment);
        let file = file.filter(|file| Experiment::is_preset_file(file));
        for path in file.into_iter().chain(self.preset.iter().map(AsRef::as_ref)).filter(|path| path.is_file()) {
            inputs.note_preset(path);
            // Its filter was read even if a later flag chose another.
            Experiment::load(path).iter().for_each(|preset| inputs.note_experiment(preset));
        }
        inputs
    }

    /// Refuses outputs that cannot be written, or that would replace an input or each other.
    pub fn check_outputs(
        &self,
        file: Option<&Path>,
        experiment: &Experiment,
        scene: &Scene,
        outputs: &[(&Path, FileKind)],
    ) -> Result<()> {
        let mut inputs = self.inputs(file, experiment);
        inputs.note_scene(scene);
        for (index, &(path, kind)) in outputs.iter().enumerate() {
            check_name(path, kind)?;
            inputs.check(path, kind)?;
            if outputs[..index].iter().any(|(earlier, _)| is_same_file(earlier, path)) {
                return Err(Error::Request(format!("{}: two outputs cannot be one file", path.display())));
            }
        }
        Ok(())
    }
}

/// A name of another kind may be a slip that would overwrite something else.
fn check_name(path: &Path, kind: FileKind) -> Result<()> {
    let extension = kind.extension();
    if path.extension().is_some_and(|given| !given.eq_ignore_ascii_case(extension)) {
        return Err(Error::Request(format!("{}: the name should end in .{extension}", path.display())));
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(_) => Err(Error::file(path, "its folder does not exist")),
        None => Ok(()),
    }
}
