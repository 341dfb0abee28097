// A fit's passes. Each is compiled by itself, as the text from its own heading to the next.

// ---- first wave

fn sp_process(cell: u32, lane: u32, items: vec2u) {
    if lane == 0u {
        sp_scratch.end = items.y;
        sp_start_wave(items.x);
    }
}

// ---- next wave

fn sp_process(cell: u32, lane: u32, items: vec2u) {
    if lane == 0u {
        sp_start_wave(sp_scratch.first + sp_wave());
    }
}

// ---- begin

fn sp_process(slot: u32) {
    let members = sp_checked(sp_set());
    sp_store_state(slot, SpState(members, 0u, 0u, 0u));
    sp_store_sweep(slot, sp_about(vec3f(), vec3f()));
    if sp_pieces(members) > 0u {
        atomicAdd(&sp_scratch.pieces, sp_pieces(members));
    }
}

// ---- share

// Tasks are as short as the extra slots allow, so work follows the points.
fn sp_process(slot: u32) {
    var state = sp_load_state(slot);
    if sp_pieces(state.members) > 0u {
        let extras = (sp_pieces(state.members) - 1u) / (atomicLoad(&sp_scratch.pieces) / SP_EXTRAS + 1u);
        state.extra = atomicAdd(&sp_scratch.extras, extras);
        state.tasks = 1u + select(0u, extras, state.extra <= SP_EXTRAS && extras <= SP_EXTRAS - state.extra);
        sp_store_state(slot, state);
        let first = atomicAdd(&sp_scratch.tasks, state.tasks);
        for (var task = 0u; task < state.tasks; task++) {
            sp_scratch.rows[sp_task_row(first + task)] = vec4u(slot, task, 0u, 0u);
        }
    }
}

// ---- sum short sets

fn sp_process(slot: u32) {
    let state = sp_load_state(slot);
    let row = SP_SLOT_ROWS * slot + SP_SUMS_ROW;
    if state.tasks == 0u {
        sp_store_sums(row, SpSums());
        for (var start = 0u; start < state.members.count; start += SP_BLOCK) {
            let sums = sp_block(state.members, start, 1u, slot, state.round_number == 0u);
            sp_store_sums(row, sp_added(sums, sp_load_sums(row)));
        }
    }
}

// ---- sum long sets

var<workgroup> sp_task_count: u32;
var<workgroup> sp_span: vec3u;
// Two lanes share each, since workgroup memory limits how many workgroups run at once.
var<workgroup> sp_shares: array<SpSums, 32>;

fn sp_add_share(at: u32, sums: SpSums) {
    sp_shares[at] = sp_added(sums, sp_shares[at]);
}

fn sp_process(cell: u32, lane: u32, items: vec2u) {
    if lane == 0u {
        sp_task_count = atomicLoad(&sp_scratch.tasks);
    }
    let tasks = workgroupUniformLoad(&sp_task_count);
    for (var next = cell; next < tasks; next += sp_workgroups()) {
        let task = sp_scratch.rows[sp_task_row(next)].xy;
        let state = sp_load_state(task.x);
        if lane < 32u {
            sp_shares[lane] = SpSums();
        }
        if lane == 0u {
            sp_span = vec3u(task.y, sp_pieces(state.members), state.tasks);
        }
        let span = workgroupUniformLoad(&sp_span);
        for (var piece = span.x; piece < span.y; piece += span.z) {
            let start = min(piece * SP_LEAST_TASK + lane, state.members.count);
            let sums = sp_block(state.members, start, 64u, task.x, state.round_number == 0u);
            if lane < 32u {
                sp_add_share(lane, sums);
            }
            workgroupBarrier();
            if lane >= 32u {
                sp_add_share(lane - 32u, sums);
            }
            workgroupBarrier();
        }
        for (var reach = 16u; reach > 0u; reach /= 2u) {
            workgroupBarrier();
            if lane < reach {
                sp_add_share(lane, sp_shares[lane + reach]);
            }
        }
        if lane == 0u {
            sp_store_sums(select(sp_extra_row(state.extra + task.y - 1u), SP_SLOT_ROWS * task.x + SP_SUMS_ROW, task.y == 0u), sp_shares[0]);
        }
        workgroupBarrier();
    }
}

// ---- find the centres

fn sp_process(slot: u32) {
    var state = sp_load_state(slot);
    state.round_number = 1u;
    sp_store_sweep(slot, sp_centred(sp_set_sums(slot)));
    sp_store_state(slot, state);
}

// ---- find the axes

fn sp_process(slot: u32) {
    sp_store_sweep(slot, sp_axes(sp_set_sums(slot), sp_load_sweep(slot), SP_KIND));
}

// ---- solve

fn sp_process(slot: u32) {
    sp_finish(sp_set_sums(slot), sp_load_sweep(slot));
}
