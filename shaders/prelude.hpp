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
