// Typed calls for the common batches. Include sigmapack.h, which includes this. MIT OR Apache-2.0.
//
// An argument is a container with data() and size(), such as a std::vector, or an Eigen matrix whose columns are the
// items, or what `items` or `field` gives. Its items are glm's, Eigen's or sigmapack's own matrices, vectors and
// quaternions, or a std::array, or plain numbers. All hold float, or all hold double. Outputs must already have their size.

#ifndef SIGMAPACK_BATCH_HPP
#define SIGMAPACK_BATCH_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace sigmapack {

template <class T, int N> struct vec;
template <int N> struct mat;

namespace batch {

/// True if the call succeeded. Nothing here throws, unless memory runs out.
struct [[nodiscard]] Status {
    std::string error;
    explicit operator bool() const { return error.empty(); }
};

/// The most threads that this thread's calls use. 0 means every core.
inline thread_local std::size_t threads = 0;

/// Items that are `stride` bytes apart.
template <class T> struct Items {
    T* first;
    std::size_t count, stride;
};

template <class T> Items<T> items(T* first, std::size_t count) { return {first, count, sizeof(T)}; }

/// One member of each struct in a container: field(particles, &Particle::deformation).
template <class Structs, class Struct, class T> auto field(Structs& all, T Struct::*member) {
    auto* first = all.size() == 0 ? nullptr : &(all.data()->*member);
    return Items<std::remove_pointer_t<decltype(first)>>{first, all.size(), sizeof(*all.data())};
}

/// Points from number `start` on.
struct Set {
    std::uint32_t start, length;
};

/// A target is near scale * rotation * source + translation. rotation[i] is column i, and then a zero.
template <class T> struct Fit {
    T rotation[3][4], translation[3], scale, values[3], rms, source_centre[3], weight, target_centre[3], padding;
};

template <class T> struct Plane {
    T normal[3], padding0, centre[3], padding1, variances[3], padding2;
};

namespace detail {

template <class T, int Rows, int Columns = 1, bool IsRowMajor = false> struct Is {
    using Number = T;
    static constexpr int rows = Rows, columns = Columns;
    static constexpr bool is_row_major = IsRowMajor;
};

// What an item is, by the first of these that its type fits: Eigen's, glm's, and then the rest.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

template <class T> auto describe(T*, Rank<3>) -> Is<typename T::Scalar, T::RowsAtCompileTime, T::ColsAtCompileTime, T::IsRowMajor != 0>;
template <class T> auto describe(T*, Rank<2>) -> Is<typename T::Scalar, T::Coefficients::RowsAtCompileTime>;
template <class L, class Q, template <L, L, class, Q> class Mat, L C, L R, class T, Q q> Is<T, int(R), int(C)> describe(Mat<C, R, T, q>*, Rank<1>);
template <class L, class Q, template <L, class, Q> class Vec, L N, class T, Q q> Is<T, int(N)> describe(Vec<N, T, q>*, Rank<1>);
template <class Q, template <class, Q> class Quat, class T, Q q, class It = Quat<T, q>, class = typename It::value_type, class = decltype(It::w)>
auto describe(Quat<T, q>*, Rank<1>) {
    static_assert(offsetof(It, x) == 0, "a quaternion must lie as x, y, z, w: define GLM_FORCE_QUAT_DATA_XYZW");
    return Is<T, 4>{};
}
template <class T> auto describe(T*, Rank<0>) -> std::enable_if_t<std::is_arithmetic_v<T>, Is<T, 1>>;
template <class T, std::size_t N> Is<T, int(N)> describe(std::array<T, N>*, Rank<3>);
template <class T, std::size_t R, std::size_t C> Is<T, int(R), int(C)> describe(std::array<std::array<T, R>, C>*, Rank<3>);
template <class T, int N> Is<T, N> describe(vec<T, N>*, Rank<3>);
template <int N> Is<float, N, N> describe(mat<N>*, Rank<3>);
template <class T> Is<T, 28> describe(Fit<T>*, Rank<3>);
template <class T> Is<T, 12> describe(Plane<T>*, Rank<3>);
Is<std::uint32_t, 2> describe(Set*, Rank<3>);

template <class T> Items<T> view(Items<T> all, Rank<2>) { return all; }

template <class M, int Rows = std::decay_t<M>::RowsAtCompileTime> auto view(M& columns, Rank<1>) {
    static_assert(Rows > 0 && (Rows == 1 || !M::IsRowMajor) && M::InnerStrideAtCompileTime == 1, "an Eigen matrix must have its items as columns, as Matrix3Xf has");
    using Number = std::remove_pointer_t<decltype(columns.data())>;
    using Column = std::array<std::remove_const_t<Number>, Rows>;
    using Item = std::conditional_t<std::is_const_v<Number>, const Column, Column>;
    return Items<Item>{reinterpret_cast<Item*>(columns.data()), std::size_t(columns.cols()), sizeof(Number) * std::size_t(columns.colStride())};
}

template <class C> auto view(C& all, Rank<0>) { return items(all.data(), all.size()); }

template <class A> using Item = std::remove_pointer_t<decltype(view(std::declval<A&>(), Rank<2>{}).first)>;
template <class A> using Shape = decltype(describe(static_cast<std::remove_const_t<Item<A>>*>(nullptr), Rank<3>{}));
template <class A> using Number = typename Shape<A>::Number;

/// A 4x4 matrix stands for its top left.
template <class A> constexpr int size = Shape<A>::rows == 2 ? 2 : 3;

/// An array for a port of that many rows and columns, which has the numbers of `Like`.
template <class Like, int Rows, int Columns = 1, class A> sigmapack_array in(A& argument) {
    using S = Shape<A>;
    constexpr bool is_corner = Rows == 3 && Columns == 3 && S::rows == 4 && S::columns == 4;
    constexpr bool is_padded = Rows == 3 && Columns > 1 && sizeof(Item<A>) == 4 * Columns * sizeof(Number<A>);
    static_assert(std::is_same_v<Number<A>, Number<Like>>, "all must hold float, or all double");
    static_assert(is_corner || (S::rows == Rows && S::columns == Columns), "an argument's items have the wrong shape");
    const int arrangement = is_corner ? (S::is_row_major ? SIGMAPACK_ROW_MAJOR_MAT4_CORNER : SIGMAPACK_MAT4_CORNER)
        : is_padded ? SIGMAPACK_PADDED : S::is_row_major && Columns > 1 ? SIGMAPACK_ROW_MAJOR : SIGMAPACK_AS_IN_THE_ID;
    const auto all = view(argument, Rank<2>{});
    return {all.first, all.count, all.stride, arrangement};
}

template <class Like, int Rows, int Columns = 1, class A> sigmapack_array out(A& argument) {
    static_assert(!std::is_const_v<Item<A>>, "an output cannot be const");
    return in<Like, Rows, Columns>(argument);
}

/// Runs the kernel whose id has the type of `A`'s items between two parts. `Site` is a type of the caller's own,
/// so that each caller keeps its kernel.
template <class A, class Site, class... Arrays> Status run(Site, const char* name, const char* rest, const Arrays&... arrays) {
    static_assert(std::is_same_v<Number<A>, float> || std::is_same_v<Number<A>, double>, "items must hold float or double");
    static const sigmapack_kernel* const kernel = [&] {
        const std::string type = std::string(sizeof(Number<A>) == 8 ? "/d" : "/") + (Shape<A>::columns > 1 ? "mat" : "vec") + char('0' + size<A>);
        return sigmapack_kernel_new((name + type + rest).c_str(), nullptr, 0);
    }();
    const sigmapack_array all[] = {arrays...};
    return {sigmapack_run(kernel, all, sizeof...(arrays), threads) ? sigmapack_error() : ""};
}

} // namespace detail

/// a = u * diag(s) * vt, where u and vt are rotations, and the last of s has the sign of a's determinant.
template <class A, class U, class S, class Vt> Status svd(const A& a, U&& u, S&& s, Vt&& vt) {
    using namespace detail;
    constexpr int N = size<A>;
    return run<A>([] {}, "svd", "/direct", in<A, N, N>(a), out<A, N, N>(u), out<A, N>(s), out<A, N, N>(vt));
}

/// a = r * p, where r is a rotation and p is symmetric.
template <class A, class R, class P> Status polar(const A& a, R&& r, P&& p) {
    using namespace detail;
    constexpr int N = size<A>;
    return run<A>([] {}, "polar", "", in<A, N, N>(a), out<A, N, N>(r), out<A, N, N>(p));
}

template <class A, class R> Status closest_rotation(const A& a, R&& r) {
    using namespace detail;
    constexpr int N = size<A>;
    return run<A>([] {}, "closest-rotation", "", in<A, N, N>(a), out<A, N, N>(r));
}

/// A quaternion must lie as x, y, z, w, as Eigen's does, and glm's unless it is told otherwise.
template <class A, class Q> Status closest_quat(const A& a, Q&& q) {
    using namespace detail;
    return run<A>([] {}, "closest-quat", "", in<A, size<A>, size<A>>(a), out<A, 4>(q));
}

/// The eigenvalues w of the lower triangle, ascending, and their vectors as the columns of v.
template <class A, class W, class V> Status eigh(const A& a, W&& w, V&& v) {
    using namespace detail;
    constexpr int N = size<A>;
    return run<A>([] {}, "eigh", "", in<A, N, N>(a), out<A, N>(w), out<A, N, N>(v));
}

/// The inverse, or the pseudo-inverse of a matrix that has none.
template <class A, class X> Status pinv(const A& a, X&& inverse) {
    using namespace detail;
    constexpr int N = size<A>;
    return run<A>([] {}, "pinv", "", in<A, N, N>(a), out<A, N, N>(inverse));
}

/// Of 4x4 transforms. `shear` is one number for each, which tells how much the other three leave out.
template <class A, class T, class Q, class S, class H> Status decompose(const A& a, T&& translation, Q&& rotation, S&& scale, H&& shear) {
    using namespace detail;
    return run<A>([] {}, "decompose", "/4x4", in<A, 4, 4>(a), out<A, 3>(translation), out<A, 4>(rotation), out<A, 3>(scale), out<A, 1>(shear));
}

/// For each Set, the Fit that best takes its sources to its targets.
template <class Sets, class A, class B, class Fits> Status fit(const Sets& sets, const A& sources, const B& targets, Fits&& fits) {
    using namespace detail;
    return run<A>([] {}, "fit", "", in<Items<Set>, 2>(sets), in<A, size<A>>(sources), in<A, size<A>>(targets), out<A, 28>(fits));
}

/// For each Set, the Plane that lies closest to its points.
template <class Sets, class A, class Planes> Status fit_plane(const Sets& sets, const A& points, Planes&& planes) {
    using namespace detail;
    return run<A>([] {}, "fit-plane", "", in<Items<Set>, 2>(sets), in<A, size<A>>(points), out<A, 12>(planes));
}

} // namespace batch
} // namespace sigmapack

#endif
