// kernels ID PARAMETER PARAMETER: the kernel with that id, by the header's public functions, from
// standard input to standard output. It exits with 3 if the header has no such function.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <tuple>

#include "sigmapack.hpp"
#include "sigmapack.hpp"

namespace sp = sigmapack;

static std::string id;
static unsigned parameters[2];

static float parameter(int at) {
    float value;
    std::memcpy(&value, &parameters[at], sizeof value);
    return value;
}

// Every type is as tightly packed as the kernel's ports are.
template <class Output, class... Inputs> static void offer(const std::string& name, Output (*function)(Inputs...)) {
    if (name != id) return;
    std::tuple<Inputs...> item;
    const auto read = [](auto&... inputs) { return (std::fread(&inputs, sizeof inputs, 1, stdin) && ...); };
    while (std::apply(read, item)) {
        const Output output = std::apply(function, item);
        std::fwrite(&output, sizeof output, 1, stdout);
    }
    std::exit(0);
}

#define OFFER(name, inputs, result) offer(name, +[] inputs { return result; })

template <int N> static sp::vec<float, N> sizes(sp::vec<float, N> s) {
    s[N - 1] = fabsf(s[N - 1]);
    return s;
}

template <int N> static void matrices() {
    using M = sp::mat<N>;
    using Values = sp::vec<float, N>;
    using Svd = decltype(sp::svd(M{}));
    using Eigen = decltype(sp::eigh(M{}));
    const std::string mat = "/mat" + std::to_string(N), exact = mat + "/reproducible";
    OFFER("svd" + mat + "/direct", (M a), sp::svd(a));
    OFFER("svd-non-negative" + mat + "/direct", (M a), sp::non_negative(sp::svd(a)));
    OFFER("singular-values" + mat, (M a), sp::singular_values(a));
    OFFER("singular-values-non-negative" + mat, (M a), sizes(sp::singular_values(a)));
    OFFER("polar" + mat, (M a), sp::polar(a));
    OFFER("polar-non-negative" + mat, (M a), sp::polar_non_negative(a));
    OFFER("closest-rotation" + mat, (M a), sp::closest_rotation(a));
    OFFER("closest-rotation-near" + mat, (M a, M previous), sp::closest_rotation_near(a, previous));
    OFFER("closest-quat" + mat, (M a), sp::closest_quat(a));
    OFFER("closest-quat-near" + mat, (M a, sp::vec4 previous), sp::closest_quat_near(a, previous));
    OFFER("eigh" + mat, (M a), sp::eigh(a));
    OFFER("eigvalsh" + mat, (M a), sp::eigvalsh(a));
    OFFER("pinv" + mat, (M a), sp::pinv(a, parameter(0)));
    OFFER("det" + mat, (M a), sp::det(a));
    OFFER("inv" + mat, (M a), sp::inv(a));
    OFFER("sqrtm" + mat, (M a), sp::sqrtm(a));
    OFFER("inv-sqrtm" + mat, (M a), sp::inv_sqrtm(a));
    OFFER("logm" + mat, (M a), sp::logm(a));
    OFFER("expm" + mat, (M a), sp::expm(a));
    OFFER("clamp" + mat, (M a), sp::clamp(a, parameter(0), parameter(1)));
    OFFER("ellipsoid" + mat, (M a), sp::ellipsoid(a));
    OFFER("from-ellipsoid" + mat, (Values scale, sp::vec4 q), sp::from_ellipsoid(scale, q));
    OFFER("clamp-singular-values" + mat, (M a), sp::clamp_singular_values(a, parameter(0), parameter(1)));
    OFFER("clamp-singular-values-derivative" + mat, (M a, M d), sp::clamp_singular_values_derivative(a, d, parameter(0), parameter(1)));
    OFFER("map-singular-values-derivative" + mat, (Svd svd, Values f, M jacobian, M d), sp::map_singular_values_derivative(svd, f, jacobian, d));
    OFFER("log-strain" + mat, (M a), sp::log_strain(a));
    OFFER("log-strain-of-displacement" + mat, (M a), sp::log_strain_of_displacement(a));
    OFFER("sqrtm-derivative" + mat, (M a, M d), sp::sqrtm_derivative(a, d));
    OFFER("inv-sqrtm-derivative" + mat, (M a, M d), sp::inv_sqrtm_derivative(a, d));
    OFFER("logm-derivative" + mat, (M a, M d), sp::logm_derivative(a, d));
    OFFER("expm-derivative" + mat, (M a, M d), sp::expm_derivative(a, d));
    OFFER("clamp-derivative" + mat, (M a, M d), sp::clamp_derivative(a, d, parameter(0), parameter(1)));
    OFFER("log-strain-derivative" + mat, (M a, M d), sp::log_strain_derivative(a, d));
    OFFER("log-strain-gradient" + mat, (M a, M by), sp::log_strain_gradient(a, by));
    OFFER("rotation-derivative" + mat, (M a, M d), sp::rotation_derivative(a, d));
    OFFER("polar-derivative" + mat, (M a, M d), sp::polar_derivative(a, d));
    OFFER("polar-derivative-non-negative" + mat, (M a, M d), sp::polar_derivative_non_negative(a, d));
    OFFER("polar-gradient" + mat, (M a, M r, M p), sp::polar_gradient(a, r, p));
    OFFER("polar-gradient-non-negative" + mat, (M a, M r, M p), sp::polar_gradient_non_negative(a, r, p));
    OFFER("svd-derivative" + mat, (Svd f, M d), sp::svd_derivative(f, d));
    OFFER("svd-gradient" + mat, (Svd f, Svd by), sp::svd_gradient(f, by));
    OFFER("eigh-derivative" + mat, (Eigen f, M d), sp::eigh_derivative(f, d));
    OFFER("eigh-gradient" + mat, (Eigen f, Eigen by), sp::eigh_gradient(f, by));
    OFFER("svd" + exact, (M a), sp::svd_reproducible(a, 0));
    OFFER("svd-non-negative" + exact, (M a), sp::svd_non_negative_reproducible(a, 0));
    OFFER("polar" + exact, (M a), sp::polar_reproducible(a, 0));
    OFFER("polar-non-negative" + exact, (M a), sp::polar_non_negative_reproducible(a, 0));
    OFFER("closest-rotation" + exact, (M a), sp::closest_rotation_reproducible(a, 0));
    OFFER("closest-quat" + exact, (M a), sp::closest_quat_reproducible(a, 0));
    OFFER("eigh" + exact, (M a), sp::eigh_reproducible(a, 0));
    OFFER("pinv" + exact, (M a), sp::pinv_reproducible(a, parameter(0), 0));
}

