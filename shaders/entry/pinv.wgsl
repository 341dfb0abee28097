fn sp_process() {
    pinv = matrix_words(sp_matN_pinv(input_matrix(), bitcast<f32>(sp_launch.parameter)));
}
