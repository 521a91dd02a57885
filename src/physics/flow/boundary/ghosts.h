/* The ghost cells of plain faces, at both ends of one axis. column.h has the others. */
#pragma once

#include "physics/clock.h"
#include "physics/flow/problem.h"

/* Its box counts the ghost layers along `axis`: the low ones, then the high ones. */
struct ghost_pass {
    int axis;
    struct box layers;
};

/* For the state, or else for the flags. */
struct ghost_job {
    struct flow_problem problem;
    struct instant instant; /* of the state; nothing is filled once its clock has stopped */
    bool is_for_stage;      /* only the stage kernel will read these ghosts */
    int pass_count;
    struct ghost_pass passes[3]; /* periodic axes come last */
    int axis;                    /* of the present pass */
    struct box known;            /* the cells that are filled before the first pass */
    real *state;
    uint8_t *flags;
};

struct ghost_place {
    int side, layer;             /* layer 0 touches the boundary */
    int64_t ghost, source, last; /* indices: where it copies from, and the block's last cell */
};

PHYSICS struct ghost_place place_ghost(const struct ghost_job *job, int64_t i, int64_t j,
                                       int64_t k) {
    const struct layout *layout = &job->problem.layout;
    int axis = job->axis, slot = (int)(axis == 0 ? i : axis == 1 ? j : k);
    int64_t stride = layout->stride[axis], n = layout->n[axis];
    struct ghost_place place;
    int ghosts = job->problem.ghosts;
    place.side = slot >= ghosts;
    place.layer = place.side ? slot - ghosts : ghosts - 1 - slot;
    int64_t outward = place.side ? stride : -stride;
    place.last = cell_index(layout, i, j, k) + ((place.side ? n - 1 : 0) - slot) * stride;
    place.ghost = place.last + (place.layer + 1) * outward;
    const struct boundary *boundary = &job->problem.boundary[axis][place.side];
    /* An axis may have fewer cells than there are layers. */
    int64_t depth = place.layer < n ? place.layer : place.layer % (int)n;
    place.source = boundary->type == BOUNDARY_PERIODIC ? place.last + (depth + 1 - n) * outward
                   : is_solid(boundary)                ? place.last - depth * outward
                                                       : place.last;
    return place;
}

PHYSICS bool is_periodic(const struct ghost_job *job, int axis) {
    return job->problem.boundary[axis][0].type == BOUNDARY_PERIODIC;
}

/* Turns the normal velocity round, or at a wall the whole velocity relative to the wall's. */
PHYSICS void reflect(const struct boundary *wall, int axis, struct conserved *cell) {
    UNROLL
    for (int a = 0; a < 3; a++) {
        if (a != axis && wall->type != BOUNDARY_WALL)
            continue;
        real momentum = cell->of[MOMENTUM + a];
        cell->of[MOMENTUM + a] = 2 * cell->of[MASS] * wall->velocity[a] - momentum;
        cell->of[ENERGY] += (cell->of[MOMENTUM + a] - momentum) * wall->velocity[a];
    }
}

/* The gas `distance` further on in an atmosphere at rest whose rt has the slope `lapse`. */
PHYSICS struct primitive continue_atmosphere(struct primitive q, real gravity, real lapse,
                                             real distance) {
    real change = larger(lapse * distance / q.rt, REAL(-0.9));
    real mean_inverse_rt = (change == 0 ? 1 : REAL_MATH(log1p)(change) / change) / q.rt;
    q.rho *= REAL_MATH(exp)(gravity * distance * mean_inverse_rt) / (1 + change);
    q.rt *= 1 + change;
    return q;
}

PHYSICS real gravity_on(const struct flow_problem *problem, int axis, const struct primitive *q) {
    return problem->force.per_mass[axis] + problem->force.per_volume[axis] / q->rho;
}

/* A slope beyond that of uniform density is a front, and no guide to what lies outside. */
PHYSICS real lapse_at_end(const struct boundary *boundary, real gravity,
                          const struct primitive *last, const struct primitive *before) {
    real lapse = (last->rt - before->rt) / boundary->to_last;
    return within(lapse, -magnitude(gravity), magnitude(gravity));
}

/* In scale heights: a thicker cell resolves no atmosphere. */
#define THICKEST_BALANCED REAL(1.5)

/* A copied pressure would leave the last cell's weight unbalanced, so `cell` is continued over
 * this distance to its ghost. */
PHYSICS void balance_weight(const struct flow_problem *problem, const real *state, int axis,
                            const struct ghost_place *place, real distance,
                            struct conserved *cell) {
    struct primitive q = to_primitive(&problem->gas, cell);
    real gravity = gravity_on(problem, axis, &q);
    if (gravity == 0)
        return;
    /* Gas too cold for its cell is falling, and is left to its mirror image. */
    real heights = magnitude(gravity * problem->boundary[axis][place->side].to_ghost[0]) / q.rt;
    if (heights > THICKEST_BALANCED)
        gravity *= square(square(THICKEST_BALANCED / heights));
    int64_t inward = (place->side ? -1 : 1) * problem->layout.stride[axis];
    struct primitive last = load_primitive(problem, state, place->last);
    struct primitive before = load_primitive(problem, state, place->last + inward);
    real lapse = lapse_at_end(&problem->boundary[axis][place->side], gravity, &last, &before);
    q = continue_atmosphere(q, gravity, lapse, distance);
    *cell = to_conserved(&problem->gas, &q);
}

PHYSICS int64_t clamp_index(int64_t index, int64_t count) {
    return index < 0 ? 0 : index < count ? index : count - 1;
}

PHYSICS struct conserved ghost_state(const struct ghost_job *job, int64_t i, int64_t j, int64_t k) {
    const struct flow_problem *problem = &job->problem;
    struct ghost_place place = place_ghost(job, i, j, k);
    const struct boundary *boundary = &problem->boundary[job->axis][place.side];
    struct conserved cell = load_state(job->state, problem->layout.size, place.source);
    if (is_solid(boundary))
        reflect(boundary, job->axis, &cell);
    if (boundary->type != BOUNDARY_PERIODIC)
        balance_weight(problem, job->state, job->axis, &place, boundary->to_ghost[place.layer],
                       &cell);
    return cell;
}

/* Writes to `index` what the ghost at (i, j, k) of the present pass holds. */
PHYSICS void copy_ghost(const struct ghost_job *job, int64_t i, int64_t j, int64_t k,
                        int64_t index) {
    if (job->flags) {
        job->flags[index] = job->flags[place_ghost(job, i, j, k).source];
        return;
    }
    struct conserved cell = ghost_state(job, i, j, k);
    store_state(job->state, job->problem.layout.size, index, &cell);
}

PHYSICS void fill_ghost(const struct ghost_job *job, int64_t i, int64_t j, int64_t k) {
    if (job->instant.clock->running)
        copy_ghost(job, i, j, k, place_ghost(job, i, j, k).ghost);
}
