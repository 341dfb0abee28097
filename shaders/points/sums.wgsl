// Sums over a set's points. The kernel's own text gives the functions that read the lists.

// A set that reaches past its list becomes one member that is not there, so a wild length costs no time.
fn sp_checked(members: SpSet) -> SpSet {
    let rooms = sp_lengths() - min(members.starts, sp_lengths());
    let room = select(sp_members(), min(min(rooms.x, rooms.y), rooms.z), sp_members() == 0xffffffffu);
    let is_there = members.count <= room - min(members.first, room);
    return SpSet(select(0xffffffffu, members.first, is_there), select(1u, members.count, is_there), members.starts);
}

// In the first round, the first square of each side is the size of its points.
fn sp_terms(at: u32, starts: vec3u, slot: u32, is_first: bool) -> SpSums {
    let index = sp_member(at);
    let places = starts + index;
    let p = sp_source(places.x);
    let q = sp_target(places.y);
    let weight = sp_weight(places.z);
    let has_weight = (weight << 1u) != 0u;
    let is_finite = all(max(p << vec3u(1u), q << vec3u(1u)) < vec3u(0xff000000u)) && weight < 0x7f800000u;
    let is_there = at < sp_members() && all(places < sp_lengths()) && all(starts <= places);
    let x = sp_impl_vec3_or(select(vec3f(), sp_in_frame(sp_load_side(slot, 0u), p), has_weight), sp_launch.zero);
    let y = sp_impl_vec3_or(select(vec3f(), sp_in_frame(sp_load_side(slot, 1u), q), has_weight), sp_launch.zero);
    let sweep = sp_load_sweep(slot);
    let w = bitcast<f32>(weight) * sweep.weight_unit;
    let miss = y * sweep.y.gain - x * sweep.x.gain;
    let sizes = vec4f(sp_impl_vec3_largest(abs(x)), 0.0, sp_impl_vec3_largest(abs(y)), 0.0);
    let column = vec4f(y, 1.0) * w;
    return SpSums(
        mat4x4f(column * x.x, column * x.y, column * x.z, column),
        select(vec4f(x.x * x.x, dot(x.yz, x.yz), y.x * y.x, dot(y.yz, y.yz)), sizes, is_first) * w,
        vec4f(dot(miss, miss) * w, w * w, f32(!(is_there && (is_finite || !has_weight))), 0.0),
    );
}

fn sp_in_frame(frame: SpFrame, bits: vec3u) -> vec3f {
    return frame.axes * sp_impl_vec3_or(sp_impl_vec3_or(bitcast<vec3f>(bits) - frame.centre, sp_launch.zero) * frame.unit, sp_launch.zero) - frame.rest;
}

// Of up to SP_BLOCK members from number `start`, one in every `step`. Each frame is read again for each point, from
// the cache: held in registers beside the sums, the two would cut the invocations that run at once by a third.
fn sp_block(members: SpSet, start: u32, step: u32, slot: u32, is_first: bool) -> SpSums {
    var sums = SpSums();
    let end = start + min(SP_BLOCK * step, members.count - start);
    for (var at = start; at < end; at += step) {
        sums = sp_added(sums, sp_terms(members.first + at, members.starts, slot, is_first));
    }
    return sums;
}
