// The operations that DXC's code calls, as a GPU does them: multiply-adds fused, and roots inexact.

#include <math.h>
#include <stdlib.h>

#define OPERATION(type, name, parameters, symbol) \
    type name parameters __asm__("dx.op." symbol); \
    type name parameters

void shader(void);
static const float *input;
static float *output;

void kernel(const float *from, float *to) {
    input = from;
    output = to;
    shader();
}

OPERATION(float, load, (int code, int signal, int row), "loadInput.f32") { return input[row]; }

OPERATION(unsigned, zero, (int code), "loadInput.i32") { return 0; }

OPERATION(void, store, (int code, int signal, int row, char column, float value), "storeOutput.f32") {
    output[row] = value;
}

OPERATION(float, dot2, (int code, float ax, float ay, float bx, float by), "dot2.f32") {
    return fmaf(ay, by, ax * bx);
}

OPERATION(float, dot3, (int code, float ax, float ay, float az, float bx, float by, float bz), "dot3.f32") {
    return fmaf(az, bz, dot2(code, ax, ay, bx, by));
}

OPERATION(float, dot4, (int code, float ax, float ay, float az, float aw, float bx, float by, float bz, float bw), "dot4.f32") {
    return fmaf(aw, bw, dot3(code, ax, ay, az, bx, by, bz));
}

OPERATION(float, mad, (int code, float a, float b, float c), "tertiary.f32") { return fmaf(a, b, c); }

OPERATION(float, unary, (int code, float x), "unary.f32") {
    if (code == 6) return fabsf(x);
    // One step past the nearest, so that polishing has something to mend.
    if (code == 25) return nextafterf(1 / sqrt(x), 0);
    abort();
}

OPERATION(float, binary, (int code, float a, float b), "binary.f32") {
    if (code != 35 && code != 36) abort();
    return code == 35 ? fmaxf(a, b) : fminf(a, b);
}

OPERATION(unsigned, extreme, (int code, unsigned a, unsigned b), "binary.i32") {
    if (code != 39 && code != 40) abort();
    return (a > b) == (code == 39) ? a : b;
}
