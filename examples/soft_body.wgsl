// The material point method in 2D (MLS-MPM, Hu et al. 2018), in units of cells and steps.
// Snow keeps its singular values within a narrow range; jelly may stretch as it likes.

struct Particle { position: vec2f, velocity: vec2f, deformation: mat2x2f, affine: mat2x2f, packing: f32, is_snow: f32 }
struct Node { x: atomic<i32>, y: atomic<i32>, mass: atomic<i32>, velocity: vec2f }

@group(0) @binding(0) var<storage, read_write> grid: array<Node>;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

const SIZE = 96;
const GRAVITY = vec2f(0.0, 2e-5);
const STIFFNESS = 0.012;
// WGSL has no float atomics, so nodes sum in fixed point.
const FIXED = 4194304.0;
const IDENTITY = mat2x2f(1.0, 0.0, 0.0, 1.0);

// The k-th of the nine nodes around a point: its index, its offset and its quadratic weight.
struct Neighbour { index: i32, offset: vec2f, weight: f32 }

fn neighbour(position: vec2f, k: i32) -> Neighbour {
    let node = vec2i(position - 0.5) + vec2i(k % 3, k / 3);
    let offset = vec2f(node) - position;
    let far = 1.5 - abs(offset);
    let weights = select(0.5 * far * far, 0.75 - offset * offset, far > vec2f(1.0));
    return Neighbour(node.y * SIZE + node.x, offset, weights.x * weights.y);
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    var p = particles[id.x];
    let trial = (IDENTITY + p.affine) * p.deformation;
    p.deformation = trial;
    var stiffness = 0.15 * STIFFNESS;
    if p.is_snow > 0.0 {
        p.deformation = sp_mat2_clamp_singular_values(trial, 0.975, 1.0045);
        p.packing = clamp(p.packing * determinant(trial) / determinant(p.deformation), 0.85, 20.0);
        stiffness = STIFFNESS * exp(10.0 * (1.0 - p.packing));
    }
    particles[id.x] = p;

    // Fixed corotated elasticity pulls the deformation towards its closest rotation.
    let volume = determinant(p.deformation);
    let shear = (p.deformation - sp_mat2_closest_rotation(p.deformation)) * transpose(p.deformation);
    let stress = (shear * 2.0 + IDENTITY * (volume * (volume - 1.0))) * stiffness;
    for (var k = 0; k < 9; k++) {
        let node = neighbour(p.position, k);
        let share = vec3i(FIXED * node.weight * vec3f(p.velocity + (p.affine - stress * 4.0) * node.offset, 1.0));
        atomicAdd(&grid[node.index].x, share.x);
        atomicAdd(&grid[node.index].y, share.y);
        atomicAdd(&grid[node.index].mass, share.z);
    }
}

@compute @workgroup_size(64)
fn move_grid(@builtin(global_invocation_id) id: vec3u) {
    let node = &grid[id.x];
    let momentum = vec2f(f32(atomicExchange(&node.x, 0)), f32(atomicExchange(&node.y, 0)));
    let velocity = momentum / max(f32(atomicExchange(&node.mass, 0)), 1.0) + GRAVITY;
    let at = vec2i(i32(id.x) % SIZE, i32(id.x) / SIZE);
    let inside = select(velocity, max(velocity, vec2f()), at < vec2i(3));
    node.velocity = select(inside, min(inside, vec2f()), at > vec2i(SIZE - 4));
}

@compute @workgroup_size(64)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    let p = &particles[id.x];
    var velocity = vec2f();
    var affine = mat2x2f();
    for (var k = 0; k < 9; k++) {
        let node = neighbour(p.position, k);
        let share = grid[node.index].velocity * node.weight;
        velocity += share;
        affine += mat2x2f(share * node.offset.x, share * node.offset.y) * 4.0;
    }
    p.position += velocity;
    p.velocity = velocity;
    p.affine = affine;
}
