// Tints a height map, and lights it from the north-west. Where it has no data, there is sea.

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var<uniform> raster: SpRaster;

// The map's width, in the units of its heights.
const WIDTH = 12000.0;

struct Fragment { @builtin(position) pixel: vec4f, @location(0) uv: vec2f }

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Fragment {
    let uv = 2.0 * vec2f(vec2u(corner & 1u, corner >> 1u));
    return Fragment(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4f {
    let cell = sp_raster_sample(heights, fragment.uv, raster);
    let east = sp_raster_sample(heights, fragment.uv + vec2f(0.002, 0.0), raster);
    let south = sp_raster_sample(heights, fragment.uv + vec2f(0.0, 0.002), raster);
    let slope = (vec2f(east.value.x, south.value.x) - cell.value.x) / (0.002 * WIDTH);
    let light = max(dot(normalize(vec3f(-slope, 1.0)), normalize(vec3f(-1.0, -1.0, 1.5))), 0.0);
    let land = mix(vec3f(0.42, 0.58, 0.3), vec3f(0.96, 0.92, 0.86), saturate(cell.value.x / 2600.0));
    return vec4f(mix(vec3f(0.08, 0.22, 0.42), land * (0.35 + 0.75 * light), cell.coverage.x), 1.0);
}
