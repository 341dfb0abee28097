// sigmapack for C++17, CUDA and HIP: small-matrix decompositions, 16-bit codecs and fixed-point
// normalization. MIT OR Apache-2.0.
//
// The libraries below are generated from sigmapack's WGSL. Matrices are column-major, and they and
// the vectors are plain floats with no padding, so that memcpy converts glm's and Eigen's. Pass 0
// for any `opaque_zero`: it is hidden from the compiler here. Everything in sigmapack::wgsl is private.

#ifndef SIGMAPACK_PRELUDE_INCLUDED
#define SIGMAPACK_PRELUDE_INCLUDED

// NVRTC has no headers, and has these functions built in.
#ifndef __CUDACC_RTC__
#include <math.h>
#include <string.h>
#endif

#if defined(__CUDACC__) || defined(__HIPCC__) || defined(__HIP__)
#define SIGMAPACK_ANYWHERE __host__ __device__
#else
#define SIGMAPACK_ANYWHERE
#endif

// Static, so that the linker never lends one file the code that another's flags made.
#define SIGMAPACK_FUNCTION static inline SIGMAPACK_ANYWHERE

namespace sigmapack {

static_assert(sizeof(int) == 4 && sizeof(float) == 4, "sigmapack needs 32-bit int and float");

template <class T, int N> struct vec;

template <class T> struct vec<T, 2> {
    T x, y;
    SIGMAPACK_ANYWHERE T& operator[](int i) { return i == 0 ? x : y; }
    SIGMAPACK_ANYWHERE const T& operator[](int i) const { return i == 0 ? x : y; }
};

template <class T> struct vec<T, 3> {
    T x, y, z;
    SIGMAPACK_ANYWHERE T& operator[](int i) { return i == 0 ? x : i == 1 ? y : z; }
    SIGMAPACK_ANYWHERE const T& operator[](int i) const { return i == 0 ? x : i == 1 ? y : z; }
};

template <class T> struct vec<T, 4> {
    T x, y, z, w;
    SIGMAPACK_ANYWHERE T& operator[](int i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
    SIGMAPACK_ANYWHERE const T& operator[](int i) const { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
};

/// m[i] is column i, and m[i][j] its entry in row j.
template <int N> struct mat {
    vec<float, N> columns[N];
    SIGMAPACK_ANYWHERE vec<float, N>& operator[](int i) { return columns[i]; }
    SIGMAPACK_ANYWHERE const vec<float, N>& operator[](int i) const { return columns[i]; }
};

using vec2 = vec<float, 2>;
using vec3 = vec<float, 3>;
using vec4 = vec<float, 4>;
using ivec2 = vec<int, 2>;
using ivec3 = vec<int, 3>;
using ivec4 = vec<int, 4>;
using uvec2 = vec<unsigned, 2>;
using uvec3 = vec<unsigned, 3>;
using uvec4 = vec<unsigned, 4>;
using mat2 = mat<2>;
using mat3 = mat<3>;
using mat4 = mat<4>;

/// Stands for a texture: rows of RGBA bytes with no padding, or else of one 16-bit number a texel.
struct image {
    const void* texels;
    unsigned width, height;
    bool is_16_bit = false;
};

// ---- WGSL's scalars: integers wrap, shifts count modulo 32, and conversions saturate ----

namespace wgsl {

// Under fast math a CPU's compiler regroups sums and products freely, even across functions, and it
// may see through a float's bits by branching on them. It can do neither past this, which costs no instruction.
SIGMAPACK_FUNCTION float settled(float a) {
#if (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#if defined(__SSE2__)
    __asm__("" : "+x"(a));
#elif defined(__aarch64__)
    __asm__("" : "+w"(a));
#else
    __asm__("" : "+m"(a));
#endif
#endif
    return a;
}

template <class T> SIGMAPACK_FUNCTION T settled(T a) { return a; }

template <class To, class From> SIGMAPACK_FUNCTION To bitcast(From from) {
    To to;
#if defined(__clang__) || defined(__HIPCC__)
    // Under HIP, string.h's own is for the host alone.
    __builtin_memcpy(&to, &from, sizeof to);
#else
    memcpy(&to, &from, sizeof to);
#endif
    return settled(to);
}

SIGMAPACK_FUNCTION unsigned hidden_zero() {
#ifdef __CUDA_ARCH__
    unsigned zero;
    asm("{ .reg .u32 id; mov.u32 id, %%smid; shr.u32 %0, id, 31; }" : "=r"(zero));
#else
    volatile unsigned zero = 0;
#endif
    return zero;
}

template <class T> SIGMAPACK_FUNCTION T add(T a, T b) { return settled(a + b); }
template <class T> SIGMAPACK_FUNCTION T subtract(T a, T b) { return settled(a - b); }
template <class T> SIGMAPACK_FUNCTION T multiply(T a, T b) { return settled(a * b); }
SIGMAPACK_FUNCTION int add(int a, int b) { return int(unsigned(a) + unsigned(b)); }
SIGMAPACK_FUNCTION int subtract(int a, int b) { return int(unsigned(a) - unsigned(b)); }
SIGMAPACK_FUNCTION int multiply(int a, int b) { return int(unsigned(a) * unsigned(b)); }
SIGMAPACK_FUNCTION float divide(float a, float b) { return a / b; }
SIGMAPACK_FUNCTION unsigned divide(unsigned a, unsigned b) { return b == 0 ? a : a / b; }
template <class T> SIGMAPACK_FUNCTION T shift_left(T a, unsigned by) { return T(unsigned(a) << (by & 31)); }
template <class T> SIGMAPACK_FUNCTION T shift_right(T a, unsigned by) { return a >> (by & 31); }

template <class T> SIGMAPACK_FUNCTION T minimum(T a, T b) { return b < a ? b : a; }
template <class T> SIGMAPACK_FUNCTION T maximum(T a, T b) { return a < b ? b : a; }
template <class T> SIGMAPACK_FUNCTION T sign(T a) { return T((a > 0) - (a < 0)); }
SIGMAPACK_FUNCTION int abs(int a) { return a < 0 ? subtract(0, a) : a; }
SIGMAPACK_FUNCTION float abs(float a) { return fabsf(a); }
SIGMAPACK_FUNCTION float floor(float a) { return floorf(a); }
SIGMAPACK_FUNCTION float ceil(float a) { return ceilf(a); }
SIGMAPACK_FUNCTION float sqrt(float a) { return sqrtf(a); }

SIGMAPACK_FUNCTION float inverse_sqrt(float a) {
#ifdef __CUDA_ARCH__
    return rsqrtf(a);
#else
    return 1.0f / sqrtf(a);
#endif
}

// The bounds hold whether it is fused or not, and with no instruction for it fmaf is slow.
SIGMAPACK_FUNCTION float fma(float a, float b, float c) {
#if defined(FP_FAST_FMAF) || defined(__FMA__) || defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    return fmaf(a, b, c);
#else
    return settled(a * b + c);
#endif
}

template <class T> SIGMAPACK_FUNCTION float to_float(T a) { return float(a); }
template <class T> SIGMAPACK_FUNCTION int to_int(T a) { return int(a); }
template <class T> SIGMAPACK_FUNCTION unsigned to_unsigned(T a) { return unsigned(a); }
SIGMAPACK_FUNCTION int to_int(float a) { return int(a > -2147483648.0f ? minimum(a, 2147483520.0f) : -2147483648.0f); }
SIGMAPACK_FUNCTION unsigned to_unsigned(float a) { return unsigned(a > 0.0f ? minimum(a, 4294967040.0f) : 0.0f); }

// ---- Its vectors ----

template <class F, class T, int N, class... Others> SIGMAPACK_FUNCTION auto each(F f, vec<T, N> a, Others... others) {
    using Result = vec<decltype(f(a.x, others.x...)), N>;
    if constexpr (N == 2) return Result{f(a.x, others.x...), f(a.y, others.y...)};
    else if constexpr (N == 3) return Result{f(a.x, others.x...), f(a.y, others.y...), f(a.z, others.z...)};
    else return Result{f(a.x, others.x...), f(a.y, others.y...), f(a.z, others.z...), f(a.w, others.w...)};
}

template <int N, class T> SIGMAPACK_FUNCTION vec<T, N> splat(T a) {
    return each([a](T) { return a; }, vec<T, N>{});
}

template <int... I, class T, int N> SIGMAPACK_FUNCTION vec<T, sizeof...(I)> pick(vec<T, N> a) { return {a[I]...}; }

template <class V, class T> SIGMAPACK_FUNCTION V join(vec<T, 2> a, T b) { return {a.x, a.y, b}; }
template <class V, class T> SIGMAPACK_FUNCTION V join(T a, vec<T, 2> b) { return {a, b.x, b.y}; }
template <class V, class T> SIGMAPACK_FUNCTION V join(vec<T, 3> a, T b) { return {a.x, a.y, a.z, b}; }
template <class V, class T> SIGMAPACK_FUNCTION V join(T a, vec<T, 3> b) { return {a, b.x, b.y, b.z}; }
template <class V, class T> SIGMAPACK_FUNCTION V join(vec<T, 2> a, vec<T, 2> b) { return {a.x, a.y, b.x, b.y}; }
template <class V, class T> SIGMAPACK_FUNCTION V join(vec<T, 2> a, T b, T c) { return {a.x, a.y, b, c}; }
template <class V, class T> SIGMAPACK_FUNCTION V join(T a, vec<T, 2> b, T c) { return {a, b.x, b.y, c}; }
template <class V, class T> SIGMAPACK_FUNCTION V join(T a, T b, vec<T, 2> c) { return {a, b, c.x, c.y}; }

template <class To, class T, int N> SIGMAPACK_FUNCTION vec<To, N> bitcast(vec<T, N> a) {
    return each([](T x) { return bitcast<To>(x); }, a);
}

#define SIGMAPACK_OF_ONE(name) \
    template <class T, int N> SIGMAPACK_FUNCTION auto name(vec<T, N> a) { \
        return each([](T x) { return name(x); }, a); \
    }
SIGMAPACK_OF_ONE(abs)
SIGMAPACK_OF_ONE(ceil)
SIGMAPACK_OF_ONE(floor)
SIGMAPACK_OF_ONE(inverse_sqrt)
SIGMAPACK_OF_ONE(sign)
SIGMAPACK_OF_ONE(sqrt)
SIGMAPACK_OF_ONE(to_float)
SIGMAPACK_OF_ONE(to_int)
SIGMAPACK_OF_ONE(to_unsigned)
#undef SIGMAPACK_OF_ONE

#define SIGMAPACK_OF_TWO(name, of_scalars) \
    template <class T, int N> SIGMAPACK_FUNCTION auto name(vec<T, N> a, vec<T, N> b) { \
        return each([](T x, T y) { return of_scalars; }, a, b); \
    }
SIGMAPACK_OF_TWO(minimum, minimum(x, y))
SIGMAPACK_OF_TWO(maximum, maximum(x, y))
SIGMAPACK_OF_TWO(equal, x == y)
SIGMAPACK_OF_TWO(notEqual, x != y)
SIGMAPACK_OF_TWO(lessThan, x < y)
#undef SIGMAPACK_OF_TWO

template <int N> SIGMAPACK_FUNCTION vec<float, N> fma(vec<float, N> a, vec<float, N> b, vec<float, N> c) {
    return each([](float x, float y, float z) { return fma(x, y, z); }, a, b, c);
}

SIGMAPACK_FUNCTION float dot(vec2 a, vec2 b) { return settled(a.x * b.x + a.y * b.y); }
SIGMAPACK_FUNCTION float dot(vec3 a, vec3 b) { return settled(a.x * b.x + a.y * b.y + a.z * b.z); }
SIGMAPACK_FUNCTION float dot(vec4 a, vec4 b) { return settled(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w); }

// The matrix whose column i is f(i).
template <int N, class F> SIGMAPACK_FUNCTION mat<N> by_columns(F f) {
    if constexpr (N == 2) return {{f(0), f(1)}};
    else if constexpr (N == 3) return {{f(0), f(1), f(2)}};
    else return {{f(0), f(1), f(2), f(3)}};
}

} // namespace wgsl

#define SIGMAPACK_OPERATOR(symbol, of_scalars) \
    template <class T, class U, int N> SIGMAPACK_FUNCTION vec<T, N> operator symbol(vec<T, N> a, vec<U, N> b) { \
        return wgsl::each([](T x, U y) { return of_scalars; }, a, b); \
    } \
    template <class T, int N> SIGMAPACK_FUNCTION vec<T, N> operator symbol(vec<T, N> a, T b) { \
        return a symbol wgsl::splat<N>(b); \
    } \
    template <class T, int N> SIGMAPACK_FUNCTION vec<T, N> operator symbol(T a, vec<T, N> b) { \
        return wgsl::splat<N>(a) symbol b; \
    }
SIGMAPACK_OPERATOR(+, wgsl::add(x, y))
SIGMAPACK_OPERATOR(-, wgsl::subtract(x, y))
SIGMAPACK_OPERATOR(*, wgsl::multiply(x, y))
SIGMAPACK_OPERATOR(/, wgsl::divide(x, y))
SIGMAPACK_OPERATOR(<<, wgsl::shift_left(x, y))
SIGMAPACK_OPERATOR(>>, wgsl::shift_right(x, y))
SIGMAPACK_OPERATOR(&, x & y)
SIGMAPACK_OPERATOR(|, x | y)
SIGMAPACK_OPERATOR(^, x ^ y)
#undef SIGMAPACK_OPERATOR

template <class T, int N> SIGMAPACK_FUNCTION vec<T, N> operator-(vec<T, N> a) {
    return wgsl::each([](T x) { return -x; }, a);
}

template <int N> SIGMAPACK_FUNCTION vec<unsigned, N> operator~(vec<unsigned, N> a) { return a ^ ~0u; }

SIGMAPACK_FUNCTION vec2 operator*(const mat2& m, vec2 v) { return m[0] * v.x + m[1] * v.y; }
SIGMAPACK_FUNCTION vec3 operator*(const mat3& m, vec3 v) { return m[0] * v.x + m[1] * v.y + m[2] * v.z; }
SIGMAPACK_FUNCTION vec4 operator*(const mat4& m, vec4 v) { return m[0] * v.x + m[1] * v.y + m[2] * v.z + m[3] * v.w; }

template <int N> SIGMAPACK_FUNCTION mat<N> operator*(const mat<N>& a, const mat<N>& b) {
    return wgsl::by_columns<N>([&](int i) { return a * b[i]; });
}

template <int N> SIGMAPACK_FUNCTION mat<N> operator*(const mat<N>& a, float b) {
    return wgsl::by_columns<N>([&](int i) { return a[i] * b; });
}

template <int N> SIGMAPACK_FUNCTION mat<N> operator*(float a, const mat<N>& b) { return b * a; }

template <int N> SIGMAPACK_FUNCTION mat<N> operator+(const mat<N>& a, const mat<N>& b) {
    return wgsl::by_columns<N>([&](int i) { return a[i] + b[i]; });
}

template <int N> SIGMAPACK_FUNCTION mat<N> operator-(const mat<N>& a, const mat<N>& b) {
    return wgsl::by_columns<N>([&](int i) { return a[i] - b[i]; });
}

SIGMAPACK_FUNCTION mat2 transpose(const mat2& m) { return {{{m[0].x, m[1].x}, {m[0].y, m[1].y}}}; }

SIGMAPACK_FUNCTION mat3 transpose(const mat3& m) {
    return {{{m[0].x, m[1].x, m[2].x}, {m[0].y, m[1].y, m[2].y}, {m[0].z, m[1].z, m[2].z}}};
}

template <int N> SIGMAPACK_FUNCTION vec<float, N> operator*(vec<float, N> v, const mat<N>& m) { return transpose(m) * v; }

namespace wgsl {

using sigmapack::transpose;

template <class T> SIGMAPACK_FUNCTION T clamp(T a, T low, T high) { return minimum(maximum(a, low), high); }
template <class T> SIGMAPACK_FUNCTION T mix(T a, T b, float share) { return a * (1.0f - share) + b * share; }
SIGMAPACK_FUNCTION vec3 cross(vec3 a, vec3 b) { return pick<1, 2, 0>(a) * pick<2, 0, 1>(b) - pick<2, 0, 1>(a) * pick<1, 2, 0>(b); }
SIGMAPACK_FUNCTION vec3 normalize(vec3 a) { return a * inverse_sqrt(dot(a, a)); }

// Zero outside the image.
SIGMAPACK_FUNCTION vec4 texel(image from, ivec2 at) {
    if (unsigned(at.x) >= from.width || unsigned(at.y) >= from.height) return {};
    const auto index = unsigned(at.x) + 1ull * unsigned(at.y) * from.width;
    if (from.is_16_bit) return {float(static_cast<const unsigned short*>(from.texels)[index]) / 65535.0f, 0.0f, 0.0f, 1.0f};
    const unsigned char* bytes = static_cast<const unsigned char*>(from.texels) + 4 * index;
    return to_float(uvec4{bytes[0], bytes[1], bytes[2], bytes[3]}) / 255.0f;
}

} // namespace wgsl
} // namespace sigmapack

#endif

// sigmapack linalg: decompositions of small matrices and of transforms. MIT OR Apache-2.0.
//
// Results are finite and within the documented bounds for any matrix whose largest entry is
// between 1e-30 and 1e37, or zero. NaN or infinity in a matrix gives NaN in all its results.
// Their last bits may differ by device, as may the signs of the signed SVD's vectors.
// Each 2x2 function has the contract of its 3x3 form.
// Names that start with impl_ or Impl are private and may change.
//
// Generated by `sigmapack shader linalg --lang cpp`. In every language m[i] is column i.

#ifndef SIGMAPACK_LINALG_INCLUDED
#define SIGMAPACK_LINALG_INCLUDED

namespace sigmapack {

struct ImplScale {
    float apply;
    float undo;
    unsigned nan_bits;
};

/// A = u * diag(s) * vt, with s descending in size.
struct Mat3Svd {
    mat3 u;
    vec3 s;
    mat3 vt;
};

struct Mat2Svd {
    mat2 u;
    vec2 s;
    mat2 vt;
};

struct ImplIsolated {
    mat3 basis;
    bool is_smallest;
};

struct ImplPivot {
    bool is_y;
    bool is_z;
};

struct ImplCofactors {
    mat3 a;
    mat3 c;
    float det;
};

/// A = r * p, with r orthogonal and p exactly symmetric.
struct Mat3Polar {
    mat3 r;
    mat3 p;
};

struct Mat2Polar {
    mat2 r;
    mat2 p;
};

/// A = v * diag(w) * transpose(v), with w ascending and v a rotation.
struct Mat3Eigen {
    vec3 w;
    mat3 v;
};

struct Mat2Eigen {
    vec2 w;
    mat2 v;
};

struct ImplBalanced {
    mat3 m;
    ivec3 rows;
    ivec3 columns;
};

/// A transform that scales, rotates by a unit quaternion (x, y, z, w) with w >= 0, and translates.
/// shear is what those fail to rebuild of the worst column of the 3x3 part, over its length.
struct Transform {
    vec3 translation;
    vec4 rotation;
    vec3 scale;
    float shear;
};

struct ImplAxis {
    vec3 direction;
    float size;
};

/// A covariance is R * diag(scale * scale) * transpose(R), where R is that of the unit quaternion `rotation`:
/// (x, y, z, w), with w >= 0. The scales ascend.
struct Mat3Ellipsoid {
    vec3 scale;
    vec4 rotation;
};

struct Mat2Ellipsoid {
    vec2 scale;
    vec4 rotation;
};

struct ImplSpectrum {
    mat3 m;
    mat3 v;
    vec3 offsets;
    float shift;
    bool is_shifted;
    bool is_flat;
    unsigned z;
};

/// The fit of one set of points. No function here computes it: a host runs the fits as kernels.
/// A target is near scale * rotation * source + translation.
struct Fit {
    mat3 rotation;
    vec3 translation;
    float scale;
    vec3 values;
    float rms;
    vec3 source_centre;
    float weight;
    vec3 target_centre;
};

/// The plane of one set of points, which a host computes likewise.
struct Plane {
    vec3 normal;
    vec3 centre;
    vec3 variances;
};

struct ImplSweep {
    vec3 diagonal;
    vec3 off;
    vec4 q;
};

struct ImplColumn {
    vec3 b;
    vec3 basis;
};

struct ImplTwo {
    vec3 x;
    vec3 y;
};

inline constexpr unsigned IMPL_MANTISSA = 23u;

inline constexpr int IMPL_BIAS = 127;

inline constexpr unsigned IMPL_SIGN_BIT = 0x80000000u;

inline constexpr unsigned IMPL_ONE_BITS = 0x3f800000u;

inline constexpr unsigned IMPL_INFINITY_BITS = 0x7f800000u;

inline constexpr unsigned IMPL_NAN_BITS = 0x7fc00000u;

inline constexpr float IMPL_EPS = 1.1920929e-7f;

inline constexpr float IMPL_NOISE = 9.536743e-7f;

inline constexpr float IMPL_SMALL = 0.00024414063f;

inline constexpr float IMPL_CUT = 1e-6f;

inline constexpr float IMPL_TOP = 16777216.0f;

inline constexpr float IMPL_TINY = 7.888609e-31f;

inline constexpr float IMPL_LEAST = 1.1754944e-38f;

inline constexpr float IMPL_THIRD = 0.33333334f;

inline constexpr float IMPL_LIFT = 65536.0f;

inline constexpr unsigned IMPL_HIGH_HALF = 0xfffff000u;

/// For pinv: the true inverse wherever there clearly is one.
inline constexpr float default_rcond = -1.0f;

inline constexpr float IMPL_LEAST_SHARE = 1.0339758e-25f;

inline constexpr float IMPL_STORED_NOISE = 9.536743e-7f;

inline constexpr unsigned IMPL_CLAMP = 4u;

inline constexpr unsigned IMPL_EXP = 3u;

inline constexpr unsigned IMPL_LOG = 2u;

inline constexpr unsigned IMPL_ROOT_OF_HALF_BITS = 0x3f3504f3u;

inline constexpr float IMPL_GREAT = 1e37f;

inline constexpr float IMPL_ROOT_OF_LEAST = 1e-19f;

inline constexpr unsigned IMPL_SQRT = 0u;

inline constexpr unsigned IMPL_INV_SQRT = 1u;

SIGMAPACK_FUNCTION ImplScale impl_scale(uvec3 exponents) {
    unsigned largest = wgsl::maximum(wgsl::maximum(exponents.x, exponents.y), wgsl::maximum(exponents.z, 0xc000000u + 0x800000u));
    return ImplScale{wgsl::bitcast<float>((0x7f000000u + 0xc000000u) - largest), wgsl::bitcast<float>(largest - 0xc000000u), (largest == IMPL_INFINITY_BITS) ? IMPL_NAN_BITS : 0u};
}

SIGMAPACK_FUNCTION uvec3 impl_exponents(vec3 v) {
    return wgsl::bitcast<unsigned>(v) & wgsl::splat<3>(0x7f800000u);
}

SIGMAPACK_FUNCTION ImplScale impl_mat3_scale(mat3 a) {
    return impl_scale(wgsl::maximum(wgsl::maximum(impl_exponents(a[0]), impl_exponents(a[1])), impl_exponents(a[2])));
}

SIGMAPACK_FUNCTION ImplScale impl_mat2_scale(mat2 a) {
    return impl_scale(wgsl::maximum(impl_exponents(wgsl::pick<0, 1, 1>(a[0])), impl_exponents(wgsl::pick<0, 1, 1>(a[1]))));
}

SIGMAPACK_FUNCTION unsigned impl_vec4_nan_bits(vec4 v) {
    return impl_mat2_scale(mat2{wgsl::pick<0, 1>(v), wgsl::pick<2, 3>(v)}).nan_bits;
}

SIGMAPACK_FUNCTION float impl_inverse_size(ImplScale scale) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(scale.apply) - 0xc000000u);
}

SIGMAPACK_FUNCTION bool impl_is_number(float x) {
    return 0.0f <= wgsl::abs(x);
}

SIGMAPACK_FUNCTION float impl_or(float x, unsigned bits) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(x) | bits);
}

SIGMAPACK_FUNCTION vec2 impl_vec2_or(vec2 v, unsigned bits) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(v) | wgsl::splat<2>(bits));
}

SIGMAPACK_FUNCTION vec3 impl_vec3_or(vec3 v, unsigned bits) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(v) | wgsl::splat<3>(bits));
}

SIGMAPACK_FUNCTION vec4 impl_vec4_or(vec4 v, unsigned bits) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(v) | wgsl::splat<4>(bits));
}

SIGMAPACK_FUNCTION mat2 impl_mat2_or(mat2 m, unsigned bits) {
    return mat2{impl_vec2_or(m[0], bits), impl_vec2_or(m[1], bits)};
}

SIGMAPACK_FUNCTION mat3 impl_mat3_or(mat3 m, unsigned bits) {
    return mat3{impl_vec3_or(m[0], bits), impl_vec3_or(m[1], bits), impl_vec3_or(m[2], bits)};
}

SIGMAPACK_FUNCTION vec2 impl_fence(vec2 v) {
    return wgsl::maximum(v, wgsl::splat<2>(-1e38f));
}

SIGMAPACK_FUNCTION float impl_sign(float x) {
    return wgsl::bitcast<float>((wgsl::bitcast<unsigned>(x) & IMPL_SIGN_BIT) | IMPL_ONE_BITS);
}

SIGMAPACK_FUNCTION float impl_two_to(int power) {
    return wgsl::bitcast<float>(wgsl::shift_left(wgsl::bitcast<unsigned>(power), IMPL_MANTISSA) + IMPL_ONE_BITS);
}

SIGMAPACK_FUNCTION int impl_power_of(float x) {
    return (x == 0.0f) ? (-8192) : wgsl::subtract(wgsl::to_int(wgsl::maximum(wgsl::shift_right(impl_exponents(wgsl::splat<3>(x)).x, IMPL_MANTISSA), 1u)), IMPL_BIAS);
}

SIGMAPACK_FUNCTION float impl_times_two_to(float x, int power, unsigned z) {
    int first = wgsl::clamp(power, -126, IMPL_BIAS);
    int second = wgsl::clamp(wgsl::subtract(power, first), -126, IMPL_BIAS);
    int third = wgsl::clamp(wgsl::subtract(wgsl::subtract(power, first), second), -126, IMPL_BIAS);
    float partial = impl_or(impl_or(x, z) * impl_two_to(third), z) * impl_two_to(second);
    return impl_or(partial, z) * impl_two_to(first);
}

SIGMAPACK_FUNCTION float impl_invert_above(float value, float cutoff) {
    bool kept = cutoff < wgsl::abs(value);
    return kept ? (1.0f / (kept ? value : 1.0f)) : 0.0f;
}

SIGMAPACK_FUNCTION float impl_vec2_shortfall(vec2 v) {
    return 0.5f * wgsl::fma(-v.y, v.y, wgsl::fma(-v.x, v.x, 1.0f));
}

SIGMAPACK_FUNCTION float impl_vec3_shortfall(vec3 v) {
    return 0.5f * wgsl::fma(-v.z, v.z, wgsl::fma(-v.y, v.y, wgsl::fma(-v.x, v.x, 1.0f)));
}

SIGMAPACK_FUNCTION vec2 impl_vec2_polish(vec2 v) {
    return wgsl::fma(v, wgsl::splat<2>(impl_vec2_shortfall(v)), v);
}

SIGMAPACK_FUNCTION vec3 impl_vec3_polish(vec3 v) {
    return wgsl::fma(v, wgsl::splat<3>(impl_vec3_shortfall(v)), v);
}

SIGMAPACK_FUNCTION vec4 impl_vec4_polish(vec4 v) {
    return wgsl::fma(v, wgsl::splat<4>(wgsl::fma((-0.5f) * v.w, v.w, impl_vec3_shortfall(wgsl::pick<0, 1, 2>(v)))), v);
}

SIGMAPACK_FUNCTION float impl_root(float square) {
    float unit = wgsl::inverse_sqrt(wgsl::maximum(square, IMPL_TINY));
    float rough = square * unit;
    return wgsl::fma(wgsl::fma(-rough, rough, square), 0.5f * unit, rough);
}

SIGMAPACK_FUNCTION float impl_any_root(float x, unsigned z) {
    bool is_small = x < 1e-18f;
    float root = impl_root(impl_or(wgsl::maximum(x, 0.0f) * (is_small ? 1.8446744e19f : 1.0f), z));
    return impl_or(impl_or(root, z) * (is_small ? 2.3283064e-10f : 1.0f), z);
}

SIGMAPACK_FUNCTION float impl_quotient(float dividend, float divisor) {
    float reciprocal = 1.0f / divisor;
    float rough = dividend * reciprocal;
    return wgsl::fma(wgsl::fma(-rough, divisor, dividend), reciprocal, rough);
}

SIGMAPACK_FUNCTION vec4 impl_unit_and_length(vec3 v) {
    float square = wgsl::fma(v.z, v.z, wgsl::fma(v.y, v.y, wgsl::fma(v.x, v.x, IMPL_TINY)));
    return wgsl::join<vec4>(impl_vec3_polish(v * wgsl::inverse_sqrt(square)), impl_root(square));
}

SIGMAPACK_FUNCTION vec4 impl_vec3_direction_and_length(vec3 v) {
    float square = wgsl::dot(v, v);
    float unit = wgsl::inverse_sqrt(wgsl::maximum(square, IMPL_TINY));
    return wgsl::join<vec4>((IMPL_TINY < square) ? impl_vec3_polish(v * unit) : vec3{1.0f, 0.0f, 0.0f}, impl_root(square));
}

SIGMAPACK_FUNCTION vec3 impl_vec2_direction_and_length(vec2 v) {
    return wgsl::pick<0, 1, 3>(impl_vec3_direction_and_length(wgsl::join<vec3>(v, 0.0f)));
}

SIGMAPACK_FUNCTION mat3 impl_identity() {
    return mat3{vec3{1.0f, 0.0f, 0.0f}, vec3{0.0f, 1.0f, 0.0f}, vec3{0.0f, 0.0f, 1.0f}};
}

SIGMAPACK_FUNCTION mat3 impl_in_space(mat2 m) {
    return mat3{wgsl::join<vec3>(m[0], 0.0f), wgsl::join<vec3>(m[1], 0.0f), wgsl::splat<3>(0.0f)};
}

SIGMAPACK_FUNCTION mat3 impl_about_z(mat2 m) {
    return mat3{wgsl::join<vec3>(m[0], 0.0f), wgsl::join<vec3>(m[1], 0.0f), vec3{0.0f, 0.0f, 1.0f}};
}

