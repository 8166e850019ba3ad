//! What a command may write. It is settled before the slow work, so that none is wasted.

use std::path::Path;

use shadowlab_lab::{Error, Experiment, FileKind, Inputs, Result, is_same_file};
use shadowlab_scene::Scene;

use crate::view::ViewArgs;

impl ViewArgs {
    /// Those of the presets that a command was given that are not built in.
    fn own_presets<'a>(&'a self, file: Option<&'a Path>) -> impl Iterator<Item = &'a Path> {
        let file = file.filter(|file| Experiment::is_preset_file(file));
        file.into_iter().chain(self.preset.iter().map(AsRef::as_ref)).filter(|path| path.is_file())
    }

    /// The presets that a command was given, and all that they and its experiment name.
    pub fn inputs(&self, file: Option<&Path>, experiment: &Experiment) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.note_experiment(experiment);
        self.path.iter().for_each(|path| inputs.note_other(path));
        for path in self.own_presets(file) {
            inputs.note_preset(path);
            // Its filter was read even if a later flag chose another.
            Experiment::load(path).iter().for_each(|preset| inputs.note_experiment(preset));
        }
        inputs
    }

    /// An experiment with the note, side B and presentation of the user's own files, which a `--preset` displaces.
    pub fn with_own_notes(&self, file: Option<&Path>, experiment: Experiment) -> Result<Experiment> {
        let own = self.own_presets(file).map(Experiment::load).collect::<Result<Vec<_>>>()?;
        let own_note = own.iter().map(|own| own.about.clone()).find(|about| !about.is_empty());
        Ok(Experiment {
            about: own_note.unwrap_or(experiment.about),
            versus: own.iter().find_map(|own| own.versus.clone()).or(experiment.versus),
            presentation: experiment.presentation.or(own.iter().find_map(|own| own.presentation)),
            ..experiment
        })
    }

    /// The user's own preset that an output is to replace, if there is one.
    pub fn replaced_preset(&self, file: &Path, out: &Path) -> Result<Option<Experiment>> {
        self.own_presets(Some(file)).find(|own| is_same_file(own, out)).map(Experiment::load).transpose()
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
