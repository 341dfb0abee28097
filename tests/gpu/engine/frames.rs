//! What may change from frame to frame, with nothing compiled.

use sigmapack::codec::{Direction, Fit, Format, Packing};
use sigmapack::linalg::Layout;
use sigmapack::{ErrorKind, Job, Kernel};

use super::rig::{Rig, at};

#[test]
fn no_pipeline_is_made_in_100_frames() {
    const COUNT: usize = 301;
    let rig = Rig::new();
    let numbers = Vec::from_iter((0..3 * COUNT).map(|at| (at as f32).powi(2).sin()));
    let fitted = |frame: u32| {
        let fit = Fit::new(-1.0 - f64::from(frame), 0.5 + f64::from(frame)).unwrap();
        [fit, fit.with_nodata()]
    };
    let kernels = |frame: u32| {
        [
            Kernel::pack_fitted(fitted(frame)),
            Kernel::pack_fitted(fitted(frame)).stochastic(frame).unwrap(),
            Kernel::pack(Packing::new(Format::E4m11)).stochastic(frame).unwrap(),
            Kernel::pack_direction(Direction::Oct8),
        ]
    };
    let (input, outputs) = (rig.buffer(&numbers), [(); 5].map(|()| rig.buffer(&[0u32; 2 * COUNT])));
    let bind = |kernel: &Kernel, from, to| {
        rig.pipelines.bind(kernel, COUNT as u32, &[at(from, 0)], &[at(to, 0)]).unwrap()
    };
    let packers =
        Vec::from_iter(kernels(0).iter().zip(&outputs).map(|(it, to)| bind(it, &input, to)));
    packers.iter().for_each(|dispatch| dispatch.prepare_ranges().unwrap());
    bind(&Kernel::unpack_fitted(fitted(0)), &outputs[0], &outputs[4]);
    assert_eq!(rig.pipelines.compiled(), 9);

    for frame in 1..=100 {
        let kernels = kernels(frame);
        packers
            .iter()
            .zip(&kernels)
            .for_each(|(it, kernel)| it.update(&rig.queue, kernel).unwrap());
        let unpacker = bind(&Kernel::unpack_fitted(fitted(frame)), &outputs[0], &outputs[4]);
        rig.frame(|pass| {
            for (dispatch, range) in
                packers.iter().flat_map(|it| [(it, frame..COUNT as u32), (it, 0..frame)])
            {
                dispatch.record_range(pass, range).unwrap();
            }
            unpacker.record(pass);
        });
        for (kernel, output) in kernels.iter().zip(&outputs).filter(|_| frame % 33 == 0) {
            let mut right = vec![0u8; COUNT * kernel.output_sizes()[0]];
            Job::new(kernel).read(&numbers).write(&mut right).take(COUNT).run().unwrap();
            assert!(rig.read::<u8>(output).starts_with(&right), "{kernel:?} in frame {frame}");
        }
    }
    assert!(
        rig.read::<f32>(&outputs[4])
            .iter()
            .zip(&numbers)
            .all(|(back, given)| (back - given).abs() < 0.002)
    );
    assert_eq!(rig.pipelines.compiled(), 9);
    let refusal = packers[0].update(&rig.queue, &Kernel::det(Layout::Mat2)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Argument);
}
