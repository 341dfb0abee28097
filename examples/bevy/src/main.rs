//! A headless Bevy app that records a sigmapack kernel on Bevy's device, then runs a shader of its
//! own that imports the `linalg` library. It checks the results and plots them in `stretches.png`.

use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{
    storage_buffer_read_only_sized, storage_buffer_sized,
};
use bevy::render::render_resource::*;
use bevy::render::renderer::{
    FlushCommands, RenderContext, RenderDevice, RenderGraph, RenderGraphSystems,
};
use bevy::render::{RenderApp, RenderPlugin, RenderStartup};
use sigmapack::Kernel;
use sigmapack::linalg::{self, Layout};
use sigmapack::shader::Library;
use sigmapack::wgpu_29::{Dispatch, Pipelines};

/// A snow and jelly simulation's deformation gradients, after a 128-byte header.
const DEFORMATION: &[u8] = include_bytes!("../../data/deformation.npy");
const MOST_FRAMES: usize = 100;

#[derive(Resource)]
struct Shaders {
    /// A library can be imported for as long as a handle to it lives.
    _library: Handle<Shader>,
    stretch: Handle<Shader>,
}

#[derive(Resource)]
struct Frame {
    closest_rotation: Dispatch,
    stretch: CachedComputePipelineId,
    group: BindGroup,
    stretches: Buffer,
    readback: Buffer,
    count: u32,
    ran: bool,
}

fn deformations() -> Vec<Mat3> {
    let rows = DEFORMATION[128..].chunks(36).map(bytemuck::pod_read_unaligned::<Mat3>);
    rows.map(|rows| rows.transpose()).collect()
}

fn prepare(
    mut commands: Commands,
    device: Res<RenderDevice>,
    cache: Res<PipelineCache>,
    shaders: Res<Shaders>,
) -> Result {
    // Mat3A has the 48 bytes of WGSL's mat3x3f.
    let padded: Vec<_> = deformations().into_iter().map(Mat3A::from).collect();
    let (count, bytes) = (padded.len() as u32, bytemuck::cast_slice(&padded));
    let buffer = |contents, usage| {
        device.create_buffer_with_data(&BufferInitDescriptor { label: None, contents, usage })
    };
    let [deformations, rotations] = [(); 2].map(|()| buffer(bytes, BufferUsages::STORAGE));
    let stretches =
        buffer(&bytes[..16 * padded.len()], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let readback =
        buffer(&bytes[..16 * padded.len()], BufferUsages::MAP_READ | BufferUsages::COPY_DST);

    let closest_rotation = Pipelines::new(device.wgpu_device()).bind(
        &Kernel::closest_rotation(Layout::Mat3A),
        count,
        &[deformations.as_entire_buffer_binding()],
        &[rotations.as_entire_buffer_binding()],
    )?;

    let read = || storage_buffer_read_only_sized(false, None);
    let entries = (read(), read(), storage_buffer_sized(false, None));
    let layout = BindGroupLayoutDescriptor::new(
        "stretch",
        &BindGroupLayoutEntries::sequential(ShaderStages::COMPUTE, entries),
    );
    let buffers = (
        deformations.as_entire_binding(),
        rotations.as_entire_binding(),
        stretches.as_entire_binding(),
    );
    let group = device.create_bind_group(
        None,
        &cache.get_bind_group_layout(&layout),
        &BindGroupEntries::sequential(buffers),
    );
    let stretch = cache.queue_compute_pipeline(ComputePipelineDescriptor {
        layout: vec![layout],
        shader: shaders.stretch.clone(),
        ..default()
    });
    commands.insert_resource(Frame {
        closest_rotation,
        stretch,
        group,
        stretches,
        readback,
        count,
        ran: false,
    });
    Ok(())
}

fn record(mut context: RenderContext, cache: Res<PipelineCache>, mut frame: ResMut<Frame>) {
    let Some(stretch) = cache.get_compute_pipeline(frame.stretch) else { return };
    let encoder = context.command_encoder();
    let mut pass = encoder.begin_compute_pass(&default());
    frame.closest_rotation.record(&mut pass);
    pass.set_pipeline(stretch);
    pass.set_bind_group(0, &frame.group, &[]);
    pass.dispatch_workgroups(frame.count / 64, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&frame.stretches, 0, &frame.readback, 0, None);
    frame.ran = true;
}

/// An app with Bevy's core pipeline has this already.
fn submit(mut commands: FlushCommands) {
    commands.flush();
}

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: bevy::window::ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() }),
    );
    let mut assets = app.world_mut().resource_mut::<Assets<Shader>>();
    let library = format!("#define_import_path sigmapack::linalg\n{}", Library::Linalg.wgsl());
    let shaders = Shaders {
        _library: assets.add(Shader::from_wgsl(library, "sigmapack/linalg.wgsl")),
        stretch: assets.add(Shader::from_wgsl(include_str!("stretch.wgsl"), "stretch.wgsl")),
    };
    app.sub_app_mut(RenderApp)
        .insert_resource(shaders)
        .add_systems(RenderStartup, prepare)
        .add_systems(RenderGraph, record.in_set(RenderGraphSystems::Render))
        .add_systems(RenderGraph, submit.in_set(RenderGraphSystems::Submit));

    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    for _ in 0..MOST_FRAMES {
        app.update();
        let world = app.sub_app(RenderApp).world();
        if let Some(frame) = world.get_resource::<Frame>().filter(|frame| frame.ran) {
            frame.readback.map_async(MapMode::Read, .., drop);
            world.resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
            return check_and_plot(&bytemuck::pod_collect_to_vec(
                &frame.readback.get_mapped_range(..)[..],
            ));
        }
    }
    Err("the shader never became ready".into())
}

/// Plots the least stretch against the greatest, each within 4% of 1. Outliers land on the edge.
fn check_and_plot(stretches: &[Vec4]) -> Result {
    let mut pixels = [[255u8; 512]; 512];
    for (deformation, stretch) in deformations().iter().zip(stretches) {
        let expected = Vec3::from(linalg::singular_values(deformation.to_cols_array()));
        assert!(stretch.zyx().abs_diff_eq(expected, 1e-5), "{stretch} should be {expected}");
        let at = (vec2(stretch.z - 0.96, 1.04 - stretch.x) / 0.08 * 512.0)
            .as_uvec2()
            .min(UVec2::splat(511));
        pixels[at.y as usize][at.x as usize] /= 4;
    }
    println!("all {} stretches match the CPU's", stretches.len());
    let encoder = png::Encoder::new(std::fs::File::create("stretches.png")?, 512, 512);
    Ok(encoder.write_header()?.write_image_data(pixels.as_flattened())?)
}
