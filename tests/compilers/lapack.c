// LAPACK's f32 routines on a 3×3 matrix, with their results in our conventions.

#include <string.h>

void sgesvd_(), ssyev_();

// Negates three numbers `step` apart if the matrix is a reflection, and tells by the sign.
static float make_rotation(float *m, int first, int step) {
    float determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant += m[i] * (m[3 + j] * m[6 + k] - m[3 + k] * m[6 + j]);
    }
    float sign = determinant < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++) m[first + i * step] *= sign;
    return sign;
}

void kernel(const float *input, float *output) {
    int size = 3, room = 256, status;
    float a[9], work[256];
    memcpy(a, input, sizeof a);
    if (OUTPUTS == 21) {
        float *u = output, *s = output + 9, *vt = output + 12;
        sgesvd_("A", "A", &size, &size, a, &size, s, u, &size, vt, &size, work, &room, &status, 1L, 1L);
        s[2] *= make_rotation(u, 6, 1) * make_rotation(vt, 2, 3);
    } else {
        ssyev_("V", "L", &size, a, &size, output, work, &room, &status, 1L, 1L);
        make_rotation(a, 6, 1);
        memcpy(output + 3, a, sizeof a);
    }
}
