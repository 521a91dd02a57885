/* Block LU of 1 - dt J/3, a plane after another. A plane's row, with a unit block beside it, is
 * reduced by Gauss-Jordan elimination. Each of its columns is a lane, and lanes share their results
 * only between phases, so a device may run them side by side. */
#pragma once

#include "physics/flow/implicit/columns.h"

enum { FACTOR_LANES = BAND + BLOCK, FACTOR_PHASES = 3 + BLOCK };
enum { TWO_BELOW, ONE_BELOW, DIAGONAL, ONE_ABOVE, TWO_ABOVE, UNIT }; /* the row's blocks */

/* Both begin zeroed. */
struct lane {
    real column[BLOCK], next[BLOCK]; /* the latter is J's, for the next plane */
};

struct lanes_shared {
    real below[2][BLOCK][BLOCK], pivots[BLOCK][BLOCK];
    real above[2][2 * BLOCK][BLOCK]; /* of the last two planes, by their parity */
};

/* A fixed step that is too long for sound along one axis cannot fall back, trusted or not. */
#define HOPELESS_CFL 1.26

/* Sets `is_on`. A step no longer than the explicit one, such as to meet an output, needs no solves.
 */
PHYSICS void decide_on_solves(const struct implicit_job *job) {
    struct clock *clock = job->clock;
    struct implicit_control *control = job->control;
    double cfl = clock->dt * (double)control->explicit_rate;
    control->is_on =
        clock->running &&
        (control->is_chosen ? cfl > 1.01 * job->cfl : job->is_step_fixed && cfl > HOPELESS_CFL);
    clock->is_implicit = control->is_on;
}

/* With the energy first, no pivot vanishes however fast the gas moves within its plane. */
PHYSICS int pivot_row(int turn) {
    return turn == 0 ? ENERGY : turn - 1;
}

PHYSICS void copy_column(real to[BLOCK], const real from[BLOCK]) {
    UNROLL
    for (int v = 0; v < BLOCK; v++)
        to[v] = from[v];
}

PHYSICS void subtract_product(const real *matrix, const real factor[BLOCK], real column[BLOCK]) {
    UNROLL
    for (int c = 0; c < BLOCK; c++) {
        UNROLL
        for (int v = 0; v < BLOCK; v++)
            column[v] -= matrix[c * BLOCK + v] * factor[c];
    }
}

PHYSICS void fetch_column(const struct implicit_job *job, int64_t plane, int lane,
                          struct lane *own) {
    if (lane < BAND && plane < job->columns.planes)
        copy_column(own->next, job->jacobian[plane].column[lane]);
}

PHYSICS void eliminate(const real pivot[BLOCK], int row, real column[BLOCK]) {
    real factor = column[row] * reciprocal(pivot[row]);
    UNROLL
    for (int v = 0; v < BLOCK; v++)
        column[v] = v == row ? factor : column[v] - pivot[v] * factor;
}

PHYSICS void store_factors(struct factors *factors, int lane, const real column[BLOCK]) {
    int block = lane / BLOCK, c = lane % BLOCK;
    if (block != DIAGONAL)
        copy_column(block < DIAGONAL ? factors->below[block][c]
                    : block < UNIT   ? factors->above[block - ONE_ABOVE][c]
                                     : factors->inverse[c],
                    column);
}

/* `dt` is the planned step. fetch_column has been called for plane 0. */
PHYSICS void factor_phase(const struct implicit_job *job, real dt, int64_t plane, int phase,
                          int lane, struct lane *own, struct lanes_shared *shared) {
    int block = lane / BLOCK, turn = phase - 2;
    if (phase == 0) {
        bool has_unit = block == DIAGONAL || block == UNIT;
        UNROLL
        for (int v = 0; v < BLOCK; v++)
            own->column[v] =
                (real)(has_unit && v == lane % BLOCK) - dt * REAL(1.0 / 3) * own->next[v];
        fetch_column(job, plane + 1, lane, own);
    } else if (phase <= 2) {
        /* The row of the plane two below, and then that of the plane below, clear their blocks. */
        if (block == phase || block == phase + 1)
            subtract_product(shared->below[phase - 1][0],
                             shared->above[(plane + phase - 1) & 1][lane - phase * BLOCK],
                             own->column);
    } else {
        eliminate(shared->pivots[turn - 1], pivot_row(turn - 1), own->column);
    }

    if (phase < 2 && block == phase)
        copy_column(shared->below[phase][lane % BLOCK], own->column);
    if (turn >= 0 && turn < BLOCK && lane == DIAGONAL * BLOCK + pivot_row(turn))
        copy_column(shared->pivots[turn], own->column);
    if (turn == BLOCK && (block == ONE_ABOVE || block == TWO_ABOVE))
        copy_column(shared->above[plane & 1][lane - ONE_ABOVE * BLOCK], own->column);
    if (turn == BLOCK)
        store_factors(&job->factors[plane], lane, own->column);
}
