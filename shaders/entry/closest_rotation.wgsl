fn sp_process() {
    r = matrix_words(sp_matN_closest_rotation(input_matrix()));
}