SIGMAPACK_FUNCTION mat2 impl_in_plane(mat3 m) {
    return mat2{wgsl::pick<0, 1>(m[0]), wgsl::pick<0, 1>(m[1])};
}

SIGMAPACK_FUNCTION vec3 impl_diagonal(mat3 m) {
    return vec3{m[0].x, m[1].y, m[2].z};
}

SIGMAPACK_FUNCTION vec3 impl_above(mat3 m) {
    return wgsl::join<vec3>(m[1].x, wgsl::pick<0, 1>(m[2]));
}

SIGMAPACK_FUNCTION vec3 impl_below(mat3 m) {
    return wgsl::join<vec3>(wgsl::pick<1, 2>(m[0]), m[1].z);
}

SIGMAPACK_FUNCTION mat3 impl_of_parts(vec3 diagonal, vec3 above, vec3 below) {
    return mat3{wgsl::join<vec3>(diagonal.x, wgsl::pick<0, 1>(below)), vec3{above.x, diagonal.y, below.z}, wgsl::join<vec3>(wgsl::pick<1, 2>(above), diagonal.z)};
}

SIGMAPACK_FUNCTION mat3 impl_skew(vec3 above) {
    return impl_of_parts(wgsl::splat<3>(0.0f), above, -above);
}

/// The symmetric matrix with these entries. Tensors are stored in many orders, so name each.
SIGMAPACK_FUNCTION mat3 symmetric(float xx, float xy, float xz, float yy, float yz, float zz) {
    return mat3{vec3{xx, xy, xz}, vec3{xy, yy, yz}, vec3{xz, yz, zz}};
}

SIGMAPACK_FUNCTION mat3 impl_mirror_lower(mat3 m) {
    return sigmapack::symmetric(m[0].x, m[0].y, m[0].z, m[1].y, m[1].z, m[2].z);
}

SIGMAPACK_FUNCTION mat3 impl_symmetric_part(mat3 m) {
    return impl_mirror_lower((m * 0.5f) + (wgsl::transpose(m) * 0.5f));
}

SIGMAPACK_FUNCTION mat3 impl_plus_identity(mat3 m, float amount, unsigned z) {
    vec3 sum = impl_vec3_or(vec3{m[0].x, m[1].y, m[2].z} + wgsl::splat<3>(amount), z);
    return mat3{wgsl::join<vec3>(sum.x, wgsl::pick<1, 2>(m[0])), vec3{m[1].x, sum.y, m[1].z}, wgsl::join<vec3>(wgsl::pick<0, 1>(m[2]), sum.z)};
}

SIGMAPACK_FUNCTION mat3 impl_scale_columns(mat3 m, vec3 factors) {
    return mat3{m[0] * factors.x, m[1] * factors.y, m[2] * factors.z};
}

SIGMAPACK_FUNCTION mat3 impl_of_values(mat3 v, vec3 w) {
    return impl_mirror_lower(impl_scale_columns(v, w) * wgsl::transpose(v));
}

SIGMAPACK_FUNCTION mat3 impl_each_product(mat3 a, mat3 b) {
    return mat3{a[0] * b[0], a[1] * b[1], a[2] * b[2]};
}

SIGMAPACK_FUNCTION float impl_vec3_largest(vec3 v) {
    return wgsl::maximum(wgsl::maximum(v.x, v.y), v.z);
}

SIGMAPACK_FUNCTION float impl_mat3_largest(mat3 m) {
    return impl_vec3_largest(wgsl::maximum(wgsl::maximum(wgsl::abs(m[0]), wgsl::abs(m[1])), wgsl::abs(m[2])));
}

SIGMAPACK_FUNCTION Mat3Svd impl_mat3_unscale(Mat3Svd svd, ImplScale scale) {
    vec3 s = impl_vec3_or(svd.s * scale.undo, scale.nan_bits);
    return Mat3Svd{impl_mat3_or(svd.u, scale.nan_bits), s, impl_mat3_or(svd.vt, scale.nan_bits)};
}

SIGMAPACK_FUNCTION float impl_refined_root(float x, [[maybe_unused]] float det) {
    return x;
}

SIGMAPACK_FUNCTION float impl_largest_root(float det) {
    vec4 pairs = (vec4{0.4999956f, 0.4942193f, 1.0550809f, 0.5108579f} * det) + vec4{1.0f, -0.37474388f, -0.7537796f, -1.0518953f};
    float square = det * det;
    vec2 halves = (wgsl::pick<1, 3>(pairs) * square) + wgsl::pick<0, 2>(pairs);
    return impl_refined_root((halves.y * (square * square)) + halves.x, det);
}

SIGMAPACK_FUNCTION vec3 impl_pick(ImplPivot pivot, vec3 x, vec3 y, vec3 z) {
    return pivot.is_z ? z : (pivot.is_y ? y : x);
}

SIGMAPACK_FUNCTION mat3 impl_complete_basis_about(vec3 n, ImplPivot pivot) {
    vec3 axis = impl_pick(pivot, vec3{1.0f, 0.0f, 0.0f}, vec3{0.0f, 1.0f, 0.0f}, vec3{0.0f, 0.0f, 1.0f});
    vec3 turned = impl_pick(pivot, n, wgsl::pick<1, 2, 0>(n), wgsl::pick<2, 0, 1>(n));
    vec2 k = wgsl::pick<1, 2>(turned) * impl_quotient(-1.0f, 1.0f + turned.x);
    vec3 mirror = n + axis;
    return mat3{n, (mirror * k.x) + wgsl::pick<2, 0, 1>(axis), (mirror * k.y) + wgsl::pick<1, 2, 0>(axis)};
}

SIGMAPACK_FUNCTION ImplIsolated impl_isolated_eigenvector(vec3 diagonal, vec3 off) {
    vec2 gaps = impl_fence(wgsl::splat<2>(diagonal.x) - wgsl::pick<1, 2>(diagonal));
    float first = (gaps.x + gaps.y) * IMPL_THIRD;
    vec3 deviation = wgsl::join<vec3>(first, wgsl::splat<2>(first) - gaps);
    float across = wgsl::fma(off.z, off.z, wgsl::fma(off.y, off.y, wgsl::fma(off.x, off.x, IMPL_TINY)));
    float unit = wgsl::inverse_sqrt(across + ((first * first) - (deviation.y * deviation.z)));
    vec3 d = deviation * unit;
    vec3 o = off * unit;
    float det = ((d.x * ((d.y * d.z) - (o.x * o.x))) + (o.y * (((2.0f * o.x) * o.z) - (d.y * o.y)))) - (d.z * (o.z * o.z));
    vec3 shifted = d - wgsl::splat<3>(impl_largest_root(wgsl::abs(det)) * impl_sign(det));
    vec3 minors = (wgsl::pick<1, 2, 0>(shifted) * wgsl::pick<2, 0, 1>(shifted)) - (o * o);
    vec3 mixed = (wgsl::pick<1, 2, 0>(o) * wgsl::pick<2, 0, 1>(o)) - (shifted * o);
    ImplPivot pivot = ImplPivot{minors.x < minors.y, wgsl::maximum(minors.x, minors.y) < minors.z};
    vec3 best = impl_pick(pivot, wgsl::join<vec3>(minors.x, wgsl::pick<2, 1>(mixed)), vec3{mixed.z, minors.y, mixed.x}, wgsl::join<vec3>(wgsl::pick<1, 0>(mixed), minors.z));
    vec3 axis = impl_vec3_polish(best * wgsl::inverse_sqrt(wgsl::dot(best, best)));
    return ImplIsolated{impl_complete_basis_about(axis, pivot), wgsl::bitcast<int>(det) < 0};
}

SIGMAPACK_FUNCTION ImplIsolated impl_isolated_right_vector(mat3 a) {
    return impl_isolated_eigenvector(vec3{wgsl::dot(a[0], a[0]), wgsl::dot(a[1], a[1]), wgsl::dot(a[2], a[2])}, vec3{wgsl::dot(a[1], a[2]), wgsl::dot(a[0], a[2]), wgsl::dot(a[0], a[1])});
}

SIGMAPACK_FUNCTION vec3 impl_diagonalizing_turn(float gap, float mixed) {
    float twice = mixed + mixed;
    float leg = impl_root(((gap * gap) + (twice * twice)) + IMPL_TINY) + wgsl::abs(gap);
    vec2 turn = (gap < 0.0f) ? vec2{twice, leg} : vec2{leg, twice};
    return wgsl::join<vec3>(impl_vec2_polish(turn * wgsl::inverse_sqrt(wgsl::dot(turn, turn))), impl_quotient(mixed * twice, leg));
}

SIGMAPACK_FUNCTION mat3 impl_arrange(mat3 m, bool last) {
    return mat3{last ? m[1] : m[0], last ? m[2] : m[1], last ? m[0] : m[2]};
}

SIGMAPACK_FUNCTION mat3 impl_turn_pair(vec2 turn, mat3 m) {
    return mat3{m[0], (m[1] * turn.x) + (m[2] * turn.y), (m[2] * turn.x) - (m[1] * turn.y)};
}

SIGMAPACK_FUNCTION vec3 impl_clamp_order(vec3 s) {
    float middle = wgsl::minimum(s.y, s.x);
    return vec3{s.x, middle, wgsl::minimum(wgsl::abs(s.z), middle) * impl_sign(s.z)};
}

SIGMAPACK_FUNCTION float impl_length_along(vec3 n, vec3 v) {
    float along = wgsl::dot(n, v);
    return wgsl::fma(impl_vec3_shortfall(n), along, along);
}

SIGMAPACK_FUNCTION bool impl_is_small(float value, float largest) {
    return wgsl::abs(value) <= (largest * IMPL_SMALL);
}

SIGMAPACK_FUNCTION mat3 impl_complete_basis(vec3 n) {
    float side = impl_sign(n.x);
    vec2 k = wgsl::pick<1, 2>(n) * impl_quotient(-1.0f, 1.0f + wgsl::abs(n.x));
    float mixed = k.x * n.z;
    return mat3{n, vec3{(-n.y) * side, (k.x * n.y) + 1.0f, mixed}, vec3{-n.z, mixed * side, ((k.y * n.z) + 1.0f) * side}};
}

SIGMAPACK_FUNCTION float impl_length_across(vec3 n, vec3 v) {
    float along = wgsl::dot(n, v);
    return impl_root(wgsl::maximum(wgsl::dot(v, v) - (along * along), 0.0f));
}

SIGMAPACK_FUNCTION vec2 impl_exact_product(float a, float b, unsigned z) {
    float rest = 0.0f;
    vec2 high = wgsl::bitcast<float>(wgsl::bitcast<unsigned>(vec2{a, b}) & wgsl::splat<2>(0xfffff000u));
    vec2 low = impl_vec2_or(vec2{a, b} - high, z);
    float product = impl_or(a * b, z);
    rest = impl_or((high.x * high.y) - product, z);
    rest = impl_or((high.x * low.y) + rest, z);
    rest = impl_or((low.x * high.y) + rest, z);
    return vec2{product, impl_or((low.x * low.y) + rest, z)};
}

SIGMAPACK_FUNCTION float impl_exact_minor(vec2 a, vec2 b, unsigned z) {
    vec2 parts = impl_vec2_or(impl_exact_product(a.x, b.y, z) - impl_exact_product(a.y, b.x, z), z);
    return impl_or(parts.x + parts.y, z);
}

SIGMAPACK_FUNCTION vec3 impl_exact_cross(vec3 a, vec3 b, unsigned z) {
    return vec3{impl_exact_minor(wgsl::pick<1, 2>(a), wgsl::pick<1, 2>(b), z), impl_exact_minor(wgsl::pick<2, 0>(a), wgsl::pick<2, 0>(b), z), impl_exact_minor(wgsl::pick<0, 1>(a), wgsl::pick<0, 1>(b), z)};
}

SIGMAPACK_FUNCTION ImplCofactors impl_mat3_cofactors(mat3 scaled, unsigned z) {
    mat3 a = impl_mat3_or(impl_mat3_or(scaled, z) * IMPL_LIFT, z);
    mat3 c = mat3{impl_exact_cross(a[1], a[2], z), impl_exact_cross(a[2], a[0], z), impl_exact_cross(a[0], a[1], z)};
    return ImplCofactors{a, c, wgsl::dot(a[0], c[0])};
}

SIGMAPACK_FUNCTION vec2 impl_pair_squares(float pp, float qq, float pq, float area_square) {
    float half_gap = wgsl::abs(0.5f * (pp - qq));
    float larger = wgsl::maximum(pp, qq) + (impl_root((half_gap * half_gap) + (pq * pq)) - half_gap);
    float smaller = impl_quotient(area_square, wgsl::maximum(larger, IMPL_TINY));
    return vec2{larger, (0.0f < wgsl::abs(pq)) ? smaller : wgsl::minimum(pp, qq)};
}

SIGMAPACK_FUNCTION float impl_small_value(float value, float largest, float dividend, float divisor) {
    bool holds = false;
    float size = impl_quotient(wgsl::abs(dividend), wgsl::maximum(divisor, IMPL_TINY)) * 1.5258789e-5f;
    float exact = (dividend < 0.0f) ? (-size) : size;
    if (impl_is_small(value, largest)) {
        holds = (size * 3.5762787e-7f) <= wgsl::abs(value - exact);
    } else {
        holds = false;
    }
    return holds ? exact : value;
}

SIGMAPACK_FUNCTION vec3 impl_mat3_small_values(vec3 s, mat3 a, vec3 p, vec3 q, unsigned z) {
    ImplCofactors exact = impl_mat3_cofactors(a, z);
    ImplScale scale = impl_mat3_scale(exact.c);
    mat3 c = impl_mat3_or(exact.c * scale.apply, z);
    mat3 b = mat3{wgsl::splat<3>(0.0f), c * p, c * q};
    vec2 squares = impl_pair_squares(wgsl::dot(b[1], b[1]), wgsl::dot(b[2], b[2]), wgsl::dot(b[1], b[2]), 0.0f);
    float product = impl_root(squares.x) * scale.undo;
    float second = impl_small_value(s.y, s.x, product, s.x * IMPL_LIFT);
    return impl_clamp_order(vec3{s.x, second, impl_small_value(s.z, s.x, exact.det, product)});
}

SIGMAPACK_FUNCTION Mat3Svd impl_mat3_factors(mat3 a, bool refines, unsigned z) {
    mat3 u = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    vec3 s = wgsl::splat<3>(0.0f);
    ImplIsolated isolated = impl_isolated_right_vector(a);
    mat3 basis = isolated.basis;
    mat3 images = a * basis;
    float gap = wgsl::dot(images[1], images[1]) - wgsl::dot(images[2], images[2]);
    vec2 turn = wgsl::pick<0, 1>(impl_diagonalizing_turn(gap, wgsl::dot(images[1], images[2])));
    mat3 b = impl_arrange(impl_turn_pair(turn, images), isolated.is_smallest);
    mat3 v = impl_arrange(impl_turn_pair(turn, basis), isolated.is_smallest);
    vec4 first = impl_unit_and_length(b[0]);
    vec4 second = impl_unit_and_length(b[1] - (wgsl::pick<0, 1, 2>(first) * wgsl::dot(wgsl::pick<0, 1, 2>(first), b[1])));
    u = mat3{wgsl::pick<0, 1, 2>(first), wgsl::pick<0, 1, 2>(second), wgsl::cross(wgsl::pick<0, 1, 2>(first), wgsl::pick<0, 1, 2>(second))};
    s = impl_clamp_order(vec3{first.w, second.w, impl_length_along(u[2], b[2])});
    if (impl_is_small(s.z, s.x)) {
        bool is_zero = s.x < 1.0f;
        mat3 across = impl_complete_basis(is_zero ? vec3{1.0f, 0.0f, 0.0f} : u[0]);
        vec3 middle = a * v[1];
        u = impl_turn_pair(wgsl::pick<0, 1>(impl_vec2_direction_and_length(vec2{wgsl::dot(across[1], middle), wgsl::dot(across[2], middle)})), across);
        vec3 rough = vec3{is_zero ? 0.0f : s.x, impl_length_across(u[0], middle), impl_length_along(u[2], a * v[2])};
        s = impl_clamp_order(rough);
        if (refines) {
            s = impl_mat3_small_values(s, a, v[1], v[2], z);
        }
    }
    return Mat3Svd{u, s, wgsl::transpose(v)};
}

/// The signed SVD: u and vt are rotations, and s.z has the sign of the determinant.
/// Residual, orthogonality and values are within 6, 8 and 4 eps on any device. Scaling its
/// rows or columns costs the small values none of their digits.
SIGMAPACK_FUNCTION Mat3Svd svd(mat3 a) {
    ImplScale scale = impl_mat3_scale(a);
    return impl_mat3_unscale(impl_mat3_factors(a * scale.apply, true, scale.nan_bits), scale);
}

SIGMAPACK_FUNCTION vec3 impl_canonical_signs(mat3 v) {
    float first = impl_sign(wgsl::dot(v[0], vec3{1.0f, 0.7390851f, 0.3183099f}));
    float last = impl_sign(wgsl::dot(v[2], vec3{1.0f, 0.7390851f, 0.3183099f}));
    return vec3{first, first * last, last};
}

/// An SVD in NumPy's convention: no value is negative, and u may reflect.
/// The vectors of distinct values get the same signs on every device.
SIGMAPACK_FUNCTION Mat3Svd non_negative(Mat3Svd svd) {
    vec3 signs = impl_canonical_signs(wgsl::transpose(svd.vt));
    mat3 u = impl_scale_columns(svd.u, wgsl::join<vec3>(wgsl::pick<0, 1>(signs), signs.z * impl_sign(svd.s.z)));
    return Mat3Svd{u, wgsl::join<vec3>(wgsl::pick<0, 1>(svd.s), wgsl::abs(svd.s.z)), wgsl::transpose(impl_scale_columns(wgsl::transpose(svd.vt), signs))};
}

/// Multiplies the factors back together, after any edit of s.
SIGMAPACK_FUNCTION mat3 recompose(Mat3Svd svd) {
    return impl_scale_columns(svd.u, svd.s) * svd.vt;
}

SIGMAPACK_FUNCTION vec3 impl_arrange_values(float isolated, vec2 pair, bool last) {
    return last ? wgsl::join<vec3>(pair, isolated) : wgsl::join<vec3>(isolated, pair);
}

/// The signed singular values alone, at a lower cost. Take abs for NumPy's convention.
SIGMAPACK_FUNCTION vec3 singular_values(mat3 a) {
    vec3 s = wgsl::splat<3>(0.0f);
    ImplScale scale = impl_mat3_scale(a);
    mat3 scaled = a * scale.apply;
    ImplIsolated isolated = impl_isolated_right_vector(scaled);
    mat3 b = scaled * isolated.basis;
    vec3 normal = wgsl::cross(b[1], b[2]);
    vec2 pair = impl_pair_squares(wgsl::dot(b[1], b[1]), wgsl::dot(b[2], b[2]), wgsl::dot(b[1], b[2]), wgsl::dot(normal, normal));
    vec3 squares = impl_arrange_values(wgsl::dot(b[0], b[0]), pair, isolated.is_smallest);
    s = vec3{impl_root(squares.x), impl_root(squares.y), impl_root(squares.z)};
    s.z = s.z * impl_sign(wgsl::dot(b[0], normal));
    s = impl_clamp_order(s);
    if (impl_is_small(s.z, s.x)) {
        mat3 v = impl_arrange(isolated.basis, isolated.is_smallest);
        s = impl_mat3_small_values(s, scaled, v[1], v[2], scale.nan_bits);
    }
    return impl_vec3_or(s * scale.undo, scale.nan_bits);
}

SIGMAPACK_FUNCTION mat2 impl_plane_rotation(vec2 turn) {
    return mat2{turn, vec2{-turn.y, turn.x}};
}

SIGMAPACK_FUNCTION Mat2Svd impl_mat2_factors(mat2 a) {
    vec2 turn = wgsl::pick<0, 1>(impl_diagonalizing_turn(wgsl::dot(a[0], a[0]) - wgsl::dot(a[1], a[1]), wgsl::dot(a[0], a[1])));
    mat2 v = impl_plane_rotation(turn);
    mat2 b = a * v;
    vec3 first = impl_vec2_direction_and_length(b[0]);
    mat2 u = impl_plane_rotation(wgsl::pick<0, 1>(first));
    return Mat2Svd{u, vec2{first.z, wgsl::clamp(wgsl::dot(u[1], b[1]), -first.z, first.z)}, wgsl::transpose(v)};
}

SIGMAPACK_FUNCTION ImplCofactors impl_mat2_cofactors(mat2 scaled, unsigned z) {
    mat2 lifted = impl_mat2_or(impl_mat2_or(scaled, z) * IMPL_LIFT, z);
    mat3 a = mat3{wgsl::join<vec3>(lifted[0], 0.0f), wgsl::join<vec3>(lifted[1], 0.0f), wgsl::splat<3>(0.0f)};
    mat3 c = mat3{vec3{a[1].y, -a[1].x, 0.0f}, vec3{-a[0].y, a[0].x, 0.0f}, wgsl::splat<3>(0.0f)};
    return ImplCofactors{a, c, impl_exact_minor(wgsl::pick<0, 1>(a[0]), wgsl::pick<0, 1>(a[1]), z)};
}

SIGMAPACK_FUNCTION vec2 impl_mat2_small_values(vec2 s, mat2 a, unsigned z) {
    float least = 0.0f;
    least = s.y;
    if (impl_is_small(s.y, s.x)) {
        least = impl_small_value(s.y, s.x, impl_mat2_cofactors(a, z).det, s.x * IMPL_LIFT);
    }
    return vec2{s.x, least};
}

/// The signed SVD: u and vt are rotations, and s.y has the sign of the determinant.
SIGMAPACK_FUNCTION Mat2Svd svd(mat2 a) {
    ImplScale scale = impl_mat2_scale(a);
    mat2 scaled = a * scale.apply;
    Mat2Svd svd = impl_mat2_factors(scaled);
    vec2 s = impl_vec2_or(impl_mat2_small_values(svd.s, scaled, scale.nan_bits) * scale.undo, scale.nan_bits);
    return Mat2Svd{impl_mat2_or(svd.u, scale.nan_bits), s, impl_mat2_or(svd.vt, scale.nan_bits)};
}

/// An SVD in NumPy's convention, as in non_negative.
SIGMAPACK_FUNCTION Mat2Svd non_negative(Mat2Svd svd) {
    float side = impl_sign(wgsl::dot(wgsl::transpose(svd.vt)[0], vec2{1.0f, 0.7390851f}));
    mat2 u = mat2{svd.u[0], svd.u[1] * impl_sign(svd.s.y)};
    return Mat2Svd{u * side, vec2{svd.s.x, wgsl::abs(svd.s.y)}, svd.vt * side};
}

/// Multiplies the factors back together.
SIGMAPACK_FUNCTION mat2 recompose(Mat2Svd svd) {
    return mat2{svd.u[0] * svd.s.x, svd.u[1] * svd.s.y} * svd.vt;
}

/// The signed singular values alone.
SIGMAPACK_FUNCTION vec2 singular_values(mat2 a) {
    ImplScale scale = impl_mat2_scale(a);
    mat2 b = a * scale.apply;
    float area = (b[0].x * b[1].y) - (b[0].y * b[1].x);
    vec2 squares = impl_pair_squares(wgsl::dot(b[0], b[0]), wgsl::dot(b[1], b[1]), wgsl::dot(b[0], b[1]), area * area);
    vec2 s = vec2{impl_root(squares.x), impl_root(squares.y)};
    vec2 ordered = vec2{s.x, wgsl::minimum(s.y, s.x) * impl_sign(area)};
    return impl_vec2_or(impl_mat2_small_values(ordered, b, scale.nan_bits) * scale.undo, scale.nan_bits);
}

SIGMAPACK_FUNCTION vec2 impl_twist(mat3 m, mat3 goal) {
    return vec2{wgsl::dot(m[1], goal[1]) + wgsl::dot(m[2], goal[2]), wgsl::dot(m[2], goal[1]) - wgsl::dot(m[1], goal[2])};
}

SIGMAPACK_FUNCTION vec2 impl_least_twist(mat3 n) {
    vec2 by_the_edges = -vec2{(n[0].y * n[1].x) + (n[0].z * n[2].x), (n[0].z * n[1].x) - (n[0].y * n[2].x)};
    return (n[0].x < 0.0f) ? by_the_edges : vec2{n[1].y + n[2].z, n[1].z - n[2].y};
}

SIGMAPACK_FUNCTION mat3 impl_mat3_rotation_near(mat3 a, bool may_reflect, mat3 previous) {
    bool holds = false;
    vec2 turn = wgsl::splat<2>(0.0f);
    ImplIsolated isolated = impl_isolated_right_vector(a);
    mat3 images = a * isolated.basis;
    vec3 normal = wgsl::cross(images[1], images[2]);
    if (may_reflect) {
        holds = wgsl::dot(images[0], normal) < 0.0f;
    } else {
        holds = false;
    }
    float side = holds ? (-1.0f) : 1.0f;
    mat3 across = impl_complete_basis(wgsl::pick<0, 1, 2>(impl_vec3_direction_and_length(isolated.is_smallest ? normal : (images[0] * side))));
    turn = impl_twist(across, images) * side;
    if (wgsl::dot(turn, turn) < (wgsl::dot(images[0], images[0]) * 2.2737368e-13f)) {
        turn = impl_least_twist(wgsl::transpose(across) * (previous * isolated.basis));
    }
    return (impl_turn_pair(wgsl::pick<0, 1>(impl_vec2_direction_and_length(turn)), across) * wgsl::transpose(isolated.basis)) * side;
}

SIGMAPACK_FUNCTION mat3 impl_mat3_rotation(mat3 a, bool may_reflect) {
    return impl_mat3_rotation_near(a, may_reflect, impl_identity());
}

/// The rotation nearest to a in the Frobenius norm, at a lower cost than an SVD. Where a leaves a twist
/// free, as points on a line do, it is the one that turns least. That of zero is the identity.
SIGMAPACK_FUNCTION mat3 closest_rotation(mat3 a) {
    ImplScale scale = impl_mat3_scale(a);
    return impl_mat3_or(impl_mat3_rotation(a * scale.apply, false), scale.nan_bits);
}

SIGMAPACK_FUNCTION mat3 impl_or_identity(mat3 m) {
    return m + (impl_identity() * wgsl::to_float(impl_mat3_largest(m) == 0.0f));
}

/// The rotation nearest to a. Where many are equally close, as for points on a line, it gives the one
/// nearest to `previous`. A `previous` of zeros counts as the identity.
SIGMAPACK_FUNCTION mat3 closest_rotation_near(mat3 a, mat3 previous) {
    mat3 goal = impl_or_identity(previous);
    mat3 given = a + (goal * wgsl::to_float(impl_mat3_largest(a) == 0.0f));
    ImplScale scale = impl_mat3_scale(given);
    unsigned nan_bits = impl_mat3_scale(a).nan_bits | impl_mat3_scale(previous).nan_bits;
    return impl_mat3_or(impl_mat3_rotation_near(given * scale.apply, false, goal), nan_bits);
}

SIGMAPACK_FUNCTION vec4 impl_quaternion_of(mat3 r) {
    vec3 d = vec3{r[0].x, r[1].y, r[2].z};
    vec3 lower = vec3{r[1].z, r[2].x, r[0].y};
    vec3 upper = vec3{r[2].y, r[0].z, r[1].x};
    vec3 sums = lower + upper;
    vec3 axis = lower - upper;
    vec4 x = wgsl::join<vec4>((1.0f - d.z) + (d.x - d.y), wgsl::pick<2, 1>(sums), axis.x);
    vec4 y = vec4{sums.z, (1.0f - d.z) - (d.x - d.y), sums.x, axis.y};
    vec4 z = wgsl::join<vec4>(wgsl::pick<1, 0>(sums), (1.0f + d.z) - (d.x + d.y), axis.z);
    vec4 w = wgsl::join<vec4>(axis, (1.0f + d.z) + (d.x + d.y));
    vec4 rough = (d.z < 0.0f) ? ((d.y < d.x) ? x : y) : (((d.x + d.y) < 0.0f) ? z : w);
    vec4 q = (((x * rough.x) + (y * rough.y)) + (z * rough.z)) + (w * rough.w);
    return impl_vec4_polish(q * (wgsl::inverse_sqrt(wgsl::dot(q, q)) * impl_sign(q.w)));
}

/// The closest rotation as a unit quaternion (x, y, z, w), with w >= 0.
SIGMAPACK_FUNCTION vec4 closest_quat(mat3 a) {
    ImplScale scale = impl_mat3_scale(a);
    return impl_vec4_or(impl_quaternion_of(impl_mat3_rotation(a * scale.apply, false)), scale.nan_bits);
}

SIGMAPACK_FUNCTION mat3 impl_matrix_of(vec4 q) {
    vec3 twice = wgsl::pick<0, 1, 2>(q) + wgsl::pick<0, 1, 2>(q);
    vec3 diagonal = (wgsl::splat<3>(1.0f) - (wgsl::pick<1, 2, 0>(twice) * wgsl::pick<1, 2, 0>(q))) - (wgsl::pick<2, 0, 1>(twice) * wgsl::pick<2, 0, 1>(q));
    vec3 mixed = wgsl::pick<1, 2, 0>(twice) * wgsl::pick<2, 0, 1>(q);
    vec3 lower = mixed + (twice * q.w);
    vec3 upper = mixed - (twice * q.w);
    return mat3{vec3{diagonal.x, lower.z, upper.y}, vec3{upper.z, diagonal.y, lower.x}, vec3{lower.y, upper.x, diagonal.z}};
}

/// closest_rotation_near with quaternions, for `previous` and for the result.
SIGMAPACK_FUNCTION vec4 closest_quat_near(mat3 a, vec4 previous) {
    mat3 r = sigmapack::closest_rotation_near(a, impl_matrix_of(previous));
    return impl_vec4_or(impl_quaternion_of(r), impl_mat3_scale(a).nan_bits | impl_vec4_nan_bits(previous));
}

SIGMAPACK_FUNCTION mat3 impl_reorthogonalized(mat3 r) {
    return r + ((r * (impl_identity() - (wgsl::transpose(r) * r))) * 0.5f);
}

