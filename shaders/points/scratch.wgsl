// The memory that a fit's passes share. They take the sets a wave at a time, and each set of a wave has a slot.
//
// One invocation sums a short set. A long one is cut into tasks, each for a workgroup. The sums of its first task go
// in its slot, and those of the others in the extra slots, of which a wave's sets share SP_EXTRAS.

const SP_LONGEST_SHORT = 512u;
const SP_LEAST_TASK = 64u * SP_BLOCK;

// The wave runs from item `first`, and the last ends at item `end`. The rows are those of the slots, then of the
// extra slots, and then one for each task, with its slot and its place among that set's tasks.
struct SpScratch { first: u32, end: u32, pieces: atomic<u32>, tasks: atomic<u32>, extras: atomic<u32>, rows: array<vec4u> }

// Within a slot: the set, its tasks, the two frames, and the sums.
const SP_TASKS_ROW = 1u;
const SP_FRAMES_ROW = 2u;
const SP_SUMS_ROW = 12u;
const SP_SLOT_ROWS = 18u;

// The sets in a wave, and the workgroups that share its tasks.
fn sp_wave() -> u32 { return sp_launch.parameter; }
fn sp_workgroups() -> u32 { return sp_launch.second_parameter; }

fn sp_extra_row(extra: u32) -> u32 { return SP_SLOT_ROWS * sp_wave() + 6u * extra; }
fn sp_task_row(task: u32) -> u32 { return sp_extra_row(SP_EXTRAS) + task; }
fn sp_load(row: u32) -> vec4f { return bitcast<vec4f>(sp_scratch.rows[row]); }
fn sp_store(row: u32, numbers: vec4f) { sp_scratch.rows[row] = bitcast<vec4u>(numbers); }

// With the round that is next, the number of its tasks, and its first extra slot.
struct SpState { members: SpSet, round_number: u32, tasks: u32, extra: u32 }

fn sp_load_state(slot: u32) -> SpState {
    let a = sp_scratch.rows[SP_SLOT_ROWS * slot];
    let b = sp_scratch.rows[SP_SLOT_ROWS * slot + SP_TASKS_ROW];
    return SpState(SpSet(a.x, a.y, b.xyz), a.z, a.w, b.w);
}

fn sp_store_state(slot: u32, state: SpState) {
    sp_scratch.rows[SP_SLOT_ROWS * slot] = vec4u(state.members.first, state.members.count, state.round_number, state.tasks);
    sp_scratch.rows[SP_SLOT_ROWS * slot + SP_TASKS_ROW] = vec4u(state.members.starts, state.extra);
}

fn sp_load_frame(row: u32) -> SpFrame {
    let axes = mat3x3f(sp_load(row + 1u).xyz, sp_load(row + 2u).xyz, sp_load(row + 3u).xyz);
    return SpFrame(sp_load(row).xyz, sp_load(row).w, axes, sp_load(row + 1u).w, sp_load(row + 4u).xyz);
}

fn sp_store_frame(row: u32, frame: SpFrame, last: f32) {
    sp_store(row, vec4f(frame.centre, frame.unit));
    sp_store(row + 1u, vec4f(frame.axes[0], frame.gain));
    sp_store(row + 2u, vec4f(frame.axes[1], last));
    sp_store(row + 3u, vec4f(frame.axes[2], 0.0));
    sp_store(row + 4u, vec4f(frame.rest, 0.0));
}

fn sp_load_side(slot: u32, side: u32) -> SpFrame {
    return sp_load_frame(SP_SLOT_ROWS * slot + SP_FRAMES_ROW + 5u * side);
}

fn sp_load_sweep(slot: u32) -> SpSweep {
    let row = SP_SLOT_ROWS * slot + SP_FRAMES_ROW;
    return SpSweep(sp_load_frame(row), sp_load_frame(row + 5u), sp_load(row + 2u).w);
}

fn sp_store_sweep(slot: u32, sweep: SpSweep) {
    sp_store_frame(SP_SLOT_ROWS * slot + SP_FRAMES_ROW, sweep.x, sweep.weight_unit);
    sp_store_frame(SP_SLOT_ROWS * slot + SP_FRAMES_ROW + 5u, sweep.y, 0.0);
}

fn sp_load_sums(row: u32) -> SpSums {
    return SpSums(mat4x4f(sp_load(row), sp_load(row + 1u), sp_load(row + 2u), sp_load(row + 3u)), sp_load(row + 4u), sp_load(row + 5u));
}

fn sp_store_sums(row: u32, sums: SpSums) {
    sp_store(row, sums.moments[0]);
    sp_store(row + 1u, sums.moments[1]);
    sp_store(row + 2u, sums.moments[2]);
    sp_store(row + 3u, sums.moments[3]);
    sp_store(row + 4u, sums.squares);
    sp_store(row + 5u, sums.rest);
}

// Of all its tasks.
fn sp_set_sums(slot: u32) -> SpSums {
    let state = sp_load_state(slot);
    var total = sp_load_sums(SP_SLOT_ROWS * slot + SP_SUMS_ROW);
    for (var first = 1u; first < state.tasks; first += SP_BLOCK) {
        var sums = SpSums();
        for (var task = first; task < min(first + SP_BLOCK, state.tasks); task++) {
            sums = sp_added(sums, sp_load_sums(sp_extra_row(state.extra + task - 1u)));
        }
        total = sp_added(total, sums);
    }
    return total;
}

fn sp_pieces(members: SpSet) -> u32 {
    return select(0u, (members.count - 1u) / SP_LEAST_TASK + 1u, SP_LONGEST_SHORT < members.count);
}

fn sp_start_wave(first: u32) {
    sp_scratch.first = first;
    atomicStore(&sp_scratch.pieces, 0u);
    atomicStore(&sp_scratch.tasks, 0u);
    atomicStore(&sp_scratch.extras, 0u);
}
