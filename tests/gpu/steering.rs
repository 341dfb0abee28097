//! The fixed-point functions that are no kernels have the same bits in Rust, WGSL and C++.

use std::process::Command;

use sigmapack::conformance::{Tolerance, check_shader};
use sigmapack::fixed::{clamp_length, divide, is_within, multiply};
use sigmapack::shader::Library;

use crate::devices;

/// Two vectors, a length, and the bits after the point.
type Input = [i32; 8];
type Output = [i32; 29];

const WGSL: &str = "
    fn all_of(a: vec3i, b: vec3i, length: i32, point_bits: i32) -> array<i32, 29> {
        let point = u32(point_bits);
        let short_a = (a << vec3u(16u)) >> vec3u(16u);
        let short_b = (b << vec3u(16u)) >> vec3u(16u);
        let solid = array(
            sp_vec3_clamp_length(a, length), sp_vec3_multiply32(a, b, point), sp_vec3_divide32(a, b, point),
            sp_vec3_multiply16(short_a, short_b, point), sp_vec3_divide16(short_a, short_b, point));
        let flat = array(
            sp_vec2_clamp_length(a.xy, length), sp_vec2_multiply32(a.xy, b.xy, point), sp_vec2_divide32(a.xy, b.xy, point),
            sp_vec2_multiply16(short_a.xy, short_b.xy, point), sp_vec2_divide16(short_a.xy, short_b.xy, point));
        var out: array<i32, 29>;
        for (var i = 0; i < 15; i++) { out[i] = solid[i / 3][i % 3]; }
        for (var i = 0; i < 10; i++) { out[15 + i] = flat[i / 2][i % 2]; }
        out[25] = i32(sp_vec3_is_within(a, b, length));
        out[26] = i32(sp_vec2_is_within(a.xy, b.xy, length));
        out[27] = i32(sp_vec3_is_within(a, vec3i(0), length));
        out[28] = i32(sp_vec2_is_within(a.xy, vec2i(0), length));
        return out;
    }";

const CPP: &str = r#"
    #include <cstdio>
    #include "sigmapack.hpp"
    using namespace sigmapack;
    template <class T> void put(T value) { std::fwrite(&value, sizeof value, 1, stdout); }
    template <int N> void vectors(vec<int, N> a, vec<int, N> b, int length, unsigned point) {
        put(clamp_length(a, length)), put(multiply32(a, b, point)), put(divide32(a, b, point));
        for (int i = 0; i < N; i++) a[i] = short(a[i]), b[i] = short(b[i]);
        put(multiply16(a, b, point)), put(divide16(a, b, point));
    }
    int main() {
        struct { ivec3 a, b; int length; unsigned point; } it;
        while (std::fread(&it, sizeof it, 1, stdin)) {
            const ivec2 a{it.a.x, it.a.y}, b{it.b.x, it.b.y};
            vectors(it.a, it.b, it.length, it.point), vectors(a, b, it.length, it.point);
            put<int>(is_within(it.a, it.b, it.length)), put<int>(is_within(a, b, it.length));
            put<int>(is_within(it.a, ivec3{}, it.length)), put<int>(is_within(a, ivec2{}, it.length));
        }
    }"#;

fn vectors<const N: usize>(a: [i32; N], b: [i32; N], length: i32, point: u32) -> Vec<i32> {
    let [short_a, short_b] = [a, b].map(|all| all.map(|number| number as i16));
    let short = [multiply, divide].map(|of| of(short_a, short_b, point).map(i32::from));
    [clamp_length(a, length), multiply(a, b, point), divide(a, b, point), short[0], short[1]]
        .concat()
}

fn in_rust([ax, ay, az, bx, by, bz, length, point]: Input) -> Output {
    let (a, b, point) = ([ax, ay, az], [bx, by, bz], point as u32);
    let tests =
        [b, [0; 3]].map(|c| [is_within(a, c, length), is_within([ax, ay], [c[0], c[1]], length)]);
    let numbers =
        [vectors(a, b, length, point), vectors([ax, ay], [bx, by], length, point)].concat();
    Vec::from_iter(numbers.into_iter().chain(tests.concat().into_iter().map(i32::from)))
        .try_into()
        .unwrap()
}

/// Numbers of every size, many of which are ends or give ties. One length in three is the vector's own.
fn inputs() -> Vec<Input> {
    let ends = [0, 1, -1, 2, 3, -6, 32767, -32768, 1 << 15, 3 << 15, 1 << 30, i32::MAX, i32::MIN];
    let mut state = 1u64;
    let mut next = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let (bits, choice) = ((state >> 32) as i32, (state >> 20) as usize % 52);
        if choice < 32 { bits >> choice } else { ends[choice % ends.len()] }
    };
    let input = |at: i32| {
        let mut input = [(); 8].map(|()| next());
        if at % 3 == 0 {
            input[6] = sigmapack::fixed::length32_vec2([input[0], input[1]]) as i32;
        }
        input[7] = [at % 32, at % 17, at % 67, -1][at as usize / 5 % 4];
        input
    };
    (0..30_000).map(input).collect()
}

#[test]
fn every_adapter_has_the_bits_of_rust() {
    let wgsl = [Library::Fixed.wgsl(), WGSL].concat();
    for device in devices() {
        let verdict = check_shader(device, &wgsl, "all_of", &inputs(), in_rust, Tolerance::Exact);
        let verdict = verdict.unwrap_or_else(|error| panic!("{error}"));
        assert!(verdict.passed(), "{}: {verdict}", device.info());
    }
}

#[test]
fn so_has_the_header() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("user.cpp"), CPP).unwrap();
    std::fs::write(folder.path().join("inputs"), bytemuck::cast_slice(&inputs())).unwrap();
    let script = "c++ -std=c++17 -Wall -Wextra -Werror -I\"$0\" user.cpp && ./a.out < inputs";
    let include = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/translated");
    let ran =
        Command::new("sh").args(["-c", script, include]).current_dir(&folder).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let right = Vec::from_iter(inputs().into_iter().map(in_rust));
    assert!(ran.stdout == bytemuck::cast_slice::<_, u8>(&right));
}