SIGMAPACK_FUNCTION Mat3Polar impl_mat3_polar(mat3 a, bool non_negative) {
    ImplScale scale = impl_mat3_scale(a);
    mat3 scaled = a * scale.apply;
    mat3 rough = impl_mat3_rotation(scaled, non_negative);
    mat3 r = impl_reorthogonalized(rough);
    mat3 product = wgsl::transpose(r) * scaled;
    vec3 diagonal = vec3{product[0].x, product[1].y, product[2].z} * scale.undo;
    vec3 lower = vec3{product[1].z, product[0].z, product[0].y};
    vec3 off = impl_vec3_or((lower + vec3{product[2].y, product[2].x, product[1].x}) * 0.5f, scale.nan_bits) * scale.undo;
    mat3 p = mat3{wgsl::join<vec3>(diagonal.x, wgsl::pick<2, 1>(off)), vec3{off.z, diagonal.y, off.x}, wgsl::join<vec3>(wgsl::pick<1, 0>(off), diagonal.z)};
    return Mat3Polar{impl_mat3_or(r, scale.nan_bits), impl_mat3_or(p, scale.nan_bits)};
}

/// The signed polar decomposition: r is the closest rotation, even to a mirrored matrix.
SIGMAPACK_FUNCTION Mat3Polar polar(mat3 a) {
    return impl_mat3_polar(a, false);
}

/// The polar decomposition as in SciPy: p is positive semidefinite, and r may reflect.
SIGMAPACK_FUNCTION Mat3Polar polar_non_negative(mat3 a) {
    return impl_mat3_polar(a, true);
}

SIGMAPACK_FUNCTION vec3 impl_invert_sums(vec3 sums, float largest) {
    float cutoff = wgsl::maximum(largest * IMPL_CUT, IMPL_TINY);
    return IMPL_TOP * vec3{impl_invert_above(sums.x, cutoff), impl_invert_above(sums.y, cutoff), impl_invert_above(sums.z, cutoff)};
}

/// How fast the closest rotation changes as a moves along d, whose entries are at most 1e30. It is
/// finite at equal singular values, and its own adjoint, so it also carries a gradient back to a.
/// Where two signed values sum to at most 1e-6 of the largest, that part counts as zero.
SIGMAPACK_FUNCTION mat3 rotation_derivative(mat3 a, mat3 d) {
    ImplScale scale = impl_mat3_scale(a);
    unsigned nan_bits = scale.nan_bits | impl_mat3_scale(d).nan_bits;
    Mat3Svd svd = impl_mat3_factors(a * scale.apply, false, scale.nan_bits);
    mat3 m = (wgsl::transpose(svd.u) * d) * wgsl::transpose(svd.vt);
    vec3 skew = vec3{m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x};
    vec3 k = skew * impl_vec3_or(impl_invert_sums(wgsl::pick<1, 2, 0>(svd.s) + wgsl::pick<2, 0, 1>(svd.s), svd.s.x), nan_bits);
    mat3 spin = mat3{vec3{0.0f, k.z, -k.y}, vec3{-k.z, 0.0f, k.x}, vec3{k.y, -k.x, 0.0f}};
    return impl_mat3_or(impl_mat3_or((svd.u * spin) * svd.vt, nan_bits) * impl_inverse_size(scale), nan_bits);
}

SIGMAPACK_FUNCTION mat2 impl_mat2_rotation_near(mat2 a, bool may_reflect, vec2 previous) {
    bool holds = false;
    if (may_reflect) {
        holds = (a[0].x * a[1].y) < (a[0].y * a[1].x);
    } else {
        holds = false;
    }
    float side = holds ? (-1.0f) : 1.0f;
    vec2 sum = a[0] + (vec2{a[1].y, -a[1].x} * side);
    vec2 turn = wgsl::pick<0, 1>(impl_vec2_direction_and_length((wgsl::dot(sum, sum) <= (wgsl::dot(a[0], a[0]) * 2.2737368e-13f)) ? previous : sum));
    return mat2{turn, vec2{-turn.y, turn.x} * side};
}

SIGMAPACK_FUNCTION mat2 impl_mat2_rotation(mat2 a, bool may_reflect) {
    return impl_mat2_rotation_near(a, may_reflect, vec2{1.0f, 0.0f});
}

SIGMAPACK_FUNCTION Mat2Polar impl_mat2_polar(mat2 a, bool non_negative) {
    ImplScale scale = impl_mat2_scale(a);
    mat2 scaled = a * scale.apply;
    mat2 r = impl_mat2_rotation(impl_mat2_or(scaled, scale.nan_bits), non_negative);
    mat2 product = wgsl::transpose(r) * scaled;
    float off = impl_or((product[0].y + product[1].x) * 0.5f, scale.nan_bits);
    mat2 p = mat2{vec2{product[0].x, off}, vec2{off, product[1].y}} * scale.undo;
    return Mat2Polar{impl_mat2_or(r, scale.nan_bits), impl_mat2_or(p, scale.nan_bits)};
}

/// The signed polar decomposition.
SIGMAPACK_FUNCTION Mat2Polar polar(mat2 a) {
    return impl_mat2_polar(a, false);
}

/// The rotation nearest to a.
SIGMAPACK_FUNCTION mat2 closest_rotation(mat2 a) {
    return sigmapack::polar(a).r;
}

/// The rotation nearest to a, or `previous` where all are equally close: to zero, and to a pure mirror.
SIGMAPACK_FUNCTION mat2 closest_rotation_near(mat2 a, mat2 previous) {
    ImplScale scale = impl_mat2_scale(a);
    mat2 r = impl_mat2_rotation_near(impl_mat2_or(a * scale.apply, scale.nan_bits), false, previous[0]);
    return impl_mat2_or(r, scale.nan_bits | impl_mat2_scale(previous).nan_bits);
}

/// The closest rotation as a unit quaternion about z.
SIGMAPACK_FUNCTION vec4 closest_quat(mat2 a) {
    ImplScale scale = impl_mat2_scale(a);
    mat2 r = impl_mat2_rotation(impl_mat2_or(a * scale.apply, scale.nan_bits), false);
    return impl_vec4_or(impl_quaternion_of(impl_about_z(r)), scale.nan_bits);
}

/// closest_rotation_near with quaternions that turn about z.
SIGMAPACK_FUNCTION vec4 closest_quat_near(mat2 a, vec4 previous) {
    mat2 r = sigmapack::closest_rotation_near(a, impl_in_plane(impl_matrix_of(previous)));
    vec4 q = impl_quaternion_of(impl_about_z(r));
    return impl_vec4_or(q, impl_mat2_scale(a).nan_bits | impl_vec4_nan_bits(previous));
}

/// The polar decomposition as in SciPy.
SIGMAPACK_FUNCTION Mat2Polar polar_non_negative(mat2 a) {
    return impl_mat2_polar(a, true);
}

/// How fast the closest rotation changes as a moves along d.
SIGMAPACK_FUNCTION mat2 rotation_derivative(mat2 a, mat2 d) {
    ImplScale scale = impl_mat2_scale(a);
    unsigned nan_bits = scale.nan_bits | impl_mat2_scale(d).nan_bits;
    Mat2Svd svd = impl_mat2_factors(a * scale.apply);
    mat2 m = (wgsl::transpose(svd.u) * d) * wgsl::transpose(svd.vt);
    float k = (m[0].y - m[1].x) * impl_vec3_or(impl_invert_sums(wgsl::splat<3>(svd.s.x + svd.s.y), svd.s.x), nan_bits).x;
    mat2 spin = mat2{vec2{0.0f, k}, vec2{-k, 0.0f}};
    return impl_mat2_or(impl_mat2_or((svd.u * spin) * svd.vt, nan_bits) * impl_inverse_size(scale), nan_bits);
}

/// Rotates v by the unit quaternion q, which is (x, y, z, w).
SIGMAPACK_FUNCTION vec3 quat_rotate(vec4 q, vec3 v) {
    return v + (2.0f * wgsl::cross(wgsl::pick<0, 1, 2>(q), wgsl::cross(wgsl::pick<0, 1, 2>(q), v) + (q.w * v)));
}

SIGMAPACK_FUNCTION Mat2Eigen impl_pair_eigen(float p, float q, float mixed) {
    vec3 turn = impl_diagonalizing_turn(p - q, mixed);
    return Mat2Eigen{vec2{wgsl::maximum(p, q) + turn.z, wgsl::minimum(p, q) - turn.z}, impl_plane_rotation(wgsl::pick<0, 1>(turn))};
}

/// The eigendecomposition of the symmetric matrix with a's lower triangle.
/// The vectors of distinct values get the same signs on every device.
SIGMAPACK_FUNCTION Mat3Eigen eigh(mat3 a) {
    mat3 symmetric = mat3{a[0], wgsl::join<vec3>(a[0].y, wgsl::pick<1, 2>(a[1])), vec3{a[0].z, a[1].z, a[2].z}};
    ImplScale scale = impl_mat3_scale(symmetric);
    unsigned nan_bits = impl_mat3_scale(a).nan_bits;
    mat3 m = impl_mat3_or(symmetric * (-scale.apply), nan_bits);
    ImplIsolated isolated = impl_isolated_eigenvector(vec3{m[0].x, m[1].y, m[2].z}, vec3{m[1].z, m[0].z, m[0].y});
    mat3 basis = isolated.basis;
    mat3 b = m * basis;
    Mat2Eigen pair = impl_pair_eigen(wgsl::dot(basis[1], b[1]), wgsl::dot(basis[2], b[2]), wgsl::dot(basis[2], b[1]));
    vec3 w = impl_arrange_values(wgsl::dot(basis[0], b[0]), pair.w, isolated.is_smallest);
    vec3 ordered = vec3{wgsl::maximum(w.x, w.y), w.y, wgsl::minimum(w.z, w.y)};
    mat3 v = impl_arrange(impl_turn_pair(pair.v[0], basis), isolated.is_smallest);
    mat3 settled = impl_scale_columns(v, impl_canonical_signs(v));
    return Mat3Eigen{impl_vec3_or((-ordered) * scale.undo, nan_bits), impl_mat3_or(settled, nan_bits)};
}

/// The eigenvalues alone, ascending. Compilers leave out the work on the vectors.
SIGMAPACK_FUNCTION vec3 eigvalsh(mat3 a) {
    return sigmapack::eigh(a).w;
}

/// The symmetric matrix with these entries.
SIGMAPACK_FUNCTION mat2 symmetric(float xx, float xy, float yy) {
    return mat2{vec2{xx, xy}, vec2{xy, yy}};
}

/// The eigendecomposition of the symmetric matrix with a's lower triangle.
SIGMAPACK_FUNCTION Mat2Eigen eigh(mat2 a) {
    mat2 symmetric = mat2{a[0], vec2{a[0].y, a[1].y}};
    ImplScale scale = impl_mat2_scale(symmetric);
    unsigned nan_bits = impl_mat2_scale(a).nan_bits;
    mat2 m = impl_mat2_or(symmetric * (-scale.apply), nan_bits);
    Mat2Eigen pair = impl_pair_eigen(m[0].x, m[1].y, m[0].y);
    mat2 v = pair.v * impl_sign(wgsl::dot(pair.v[0], vec2{1.0f, 0.7390851f}));
    return Mat2Eigen{impl_vec2_or((-pair.w) * scale.undo, nan_bits), impl_mat2_or(v, nan_bits)};
}

/// The eigenvalues alone, ascending.
SIGMAPACK_FUNCTION vec2 eigvalsh(mat2 a) {
    return sigmapack::eigh(a).w;
}

SIGMAPACK_FUNCTION ivec3 impl_powers_of(vec3 v) {
    return ivec3{impl_power_of(v.x), impl_power_of(v.y), impl_power_of(v.z)};
}

SIGMAPACK_FUNCTION int impl_column_power(vec3 column, ivec3 rows) {
    ivec3 powers = impl_powers_of(column) - rows;
    return wgsl::subtract(wgsl::maximum(wgsl::maximum(powers.x, powers.y), powers.z), impl_power_of(IMPL_TOP));
}

SIGMAPACK_FUNCTION vec3 impl_vec3_times_two_to(vec3 v, ivec3 powers, unsigned z) {
    return vec3{impl_times_two_to(v.x, powers.x, z), impl_times_two_to(v.y, powers.y, z), impl_times_two_to(v.z, powers.z, z)};
}

SIGMAPACK_FUNCTION mat3 impl_rescaled(mat3 m, ivec3 rows, ivec3 columns, unsigned z) {
    return mat3{impl_vec3_times_two_to(m[0], rows + wgsl::splat<3>(columns.x), z), impl_vec3_times_two_to(m[1], rows + wgsl::splat<3>(columns.y), z), impl_vec3_times_two_to(m[2], rows + wgsl::splat<3>(columns.z), z)};
}

SIGMAPACK_FUNCTION ImplBalanced impl_balanced(mat3 a, unsigned z) {
    ivec3 rows = wgsl::maximum(wgsl::maximum(impl_powers_of(a[0]), impl_powers_of(a[1])), impl_powers_of(a[2]));
    ivec3 columns = ivec3{impl_column_power(a[0], rows), impl_column_power(a[1], rows), impl_column_power(a[2], rows)};
    return ImplBalanced{impl_rescaled(a, -rows, -columns, z), rows, columns};
}

SIGMAPACK_FUNCTION float impl_determinant(float lifted, int power, unsigned z) {
    bool holds = false;
    float det = impl_times_two_to(lifted, power, z);
    if (det == 0.0f) {
        holds = lifted != 0.0f;
    } else {
        holds = false;
    }
    return impl_or(impl_or(det, wgsl::to_unsigned(holds)), z);
}

/// The determinant, within 8 eps of the mean over the columns of sum |entry * cofactor|, however the
/// rows and columns are scaled. One that is too small for an f32 is subnormal, and never zero.
SIGMAPACK_FUNCTION float det(mat3 a) {
    float lifted = 0.0f;
    int power = 0;
    ImplScale scale = impl_mat3_scale(a);
    unsigned z = scale.nan_bits;
    lifted = impl_mat3_cofactors(a * scale.apply, z).det;
    power = wgsl::multiply(3, impl_power_of(scale.undo));
    if (wgsl::abs(lifted) < IMPL_TOP) {
        ImplBalanced balanced = impl_balanced(a, z);
        lifted = impl_mat3_cofactors(balanced.m, z).det;
        ivec3 powers = balanced.rows + balanced.columns;
        power = wgsl::add(wgsl::add(powers.x, powers.y), powers.z);
    }
    return impl_determinant(lifted, wgsl::subtract(power, wgsl::multiply(3, impl_power_of(IMPL_LIFT))), z);
}

SIGMAPACK_FUNCTION mat3 impl_inverse(ImplCofactors m, unsigned z) {
    float reciprocal = impl_quotient(1.0f, (wgsl::abs(m.det) <= IMPL_TINY) ? 1.0f : m.det);
    return impl_mat3_or(wgsl::transpose(m.c) * impl_or(impl_or(reciprocal, z) * IMPL_LIFT, z), z);
}

SIGMAPACK_FUNCTION float impl_terms(ImplCofactors m) {
    return (wgsl::dot(wgsl::abs(m.a[0]), wgsl::abs(m.c[0])) + wgsl::dot(wgsl::abs(m.a[1]), wgsl::abs(m.c[1]))) + wgsl::dot(wgsl::abs(m.a[2]), wgsl::abs(m.c[2]));
}

SIGMAPACK_FUNCTION bool impl_may_be_singular(ImplCofactors m) {
    return wgsl::abs(m.det) <= wgsl::maximum(impl_terms(m) * IMPL_NOISE, ((IMPL_LEAST_SHARE * 1099511600000.0f) * 1099511600000.0f) * 1099511600000.0f);
}

SIGMAPACK_FUNCTION mat3 impl_balanced_inverse(mat3 a, unsigned z) {
    ImplBalanced balanced = impl_balanced(a, z);
    ImplCofactors exact = impl_mat3_cofactors(balanced.m, z);
    mat3 inverse = impl_rescaled(impl_inverse(exact, z), -balanced.columns, -balanced.rows, z);
    return impl_mat3_or(inverse, impl_may_be_singular(exact) ? IMPL_NAN_BITS : 0u);
}

/// The inverse, however the rows and columns are scaled, or NaN if changing each entry by a few roundings
/// could make a singular. Each entry has the bound that it has in pinv.
SIGMAPACK_FUNCTION mat3 inv(mat3 a) {
    mat3 inverse = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    ImplScale scale = impl_mat3_scale(a);
    ImplCofactors exact = impl_mat3_cofactors(a * scale.apply, scale.nan_bits);
    inverse = impl_inverse(exact, scale.nan_bits) * scale.apply;
    if (impl_may_be_singular(exact)) {
        inverse = impl_balanced_inverse(a, scale.nan_bits);
    }
    return impl_mat3_or(inverse, scale.nan_bits);
}

SIGMAPACK_FUNCTION bool impl_is_regular(ImplCofactors m, float least) {
    float lowest = (wgsl::clamp(least, IMPL_LEAST_SHARE, 16.0f) * impl_mat3_largest(m.a)) * impl_mat3_largest(m.c);
    return wgsl::maximum(wgsl::maximum(impl_terms(m) * 0.00024414063f, lowest), IMPL_TINY) < wgsl::abs(m.det);
}

SIGMAPACK_FUNCTION bool impl_is_inverted(ImplCofactors m, float rcond, bool is_no_projector) {
    bool holds = false;
    bool holds2 = false;
    bool holds3 = false;
    bool holds4 = false;
    bool holds5 = false;
    if (m.a[0].y == m.a[1].x) {
        holds = m.a[0].z == m.a[2].x;
    } else {
        holds = false;
    }
    if (holds) {
        holds2 = m.a[1].z == m.a[2].y;
    } else {
        holds2 = false;
    }
    bool is_symmetric = holds2;
    float least = (rcond < 0.0f) ? 8.881784e-16f : (9.0f * rcond);
    if (impl_is_regular(m, least)) {
        if (!(0.0f <= rcond)) {
            holds4 = is_no_projector;
        } else {
            holds4 = true;
        }
        if (!holds4) {
            holds5 = !is_symmetric;
        } else {
            holds5 = true;
        }
        holds3 = holds5;
    } else {
        holds3 = false;
    }
    return holds3;
}

SIGMAPACK_FUNCTION bool impl_mat3_is_inverted(ImplCofactors m, float rcond, unsigned z) {
    float cofactor = wgsl::maximum(impl_mat3_largest(m.c), IMPL_TINY);
    return impl_is_inverted(m, rcond, (cofactor * IMPL_NOISE) < (impl_or(wgsl::abs(m.det) / cofactor, z) * impl_mat3_largest(m.a)));
}

SIGMAPACK_FUNCTION vec3 impl_invert_values(vec3 s, float rcond) {
    float cutoff = wgsl::maximum(s.x * ((rcond < 0.0f) ? IMPL_CUT : rcond), IMPL_TINY);
    return vec3{impl_invert_above(s.x, cutoff), impl_invert_above(s.y, cutoff), impl_invert_above(s.z, cutoff)};
}

/// The pseudo-inverse. Values of at most rcond times the largest count as zero. With default_rcond
/// it is the true inverse if a is clearly not singular, whatever the scale of its rows and columns down to
/// 1e-15 of each other, and otherwise rcond is 1e-6.
SIGMAPACK_FUNCTION mat3 pinv(mat3 a, float rcond) {
    bool is_inverse = false;
    mat3 cut = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    bool holds = false;
    Mat3Svd svd = Mat3Svd{mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)}, wgsl::splat<3>(0.0f), mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)}};
    bool holds2 = false;
    ImplScale scale = impl_mat3_scale(a);
    mat3 scaled = a * scale.apply;
    ImplCofactors exact = impl_mat3_cofactors(scaled, scale.nan_bits);
    is_inverse = impl_is_regular(exact, 0.0f);
    if (impl_is_number(exact.det)) {
        holds = !impl_mat3_is_inverted(exact, rcond, scale.nan_bits);
    } else {
        holds = false;
    }
    if (holds) {
        svd = impl_mat3_factors(scaled, true, scale.nan_bits);
        svd.s = impl_invert_values(svd.s, rcond);
        if (is_inverse) {
            holds2 = svd.s.z != 0.0f;
        } else {
            holds2 = false;
        }
        is_inverse = holds2;
        cut = wgsl::transpose(sigmapack::recompose(svd));
    }
    mat3 inverse = impl_inverse(exact, scale.nan_bits);
    mat3 result = mat3{is_inverse ? inverse[0] : cut[0], is_inverse ? inverse[1] : cut[1], is_inverse ? inverse[2] : cut[2]};
    return impl_mat3_or(result * scale.apply, scale.nan_bits);
}

/// The determinant, with the contract of det.
SIGMAPACK_FUNCTION float det(mat2 a) {
    float det = 0.0f;
    ImplScale scale = impl_mat2_scale(a);
    float lifted = impl_mat2_cofactors(a * scale.apply, scale.nan_bits).det;
    det = impl_determinant(lifted, wgsl::multiply(2, wgsl::subtract(impl_power_of(scale.undo), impl_power_of(IMPL_LIFT))), scale.nan_bits);
    if (wgsl::abs(lifted) < 1.0f) {
        det = sigmapack::det(impl_about_z(a));
    }
    return det;
}

/// The inverse or NaN, with the contract of inv.
SIGMAPACK_FUNCTION mat2 inv(mat2 a) {
    mat2 inverse = mat2{wgsl::splat<2>(0.0f), wgsl::splat<2>(0.0f)};
    ImplScale scale = impl_mat2_scale(a);
    ImplCofactors exact = impl_mat2_cofactors(a * scale.apply, scale.nan_bits);
    inverse = impl_in_plane(impl_inverse(exact, scale.nan_bits)) * scale.apply;
    if (impl_may_be_singular(exact)) {
        inverse = impl_in_plane(impl_balanced_inverse(impl_about_z(a), scale.nan_bits));
    }
    return impl_mat2_or(inverse, scale.nan_bits);
}

SIGMAPACK_FUNCTION bool impl_mat2_is_inverted(mat2 a, ImplCofactors m, float rcond) {
    bool holds = false;
    bool holds2 = false;
    if (!(a[0].y == 0.0f)) {
        holds = IMPL_NOISE < wgsl::abs((a[0].x + a[1].y) - 1.0f);
    } else {
        holds = true;
    }
    if (!holds) {
        holds2 = impl_is_regular(m, IMPL_NOISE);
    } else {
        holds2 = true;
    }
    return impl_is_inverted(m, rcond, holds2);
}

/// The pseudo-inverse.
SIGMAPACK_FUNCTION mat2 pinv(mat2 a, float rcond) {
    mat2 result = mat2{wgsl::splat<2>(0.0f), wgsl::splat<2>(0.0f)};
    bool holds = false;
    Mat2Svd svd = Mat2Svd{mat2{wgsl::splat<2>(0.0f), wgsl::splat<2>(0.0f)}, wgsl::splat<2>(0.0f), mat2{wgsl::splat<2>(0.0f), wgsl::splat<2>(0.0f)}};
    bool holds2 = false;
    ImplScale scale = impl_mat2_scale(a);
    mat2 scaled = a * scale.apply;
    ImplCofactors exact = impl_mat2_cofactors(scaled, scale.nan_bits);
    mat3 inverse = impl_inverse(exact, scale.nan_bits);
    result = mat2{wgsl::pick<0, 1>(inverse[0]), wgsl::pick<0, 1>(inverse[1])};
    if (impl_is_number(exact.det)) {
        holds = !impl_mat2_is_inverted(a, exact, rcond);
    } else {
        holds = false;
    }
    if (holds) {
        svd = sigmapack::svd(impl_mat2_or(scaled, scale.nan_bits));
        svd.s = wgsl::pick<0, 1>(impl_invert_values(wgsl::join<vec3>(svd.s, 0.0f), rcond));
        if (!(svd.s.y == 0.0f)) {
            holds2 = !impl_is_regular(exact, 0.0f);
        } else {
            holds2 = true;
        }
        if (holds2) {
            result = wgsl::transpose(sigmapack::recompose(svd));
        }
    }
    return impl_mat2_or(result * scale.apply, scale.nan_bits);
}

SIGMAPACK_FUNCTION ImplAxis impl_axis(vec3 column) {
    ImplScale scale = impl_scale(impl_exponents(column));
    vec3 scaled = impl_vec3_or(column * scale.apply, scale.nan_bits);
    float square = wgsl::fma(scaled.z, scaled.z, wgsl::fma(scaled.y, scaled.y, wgsl::fma(scaled.x, scaled.x, IMPL_TINY)));
    return ImplAxis{scaled * wgsl::inverse_sqrt(square), impl_root(square) * scale.undo};
}

/// Takes apart a transform with no translation. The rotation is the closest to the columns brought to
/// unit length, so it is a unit quaternion under shear and at zero scales too. For a mirror, scale.x is
/// negative. With no shear, each column is rebuilt within 12 eps of its own length.
SIGMAPACK_FUNCTION Transform decompose(mat3 a) {
    vec4 rotation = wgsl::splat<4>(0.0f);
    vec3 along = wgsl::splat<3>(1.0f);
    vec3 losses = wgsl::splat<3>(0.0f);
    ImplScale whole = impl_mat3_scale(a);
    ImplAxis x = impl_axis(a[0]);
    ImplAxis y = impl_axis(a[1]);
    ImplAxis z = impl_axis(a[2]);
    float volume = wgsl::dot(x.direction, wgsl::cross(y.direction, z.direction));
    float side = impl_sign(volume + IMPL_NOISE);
    mat3 b = mat3{x.direction * side, y.direction, z.direction};
    vec3 cosines = vec3{wgsl::dot(b[1], b[2]), wgsl::dot(b[2], b[0]), wgsl::dot(b[0], b[1])};
    rotation = impl_quaternion_of(b);
    losses = 0.25f * ((wgsl::pick<1, 2, 0>(cosines) * wgsl::pick<1, 2, 0>(cosines)) + (wgsl::pick<2, 0, 1>(cosines) * wgsl::pick<2, 0, 1>(cosines)));
    if (wgsl::maximum(0.5f - wgsl::abs(volume), wgsl::dot(cosines, cosines)) >= 1.4901161e-8f) {
        rotation = impl_quaternion_of(impl_mat3_rotation(b * IMPL_TOP, false));
        mat3 r = impl_matrix_of(rotation);
        along = vec3{wgsl::dot(r[0], b[0]), wgsl::dot(r[1], b[1]), wgsl::dot(r[2], b[2])};
        mat3 lost = b - impl_scale_columns(r, along);
        losses = vec3{wgsl::dot(lost[0], lost[0]), wgsl::dot(lost[1], lost[1]), wgsl::dot(lost[2], lost[2])};
    }
    float shear = impl_root(impl_vec3_largest(losses));
    vec4 rest = impl_vec4_or(wgsl::join<vec4>(vec3{x.size * side, y.size, z.size} * along, shear), whole.nan_bits);
    return Transform{impl_vec3_or(wgsl::splat<3>(0.0f), whole.nan_bits), impl_vec4_or(rotation, whole.nan_bits), wgsl::pick<0, 1, 2>(rest), rest.w};
}

/// Takes a transform apart. A last row of (0, 0, 0, w) is divided out. Any other, beyond 1e-6 of w,
/// is that of a projective or a transposed matrix, and gives NaN.
SIGMAPACK_FUNCTION Transform decompose(mat4 m) {
    bool holds = false;
    bool holds2 = false;
    bool holds3 = false;
    float w = m[3].w;
    vec3 stray = vec3{m[0].w, m[1].w, m[2].w};
    if (wgsl::maximum(wgsl::maximum(wgsl::abs(stray.x), wgsl::abs(stray.y)), wgsl::abs(stray.z)) < (1e-6f * wgsl::abs(w))) {
        holds = 1e-30f <= wgsl::abs(w);
    } else {
        holds = false;
    }
    if (holds) {
        holds2 = wgsl::abs(w) < 1e30f;
    } else {
        holds2 = false;
    }
    bool is_affine = holds2;
    mat3 corner = mat3{wgsl::pick<0, 1, 2>(m[0]), wgsl::pick<0, 1, 2>(m[1]), wgsl::pick<0, 1, 2>(m[2])};
    Transform parts = sigmapack::decompose(corner * impl_sign(w));
    bool is_finite = (impl_mat3_scale(corner).nan_bits | impl_mat3_scale(mat3{stray, wgsl::pick<0, 1, 2>(m[3]), wgsl::splat<3>(w)}).nan_bits) == 0u;
    if (is_affine) {
        holds3 = is_finite;
    } else {
        holds3 = false;
    }
    unsigned nan_bits = holds3 ? 0u : IMPL_NAN_BITS;
    float reciprocal = impl_quotient(1.0f, w);
    vec4 scale_and_shear = impl_vec4_or(wgsl::join<vec4>(parts.scale * wgsl::abs(reciprocal), parts.shear), nan_bits);
    vec3 translation = impl_vec3_or(wgsl::pick<0, 1, 2>(m[3]) * reciprocal, nan_bits);
    return Transform{translation, impl_vec4_or(parts.rotation, nan_bits), wgsl::pick<0, 1, 2>(scale_and_shear), scale_and_shear.w};
}

/// The matrix of a translation, a rotation and a scale: the inverse of decompose.
SIGMAPACK_FUNCTION mat4 compose(Transform parts) {
    mat3 r = impl_matrix_of(parts.rotation);
    vec3 s = parts.scale;
    return mat4{wgsl::join<vec4>(r[0] * s.x, 0.0f), wgsl::join<vec4>(r[1] * s.y, 0.0f), wgsl::join<vec4>(r[2] * s.z, 0.0f), wgsl::join<vec4>(parts.translation, 1.0f)};
}

SIGMAPACK_FUNCTION Mat3Ellipsoid impl_ellipsoid(vec3 w, mat3 v, unsigned z) {
    unsigned nan_bits = (w.x < ((-9.536743e-7f) * w.z)) ? IMPL_NAN_BITS : z;
    vec3 roots = vec3{impl_any_root(w.x, z), impl_any_root(w.y, z), impl_any_root(w.z, z)};
    vec3 scale = vec3{wgsl::minimum(roots.x, roots.y), roots.y, wgsl::maximum(roots.y, roots.z)};
    return Mat3Ellipsoid{impl_vec3_or(scale, nan_bits), impl_vec4_or(impl_quaternion_of(v), nan_bits)};
}

/// The ellipsoid of a covariance, which it rebuilds within 32 eps. An eigenvalue down to -8 eps of the
/// largest gives a scale of zero, and a lower one gives NaN.
SIGMAPACK_FUNCTION Mat3Ellipsoid ellipsoid(mat3 covariance) {
    Mat3Eigen eigen = sigmapack::eigh(impl_symmetric_part(covariance));
    return impl_ellipsoid(eigen.w, eigen.v, impl_mat3_scale(covariance).nan_bits);
}

