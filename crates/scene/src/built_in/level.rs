//! A town of square tiles, each a crossroads with a quarter of a block in every corner. What stands on a tile depends
//! only on where the tile is, so a larger town is the same town with more round it.

use glam::{IVec2, Quat, Vec3};

use super::view;
use crate::procedural::noise::Random;
use crate::procedural::plants::{GREEN, Nursery};
use crate::procedural::{around, linear, spaced, textures};
use crate::{Builder, Bulb, Emitter, Light, LightName, Mesh, Model, Sun};

const TILE: f32 = 52.0;
const HALF_ROAD: f32 = 4.5;
const KERB: f32 = 0.14;
/// The height of a storey, and the width of a bay.
const BAY: f32 = 3.2;

struct Kit {
    ground: Model,
    houses: [Model; 5],
    tower: Model,
    tree: Model,
    lamp: Model,
}

/// `SIDE` tiles each way.
pub fn fill<const SIDE: i32>(builder: &mut Builder) {
    build_town(builder, SIDE);
    builder.camera(view([1.5, 2.8, 2.0], [-0.5, 3.4, -23.0], 55.0)).light(Sun::default().placed_at(-64.0, 44.0));
}

/// With the `LIT` street lamps that are nearest the middle switched on.
pub fn fill_at_night<const LIT: usize>(builder: &mut Builder) {
    let mut places = build_town(builder, 9);
    places.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    for (number, place) in (1..).zip(places).take(LIT) {
        let bulb = Bulb { position: place.as_dvec3(), radius: 0.1, range: 24.0, ..Bulb::default() };
        let (name, colour) = (LightName::new(&format!("Street lamp {number}")), linear(0xffdcae).as_dvec3());
        builder.light(Light { name, colour, ..Emitter::Point(bulb).into() });
    }
    builder.camera(view([2.5, 6.5, 22.0], [-0.5, 1.0, -12.0], 55.0));
}

/// It returns where the bulb of each street lamp is.
fn build_town(builder: &mut Builder, side: i32) -> Vec<Vec3> {
    let (kit, mut bulbs) = (Kit::new(builder), Vec::new());
    let span = -(side / 2)..side - side / 2;
    for z in span.clone() {
        for x in span.clone() {
            kit.place_tile(builder, IVec2::new(x, z), &mut bulbs);
        }
    }
    bulbs
}

impl Kit {
    fn new(builder: &mut Builder) -> Self {
        let [plain, facade] = [builder.paint(0xffffff), builder.textured(0xffffff, textures::facade())];
        let paving = builder.textured(0xe2dcd0, textures::paving());
        let houses = [(2, 0xf0d2a8), (3, 0xecc0a8), (3, 0xf2ead8), (4, 0xb8cfd0), (5, 0xecd9b8)];
        let tree = Nursery::new(builder).round_tree(140, GREEN);
        let lamp = [
            Mesh::lathe(&[[0.08, 0.0], [0.04, 5.5]], 6),
            Mesh::cuboid([-1.3, 5.46, -0.03], [0.06, 5.52, 0.03]),
            Mesh::cuboid([-1.6, 5.4, -0.12], [-1.0, 5.54, 0.12]),
        ];
        Self {
            ground: builder.model(ground(plain, paving)),
            houses: houses.map(|(storeys, colour)| builder.model(building(storeys, colour, plain, facade))),
            tower: builder.model(building(17, 0xdde2e8, plain, facade)),
            tree: builder.model(tree),
            lamp: builder.model([Mesh::joined(lamp).coloured(0x4c565c).of(plain)]),
        }
    }

    fn place_tile(&self, builder: &mut Builder, tile: IVec2, bulbs: &mut Vec<Vec3>) {
        let mut random = Random::at(tile);
        let centre = Vec3::new(tile.x as f32, 0.0, tile.y as f32) * TILE;
        builder.stand(&self.ground, centre, 0.0, 1.0);
        let has_tower = (tile.x + 3 * tile.y).rem_euclid(7) == 1;
        for (corner, degrees) in around(4).enumerate() {
            let at = |x, z| centre + Quat::from_rotation_y(degrees.to_radians()) * Vec3::new(x, KERB - 0.02, z);
            let building = if has_tower && corner == 1 { &self.tower } else { random.choose(&self.houses) };
            builder.stand(building, at(17.0, 17.0), degrees, 1.0);
            builder.stand(&self.lamp, at(5.1, 11.0), degrees, 1.0);
            bulbs.push(at(3.8, 11.0) + Vec3::Y * 5.2);
            for spot in [at(6.0, 19.0), at(19.0, 6.0)] {
                builder.stand(&self.tree, spot, random.degrees(), random.between(0.85, 1.15));
            }
        }
    }
}

fn ground(plain: usize, paving: usize) -> Vec<Mesh> {
    let stripes = spaced(-3.5, 3.5, 8).map(|x| Mesh::plane(0.5, 2.4).moved([x, 0.01, 6.6]));
    let dashes = spaced(11.0, 23.0, 3).map(|z| Mesh::plane(0.14, 2.6).moved([0.0, 0.01, z]));
    let markings = Mesh::joined(stripes.chain(dashes)).coloured(0xe8e6e0).of(plain);
    let pavement = Mesh::cuboid([HALF_ROAD, -0.1, HALF_ROAD], [TILE / 2.0, KERB, TILE / 2.0]).of(paving);
    let corners =
        around(4).flat_map(|degrees| [&markings, &pavement].map(|part| part.clone().turned(Vec3::Y, degrees)));
    let road = Mesh::plane(TILE, TILE).coloured(0xa6a6a8).of(plain);
    corners.chain([road]).map(|part| part.box_mapped(TILE / 10.0)).collect()
}

/// Five bays square, with balconies on the two sides that face the streets.
fn building(storeys: u32, colour: u32, plain: usize, facade: usize) -> [Mesh; 2] {
    let (width, height) = (5.0 * BAY, storeys as f32 * BAY);
    let walls =
        Mesh::cuboid(Vec3::ZERO, [width, height, width]).box_mapped(BAY).moved([-width / 2.0, 0.0, -width / 2.0]);
    let mut trim = vec![
        Mesh::block(width + 0.9, 0.4, width + 0.9).moved(Vec3::Y * (height - 0.1)),
        Mesh::block(4.0, 2.4, 3.0).moved([2.0, height, -3.0]),
        Mesh::lathe(&[[0.06, 0.0], [0.02, 5.0]], 4).moved([-5.0, height, -5.0]),
    ];
    for floor in (1..storeys).map(|storey| storey as f32 * BAY) {
        trim.push(Mesh::block(width + 0.24, 0.16, width + 0.24).moved(Vec3::Y * floor));
        for along in [-BAY, BAY] {
            let balcony = Mesh::block(2.2, 0.95, 1.1).moved([along, floor - 0.04, -width / 2.0 - 0.5]);
            trim.extend([balcony.clone().turned(Vec3::Y, 90.0), balcony]);
        }
    }
    [walls.coloured(colour).of(facade), Mesh::joined(trim).coloured(0xeeeae2).of(plain)]
}
