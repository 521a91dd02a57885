/* The kernels over the faces that are not plain. Those that write cells take one axis at a time,
 * and the others all ends at once. */
#pragma once

#include "physics/block_ends.h"
#include "physics/flow/boundary/damping.h"
#include "physics/flow/boundary/memory.h"
#include "physics/flow/boundary/varied_wall.h"
#include "physics/flow/survey.h"

/* In a box that has the side in the place of the index along `axis`. */
PHYSICS struct column column_in_box(const struct flow_problem *problem, int axis, int64_t i,
                                    int64_t j, int64_t k) {
    const int64_t cell[3] = {i, j, k};
    return column_at(problem, axis, (int)(axis == 0 ? i : axis == 1 ? j : k), cell);
}

struct face_ghost_job {
    struct face_job faces;
    int axis;
    real *state;
};

PHYSICS void fill_column_ghosts(const struct face_ghost_job *job, int64_t i, int64_t j, int64_t k) {
    const struct flow_problem *problem = &job->faces.problem;
    if (!job->faces.clock->running)
        return;
    struct column column = column_in_box(problem, job->axis, i, j, k);
    struct open_face face =
        solve_face(&column, job->state, job->faces.memory[job->axis][column.side]);
    struct boundary wall = wall_of(&column);
    for (int layer = 0; layer < problem->ghosts; layer++) {
        struct conserved ghost;
        if (is_open(&column)) {
            struct primitive q = open_ghost(&column, &face, layer);
            ghost = to_conserved(&problem->gas, &q);
        } else {
            ghost = wall_ghost(&column, &wall, job->state, layer);
        }
        if (column.face->leans)
            ghost = lean_ghost(&column, &face,
                               outward_sign(&column) * component(wall.velocity, column.axis), layer,
                               ghost);
        store_state(job->state, problem->layout.size, column.last - (layer + 1) * column.inward,
                    &ghost);
    }
}

/* For one side. */
struct memory_start_job {
    struct face_job faces;
    int axis;
    real *memory;
    struct table weight; /* optional */
};

PHYSICS void start_column_memory(const struct memory_start_job *job, int64_t i, int64_t j,
                                 int64_t k) {
    struct column column = column_in_box(&job->faces.problem, job->axis, i, j, k);
    if (job->memory[memory_index(&column, MEMORY_P)] == 0)
        begin_memory(&column, job->faces.state,
                     job->weight.values ? table_at(&job->weight, column.at) : 1, job->memory);
}

struct memory_stage_job {
    struct face_job faces;
    unsigned ends;
    real a, b;            /* of the stage */
    const real *first[6]; /* a guarded stage recalls the way from the step's first memory */
    real *next_memory[6], *increment[6];
};

PHYSICS void advance_column_memory(const struct memory_stage_job *job, int64_t i, int64_t j,
                                   int64_t end) {
    const struct clock *clock = job->faces.clock;
    int64_t cell[3];
    if (!clock->running || !find_end_cell(&job->faces.problem.layout, job->ends, i, j, end, cell))
        return;
    struct column column = column_at(&job->faces.problem, (int)end / 2, (int)end % 2, cell);
    const real *memory = job->faces.memory[column.axis][column.side];
    real rate[MEMORY_VALUES] = {0}, *increment = job->increment[end];
    const real *first = job->first[end];
    if (has_memory(&column))
        memory_rates(&column, job->faces.state, memory, (real)clock->full_dt, rate);
    /* All are read before any is written, or a GPU would wait for each in turn. */
    int64_t start = memory_index(&column, 0), stride = memory_index(&column, 1) - start;
    real next[MEMORY_VALUES];
    UNROLL
    for (int v = 0; v < MEMORY_VALUES; v++) {
        int64_t index = start + v * stride;
        real recalled = first ? first[index] - memory[index] : increment[index];
        rate[v] = (real)clock->dt * rate[v] - (job->a == 0 ? 0 : job->a * recalled);
        next[v] = memory[index] + job->b * rate[v];
    }
    UNROLL
    for (int v = 0; v < MEMORY_VALUES; v++) {
        increment[start + v * stride] = rate[v];
        job->next_memory[end][start + v * stride] = next[v];
    }
}

struct face_flux_job {
    struct stage_job stage;
    int axis;
    const uint8_t *flags; /* the sensor's, or NULL */
    bool is_swept;
};

PHYSICS void add_column_fluxes(const struct face_flux_job *job, int64_t i, int64_t j, int64_t k) {
    const struct stage_job *stage = &job->stage;
    if (!stage->plan->running)
        return;
    struct column column = column_in_box(&stage->problem, job->axis, i, j, k);
    if (is_damped(&column, stage))
        damp_column(&column, stage, job->flags, (real)stage->instant.clock->full_dt, NULL);
    if (column.kind.type == BOUNDARY_WALL && column.face->is_reached)
        add_wall_fluxes(&column, stage, job->is_swept);
}

/* The largest of the gas that enters, and of that beside a hot wall; as in a survey. */
struct face_rates {
    real rate, upwind_rate;
};

PHYSICS struct face_rates empty_face_rates(void) {
    struct face_rates none = {0, 0};
    return none;
}

PHYSICS void merge_face_rates(struct face_rates *total, const struct face_rates *other) {
    total->rate = larger(total->rate, other->rate);
    total->upwind_rate = larger(total->upwind_rate, other->upwind_rate);
}

struct face_rate_job {
    struct face_job faces;
    unsigned ends;
    const uint8_t *flags;
};

PHYSICS void add_column_rate(const struct face_rate_job *job, int64_t i, int64_t j, int64_t end,
                             struct face_rates *total) {
    const struct flow_problem *problem = &job->faces.problem;
    int64_t cell[3];
    if (!find_end_cell(&problem->layout, job->ends, i, j, end, cell))
        return;
    struct column column = column_at(problem, (int)end / 2, (int)end % 2, cell);
    if (is_in_body(problem->marks, column.last))
        return;
    struct primitive q = cell_behind(&column, job->faces.state, is_open(&column) ? -1 : 0);
    real mu = viscosity(&problem->gas, q.rt);
    if (column.kind.type == BOUNDARY_WALL) {
        struct boundary wall = wall_of(&column);
        mu = larger(mu, viscosity(&problem->gas, wall_rt(&column, &wall, &q)));
        UNROLL
        for (int a = 0; a < 3; a++)
            if (a == column.axis)
                q.velocity[a] = larger(magnitude(q.velocity[a]), magnitude(wall.velocity[a]));
    }
    struct cell_spacing spacing = spacing_at(problem, cell[0], cell[1], cell[2]);
    struct face_rates own = {step_rate(problem, &q, mu, &spacing, false), 0};
    if (problem->stray_weight > 0 && job->flags[column.last])
        own.upwind_rate = step_rate(problem, &q, mu, &spacing, true);
    merge_face_rates(total, &own);
}

struct face_limit_job {
    const struct face_rates *rates;
    struct survey *survey;
};

PHYSICS void limit_by_faces(const struct face_limit_job *job) {
    job->survey->rate = larger(job->survey->rate, job->rates->rate);
    job->survey->upwind_rate = larger(job->survey->upwind_rate, job->rates->upwind_rate);
}
