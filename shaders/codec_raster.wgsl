// ---- Rasters: the rest of codec, which follows codec.wgsl ----

/// Two codes in a texel, as the other formats have them.
const SP_RGBA_IMAGE: u32 = 0u;
/// One code, in R and G.
const SP_OPAQUE_IMAGE: u32 = 1u;
/// The high bytes of two codes in R and G, and their low bytes half the image's height further down.
const SP_STACKED_IMAGE: u32 = 2u;
/// One code, in an r16unorm texture.
const SP_GRAY16_IMAGE: u32 = 3u;
/// One code, in R and A: how the JavaScript loader gives a 16-bit PNG.
const SP_GRAY_ALPHA_IMAGE: u32 = 4u;
/// Mapbox's heights, in metres. White cells are missing, and the raster's other members are not read.
const SP_TERRAIN_RGB_IMAGE: u32 = 5u;
/// Mapzen's heights, likewise. Cells whose red is zero are missing too.
const SP_TERRARIUM_IMAGE: u32 = 6u;
/// A wind map: two codes of 8 bits, in R and G. A cell that is not opaque is missing.
const SP_RG8_IMAGE: u32 = 7u;
/// One code of 24 bits, in R, G and B. The raster's `nodata` is not read.
const SP_RGB24_IMAGE: u32 = 8u;

/// How to read a texture whose codes are fitted to a range: a value is low + code * quantum. That is
/// the range's step, which is a function's name in shaders.
/// `nodata` is the code of a missing value, 65535, or else 65536. `image` is one of those above.
struct SpRaster { low: vec2f, quantum: vec2f, nodata: vec2u, image: u32 }

/// Two components, of which a raster may use only x. `coverage` is the share of each that is data:
/// 1, or 0 for a missing value, which is then 0 too. WGSL has no NaN to rely on.
struct SpCell { value: vec2f, coverage: vec2f }

/// The values of two codes.
fn sp_raster_decode(codes: vec2u, raster: SpRaster) -> SpCell {
    var value = raster.low + vec2f(codes) * raster.quantum;
    var coverage = vec2f(codes != select(raster.nodata, vec2u(0x1000000u), raster.image >= SP_RG8_IMAGE));
    if raster.image == SP_TERRAIN_RGB_IMAGE {
        value = (vec2f(codes) - 100000.0) * 0.1;
        coverage = vec2f(codes != vec2u(0xffffffu));
    } else if raster.image == SP_TERRARIUM_IMAGE {
        value = (vec2f(codes) - 8388608.0) * 0.00390625;
        coverage = vec2f(codes != vec2u(0xffffffu)) * vec2f(vec2u(0xffffu) < codes);
    }
    return SpCell(value * coverage, coverage);
}

/// The raster's width and height, in cells.
fn sp_raster_size(texels: texture_2d<f32>, raster: SpRaster) -> vec2i {
    return vec2i(textureDimensions(texels, 0) >> vec2u(0u, u32(raster.image == SP_STACKED_IMAGE)));
}

/// One cell, from level 0 of an unorm texture. Unless alpha holds a code, a transparent one is missing.
fn sp_raster_load(texels: texture_2d<f32>, cell: vec2i, raster: SpRaster) -> SpCell {
    let color = textureLoad(texels, cell, 0);
    let bytes = vec4u(color * 255.0 + 0.5);
    var codes = sp_bytes_to_codes(bytes);
    if raster.image == SP_OPAQUE_IMAGE {
        codes = codes.xx;
    } else if raster.image == SP_STACKED_IMAGE {
        let below = textureLoad(texels, cell + vec2i(0, sp_raster_size(texels, raster).y), 0);
        codes = (bytes.xy << vec2u(8u)) | vec2u(below.xy * 255.0 + 0.5);
    } else if raster.image == SP_GRAY16_IMAGE {
        codes = vec2u(color.xx * 65535.0 + 0.5);
    } else if raster.image == SP_GRAY_ALPHA_IMAGE {
        codes = sp_bytes_to_codes(bytes.xwxw);
    } else if raster.image == SP_RG8_IMAGE {
        codes = bytes.xy;
    } else if raster.image != SP_RGBA_IMAGE {
        codes = (codes.xx << vec2u(8u)) | bytes.zz;
    }
    var found = sp_raster_decode(codes, raster);
    if bytes.w < select(1u, 255u, raster.image == SP_RG8_IMAGE) && raster.image != SP_RGBA_IMAGE && raster.image != SP_GRAY_ALPHA_IMAGE {
        found = SpCell(vec2f(0.0), vec2f(0.0));
    }
    return found;
}

/// Blends the four cells around `uv`, clamped to the edge, and leaves missing values out of the
/// blend. A coverage under one half marks the missing cells' own area.
fn sp_raster_sample(texels: texture_2d<f32>, uv: vec2f, raster: SpRaster) -> SpCell {
    let size = vec2f(sp_raster_size(texels, raster));
    let position = clamp(uv * size - 0.5, vec2f(0.0), size - 1.0);
    return sp_impl_blend_four(texels, vec2i(position), vec2i(ceil(position)), position - floor(position), raster);
}

/// The same for a field that goes around the globe: x repeats, and the last column blends into the
/// first. No column may be stored twice.
fn sp_raster_sample_wrapped(texels: texture_2d<f32>, uv: vec2f, raster: SpRaster) -> SpCell {
    let size = vec2f(sp_raster_size(texels, raster));
    let position = vec2f((uv.x - floor(uv.x)) * size.x - 0.5, clamp(uv.y * size.y - 0.5, 0.0, size.y - 1.0));
    let low = floor(position);
    let high = ceil(position);
    let left = select(low.x, size.x - 1.0, low.x < 0.0);
    let right = select(high.x, 0.0, high.x >= size.x);
    return sp_impl_blend_four(texels, vec2i(vec2f(left, low.y)), vec2i(vec2f(right, high.y)), position - low, raster);
}

/// The same for a tile whose outer rows and columns its neighbours have too: `uv` runs from the middle
/// of the first cell to the middle of the last, so two tiles agree along their edge.
fn sp_raster_sample_tile(texels: texture_2d<f32>, uv: vec2f, raster: SpRaster) -> SpCell {
    let position = clamp(uv, vec2f(0.0), vec2f(1.0)) * vec2f(sp_raster_size(texels, raster) - 1);
    return sp_impl_blend_four(texels, vec2i(position), vec2i(ceil(position)), position - floor(position), raster);
}

fn sp_impl_blend_four(texels: texture_2d<f32>, low: vec2i, high: vec2i, weight: vec2f, raster: SpRaster) -> SpCell {
    let top = sp_impl_blend(sp_raster_load(texels, low, raster), sp_raster_load(texels, vec2i(high.x, low.y), raster), weight.x);
    let bottom = sp_impl_blend(sp_raster_load(texels, vec2i(low.x, high.y), raster), sp_raster_load(texels, high, raster), weight.x);
    let all_four = sp_impl_blend(top, bottom, weight.y);
    return SpCell(all_four.value / max(all_four.coverage, vec2f(1e-30)), all_four.coverage);
}

// Two products, since `mix` may take a difference, which would leave a trace of a missing value.
fn sp_impl_blend(a: SpCell, b: SpCell, weight: f32) -> SpCell {
    return SpCell(a.value * (1.0 - weight) + b.value * weight, a.coverage * (1.0 - weight) + b.coverage * weight);
}
