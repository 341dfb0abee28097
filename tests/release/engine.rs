macro_rules! an_engine_on {
    ($layer:ident, $mapped:expr) => {
        #[test]
        fn $layer() {
            use sigmapack::codec::Packing;
            use sigmapack::fixed::{Method, Speed};
            use sigmapack::$layer::wgpu::util::{BufferInitDescriptor, DeviceExt};
            use sigmapack::$layer::wgpu::{self, BufferUsages as Usage};
            use sigmapack::$layer::{Dispatch, Pipelines, Region, lend};
            use sigmapack::{ErrorKind, Job, Kernel};

            #[allow(dead_code, reason = "it need only compile")]
            fn atlas(pipelines: &Pipelines, pairs: &wgpu::Buffer, atlas: &wgpu::Texture) {
                let (packing, pairs) = (Packing::default(), pairs.as_entire_buffer_binding());
                let _ =
                    pipelines.bind_pack(packing, pairs.clone(), Region::new(atlas, [1, 2], [3, 4]));
                let _ = pipelines.bind_unpack(packing, atlas, pairs);
            }

            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                backends: wgpu::Backends::PRIMARY,
                flags: wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL,
                ..wgpu::InstanceDescriptor::new_without_display_handle()
            });
            let adapter =
                pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
            let (device, queue) =
                pollster::block_on(adapter.request_device(&Default::default())).unwrap();
            let buffer = |usage, items: &[i16]| {
                let contents = bytemuck::cast_slice(items);
                device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
            };
            let [pool, counts] = [&[3, -4].repeat(256)[..], &[0, 0, 2, 0]]
                .map(|items| buffer(Usage::STORAGE | Usage::COPY_SRC, items));
            let at = |offset| [wgpu::BufferBinding { buffer: &pool, offset, size: None }];

            let pipelines = Pipelines::new(&device).clone();
            let kernel = Kernel::normalize_vec2(Method::Nearest, Speed::All(50));
            let fixed: Dispatch = pipelines.bind(&kernel, 3, &at(0), &at(256)).unwrap();
            let counted =
                pipelines.bind_indirect(&kernel, 9, &at(0), &at(512), &counts, 4).unwrap();
            let refusal =
                |count, to| pipelines.bind(&kernel, count, &at(0), &at(to)).unwrap_err().kind();
            assert_eq!(
                [refusal(1, 258), refusal(65, 768), refusal(65, 256)],
                [ErrorKind::Offset, ErrorKind::Length, ErrorKind::Overlap]
            );

            let readback = buffer(Usage::MAP_READ | Usage::COPY_DST, &[0; 512]);
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            fixed.record(&mut pass);
            counted.clone().record(&mut pass);
            drop(pass);
            encoder.copy_buffer_to_buffer(&pool, 0, &readback, 0, 1024);
            queue.submit([encoder.finish()]);
            readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            let found: Vec<[i16; 2]> =
                bytemuck::pod_collect_to_vec(&$mapped(readback.get_mapped_range(..))[..]);
            let written = |i| (64..67).contains(&i) || (128..130).contains(&i);
            assert!((0..256).all(|i| found[i] == if written(i) { [30, -40] } else { [3, -4] }));

            let mut step = [0i16; 2];
            let mut job = Job::new(&kernel).read(&[0i16, 7]).write(&mut step);
            lend(&device, &queue).run(&mut job).unwrap();
            assert_eq!(step, [0, 50]);
        }
    };
}

an_engine_on!(wgpu_29, std::convert::identity);
an_engine_on!(wgpu_30, Result::unwrap);
an_engine_on!(wgpu_31, Result::unwrap);
