//! The look-up of the lamps in an atlas. Each runs on only the tiles of the picture that it reaches, and all share a pass.

use bytemuck::{Pod, Zeroable, bytes_of};
use wgpu::BufferUsages;

use crate::gpu::{Binding, Commands, Program, Workgroups};
use crate::maps::look_up::LookUp;
use crate::maps::{Contact, ShadowMap};
use crate::surface::{Mask, MaskPlace, Surface, TILE};

/// The stride of the sizes that `passes/list_reached.wgsl` writes.
const SIZE_BYTES: u64 = 16;

/// `Listing` in `passes/list_reached.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Listing {
    place: MaskPlace,
    first_listed: u32,
    padding: u32,
    end_padding: [u32; 2],
}

/// Each lamp comes with its slot of the mask.
pub(crate) fn look_up_lamps<'a>(
    commands: &mut Commands,
    surface: &Surface,
    contact: Contact,
    mask: &Mask,
    lamps: impl Iterator<Item = (usize, &'a ShadowMap)>,
) {
    let gpu = commands.gpu;
    let (mut maps, mut listings, mut words) = (Vec::new(), Vec::new(), 0);
    for (place, map) in lamps.map(|(slot, map)| (mask.place(slot), map)).filter(|(place, _)| !place.is_empty()) {
        maps.push(map);
        listings.push(Listing { place, first_listed: words, ..Listing::zeroed() });
        words += 1 + ((place.region().size + TILE - 1) / TILE).element_product();
    }
    if maps.is_empty() {
        return;
    }
    // The sizes are rounded, so that the pool has these to hand in the next frame.
    let lists = gpu.buffer("tiles reached", 4 * u64::from(words).next_power_of_two(), BufferUsages::STORAGE);
    let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
    let sizes = gpu.buffer("look-up sizes", SIZE_BYTES * maps.len().next_power_of_two() as u64, usage);
    let own = [gpu.upload("listings", &listings, BufferUsages::STORAGE).read(), lists.write(), sizes.write()];
    let (program, each_lamp) = (Program::new("passes/list_reached.wgsl"), Workgroups::numbered(maps.len() as u32));
    commands.compute(&program, "list_reached", &[surface.bindings(), &own], each_lamp);

    let job = |listing: &Listing| LookUp::new(contact, surface, listing.place).listed_from(listing.first_listed);
    let jobs = gpu.uniforms(listings.iter().map(|listing| bytes_of(&job(listing)).to_vec()));
    let (written, lists) = (mask.write(), [lists.read()]);
    let mut waiting: Vec<_> =
        (0..).zip(maps).zip(jobs).map(|((index, map), job)| (index, map, [job, written.clone()])).collect();
    commands.compute_together("look_up", |pass| {
        while let Some((_, first, own)) = waiting.first().cloned() {
            let (program, map_group) = first.with_filter("passes/listed_visibility.wgsl");
            let program = program.flag("CONTACT", contact != Contact::Off);
            let movable = [map_group, &own].map(|group| group.iter().map(Binding::movable).collect::<Vec<_>>());
            pass.set_pipeline(&program, "look_up_listed", &[surface.bindings(), &movable[0], &movable[1], &lists]);
            pass.bind(0, &[surface.bindings()]);
            pass.bind(3, &[&lists]);
            let [of_map, of_job] = movable.map(|group| pass.make_group(&group));
            for (index, map, own) in waiting.extract_if(.., |(_, map, _)| map.is_read_like(first)) {
                pass.bind_moved(1, &of_map, &map.bindings);
                pass.bind_moved(2, &of_job, &own);
                pass.raw.dispatch_workgroups_indirect(&sizes, index * SIZE_BYTES);
            }
        }
    });
}
