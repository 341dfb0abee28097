// Each texel holds, in e4m11, how far its fluid has come. A step looks upstream and adds to that.

@group(0) @binding(0) var previous: texture_2d<f32>;

const E4M11 = vec2u(SP_E4M11_FORMAT);

// In texels a step: a row of eddies that turn in alternate directions.
fn velocity(at: vec2f) -> vec2f {
    var sum = vec2f();
    for (var i = 0; i < 5; i++) {
        let side = f32(i % 2 * 2 - 1);
        let offset = at - vec2f(96.0 + 144.0 * f32(i), 128.0 + 26.0 * side);
        sum += vec2f(-offset.y, offset.x) * side * 0.11 * exp(-dot(offset, offset) / 4200.0);
    }
    return sum;
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn advect(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let moved = velocity(pixel.xy - 0.5 * velocity(pixel.xy));
    let upstream = (pixel.xy - moved) / vec2f(textureDimensions(previous));
    return sp_texel_encode(sp_sample_bilinear(previous, upstream, E4M11) + moved, E4M11, SP_ROUND_NEAREST);
}
