fn sp_process() {
    var svd = sp_matN_svd(input_matrix());
    if NON_NEGATIVE {
        svd = sp_matN_non_negative(svd);
    }
    u = matrix_words(svd.u);
    s = value_words(svd.s);
    vt = matrix_words(svd.vt);
}
