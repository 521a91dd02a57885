/* The z walls of a case, and their quantities among a sample's scalars. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"

static inline const double *wall_values(const double *scalars, int side) {
    return side ? scalars + WALL_VALUES : scalars;
}

static inline double wall_friction(const double *scalars, int side) {
    const double *wall = wall_values(scalars, side);
    return hypot(wall[WALL_STRESS_X], wall[WALL_STRESS_Y]);
}

/* The thickness of the layer that belongs to each wall. */
static inline double wall_height(const struct sim_case *sim) {
    return sim->grid.length[2] / z_wall_count(sim);
}

/* Whether each wall's stress is more than round-off, as that of a gas at rest is not. */
static inline bool walls_have_friction(const struct sim_case *sim, const double *scalars) {
    double least_mach = sim->precision == PRECISION_DOUBLE ? 1e-10 : 1e-5;
    for (int side = 0; side < 2; side++) {
        const double *wall = wall_values(scalars, side);
        if (sim->boundary[2][side].type == BOUNDARY_WALL &&
            wall_friction(scalars, side) * wall_height(sim) <=
                wall[WALL_MU] * least_mach * sqrt(scalars[SCALAR_ENERGY] / wall[WALL_RHO]))
            return false;
    }
    return z_wall_count(sim) > 0;
}
