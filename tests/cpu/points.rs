use bytemuck::{Pod, cast_slice};
use sigmapack::points::{FitOptions, PlaneOptions, Point};
use sigmapack::{Job, Kernel, View};

/// Runs of equal lengths, with short and long sets among each other, over several blocks.
fn sets() -> Vec<[u32; 2]> {
    let equal = [20, 3, 40, 256, 0].into_iter().flat_map(|length| [length; 24]);
    let mixed = [5, 257, 3, 33, 0, 600, 1].into_iter().cycle().take(90);
    let mut end = 0;
    let range = |length| {
        end += length;
        [end - length, length]
    };
    equal.chain(mixed).chain([0; 16]).map(range).collect()
}

/// Four numbers for each point. Some sets are rods, which are summed twice, and some hold NaN.
fn cloud(sets: &[[u32; 2]], phase: f64) -> Vec<f64> {
    let points = sets.iter().enumerate().flat_map(|(set, &[first, length])| {
        let width = if set % 5 == 0 { 1e-3 } else { 1.0 };
        (first..first + length).map(move |at| {
            let [x, y, z] = [1.0, 2.3, 3.7].map(|pace| (f64::from(at) * pace + phase).sin());
            [if set % 11 == 4 { f64::NAN } else { x + 50.0 }, x + y * width, z * width, 0.0]
        })
    });
    points.flatten().collect()
}

fn assert_alone_as_among_others<T: Pod + Into<f64>>(
    point: Point,
    size: usize,
    round: fn(f64) -> T,
) {
    let sets = sets();
    let weight = |at: usize| if at.is_multiple_of(601) { f64::NAN } else { (at % 7) as f64 };
    let [sources, targets] =
        [0.0, 0.1].map(|phase| Vec::from_iter(cloud(&sets, phase).into_iter().map(round)));
    let weights = Vec::from_iter((0..sources.len() / 4).map(weight).map(round));
    // The last point ends before its stride does.
    let [sources, targets] = [&sources, &targets].map(|all| &all[..all.len() - 4 + size]);
    let options = FitOptions { weights: true, scale: true, ..FitOptions::default() };
    let kernels = [
        (
            Kernel::fit(point, options),
            &["sources", "targets"][..],
            &[sources, targets, &weights][..],
            28,
        ),
        (Kernel::fit_plane(point, PlaneOptions::default()), &["points"], &[sources], 12),
    ];
    for (kernel, spaced, lists, numbers) in kernels {
        let view = View::new(0, 4 * size_of::<T>());
        let kernel = spaced.iter().fold(kernel, |kernel, port| kernel.view(port, view).unwrap());
        let run = |sets: &[[u32; 2]]| {
            let mut records = vec![T::zeroed(); numbers * sets.len()];
            let job = lists.iter().fold(Job::new(&kernel).read(sets), |job, list| job.read(list));
            job.write(&mut records).run_serial().unwrap();
            records
        };
        let together = run(&sets);
        for (at, record) in together.chunks(numbers).enumerate() {
            let alone = run(&sets[at..=at]);
            assert_eq!(
                cast_slice::<_, u32>(record),
                cast_slice::<_, u32>(&alone),
                "{} {at}",
                kernel.id()
            );
        }
        let sound = together.chunks(numbers).filter(|record| record[0].into().is_finite());
        assert!(sound.count() > sets.len() / 2, "{}", kernel.id());
    }
}

#[test]
fn a_set_has_the_same_bits_alone_as_among_others() {
    assert_alone_as_among_others(Point::DVec3, 3, |number| number);
    assert_alone_as_among_others(Point::Vec3, 3, |number| number as f32);
    assert_alone_as_among_others(Point::DVec2, 2, |number| number);
    assert_alone_as_among_others(Point::Vec2, 2, |number| number as f32);
}
