// Each of these is bound to a table of the numbers below 1024, at an offset that the pass gives.
@group(1) @binding(0) var<uniform> sp_digit0: vec4u;
@group(1) @binding(1) var<uniform> sp_digit1: vec4u;
@group(1) @binding(2) var<uniform> sp_digit2: vec4u;
@group(1) @binding(3) var<uniform> sp_digit3: vec4u;
@group(1) @binding(4) var<uniform> sp_digit4: vec4u;
@group(1) @binding(5) var<uniform> sp_digit5: vec4u;

fn sp_range_start() -> u32 {
    return sp_digit0.x | (sp_digit1.x << 10u) | (sp_digit2.x << 20u);
}

fn sp_range_end() -> u32 {
    return sp_digit3.x | (sp_digit4.x << 10u) | (sp_digit5.x << 20u);
}
