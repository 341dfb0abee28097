fn sp_item_noise() -> vec2u {
    return sp_noise(sp_launch.parameter, sp_launch.second_parameter + sp_item);
}
