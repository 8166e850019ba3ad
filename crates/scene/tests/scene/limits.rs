//! Small files that ask for a great deal.

use serde_json::{Value, json};
use shadowlab_scene::limits;

use crate::errors::assert_refused;
use crate::file::{F32, File, open_among};

/// An accessor of zeros, which takes no room in the file.
fn zeros(count: u64) -> Value {
    json!({"componentType": F32, "type": "VEC3", "count": count})
}

#[test]
fn a_huge_count_is_refused() {
    let mut file = File::triangle();
    file.json["accessors"][0]["count"] = json!(3_000_000_000_u64);
    assert_refused(file.try_open(), "1000000000 triangles, and the limit is 100000000");
    file.json["accessors"][0]["count"] = json!(270_000_000);
    assert_refused(file.try_open(), "needs 3240000000 bytes and has 36");
    assert_refused(file.with("accessors", json!([zeros(270_000_000)])).try_open(), "bytes unpacked");
}

#[test]
fn instances_are_counted_before_any_is_made() {
    let node = json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}});
    for (triangles, copies, cause) in [
        (1, limits::INSTANCES / 2 + 1, "10000002 instances, and the limit is 10000000"),
        (1_000_000, 1_000_000, "1000000000000 triangles over all instances"),
        (1, u64::MAX, "instances, and the limit"),
    ] {
        let file = File::triangle().with("accessors", json!([zeros(3 * triangles), zeros(copies)]));
        assert_refused(file.with_nodes(json!([node, node])).try_open(), cause);
    }
}

#[test]
fn nodes_that_double_at_each_level_are_refused() {
    let levels = (1..=60).map(|child| json!({"children": [child, child]}));
    let file = File::triangle().with_nodes(levels.chain([json!({"mesh": 0})]).collect());
    assert_refused(file.try_open(), "has two parents");
}

#[test]
fn json_is_counted_before_it_is_parsed() {
    for (list, item, count, cause) in [
        ("nodes", "{},", limits::NODES, "4000001 nodes"),
        ("meshes", "[],", limits::JSON_OBJECTS, "JSON objects and arrays"),
    ] {
        let json = format!(r#"{{"{list}": [{}{{}}]}}"#, item.repeat(count as usize));
        assert_refused(open_among(&[("a.gltf", json.as_bytes())]), cause);
    }
}

#[test]
fn deep_json_does_not_overflow_the_stack() {
    let deep = "[".repeat(500_000) + &"]".repeat(500_000);
    let json = format!(r#"{{"extras": {deep}}}"#);
    assert_refused(open_among(&[("a.gltf", json.as_bytes())]), "no triangles");
    let json = format!(r#"{{"materials": [{{"extensions": {{"ACME_look": {deep}}}}}]}}"#);
    assert_refused(open_among(&[("a.gltf", json.as_bytes())]), "recursion limit");
}

#[test]
fn buffers_are_added_up_before_any_is_read() {
    let file = File::triangle().with("buffers", vec![json!({"uri": "a.bin"}); 5000].into());
    let outcome = open_among(&[("a.glb", &file.glb()), ("a.bin", &vec![0; 1 << 20])]);
    assert_refused(outcome, "bytes of files, and the limit is 4294967296");
}
