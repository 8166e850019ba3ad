//! The lights that exported code must set up by name, since they differ from the rest of their kind.

use std::collections::HashMap;

use shadowlab_scene::{Emitter, Light};
use shadowlab_settings::Choice;

use super::Engine;
use super::export::{Notes, quoted};
use crate::{Overrides, Settings};

#[derive(Debug, Clone)]
pub struct LightInFile {
    pub light: Light,
    /// What an engine calls it. A file may give one name to several lights, or none.
    pub node: Option<String>,
}

/// Lights of one kind that have the same overrides.
pub(crate) struct LightGroup<'a> {
    pub kind: Emitter,
    pub nodes: Vec<&'a str>,
    /// `None` if they cast no shadow.
    pub engine: Option<Engine>,
}

impl<'a> LightGroup<'a> {
    /// Overrides that no name can carry go into the notes.
    pub(super) fn all(settings: &Settings, lights: &'a [LightInFile], notes: &mut Notes) -> Vec<Self> {
        let usual = Some(settings.engine.clone());
        let engine_of =
            |light: &Light| settings.lights.casts(light.name).then(|| settings.of_light(light.name).engine.clone());
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        for LightInFile { light, node } in lights {
            namesakes.entry((node.as_deref(), light.emitter.selected())).or_default().push(engine_of(light));
        }
        let mut groups = Vec::<Self>::new();
        for LightInFile { light, node } in lights {
            let engine = engine_of(light);
            if engine == usual {
                continue;
            }
            let is_picked_out =
                |node: &&str| namesakes[&(Some(*node), light.emitter.selected())].iter().all(|other| *other == engine);
            let Some(node) = node.as_deref().filter(is_picked_out) else {
                let own = settings.lights.of(light.name).into_iter().flat_map(Overrides::iter);
                let own: Vec<_> = own.map(|(path, text)| quoted(&format!("{path}={text}"))).collect();
                let name = quoted(light.name.as_str());
                notes.leave_out(
                    true,
                    format!("No name in the file picks out the light {name}, which has {}.", own.join(", ")),
                );
                continue;
            };
            match groups.iter_mut().find(|group| group.is_of(&light.emitter) && group.engine == engine) {
                Some(group) if group.nodes.contains(&node) => {}
                Some(group) => group.nodes.push(node),
                None => groups.push(Self { kind: light.emitter, nodes: vec![node], engine }),
            }
        }
        let unknown =
            settings.lights.iter().filter(|(name, _)| !lights.iter().any(|it| it.light.name.is(name.as_str())));
        let unknown: Vec<_> = unknown.map(|(name, _)| quoted(name.as_str())).collect();
        notes.leave_out(
            !unknown.is_empty(),
            format!("The overrides of lights that were not found: {}.", unknown.join(", ")),
        );
        groups
    }

    pub(super) fn is_of(&self, kind: &Emitter) -> bool {
        self.kind.selected() == kind.selected()
    }

    /// Its names, as the items of a list.
    pub(super) fn names(&self, quoted: impl Fn(&str) -> String) -> Vec<String> {
        self.nodes.iter().map(|node| quoted(node)).collect()
    }
}
