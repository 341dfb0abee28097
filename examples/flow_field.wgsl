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

struct Fragment { @builtin(position) pixel: vec4f, @location(0) @interpolate(flat) seed: u32 }

// Each step draws the instance of its own number, which seeds its noise.
@vertex
fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) step: u32) -> Fragment {
    return Fragment(vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0), step);
}

// Far from the eddies a step is less than the format's rounding, which rounding to nearest would lose for good.
@fragment
fn advect(fragment: Fragment) -> @location(0) vec4f {
    let at = fragment.pixel.xy;
    let size = textureDimensions(previous);
    let moved = velocity(at - 0.5 * velocity(at));
    let total = sp_sample_bilinear(previous, (at - moved) / vec2f(size), E4M11) + moved;
    return sp_texel_encode_stochastic(total, E4M11, sp_noise(fragment.seed, u32(at.y) * size.x + u32(at.x)));
}
