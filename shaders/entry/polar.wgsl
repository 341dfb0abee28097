fn sp_process() {
    var polar = sp_matN_polar(input_matrix());
    if NON_NEGATIVE {
        polar = sp_matN_polar_non_negative(input_matrix());
    }
    r = matrix_words(polar.r);
    p = matrix_words(polar.p);
}
