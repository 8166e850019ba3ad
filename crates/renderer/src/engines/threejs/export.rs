//! The settings as a JavaScript function.

use super::{Directional, MapType, Shadow, ShadowSide, SunClass, Threejs};
use crate::engines::LightKinds;

pub fn function(three: &Threejs, kinds: LightKinds) -> String {
    let light = |test: &str, size: u32, Shadow { bias, normal_bias, radius, intensity }: Shadow, more: String| {
        let blur = match three.filter {
            MapType::Vsm => format!("      object.shadow.blurSamples = {};\n", three.blur_samples),
            _ => String::new(),
        };
        format!(
            "    if (object.{test}) {{
      object.castShadow = true;
      object.shadow.mapSize.set({size}, {size});
      Object.assign(object.shadow, {{ bias: {bias}, normalBias: {normal_bias}, radius: {radius}, intensity: {intensity} }});
{blur}{more}      object.shadow.camera.updateProjectionMatrix();
    }}
"
        )
    };
    let near = |near: f64| format!("      object.shadow.camera.near = {near};\n");
    let (spot, point, mut objects) = (three.spot, three.point, String::new());
    match three.sun {
        _ if !kinds.sun => {}
        SunClass::DirectionalLight(sun) => {
            objects += &light("isDirectionalLight", sun.map_size, sun.shadow, placing(&sun))
        }
        SunClass::SunLight(sun) => {
            objects += "    // SunLight is in 'three/addons/lights/SunLight.js'.\n";
            objects += &light(
                "isSunLight",
                sun.map_size,
                sun.shadow,
                format!("      object.shadow.camera.far = {};\n", sun.far),
            );
        }
    }
    if kinds.spot {
        let more = format!("      object.shadow.focus = {};\n{}", spot.focus, near(spot.near));
        objects += &light("isSpotLight", spot.map_size, spot.shadow, more);
    }
    if kinds.point {
        objects += &light("isPointLight", point.map_size, point.shadow, near(point.near));
    }
    if three.shadow_side != ShadowSide::Null {
        objects += &format!(
            "    if (object.isMesh) {{
      for (const material of [object.material].flat()) material.shadowSide = THREE.{:?};
    }}
",
            three.shadow_side
        );
    }
    let map_type = shadowlab_settings::Choice::option(&three.filter).label;
    format!(
        "// Shadows for three.js r188. Call this once the scene has its lights.
// Each mesh needs its own `castShadow` and `receiveShadow` set to true.
import * as THREE from 'three';

export function setUpShadows(renderer, scene) {{
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.type = THREE.{map_type};
  scene.traverse((object) => {{
{objects}  }});
}}
"
    )
}

/// The light keeps its direction, and moves with its box.
fn placing(&Directional { left, right, top, bottom, near, far, target, distance, .. }: &Directional) -> String {
    let [x, y, z] = target.to_array();
    format!(
        "      Object.assign(object.shadow.camera, {{ left: {left}, right: {right}, top: {top}, bottom: {bottom}, near: {near}, far: {far} }});
      const toLight = object.getWorldPosition(new THREE.Vector3()).sub(object.target.getWorldPosition(new THREE.Vector3()));
      object.target = new THREE.Object3D();
      object.target.position.set({x}, {y}, {z});
      object.target.updateMatrixWorld();
      object.position.copy(object.parent.worldToLocal(toLight.setLength({distance}).add(object.target.position)));
"
    )
}