using Texel = sp::vec<unsigned char, 4>;
static unsigned format, rounding;

static Texel texel_of(sp::uvec2 codes) {
    const auto bytes = sp::codes_to_bytes(codes);
    Texel texel;
    for (int i = 0; i < 4; i++) texel[i] = static_cast<unsigned char>(bytes[i]);
    return texel;
}

static Texel pack(sp::vec2 pair) {
    return texel_of({sp::encode(pair.x, format, rounding), sp::encode(pair.y, format, rounding)});
}

static Texel pack_stochastic(sp::vec2 pair) {
    static unsigned index = parameters[1];
    const auto noise = sp::noise(parameters[0], index++);
    return texel_of({sp::encode_stochastic(pair.x, format, noise.x), sp::encode_stochastic(pair.y, format, noise.y)});
}

static sp::vec2 unpack(Texel texel) {
    const auto codes = sp::bytes_to_codes({texel.x, texel.y, texel.z, texel.w});
    return {sp::decode(codes.x, format), sp::decode(codes.y, format)};
}

static void codecs() {
    const std::map<std::string, unsigned> formats = {
        {"e4m11", sp::e4m11_format},     {"f16", sp::f16_format}, {"bf16", sp::bf16_format},
        {"unorm16", sp::unorm16_format}, {"u16", sp::u16_format}, {"snorm16", sp::snorm16_format},
    };
    for (const auto& [name, number] : formats) {
        format = number;
        rounding = sp::round_nearest;
        offer("pack/" + name + "/nearest", pack);
        rounding = sp::round_truncate;
        offer("pack/" + name + "/truncate", pack);
        offer("pack/" + name + "/stochastic", pack_stochastic);
        offer("unpack/" + name, unpack);
    }
    OFFER("pack-direction/oct8", (sp::vec3 v), static_cast<unsigned short>(sp::oct8_encode(v)));
    OFFER("unpack-direction/oct8", (unsigned short code), sp::oct8_decode(code));
    offer("pack-direction/oct16", sp::oct16_encode);
    offer("unpack-direction/oct16", sp::oct16_decode);
    offer("pack-direction/quat10", sp::quat10_encode);
    offer("unpack-direction/quat10", sp::quat10_decode);
    offer("pack-direction/quat16", sp::quat16_encode);
    offer("unpack-direction/quat16", sp::quat16_decode);
}

template <class To, class From, int N> static sp::vec<To, N> as(sp::vec<From, N> from) {
    sp::vec<To, N> to;
    for (int i = 0; i < N; i++) to[i] = static_cast<To>(from[i]);
    return to;
}

template <int N> static void vectors() {
    using Short = sp::vec<short, N>;
    using Long = sp::vec<int, N>;
    const std::string vec = "/vec" + std::to_string(N);
    OFFER("normalize" + vec + "/nearest/speeds", (Short v, short s), as<short>(sp::normalize_nearest(as<int>(v), s)));
    OFFER("normalize" + vec + "/truncate/speeds", (Short v, short s), as<short>(sp::normalize_truncate(as<int>(v), s)));
    OFFER("normalize32" + vec + "/nearest/speeds", (Long v, int s), sp::normalize32_nearest(v, s));
    OFFER("normalize32" + vec + "/truncate/speeds", (Long v, int s), sp::normalize32_truncate(v, s));
    OFFER("move-toward" + vec + "/speeds", (Short p, Short t, short s), as<short>(sp::move_toward(as<int>(p), as<int>(t), s)));
    OFFER("move-toward32" + vec + "/speeds", (Long p, Long t, int s), sp::move_toward32(p, t, s));
    OFFER("length32" + vec, (Long v), sp::length(v));
}

int main(int, char** arguments) {
    id = arguments[1];
    for (int at : {0, 1}) parameters[at] = static_cast<unsigned>(std::strtoul(arguments[2 + at], nullptr, 10));
    matrices<2>();
    matrices<3>();
    OFFER("svd/mat3/jacobi", (sp::mat3 a), sp::svd_jacobi(a, parameters[0], 0));
    OFFER("decompose/mat3/3x3", (sp::mat3 a), sp::decompose(a));
    OFFER("decompose/mat3/4x4", (sp::mat4 a), sp::decompose(a));
    codecs();
    vectors<2>();
    vectors<3>();
    OFFER("normalize/vec2/sgdk/speeds", (sp::vec<short, 2> v, short s), as<short>(sp::normalize_sgdk(as<int>(v), s)));
    return 3;
}
