// ---- Unit vectors and rotations in few bits ----
//
// An encoder takes the best of the neighbouring codes, and decides in integers, so every device gives
// the same one. Its input need not have unit length. Zero, NaN and infinity have no direction, and
// become +z or the identity. Subnormal numbers count as zero.

/// A direction as two signed bytes on an octahedron, x in the lower, within 0.64 degrees.
fn sp_oct8_encode(v: vec3f) -> u32 {
    return sp_impl_oct_encode(bitcast<vec3u>(v), 8u);
}

/// The unit vector of such a code.
fn sp_oct8_decode(code: u32) -> vec3f {
    return sp_impl_oct_decode(code, 8u);
}

/// A direction as two signed halves of a word, within 0.0025 degrees.
fn sp_oct16_encode(v: vec3f) -> u32 {
    return sp_impl_oct_encode(bitcast<vec3u>(v), 16u);
}

/// The unit vector of such a code.
fn sp_oct16_decode(code: u32) -> vec3f {
    return sp_impl_oct_decode(code, 16u);
}

/// A rotation (x, y, z, w) as three signed fields of 10 bits, below the index of the largest number,
/// within 0.16 degrees. q and -q have one code.
fn sp_quat10_encode(q: vec4f) -> u32 {
    return sp_impl_quat10_encode(bitcast<vec4u>(q));
}

/// The unit quaternion of such a code. Its largest number is positive.
fn sp_quat10_decode(code: u32) -> vec4f {
    return sp_impl_quat_decode(bitcast<vec3i>(vec3u(code) << vec3u(22u, 12u, 2u)) >> vec3u(22u), 511, code >> 30u);
}

/// A rotation as the four 16-bit numbers of glTF's EXT_meshopt_compression, within 0.0025 degrees.
fn sp_quat16_encode(q: vec4f) -> vec2u {
    return sp_impl_quat16_encode(bitcast<vec4u>(q));
}

/// The unit quaternion of such a code, of any number of bits that glTF allows.
fn sp_quat16_decode(code: vec2u) -> vec4f {
    let fields = bitcast<vec4i>(code.xxyy << vec4u(16u, 0u, 16u, 0u)) >> vec4u(16u);
    return sp_impl_quat_decode(fields.xyz, fields.w | 3, (code.y >> 16u) & 3u);
}

// The sizes as integers, the largest with 24 bits, and whether each is negative.
struct SpImplIntegers { sizes: vec4u, signs: vec4u }

fn sp_impl_integers(bits: vec4u, usual: vec4u) -> SpImplIntegers {
    let exponents = (bits >> vec4u(23u)) & vec4u(0xffu);
    let top = max(max(exponents.x, exponents.y), max(exponents.z, exponents.w));
    let has_none = top == 0u || top == 0xffu;
    let digits = ((bits & vec4u(0x7fffffu)) | vec4u(0x800000u)) * min(exponents, vec4u(1u));
    let sizes = digits >> min(top - exponents, vec4u(31u));
    return SpImplIntegers(select(sizes, usual << vec4u(23u), has_none), select(bits >> vec4u(31u), vec4u(0u), has_none));
}

// All 64 bits, the low word first.
fn sp_impl_whole_product(a: u32, b: u32) -> vec2u {
    let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return vec2u(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u));
}

fn sp_impl_oct_encode(bits: vec3u, width: u32) -> u32 {
    let given = sp_impl_integers(vec4u(bits, 0u), vec4u(0u, 0u, 1u, 0u));
    let one = (1u << (width - 1u)) - 1u;
    let sum = given.sizes.x + given.sizes.y + given.sizes.z;
    let is_back = given.signs.z == 1u;
    let parts = select(given.sizes.xy, sum - given.sizes.yx, is_back);
    // parts * one / sum. The estimate is a little low, so what it leaves over fits a word.
    let rough = (parts >> vec2u(9u)) * one / ((sum >> 9u) + 1u);
    let first = min(rough + (parts * one - rough * sum) / sum, vec2u(one - 1u));
    let n = vec3u(given.sizes.xy, select(given.sizes.z, 0u - given.sizes.z, is_back));
    var best = vec2u(0u);
    var least = vec2u(0xffffffffu, 1u);
    for (var corner = 0u; corner < 4u; corner++) {
        let code = first + vec2u(corner & 1u, corner >> 1u);
        let z = one - code.x - code.y;
        let v = vec3u(code + select(0u, z, z > one), z);
        // The cross product is small, so it is exact although its terms wrap. The sine's square is miss.x / miss.y.
        let skew = v.yzx * n.zxy - v.zxy * n.yzx;
        let across = min(skew, 0u - skew) >> vec3u(11u);
        let miss = vec2u(across.x * across.x + across.y * across.y + across.z * across.z, v.x * v.x + v.y * v.y + v.z * v.z);
        let own = sp_impl_whole_product(miss.x, least.y);
        let other = sp_impl_whole_product(least.x, miss.y);
        if own.y < other.y || (own.y == other.y && own.x < other.x) {
            // A component that decodes to zero is positive, so that encoding it again changes nothing.
            best = code * (1u - 2u * given.signs.xy * min(v.xy, vec2u(1u)));
            least = miss;
        }
    }
    return (best.x & (2u * one + 1u)) | ((best.y & (2u * one + 1u)) << width);
}

