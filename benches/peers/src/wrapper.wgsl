// Runs `factors` CHAIN times on each matrix, rebuilding it in between.

struct Factors { u: mat3x3f, s: vec3f, vt: mat3x3f }

@group(0) @binding(0) var<storage, read> all_a: array<f32>;
@group(0) @binding(1) var<storage, read_write> all_u: array<f32>;
@group(0) @binding(2) var<storage, read_write> all_s: array<f32>;
@group(0) @binding(3) var<storage, read_write> all_vt: array<f32>;

fn load_column(at: u32) -> vec3f {
    return vec3f(all_a[at], all_a[at + 1u], all_a[at + 2u]);
}

fn store_columns(at: u32, u: vec3f, vt: vec3f) {
    all_u[at] = u.x;
    all_u[at + 1u] = u.y;
    all_u[at + 2u] = u.z;
    all_vt[at] = vt.x;
    all_vt[at + 1u] = vt.y;
    all_vt[at + 2u] = vt.z;
}

@compute @workgroup_size(64)
fn wrapped(@builtin(global_invocation_id) id: vec3u) {
    let at = 9u * id.x;
    var a = mat3x3f(load_column(at), load_column(at + 3u), load_column(at + 6u));
    if CHAIN > 1 {
        for (var link = 1; link < CHAIN; link++) {
            let f = factors(a);
            a = mat3x3f(f.u[0] * f.s.x, f.u[1] * f.s.y, f.u[2] * f.s.z) * f.vt;
        }
    }
    let f = factors(a);
    store_columns(at, f.u[0], f.vt[0]);
    store_columns(at + 3u, f.u[1], f.vt[1]);
    store_columns(at + 6u, f.u[2], f.vt[2]);
    all_s[3u * id.x] = f.s.x;
    all_s[3u * id.x + 1u] = f.s.y;
    all_s[3u * id.x + 2u] = f.s.z;
}
