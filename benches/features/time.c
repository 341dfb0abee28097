/* The same as time.rs, through the C library. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "sigmapack.h"

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void* contents(const char* path) {
    FILE* file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) exit(2);
    const size_t length = (size_t)ftell(file);
    void* bytes = malloc(length);
    rewind(file);
    if (!bytes || fread(bytes, 1, length, file) != length || fclose(file)) exit(2);
    return bytes;
}

int main(int count, char** arguments) {
    double given[5], least = 1e9;
    sigmapack_array arrays[16];
    size_t ports = 0;
    const int found = sscanf(arguments[2], "%lf %lf %lf %lf %lf", given, given + 1, given + 2, given + 3, given + 4);
    const sigmapack_kernel* kernel = sigmapack_kernel_new(arguments[1], given, found > 0 ? (size_t)found : 0);
    for (char** port = arguments + 3; port < arguments + count; port += 3) {
        arrays[ports++] = (sigmapack_array){contents(port[0]), strtoul(port[1], NULL, 10), strtoul(port[2], NULL, 10), 0};
    }
    for (int calls = 1, turns = 0; turns < 5;) {
        const double start = now();
        for (int call = 0; call < calls; call++) {
            if (sigmapack_run(kernel, arrays, ports, 1)) return fputs(sigmapack_error(), stderr), 1;
        }
        const double time = now() - start;
        if (time / calls < least) least = time / calls;
        if (time < 1e-3) calls *= 2;
        else turns++;
    }
    printf("%g\n", least);
    return 0;
}