fn sp_impl_oct_decode(code: u32, width: u32) -> vec3f {
    let one = f32((1u << (width - 1u)) - 1u);
    let fields = bitcast<vec2i>(vec2u(code) << vec2u(32u - width, 32u - 2u * width)) >> vec2u(32u - width);
    let pair = max(vec2f(fields), vec2f(-one));
    let z = one - abs(pair.x) - abs(pair.y);
    return normalize(vec3f(pair + sign(pair) * min(z, 0.0), z));
}

fn sp_impl_quat10_encode(bits: vec4u) -> u32 {
    let fields = sp_impl_quat_encode(bits, 511u, 2960028u) & vec4u(0x3ffu);
    return fields.x | (fields.y << 10u) | (fields.z << 20u) | (fields.w << 30u);
}

fn sp_impl_quat16_encode(bits: vec4u) -> vec2u {
    let fields = sp_impl_quat_encode(bits, 32767u, 189806739u) & vec4u(0xffffu);
    return vec2u(fields.x | (fields.y << 16u), fields.z | ((fields.w | 0x7ffcu) << 16u));
}

// From number `by` on, and then around.
fn sp_impl_rotated(v: vec4u, by: u32) -> vec4u {
    let once = select(v, v.yzwx, (by & 1u) != 0u);
    return select(once, once.zwxy, (by & 2u) != 0u);
}

// The floor of the length, by long hand: one bit for each two of the 50 in its square.
fn sp_impl_whole_length(sizes: vec4u) -> u32 {
    let high = sizes >> vec4u(12u);
    let low = sizes & vec4u(0xfffu);
    let lowest = low.x * low.x + low.y * low.y + low.z * low.z + low.w * low.w;
    let middle = 2u * (high.x * low.x + high.y * low.y + high.z * low.z + high.w * low.w) + (lowest >> 12u);
    let upper = high.x * high.x + high.y * high.y + high.z * high.z + high.w * high.w + (middle >> 12u);
    let lower = ((middle & 0xfffu) << 12u) | (lowest & 0xfffu);
    var root = 0u;
    var rest = 0u;
    for (var place = 25u; place > 0u; place--) {
        rest = (rest << 2u) | (select(lower >> ((2u * place - 2u) & 31u), upper >> ((2u * place - 26u) & 31u), place > 12u) & 3u);
        let fits = u32(rest > 4u * root);
        rest -= fits * (4u * root + 1u);
        root = 2u * root + fits;
    }
    return root;
}

// The three numbers after the largest, and its index. `gain` is 4096 * sqrt(2) * one.
fn sp_impl_quat_encode(bits: vec4u, one: u32, gain: u32) -> vec4u {
    let given = sp_impl_integers(bits, vec4u(0u, 0u, 0u, 1u));
    let s = given.sizes;
    let largest = select(u32(s.x < s.y), 2u + u32(s.z < s.w), max(s.x, s.y) < max(s.z, s.w));
    let sizes = sp_impl_rotated(s, largest);
    let signs = sp_impl_rotated(given.signs, largest);

    // sizes * gain / whole, in 4096ths of a code, by long division with six bits of the gain at a time.
    let whole = sp_impl_whole_length(s);
    var exact = vec3u(0u);
    var rest = vec3u(0u);
    for (var place = 30u; place > 0u; place -= 6u) {
        rest = (rest << vec3u(6u)) + sizes.yzw * ((gain >> (place - 6u)) & 63u);
        let digit = rest / whole;
        exact = (exact << vec3u(6u)) + digit;
        rest -= digit * whole;
    }

    // An error in the three also moves the largest, along these slopes.
    let slopes = vec3i(((sizes.yzw >> vec3u(4u)) << vec3u(12u)) / (sizes.x >> 4u));
    let first = min(exact >> vec3u(12u), vec3u(one - 1u));
    var best = first;
    var least = 0x7fffffff;
    for (var corner = 0u; corner < 8u; corner++) {
        let code = first + ((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let e = bitcast<vec3i>((code << vec3u(12u)) - exact);
        let along = abs(slopes.x * e.x + slopes.y * e.y + slopes.z * e.z) >> 12u;
        let miss = e.x * e.x + e.y * e.y + e.z * e.z + along * along;
        if miss < least {
            best = code;
            least = miss;
        }
    }
    return vec4u(best * (1u - 2u * (signs.yzw ^ signs.xxx)), largest);
}

fn sp_impl_quat_decode(fields: vec3i, one: i32, largest: u32) -> vec4f {
    let three = vec3f(fields) * (0.70710678 / f32(one));
    let q = vec4f(three, sqrt(max(1.0 - dot(three, three), 0.0)));
    return bitcast<vec4f>(sp_impl_rotated(bitcast<vec4u>(q), 3u - largest));
}
