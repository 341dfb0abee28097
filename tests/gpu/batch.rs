use sigmapack::ErrorKind;
use sigmapack::batch::Device;
use sigmapack::codec::{Format, Packing};
use sigmapack::fixed::{Method, Speed};
use sigmapack::{Job, Kernel};

use crate::devices;

fn normalize(device: &Device, count: usize) -> Vec<i16> {
    let vectors: Vec<_> = (0..3 * count).map(|i| (i * 7919 + (i >> 16)) as i16).collect();
    let kernel = Kernel::normalize_vec3(Method::Nearest, Speed::All(1000)).unwrap();
    let mut results = vec![i16::MIN; 3 * count];
    device.run(&mut Job::new(&kernel).read(&vectors).write(&mut results)).unwrap();
    results
}

#[test]
fn any_length_gives_the_twins_bits() {
    // Odd counts of these end in half a word, and the last count takes three parts.
    for count in [0, 1, 2, 127, 129, 3_000_001] {
        let twin = normalize(&Device::cpu(), count);
        for device in devices() {
            assert!(normalize(device, count) == twin, "{count} items on {device}");
        }
    }
}

#[test]
fn threads_share_a_device() {
    for device in devices() {
        std::thread::scope(|scope| {
            for count in 5000..5006 {
                scope.spawn(move || {
                    assert!(normalize(device, count) == normalize(&Device::cpu(), count))
                });
            }
        });
    }
}

#[test]
fn the_async_form_can_move_between_threads() {
    let (kernel, mut texel) = (Kernel::pack(Packing::default()), [0u8; 4]);
    let mut job = Job::new(&kernel).read(&[1f32, -1.0]).write(&mut texel);
    let future = devices()[0].run_async(&mut job);
    std::thread::scope(|scope| scope.spawn(|| pollster::block_on(future)).join()).unwrap().unwrap();
    assert_eq!(texel, [168, 0, 40, 0]);
}

#[test]
fn textures_too_wide_or_too_tall_are_tiled() {
    let packing = Packing::new(Format::U16);
    let pairs: Vec<_> = (0..70_001).map(|i| [(i % 65536) as f32, (i / 3) as f32]).collect();
    let expected: Vec<_> = pairs.iter().map(|&pair| packing.encode(pair)).collect();
    for (device, width) in devices().iter().flat_map(|device| [(device, 1), (device, 70_001)]) {
        let (mut texels, mut back) = (vec![[0u8; 4]; pairs.len()], vec![[0f32; 2]; pairs.len()]);
        let (pack, unpack) = (Kernel::pack(packing), Kernel::unpack(packing));
        device
            .run(&mut Job::new(&pack).read(&pairs).write(&mut texels).through_texture(width))
            .unwrap();
        device
            .run(&mut Job::new(&unpack).read(&texels).write(&mut back).through_texture(width))
            .unwrap();
        assert!(texels == expected && back == pairs, "width {width} on {device}");
    }
}

#[test]
fn an_unknown_name_lists_the_adapters() {
    let (error, name) = (Device::select("abacus").unwrap_err(), &devices()[0].info().name);
    assert!(error.kind() == ErrorKind::NoAdapter && error.to_string().contains(name), "{error}");
    assert_eq!(&Device::select(&name.to_uppercase()).unwrap().info().name, name);
}

#[test]
fn views_give_the_bits_of_packed_data() {
    for device in devices() {
        println!("{device}");
        crate::views::all(&|job| device.run(job).unwrap());
    }
}

#[test]
fn an_adapter_refuses_f64_and_auto_takes_the_cpu() {
    let (kernel, mut w) = (Kernel::eigvalsh(sigmapack::linalg::Layout::DMat2), [0f64; 2]);
    let refusal =
        devices()[0].run(&mut Job::new(&kernel).read(&[1f64; 4]).write(&mut w)).unwrap_err();
    assert!(refusal.to_string().contains("f64, which WGSL does not have") && w == [0.0; 2]);
    assert!(Device::auto(&kernel, u64::MAX).to_string().ends_with("WGSL has no f64"));
}