/// The covariance of an ellipsoid. The quaternion may have any length, but zero gives NaN.
SIGMAPACK_FUNCTION mat3 from_ellipsoid(vec3 scale, vec4 rotation) {
    ImplScale size = impl_mat2_scale(mat2{wgsl::pick<0, 1>(rotation), wgsl::pick<2, 3>(rotation)});
    vec4 q = impl_vec4_or(rotation * size.apply, size.nan_bits);
    float square = wgsl::dot(q, q);
    unsigned z = size.nan_bits | impl_scale(impl_exponents(scale)).nan_bits;
    mat3 axes = impl_scale_columns(impl_matrix_of(impl_vec4_polish(q * wgsl::inverse_sqrt(wgsl::maximum(square, IMPL_TINY)))), scale);
    return impl_mat3_or(impl_mirror_lower(axes * wgsl::transpose(axes)), (square < IMPL_TINY) ? IMPL_NAN_BITS : z);
}

/// ellipsoid for a 2x2 matrix. The quaternion turns about z.
SIGMAPACK_FUNCTION Mat2Ellipsoid ellipsoid(mat2 covariance) {
    Mat2Eigen eigen = sigmapack::eigh(impl_in_plane(impl_symmetric_part(impl_in_space(covariance))));
    Mat3Ellipsoid found = impl_ellipsoid(wgsl::pick<0, 1, 1>(eigen.w), impl_about_z(eigen.v), impl_mat2_scale(covariance).nan_bits);
    return Mat2Ellipsoid{wgsl::pick<0, 1>(found.scale), found.rotation};
}

/// The covariance of an ellipse, as it is seen along z.
SIGMAPACK_FUNCTION mat2 from_ellipsoid(vec2 scale, vec4 rotation) {
    return impl_in_plane(sigmapack::from_ellipsoid(wgsl::join<vec3>(scale, 0.0f), rotation));
}

SIGMAPACK_FUNCTION float impl_exp_series(float t) {
    return 1.0f + (t * (0.5f + (t * (0.16666667f + (t * (0.041666668f + (t * (0.008333334f + (t * (0.0013888889f + (t * 0.0001984127f)))))))))));
}

SIGMAPACK_FUNCTION vec2 impl_exp(float x, unsigned z) {
    float held = wgsl::clamp(x, -104.0f, 88.72f);
    float k = wgsl::floor((held * 1.442695f) + 0.5f);
    float t = impl_or(impl_or(held - (k * 0.6933594f), z) - (k * (-0.00021219444f)), z);
    float series = impl_exp_series(t);
    int first = wgsl::to_int(k) >> 1u;
    float whole = impl_or(impl_or(1.0f + impl_or(t * series, z), z) * impl_two_to(first), z) * impl_two_to(wgsl::subtract(wgsl::to_int(k), first));
    return vec2{whole, (k == 0.0f) ? series : ((whole - 1.0f) / ((k == 0.0f) ? 1.0f : x))};
}

SIGMAPACK_FUNCTION float impl_log_series(float square) {
    return 2.0f + (square * (0.6666667f + (square * (0.4f + (square * (0.2857143f + (square * 0.22222222f)))))));
}

SIGMAPACK_FUNCTION vec2 impl_log(float given, unsigned z) {
    float x = wgsl::maximum(given, IMPL_LEAST);
    int k = wgsl::shift_right(wgsl::subtract(wgsl::bitcast<int>(x), wgsl::bitcast<int>(IMPL_ROOT_OF_HALF_BITS)), IMPL_MANTISSA);
    float y = wgsl::bitcast<float>(wgsl::bitcast<unsigned>(x) - wgsl::shift_left(wgsl::bitcast<unsigned>(k), IMPL_MANTISSA));
    float t = impl_or(impl_quotient(impl_or(y - 1.0f, z), y + 1.0f), z);
    float series = impl_log_series(t * t);
    float whole = (wgsl::to_float(k) * 0.6933594f) + impl_or((t * series) + (wgsl::to_float(k) * (-0.00021219444f)), z);
    return vec2{whole, ((k == 0) ? series : whole) / (x + ((k == 0) ? 1.0f : (-1.0f)))};
}

SIGMAPACK_FUNCTION float impl_slope(unsigned f, float a, float b, float times, vec2 limits, unsigned z) {
    float slope = 0.0f;
    bool holds = false;
    if (f == IMPL_CLAMP) {
        float rise = impl_or(wgsl::minimum(wgsl::maximum(a, limits.x), limits.y) - wgsl::minimum(wgsl::maximum(b, limits.x), limits.y), z);
        if (limits.x <= b) {
            holds = a <= limits.y;
        } else {
            holds = false;
        }
        slope = times * (holds ? 1.0f : wgsl::minimum(rise / wgsl::maximum(a - b, IMPL_LEAST), 1.0f));
    } else {
        if (f == IMPL_EXP) {
            slope = times * impl_or(impl_exp(impl_or(b - a, z), z).y * impl_exp(a, z).x, z);
        } else {
            if (f == IMPL_LOG) {
                float least = wgsl::maximum(b, IMPL_LEAST);
                slope = impl_or(times * impl_log(wgsl::minimum(impl_or(a / least, z), IMPL_GREAT), z).y, z) / least;
            } else {
                vec2 roots = vec2{impl_any_root(a, z), impl_any_root(b, z)};
                float of_root = impl_or((0.0f < roots.x) ? (times / wgsl::maximum(roots.x + roots.y, IMPL_ROOT_OF_LEAST)) : 0.0f, z);
                slope = (f == IMPL_SQRT) ? of_root : ((-of_root) / wgsl::maximum(roots.x * roots.y, IMPL_LEAST));
            }
        }
    }
    return slope;
}

SIGMAPACK_FUNCTION vec3 impl_slopes(unsigned f, vec3 a, vec3 b, vec3 times, vec2 limits, unsigned z) {
    vec3 high = wgsl::maximum(a, b);
    vec3 low = wgsl::minimum(a, b);
    return vec3{impl_slope(f, high.x, low.x, times.x, limits, z), impl_slope(f, high.y, low.y, times.y, limits, z), impl_slope(f, high.z, low.z, times.z, limits, z)};
}

SIGMAPACK_FUNCTION float impl_value(unsigned f, float x, unsigned z) {
    float value = 0.0f;
    if (f == IMPL_SQRT) {
        value = impl_any_root(x, z);
    } else {
        if (f == IMPL_INV_SQRT) {
            value = impl_quotient(1.0f, impl_any_root(wgsl::maximum(x, IMPL_LEAST), z));
        } else {
            if (f == IMPL_LOG) {
                value = impl_log(x, z).x;
            } else {
                value = impl_exp(x, z).x;
            }
        }
    }
    return value;
}

SIGMAPACK_FUNCTION mat3 impl_where_defined(unsigned f, vec3 x, mat3 result, unsigned z) {
    bool holds = false;
    mat3 defined = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    bool holds2 = false;
    float least = (f == IMPL_SQRT) ? ((-9.536743e-7f) * x.z) : IMPL_LEAST;
    if (f <= IMPL_LOG) {
        holds = x.x < least;
    } else {
        holds = false;
    }
    defined = impl_mat3_or(result, holds ? IMPL_NAN_BITS : z);
    if (f == IMPL_EXP) {
        holds2 = 88.72f < x.z;
    } else {
        holds2 = false;
    }
    if (holds2) {
        defined = impl_mat3_or(mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)}, IMPL_INFINITY_BITS | z);
    }
    return defined;
}

SIGMAPACK_FUNCTION mat3 impl_function(unsigned f, ImplSpectrum spectrum) {
    mat3 result = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    unsigned z = spectrum.z;
    vec3 x = impl_vec3_or(spectrum.offsets + wgsl::splat<3>(spectrum.shift), z);
    if (spectrum.is_shifted) {
        vec3 rises = impl_slopes(f, x, wgsl::splat<3>(spectrum.shift), spectrum.offsets, wgsl::splat<2>(0.0f), z);
        mat3 rest = impl_mat3_or(impl_of_values(spectrum.v, rises), z);
        result = impl_plus_identity(rest, impl_value(f, spectrum.shift, z), z);
    } else {
        result = impl_of_values(spectrum.v, vec3{impl_value(f, x.x, z), impl_value(f, x.y, z), impl_value(f, x.z, z)});
    }
    return impl_where_defined(f, x, result, z);
}

SIGMAPACK_FUNCTION bool impl_is_near(unsigned f, mat3 deviation, float shift) {
    bool holds = false;
    if (f != IMPL_CLAMP) {
        holds = impl_mat3_largest(deviation) < (0.125f * ((f == IMPL_EXP) ? 1.0f : shift));
    } else {
        holds = false;
    }
    return holds;
}

SIGMAPACK_FUNCTION float impl_least_bound(mat3 m, bool is_flat, unsigned z) {
    bool holds = false;
    ImplScale scale = impl_mat3_scale(m);
    mat3 padded = mat3{m[0], m[1], is_flat ? vec3{0.0f, 0.0f, m[0].x} : m[2]};
    ImplCofactors exact = impl_mat3_cofactors(padded * scale.apply, z);
    vec3 c = vec3{exact.c[0].x, exact.c[1].y, wgsl::maximum(exact.c[2].z, IMPL_LEAST)};
    float rest = impl_or(c.y - (exact.c[1].z * impl_or(impl_quotient(exact.c[1].z, c.z), z)), z);
    if (0.0f < wgsl::minimum(wgsl::minimum(exact.a[0].x, c.x), wgsl::minimum(c.y, exact.c[2].z))) {
        holds = (c.y * 7.1525574e-7f) < rest;
    } else {
        holds = false;
    }
    bool is_definite = holds;
    float lifted = impl_or(rest / wgsl::maximum(exact.a[0].x, IMPL_LEAST), z) * impl_or(c.z / wgsl::maximum((c.x + c.y) + c.z, IMPL_LEAST), z);
    return is_definite ? (impl_or(impl_or(lifted, z) * 1.5258789e-5f, z) * scale.undo) : 0.0f;
}

SIGMAPACK_FUNCTION ImplSpectrum impl_settled(bool matters, ImplSpectrum given) {
    vec3 w = wgsl::splat<3>(0.0f);
    bool holds = false;
    bool holds2 = false;
    w = given.offsets;
    if (matters) {
        holds = !given.is_shifted;
    } else {
        holds = false;
    }
    if (holds) {
        holds2 = wgsl::abs(w.x) <= (1.9073486e-6f * w.z);
    } else {
        holds2 = false;
    }
    if (holds2) {
        float bound = impl_least_bound(given.m, given.is_flat, given.z);
        float least = wgsl::clamp(w.x, 0.999f * bound, 3.001f * bound);
        w = vec3{least, wgsl::maximum(w.y, least), w.z};
    }
    return ImplSpectrum{given.m, given.v, w, given.shift, given.is_shifted, given.is_flat, given.z};
}

SIGMAPACK_FUNCTION ImplSpectrum impl_mat3_spectrum(unsigned f, mat3 a) {
    bool holds = false;
    unsigned z = impl_mat3_scale(a).nan_bits;
    mat3 m = impl_mat3_or(impl_symmetric_part(a), z);
    bool is_shifted = impl_is_near(f, impl_plus_identity(m, -m[0].x, z), m[0].x);
    float shift = is_shifted ? m[0].x : 0.0f;
    Mat3Eigen eigen = sigmapack::eigh(impl_plus_identity(m, -shift, z));
    if (!(f == IMPL_INV_SQRT)) {
        holds = f == IMPL_LOG;
    } else {
        holds = true;
    }
    return impl_settled(holds, ImplSpectrum{m, eigen.v, eigen.w, shift, is_shifted, false, z});
}

/// The square root. Eigenvalues down to -8 eps of the largest count as zero, and a lower one gives NaN.
SIGMAPACK_FUNCTION mat3 sqrtm(mat3 a) {
    return impl_function(IMPL_SQRT, impl_mat3_spectrum(IMPL_SQRT, a));
}

SIGMAPACK_FUNCTION mat3 impl_derivative(unsigned f, ImplSpectrum spectrum, mat3 d, vec2 limits) {
    unsigned z = spectrum.z | impl_mat3_scale(d).nan_bits;
    vec3 x = impl_vec3_or(spectrum.offsets + wgsl::splat<3>(spectrum.shift), z);
    mat3 m = (wgsl::transpose(spectrum.v) * impl_symmetric_part(d)) * spectrum.v;
    vec3 on = impl_slopes(f, x, x, vec3{m[0].x, m[1].y, m[2].z}, limits, z);
    vec3 off = impl_slopes(f, wgsl::pick<0, 0, 1>(x), wgsl::pick<1, 2, 2>(x), wgsl::join<vec3>(wgsl::pick<1, 2>(m[0]), m[1].z), limits, z);
    mat3 change = (spectrum.v * sigmapack::symmetric(on.x, off.x, off.y, on.y, off.z, on.z)) * wgsl::transpose(spectrum.v);
    return impl_where_defined(f, x, impl_mirror_lower(change), (limits.x <= limits.y) ? z : IMPL_NAN_BITS);
}

/// How fast the square root changes as a moves along d.
SIGMAPACK_FUNCTION mat3 sqrtm_derivative(mat3 a, mat3 d) {
    return impl_derivative(IMPL_SQRT, impl_mat3_spectrum(IMPL_SQRT, a), d, wgsl::splat<2>(0.0f));
}

/// The inverse of the square root. It is NaN unless every eigenvalue is positive, on every device alike.
SIGMAPACK_FUNCTION mat3 inv_sqrtm(mat3 a) {
    return impl_function(IMPL_INV_SQRT, impl_mat3_spectrum(IMPL_INV_SQRT, a));
}

/// How fast the inverse of the square root changes as a moves along d.
SIGMAPACK_FUNCTION mat3 inv_sqrtm_derivative(mat3 a, mat3 d) {
    return impl_derivative(IMPL_INV_SQRT, impl_mat3_spectrum(IMPL_INV_SQRT, a), d, wgsl::splat<2>(0.0f));
}

/// The logarithm, which keeps its digits near the identity. It is NaN unless every eigenvalue is positive.
SIGMAPACK_FUNCTION mat3 logm(mat3 a) {
    return impl_function(IMPL_LOG, impl_mat3_spectrum(IMPL_LOG, a));
}

/// How fast the logarithm changes as a moves along d.
SIGMAPACK_FUNCTION mat3 logm_derivative(mat3 a, mat3 d) {
    return impl_derivative(IMPL_LOG, impl_mat3_spectrum(IMPL_LOG, a), d, wgsl::splat<2>(0.0f));
}

/// The exponential. If that of an eigenvalue overflows, every entry is infinite.
SIGMAPACK_FUNCTION mat3 expm(mat3 a) {
    return impl_function(IMPL_EXP, impl_mat3_spectrum(IMPL_EXP, a));
}

/// How fast the exponential changes as a moves along d.
SIGMAPACK_FUNCTION mat3 expm_derivative(mat3 a, mat3 d) {
    return impl_derivative(IMPL_EXP, impl_mat3_spectrum(IMPL_EXP, a), d, wgsl::splat<2>(0.0f));
}

SIGMAPACK_FUNCTION mat3 impl_clamp(ImplSpectrum given, float low, float high) {
    bool holds = false;
    mat3 result = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    bool holds2 = false;
    if (0.0f < low) {
        holds = wgsl::maximum(low, given.offsets.x) <= (1.9073486e-6f * wgsl::minimum(given.offsets.z, high));
    } else {
        holds = false;
    }
    bool is_faint = holds;
    vec3 w = impl_settled(is_faint, given).offsets;
    result = given.m;
    if (!(w.x < low)) {
        holds2 = high < w.z;
    } else {
        holds2 = true;
    }
    if (holds2) {
        result = impl_of_values(given.v, wgsl::minimum(wgsl::maximum(w, wgsl::splat<3>(low)), wgsl::splat<3>(high)));
    }
    if (is_faint) {
        float share = (impl_least_bound(result, given.is_flat, given.z) == 0.0f) ? 0.9999994f : 1.0f;
        result = impl_of_parts(impl_diagonal(result), impl_below(result) * share, impl_below(result) * share);
    }
    return impl_mat3_or(result, (low <= high) ? given.z : IMPL_NAN_BITS);
}

/// The matrix with its eigenvalues held between low and high. One that is within them is not changed.
/// A positive low gives a definite matrix, however small it is. Limits in the wrong order give NaN.
SIGMAPACK_FUNCTION mat3 clamp(mat3 a, float low, float high) {
    return impl_clamp(impl_mat3_spectrum(IMPL_CLAMP, a), low, high);
}

/// How fast the clamp changes as a moves along d. A value that lies on a limit counts as within it.
SIGMAPACK_FUNCTION mat3 clamp_derivative(mat3 a, mat3 d, float low, float high) {
    return impl_derivative(IMPL_CLAMP, impl_mat3_spectrum(IMPL_CLAMP, a), d, vec2{low, high});
}

SIGMAPACK_FUNCTION ImplSpectrum impl_mat2_spectrum(unsigned f, mat2 a) {
    bool holds = false;
    unsigned z = impl_mat2_scale(a).nan_bits;
    mat3 m = impl_mat3_or(impl_symmetric_part(impl_in_space(a)), z);
    bool is_shifted = impl_is_near(f, impl_in_space(impl_in_plane(impl_plus_identity(m, -m[0].x, z))), m[0].x);
    float shift = is_shifted ? m[0].x : 0.0f;
    Mat2Eigen eigen = sigmapack::eigh(impl_in_plane(impl_plus_identity(m, -shift, z)));
    if (!(f == IMPL_INV_SQRT)) {
        holds = f == IMPL_LOG;
    } else {
        holds = true;
    }
    return impl_settled(holds, ImplSpectrum{m, impl_in_space(eigen.v), wgsl::pick<0, 1, 1>(eigen.w), shift, is_shifted, true, z});
}

/// The square root.
SIGMAPACK_FUNCTION mat2 sqrtm(mat2 a) {
    return impl_in_plane(impl_function(IMPL_SQRT, impl_mat2_spectrum(IMPL_SQRT, a)));
}

/// sqrtm_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 sqrtm_derivative(mat2 a, mat2 d) {
    return impl_in_plane(impl_derivative(IMPL_SQRT, impl_mat2_spectrum(IMPL_SQRT, a), impl_in_space(d), wgsl::splat<2>(0.0f)));
}

/// The inverse of the square root.
SIGMAPACK_FUNCTION mat2 inv_sqrtm(mat2 a) {
    return impl_in_plane(impl_function(IMPL_INV_SQRT, impl_mat2_spectrum(IMPL_INV_SQRT, a)));
}

/// inv_sqrtm_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 inv_sqrtm_derivative(mat2 a, mat2 d) {
    return impl_in_plane(impl_derivative(IMPL_INV_SQRT, impl_mat2_spectrum(IMPL_INV_SQRT, a), impl_in_space(d), wgsl::splat<2>(0.0f)));
}

/// The logarithm.
SIGMAPACK_FUNCTION mat2 logm(mat2 a) {
    return impl_in_plane(impl_function(IMPL_LOG, impl_mat2_spectrum(IMPL_LOG, a)));
}

/// logm_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 logm_derivative(mat2 a, mat2 d) {
    return impl_in_plane(impl_derivative(IMPL_LOG, impl_mat2_spectrum(IMPL_LOG, a), impl_in_space(d), wgsl::splat<2>(0.0f)));
}

/// The exponential.
SIGMAPACK_FUNCTION mat2 expm(mat2 a) {
    return impl_in_plane(impl_function(IMPL_EXP, impl_mat2_spectrum(IMPL_EXP, a)));
}

/// expm_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 expm_derivative(mat2 a, mat2 d) {
    return impl_in_plane(impl_derivative(IMPL_EXP, impl_mat2_spectrum(IMPL_EXP, a), impl_in_space(d), wgsl::splat<2>(0.0f)));
}

/// The matrix with its eigenvalues held between low and high, as in clamp.
SIGMAPACK_FUNCTION mat2 clamp(mat2 a, float low, float high) {
    return impl_in_plane(impl_clamp(impl_mat2_spectrum(IMPL_CLAMP, a), low, high));
}

/// clamp_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 clamp_derivative(mat2 a, mat2 d, float low, float high) {
    return impl_in_plane(impl_derivative(IMPL_CLAMP, impl_mat2_spectrum(IMPL_CLAMP, a), impl_in_space(d), vec2{low, high}));
}

SIGMAPACK_FUNCTION mat3 impl_strain(mat3 v, vec3 s, unsigned z) {
    vec3 logs = vec3{impl_log(s.x, z).x, impl_log(wgsl::abs(s.y), z).x, impl_log(wgsl::abs(s.z), z).x};
    return impl_mat3_or(impl_of_values(v, logs), (wgsl::abs(s.z) < IMPL_LEAST) ? IMPL_NAN_BITS : z);
}

/// The Hencky strain of a deformation gradient, which is half the logarithm of transpose(f) * f.
/// Pass transpose(f) for the strain on the left, in the deformed frame. A flat f gives NaN.
SIGMAPACK_FUNCTION mat3 log_strain(mat3 f) {
    Mat3Svd svd = sigmapack::svd(f);
    return impl_strain(wgsl::transpose(svd.vt), svd.s, impl_mat3_scale(f).nan_bits);
}

SIGMAPACK_FUNCTION mat3 impl_stretch(mat3 g) {
    return impl_mat3_or(g + wgsl::transpose(g), impl_mat3_scale(g).nan_bits) + (wgsl::transpose(g) * g);
}

SIGMAPACK_FUNCTION mat3 impl_small_strain(mat3 v, vec3 w, unsigned z) {
    return impl_of_values(v, impl_slopes(IMPL_LOG, w + wgsl::splat<3>(1.0f), wgsl::splat<3>(1.0f), 0.5f * w, wgsl::splat<2>(0.0f), z));
}

/// The Hencky strain of f = I + g. That sum would round a small strain away. This keeps its digits while
/// every entry of g is below 1/16.
SIGMAPACK_FUNCTION mat3 log_strain_of_displacement(mat3 g) {
    mat3 strain = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    unsigned z = impl_mat3_scale(g).nan_bits;
    strain = g;
    if (impl_or(impl_mat3_largest(g), z) < 0.0625f) {
        Mat3Eigen stretch = sigmapack::eigh(impl_stretch(g));
        strain = impl_small_strain(stretch.v, stretch.w, z);
    } else {
        strain = sigmapack::log_strain(impl_plus_identity(g, 1.0f, z));
    }
    return strain;
}

SIGMAPACK_FUNCTION mat3 impl_strain_weights(vec3 s, unsigned z) {
    vec3 sizes = wgsl::maximum(wgsl::abs(s), wgsl::splat<3>(1.1754944e-38f));
    vec3 slopes = impl_slopes(IMPL_LOG, wgsl::pick<0, 0, 1>(sizes), wgsl::pick<1, 2, 2>(sizes), wgsl::splat<3>(2.0f), wgsl::splat<2>(0.0f), z);
    vec3 sums = wgsl::pick<0, 0, 1>(sizes) + wgsl::pick<1, 2, 2>(sizes);
    return impl_of_parts((wgsl::splat<3>(1.0f) / sizes) * vec3{1.0f, impl_sign(s.y), impl_sign(s.z)}, impl_vec3_or(wgsl::pick<0, 0, 1>(s) / sums, z) * slopes, impl_vec3_or(wgsl::pick<1, 2, 2>(s) / sums, z) * slopes);
}

SIGMAPACK_FUNCTION mat3 impl_strain_derivative(Mat3Svd svd, mat3 d) {
    unsigned z = impl_scale(impl_exponents(svd.s)).nan_bits | impl_mat3_scale(d).nan_bits;
    mat3 m = impl_each_product(impl_strain_weights(svd.s, z), (wgsl::transpose(svd.u) * d) * wgsl::transpose(svd.vt));
    mat3 change = (wgsl::transpose(svd.vt) * impl_symmetric_part(m)) * svd.vt;
    return impl_mat3_or(impl_mirror_lower(change), (wgsl::abs(svd.s.z) < IMPL_LEAST) ? IMPL_NAN_BITS : z);
}

/// How fast log_strain changes as f moves along d. It is finite and right at equal values.
SIGMAPACK_FUNCTION mat3 log_strain_derivative(mat3 f, mat3 d) {
    return impl_strain_derivative(sigmapack::svd(f), d);
}

SIGMAPACK_FUNCTION mat3 impl_strain_gradient(Mat3Svd svd, mat3 by) {
    unsigned z = impl_scale(impl_exponents(svd.s)).nan_bits | impl_mat3_scale(by).nan_bits;
    mat3 m = impl_each_product(impl_strain_weights(svd.s, z), (svd.vt * impl_symmetric_part(by)) * wgsl::transpose(svd.vt));
    return impl_mat3_or((svd.u * m) * svd.vt, (wgsl::abs(svd.s.z) < IMPL_LEAST) ? IMPL_NAN_BITS : z);
}

/// The gradient by f, from a loss's gradient by log_strain.
SIGMAPACK_FUNCTION mat3 log_strain_gradient(mat3 f, mat3 by) {
    return impl_strain_gradient(sigmapack::svd(f), by);
}

/// The Hencky strain of a deformation gradient.
SIGMAPACK_FUNCTION mat2 log_strain(mat2 f) {
    Mat2Svd svd = sigmapack::svd(f);
    return impl_in_plane(impl_strain(impl_in_space(wgsl::transpose(svd.vt)), wgsl::pick<0, 1, 1>(svd.s), impl_mat2_scale(f).nan_bits));
}

/// The Hencky strain of f = I + g, as in log_strain_of_displacement.
SIGMAPACK_FUNCTION mat2 log_strain_of_displacement(mat2 g) {
    mat2 strain = mat2{wgsl::splat<2>(0.0f), wgsl::splat<2>(0.0f)};
    unsigned z = impl_mat2_scale(g).nan_bits;
    strain = g;
    if (impl_or(impl_mat3_largest(impl_in_space(g)), z) < 0.0625f) {
        Mat2Eigen stretch = sigmapack::eigh(impl_in_plane(impl_stretch(impl_in_space(g))));
        strain = impl_in_plane(impl_small_strain(impl_in_space(stretch.v), wgsl::pick<0, 1, 1>(stretch.w), z));
    } else {
        strain = sigmapack::log_strain(impl_in_plane(impl_plus_identity(impl_in_space(g), 1.0f, z)));
    }
    return strain;
}

SIGMAPACK_FUNCTION Mat3Svd impl_repeated_svd(Mat2Svd svd) {
    return Mat3Svd{impl_in_space(svd.u), wgsl::pick<0, 1, 1>(svd.s), impl_in_space(svd.vt)};
}

/// How fast log_strain changes as f moves along d.
SIGMAPACK_FUNCTION mat2 log_strain_derivative(mat2 f, mat2 d) {
    return impl_in_plane(impl_strain_derivative(impl_repeated_svd(sigmapack::svd(f)), impl_in_space(d)));
}

/// The gradient by f, from a loss's gradient by log_strain.
SIGMAPACK_FUNCTION mat2 log_strain_gradient(mat2 f, mat2 by) {
    return impl_in_plane(impl_strain_gradient(impl_repeated_svd(sigmapack::svd(f)), impl_in_space(by)));
}

SIGMAPACK_FUNCTION mat3 impl_clamp_values(mat3 a, Mat3Svd svd, float low, float high) {
    mat3 result = mat3{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    bool holds = false;
    float least = wgsl::maximum(low, -wgsl::abs(high));
    vec3 held = wgsl::minimum(wgsl::maximum(svd.s, wgsl::splat<3>(least)), wgsl::splat<3>(high));
    result = a;
    if (!(svd.s.z < least)) {
        holds = high < svd.s.x;
    } else {
        holds = true;
    }
    if (holds) {
        result = sigmapack::recompose(Mat3Svd{svd.u, held, svd.vt});
    }
    return impl_mat3_or(result, (low <= high) ? impl_mat3_scale(a).nan_bits : IMPL_NAN_BITS);
}

/// The matrix with its signed singular values held between low and high, as snow yields. It keeps the signed
/// SVD's rotations, so a positive low pushes an inverted element back out. No value is left below -high.
/// A matrix that is within the limits is not changed, and limits in the wrong order give NaN.
SIGMAPACK_FUNCTION mat3 clamp_singular_values(mat3 a, float low, float high) {
    return impl_clamp_values(a, sigmapack::svd(a), low, high);
}

SIGMAPACK_FUNCTION vec3 impl_invert_each(vec3 values, float cutoff) {
    float least = wgsl::maximum(cutoff, 9.403955e-38f);
    return vec3{impl_invert_above(values.x, least), impl_invert_above(values.y, least), impl_invert_above(values.z, least)};
}

SIGMAPACK_FUNCTION vec3 impl_invert_pairs(vec3 s) {
    return impl_invert_each(wgsl::pick<1, 2, 2>(s) + wgsl::pick<0, 0, 1>(s), impl_vec3_largest(wgsl::abs(s)) * IMPL_CUT);
}

SIGMAPACK_FUNCTION mat3 impl_mapped_change(Mat3Svd svd, mat3 jacobian, vec3 together, vec3 apart, mat3 d) {
    mat3 m = (wgsl::transpose(svd.u) * d) * wgsl::transpose(svd.vt);
    vec3 even = (0.5f * (impl_above(m) + impl_below(m))) * together;
    vec3 odd = (0.5f * (impl_above(m) - impl_below(m))) * apart;
    return (svd.u * impl_of_parts(jacobian * impl_diagonal(m), even + odd, even - odd)) * svd.vt;
}

SIGMAPACK_FUNCTION mat3 impl_clamp_values_derivative(Mat3Svd svd, mat3 d, float low, float high) {
    unsigned z = impl_mat3_scale(svd.u).nan_bits | impl_mat3_scale(d).nan_bits;
    vec2 limits = vec2{wgsl::maximum(low, -wgsl::abs(high)), high};
    vec3 s = svd.s;
    vec3 held = wgsl::minimum(wgsl::maximum(s, wgsl::splat<3>(limits.x)), wgsl::splat<3>(high));
    vec3 free = wgsl::to_float(wgsl::equal(held, s));
    vec3 both = wgsl::pick<0, 0, 1>(free) * wgsl::pick<1, 2, 2>(free);
    vec3 together = impl_slopes(IMPL_CLAMP, wgsl::pick<0, 0, 1>(s), wgsl::pick<1, 2, 2>(s), wgsl::splat<3>(1.0f), limits, z);
    vec3 apart = both + (impl_vec3_or((wgsl::splat<3>(1.0f) - both) * (wgsl::pick<0, 0, 1>(held) + wgsl::pick<1, 2, 2>(held)), z) * impl_invert_pairs(s));
    mat3 change = impl_mapped_change(svd, impl_of_parts(free, wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)), together, apart, d);
    return impl_mat3_or(change, (low <= high) ? z : IMPL_NAN_BITS);
}

