// Shape matching: each cluster pulls its particles toward its own rest shape, placed by its best fit.

struct Particle { position: vec3f, first_link: u32, rest: vec3f, links: u32, velocity: vec3f, is_held: u32 }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<storage> fits: array<SpFit>;
@group(0) @binding(2) var<storage> clusters_of: array<u32>;

const STEP = 0.01;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) || particles[id.x].is_held == 1u {
        return;
    }
    var particle = particles[id.x];
    var goal = vec3f();
    for (var link = 0u; link < particle.links; link++) {
        let fit = fits[clusters_of[particle.first_link + link]];
        goal += fit.rotation * (particle.rest - fit.source_centre) + fit.target_centre;
    }
    let pull = (goal / f32(particle.links) - particle.position) * (0.9 / STEP);
    particle.velocity = (particle.velocity + pull + vec3f(0.0, -9.8, 0.0) * STEP) * 0.995;
    particle.position += particle.velocity * STEP;
    if particle.position.y < 0.0 {
        particle.position.y = 0.0;
        particle.velocity *= vec3f(0.8, 0.0, 0.8);
    }
    particles[id.x] = particle;
}
