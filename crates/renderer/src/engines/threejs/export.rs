//! The settings as a JavaScript module.

use shadowlab_scene::Emitter;
use shadowlab_settings::Choice;

use super::{Directional, MapType, Shadow, ShadowSide, SunClass, Threejs, maths::LAMP_FAR};
use crate::engines::Engine;
use crate::engines::export::{Notes, Subject, listed, quoted};
use crate::engines::light_groups::LightGroup;

const RENEW: &str = "
// A map that has been drawn already may keep its old size, so it is thrown away.
function renew(shadow) {
  shadow.dispose();
  Object.assign(shadow, { map: null, mapPass: null, needsUpdate: true });
  shadow.camera.updateProjectionMatrix();
}
";

const IS_NAMED: &str = "
// GLTFLoader keeps a node's name in `userData`, and takes some letters out of `name`.
function isNamed(light, names) {
  const node = light.userData.name ?? (light.parent?.isGroup ? light.parent.userData.name : undefined);
  const plain = THREE.PropertyBinding.sanitizeNodeName;
  return node ? names.includes(node) : names.some((name) => plain(name) === plain(light.name));
}
";

const SUN_HELPERS: &str = "
function towardsLight(light) {
  const way = light.getWorldPosition(new THREE.Vector3());
  if (light.target) way.sub(light.target.getWorldPosition(new THREE.Vector3()));
  return way.normalize();
}

// Puts a light of another class in the place of one.
function replaced(old, Class, scene) {
  const light = Object.assign(new Class(old.color, old.intensity), { name: old.name, visible: old.visible });
  for (const child of [...old.children]) old.parent.attach(child);
  light.userData = old.userData;
  old.removeFromParent().dispose();
  scene.add(light);
  return light;
}
";

const SHADOWS_ONLY: &str = "  if (SHADOWS_ONLY.has(name)) {
    // An invisible mesh would cast nothing, so it is drawn, and writes nothing.
    const unseen = (material) => Object.assign(material.clone(), { colorWrite: false, depthWrite: false });
    mesh.material = Array.isArray(mesh.material) ? mesh.material.map(unseen) : unseen(mesh.material);
  }
";

pub fn module(three: &Threejs, subject: &Subject, groups: &[LightGroup], notes: Notes) -> String {
    let (kinds, mut imports, mut calls, mut functions) = (subject.kinds, "", String::new(), mesh(three, subject));
    let all = [
        (kinds.sun, "object.isDirectionalLight || object.isSunLight", Emitter::Sun(Default::default())),
        (kinds.spot, "object.isSpotLight", Emitter::Spot(Default::default())),
        (kinds.point, "object.isPointLight", Emitter::Point(Default::default())),
    ];
    for (_, test, kind) in all.iter().filter(|(is_wanted, ..)| *is_wanted) {
        let mut set_up = |three: &Threejs, suffix: &str| {
            let name = format!("setUp{}{suffix}", kind.option().label);
            let (more, body) = match kind {
                Emitter::Sun(_) => (", scene", sun(three)),
                lamp => ("", self::lamp(three, lamp)),
            };
            if kind.bulb().is_none() && matches!(three.sun, SunClass::SunLight(_)) {
                imports = "import { SunLight } from 'three/addons/lights/SunLight.js';\n";
            }
            functions += &format!("\nfunction {name}(light{more}) {{\n{body}}}\n");
            format!("{name}(object{more})")
        };
        let (usual, mut by_name) = (set_up(three, ""), String::new());
        for (number, group) in (1..).zip(groups.iter().filter(|group| group.is_of(kind))) {
            let statement = match &group.engine {
                Some(Engine::Threejs(own)) => set_up(own, &number.to_string()),
                _ => "object.castShadow = false".into(),
            };
            by_name += &format!("if (isNamed(object, [{}])) {statement};\n      else ", group.names(quoted).join(", "));
        }
        calls += &match by_name.is_empty() {
            true => format!("    if ({test}) {usual};\n"),
            false => format!("    if ({test}) {{\n      {by_name}{usual};\n    }}\n"),
        };
    }
    if !groups.is_empty() {
        functions += IS_NAMED;
    }
    format!(
        "// Shadows for three.js r188. Call `setUpShadows` once the scene has its lights and meshes.
{notes}import * as THREE from 'three';
{imports}
// Every mesh casts and takes shadows, unless its name is here. Add any that is a sky.
const NOT_CASTING = new Set({non_casting});
const NOT_RECEIVING = new Set({non_receiving});
{shadows_only}
export function setUpShadows(renderer, scene) {{
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.type = THREE.{map_type};
  renderer.shadowMap.needsUpdate = true;
  const objects = [];
  scene.traverse((object) => objects.push(object));
  for (const object of objects) {{
    if (object.isMesh) setUpMesh(object);
{calls}  }}
}}
{functions}{RENEW}{helpers}",
        notes = notes.written("//"),
        non_casting = names(&subject.non_casting),
        non_receiving = names(&subject.non_receiving),
        shadows_only = match &subject.shadows_only[..] {
            [] => String::new(),
            unseen => format!("const SHADOWS_ONLY = new Set({});\n", names(unseen)),
        },
        map_type = three.filter.option().label,
        helpers = if kinds.sun { SUN_HELPERS } else { "" },
    )
}

