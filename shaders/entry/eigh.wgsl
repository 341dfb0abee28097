fn sp_process() {
    let eigen = sp_matN_eigh(input_matrix());
    w = value_words(eigen.w);
    v = matrix_words(eigen.v);
}
