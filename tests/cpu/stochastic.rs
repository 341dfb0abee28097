//! Stochastic rounding has no bias, keeps what is held, and does not depend on how the work is split.

use sigmapack::codec::{Fit, Format, Packing, noise};
use sigmapack::{Job, Kernel};

/// Each with its unpacker, and a value that it does not hold.
fn codecs() -> Vec<(Kernel, Kernel, f32)> {
    let value = |format| match format {
        Format::Unorm16 => 0.3,
        Format::Snorm16 => -0.3,
        Format::U16 => 300.0,
        _ => 3.0,
    };
    let of = |&it| (Kernel::pack(Packing::new(it)), Kernel::unpack(Packing::new(it)), value(it));
    let fits = [Fit::new(-20.1, 30.7).unwrap(), Fit::new(0.0, 2475.0).unwrap().with_nodata()];
    Format::ALL
        .iter()
        .map(of)
        .chain([(Kernel::pack_fitted(fits), Kernel::unpack_fitted(fits), 3.0)])
        .collect()
}

fn packed(kernel: &Kernel, values: &[f32]) -> Vec<u32> {
    let mut texels = vec![0; values.len() / 2];
    Job::new(kernel).read(values).write(&mut texels).run().unwrap();
    texels
}

#[test]
fn after_1000_steps_the_mean_is_within_a_two_thousandth() {
    for (pack, unpack, start) in codecs() {
        let mut field = vec![start; 1 << 15];
        for seed in 0..1000 {
            field.iter_mut().for_each(|value| *value *= 0.9999);
            let texels = packed(&pack.clone().stochastic(seed).unwrap(), &field);
            Job::new(&unpack).read(&texels).write(&mut field).run().unwrap();
        }
        let mean = field.iter().copied().map(f64::from).sum::<f64>() / field.len() as f64;
        let error = mean / (f64::from(start) * f64::from(0.9999f32).powi(1000)) - 1.0;
        println!("{pack:?}: {error:.1e}");
        assert!(error.abs() < 5e-4, "{pack:?}: {error}");
    }
}

#[test]
fn no_value_that_is_held_is_changed() {
    let codes = Vec::from_iter((0..=0xffffu32).map(|code| code * 0x1_0001));
    for (pack, unpack, _) in codecs() {
        let mut values = vec![0f32; 2 * codes.len()];
        Job::new(&unpack).read(&codes).write(&mut values).run().unwrap();
        for seed in 0..20 {
            assert!(
                packed(&pack.clone().stochastic(seed).unwrap(), &values) == packed(&pack, &values),
                "{pack:?}"
            );
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_how_the_work_is_split() {
    let values = Vec::from_iter((0..600_002).map(|at| (at as f32).sin()));
    for (pack, ..) in codecs() {
        let kernel = pack.stochastic(5).unwrap();
        let (first, rest) = values.split_at(2 * 777);
        let parts = [packed(&kernel, first), packed(&kernel.clone().after(777), rest)];
        assert!(packed(&kernel, &values) == parts.concat(), "{kernel:?}");
    }
    let texels = packed(&Kernel::pack(Packing::new(Format::F16)).stochastic(5).unwrap(), &values);
    let code = Format::F16.encode_stochastic(values[600_001], noise(5, 300_000)[1]);
    assert_eq!(texels[300_000].to_ne_bytes()[2..], code.to_be_bytes());
    assert!(Kernel::length_vec2().stochastic(0).is_err());
}
