/* sigmapack's CPU kernels for C99 and C++17: SIMD, threads, f64 and the fits. MIT OR Apache-2.0.
 *
 * Link the CMake target sigmapack::batch. No function unwinds, and any may be called from several threads at once. */

#ifndef SIGMAPACK_H
#define SIGMAPACK_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sigmapack_kernel sigmapack_kernel;

/* How the numbers of one item lie. */
enum sigmapack_arrangement {
    SIGMAPACK_AS_IN_THE_ID = 0,
    SIGMAPACK_PACKED = 1,               /* column by column, as in glm and by default in Eigen */
    SIGMAPACK_PADDED = 2,               /* likewise, with three numbers taking the room of four */
    SIGMAPACK_ROW_MAJOR = 3,            /* row by row */
    SIGMAPACK_MAT4_CORNER = 4,          /* the top left of a column-major 4x4 matrix, whose rest is left alone */
    SIGMAPACK_ROW_MAJOR_MAT4_CORNER = 5 /* the same, of a row-major one */
};

/* One input or output. Its numbers have the type that the manifest gives for its port. */
typedef struct sigmapack_array {
    const void* data; /* the first item, which is written if it is an output's */
    size_t count;     /* of items. It is the same for every port that is no list */
    size_t stride;    /* the bytes from one item to the next, or 0 if nothing lies between them */
    int arrangement;  /* a sigmapack_arrangement */
} sigmapack_array;

/* The kernel that has this id, such as "svd/dmat3/direct", or null if there is none.
 *
 * With a count of 0 it has the usual parameters. Otherwise they are: for pinv, the cut-off; for a clamp, the least and
 * the greatest value; for stochastic rounding, the seed. The ids "pack-fitted" and "unpack-fitted" take the low and the high
 * end of each of two ranges, and "pack-fitted/stochastic" then a seed. */
sigmapack_kernel* sigmapack_kernel_new(const char* id, const double* parameters, size_t count);

/* Null is ignored. */
void sigmapack_kernel_free(sigmapack_kernel* kernel);

/* Runs a kernel on `count` arrays: its inputs and then its outputs, in the manifest's order. Returns 0, or else 1 and
 * writes nothing.
 *
 * Arrays may be fields of one array of structs, and an output may replace an input. Meanwhile no other thread may touch the
 * memory from an output's first item to its last, or write to that of an input. It uses at most `threads`, where 0 means every core,
 * and the results do not depend on that. After a fork, use 1. */
int sigmapack_run(const sigmapack_kernel* kernel, const sigmapack_array* arrays, size_t count, size_t threads);

/* Why this thread's last failing call failed. The text lasts until its next failure. */
const char* sigmapack_error(void);

/* Every kernel's id, ports and error bounds, as JSON. */
const char* sigmapack_manifest(void);

#ifdef __cplusplus
}
#include "sigmapack/batch.hpp"
#endif

#endif