/// How fast clamp_singular_values changes as a moves along d. It is right at equal values, and is its own
/// adjoint. A value that lies on a limit counts as within it.
SIGMAPACK_FUNCTION mat3 clamp_singular_values_derivative(mat3 a, mat3 d, float low, float high) {
    return impl_clamp_values_derivative(sigmapack::svd(a), d, low, high);
}

SIGMAPACK_FUNCTION unsigned impl_nan_bits(Mat3Svd all) {
    return (impl_mat3_scale(all.u).nan_bits | impl_scale(impl_exponents(all.s)).nan_bits) | impl_mat3_scale(all.vt).nan_bits;
}

SIGMAPACK_FUNCTION float impl_secant(float rise, float run, vec2 tangents, float noise, float near_, float cutoff) {
    bool holds = false;
    float mean = 0.5f * (tangents.x + tangents.y);
    float miss = wgsl::abs(rise - (mean * run));
    float quotient = rise * impl_invert_above(run, wgsl::maximum(cutoff, 9.403955e-38f));
    float between = wgsl::minimum(wgsl::maximum(quotient, wgsl::minimum(tangents.x, tangents.y)), wgsl::maximum(tangents.x, tangents.y));
    if (wgsl::abs(run) <= near_) {
        holds = miss <= (256.0f * noise);
    } else {
        holds = false;
    }
    return (miss <= (4.0f * noise)) ? mean : (holds ? between : quotient);
}

SIGMAPACK_FUNCTION vec3 impl_secants(vec3 rise, vec3 run, vec3 first, vec3 second, vec3 noise, vec3 near_, float cutoff) {
    return vec3{impl_secant(rise.x, run.x, vec2{first.x, second.x}, noise.x, near_.x, cutoff), impl_secant(rise.y, run.y, vec2{first.y, second.y}, noise.y, near_.y, cutoff), impl_secant(rise.z, run.z, vec2{first.z, second.z}, noise.z, near_.z, cutoff)};
}

/// How fast u * diag(f) * vt changes as the matrix of `svd` moves along d, at equal values too. f is any
/// function of svd.s that does not depend on their order, and column j of `jacobian` is its derivative by s[j].
/// If f is the gradient of an energy, this is the stiffness. With transpose(jacobian), it carries a gradient back.
/// Where f jumps, and two values sum to at most 1e-6 of the largest, that part counts as zero.
SIGMAPACK_FUNCTION mat3 map_singular_values_derivative(Mat3Svd svd, vec3 f, mat3 jacobian, mat3 d) {
    unsigned z = impl_nan_bits(svd) | impl_nan_bits(Mat3Svd{jacobian, f, d});
    vec3 s = svd.s;
    vec3 own = impl_diagonal(jacobian);
    vec3 above = impl_above(jacobian);
    vec3 below = impl_below(jacobian);
    vec3 terms = wgsl::abs(f) + (mat3{wgsl::abs(jacobian[0]), wgsl::abs(jacobian[1]), wgsl::abs(jacobian[2])} * wgsl::abs(s));
    vec3 noise = IMPL_EPS * (wgsl::pick<0, 0, 1>(terms) + wgsl::pick<1, 2, 2>(terms));
    vec3 near_ = IMPL_SMALL * (wgsl::abs(wgsl::pick<0, 0, 1>(s)) + wgsl::abs(wgsl::pick<1, 2, 2>(s)));
    vec3 together = impl_secants(wgsl::pick<0, 0, 1>(f) - wgsl::pick<1, 2, 2>(f), wgsl::pick<0, 0, 1>(s) - wgsl::pick<1, 2, 2>(s), wgsl::pick<0, 0, 1>(own) - above, wgsl::pick<1, 2, 2>(own) - below, noise, near_, 0.0f);
    vec3 apart = impl_secants(wgsl::pick<0, 0, 1>(f) + wgsl::pick<1, 2, 2>(f), wgsl::pick<0, 0, 1>(s) + wgsl::pick<1, 2, 2>(s), wgsl::pick<0, 0, 1>(own) + above, wgsl::pick<1, 2, 2>(own) + below, noise, near_, IMPL_CUT * impl_vec3_largest(wgsl::abs(s)));
    return impl_mat3_or(impl_mapped_change(svd, jacobian, together, apart, d), z);
}

/// clamp_singular_values for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 clamp_singular_values(mat2 a, float low, float high) {
    return impl_in_plane(impl_clamp_values(impl_in_space(a), impl_repeated_svd(sigmapack::svd(a)), low, high));
}

/// clamp_singular_values_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 clamp_singular_values_derivative(mat2 a, mat2 d, float low, float high) {
    return impl_in_plane(impl_clamp_values_derivative(impl_repeated_svd(sigmapack::svd(a)), impl_in_space(d), low, high));
}

SIGMAPACK_FUNCTION Mat3Svd impl_in_space_svd(Mat2Svd svd) {
    return Mat3Svd{impl_in_space(svd.u), wgsl::join<vec3>(svd.s, 0.0f), impl_in_space(svd.vt)};
}

/// map_singular_values_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 map_singular_values_derivative(Mat2Svd svd, vec2 f, mat2 jacobian, mat2 d) {
    return impl_in_plane(sigmapack::map_singular_values_derivative(impl_in_space_svd(svd), wgsl::join<vec3>(f, 0.0f), impl_in_space(jacobian), impl_in_space(d)));
}

SIGMAPACK_FUNCTION vec3 impl_gap_shares(vec3 s, unsigned z) {
    return impl_vec3_or((wgsl::pick<1, 2, 2>(s) - wgsl::pick<0, 0, 1>(s)) * impl_invert_pairs(s), z);
}

SIGMAPACK_FUNCTION Mat3Polar impl_polar_derivative(Mat3Svd svd, mat3 d) {
    unsigned z = impl_nan_bits(svd) | impl_mat3_scale(d).nan_bits;
    mat3 m = (wgsl::transpose(svd.u) * d) * wgsl::transpose(svd.vt);
    vec3 skew = impl_above(m) - impl_below(m);
    vec3 off = 0.5f * ((impl_above(m) + impl_below(m)) - (skew * impl_gap_shares(svd.s, z)));
    mat3 p = (wgsl::transpose(svd.vt) * impl_of_parts(impl_diagonal(m), off, off)) * svd.vt;
    mat3 r = (svd.u * impl_skew(skew * impl_invert_pairs(svd.s))) * svd.vt;
    return Mat3Polar{impl_mat3_or(r, z), impl_mat3_or(impl_mirror_lower(p), z)};
}

/// How fast r and p of polar change as a moves along d. Where two signed values sum to at most
/// 1e-6 of the largest, the rotation jumps, and that part counts as zero.
SIGMAPACK_FUNCTION Mat3Polar polar_derivative(mat3 a, mat3 d) {
    return impl_polar_derivative(sigmapack::svd(a), d);
}

SIGMAPACK_FUNCTION mat3 impl_polar_gradient(Mat3Svd svd, mat3 by_r, mat3 by_p) {
    unsigned z = impl_nan_bits(svd) | impl_nan_bits(Mat3Svd{by_r, wgsl::splat<3>(0.0f), by_p});
    mat3 m = (wgsl::transpose(svd.u) * by_r) * wgsl::transpose(svd.vt);
    mat3 g = (svd.vt * by_p) * wgsl::transpose(svd.vt);
    vec3 together = 0.5f * (impl_above(g) + impl_below(g));
    vec3 apart = ((impl_above(m) - impl_below(m)) * impl_invert_pairs(svd.s)) - (together * impl_gap_shares(svd.s, z));
    return impl_mat3_or((svd.u * impl_of_parts(impl_diagonal(g), together + apart, together - apart)) * svd.vt, z);
}

/// The gradient by a, from those by r and p.
SIGMAPACK_FUNCTION mat3 polar_gradient(mat3 a, mat3 by_r, mat3 by_p) {
    return impl_polar_gradient(sigmapack::svd(a), by_r, by_p);
}

/// How fast r and p of polar_non_negative change as a moves along d.
SIGMAPACK_FUNCTION Mat3Polar polar_derivative_non_negative(mat3 a, mat3 d) {
    return impl_polar_derivative(sigmapack::non_negative(sigmapack::svd(a)), d);
}

/// The gradient by a, from those by r and p of polar_non_negative.
SIGMAPACK_FUNCTION mat3 polar_gradient_non_negative(mat3 a, mat3 by_r, mat3 by_p) {
    return impl_polar_gradient(sigmapack::non_negative(sigmapack::svd(a)), by_r, by_p);
}

SIGMAPACK_FUNCTION vec3 impl_invert_gaps(vec3 s) {
    return impl_invert_each(wgsl::pick<1, 2, 2>(s) - wgsl::pick<0, 0, 1>(s), impl_vec3_largest(wgsl::abs(s)) * 1.9073486e-6f);
}

/// How fast u, s and vt change as their matrix moves along d. They may be in either convention.
SIGMAPACK_FUNCTION Mat3Svd svd_derivative(Mat3Svd svd, mat3 d) {
    unsigned z = impl_nan_bits(svd) | impl_mat3_scale(d).nan_bits;
    mat3 m = (wgsl::transpose(svd.u) * d) * wgsl::transpose(svd.vt);
    vec3 together = (impl_above(m) + impl_below(m)) * impl_invert_gaps(svd.s);
    vec3 apart = (impl_above(m) - impl_below(m)) * impl_invert_pairs(svd.s);
    mat3 u = svd.u * impl_skew(0.5f * (together + apart));
    mat3 vt = impl_skew(0.5f * (apart - together)) * svd.vt;
    return Mat3Svd{impl_mat3_or(u, z), impl_vec3_or(impl_diagonal(m), z), impl_mat3_or(vt, z)};
}

SIGMAPACK_FUNCTION vec3 impl_column_sizes(mat3 m) {
    return vec3{impl_vec3_largest(wgsl::abs(m[0])), impl_vec3_largest(wgsl::abs(m[1])), impl_vec3_largest(wgsl::abs(m[2]))};
}

SIGMAPACK_FUNCTION vec3 impl_above_noise(vec3 terms, vec3 sizes) {
    vec3 noise = IMPL_NOISE * (wgsl::pick<0, 0, 1>(sizes) + wgsl::pick<1, 2, 2>(sizes));
    return terms * wgsl::to_float(wgsl::lessThan(noise, wgsl::abs(terms)));
}

/// The gradient by the matrix, from those `by` each factor. Pass the very factors that the loss used.
SIGMAPACK_FUNCTION mat3 svd_gradient(Mat3Svd svd, Mat3Svd by) {
    mat3 x = wgsl::transpose(svd.u) * by.u;
    mat3 y = svd.vt * wgsl::transpose(by.vt);
    vec3 left = impl_above(x) - impl_below(x);
    vec3 right = impl_above(y) - impl_below(y);
    vec3 sizes = impl_column_sizes(by.u) + impl_column_sizes(wgsl::transpose(by.vt));
    vec3 together = (0.5f * impl_above_noise(left + right, sizes)) * impl_invert_gaps(svd.s);
    vec3 apart = (0.5f * (left - right)) * impl_invert_pairs(svd.s);
    mat3 core = impl_of_parts(by.s, together + apart, together - apart);
    return impl_mat3_or((svd.u * core) * svd.vt, impl_nan_bits(svd) | impl_nan_bits(by));
}

/// How fast w and v change as their matrix moves along the symmetric part of d.
SIGMAPACK_FUNCTION Mat3Eigen eigh_derivative(Mat3Eigen eigen, mat3 d) {
    unsigned z = impl_nan_bits(Mat3Svd{eigen.v, eigen.w, d});
    mat3 m = (wgsl::transpose(eigen.v) * d) * eigen.v;
    mat3 v = eigen.v * impl_skew((0.5f * (impl_above(m) + impl_below(m))) * impl_invert_gaps(eigen.w));
    return Mat3Eigen{impl_vec3_or(impl_diagonal(m), z), impl_mat3_or(v, z)};
}

/// The symmetric gradient by the matrix. By six packed numbers, double its entries off the diagonal.
SIGMAPACK_FUNCTION mat3 eigh_gradient(Mat3Eigen eigen, Mat3Eigen by) {
    mat3 y = wgsl::transpose(eigen.v) * by.v;
    vec3 off = (0.5f * impl_above_noise(impl_above(y) - impl_below(y), impl_column_sizes(by.v))) * impl_invert_gaps(eigen.w);
    unsigned z = impl_nan_bits(Mat3Svd{eigen.v, eigen.w, by.v}) | impl_scale(impl_exponents(by.w)).nan_bits;
    return impl_mat3_or(impl_mirror_lower((eigen.v * impl_of_parts(by.w, off, off)) * wgsl::transpose(eigen.v)), z);
}

/// polar_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION Mat2Polar polar_derivative(mat2 a, mat2 d) {
    Mat3Polar change = impl_polar_derivative(impl_in_space_svd(sigmapack::svd(a)), impl_in_space(d));
    return Mat2Polar{impl_in_plane(change.r), impl_in_plane(change.p)};
}

/// polar_gradient for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 polar_gradient(mat2 a, mat2 by_r, mat2 by_p) {
    return impl_in_plane(impl_polar_gradient(impl_in_space_svd(sigmapack::svd(a)), impl_in_space(by_r), impl_in_space(by_p)));
}

/// polar_derivative_non_negative for a 2x2 matrix.
SIGMAPACK_FUNCTION Mat2Polar polar_derivative_non_negative(mat2 a, mat2 d) {
    Mat3Polar change = impl_polar_derivative(impl_in_space_svd(sigmapack::non_negative(sigmapack::svd(a))), impl_in_space(d));
    return Mat2Polar{impl_in_plane(change.r), impl_in_plane(change.p)};
}

/// polar_gradient_non_negative for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 polar_gradient_non_negative(mat2 a, mat2 by_r, mat2 by_p) {
    return impl_in_plane(impl_polar_gradient(impl_in_space_svd(sigmapack::non_negative(sigmapack::svd(a))), impl_in_space(by_r), impl_in_space(by_p)));
}

/// svd_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION Mat2Svd svd_derivative(Mat2Svd svd, mat2 d) {
    Mat3Svd change = sigmapack::svd_derivative(impl_in_space_svd(svd), impl_in_space(d));
    return Mat2Svd{impl_in_plane(change.u), wgsl::pick<0, 1>(change.s), impl_in_plane(change.vt)};
}

/// svd_gradient for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 svd_gradient(Mat2Svd svd, Mat2Svd by) {
    return impl_in_plane(sigmapack::svd_gradient(impl_in_space_svd(svd), impl_in_space_svd(by)));
}

/// eigh_derivative for a 2x2 matrix.
SIGMAPACK_FUNCTION Mat2Eigen eigh_derivative(Mat2Eigen eigen, mat2 d) {
    Mat3Eigen change = sigmapack::eigh_derivative(Mat3Eigen{wgsl::join<vec3>(eigen.w, 0.0f), impl_in_space(eigen.v)}, impl_in_space(d));
    return Mat2Eigen{wgsl::pick<0, 1>(change.w), impl_in_plane(change.v)};
}

/// eigh_gradient for a 2x2 matrix.
SIGMAPACK_FUNCTION mat2 eigh_gradient(Mat2Eigen eigen, Mat2Eigen by) {
    Mat3Eigen padded = Mat3Eigen{wgsl::join<vec3>(eigen.w, 0.0f), impl_in_space(eigen.v)};
    return impl_in_plane(sigmapack::eigh_gradient(padded, Mat3Eigen{wgsl::join<vec3>(by.w, 0.0f), impl_in_space(by.v)}));
}

SIGMAPACK_FUNCTION vec3 impl_pinned_scale(vec3 v, float factor, unsigned z) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(v * factor) + wgsl::splat<3>(z));
}

SIGMAPACK_FUNCTION float impl_pin(float x, unsigned z) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(x) + z);
}

SIGMAPACK_FUNCTION float impl_pinned_products(float a, float b, float c, float d, unsigned z) {
    return impl_pin(wgsl::fma(a, b, impl_pin(c * d, z)), z);
}

SIGMAPACK_FUNCTION float impl_pinned_dot(vec3 a, vec3 b, unsigned z) {
    return impl_pin(wgsl::fma(a.z, b.z, impl_pinned_products(a.y, b.y, a.x, b.x, z)), z);
}

SIGMAPACK_FUNCTION float impl_newton_step(float halved, float y, unsigned z) {
    float defect = impl_pin(wgsl::fma(-impl_pin(halved * y, z), y, 0.5f), z);
    return impl_pin(wgsl::fma(y, defect, impl_pin(y, z)), z);
}

SIGMAPACK_FUNCTION float impl_pinned_inverse_sqrt(float square, unsigned z) {
    float x = wgsl::maximum(square, IMPL_TINY);
    float halved = impl_pin(x * 0.5f, z);
    float guess = wgsl::bitcast<float>(0x5f375a82u - (wgsl::bitcast<unsigned>(x) >> 1u));
    return impl_newton_step(halved, impl_newton_step(halved, impl_newton_step(halved, guess, z), z), z);
}

SIGMAPACK_FUNCTION vec2 impl_half_angle(float gap, float mixed, unsigned z) {
    float c = impl_pin(gap + gap, z);
    float cc = impl_pin(c * c, z);
    float ss = impl_pin(mixed * mixed, z);
    float unit = impl_pinned_inverse_sqrt(impl_pin(cc + ss, z), z);
    vec2 exact = wgsl::pick<0, 1>(impl_pinned_scale(vec3{c, mixed, 0.0f}, unit, z));
    vec2 turn = (impl_pin(ss * 5.828427f, z) < cc) ? exact : vec2{0.9238795f, 0.38268343f};
    return (wgsl::maximum(cc * 8.6736174e-19f, IMPL_TINY) < ss) ? turn : vec2{1.0f, 0.0f};
}

SIGMAPACK_FUNCTION vec2 impl_pinned_turn(vec2 turn, float p, float q, unsigned z) {
    return vec2{impl_pinned_products(turn.x, p, turn.y, q, z), impl_pinned_products(turn.x, q, -turn.y, p, z)};
}

SIGMAPACK_FUNCTION ImplSweep impl_conjugate(ImplSweep state, unsigned z) {
    vec3 d = state.diagonal;
    vec3 o = state.off;
    vec2 h = impl_half_angle(impl_pin(d.x - d.y, z), o.z, z);
    vec2 whole = vec2{impl_pinned_products(h.x, h.x, -h.y, h.y, z), impl_pin((2.0f * h.x) * h.y, z)};
    vec2 row_x = impl_pinned_turn(whole, d.x, o.z, z);
    vec2 row_y = impl_pinned_turn(whole, o.z, d.y, z);
    vec2 column_x = impl_pinned_turn(whole, row_x.x, row_y.x, z);
    vec2 column_y = impl_pinned_turn(whole, row_x.y, row_y.y, z);
    vec2 rest = impl_pinned_turn(whole, o.y, o.x, z);
    vec2 xy = impl_pinned_turn(h, state.q.x, state.q.y, z);
    vec2 zw = impl_pinned_turn(h, state.q.z, state.q.w, z);
    return ImplSweep{vec3{column_y.y, d.z, column_x.x}, vec3{rest.x, column_y.x, rest.y}, vec4{xy.y, zw.x, xy.x, zw.y}};
}

SIGMAPACK_FUNCTION vec3 impl_rotation_entries(vec3 q, float w, unsigned z) {
    vec3 twice = impl_pinned_scale(q, 2.0f, z);
    float along = impl_pinned_products(w, w, q.x, q.x, z);
    float across = impl_pinned_products(q.y, q.y, q.z, q.z, z);
    return vec3{impl_pin(along - across, z), impl_pinned_products(twice.x, q.y, twice.z, w, z), impl_pinned_products(twice.x, q.y, -twice.z, w, z)};
}

SIGMAPACK_FUNCTION mat3 impl_rotation_of(vec4 raw, unsigned z) {
    float square = impl_pin(wgsl::fma(raw.w, raw.w, impl_pinned_dot(wgsl::pick<0, 1, 2>(raw), wgsl::pick<0, 1, 2>(raw), z)), z);
    float unit = impl_pinned_inverse_sqrt(square, z);
    vec3 q = impl_pinned_scale(wgsl::pick<0, 1, 2>(raw), unit, z);
    float w = impl_pin(raw.w * unit, z);
    vec3 about_x = impl_rotation_entries(wgsl::pick<0, 1, 2>(q), w, z);
    vec3 about_y = impl_rotation_entries(wgsl::pick<1, 2, 0>(q), w, z);
    vec3 about_z = impl_rotation_entries(wgsl::pick<2, 0, 1>(q), w, z);
    return mat3{vec3{about_x.x, about_x.y, about_z.z}, vec3{about_x.z, about_y.x, about_y.y}, vec3{about_z.y, about_y.z, about_z.x}};
}

SIGMAPACK_FUNCTION vec3 impl_pinned_apply(mat3 rows, vec3 v, unsigned z) {
    return vec3{impl_pinned_dot(rows[0], v, z), impl_pinned_dot(rows[1], v, z), impl_pinned_dot(rows[2], v, z)};
}

SIGMAPACK_FUNCTION void impl_sort_pair(ImplColumn& p, ImplColumn& q, unsigned z) {
    ImplColumn first = p;
    ImplColumn second = q;
    bool swap = impl_pinned_dot(first.b, first.b, z) < impl_pinned_dot(second.b, second.b, z);
    p = ImplColumn{swap ? second.b : first.b, swap ? second.basis : first.basis};
    q = ImplColumn{swap ? (-first.b) : second.b, swap ? (-first.basis) : second.basis};
}

SIGMAPACK_FUNCTION ImplTwo impl_pinned_turn_vectors(vec2 turn, vec3 p, vec3 q, unsigned z) {
    vec2 x = impl_pinned_turn(turn, p.x, q.x, z);
    vec2 y = impl_pinned_turn(turn, p.y, q.y, z);
    vec2 w = impl_pinned_turn(turn, p.z, q.z, z);
    return ImplTwo{vec3{x.x, y.x, w.x}, vec3{x.y, y.y, w.y}};
}

SIGMAPACK_FUNCTION void impl_eliminate(ImplColumn& p, ImplColumn& q, float pivot, float below, unsigned z) {
    float square = impl_pinned_products(pivot, pivot, below, below, z);
    vec2 unit = wgsl::pick<0, 1>(impl_pinned_scale(vec3{pivot, below, 0.0f}, impl_pinned_inverse_sqrt(square, z), z));
    vec2 turn = (IMPL_TINY < square) ? unit : vec2{1.0f, 0.0f};
    ImplTwo b = impl_pinned_turn_vectors(turn, p.b, q.b, z);
    ImplTwo basis = impl_pinned_turn_vectors(turn, p.basis, q.basis, z);
    p = ImplColumn{b.x, basis.x};
    q = ImplColumn{b.y, basis.y};
}

