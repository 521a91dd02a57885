/* What all kernels of the passive scalars share. docs/scalars.md has the method.
 *
 * Scalars are stored per unit mass, one array after the other, in the state's layout. Masses, of a
 * cell or through a face, are in units in which the grid's mean cell has the volume 1. */
#pragma once

#include "physics/flow/control.h"

enum {
    SCALAR_GHOSTS = 3,
    MOST_ROUNDS = 9,  /* see sweep.h */
    MOST_PENDING = 3, /* stages that one pass records */
};

/* Each from cell -1 on, and padded for vectors. The first three are those of struct spacing. */
struct axis_tables {
    const real *inverse_width, *two_point, *four_point;
    const real *size;     /* the width over the mean width */
    const real *nearness; /* of the high face: 2 where a value may be held on it, and else 1 */
};

struct scalar_grid {
    struct layout layout;
    struct axis_tables along[3];
    real per_mean_width[3];
    const cell_mark *marks;
    int dimensions, count;
    bool has_end[3][2]; /* of the whole grid, and not a periodic one */
};

PHYSICS real cell_volume(const struct scalar_grid *grid, const int64_t cell[3], int64_t index) {
    real whole = grid->along[0].size[cell[0]] *
                 (grid->along[1].size[cell[1]] * grid->along[2].size[cell[2]]);
    return is_in_body(grid->marks, index) ? whole : whole * (real)gas_share(grid->marks, index);
}

PHYSICS real face_area(const struct scalar_grid *grid, int normal, const int64_t cell[3]) {
    real area = component(grid->per_mean_width, normal);
    UNROLL
    for (int a = 0; a < 3; a++)
        area *= a == normal ? 1 : grid->along[a].size[cell[a]];
    return area;
}

struct weighed_stages {
    int count;
    const real *state[MOST_PENDING];
    real weight[MOST_PENDING];
};

/* The values that a scalar has had so far. */
struct scalar_range {
    real low, high;
};

PHYSICS void widen_range(struct scalar_range *range, real low, real high) {
    range->low = smaller(range->low, low);
    range->high = larger(range->high, high);
}

/* What the device decides for the scalars' step. Its counts serve as gates. */
struct scalar_control {
    real dt;
    int runs, in_order[2]; /* of the axes: on even steps rising, and on odd ones falling */
    int owes[MOST_ROUNDS]; /* some face has mass left after this round */
    int last_round;
    int substeps; /* of the diffusion */
    real substep;
};

/* A recorded step holds every kernel that it may need, and each runs only if its gate is open. */
struct scalar_gate {
    const int *count; /* NULL for one that always is */
    int above;
};

PHYSICS bool is_gate_open(struct scalar_gate gate) {
    return !gate.count || *gate.count > gate.above;
}

struct scalar_plan_job {
    struct clock *clock;
    const struct flow_control *flow;
    struct scalar_control *control;
    real given_dt; /* 0 for the planned step, if that is going to count */
    int last_round;
};

PHYSICS void plan_scalars(const struct scalar_plan_job *job) {
    struct scalar_control *control = job->control;
    if (control->owes[control->last_round])
        job->clock->lapses |= LAPSE_OF_TRANSPORT;
    control->last_round = job->last_round;
    control->runs = job->given_dt != 0 || step_counts(job->clock, job->flow);
    control->dt = job->given_dt != 0 ? job->given_dt : job->flow->plan.dt;
    for (int odd = 0; odd < 2; odd++)
        control->in_order[odd] = control->runs && job->clock->now.step % 2 == odd;
    for (int round = 0; round < MOST_ROUNDS; round++)
        control->owes[round] = 0;
}

/* A value that is far below any use would soon be subnormal, which slows a CPU a hundredfold. */
PHYSICS real without_dust(real value) {
    return magnitude(value) < REAL(CFDSIM_SINGLE ? 1e-30 : 1e-200) ? 0 : value;
}
