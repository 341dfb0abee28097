// What a dispatch needs to know. `crates/gpu/src/shader/launch.rs` writes it.
struct SpLaunch {
    // The workgroup counts, where an indirect dispatch reads them.
    grid: vec3u,
    count: u32,
    // A texture's region, in which items lie row by row.
    origin: vec2u,
    width: u32,
    parameter: u32,
    // A zero that the compiler cannot see.
    zero: u32,
    // For a count that lives on the GPU.
    capacity: u32,
    count_word: u32,
    group_items: u32,
    grid_limit: u32,
    second_parameter: u32,
    layer: u32,
    texels: u32,
}
