//! The second of the two passes: from a map to one slot of a mask.

use bytemuck::{Pod, Zeroable};
use shadowlab_settings::settings;

use super::{ShadowMap, lattice};
use crate::gpu::{Commands, Program, Workgroups};
use crate::surface::{Mask, MaskPlace, Surface};

#[settings]
#[derive(Copy)]
pub enum Contact {
    /// The map alone.
    Off,
    /// A short march towards the light through the camera's depth. It finds only casters that are on the screen.
    ScreenSpace(ContactMarch),
}

#[settings]
#[derive(Copy)]
pub struct ContactMarch {
    /// How far the march goes, as a share of the picture's height.
    #[setting(default = 0.015, range = 0.001..=0.25, scale = Logarithmic, unit = Times)]
    pub length: f64,
    /// The places along it that are tested.
    #[setting(default = 12, range = 1..=64)]
    pub steps: u32,
    /// How deep things are taken to be behind what the camera sees of them, as a share of the length.
    #[setting(default = 0.3, range = 0.01..=4.0, scale = Logarithmic, unit = Times)]
    pub thickness: f64,
}

/// `LookUp` in `passes/visibility.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct LookUp {
    contact_steps: u32,
    contact_reach: f32,
    contact_thickness: f32,
    padding: u32,
    place: MaskPlace,
    first_listed: u32,
    middle_padding: u32,
    end_padding: [u32; 2],
}

impl LookUp {
    pub fn listed_from(self, first_listed: u32) -> Self {
        Self { first_listed, ..self }
    }

    pub fn new(contact: Contact, surface: &Surface, place: MaskPlace) -> Self {
        let plain = Self { place, ..Self::default() };
        let Contact::ScreenSpace(march) = contact else { return plain };
        let reach = march.length * f64::from(surface.size().y);
        Self {
            contact_steps: march.steps,
            contact_reach: reach as f32,
            contact_thickness: (reach * march.thickness) as f32,
            ..plain
        }
    }
}

impl ShadowMap {
    pub(crate) fn look_up(
        &self,
        commands: &mut Commands,
        surface: &Surface,
        contact: Contact,
        mask: &Mask,
        slot: usize,
    ) {
        let place = mask.place(slot);
        if place.is_empty() || self.is_only_traced() {
            return;
        }
        let declare = |program: Program| program.flag("CONTACT", self.casts && contact != Contact::Off);
        let own = [commands.gpu.uniform(&LookUp::new(contact, surface, place)), mask.write()];
        if self.arrangement.has_pyramid {
            lattice::look_up(commands, self, surface, place.region().size, declare, &own);
        } else {
            let (program, map_group) = self.with_filter("passes/visibility.wgsl");
            let groups = [surface.bindings(), map_group, &own];
            commands.compute(&declare(program), "look_up", &groups, Workgroups::covering(place.region().size));
        }
    }
}
