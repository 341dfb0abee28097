// The C++ header beside Eigen, one matrix at a time. It answers as src/main.rs does.

#include <Eigen/SVD>
#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "sigmapack.hpp"

// It has the bytes of sigmapack::Mat3Svd.
struct Factors {
    Eigen::Matrix3f u;
    Eigen::Vector3f s;
    Eigen::Matrix3f vt;
};

[[gnu::noinline]] static void header(const Eigen::Matrix3f& given, Factors& factors) {
    sigmapack::mat3 a;
    memcpy(&a, given.data(), sizeof a);
    const sigmapack::Mat3Svd svd = sigmapack::svd(a);
    memcpy(static_cast<void*>(&factors), &svd, sizeof svd);
}

[[gnu::noinline]] static void eigen(const Eigen::Matrix3f& a, Factors& factors) {
    const Eigen::JacobiSVD<Eigen::Matrix3f> svd(a, Eigen::ComputeFullU | Eigen::ComputeFullV);
    factors = {svd.matrixU(), svd.singularValues(), svd.matrixV().transpose()};
}

template <class Work> static double nanoseconds(size_t count, Work work) {
    const auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < count; i++) work(i);
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / count;
}

// The instructions that the core issues in a cycle. Each step of the chain takes four cycles.
static double pace() {
    unsigned long long chain = 3;
    const double cycle = nanoseconds(640000, [&](size_t) { asm volatile("" : "+r"(chain = (chain * chain) ^ 1)); }) / 4;
    return cycle / (nanoseconds(20000, [](size_t) { asm volatile(".rept 500\nnop\n.endr"); }) / 500);
}

int main() {
    std::mt19937 bits;
    std::uniform_real_distribution<float> entry(-1, 1);
    std::vector<Eigen::Matrix3f> matrices(1 << 14);
    for (auto& a : matrices) a = Eigen::Matrix3f::NullaryExpr([&] { return entry(bits); });
    std::vector<Factors> all(matrices.size());
    for (std::string name; std::cin >> name;) {
        const auto contender = name == "eigen" ? eigen : header;
        const double before = pace(), time = nanoseconds(all.size(), [&](size_t i) { contender(matrices[i], all[i]); }), after = pace();
        double worst = 0;
        for (size_t i = 0; i < all.size(); i++) {
            const Eigen::Matrix3d a = matrices[i].cast<double>(), u = all[i].u.cast<double>(), vt = all[i].vt.cast<double>();
            worst = std::max(worst, (u * all[i].s.cast<double>().asDiagonal() * vt - a).norm() / a.norm() * 0x1p23);
        }
        std::cout << time << ' ' << worst << ' ' << std::min(before, after) << std::endl;
    }
}
