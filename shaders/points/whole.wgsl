// The whole kernel as one dispatch, in which each invocation takes a set alone. It needs no scratch memory.

var<private> sp_sweep: SpSweep;

fn sp_load_sweep(slot: u32) -> SpSweep { return sp_sweep; }

fn sp_load_side(slot: u32, side: u32) -> SpFrame {
    if side == 0u {
        return sp_sweep.x;
    }
    return sp_sweep.y;
}

fn sp_sums(members: SpSet, sweep: SpSweep, is_first: bool) -> SpSums {
    sp_sweep = sweep;
    var total = SpSums();
    var start = 0u;
    while start < members.count {
        var blocks = SpSums();
        for (var left = 128u; left > 0u && start < members.count; left--) {
            blocks = sp_added(blocks, sp_block(members, start, 1u, 0u, is_first));
            start += min(SP_BLOCK, members.count - start);
        }
        total = sp_added(total, blocks);
    }
    // Mesa's software drivers cut long loops short.
    total.rest.z += f32(start < members.count);
    return total;
}

fn sp_process() {
    let members = sp_checked(sp_set());
    let centred = sp_centred(sp_sums(members, sp_about(vec3f(), vec3f()), true));
    let turned = sp_axes(sp_sums(members, centred, false), centred, SP_KIND);
    sp_finish(sp_sums(members, turned, false), turned);
}
