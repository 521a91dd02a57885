/* The one source that the stage kernel adds itself: a force that is the same everywhere. */
#pragma once

#include "physics/flow/problem.h"

PHYSICS void add_body_force(const struct body_force *force, const struct primitive *q,
                            struct conserved *rate) {
    UNROLL
    for (int a = 0; a < 3; a++) {
        real push = force->per_mass[a] * q->rho + force->per_volume[a];
        rate->of[MOMENTUM + a] += push;
        rate->of[ENERGY] += push * q->velocity[a];
    }
}
