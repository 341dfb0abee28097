// The principal stretches of each deformation gradient, once a kernel has found its rotation.

#import sigmapack::linalg::sp_mat3_eigh

@group(0) @binding(0) var<storage, read> deformations: array<mat3x3f>;
@group(0) @binding(1) var<storage, read> rotations: array<mat3x3f>;
@group(0) @binding(2) var<storage, read_write> stretches: array<vec3f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    stretches[id.x] = sp_mat3_eigh(transpose(rotations[id.x]) * deformations[id.x]).w;
}
