/* Low-storage Runge-Kutta (Williamson 1980): q = -a q + dt R(U), then U += b q. */
#pragma once

#include "physics/fused.h"

/* A new value as so much of U and so much of q. */
struct rk_mix {
    real of_value, of_increment;
};

/* A stage's memory is the last q or, with `from_states` = 1, the last U, whose difference to this
 * one is -b q. `a` is the factor of that. */
struct rk_factors {
    real a, from_states;
    struct rk_mix next_value, next_memory;
};

PHYSICS real rk_increment(const struct rk_factors *factors, real memory, real value, real dt,
                          real rate) {
    return dt * rate - factors->a * (memory - factors->from_states * value);
}

PHYSICS real rk_mixed(struct rk_mix mix, real value, real increment) {
    return mix.of_value * value + mix.of_increment * increment;
}

/* Both at once, from `change` = dt R, with the same bits on every device. Returns the new U. The
 * flow does without that, since a processor with no fused multiply-add must emulate it. */
PHYSICS real rk_fused_stage(real a, real b, real change, real value, real *increment) {
    *increment = fused(-a, *increment, change);
    return fused(b, *increment, value);
}
