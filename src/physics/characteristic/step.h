/* One step of the characteristic scheme, once the fluxes are known. */
#pragma once

#include "physics/characteristic/trace.h"
#include "physics/flow/stage.h"

enum { TRACE_REACH = 2 }; /* cells that a step reads on each side of one */

/* Writes the block's own cells of `next_state`, or copies all of it if the plan is not running. */
struct characteristic_job {
    struct flow_problem problem;
    struct characteristic_rule rule;
    void *workspace;
    const struct step_plan *plan;
    const real *state;
    real *next_state;
};

/* dt/dx; zero along an inactive axis. */
PHYSICS real step_ratio(const struct characteristic_job *job, int direction) {
    return job->plan->dt * job->problem.first_spacing[plane_axis(direction)].inverse_width;
}

/* The fluxes are in the axes of their faces, and `change` is in the frame. */
PHYSICS void add_net_inflow(int direction, real ratio, const struct conserved *low,
                            const struct conserved *high, struct conserved *change) {
    UNROLL
    for (int v = 0; v < VARIABLES; v++)
        change->of[frame_variable(plane_axis(direction), v)] += ratio * (low->of[v] - high->of[v]);
}

PHYSICS void store_changed_state(const real *state, real *next_state, int64_t size, int64_t index,
                                 const struct conserved *change) {
    UNROLL
    for (int v = 0; v < VARIABLES; v++)
        next_state[v * size + index] = state[v * size + index] + change->of[v];
}
