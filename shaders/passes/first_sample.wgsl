// Copies one sample of a multisampled depth map into a plain one, which the depth view and the inspector read.

@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;

@vertex
fn whole_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(corner % 2u, corner / 2u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn first_sample(@builtin(position) texel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(samples, vec2i(texel.xy), 0).x;
}