fn names(names: &[String]) -> String {
    listed(names.iter().map(|name| quoted(name)), "  ")
}

fn mesh(three: &Threejs, subject: &Subject) -> String {
    let unseen = if subject.shadows_only.is_empty() { "" } else { SHADOWS_ONLY };
    let side = match three.shadow_side {
        ShadowSide::Null => "null".into(),
        side => format!("THREE.{}", side.option().label),
    };
    let under_vsm = match three.filter {
        MapType::Vsm => {
            "  // Under VSM, whatever takes shadows is drawn into the maps, unless it writes no depth there.
  if (!mesh.castShadow) {
    mesh.customDepthMaterial = new THREE.MeshDepthMaterial({ depthWrite: false });
  }
"
        }
        MapType::Basic | MapType::Pcf => "",
    };
    format!(
        "
function setUpMesh(mesh) {{
  // GLTFLoader keeps a node's name in `userData`, and makes a group of a node that has several materials.
  const group = mesh.parent?.isGroup ? mesh.parent : undefined;
  const name = mesh.userData.name ?? group?.userData.name ?? mesh.name;
  mesh.castShadow = !NOT_CASTING.has(name);
  mesh.receiveShadow = !NOT_RECEIVING.has(name);
{unseen}{under_vsm}  for (const material of [mesh.material].flat()) {{
    material.shadowSide = {side};
    material.needsUpdate = true;
  }}
}}
"
    )
}

/// The lines that set up a light, with `more` for its shadow and `camera` for its shadow's camera.
fn light(three: &Threejs, size: u32, shadow: Shadow, more: &str, camera: &str) -> String {
    let (Shadow { bias, normal_bias, radius, intensity }, samples) = (shadow, three.blur_samples);
    format!(
        "  light.castShadow = true;
  light.shadow.mapSize.set({size}, {size});
  Object.assign(light.shadow, {{ bias: {bias}, normalBias: {normal_bias}, radius: {radius}, blurSamples: {samples}, intensity: {intensity}{more} }});
  Object.assign(light.shadow.camera, {{ {camera} }});
  renew(light.shadow);
"
    )
}

fn lamp(three: &Threejs, kind: &Emitter) -> String {
    let Threejs { spot, point, .. } = three;
    let (size, shadow, near, more) = match kind {
        Emitter::Spot(_) => (spot.map_size, spot.shadow, spot.near, format!(", focus: {}", spot.focus)),
        _ => (point.map_size, point.shadow, point.near, String::new()),
    };
    light(three, size, shadow, &more, &format!("near: {near}, far: light.distance || {LAMP_FAR}"))
}

/// The light keeps its direction, whichever class it had.
fn sun(three: &Threejs) -> String {
    let body = match three.sun {
        SunClass::DirectionalLight(sun) => {
            let Directional { left, right, top, bottom, near, far, distance, .. } = sun;
            let camera =
                format!("left: {left}, right: {right}, top: {top}, bottom: {bottom}, near: {near}, far: {far}");
            let [x, y, z] = sun.target.to_array();
            format!(
                "  if (!light.isDirectionalLight) light = replaced(light, THREE.DirectionalLight, scene);
  light.target = new THREE.Object3D();
  light.target.position.set({x}, {y}, {z});
  light.target.updateMatrixWorld();
  light.position.copy(light.parent.worldToLocal(way.setLength({distance}).add(light.target.position)));
{}",
                light(three, sun.map_size, sun.shadow, "", &camera)
            )
        }
        SunClass::SunLight(sun) => format!(
            "  // GLTFLoader makes a DirectionalLight, which has no cascades.
  if (!light.isSunLight) light = replaced(light, SunLight, scene);
  light.position.copy(light.parent.worldToLocal(way));
{}",
            light(three, sun.map_size, sun.shadow, "", &format!("far: {}", sun.far))
        ),
    };
    format!("  const way = towardsLight(light);\n{body}  light.updateMatrix();\n")
}
