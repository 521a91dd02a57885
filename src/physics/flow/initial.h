/* The first state from its formulas, and the cell that limits its step. */
#pragma once

#include "physics/flow/fields.h"
#include "physics/flow/implicit/planes.h"
#include "physics/formula.h"
#include "physics/given_values.h"

/* At best: only a survey knows which cells are upwinded, and how far a solve can be trusted. */
PHYSICS real initial_rate(const struct flow_problem *problem, int implicit_axis, double cfl,
                          const struct primitive *q, const struct cell_spacing *spacing) {
    real mu = viscosity(&problem->gas, q->rt), rate = step_rate(problem, q, mu, spacing, false);
    if (implicit_axis < 0)
        return rate;
    real sound = sound_speed(&problem->gas, q) * spacing->along[implicit_axis].inverse_width;
    return smaller(rate, larger(rate_across_z(problem, implicit_axis, q, mu, *spacing),
                                rate_of_trust(cfl, sound / REAL(LARGEST_SOUND_COURANT))));
}

/* The first of the cells with the largest rate. */
struct fastest {
    real rate;
    int64_t index;  /* in a dense array of their box */
    bool has_fault; /* any of them */
};

PHYSICS struct fastest empty_fastest(void) {
    struct fastest none = {0, 0, false};
    return none;
}

PHYSICS void merge_fastest(struct fastest *total, const struct fastest *other) {
    bool has_fault = total->has_fault || other->has_fault;
    if (other->rate > total->rate || (other->rate == total->rate && other->index < total->index))
        *total = *other;
    total->has_fault = has_fault;
}

struct formula_job {
    struct initial_job to; /* without values */
    const struct instruction *code[GIVEN_FIELDS];
    int length[GIVEN_FIELDS];
    const double *centres[3]; /* of the box's cells along each frame axis */
    bool has_temperature, has_rho;
    double gamma, r, cfl;
    int implicit_axis;
};

PHYSICS void evaluate_initial_cell(const struct formula_job *job, int64_t i, int64_t j, int64_t k,
                                   struct fastest *total) {
    const struct initial_job *to = &job->to;
    const int64_t cell[3] = {i, j, k};
    double centre[4] = {0}, given[GIVEN_FIELDS];
    for (int axis = 0; axis < 3; axis++)
        centre[to->grid_axis[axis]] = job->centres[axis][cell[axis] - to->box.start[axis]];
    for (int field = 0; field < GIVEN_FIELDS; field++)
        given[field] = evaluate_in_cell(job->code[field], job->length[field], centre,
                                        global_index(&to->problem.layout, i, j, k));
    if (job->has_temperature)
        replace_temperature(job->has_rho, job->r, &given[GIVEN_RHO], &given[GIVEN_P]);

    struct primitive q = sampled_primitive(to->grid_axis, given, 1, 0);
    store_initial_cell(to, &q, i, j, k);
    struct cell_spacing spacing = spacing_at(&to->problem, i, j, k);
    struct limits limits = limits_of(CFDSIM_SINGLE);
    struct fastest own = {initial_rate(&to->problem, job->implicit_axis, job->cfl, &q, &spacing),
                          dense_index(&to->box, i, j, k),
                          energy_fault(given, job->gamma, job->r, &limits) != NULL};
    if (is_in_body(to->problem.marks, cell_index(&to->problem.layout, i, j, k)))
        own.rate = 0;
    for (int field = 0; field < GIVEN_FIELDS; field++)
        own.has_fault |=
            value_fault(given[field], field == GIVEN_RHO || field == GIVEN_P, &limits) != NULL;
    merge_fastest(total, &own);
}