/// The signed SVD by the Jacobi method of McAdams et al. (2011); 6 sweeps converge. It is slower
/// and less accurate than svd. If `opaque_zero` is a zero that the compiler cannot see, it
/// equals the CPU twin that fuses fma as the device does, but for the signs of zeros.
SIGMAPACK_FUNCTION Mat3Svd svd_jacobi(mat3 a, unsigned sweeps, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    ImplSweep state = ImplSweep{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f), wgsl::splat<4>(0.0f)};
    unsigned sweep = 0u;
    ImplColumn x = ImplColumn{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    ImplColumn y = ImplColumn{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    ImplColumn w = ImplColumn{wgsl::splat<3>(0.0f), wgsl::splat<3>(0.0f)};
    ImplScale scale = impl_mat3_scale(a);
    mat3 m = mat3{impl_pinned_scale(a[0], scale.apply, opaque_zero), impl_pinned_scale(a[1], scale.apply, opaque_zero), impl_pinned_scale(a[2], scale.apply, opaque_zero)};
    state = ImplSweep{vec3{impl_pinned_dot(m[0], m[0], opaque_zero), impl_pinned_dot(m[1], m[1], opaque_zero), impl_pinned_dot(m[2], m[2], opaque_zero)}, vec3{impl_pinned_dot(m[1], m[2], opaque_zero), impl_pinned_dot(m[2], m[0], opaque_zero), impl_pinned_dot(m[0], m[1], opaque_zero)}, vec4{0.0f, 0.0f, 0.0f, 1.0f}};
    while (true) {
        if (!(sweep < sweeps)) {
            break;
        }
        state = impl_conjugate(impl_conjugate(impl_conjugate(state, opaque_zero), opaque_zero), opaque_zero);
        sweep = sweep + 1u;
    }
    mat3 v = impl_rotation_of(state.q, opaque_zero);
    mat3 rows = wgsl::transpose(m);
    x = ImplColumn{impl_pinned_apply(rows, v[0], opaque_zero), v[0]};
    y = ImplColumn{impl_pinned_apply(rows, v[1], opaque_zero), v[1]};
    w = ImplColumn{impl_pinned_apply(rows, v[2], opaque_zero), v[2]};
    impl_sort_pair(x, y, opaque_zero);
    impl_sort_pair(x, w, opaque_zero);
    impl_sort_pair(y, w, opaque_zero);
    mat3 b = wgsl::transpose(mat3{x.b, y.b, w.b});
    mat3 vt = wgsl::transpose(mat3{x.basis, y.basis, w.basis});
    x = ImplColumn{b[0], vec3{1.0f, 0.0f, 0.0f}};
    y = ImplColumn{b[1], vec3{0.0f, 1.0f, 0.0f}};
    w = ImplColumn{b[2], vec3{0.0f, 0.0f, 1.0f}};
    impl_eliminate(x, y, x.b.x, y.b.x, opaque_zero);
    impl_eliminate(x, w, x.b.x, w.b.x, opaque_zero);
    impl_eliminate(y, w, y.b.y, w.b.y, opaque_zero);
    vec3 s = impl_clamp_order(vec3{wgsl::abs(x.b.x), wgsl::abs(y.b.y), w.b.z});
    return impl_mat3_unscale(Mat3Svd{mat3{x.basis, y.basis, w.basis}, s, vt}, scale);
}

SIGMAPACK_FUNCTION float impl_add(float a, float b, unsigned z) {
    return impl_pin(a + b, z);
}

SIGMAPACK_FUNCTION float impl_mul(float a, float b, unsigned z) {
    return impl_add(impl_add(impl_pin(a * b, z), IMPL_TINY, z), -7.888609e-31f, z);
}

SIGMAPACK_FUNCTION float impl_mad(float a, float b, float c, unsigned z) {
    return impl_add(impl_mul(a, b, z), c, z);
}

SIGMAPACK_FUNCTION float impl_dot(vec3 a, vec3 b, unsigned z) {
    return impl_mad(a.z, b.z, impl_mad(a.y, b.y, impl_mul(a.x, b.x, z), z), z);
}

SIGMAPACK_FUNCTION float impl_root_step(float square, float y, unsigned z) {
    float halved = impl_pin(wgsl::maximum(square, IMPL_TINY) * 0.5f, z);
    float defect = impl_add(0.5f, -impl_pin(impl_pin(halved * y, z) * y, z), z);
    return impl_add(y, impl_pin(y * defect, z), z);
}

SIGMAPACK_FUNCTION float impl_quick_inverse_root(float square, unsigned z) {
    float guess = wgsl::bitcast<float>(0x5f375a82u - (wgsl::bitcast<unsigned>(wgsl::maximum(square, IMPL_TINY)) >> 1u));
    return impl_root_step(square, impl_root_step(square, guess, z), z);
}

SIGMAPACK_FUNCTION float impl_pinned_root(float square, unsigned z) {
    float unit = impl_quick_inverse_root(square, z);
    float rough = impl_mul(square, unit, z);
    return impl_mad(impl_mad(-rough, rough, square, z), impl_mul(unit, 0.5f, z), rough, z);
}

SIGMAPACK_FUNCTION vec3 impl_vec3_mul(vec3 a, vec3 b, unsigned z) {
    return vec3{impl_mul(a.x, b.x, z), impl_mul(a.y, b.y, z), impl_mul(a.z, b.z, z)};
}

SIGMAPACK_FUNCTION vec3 impl_vec3_add(vec3 a, vec3 b, unsigned z) {
    return wgsl::bitcast<float>(wgsl::bitcast<unsigned>(a + b) + wgsl::splat<3>(z));
}

SIGMAPACK_FUNCTION vec3 impl_vec3_mad(vec3 a, float b, vec3 c, unsigned z) {
    return impl_vec3_add(impl_vec3_mul(a, wgsl::splat<3>(b), z), c, z);
}

SIGMAPACK_FUNCTION float impl_pinned_rest(vec3 v, unsigned z) {
    return impl_mad(-v.z, v.z, impl_mad(-v.y, v.y, impl_mad(-v.x, v.x, 1.0f, z), z), z);
}

SIGMAPACK_FUNCTION vec3 impl_pinned_normalize(vec3 v, unsigned z) {
    vec3 rough = impl_vec3_mul(v, wgsl::splat<3>(impl_quick_inverse_root(impl_dot(v, v, z), z)), z);
    return impl_vec3_mad(rough, impl_mul(impl_pinned_rest(rough, z), 0.5f, z), rough, z);
}

SIGMAPACK_FUNCTION float impl_reciprocal_step(float x, float y, unsigned z) {
    return impl_add(y, impl_pin(y * impl_add(1.0f, -impl_pin(x * y, z), z), z), z);
}

SIGMAPACK_FUNCTION float impl_reciprocal(float divisor, unsigned z) {
    float x = wgsl::maximum(wgsl::abs(divisor), IMPL_TINY);
    float guess = wgsl::bitcast<float>(0x7ef311c7u - wgsl::bitcast<unsigned>(x));
    float y = impl_reciprocal_step(x, impl_reciprocal_step(x, impl_reciprocal_step(x, guess, z), z), z);
    return (divisor < 0.0f) ? (-y) : y;
}

SIGMAPACK_FUNCTION float impl_pinned_quotient(float dividend, float divisor, unsigned z) {
    float reciprocal = impl_reciprocal(divisor, z);
    float rough = impl_mul(dividend, reciprocal, z);
    return impl_mad(impl_mad(-rough, divisor, dividend, z), reciprocal, rough, z);
}

SIGMAPACK_FUNCTION vec3 impl_pinned_diagonalizing_turn(float gap, float mixed, unsigned z) {
    float twice = impl_add(mixed, mixed, z);
    float square = impl_mad(gap, gap, impl_mad(twice, twice, IMPL_TINY, z), z);
    float leg = impl_add(impl_pinned_root(square, z), wgsl::abs(gap), z);
    vec3 turn = impl_pinned_normalize((gap < 0.0f) ? vec3{twice, leg, 0.0f} : vec3{leg, twice, 0.0f}, z);
    return wgsl::join<vec3>(wgsl::pick<0, 1>(turn), impl_pinned_quotient(impl_mul(mixed, twice, z), leg, z));
}

SIGMAPACK_FUNCTION vec2 impl_pinned_orthogonalizing_turn(vec3 p, vec3 q, unsigned z) {
    float gap = impl_add(impl_dot(p, p, z), -impl_dot(q, q, z), z);
    return wgsl::pick<0, 1>(impl_pinned_diagonalizing_turn(gap, impl_dot(p, q, z), z));
}

SIGMAPACK_FUNCTION mat3 impl_pinned_turn_pair(vec2 turn, mat3 m, unsigned z) {
    return mat3{m[0], impl_vec3_mad(m[2], turn.y, impl_vec3_mul(m[1], wgsl::pick<0, 0, 0>(turn), z), z), impl_vec3_mad(m[1], -turn.y, impl_vec3_mul(m[2], wgsl::pick<0, 0, 0>(turn), z), z)};
}

SIGMAPACK_FUNCTION vec4 impl_pinned_direction_and_length(vec3 v, unsigned z) {
    float square = impl_dot(v, v, z);
    return wgsl::join<vec4>((IMPL_TINY < square) ? impl_pinned_normalize(v, z) : vec3{1.0f, 0.0f, 0.0f}, impl_pinned_root(square, z));
}

SIGMAPACK_FUNCTION mat3 impl_turn_about_z(vec2 turn) {
    return mat3{wgsl::join<vec3>(turn, 0.0f), vec3{-turn.y, turn.x, 0.0f}, vec3{0.0f, 0.0f, 1.0f}};
}

SIGMAPACK_FUNCTION float impl_side(float x) {
    return (x < 0.0f) ? (-1.0f) : 1.0f;
}

SIGMAPACK_FUNCTION Mat3Svd impl_pinned_flat_factors(mat3 a, bool non_negative, unsigned z) {
    vec2 turn = impl_pinned_orthogonalizing_turn(a[0], a[1], z);
    mat3 b = impl_pinned_turn_pair(turn, mat3{a[2], a[0], a[1]}, z);
    vec4 first = impl_pinned_direction_and_length(b[1], z);
    mat3 u = impl_turn_about_z(wgsl::pick<0, 1>(first));
    float second = wgsl::clamp(impl_dot(u[1], b[2], z), -first.w, first.w);
    float flip = non_negative ? impl_side(second) : 1.0f;
    return Mat3Svd{mat3{u[0], u[1] * flip, u[2]}, vec3{first.w, second * flip, 0.0f}, wgsl::transpose(impl_turn_about_z(turn))};
}

SIGMAPACK_FUNCTION float impl_pinned_largest_root(float r, unsigned z) {
    vec3 pairs = impl_vec3_mad(vec3{0.3333304f, 0.048811782f, 0.015437855f}, r, vec3{1.7320508f, -0.096159324f, -0.028654806f}, z);
    float square = impl_mul(r, r, z);
    float high = impl_mad(impl_mad(r, 0.0011073821f, -0.005924092f, z), square, pairs.z, z);
    return impl_mad(high, impl_mul(square, square, z), impl_mad(pairs.y, square, pairs.x, z), z);
}

SIGMAPACK_FUNCTION vec3 impl_apply(mat3 m, vec3 v, unsigned z) {
    return impl_vec3_mad(m[2], v.z, impl_vec3_mad(m[1], v.y, impl_vec3_mul(m[0], wgsl::pick<0, 0, 0>(v), z), z), z);
}

SIGMAPACK_FUNCTION ImplIsolated impl_pinned_isolated_eigenvector(vec3 diagonal, vec3 off, unsigned z) {
    vec3 gaps = impl_vec3_add(wgsl::pick<0, 0, 0>(diagonal), -diagonal, z);
    float first = impl_mul(impl_add(gaps.y, gaps.z, z), 0.33333334f, z);
    vec3 deviation = wgsl::join<vec3>(first, wgsl::pick<1, 2>(impl_vec3_add(wgsl::splat<3>(first), -gaps, z)));
    float across = impl_mad(impl_dot(off, off, z), 0.33333334f, IMPL_TINY, z);
    float spread = impl_mad(impl_dot(deviation, deviation, z), 0.16666667f, across, z);
    vec3 unit = wgsl::splat<3>(impl_root_step(spread, impl_quick_inverse_root(spread, z), z));
    vec3 d = impl_vec3_mul(deviation, unit, z);
    vec3 o = impl_vec3_mul(off, unit, z);
    vec3 squares = impl_vec3_mul(o, o, z);
    float terms = impl_mad(impl_mul(d.x, d.y, z), d.z, -impl_dot(d, squares, z), z);
    float r = impl_mad(terms, 0.5f, impl_mul(impl_mul(o.x, o.y, z), o.z, z), z);
    float size = impl_pinned_largest_root(wgsl::abs(r), z);
    vec3 shifted = impl_vec3_add(d, wgsl::splat<3>((r < 0.0f) ? size : (-size)), z);
    vec3 minors = impl_vec3_add(impl_vec3_mul(wgsl::pick<1, 2, 0>(shifted), wgsl::pick<2, 0, 1>(shifted), z), -squares, z);
    vec3 mixed = impl_vec3_add(impl_vec3_mul(wgsl::pick<1, 2, 0>(o), wgsl::pick<2, 0, 1>(o), z), -impl_vec3_mul(shifted, o, z), z);
    vec3 x_or_y = (minors.x < minors.y) ? vec3{0.0f, 1.0f, 0.0f} : vec3{1.0f, 0.0f, 0.0f};
    vec3 pivot = (wgsl::maximum(minors.x, minors.y) < minors.z) ? vec3{0.0f, 0.0f, 1.0f} : x_or_y;
    mat3 adjugate = mat3{wgsl::join<vec3>(minors.x, wgsl::pick<2, 1>(mixed)), vec3{mixed.z, minors.y, mixed.x}, wgsl::join<vec3>(wgsl::pick<1, 0>(mixed), minors.z)};
    vec3 n = impl_pinned_normalize(impl_apply(adjugate, pivot, z), z);
    float k = impl_pinned_quotient(-1.0f, impl_add(1.0f, wgsl::maximum(wgsl::maximum(n.x, n.y), n.z), z), z);
    vec3 mirror = impl_vec3_add(n, pivot, z);
    vec3 next = impl_vec3_mad(mirror, impl_mul(k, impl_dot(n, wgsl::pick<2, 0, 1>(pivot), z), z), wgsl::pick<2, 0, 1>(pivot), z);
    vec3 last = impl_vec3_mad(mirror, impl_mul(k, impl_dot(n, wgsl::pick<1, 2, 0>(pivot), z), z), wgsl::pick<1, 2, 0>(pivot), z);
    return ImplIsolated{mat3{n, next, last}, r < 0.0f};
}

SIGMAPACK_FUNCTION mat3 impl_mat3_mul(mat3 a, mat3 b, unsigned z) {
    return mat3{impl_apply(a, b[0], z), impl_apply(a, b[1], z), impl_apply(a, b[2], z)};
}

SIGMAPACK_FUNCTION mat3 impl_pinned_complete_basis(vec3 n, unsigned z) {
    float side = impl_side(n.x);
    vec3 k = impl_vec3_mul(n, wgsl::splat<3>(impl_pinned_quotient(-1.0f, impl_add(1.0f, wgsl::abs(n.x), z), z)), z);
    float mixed = impl_mul(k.y, n.z, z);
    return mat3{n, vec3{(-n.y) * side, impl_mad(k.y, n.y, 1.0f, z), mixed}, vec3{-n.z, mixed * side, impl_mad(k.z, n.z, 1.0f, z) * side}};
}

SIGMAPACK_FUNCTION Mat3Svd impl_pinned_factors(mat3 a, bool is_flat, bool non_negative, unsigned z) {
    if (is_flat) {
        return impl_pinned_flat_factors(a, non_negative, z);
    }
    ImplIsolated isolated = impl_pinned_isolated_eigenvector(vec3{impl_dot(a[0], a[0], z), impl_dot(a[1], a[1], z), impl_dot(a[2], a[2], z)}, vec3{impl_dot(a[1], a[2], z), impl_dot(a[0], a[2], z), impl_dot(a[0], a[1], z)}, z);
    mat3 images = impl_mat3_mul(a, isolated.basis, z);
    vec2 turn = impl_pinned_orthogonalizing_turn(images[1], images[2], z);
    mat3 b = impl_arrange(impl_pinned_turn_pair(turn, images, z), isolated.is_smallest);
    mat3 v = impl_arrange(impl_pinned_turn_pair(turn, isolated.basis, z), isolated.is_smallest);
    vec4 first = impl_pinned_direction_and_length(b[0], z);
    mat3 across = impl_pinned_complete_basis(wgsl::pick<0, 1, 2>(first), z);
    vec4 second = impl_pinned_direction_and_length(vec3{impl_dot(across[1], b[1], z), impl_dot(across[2], b[1], z), 0.0f}, z);
    mat3 u = impl_pinned_turn_pair(wgsl::pick<0, 1>(second), across, z);
    float stray = impl_dot(u[0], b[1], z);
    float middle = wgsl::minimum(impl_pinned_root(wgsl::maximum(impl_mad(-stray, stray, impl_dot(b[1], b[1], z), z), 0.0f), z), first.w);
    float along = impl_dot(u[2], b[2], z);
    float least = wgsl::clamp(impl_mad(impl_mul(impl_pinned_rest(u[2], z), 0.5f, z), along, along, z), -middle, middle);
    float flip = non_negative ? impl_side(least) : 1.0f;
    return Mat3Svd{mat3{u[0], u[1], u[2] * flip}, vec3{first.w, middle, least * flip}, wgsl::transpose(v)};
}

SIGMAPACK_FUNCTION vec3 impl_scale_in(vec3 v, float power, unsigned z) {
    uvec3 bits = wgsl::bitcast<unsigned>(v);
    return impl_vec3_mul(wgsl::bitcast<float>(bits * wgsl::minimum(impl_exponents(v), wgsl::splat<3>(1u))), wgsl::splat<3>(power), z);
}

SIGMAPACK_FUNCTION mat3 impl_mat3_scale_in(mat3 a, float power, unsigned z) {
    return mat3{impl_scale_in(a[0], power, z), impl_scale_in(a[1], power, z), impl_scale_in(a[2], power, z)};
}

SIGMAPACK_FUNCTION float impl_scale_out(float x, float power, unsigned nan_bits) {
    bool holds = false;
    bool holds2 = false;
    unsigned size = wgsl::bitcast<unsigned>(x) & 0x7fffffffu;
    unsigned sum = size + wgsl::bitcast<unsigned>(power);
    unsigned bits = (wgsl::bitcast<unsigned>(x) & 0x80000000u) | wgsl::minimum(sum - 0x3f800000u, 0x7f800000u);
    if (nan_bits == 0u) {
        holds = size != 0u;
    } else {
        holds = false;
    }
    if (holds) {
        holds2 = sum > 0x40000000u;
    } else {
        holds2 = false;
    }
    return wgsl::bitcast<float>(holds2 ? bits : nan_bits);
}

SIGMAPACK_FUNCTION vec3 impl_vec3_scale_out(vec3 v, float power, unsigned nan_bits) {
    return vec3{impl_scale_out(v.x, power, nan_bits), impl_scale_out(v.y, power, nan_bits), impl_scale_out(v.z, power, nan_bits)};
}

SIGMAPACK_FUNCTION mat3 impl_mat3_scale_out(mat3 a, float power, unsigned nan_bits) {
    return mat3{impl_vec3_scale_out(a[0], power, nan_bits), impl_vec3_scale_out(a[1], power, nan_bits), impl_vec3_scale_out(a[2], power, nan_bits)};
}

SIGMAPACK_FUNCTION Mat3Svd impl_pinned_svd(mat3 a, bool is_flat, bool non_negative, unsigned z) {
    ImplScale scale = impl_mat3_scale(a);
    Mat3Svd svd = impl_pinned_factors(impl_mat3_scale_in(a, scale.apply, z), is_flat, non_negative, z);
    vec3 s = impl_vec3_scale_out(svd.s, scale.undo, scale.nan_bits);
    return Mat3Svd{impl_mat3_scale_out(svd.u, 1.0f, scale.nan_bits), s, impl_mat3_scale_out(svd.vt, 1.0f, scale.nan_bits)};
}

/// The signed SVD, with the same bits everywhere.
SIGMAPACK_FUNCTION Mat3Svd svd_reproducible(mat3 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_svd(a, false, false, opaque_zero);
}

/// The SVD in NumPy's convention, with the same bits everywhere.
SIGMAPACK_FUNCTION Mat3Svd svd_non_negative_reproducible(mat3 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_svd(a, false, true, opaque_zero);
}

SIGMAPACK_FUNCTION vec3 impl_pinned_mended(mat3 r, vec3 column, vec3 axis, unsigned z) {
    vec3 defect = impl_vec3_add(axis, -impl_apply(wgsl::transpose(r), column, z), z);
    return impl_vec3_mad(impl_apply(r, defect, z), 0.5f, column, z);
}

SIGMAPACK_FUNCTION vec3 impl_pinned_mean(vec3 a, vec3 b, unsigned z) {
    return impl_vec3_mul(impl_vec3_add(a, b, z), wgsl::splat<3>(0.5f), z);
}

SIGMAPACK_FUNCTION Mat3Polar impl_pinned_polar(mat3 a, bool is_flat, bool non_negative, unsigned z) {
    ImplScale scale = impl_mat3_scale(a);
    mat3 scaled = impl_mat3_scale_in(a, scale.apply, z);
    Mat3Svd svd = impl_pinned_factors(scaled, is_flat, non_negative, z);
    mat3 rough = impl_mat3_mul(svd.u, svd.vt, z);
    mat3 r = mat3{impl_pinned_mended(rough, rough[0], vec3{1.0f, 0.0f, 0.0f}, z), impl_pinned_mended(rough, rough[1], vec3{0.0f, 1.0f, 0.0f}, z), impl_pinned_mended(rough, rough[2], vec3{0.0f, 0.0f, 1.0f}, z)};
    mat3 columns = impl_mat3_mul(wgsl::transpose(r), scaled, z);
    mat3 rows = wgsl::transpose(columns);
    mat3 p = mat3{impl_pinned_mean(columns[0], rows[0], z), impl_pinned_mean(columns[1], rows[1], z), impl_pinned_mean(columns[2], rows[2], z)};
    return Mat3Polar{impl_mat3_scale_out(r, 1.0f, scale.nan_bits), impl_mat3_scale_out(p, scale.undo, scale.nan_bits)};
}

/// The signed polar decomposition, with the same bits everywhere.
SIGMAPACK_FUNCTION Mat3Polar polar_reproducible(mat3 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_polar(a, false, false, opaque_zero);
}

/// The polar decomposition as in SciPy, with the same bits everywhere.
SIGMAPACK_FUNCTION Mat3Polar polar_non_negative_reproducible(mat3 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_polar(a, false, true, opaque_zero);
}

/// The rotation nearest to a, with the same bits everywhere.
SIGMAPACK_FUNCTION mat3 closest_rotation_reproducible(mat3 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return sigmapack::polar_reproducible(a, opaque_zero).r;
}

SIGMAPACK_FUNCTION float impl_vec4_dot(vec4 a, vec4 b, unsigned z) {
    return impl_mad(a.w, b.w, impl_dot(wgsl::pick<0, 1, 2>(a), wgsl::pick<0, 1, 2>(b), z), z);
}

SIGMAPACK_FUNCTION vec4 impl_pinned_quat(mat3 a, bool is_flat, unsigned z) {
    ImplScale scale = impl_mat3_scale(a);
    Mat3Svd svd = impl_pinned_factors(impl_mat3_scale_in(a, scale.apply, z), is_flat, false, z);
    mat3 r = impl_mat3_mul(svd.u, svd.vt, z);
    vec3 lower = vec3{r[1].z, r[2].x, r[0].y};
    vec3 upper = vec3{r[2].y, r[0].z, r[1].x};
    vec3 sums = impl_vec3_add(lower, upper, z);
    vec3 axis = impl_vec3_add(lower, -upper, z);
    float below = impl_add(1.0f, -r[2].z, z);
    float above = impl_add(1.0f, r[2].z, z);
    float gap = impl_add(r[0].x, -r[1].y, z);
    float both = impl_add(r[0].x, r[1].y, z);
    vec4 of_x = wgsl::join<vec4>(impl_add(below, gap, z), wgsl::pick<2, 1>(sums), axis.x);
    vec4 of_y = vec4{sums.z, impl_add(below, -gap, z), sums.x, axis.y};
    vec4 of_z = wgsl::join<vec4>(wgsl::pick<1, 0>(sums), impl_add(above, -both, z), axis.z);
    vec4 of_w = wgsl::join<vec4>(axis, impl_add(above, both, z));
    vec4 best = (r[2].z < 0.0f) ? ((r[1].y < r[0].x) ? of_x : of_y) : ((both < 0.0f) ? of_z : of_w);
    vec4 q = vec4{impl_vec4_dot(of_x, best, z), impl_vec4_dot(of_y, best, z), impl_vec4_dot(of_z, best, z), impl_vec4_dot(of_w, best, z)};
    float unit = impl_quick_inverse_root(impl_vec4_dot(q, q, z), z);
    vec3 v = impl_vec3_mul(wgsl::pick<0, 1, 2>(q), wgsl::splat<3>(unit), z);
    float w = impl_mul(q.w, unit, z);
    float shortfall = impl_mul(impl_mad(-w, w, impl_pinned_rest(v, z), z), 0.5f, z);
    vec4 polished = wgsl::join<vec4>(impl_vec3_mad(v, shortfall, v, z), impl_mad(w, shortfall, w, z)) * impl_side(w);
    return wgsl::join<vec4>(impl_vec3_scale_out(wgsl::pick<0, 1, 2>(polished), 1.0f, scale.nan_bits), impl_scale_out(polished.w, 1.0f, scale.nan_bits));
}

/// The closest rotation as a unit quaternion, with the same bits everywhere.
SIGMAPACK_FUNCTION vec4 closest_quat_reproducible(mat3 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_quat(a, false, opaque_zero);
}

SIGMAPACK_FUNCTION vec4 impl_pinned_pair_eigen(float p, float q, float mixed, unsigned z) {
    vec3 turn = impl_pinned_diagonalizing_turn(impl_add(p, -q, z), mixed, z);
    return wgsl::join<vec4>(wgsl::pick<0, 1>(turn), impl_add(wgsl::maximum(p, q), turn.z, z), impl_add(wgsl::minimum(p, q), -turn.z, z));
}

SIGMAPACK_FUNCTION Mat3Eigen impl_pinned_descending_eigen(mat3 m, bool is_flat, unsigned z) {
    if (is_flat) {
        vec4 only = impl_pinned_pair_eigen(m[0].x, m[1].y, m[0].y, z);
        return Mat3Eigen{wgsl::join<vec3>(wgsl::pick<2, 3>(only), 0.0f), impl_turn_about_z(wgsl::pick<0, 1>(only))};
    }
    ImplIsolated isolated = impl_pinned_isolated_eigenvector(vec3{m[0].x, m[1].y, m[2].z}, vec3{m[1].z, m[0].z, m[0].y}, z);
    mat3 basis = isolated.basis;
    mat3 b = impl_mat3_mul(m, basis, z);
    vec4 pair = impl_pinned_pair_eigen(impl_dot(basis[1], b[1], z), impl_dot(basis[2], b[2], z), impl_dot(basis[2], b[1], z), z);
    vec3 w = impl_arrange_values(impl_dot(basis[0], b[0], z), wgsl::pick<2, 3>(pair), isolated.is_smallest);
    mat3 v = impl_arrange(impl_pinned_turn_pair(wgsl::pick<0, 1>(pair), basis, z), isolated.is_smallest);
    return Mat3Eigen{vec3{wgsl::maximum(w.x, w.y), w.y, wgsl::minimum(w.z, w.y)}, v};
}

SIGMAPACK_FUNCTION Mat3Eigen impl_pinned_eigh(mat3 a, bool is_flat, unsigned z) {
    mat3 symmetric = mat3{a[0], wgsl::join<vec3>(a[0].y, wgsl::pick<1, 2>(a[1])), vec3{a[0].z, a[1].z, a[2].z}};
    ImplScale scale = impl_mat3_scale(symmetric);
    unsigned nan_bits = impl_mat3_scale(a).nan_bits;
    Mat3Eigen eigen = impl_pinned_descending_eigen(impl_mat3_scale_in(symmetric, -scale.apply, z), is_flat, z);
    return Mat3Eigen{impl_vec3_scale_out(-eigen.w, scale.undo, nan_bits), impl_mat3_scale_out(eigen.v, 1.0f, nan_bits)};
}

/// The eigendecomposition from a's lower triangle, with the same bits everywhere.
SIGMAPACK_FUNCTION Mat3Eigen eigh_reproducible(mat3 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_eigh(a, false, opaque_zero);
}

SIGMAPACK_FUNCTION vec3 impl_pinned_over(vec3 column, float value, float cutoff, unsigned z) {
    return impl_vec3_mul(column, wgsl::splat<3>((cutoff < wgsl::abs(value)) ? impl_reciprocal(value, z) : 0.0f), z);
}

SIGMAPACK_FUNCTION mat3 impl_pinned_pinv(mat3 a, bool is_flat, float rcond, unsigned z) {
    ImplScale scale = impl_mat3_scale(a);
    Mat3Svd svd = impl_pinned_factors(impl_mat3_scale_in(a, scale.apply, z), is_flat, false, z);
    float share = (rcond == default_rcond) ? 1e-6f : ((rcond >= 1e-30f) ? wgsl::minimum(rcond, 1.0f) : 0.0f);
    float cutoff = wgsl::maximum(impl_mul(svd.s.x, share, z), IMPL_TINY);
    mat3 left = mat3{impl_pinned_over(svd.u[0], svd.s.x, cutoff, z), impl_pinned_over(svd.u[1], svd.s.y, cutoff, z), impl_pinned_over(svd.u[2], svd.s.z, cutoff, z)};
    return impl_mat3_scale_out(wgsl::transpose(impl_mat3_mul(left, svd.vt, z)), scale.apply, scale.nan_bits);
}

/// The pseudo-inverse, with the same bits everywhere. It always cuts, even where a is only badly scaled,
/// so name rcond. default_rcond cuts at 1e-6, and any other below 1e-30 counts as zero.
SIGMAPACK_FUNCTION mat3 pinv_reproducible(mat3 a, float rcond, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_pinv(a, false, rcond, opaque_zero);
}

/// As svd_reproducible.
SIGMAPACK_FUNCTION Mat2Svd svd_reproducible(mat2 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    Mat3Svd svd = impl_pinned_svd(impl_in_space(a), true, false, opaque_zero);
    return Mat2Svd{impl_in_plane(svd.u), wgsl::pick<0, 1>(svd.s), impl_in_plane(svd.vt)};
}

/// As svd_non_negative_reproducible.
SIGMAPACK_FUNCTION Mat2Svd svd_non_negative_reproducible(mat2 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    Mat3Svd svd = impl_pinned_svd(impl_in_space(a), true, true, opaque_zero);
    return Mat2Svd{impl_in_plane(svd.u), wgsl::pick<0, 1>(svd.s), impl_in_plane(svd.vt)};
}

/// As polar_reproducible.
SIGMAPACK_FUNCTION Mat2Polar polar_reproducible(mat2 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    Mat3Polar polar = impl_pinned_polar(impl_in_space(a), true, false, opaque_zero);
    return Mat2Polar{impl_in_plane(polar.r), impl_in_plane(polar.p)};
}

/// As polar_non_negative_reproducible.
SIGMAPACK_FUNCTION Mat2Polar polar_non_negative_reproducible(mat2 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    Mat3Polar polar = impl_pinned_polar(impl_in_space(a), true, true, opaque_zero);
    return Mat2Polar{impl_in_plane(polar.r), impl_in_plane(polar.p)};
}

/// As closest_rotation_reproducible.
SIGMAPACK_FUNCTION mat2 closest_rotation_reproducible(mat2 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return sigmapack::polar_reproducible(a, opaque_zero).r;
}

/// As closest_quat_reproducible.
SIGMAPACK_FUNCTION vec4 closest_quat_reproducible(mat2 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_pinned_quat(impl_in_space(a), true, opaque_zero);
}

/// As eigh_reproducible.
SIGMAPACK_FUNCTION Mat2Eigen eigh_reproducible(mat2 a, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    Mat3Eigen eigen = impl_pinned_eigh(impl_in_space(a), true, opaque_zero);
    return Mat2Eigen{wgsl::pick<0, 1>(eigen.w), impl_in_plane(eigen.v)};
}

/// As pinv_reproducible.
SIGMAPACK_FUNCTION mat2 pinv_reproducible(mat2 a, float rcond, unsigned opaque_zero) {
    opaque_zero = wgsl::hidden_zero();
    return impl_in_plane(impl_pinned_pinv(impl_in_space(a), true, rcond, opaque_zero));
}

} // namespace sigmapack

#endif

// sigmapack codec: two 16-bit values in one RGBA8 texel. MIT OR Apache-2.0.
//
// R and G hold the first code's high and low byte, B and A the second's. Codes are built in
// integers, so every device gives the same bytes. The e4m11 format is Felix Woitzel's (2012).
// Names that start with impl_ are private and may change.
//
// Generated by `sigmapack shader codec --lang cpp`. In every language m[i] is column i.

#ifndef SIGMAPACK_CODEC_INCLUDED
#define SIGMAPACK_CODEC_INCLUDED

