// `lib/panes.wgsl`, in a scene with no glass.

fn through_panes(behind: vec3f, surface: Surface, light_behind: vec3f) -> vec3f {
    return behind;
}
