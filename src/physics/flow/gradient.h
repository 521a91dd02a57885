/* What follows from the velocity gradient at a cell centre. */
#pragma once

#include "physics/flow/gas.h"

struct gradient {
    real of[3][3]; /* [component][axis] */
};

PHYSICS real curl(const struct gradient *gradient, int axis) {
    int a = (axis + 1) % 3, b = (axis + 2) % 3;
    return gradient->of[b][a] - gradient->of[a][b];
}

PHYSICS real curl_squared(const struct gradient *gradient) {
    return square(curl(gradient, 0)) + square(curl(gradient, 1)) + square(curl(gradient, 2));
}

PHYSICS real velocity_divergence(const struct gradient *gradient) {
    return gradient->of[0][0] + gradient->of[1][1] + gradient->of[2][2];
}

/* tau_ij du_i/dx_j over the viscosity, as a sum of squares, so that it is never negative. */
PHYSICS real dissipation_per_viscosity(const struct gradient *gradient) {
    real sum = 0;
    UNROLL
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3;
        sum += square(gradient->of[a][b] + gradient->of[b][a]) +
               REAL(2.0 / 3) * square(gradient->of[a][a] - gradient->of[b][b]);
    }
    return sum;
}

/* (|rotation|^2 - |strain|^2)/2 (Hunt, Wray and Moin 1988), as ParaView defines it too. */
PHYSICS real q_criterion(const struct gradient *gradient) {
    real sum = 0;
    UNROLL
    for (int a = 0; a < 3; a++)
        sum += gradient->of[a][0] * gradient->of[0][a] + gradient->of[a][1] * gradient->of[1][a] +
               gradient->of[a][2] * gradient->of[2][a];
    return REAL(-0.5) * sum;
}