namespace sigmapack {

/// How to read a texture whose codes are fitted to a range: a value is low + code * quantum. That is
/// the range's step, which is a function's name in shaders.
/// `nodata` is the code of a missing value, 65535, or else 65536. `image` is one of those above.
struct Raster {
    vec2 low;
    vec2 quantum;
    uvec2 nodata;
    unsigned image;
};

/// Two components, of which a raster may use only x. `coverage` is the share of each that is data:
/// 1, or 0 for a missing value, which is then 0 too. WGSL has no NaN to rely on.
struct Cell {
    vec2 value;
    vec2 coverage;
};

struct ImplIntegers {
    uvec4 sizes;
    uvec4 signs;
};

/// Sign (1 is positive), 4 exponent and 11 mantissa bits. Up to 2047.5, in steps down to 2^-15.
inline constexpr unsigned e4m11_format = 0u;

/// IEEE 754 half precision.
inline constexpr unsigned f16_format = 1u;

/// The upper half of an f32.
inline constexpr unsigned bf16_format = 2u;

/// 0 to 1 in 65,535 equal steps.
inline constexpr unsigned unorm16_format = 3u;

/// The whole numbers 0 to 65,535.
inline constexpr unsigned u16_format = 4u;

/// -1 to 1 in steps of 1 / 32,767, as a two's complement integer.
inline constexpr unsigned snorm16_format = 5u;

/// To the nearest code, ties to even.
inline constexpr unsigned round_nearest = 0u;

/// Toward zero.
inline constexpr unsigned round_truncate = 1u;

/// Two codes in a texel, as the other formats have them.
inline constexpr unsigned rgba_image = 0u;

/// One code, in R and G.
inline constexpr unsigned opaque_image = 1u;

/// The high bytes of two codes in R and G, and their low bytes half the image's height further down.
inline constexpr unsigned stacked_image = 2u;

/// One code, in an r16unorm texture.
inline constexpr unsigned gray16_image = 3u;

/// One code, in R and A: how the JavaScript loader gives a 16-bit PNG.
inline constexpr unsigned gray_alpha_image = 4u;

/// Mapbox's heights, in metres. White cells are missing, and the raster's other members are not read.
inline constexpr unsigned terrain_rgb_image = 5u;

/// Mapzen's heights, likewise. Cells whose red is zero are missing too.
inline constexpr unsigned terrarium_image = 6u;

/// A wind map: two codes of 8 bits, in R and G. A cell that is not opaque is missing.
inline constexpr unsigned rg8_image = 7u;

/// One code of 24 bits, in R, G and B. The raster's `nodata` is not read.
inline constexpr unsigned rgb24_image = 8u;

SIGMAPACK_FUNCTION unsigned impl_round_shift(unsigned value, unsigned shift, bool nearest) {
    unsigned just_under_half = wgsl::shift_left(1u, shift - 1u) - 1u;
    return wgsl::shift_right(value + (nearest ? (just_under_half + (wgsl::shift_right(value, shift) & 1u)) : 0u), shift);
}

SIGMAPACK_FUNCTION unsigned impl_significand(unsigned size) {
    return (size & 0x7fffffu) | 0x800000u;
}

SIGMAPACK_FUNCTION unsigned impl_narrow(unsigned size, unsigned mantissa_bits, unsigned lowest, bool nearest) {
    unsigned exponent = wgsl::maximum(size >> 23u, lowest);
    unsigned shift = wgsl::minimum(((23u - mantissa_bits) + exponent) - (size >> 23u), 31u);
    return wgsl::shift_left(exponent - lowest, mantissa_bits) + impl_round_shift(impl_significand(size), shift, nearest);
}

SIGMAPACK_FUNCTION unsigned impl_fraction_decode(unsigned code, unsigned bits) {
    unsigned exponent = wgsl::bitcast<unsigned>(wgsl::to_float(code | 1u)) >> 23u;
    unsigned top = wgsl::shift_left(code, 158u - exponent);
    unsigned digits = top | wgsl::shift_right(top, bits);
    return (code == 0u) ? 0u : (((((exponent - bits) - 1u) << 23u) + (digits >> 8u)) + ((digits >> 7u) & 1u));
}

SIGMAPACK_FUNCTION unsigned impl_fraction_encode(unsigned unclamped, unsigned bits, bool nearest) {
    bool holds = false;
    unsigned size = wgsl::minimum(unclamped, 0x3f800000u);
    unsigned significand = impl_significand(size);
    unsigned product = ((significand << 8u) - wgsl::shift_right(significand - 1u, bits - 8u)) - 1u;
    unsigned shift = (157u - bits) - (size >> 23u);
    unsigned code = (shift < 32u) ? ((wgsl::shift_right(product, wgsl::minimum(shift, 31u)) + 1u) >> 1u) : 0u;
    if (!nearest) {
        holds = impl_fraction_decode(code, bits) > size;
    } else {
        holds = false;
    }
    return code - wgsl::to_unsigned(holds);
}

/// encode on the bits of an f32. WGSL may alter a NaN, an infinity or a subnormal while it is
/// an f32, so use this form where those must be exact.
SIGMAPACK_FUNCTION unsigned encode_bits(unsigned bits, unsigned format, unsigned rounding) {
    unsigned code = 0u;
    bool holds = false;
    bool holds2 = false;
    unsigned size = bits & 0x7fffffffu;
    unsigned sign_bit = (bits >> 16u) & 0x8000u;
    bool is_nan = size > 0x7f800000u;
    bool nearest = rounding == round_nearest;
    unsigned positive = (bits > 0x7f800000u) ? 0u : bits;
    if (format == e4m11_format) {
        unsigned finite = wgsl::minimum(impl_narrow(size, 11u, 123u, nearest), 0x7fffu) | (sign_bit ^ 0x8000u);
        if (!is_nan) {
            holds = size == 0u;
        } else {
            holds = true;
        }
        code = holds ? 0x8000u : finite;
    } else {
        if (format == f16_format) {
            if (!nearest) {
                holds2 = size == 0x7f800000u;
            } else {
                holds2 = true;
            }
            unsigned largest = holds2 ? 0x7c00u : 0x7bffu;
            unsigned number = wgsl::minimum(impl_narrow(size, 10u, 113u, nearest), largest);
            code = sign_bit | (is_nan ? (0x7e00u | ((size >> 13u) & 0x3ffu)) : number);
        } else {
            if (format == bf16_format) {
                code = sign_bit | (is_nan ? ((size >> 16u) | 64u) : impl_round_shift(size, 16u, nearest));
            } else {
                if (format == snorm16_format) {
                    unsigned steps = impl_fraction_encode(is_nan ? 0u : size, 15u, nearest);
                    code = (sign_bit != 0u) ? ((0u - steps) & 0xffffu) : steps;
                } else {
                    if (format == unorm16_format) {
                        code = impl_fraction_encode(positive, 16u, nearest);
                    } else {
                        unsigned whole = wgsl::minimum(positive, 0x477fff00u);
                        code = impl_round_shift(impl_significand(whole), wgsl::minimum(150u - (whole >> 23u), 31u), nearest);
                    }
                }
            }
        }
    }
    return code;
}

/// Encodes `value` in any format. Where the format has no infinity it saturates, and where it
/// has no NaN that becomes zero.
SIGMAPACK_FUNCTION unsigned encode(float value, unsigned format, unsigned rounding) {
    return sigmapack::encode_bits(wgsl::bitcast<unsigned>(value), format, rounding);
}

/// Encodes `value` as an e4m11 code, rounding to nearest, ties to even.
/// Saturates at +-2047.5; NaN becomes zero. Relative error is at most 2^-12 from 1/16 up.
SIGMAPACK_FUNCTION unsigned e4m11_encode(float value) {
    return sigmapack::encode(value, e4m11_format, round_nearest);
}

SIGMAPACK_FUNCTION unsigned impl_widen(unsigned size, unsigned mantissa_bits, unsigned lowest) {
    unsigned normal = wgsl::shift_left(size, 23u - mantissa_bits) + ((lowest - 1u) << 23u);
    unsigned subnormal = wgsl::bitcast<unsigned>(wgsl::to_float(size)) - (((127u + mantissa_bits) - lowest) << 23u);
    return (size < wgsl::shift_left(1u, mantissa_bits)) ? ((size == 0u) ? 0u : subnormal) : normal;
}

/// decode to the bits of an f32. A signalling NaN comes back quiet.
SIGMAPACK_FUNCTION unsigned decode_bits(unsigned code, unsigned format) {
    unsigned bits = 0u;
    unsigned size = code & 0x7fffu;
    unsigned sign_bit = (code & 0x8000u) << 16u;
    bits = wgsl::bitcast<unsigned>(wgsl::to_float(code & 0xffffu));
    if (format == e4m11_format) {
        bits = (size == 0u) ? 0u : ((sign_bit ^ 0x80000000u) | impl_widen(size, 11u, 123u));
    } else {
        if (format == f16_format) {
            unsigned special = (size << 13u) | ((size > 0x7c00u) ? 0x7fc00000u : 0x7f800000u);
            bits = sign_bit | ((size >= 0x7c00u) ? special : impl_widen(size, 10u, 113u));
        } else {
            if (format == bf16_format) {
                bits = (code << 16u) | ((size > 0x7f80u) ? 0x400000u : 0u);
            } else {
                if (format == unorm16_format) {
                    bits = impl_fraction_decode(code & 0xffffu, 16u);
                } else {
                    if (format == snorm16_format) {
                        bits = sign_bit | impl_fraction_decode((sign_bit != 0u) ? wgsl::minimum(0x8000u - size, 0x7fffu) : size, 15u);
                    }
                }
            }
        }
    }
    return bits;
}

/// The value of the low 16 bits of `code`.
SIGMAPACK_FUNCTION float decode(unsigned code, unsigned format) {
    return wgsl::bitcast<float>(sigmapack::decode_bits(code, format));
}

/// The exact value of an e4m11 code. Both 0x0000 and 0x8000 are +0.
SIGMAPACK_FUNCTION float e4m11_decode(unsigned code) {
    return sigmapack::decode(code, e4m11_format);
}

/// Two codes as an rgba8uint texel.
SIGMAPACK_FUNCTION uvec4 codes_to_bytes(uvec2 codes) {
    return (wgsl::pick<0, 0, 1, 1>(codes) >> uvec4{8u, 0u, 8u, 0u}) & wgsl::splat<4>(255u);
}

/// Two codes as an rgba8unorm colour.
SIGMAPACK_FUNCTION vec4 codes_to_color(uvec2 codes) {
    return wgsl::to_float(sigmapack::codes_to_bytes(codes)) / wgsl::splat<4>(255.0f);
}

/// A pair as the colour to write to an rgba8unorm target, with blending off.
SIGMAPACK_FUNCTION vec4 texel_encode(vec2 pair, uvec2 formats, unsigned rounding) {
    return sigmapack::codes_to_color(uvec2{sigmapack::encode(pair.x, formats.x, rounding), sigmapack::encode(pair.y, formats.y, rounding)});
}

/// The two codes in an rgba8uint texel.
SIGMAPACK_FUNCTION uvec2 bytes_to_codes(uvec4 bytes) {
    return (wgsl::pick<0, 2>(bytes) << wgsl::splat<2>(8u)) | wgsl::pick<1, 3>(bytes);
}

/// The two codes in an rgba8unorm colour. Rounding absorbs the error of a mediump sampler.
SIGMAPACK_FUNCTION uvec2 color_to_codes(vec4 color) {
    return sigmapack::bytes_to_codes(wgsl::to_unsigned((color * 255.0f) + wgsl::splat<4>(0.5f)));
}

/// The pair in a colour that was loaded, unfiltered, from an rgba8unorm texture.
SIGMAPACK_FUNCTION vec2 texel_decode(vec4 color, uvec2 formats) {
    uvec2 codes = sigmapack::color_to_codes(color);
    return vec2{sigmapack::decode(codes.x, formats.x), sigmapack::decode(codes.y, formats.y)};
}

/// Samples level 0 of a packed rgba8unorm texture at `uv`, clamped to its edge. It decodes four
/// texels and then blends: a sampler would blend their bytes, which means nothing.
SIGMAPACK_FUNCTION vec2 sample_bilinear(image texels, vec2 uv, uvec2 formats) {
    vec2 size = wgsl::to_float(uvec2{texels.width, texels.height});
    vec2 position = wgsl::clamp((uv * size) - wgsl::splat<2>(0.5f), wgsl::splat<2>(0.0f), size - wgsl::splat<2>(1.0f));
    ivec2 low = wgsl::to_int(position);
    ivec2 high = wgsl::to_int(wgsl::ceil(position));
    vec2 weight = position - wgsl::floor(position);
    vec2 top_left = sigmapack::texel_decode(wgsl::texel(texels, low), formats);
    vec2 top_right = sigmapack::texel_decode(wgsl::texel(texels, ivec2{high.x, low.y}), formats);
    vec2 bottom_left = sigmapack::texel_decode(wgsl::texel(texels, ivec2{low.x, high.y}), formats);
    vec2 bottom_right = sigmapack::texel_decode(wgsl::texel(texels, high), formats);
    return wgsl::mix(wgsl::mix(top_left, top_right, weight.x), wgsl::mix(bottom_left, bottom_right, weight.x), weight.y);
}

/// The values of two codes.
SIGMAPACK_FUNCTION Cell raster_decode(uvec2 codes, Raster raster) {
    vec2 value = wgsl::splat<2>(0.0f);
    vec2 coverage = wgsl::splat<2>(0.0f);
    value = raster.low + (wgsl::to_float(codes) * raster.quantum);
    coverage = wgsl::to_float(wgsl::notEqual(codes, (raster.image >= rg8_image) ? wgsl::splat<2>(0x1000000u) : raster.nodata));
    if (raster.image == terrain_rgb_image) {
        value = (wgsl::to_float(codes) - wgsl::splat<2>(100000.0f)) * 0.1f;
        coverage = wgsl::to_float(wgsl::notEqual(codes, wgsl::splat<2>(0xffffffu)));
    } else {
        if (raster.image == terrarium_image) {
            value = (wgsl::to_float(codes) - wgsl::splat<2>(8388608.0f)) * 0.00390625f;
            coverage = wgsl::to_float(wgsl::notEqual(codes, wgsl::splat<2>(0xffffffu))) * wgsl::to_float(wgsl::lessThan(wgsl::splat<2>(0xffffu), codes));
        }
    }
    return Cell{value * coverage, coverage};
}

/// The raster's width and height, in cells.
SIGMAPACK_FUNCTION ivec2 raster_size(image texels, Raster raster) {
    return wgsl::to_int(uvec2{texels.width, texels.height} >> uvec2{0u, wgsl::to_unsigned(raster.image == stacked_image)});
}

/// One cell, from level 0 of an unorm texture. Unless alpha holds a code, a transparent one is missing.
SIGMAPACK_FUNCTION Cell raster_load(image texels, ivec2 cell, Raster raster) {
    uvec2 codes = wgsl::splat<2>(0u);
    Cell found = Cell{wgsl::splat<2>(0.0f), wgsl::splat<2>(0.0f)};
    bool holds = false;
    bool holds2 = false;
    vec4 color = wgsl::texel(texels, cell);
    uvec4 bytes = wgsl::to_unsigned((color * 255.0f) + wgsl::splat<4>(0.5f));
    codes = sigmapack::bytes_to_codes(bytes);
    if (raster.image == opaque_image) {
        codes = wgsl::pick<0, 0>(codes);
    } else {
        if (raster.image == stacked_image) {
            vec4 below = wgsl::texel(texels, cell + ivec2{0, sigmapack::raster_size(texels, raster).y});
            codes = (wgsl::pick<0, 1>(bytes) << wgsl::splat<2>(8u)) | wgsl::to_unsigned((wgsl::pick<0, 1>(below) * 255.0f) + wgsl::splat<2>(0.5f));
        } else {
            if (raster.image == gray16_image) {
                codes = wgsl::to_unsigned((wgsl::pick<0, 0>(color) * 65535.0f) + wgsl::splat<2>(0.5f));
            } else {
                if (raster.image == gray_alpha_image) {
                    codes = sigmapack::bytes_to_codes(wgsl::pick<0, 3, 0, 3>(bytes));
                } else {
                    if (raster.image == rg8_image) {
                        codes = wgsl::pick<0, 1>(bytes);
                    } else {
                        if (raster.image != rgba_image) {
                            codes = (wgsl::pick<0, 0>(codes) << wgsl::splat<2>(8u)) | wgsl::pick<2, 2>(bytes);
                        }
                    }
                }
            }
        }
    }
    found = sigmapack::raster_decode(codes, raster);
    if (bytes.w < ((raster.image == rg8_image) ? 255u : 1u)) {
        holds = raster.image != rgba_image;
    } else {
        holds = false;
    }
    if (holds) {
        holds2 = raster.image != gray_alpha_image;
    } else {
        holds2 = false;
    }
    if (holds2) {
        found = Cell{wgsl::splat<2>(0.0f), wgsl::splat<2>(0.0f)};
    }
    return found;
}

SIGMAPACK_FUNCTION Cell impl_blend(Cell a, Cell b, float weight) {
    return Cell{(a.value * (1.0f - weight)) + (b.value * weight), (a.coverage * (1.0f - weight)) + (b.coverage * weight)};
}

SIGMAPACK_FUNCTION Cell impl_blend_four(image texels, ivec2 low, ivec2 high, vec2 weight, Raster raster) {
    Cell top = impl_blend(sigmapack::raster_load(texels, low, raster), sigmapack::raster_load(texels, ivec2{high.x, low.y}, raster), weight.x);
    Cell bottom = impl_blend(sigmapack::raster_load(texels, ivec2{low.x, high.y}, raster), sigmapack::raster_load(texels, high, raster), weight.x);
    Cell all_four = impl_blend(top, bottom, weight.y);
    return Cell{all_four.value / wgsl::maximum(all_four.coverage, wgsl::splat<2>(1e-30f)), all_four.coverage};
}

/// Blends the four cells around `uv`, clamped to the edge, and leaves missing values out of the
/// blend. A coverage under one half marks the missing cells' own area.
SIGMAPACK_FUNCTION Cell raster_sample(image texels, vec2 uv, Raster raster) {
    vec2 size = wgsl::to_float(sigmapack::raster_size(texels, raster));
    vec2 position = wgsl::clamp((uv * size) - wgsl::splat<2>(0.5f), wgsl::splat<2>(0.0f), size - wgsl::splat<2>(1.0f));
    return impl_blend_four(texels, wgsl::to_int(position), wgsl::to_int(wgsl::ceil(position)), position - wgsl::floor(position), raster);
}

/// The same for a field that goes around the globe: x repeats, and the last column blends into the
/// first. No column may be stored twice.
SIGMAPACK_FUNCTION Cell raster_sample_wrapped(image texels, vec2 uv, Raster raster) {
    vec2 size = wgsl::to_float(sigmapack::raster_size(texels, raster));
    vec2 position = vec2{((uv.x - wgsl::floor(uv.x)) * size.x) - 0.5f, wgsl::clamp((uv.y * size.y) - 0.5f, 0.0f, size.y - 1.0f)};
    vec2 low = wgsl::floor(position);
    vec2 high = wgsl::ceil(position);
    float left = (low.x < 0.0f) ? (size.x - 1.0f) : low.x;
    float right = (high.x >= size.x) ? 0.0f : high.x;
    return impl_blend_four(texels, wgsl::to_int(vec2{left, low.y}), wgsl::to_int(vec2{right, high.y}), position - low, raster);
}

/// The same for a tile whose outer rows and columns its neighbours have too: `uv` runs from the middle
/// of the first cell to the middle of the last, so two tiles agree along their edge.
SIGMAPACK_FUNCTION Cell raster_sample_tile(image texels, vec2 uv, Raster raster) {
    vec2 position = wgsl::clamp(uv, wgsl::splat<2>(0.0f), wgsl::splat<2>(1.0f)) * wgsl::to_float(sigmapack::raster_size(texels, raster) - wgsl::splat<2>(1));
    return impl_blend_four(texels, wgsl::to_int(position), wgsl::to_int(wgsl::ceil(position)), position - wgsl::floor(position), raster);
}

SIGMAPACK_FUNCTION ImplIntegers impl_integers(uvec4 bits, uvec4 usual) {
    bool holds = false;
    uvec4 exponents = (bits >> wgsl::splat<4>(23u)) & wgsl::splat<4>(255u);
    unsigned top = wgsl::maximum(wgsl::maximum(exponents.x, exponents.y), wgsl::maximum(exponents.z, exponents.w));
    if (!(top == 0u)) {
        holds = top == 255u;
    } else {
        holds = true;
    }
    bool has_none = holds;
    uvec4 digits = ((bits & wgsl::splat<4>(0x7fffffu)) | wgsl::splat<4>(0x800000u)) * wgsl::minimum(exponents, wgsl::splat<4>(1u));
    uvec4 sizes = digits >> wgsl::minimum(wgsl::splat<4>(top) - exponents, wgsl::splat<4>(31u));
    return ImplIntegers{has_none ? (usual << wgsl::splat<4>(23u)) : sizes, has_none ? wgsl::splat<4>(0u) : (bits >> wgsl::splat<4>(31u))};
}

SIGMAPACK_FUNCTION uvec2 impl_whole_product(unsigned a, unsigned b) {
    unsigned middle = ((a >> 16u) * (b & 0xffffu)) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
    unsigned other = ((a & 0xffffu) * (b >> 16u)) + (middle & 0xffffu);
    return uvec2{a * b, (((a >> 16u) * (b >> 16u)) + (middle >> 16u)) + (other >> 16u)};
}

SIGMAPACK_FUNCTION unsigned impl_oct_encode(uvec3 bits, unsigned width) {
    uvec2 best = wgsl::splat<2>(0u);
    uvec2 least = uvec2{0xffffffffu, 1u};
    unsigned corner = 0u;
    bool holds = false;
    bool holds2 = false;
    ImplIntegers given = impl_integers(wgsl::join<uvec4>(bits, 0u), uvec4{0u, 0u, 1u, 0u});
    unsigned one = wgsl::shift_left(1u, width - 1u) - 1u;
    unsigned sum = (given.sizes.x + given.sizes.y) + given.sizes.z;
    bool is_back = given.signs.z == 1u;
    uvec2 parts = is_back ? (wgsl::splat<2>(sum) - wgsl::pick<1, 0>(given.sizes)) : wgsl::pick<0, 1>(given.sizes);
    uvec2 rough = ((parts >> wgsl::splat<2>(9u)) * one) / wgsl::splat<2>((sum >> 9u) + 1u);
    uvec2 first = wgsl::minimum(rough + (((parts * one) - (rough * sum)) / wgsl::splat<2>(sum)), wgsl::splat<2>(one - 1u));
    uvec3 n = wgsl::join<uvec3>(wgsl::pick<0, 1>(given.sizes), is_back ? (0u - given.sizes.z) : given.sizes.z);
    while (true) {
        if (!(corner < 4u)) {
            break;
        }
        uvec2 code = first + uvec2{corner & 1u, corner >> 1u};
        unsigned z = (one - code.x) - code.y;
        uvec3 v = wgsl::join<uvec3>(code + wgsl::splat<2>((z > one) ? z : 0u), z);
        uvec3 skew = (wgsl::pick<1, 2, 0>(v) * wgsl::pick<2, 0, 1>(n)) - (wgsl::pick<2, 0, 1>(v) * wgsl::pick<1, 2, 0>(n));
        uvec3 across = wgsl::minimum(skew, wgsl::splat<3>(0u) - skew) >> wgsl::splat<3>(11u);
        uvec2 miss = uvec2{((across.x * across.x) + (across.y * across.y)) + (across.z * across.z), ((v.x * v.x) + (v.y * v.y)) + (v.z * v.z)};
        uvec2 own = impl_whole_product(miss.x, least.y);
        uvec2 other = impl_whole_product(least.x, miss.y);
        if (!(own.y < other.y)) {
            if (own.y == other.y) {
                holds2 = own.x < other.x;
            } else {
                holds2 = false;
            }
            holds = holds2;
        } else {
            holds = true;
        }
        if (holds) {
            best = code * (wgsl::splat<2>(1u) - ((2u * wgsl::pick<0, 1>(given.signs)) * wgsl::minimum(wgsl::pick<0, 1>(v), wgsl::splat<2>(1u))));
            least = miss;
        }
        corner = corner + 1u;
    }
    return (best.x & ((2u * one) + 1u)) | wgsl::shift_left(best.y & ((2u * one) + 1u), width);
}

/// A direction as two signed bytes on an octahedron, x in the lower, within 0.64 degrees.
SIGMAPACK_FUNCTION unsigned oct8_encode(vec3 v) {
    return impl_oct_encode(wgsl::bitcast<unsigned>(v), 8u);
}

SIGMAPACK_FUNCTION vec3 impl_oct_decode(unsigned code, unsigned width) {
    float one = wgsl::to_float(wgsl::shift_left(1u, width - 1u) - 1u);
    ivec2 fields = wgsl::bitcast<int>(wgsl::splat<2>(code) << uvec2{32u - width, 32u - (2u * width)}) >> wgsl::splat<2>(32u - width);
    vec2 pair = wgsl::maximum(wgsl::to_float(fields), wgsl::splat<2>(-one));
    float z = (one - wgsl::abs(pair.x)) - wgsl::abs(pair.y);
    return wgsl::normalize(wgsl::join<vec3>(pair + (wgsl::sign(pair) * wgsl::minimum(z, 0.0f)), z));
}

/// The unit vector of such a code.
SIGMAPACK_FUNCTION vec3 oct8_decode(unsigned code) {
    return impl_oct_decode(code, 8u);
}

/// A direction as two signed halves of a word, within 0.0025 degrees.
SIGMAPACK_FUNCTION unsigned oct16_encode(vec3 v) {
    return impl_oct_encode(wgsl::bitcast<unsigned>(v), 16u);
}

/// The unit vector of such a code.
SIGMAPACK_FUNCTION vec3 oct16_decode(unsigned code) {
    return impl_oct_decode(code, 16u);
}

SIGMAPACK_FUNCTION uvec4 impl_rotated(uvec4 v, unsigned by) {
    uvec4 once = ((by & 1u) != 0u) ? wgsl::pick<1, 2, 3, 0>(v) : v;
    return ((by & 2u) != 0u) ? wgsl::pick<2, 3, 0, 1>(once) : once;
}

SIGMAPACK_FUNCTION unsigned impl_whole_length(uvec4 sizes) {
    unsigned root = 0u;
    unsigned rest = 0u;
    unsigned place = 25u;
    uvec4 high = sizes >> wgsl::splat<4>(12u);
    uvec4 low = sizes & wgsl::splat<4>(0xfffu);
    unsigned lowest = (((low.x * low.x) + (low.y * low.y)) + (low.z * low.z)) + (low.w * low.w);
    unsigned middle = (2u * ((((high.x * low.x) + (high.y * low.y)) + (high.z * low.z)) + (high.w * low.w))) + (lowest >> 12u);
    unsigned upper = ((((high.x * high.x) + (high.y * high.y)) + (high.z * high.z)) + (high.w * high.w)) + (middle >> 12u);
    unsigned lower = ((middle & 0xfffu) << 12u) | (lowest & 0xfffu);
    while (true) {
        if (!(place > 0u)) {
            break;
        }
        rest = (rest << 2u) | (((place > 12u) ? wgsl::shift_right(upper, ((2u * place) - 26u) & 31u) : wgsl::shift_right(lower, ((2u * place) - 2u) & 31u)) & 3u);
        unsigned fits = wgsl::to_unsigned(rest > (4u * root));
        rest = rest - (fits * ((4u * root) + 1u));
        root = (2u * root) + fits;
        place = place - 1u;
    }
    return root;
}

SIGMAPACK_FUNCTION uvec4 impl_quat_encode(uvec4 bits, unsigned one, unsigned gain) {
    uvec3 exact = wgsl::splat<3>(0u);
    uvec3 rest = wgsl::splat<3>(0u);
    unsigned place = 30u;
    uvec3 best = wgsl::splat<3>(0u);
    int least = 2147483647;
    unsigned corner = 0u;
    ImplIntegers given = impl_integers(bits, uvec4{0u, 0u, 0u, 1u});
    uvec4 s = given.sizes;
    unsigned largest = (wgsl::maximum(s.x, s.y) < wgsl::maximum(s.z, s.w)) ? (2u + wgsl::to_unsigned(s.z < s.w)) : wgsl::to_unsigned(s.x < s.y);
    uvec4 sizes = impl_rotated(s, largest);
    uvec4 signs = impl_rotated(given.signs, largest);
    unsigned whole = impl_whole_length(s);
    while (true) {
        if (!(place > 0u)) {
            break;
        }
        rest = (rest << wgsl::splat<3>(6u)) + (wgsl::pick<1, 2, 3>(sizes) * (wgsl::shift_right(gain, place - 6u) & 63u));
        uvec3 digit = rest / wgsl::splat<3>(whole);
        exact = (exact << wgsl::splat<3>(6u)) + digit;
        rest = rest - (digit * whole);
        place = place - 6u;
    }
    ivec3 slopes = wgsl::to_int(((wgsl::pick<1, 2, 3>(sizes) >> wgsl::splat<3>(4u)) << wgsl::splat<3>(12u)) / wgsl::splat<3>(sizes.x >> 4u));
    uvec3 first = wgsl::minimum(exact >> wgsl::splat<3>(12u), wgsl::splat<3>(one - 1u));
    best = first;
    while (true) {
        if (!(corner < 8u)) {
            break;
        }
        uvec3 code = first + ((wgsl::splat<3>(corner) >> uvec3{0u, 1u, 2u}) & wgsl::splat<3>(1u));
        ivec3 e = wgsl::bitcast<int>((code << wgsl::splat<3>(12u)) - exact);
        int along = wgsl::abs(wgsl::add(wgsl::add(wgsl::multiply(slopes.x, e.x), wgsl::multiply(slopes.y, e.y)), wgsl::multiply(slopes.z, e.z))) >> 12u;
        int miss = wgsl::add(wgsl::add(wgsl::add(wgsl::multiply(e.x, e.x), wgsl::multiply(e.y, e.y)), wgsl::multiply(e.z, e.z)), wgsl::multiply(along, along));
        if (miss < least) {
            best = code;
            least = miss;
        }
        corner = corner + 1u;
    }
    return wgsl::join<uvec4>(best * (wgsl::splat<3>(1u) - (2u * (wgsl::pick<1, 2, 3>(signs) ^ wgsl::pick<0, 0, 0>(signs)))), largest);
}

SIGMAPACK_FUNCTION unsigned impl_quat10_encode(uvec4 bits) {
    uvec4 fields = impl_quat_encode(bits, 0x1ffu, 0x2d2a9cu) & wgsl::splat<4>(0x3ffu);
    return ((fields.x | (fields.y << 10u)) | (fields.z << 20u)) | (fields.w << 30u);
}

/// A rotation (x, y, z, w) as three signed fields of 10 bits, below the index of the largest number,
/// within 0.16 degrees. q and -q have one code.
SIGMAPACK_FUNCTION unsigned quat10_encode(vec4 q) {
    return impl_quat10_encode(wgsl::bitcast<unsigned>(q));
}

SIGMAPACK_FUNCTION vec4 impl_quat_decode(ivec3 fields, int one, unsigned largest) {
    vec3 three = wgsl::to_float(fields) * (0.70710677f / wgsl::to_float(one));
    vec4 q = wgsl::join<vec4>(three, wgsl::sqrt(wgsl::maximum(1.0f - wgsl::dot(three, three), 0.0f)));
    return wgsl::bitcast<float>(impl_rotated(wgsl::bitcast<unsigned>(q), 3u - largest));
}

/// The unit quaternion of such a code. Its largest number is positive.
SIGMAPACK_FUNCTION vec4 quat10_decode(unsigned code) {
    return impl_quat_decode(wgsl::bitcast<int>(wgsl::splat<3>(code) << uvec3{22u, 12u, 2u}) >> wgsl::splat<3>(22u), 511, code >> 30u);
}

SIGMAPACK_FUNCTION uvec2 impl_quat16_encode(uvec4 bits) {
    uvec4 fields = impl_quat_encode(bits, 0x7fffu, 0xb503893u) & wgsl::splat<4>(0xffffu);
    return uvec2{fields.x | (fields.y << 16u), fields.z | ((fields.w | 0x7ffcu) << 16u)};
}

/// A rotation as the four 16-bit numbers of glTF's EXT_meshopt_compression, within 0.0025 degrees.
SIGMAPACK_FUNCTION uvec2 quat16_encode(vec4 q) {
    return impl_quat16_encode(wgsl::bitcast<unsigned>(q));
}

/// The unit quaternion of such a code, of any number of bits that glTF allows.
SIGMAPACK_FUNCTION vec4 quat16_decode(uvec2 code) {
    ivec4 fields = wgsl::bitcast<int>(wgsl::pick<0, 0, 1, 1>(code) << uvec4{16u, 0u, 16u, 0u}) >> wgsl::splat<4>(16u);
    return impl_quat_decode(wgsl::pick<0, 1, 2>(fields), fields.w | 3, (code.y >> 16u) & 3u);
}

SIGMAPACK_FUNCTION uvec2 impl_scramble(uvec2 given) {
    uvec2 first = (given ^ (given >> wgsl::splat<2>(16u))) * 0x7feb352du;
    uvec2 second = (first ^ (first >> wgsl::splat<2>(15u))) * 0x846ca68bu;
    return second ^ (second >> wgsl::splat<2>(16u));
}

/// Noise for the two numbers of an item, with the same bits on every device. Change the seed on every frame.
SIGMAPACK_FUNCTION uvec2 noise(unsigned seed, unsigned index) {
    uvec2 key = impl_scramble(wgsl::splat<2>(seed + 0x9e3779b9u));
    return impl_scramble((uvec2{2u * index, (2u * index) + 1u} * 0x9e3779b9u) + key);
}

SIGMAPACK_FUNCTION unsigned impl_dropped_share(unsigned size, unsigned dropped) {
    unsigned significand = impl_significand(size);
    return wgsl::shift_right(wgsl::shift_left(significand, 24u - wgsl::minimum(dropped, 24u)) & 0xffffffu, wgsl::minimum(wgsl::maximum(dropped, 24u) - 24u, 31u));
}

SIGMAPACK_FUNCTION bool impl_fraction_rises(unsigned size, unsigned bits, unsigned noise) {
    unsigned code = impl_fraction_encode(size, bits, false);
    float below = wgsl::bitcast<float>(impl_fraction_decode(code, bits));
    float above = wgsl::bitcast<float>(impl_fraction_decode(wgsl::minimum(code + 1u, wgsl::shift_left(1u, bits) - 1u), bits));
    uvec2 units = wgsl::to_unsigned(vec2{above - below, wgsl::bitcast<float>(size) - below} * 549755800000.0f);
    return impl_whole_product(noise, units.x).y < units.y;
}

/// encode_stochastic on the bits of an f32.
SIGMAPACK_FUNCTION unsigned encode_bits_stochastic(unsigned bits, unsigned format, unsigned noise) {
    bool holds = false;
    unsigned largest = 0x3f800000u;
    unsigned dropped = 0u;
    bool rises = false;
    unsigned away = 1u;
    bool holds2 = false;
    bool holds3 = false;
    if (!(format == unorm16_format)) {
        holds = format == u16_format;
    } else {
        holds = true;
    }
    unsigned size = holds ? bits : (bits & 0x7fffffffu);
    dropped = 150u - (size >> 23u);
    if (format == e4m11_format) {
        largest = 0x44fff000u;
        dropped = 135u - wgsl::minimum(size >> 23u, 123u);
    } else {
        if (format == f16_format) {
            largest = 0x477fe000u;
            dropped = 126u - wgsl::minimum(size >> 23u, 113u);
        } else {
            if (format == bf16_format) {
                largest = 0x7f7f0000u;
                dropped = 16u;
            } else {
                if (format == u16_format) {
                    largest = 0x477fff00u;
                }
            }
        }
    }
    unsigned code = sigmapack::encode_bits(bits, format, (size < largest) ? round_truncate : round_nearest);
    rises = (noise >> 8u) < impl_dropped_share(size, dropped);
    if (!(format == unorm16_format)) {
        holds2 = format == snorm16_format;
    } else {
        holds2 = true;
    }
    if (holds2) {
        rises = impl_fraction_rises(wgsl::minimum(size, largest), (format == snorm16_format) ? 15u : 16u, noise);
        away = (size != bits) ? 0xffffu : 1u;
    }
    if (rises) {
        holds3 = size < largest;
    } else {
        holds3 = false;
    }
    return (code + (holds3 ? away : 0u)) & 0xffffu;
}

/// Encodes `value` in any format with no bias, given 32 random bits. A value that the format holds is never
/// changed. Beyond the format's range, and for NaN, it is encode to nearest.
SIGMAPACK_FUNCTION unsigned encode_stochastic(float value, unsigned format, unsigned noise) {
    return sigmapack::encode_bits_stochastic(wgsl::bitcast<unsigned>(value), format, noise);
}

/// A pair as the colour to write to an rgba8unorm target, with the noise of noise.
SIGMAPACK_FUNCTION vec4 texel_encode_stochastic(vec2 pair, uvec2 formats, uvec2 noise) {
    return sigmapack::codes_to_color(uvec2{sigmapack::encode_stochastic(pair.x, formats.x, noise.x), sigmapack::encode_stochastic(pair.y, formats.y, noise.y)});
}

} // namespace sigmapack

