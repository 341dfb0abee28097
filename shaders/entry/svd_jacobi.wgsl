fn sp_process() {
    var svd = sp_mat3_svd_jacobi(input_matrix(), sp_launch.parameter, sp_launch.zero);
    if NON_NEGATIVE {
        svd = sp_mat3_non_negative(svd);
    }
    u = matrix_words(svd.u);
    s = value_words(svd.s);
    vt = matrix_words(svd.vt);
}
