/* A stage has left its change c = b q. One sweep up each column and one down give d, from
 * (1 - dt J/3) d = c, and the new state is the old one plus d. */
#pragma once

#include "physics/flow/implicit/factor.h"

struct solve_job {
    struct columns columns;
    const struct factors *factors;
    const bool *is_on;
    const real *state;
    real *change; /* holds y on the way, and becomes the new state */
};

PHYSICS struct conserved sweep_up(const struct factors *factors, const struct conserved *change,
                                  const struct conserved *below,
                                  const struct conserved *two_below) {
    struct conserved y = {{0}};
    real negative[BLOCK];
    UNROLL
    for (int v = 0; v < BLOCK; v++)
        negative[v] = -change->of[v];
    subtract_product(factors->inverse[0], negative, y.of);
    subtract_product(factors->below[0][0], two_below->of, y.of);
    subtract_product(factors->below[1][0], below->of, y.of);
    UNROLL
    for (int v = BLOCK; v < VARIABLES; v++)
        y.of[v] = change->of[v];
    return y;
}

PHYSICS struct conserved sweep_down(const struct factors *factors, struct conserved y,
                                    const struct conserved *above,
                                    const struct conserved *two_above) {
    subtract_product(factors->above[1][0], two_above->of, y.of);
    subtract_product(factors->above[0][0], above->of, y.of);
    return y;
}
