// A second translation unit, which includes the header among other people's. Its checks run before main.

#include <Eigen/Core>
#include <cstdlib>
#include <glm/mat3x3.hpp>
#include <type_traits>

// As windows.h has them.
#define min(a, b) not_this
#define max(a, b) not_this
#define near
#define far
#define small char
#include "sigmapack.hpp"

static_assert(sizeof(sigmapack::mat3) == 36 && sizeof(sigmapack::vec3) == 12);
static_assert(std::is_trivially_copyable_v<sigmapack::Mat3Svd> && std::is_standard_layout_v<sigmapack::mat3>);

static bool is_a_quarter_turn_about_z(const void* columns) {
    sigmapack::mat3 a;
    memcpy(&a, columns, sizeof a);
    const sigmapack::vec4 q = sigmapack::closest_quat(a);
    return fabsf(q.z - 0.70710678f) + fabsf(q.w - 0.70710678f) < 1e-6f;
}

static bool samples_an_image() {
    const unsigned char texels[] = {0, 10, 0, 20, 0, 30, 1, 0};
    const sigmapack::Raster raster = {{1, 1}, {0.5f, 2}, {65536, 65536}, sigmapack::rgba_image};
    const sigmapack::vec2 value = sigmapack::raster_sample({texels, 2, 1}, {0.5f, 0.5f}, raster).value;
    return value.x == 11 && value.y == 277;
}

static const struct Checks {
    Checks() {
        Eigen::Matrix3f rows;
        rows << 0, -3, 0, 2, 0, 0, 0, 0, 1;
        const glm::mat3 columns(0, 2, 0, -3, 0, 0, 0, 0, 1);
        if (!is_a_quarter_turn_about_z(rows.data()) || !is_a_quarter_turn_about_z(&columns) || !samples_an_image()) std::abort();
    }
} checks;
