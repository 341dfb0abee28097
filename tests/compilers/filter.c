// Reads matrices of INPUTS floats, and writes the OUTPUTS floats that `kernel` makes of each.

#include <stdio.h>

void kernel(const float *input, float *output);

int main(void) {
    float input[INPUTS], output[OUTPUTS];
    while (fread(input, sizeof input, 1, stdin)) {
        kernel(input, output);
        fwrite(output, sizeof output, 1, stdout);
    }
}