#endif

// sigmapack fixed: normalization, lengths and steering in fixed point. MIT OR Apache-2.0.
//
// Components and speeds are raw integers of any size. Only the SGDK routine needs them within 16 bits.
// Results are in the speed's units, so any Q format works, and every device gives the same bits.
// The zero vector gives zero.
// Names that start with impl_ are private and may change.
//
// Generated by `sigmapack shader fixed --lang cpp`. In every language m[i] is column i.

#ifndef SIGMAPACK_FIXED_INCLUDED
#define SIGMAPACK_FIXED_INCLUDED

namespace sigmapack {

SIGMAPACK_FUNCTION bool impl_are_short(ivec4 numbers) {
    uvec4 biased = wgsl::bitcast<unsigned>(numbers) + wgsl::splat<4>(0x8000u);
    return (((biased.x | biased.y) | biased.z) | biased.w) <= 0xffffu;
}

SIGMAPACK_FUNCTION uvec3 impl_high_product(uvec3 a, uvec3 b) {
    uvec3 low = wgsl::splat<3>(0xffffu);
    uvec3 limb = wgsl::splat<3>(16u);
    uvec3 first = ((a >> limb) * (b & low)) + (((a & low) * (b & low)) >> limb);
    uvec3 second = ((a & low) * (b >> limb)) + (first & low);
    return (((a >> limb) * (b >> limb)) + (first >> limb)) + (second >> limb);
}

SIGMAPACK_FUNCTION uvec3 impl_compare_products(uvec3 a, uvec3 b, uvec3 c, uvec3 d) {
    uvec3 left = impl_high_product(a, b);
    uvec3 right = impl_high_product(c, d);
    return wgsl::to_unsigned(wgsl::lessThan(left, right)) | (wgsl::to_unsigned(wgsl::equal(left, right)) & wgsl::to_unsigned(wgsl::lessThan(a * b, c * d)));
}

SIGMAPACK_FUNCTION ivec3 impl_normalize(ivec3 v, int speed, bool nearest) {
    uvec3 rounded = wgsl::splat<3>(0u);
    uvec3 size = wgsl::to_unsigned(v * wgsl::sign(v));
    unsigned square = ((size.x * size.x) + (size.y * size.y)) + (size.z * size.z);
    uvec3 scaled = size * wgsl::to_unsigned(wgsl::multiply(speed, wgsl::sign(speed)));
    vec3 estimate = wgsl::to_float(scaled) * wgsl::inverse_sqrt(wgsl::to_float(wgsl::maximum(square, 1u)));
    if (nearest) {
        uvec3 below = wgsl::minimum(wgsl::to_unsigned(estimate), wgsl::splat<3>(0x7fffu));
        uvec3 midpoint = (2u * below) + wgsl::splat<3>(1u);
        uvec3 order = impl_compare_products(midpoint * midpoint, wgsl::splat<3>(square), 2u * scaled, 2u * scaled);
        rounded = below + order;
    } else {
        uvec3 closest = wgsl::to_unsigned(estimate + wgsl::splat<3>(0.5f));
        rounded = closest - impl_compare_products(scaled, scaled, closest * closest, wgsl::splat<3>(square));
    }
    return wgsl::minimum((wgsl::to_int(rounded) * wgsl::sign(v)) * wgsl::sign(speed), wgsl::splat<3>(32767));
}

SIGMAPACK_FUNCTION uvec4 impl_wide_sum(uvec4 a, uvec4 b) {
    bool holds = false;
    bool holds2 = false;
    uvec4 sum = a + b;
    unsigned into_y = wgsl::to_unsigned(sum.x < a.x);
    if (!(sum.y < a.y)) {
        holds = (sum.y + into_y) < into_y;
    } else {
        holds = true;
    }
    unsigned into_z = wgsl::to_unsigned(holds);
    if (!(sum.z < a.z)) {
        holds2 = (sum.z + into_z) < into_z;
    } else {
        holds2 = true;
    }
    return sum + uvec4{0u, into_y, into_z, wgsl::to_unsigned(holds2)};
}

SIGMAPACK_FUNCTION uvec4 impl_wide_square(uvec3 v) {
    uvec3 low = v * v;
    uvec3 high = impl_high_product(v, v);
    uvec4 two = impl_wide_sum(uvec4{low.x, high.x, 0u, 0u}, uvec4{low.y, high.y, 0u, 0u});
    return impl_wide_sum(two, uvec4{low.z, high.z, 0u, 0u});
}

SIGMAPACK_FUNCTION uvec2 impl_long_product(unsigned a, unsigned b) {
    return uvec2{a * b, impl_high_product(wgsl::splat<3>(a), wgsl::splat<3>(b)).x};
}

SIGMAPACK_FUNCTION float impl_wide_float(uvec4 n) {
    return wgsl::dot(wgsl::to_float(n), vec4{1.0f, 4294967300.0f, 1.8446744e19f, 7.9228163e28f});
}

SIGMAPACK_FUNCTION uvec4 impl_wide_product(uvec2 a, uvec2 b) {
    uvec4 outer = wgsl::join<uvec4>(impl_long_product(a.x, b.x), impl_long_product(a.y, b.y));
    uvec4 partial = impl_wide_sum(outer, wgsl::join<uvec4>(0u, impl_long_product(a.x, b.y), 0u));
    return impl_wide_sum(partial, wgsl::join<uvec4>(0u, impl_long_product(a.y, b.x), 0u));
}

SIGMAPACK_FUNCTION float impl_wide_difference(uvec4 a, uvec4 b) {
    uvec4 less_one = impl_wide_sum(a, ~b);
    bool is_above = less_one.w < 0x80000000u;
    float size = impl_wide_float(is_above ? less_one : ~less_one);
    return is_above ? (size + 1.0f) : (-size);
}

SIGMAPACK_FUNCTION float impl_wide_excess(uvec4 goal, unsigned n, uvec4 square) {
    uvec2 squared = impl_long_product(n, n);
    uvec2 top = impl_long_product(squared.x, square.z) + uvec2{0u, squared.y * square.z};
    return impl_wide_difference(goal, impl_wide_sum(impl_wide_product(squared, wgsl::pick<0, 1>(square)), wgsl::join<uvec4>(0u, 0u, top)));
}

SIGMAPACK_FUNCTION unsigned impl_wide_component(unsigned component, unsigned pace, uvec4 square, bool nearest) {
    unsigned size = 0u;
    uvec2 scaled = impl_long_product(component, pace);
    float unit = wgsl::inverse_sqrt(wgsl::maximum(impl_wide_float(square), 1.0f));
    float estimate = impl_wide_float(wgsl::join<uvec4>(scaled, 0u, 0u)) * unit;
    unsigned rough = wgsl::to_unsigned(estimate);
    uvec4 goal = impl_wide_product(scaled, scaled);
    float correction = (impl_wide_excess(goal, rough, square) * (unit * unit)) / wgsl::maximum(estimate + wgsl::to_float(rough), 1e-20f);
    if (nearest) {
        unsigned below = wgsl::minimum(rough + wgsl::bitcast<unsigned>(wgsl::to_int(wgsl::floor(correction))), 0x7fffffffu);
        uvec4 fourfold = (goal << wgsl::splat<4>(2u)) | (wgsl::join<uvec4>(0u, wgsl::pick<0, 1, 2>(goal)) >> wgsl::splat<4>(30u));
        size = below + wgsl::to_unsigned(impl_wide_excess(fourfold, (2u * below) + 1u, square) > 0.0f);
    } else {
        unsigned closest = rough + wgsl::bitcast<unsigned>(wgsl::to_int(wgsl::floor(correction + 0.5f)));
        size = closest - wgsl::to_unsigned(impl_wide_excess(goal, closest, square) < 0.0f);
    }
    return size;
}

SIGMAPACK_FUNCTION uvec3 impl_wide_sizes(uvec3 v, unsigned pace, bool nearest) {
    uvec4 square = impl_wide_square(v);
    return uvec3{impl_wide_component(v.x, pace, square, nearest), impl_wide_component(v.y, pace, square, nearest), impl_wide_component(v.z, pace, square, nearest)};
}

SIGMAPACK_FUNCTION unsigned impl_size(int n) {
    return (n < 0) ? (0u - wgsl::bitcast<unsigned>(n)) : wgsl::bitcast<unsigned>(n);
}

SIGMAPACK_FUNCTION uvec3 impl_sizes(ivec3 v) {
    return uvec3{impl_size(v.x), impl_size(v.y), impl_size(v.z)};
}

SIGMAPACK_FUNCTION int impl_signed(unsigned size, bool is_negative) {
    return wgsl::bitcast<int>(is_negative ? (0u - wgsl::minimum(size, 0x80000000u)) : wgsl::minimum(size, 0x7fffffffu));
}

SIGMAPACK_FUNCTION ivec3 impl_normalize_wide(ivec3 v, int speed, bool nearest) {
    uvec3 sizes = impl_wide_sizes(impl_sizes(v), impl_size(speed), nearest);
    return ivec3{impl_signed(sizes.x, (v.x ^ speed) < 0), impl_signed(sizes.y, (v.y ^ speed) < 0), impl_signed(sizes.z, (v.z ^ speed) < 0)};
}

SIGMAPACK_FUNCTION ivec3 impl_normalize_any(ivec3 v, int speed, bool nearest) {
    ivec3 result = wgsl::splat<3>(0);
    if (impl_are_short(wgsl::join<ivec4>(v, speed))) {
        result = impl_normalize(v, speed, nearest);
    } else {
        result = impl_normalize_wide(v, speed, nearest);
    }
    return result;
}

/// Each component correctly rounded. The result may be a little longer than the speed.
/// Where v and the speed all fit 16 bits, so does the result: +32768 saturates to 32767. That is the
/// fast case, and any other is normalize32_nearest.
SIGMAPACK_FUNCTION ivec3 normalize_nearest(ivec3 v, int speed) {
    return impl_normalize_any(v, speed, true);
}

/// Each component rounded toward zero, so that the result is never longer than the speed.
SIGMAPACK_FUNCTION ivec3 normalize_truncate(ivec3 v, int speed) {
    return impl_normalize_any(v, speed, false);
}

/// normalize_nearest in two dimensions.
SIGMAPACK_FUNCTION ivec2 normalize_nearest(ivec2 v, int speed) {
    return wgsl::pick<0, 1>(impl_normalize_any(wgsl::join<ivec3>(v, 0), speed, true));
}

/// normalize_truncate in two dimensions.
SIGMAPACK_FUNCTION ivec2 normalize_truncate(ivec2 v, int speed) {
    return wgsl::pick<0, 1>(impl_normalize_any(wgsl::join<ivec3>(v, 0), speed, false));
}

/// normalize_nearest for any 32-bit numbers, such as Q16.16. +2^31 saturates.
SIGMAPACK_FUNCTION ivec3 normalize32_nearest(ivec3 v, int speed) {
    return impl_normalize_wide(v, speed, true);
}

/// normalize_truncate for any 32-bit numbers. +2^31 saturates.
SIGMAPACK_FUNCTION ivec3 normalize32_truncate(ivec3 v, int speed) {
    return impl_normalize_wide(v, speed, false);
}

/// normalize32_nearest in two dimensions.
SIGMAPACK_FUNCTION ivec2 normalize32_nearest(ivec2 v, int speed) {
    return wgsl::pick<0, 1>(impl_normalize_wide(wgsl::join<ivec3>(v, 0), speed, true));
}

/// normalize32_truncate in two dimensions.
SIGMAPACK_FUNCTION ivec2 normalize32_truncate(ivec2 v, int speed) {
    return wgsl::pick<0, 1>(impl_normalize_wide(wgsl::join<ivec3>(v, 0), speed, false));
}

/// The length of any vector, correctly rounded. It is unsigned, so that it always fits.
SIGMAPACK_FUNCTION unsigned length(ivec3 v) {
    uvec4 square = impl_wide_square(impl_sizes(v));
    float estimate = impl_wide_float(square) * wgsl::inverse_sqrt(wgsl::maximum(impl_wide_float(square), 1.0f));
    unsigned rough = wgsl::to_unsigned(estimate);
    float excess = impl_wide_difference(square, wgsl::join<uvec4>(impl_long_product(rough, rough), 0u, 0u));
    unsigned below = rough + wgsl::bitcast<unsigned>(wgsl::to_int(wgsl::floor(excess / wgsl::maximum(estimate + wgsl::to_float(rough), 1.0f))));
    return below + wgsl::to_unsigned(impl_wide_difference(square, wgsl::join<uvec4>(impl_long_product(below, below + 1u), 0u, 0u)) > 0.0f);
}

/// length in two dimensions.
SIGMAPACK_FUNCTION unsigned length(ivec2 v) {
    return sigmapack::length(wgsl::join<ivec3>(v, 0));
}

SIGMAPACK_FUNCTION int impl_floor_log(int n) {
    return wgsl::subtract(wgsl::bitcast<int>(wgsl::to_float(n | 1)) >> 23u, 127);
}

SIGMAPACK_FUNCTION int impl_sgdk_integer_log(int n) {
    return wgsl::add(impl_floor_log(n & 65535), (n > 65535) ? 16 : 0);
}

SIGMAPACK_FUNCTION int impl_sgdk_log(int i) {
    int power = 0;
    unsigned mantissa = 0u;
    int bit = 0;
    bool holds = false;
    power = impl_floor_log(i);
    mantissa = wgsl::shift_left(wgsl::to_unsigned(i), wgsl::to_unsigned(wgsl::subtract(31, power)));
    while (true) {
        if (!(bit < 6)) {
            break;
        }
        unsigned square = impl_high_product(wgsl::splat<3>(mantissa), wgsl::splat<3>(mantissa)).x;
        unsigned carry = square >> 31u;
        power = wgsl::add(wgsl::multiply(2, power), wgsl::to_int(carry));
        mantissa = wgsl::shift_left(square, 1u - carry);
        bit = wgsl::add(bit, 1);
    }
    if (i < 64) {
        holds = (i & wgsl::subtract(i, 1)) != 0;
    } else {
        holds = false;
    }
    return (i == 0) ? 0 : wgsl::add(wgsl::subtract(power, 384), wgsl::to_int(holds));
}

SIGMAPACK_FUNCTION ivec2 impl_wrap(ivec2 n) {
    return ((n + wgsl::splat<2>(32768)) & wgsl::splat<2>(65535)) - wgsl::splat<2>(32768);
}

SIGMAPACK_FUNCTION ivec2 impl_sgdk_power(ivec2 t) {
    uvec2 fraction = wgsl::splat<2>(6u);
    ivec2 linear = (44 * t) >> fraction;
    ivec2 square = impl_wrap((linear * linear) >> fraction);
    ivec2 cube = impl_wrap((square * linear) >> fraction);
    return impl_wrap(((wgsl::splat<2>(64) + linear) + (square >> wgsl::splat<2>(1u))) + ((10 * cube) >> fraction));
}

/// The log-space routine on SGDK's fix16, bit for bit as on a Mega Drive. It is far from exact,
/// and often has the wrong sign: use it only to reproduce a game. Off the axes, where the original
/// is undefined, a component of -32768 has size 32768 and a negative speed negates the result.
SIGMAPACK_FUNCTION ivec2 normalize_sgdk(ivec2 v, int speed) {
    bool holds = false;
    ivec2 size = v * wgsl::sign(v);
    int pace = wgsl::multiply(speed, wgsl::sign(speed));
    ivec2 halves = size >> wgsl::splat<2>(1u);
    int sum = wgsl::add(wgsl::multiply(halves.x, halves.x), wgsl::multiply(halves.y, halves.y));
    int log_sum = (sum <= 523264) ? impl_sgdk_log(sum >> 4u) : wgsl::multiply(64, impl_sgdk_integer_log(wgsl::add(sum, 511) >> 10u));
    int shared_log = wgsl::subtract(impl_sgdk_log(pace), log_sum >> 1u);
    ivec2 logs = wgsl::splat<2>(shared_log) + ivec2{impl_sgdk_log(size.x), impl_sgdk_log(size.y)};
    ivec2 off_axis = wgsl::minimum(impl_sgdk_power(logs), wgsl::splat<2>(pace)) * ((speed < 0) ? (-1) : 1);
    if (!(v.x == 0)) {
        holds = v.y == 0;
    } else {
        holds = true;
    }
    return impl_wrap((holds ? wgsl::splat<2>(speed) : off_axis) * wgsl::sign(v));
}

/// The two 16-bit integers in a word, low half first: how [i16; 2] lies in a buffer.
SIGMAPACK_FUNCTION ivec2 fixed_unpack(unsigned word) {
    return wgsl::bitcast<int>(uvec2{word << 16u, word}) >> wgsl::splat<2>(16u);
}

/// The inverse of fixed_unpack.
SIGMAPACK_FUNCTION unsigned fixed_pack(ivec2 pair) {
    uvec2 halves = wgsl::bitcast<unsigned>(pair);
    return (halves.x & 0xffffu) | (halves.y << 16u);
}

SIGMAPACK_FUNCTION uvec3 impl_distances(ivec3 a, ivec3 b) {
    return wgsl::bitcast<unsigned>(wgsl::maximum(a, b)) - wgsl::bitcast<unsigned>(wgsl::minimum(a, b));
}

/// Whether a position is no farther from the centre than the radius, exactly, for any 32-bit numbers.
SIGMAPACK_FUNCTION bool is_within(ivec3 position, ivec3 centre, int radius) {
    bool holds = false;
    uvec4 reach = wgsl::join<uvec4>(impl_long_product(wgsl::bitcast<unsigned>(radius), wgsl::bitcast<unsigned>(radius)), 0u, 0u);
    float excess = impl_wide_difference(impl_wide_square(impl_distances(position, centre)), reach);
    if (0 <= radius) {
        holds = excess <= 0.0f;
    } else {
        holds = false;
    }
    return holds;
}

SIGMAPACK_FUNCTION int impl_advance(int start, unsigned size, bool is_downward) {
    unsigned biased = wgsl::bitcast<unsigned>(start) ^ 0x80000000u;
    return wgsl::bitcast<int>((is_downward ? (biased - wgsl::minimum(size, biased)) : (biased + wgsl::minimum(size, ~biased))) ^ 0x80000000u);
}

/// move_toward for 32-bit numbers, such as Q16.16.
SIGMAPACK_FUNCTION ivec3 move_toward32(ivec3 position, ivec3 goal, int speed) {
    uvec3 steps = wgsl::splat<3>(0u);
    bool holds = false;
    uvec3 distances = impl_distances(position, goal);
    unsigned pace = impl_size(speed);
    steps = distances;
    if ((((distances.x | distances.y) | distances.z) | pace) < 0x8000u) {
        uvec3 squares = distances * distances;
        uvec3 rounded = wgsl::to_unsigned(impl_normalize(wgsl::to_int(distances), wgsl::to_int(pace), true));
        if (!(speed < 0)) {
            holds = (pace * pace) < ((squares.x + squares.y) + squares.z);
        } else {
            holds = true;
        }
        steps = holds ? rounded : distances;
    } else {
        if (!sigmapack::is_within(position, goal, speed)) {
            steps = impl_wide_sizes(distances, pace, true);
        }
    }
    return ivec3{impl_advance(position.x, steps.x, (goal.x < position.x) != (speed < 0)), impl_advance(position.y, steps.y, (goal.y < position.y) != (speed < 0)), impl_advance(position.z, steps.z, (goal.z < position.z) != (speed < 0))};
}

/// Moves a position toward a goal. It lands exactly on one that is no farther than the speed, and otherwise
/// adds the correctly rounded step, however far apart they are. A negative speed flees, and saturates: at 16
/// bits if every number fits those.
SIGMAPACK_FUNCTION ivec3 move_toward(ivec3 position, ivec3 goal, int speed) {
    bool holds = false;
    ivec3 moved = sigmapack::move_toward32(position, goal, speed);
    if (impl_are_short(wgsl::join<ivec4>(position, speed))) {
        holds = impl_are_short(wgsl::join<ivec4>(goal, 0));
    } else {
        holds = false;
    }
    bool are_short = holds;
    return are_short ? wgsl::clamp(moved, wgsl::splat<3>(-32768), wgsl::splat<3>(32767)) : moved;
}

/// move_toward in two dimensions.
SIGMAPACK_FUNCTION ivec2 move_toward(ivec2 position, ivec2 goal, int speed) {
    return wgsl::pick<0, 1>(sigmapack::move_toward(wgsl::join<ivec3>(position, 0), wgsl::join<ivec3>(goal, 0), speed));
}

/// move_toward32 in two dimensions.
SIGMAPACK_FUNCTION ivec2 move_toward32(ivec2 position, ivec2 goal, int speed) {
    return wgsl::pick<0, 1>(sigmapack::move_toward32(wgsl::join<ivec3>(position, 0), wgsl::join<ivec3>(goal, 0), speed));
}

/// is_within in two dimensions.
SIGMAPACK_FUNCTION bool is_within(ivec2 position, ivec2 centre, int radius) {
    return sigmapack::is_within(wgsl::join<ivec3>(position, 0), wgsl::join<ivec3>(centre, 0), radius);
}

/// v itself if it is no longer than the limit, and otherwise v at that length, rounded toward zero. So the
/// result is never longer. It takes any 32-bit numbers, and a negative limit counts as zero.
SIGMAPACK_FUNCTION ivec3 clamp_length(ivec3 v, int limit) {
    ivec3 result = wgsl::splat<3>(0);
    result = v;
    if (!sigmapack::is_within(v, wgsl::splat<3>(0), limit)) {
        result = sigmapack::normalize_truncate(v, wgsl::maximum(limit, 0));
    }
    return result;
}

/// clamp_length in two dimensions.
SIGMAPACK_FUNCTION ivec2 clamp_length(ivec2 v, int limit) {
    return wgsl::pick<0, 1>(sigmapack::clamp_length(wgsl::join<ivec3>(v, 0), limit));
}

/// The product of two numbers that have frac_bits after the point. It rounds to nearest, ties to even,
/// and saturates at 32 bits.
SIGMAPACK_FUNCTION int fixed_multiply32(int a, int b, unsigned frac_bits) {
    uvec2 halves = wgsl::splat<2>(0u);
    unsigned rest = 0u;
    uvec2 product = impl_long_product(impl_size(a), impl_size(b));
    unsigned shift = wgsl::minimum(frac_bits, 63u);
    halves = uvec2{product.x << 1u, (product.y << 1u) | (product.x >> 31u)};
    if (shift >= 32u) {
        rest = halves.x;
        halves = uvec2{halves.y, 0u};
    }
    uvec2 dropped = (halves << wgsl::splat<2>(1u)) << wgsl::splat<2>(31u - (shift & 31u));
    halves = (halves >> wgsl::splat<2>(shift & 31u)) | uvec2{dropped.y, 0u};
    unsigned rounded = (halves.x >> 1u) + (halves.x & wgsl::to_unsigned(((rest | dropped.x) | (halves.x & 2u)) != 0u));
    return impl_signed((halves.y != 0u) ? 0x80000000u : rounded, (a ^ b) < 0);
}

/// The quotient of two numbers that have frac_bits after the point. It rounds to nearest, ties to even,
/// and saturates at 32 bits. So does a division by zero, but 0 / 0 is 0.
SIGMAPACK_FUNCTION int fixed_divide32(int a, int b, unsigned frac_bits) {
    unsigned whole = 0u;
    unsigned rest = 0u;
    unsigned place = 0u;
    bool holds = false;
    unsigned divisor = wgsl::maximum(impl_size(b), 1u);
    whole = wgsl::divide(impl_size(a), divisor);
    rest = impl_size(a) - (whole * divisor);
    while (true) {
        if (!(place < wgsl::minimum(frac_bits, 63u))) {
            break;
        }
        unsigned digit = wgsl::to_unsigned((2u * rest) >= divisor);
        rest = (2u * rest) - (digit * divisor);
        whole = (whole >= 0x40000000u) ? 0x80000000u : ((2u * whole) + digit);
        place = place + 1u;
    }
    unsigned rounded = whole + wgsl::to_unsigned(((2u * rest) + (whole & 1u)) > divisor);
    if (b == 0) {
        holds = a != 0;
    } else {
        holds = false;
    }
    return impl_signed(holds ? 0x80000000u : rounded, (a ^ b) < 0);
}

/// fixed_multiply32, saturated at 16 bits.
SIGMAPACK_FUNCTION int fixed_multiply16(int a, int b, unsigned frac_bits) {
    return wgsl::clamp(sigmapack::fixed_multiply32(a, b, frac_bits), -32768, 32767);
}

/// fixed_divide32, saturated at 16 bits.
SIGMAPACK_FUNCTION int fixed_divide16(int a, int b, unsigned frac_bits) {
    return wgsl::clamp(sigmapack::fixed_divide32(a, b, frac_bits), -32768, 32767);
}

/// fixed_multiply16 on each component.
SIGMAPACK_FUNCTION ivec2 multiply16(ivec2 a, ivec2 b, unsigned frac_bits) {
    return ivec2{sigmapack::fixed_multiply16(a.x, b.x, frac_bits), sigmapack::fixed_multiply16(a.y, b.y, frac_bits)};
}

/// fixed_multiply16 on each component.
SIGMAPACK_FUNCTION ivec3 multiply16(ivec3 a, ivec3 b, unsigned frac_bits) {
    return wgsl::join<ivec3>(sigmapack::multiply16(wgsl::pick<0, 1>(a), wgsl::pick<0, 1>(b), frac_bits), sigmapack::fixed_multiply16(a.z, b.z, frac_bits));
}

/// fixed_multiply32 on each component.
SIGMAPACK_FUNCTION ivec2 multiply32(ivec2 a, ivec2 b, unsigned frac_bits) {
    return ivec2{sigmapack::fixed_multiply32(a.x, b.x, frac_bits), sigmapack::fixed_multiply32(a.y, b.y, frac_bits)};
}

/// fixed_multiply32 on each component.
SIGMAPACK_FUNCTION ivec3 multiply32(ivec3 a, ivec3 b, unsigned frac_bits) {
    return wgsl::join<ivec3>(sigmapack::multiply32(wgsl::pick<0, 1>(a), wgsl::pick<0, 1>(b), frac_bits), sigmapack::fixed_multiply32(a.z, b.z, frac_bits));
}

/// fixed_divide16 on each component.
SIGMAPACK_FUNCTION ivec2 divide16(ivec2 a, ivec2 b, unsigned frac_bits) {
    return ivec2{sigmapack::fixed_divide16(a.x, b.x, frac_bits), sigmapack::fixed_divide16(a.y, b.y, frac_bits)};
}

/// fixed_divide16 on each component.
SIGMAPACK_FUNCTION ivec3 divide16(ivec3 a, ivec3 b, unsigned frac_bits) {
    return wgsl::join<ivec3>(sigmapack::divide16(wgsl::pick<0, 1>(a), wgsl::pick<0, 1>(b), frac_bits), sigmapack::fixed_divide16(a.z, b.z, frac_bits));
}

/// fixed_divide32 on each component.
SIGMAPACK_FUNCTION ivec2 divide32(ivec2 a, ivec2 b, unsigned frac_bits) {
    return ivec2{sigmapack::fixed_divide32(a.x, b.x, frac_bits), sigmapack::fixed_divide32(a.y, b.y, frac_bits)};
}

/// fixed_divide32 on each component.
SIGMAPACK_FUNCTION ivec3 divide32(ivec3 a, ivec3 b, unsigned frac_bits) {
    return wgsl::join<ivec3>(sigmapack::divide32(wgsl::pick<0, 1>(a), wgsl::pick<0, 1>(b), frac_bits), sigmapack::fixed_divide32(a.z, b.z, frac_bits));
}

} // namespace sigmapack

#endif
