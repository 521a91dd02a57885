/* What the device learns from the state after each step, and how it plans the next from that. */
#pragma once

#include "physics/flow/stage.h"

/* The parts of 1/dt at a CFL number of 1, along one axis. */
struct axis_rates {
    real sound_and_flow, diffusion, mixing;
};

PHYSICS struct axis_rates rates_along(const struct flow_problem *problem, const struct primitive *q,
                                      real mu, const struct cell_spacing *spacing, int axis) {
    real inverse_width = spacing->along[axis].inverse_width;
    /* A hot wall heats the gas beside it with its own viscosity. */
    mu = larger(mu, problem->gas.wall_mu);
    struct axis_rates rates = {
        (magnitude(q->velocity[axis]) + root(problem->gas.signal_per_rt * q->rt)) * inverse_width,
        problem->gas.diffusivity * mu * reciprocal(q->rho) * square(inverse_width),
        inverse_width > 0 ? 8 * problem->mixing : 0};
    return rates;
}

PHYSICS real step_rate(const struct flow_problem *problem, const struct primitive *q, real mu,
                       const struct cell_spacing *spacing) {
    real sum = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        struct axis_rates rates = rates_along(problem, q, mu, spacing, axis);
        sum += rates.sound_and_flow + rates.diffusion + rates.mixing;
    }
    return sum;
}

struct survey {
    double mass, momentum; /* volume means; the momentum along x. Only if the job asks */
    int64_t bad_cell;
    real rate; /* the largest */
};

PHYSICS struct survey empty_survey(void) {
    struct survey survey = {0, 0, NO_BAD_CELL, 0};
    return survey;
}

PHYSICS void merge_surveys(struct survey *total, const struct survey *other) {
    total->mass += other->mass;
    total->momentum += other->momentum;
    total->bad_cell = other->bad_cell < total->bad_cell ? other->bad_cell : total->bad_cell;
    total->rate = larger(total->rate, other->rate);
}

struct survey_job {
    struct flow_problem problem;
    const real *state;
    uint8_t *flags; /* the sensor's; NULL unless the flux is hybrid */
    void *workspace;
    bool sums_flow_rate;
    int stream_axis; /* x, in the frame */
    struct survey *result;
};

PHYSICS void survey_flow_rate(real rho, real momentum, const struct cell_spacing *spacing,
                              struct survey *total) {
    total->mass += volume_share(spacing) * (double)rho;
    total->momentum += volume_share(spacing) * (double)momentum;
}

/* A maximum would swallow a NaN, so a cell is tested by itself. */
PHYSICS bool is_valid_cell(const struct primitive *q, real rate) {
    return is_physical(q) & is_finite(rate);
}

PHYSICS void survey_primitive(const struct survey_job *job, const struct primitive *q,
                              const struct cell_spacing *spacing, int64_t i, int64_t j, int64_t k,
                              struct survey *total) {
    const struct flow_problem *problem = &job->problem;
    real rate = step_rate(problem, q, viscosity(&problem->gas, q->rt), spacing);
    total->rate = larger(total->rate, rate);
    if (!is_valid_cell(q, rate)) {
        int64_t cell = global_index(&problem->layout, i, j, k);
        total->bad_cell = cell < total->bad_cell ? cell : total->bad_cell;
    }
    if (job->sums_flow_rate)
        survey_flow_rate(q->rho, q->rho * component(q->velocity, job->stream_axis), spacing, total);
}

PHYSICS void survey_cell(const struct survey_job *job, int64_t i, int64_t j, int64_t k,
                         struct survey *total) {
    const struct flow_problem *problem = &job->problem;
    struct primitive q = load_primitive(problem, job->state, cell_index(&problem->layout, i, j, k));
    struct cell_spacing spacing = spacing_at(problem, i, j, k);
    survey_primitive(job, &q, &spacing, i, j, k, total);
}
