// Turns a count in the caller's buffer into a launch, as `Launch::words` does on the CPU.

@group(0) @binding(0) var<storage, read_write> launch: SpLaunch;
@group(0) @binding(1) var<storage, read> counts: array<u32>;

fn divide_up(n: u32, divisor: u32) -> u32 {
    return n / divisor + u32(n % divisor != 0u);
}

@compute @workgroup_size(1)
fn sp_main() {
    let count = min(counts[launch.count_word], launch.capacity);
    let groups = divide_up(count, launch.group_items);
    let rows = max(divide_up(groups, launch.grid_limit), 1u);
    launch.count = count;
    launch.grid = vec3u(divide_up(groups, rows), rows, 1u);
}
