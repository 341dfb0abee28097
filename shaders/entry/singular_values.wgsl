fn sp_process() {
    let values = sp_matN_singular_values(input_matrix());
    s = value_words(select(values, abs(values), NON_NEGATIVE));
}
