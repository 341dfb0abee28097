//! Kernels whose ports are unlike those of any in the manifest.

use bytemuck::{cast_slice, pod_collect_to_vec};
use sigmapack::{ErrorKind, Job, Kernel, Port, Scalar, Signature, View};
use sigmapack_cpu::Level;
use sigmapack_cpu::twin::Twin;
use sigmapack_gpu::kernel::call::{Call, Program};

use crate::devices;

const COUNT: usize = 1001;

/// Adds a member of a list to the far corner of a large matrix, and gives the list's length too.
fn kernel() -> Kernel {
    let source = "fn sp_process() {
        sums = large;
        sums[39] += members(indices[0])[1];
        lengths[0] = members_length();
    }";
    let large = |name| Port::matrix(name, Scalar::U32, [5, 8]);
    let inputs = [
        Port::number("indices", Scalar::U32),
        Port::vector("members", Scalar::U32, 2).list(),
        large("large"),
    ];
    let signature = Signature::new(inputs, [large("sums"), Port::number("lengths", Scalar::U32)]);
    let call = Call::Shader { id: "gather".into(), program: Program::new(source.into()) };
    Kernel::new(call, signature).view("members", View::new(4, 12)).unwrap()
}

fn twin(inputs: &[&[u8]], outputs: &mut [&mut [u8]], _: usize) {
    let [indices, members, mut sums] =
        [0, 1, 2].map(|port| pod_collect_to_vec::<_, u32>(inputs[port]));
    let length = members.len().div_ceil(3);
    for (sum, &index) in sums.chunks_mut(40).zip(&indices) {
        sum[39] += members[3 * (index as usize).min(length - 1) + 1];
    }
    outputs[0].copy_from_slice(cast_slice(&sums));
    outputs[1].copy_from_slice(cast_slice(&vec![length as u32; indices.len()]));
}

#[test]
fn items_of_any_shape_index_into_a_list_on_every_device() {
    let (kernel, indices) = (kernel(), Vec::from_iter((0..COUNT as u32).map(|at| at * 7 % 60)));
    let (members, large) =
        (Vec::from_iter((0..50u32).map(|at| [9, 9, 1000 * at])), vec![[3u32; 40]; COUNT]);
    for device in devices().iter().map(Some).chain([None]) {
        let (mut sums, mut lengths) = (vec![[0u32; 40]; COUNT], vec![0u32; COUNT]);
        let mut job = Job::new(&kernel)
            .read(&indices)
            .read(&members)
            .read(&large)
            .write(&mut sums)
            .write(&mut lengths);
        match device {
            Some(device) => device.run(&mut job),
            None => job.run_with(Level::new(), 2, &|_| Some(Twin::Packed(Box::new(twin)))),
        }
        .unwrap();
        assert_eq!(lengths, [50; COUNT], "{device:?}");
        assert!(
            sums.iter()
                .zip(&indices)
                .all(|(sum, index)| sum[38..] == [3, 3 + 1000 * index.min(&49)]),
            "{device:?}"
        );
    }
}

#[test]
fn an_empty_list_is_refused() {
    let (kernel, mut sums, mut lengths) = (kernel(), [0u32; 40], [0u32]);
    let job = Job::new(&kernel).read(&[0u32]).read::<u32>(&[]).read(&[0u32; 40]);
    let error = devices()[0].run(&mut job.write(&mut sums).write(&mut lengths)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Length, "{error}");
}
