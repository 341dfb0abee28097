//! Jelly cubes tumble on a floor, held in shape by their closest rotations. Bounces magnify a last
//! bit until it shows, yet after 400 frames every device has the same state, as a replay needs.
//!
//! `cargo run --release --example tumble` prints each one's hash. The rest of the step is sums and
//! products of `f32`, which Rust never fuses or regroups.

mod common;

use common::Result;
use common::lockstep::{compare_adapters, hash};
use glam::{Mat3, Vec3, vec3};
use sigmapack::batch::Device;
use sigmapack::linalg::Layout;
use sigmapack::{Job, Kernel};

const CUBES: usize = 64;
const FRAMES: usize = 400;
const FALL: Vec3 = vec3(0.0, -0.004, 0.0);
const STIFFNESS: f32 = 0.3;

type Cube = [Vec3; 8];

fn rest() -> Cube {
    std::array::from_fn(|corner| {
        Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }))
    })
}

fn centre(cube: &Cube) -> Vec3 {
    cube.iter().sum::<Vec3>() * 0.125
}

/// Its closest rotation is the one that best takes the rest shape to the cube.
fn covariance(cube: &Cube) -> Mat3 {
    let outer = |(corner, rest): (&Vec3, Vec3)| {
        let arm = corner - centre(cube);
        Mat3::from_cols(arm * rest.x, arm * rest.y, arm * rest.z)
    };
    cube.iter().zip(rest()).map(outer).sum()
}

/// The hash of the last frame's corners.
fn tumble(device: &Device, kernel: &Kernel) -> Result<u64> {
    let mut cubes = vec![rest().map(|corner| corner + 3.0 * Vec3::Y); CUBES];
    let spin = |cube: usize| vec3(cube as f32, 20.0, (cube % 7) as f32 * 9.0) * 0.001;
    let mut velocities =
        Vec::from_iter((0..CUBES).map(|cube| rest().map(|corner| spin(cube).cross(corner))));
    let mut turns = vec![Mat3::IDENTITY; CUBES];
    for _ in 0..FRAMES {
        let covariances = Vec::from_iter(cubes.iter().map(covariance));
        device.run(&mut Job::new(kernel).read(&covariances).write(&mut turns))?;
        for ((cube, velocities), turn) in cubes.iter_mut().zip(&mut velocities).zip(&turns) {
            let centre = centre(cube);
            for ((corner, velocity), rest) in cube.iter_mut().zip(velocities).zip(rest()) {
                *velocity += FALL + (centre + turn * rest - *corner) * STIFFNESS;
                if corner.y + velocity.y < 0.0 {
                    velocity.y *= -0.9;
                }
                *corner += *velocity;
            }
        }
    }
    assert!(cubes.as_flattened().iter().all(|corner| corner.length() < 100.0));
    Ok(hash(bytemuck::cast_slice(&cubes)))
}

fn main() -> Result {
    let kernel = Kernel::closest_rotation(Layout::Mat3).reproducible()?;
    compare_adapters(tumble(&Device::cpu(), &kernel)?, |device| tumble(device, &kernel))
}

#[test]
fn every_device_ends_in_the_same_state() -> Result {
    main()
}
