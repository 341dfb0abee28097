// The typed calls on glm's and Eigen's data, judged by Eigen.

#include <cstdio>
#include <cstdlib>
#include <vector>

#include <Eigen/Geometry>
#define GLM_FORCE_ALIGNED_GENTYPES
#define GLM_FORCE_INTRINSICS
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_aligned.hpp>

#include "sigmapack.h"
#include "sigmapack.hpp"

#define CHECK(...) ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n%s\n", __LINE__, #__VA_ARGS__, sigmapack_error()), std::exit(1)))

using namespace Eigen;
namespace batch = sigmapack::batch;
using std::vector;

/// Enough for several threads, and ragged.
const size_t COUNT = 50'001;

template <class M> Matrix3f corner(const M& m) {
    return Matrix3f::NullaryExpr([&](Index row, Index column) { return m[int(column)][int(row)]; });
}

void decomposes_eigens_doubles_in_either_order() {
    using Rows = Matrix<double, 3, 3, RowMajor>;
    vector<Rows> a(COUNT), vt(COUNT);
    vector<Matrix3d> u(COUNT), inverse(COUNT);
    Matrix3Xd s(3, COUNT);
    for (auto& it : a) it.setRandom();
    CHECK(batch::svd(a, u, s, vt) && batch::pinv(a, inverse));
    for (size_t i = 0; i < COUNT; i += 97) {
        CHECK((u[i] * s.col(Index(i)).asDiagonal() * vt[i] - a[i]).norm() < 1e-14 && (a[i] * inverse[i]).isIdentity(1e-9));
    }
    vector<Matrix2d> flat = {(Matrix2d() << 2, 1, 1, 2).finished()};
    vector<Vector2d> w(1);
    CHECK(batch::eigh(flat, w, flat) && w[0].isApprox(Vector2d(1, 3)) && flat[0].isUnitary());
}

void works_in_the_fields_of_glms_structs() {
    struct Particle { int id; glm::mat4 world; glm::aligned_mat3 stretch; glm::quat turn; float mass; };
    vector<Particle> all(COUNT), before;
    for (auto& it : all) it.id = std::rand(), it.mass = 2, Map<Matrix4f>(&it.world[0][0]).setRandom();
    before = all;
    vector<sigmapack::mat3> alone(COUNT);
    const auto world = batch::field(all, &Particle::world);
    CHECK(batch::closest_quat(world, batch::field(all, &Particle::turn)));
    batch::threads = 1;
    CHECK(batch::closest_rotation(world, alone));
    batch::threads = 0;
    CHECK(batch::polar(world, world, batch::field(all, &Particle::stretch)));
    for (size_t i = 0; i < COUNT; i += 97) {
        const auto &now = all[i], &then = before[i];
        CHECK((corner(now.world) * corner(now.stretch)).isApprox(corner(then.world), 1e-5f));
        CHECK(corner(glm::mat3_cast(now.turn)).isApprox(corner(alone[i]), 1e-5f));
        CHECK(now.id == then.id && now.mass == 2 && now.world[3] == then.world[3] && now.world[1][3] == then.world[1][3]);
    }
}

void decomposes_and_fits_one_motion() {
    const Affine3d motion = Translation3d(1, 2, 3) * AngleAxisd(0.7, Vector3d(0.6, 0, 0.8));
    vector<Vector3d> move(1), scale(1);
    vector<Quaterniond> turn(1);
    double shear = 1;
    CHECK(batch::decompose(batch::items(&motion.matrix(), 1), move, turn, scale, batch::items(&shear, 1)));
    CHECK(move[0].isApprox(Vector3d(1, 2, 3)) && turn[0].toRotationMatrix().isApprox(motion.linear()) && shear < 1e-14);

    const Matrix3Xd sources = Matrix3Xd::Random(3, 30), targets = motion * sources;
    vector<batch::Set> sets = {{0, 10}, {10, 20}};
    vector<batch::Fit<double>> fits(2);
    CHECK(batch::fit(sets, sources, targets, fits) && fits[1].weight == 20 && fits[1].rms < 1e-14);
    CHECK(Map<Matrix<double, 4, 3>>(fits[1].rotation[0]).topRows(3).isApprox(motion.linear()) && Vector3d(fits[0].translation).isApprox(move[0]));

    vector<glm::vec3> floor = {{0, 0, 5}, {1, 0, 5}, {0, 3, 5}};
    vector<batch::Plane<float>> planes(1);
    CHECK(batch::fit_plane(vector<batch::Set>{{0, 3}}, floor, planes) && std::abs(planes[0].normal[2]) == 1 && planes[0].centre[2] == 5);
    CHECK(!batch::fit_plane(vector<batch::Set>{{1, 3}}, floor, planes));
}

void tells_what_does_not_fit() {
    vector<glm::mat3> a(3, glm::mat3(2)), r(2), none;
    const batch::Status status = batch::closest_rotation(a, r);
    CHECK(!status && status.error.find("has 2 items, but the first array has 3") != std::string::npos);
    CHECK(batch::closest_rotation(none, none) && !batch::polar(a, a, a) && a[0] == glm::mat3(2));
    CHECK(!batch::closest_rotation(batch::items(&a[0], 2), batch::items(&a[1], 2)) && a[1] == glm::mat3(2));
}

int main() {
    decomposes_eigens_doubles_in_either_order();
    works_in_the_fields_of_glms_structs();
    decomposes_and_fits_one_motion();
    tells_what_does_not_fit();
}
