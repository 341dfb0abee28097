//! A swarm chases a target in 10.6 fixed point. After 1,000 frames every device has the same bits,
//! as lockstep play needs.
//!
//! `cargo run --release --example swarm` prints each one's hash and draws the trails to `swarm.png`.

mod common;

use common::lockstep::{compare_adapters, hash};
use common::{Picture, Result};
use glam::{I16Vec2, i16vec2};
use sigmapack::batch::Device;
use sigmapack::fixed::{Fix16, Speed, clamp_length, is_within};
use sigmapack::{Job, Kernel};

const CHASERS: i16 = 600;
const FRAMES: i32 = 1000;
const ONE: i16 = Fix16::ONE.to_bits();

/// The hash of the last frame's positions.
fn chase(device: &Device, mut draw: impl FnMut(i32, &[I16Vec2])) -> Result<u64> {
    let steer = Kernel::move_toward_vec2(Speed::Each);
    let mut positions: Vec<_> =
        (0..CHASERS).map(|i| i16vec2(i % 30 * 17, i / 30 * 15) * ONE).collect();
    let paces: Vec<_> = (0..CHASERS).map(|i| Fix16::from_bits(ONE / 4 + i * 37 % ONE)).collect();
    // The target bounces between the walls.
    let bounce = |distance: i32, room: i32| ((distance % (2 * room) - room).abs() + 1000) as i16;
    for frame in 0..FRAMES {
        let target = i16vec2(bounce(130 * frame, 30_000), bounce(170 * frame, 17_000));
        // Each heads for its own place in a ring about the target, and sprints once it is near.
        let place = |i: i16| clamp_length([i % 30 - 15, i / 30 - 10].map(|n| n * ONE), 8 * ONE);
        let goals: Vec<_> = (0..CHASERS).map(|i| target + I16Vec2::from(place(i))).collect();
        let speed = |(position, &pace): (&I16Vec2, &Fix16)| {
            let is_near = is_within(position.to_array(), target.to_array(), 60 * ONE);
            if is_near { pace * Fix16::from(3) / Fix16::from(2) } else { pace }
        };
        let speeds: Vec<_> = positions.iter().zip(&paces).map(speed).collect();
        let job = Job::new(&steer).share(&["positions", "moved"], &mut positions);
        device.run(&mut job.read(&goals).read(&speeds))?;
        draw(frame, &positions);
    }
    Ok(hash(bytemuck::cast_slice(&positions)))
}

fn main() -> Result {
    let mut picture = Picture::new(1000, 600);
    let hash = chase(&Device::cpu(), |frame, positions| {
        let age = (255 * frame / FRAMES) as u8;
        for position in positions {
            let at = position.as_vec2() * 2.0 / f32::from(ONE);
            picture.blend(at, [70 + age / 3 * 2, 190, 255 - age], 0.2);
        }
    })?;
    compare_adapters(hash, |device| chase(device, |_, _| {}))?;
    picture.save("swarm.png")
}

#[test]
fn every_device_ends_in_the_same_state() -> Result {
    compare_adapters(chase(&Device::cpu(), |_, _| {})?, |device| chase(device, |_, _| {}))
}
