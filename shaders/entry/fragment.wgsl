// Covers an rgba8unorm target with `sp_shade` of a source texture of the same size.

@group(0) @binding(0) var sp_source: texture_2d<f32>;

@vertex
fn sp_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn sp_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return sp_shade(textureLoad(sp_source, vec2i(position.xy), 0));
}
