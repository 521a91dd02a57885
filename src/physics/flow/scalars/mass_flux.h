/* The mass that a step moves through each face: the flow's own fluxes, worked out once more from
 * the same formulas. Whatever changes the density must be found here, or a scalar is not conserved.
 *
 * An array holds each cell's high face. A cell at a low end of the grid also has that face. */
#pragma once

#include "physics/flow/bodies/plain_faces.h"
#include "physics/flow/boundary/damping.h"
#include "physics/flow/boundary/varied_wall.h"
#include "physics/flow/scalars/grid.h"
#include "physics/flow/source/sponge.h"
#include "physics/flow/source/upwind_balance.h"

/* It becomes `keep` times what it was, and `weight` times what the rates move in a whole step. */
struct mass_record {
    real *through[3];
    real *gained; /* from the sponge; only for the implicit step */
    real *band;   /* see band.h */
    real keep, weight;
    bool is_forced; /* after a step that has failed */
};

PHYSICS bool is_recorded(const struct stage_job *stage, const struct mass_record *record) {
    return record->is_forced || (stage->plan->running && stage->clock->failed_stage == 0);
}

PHYSICS real kept_part(const struct mass_record *record, const real *value) {
    return record->keep == 0 ? 0 : record->keep * *value;
}

struct record_job {
    struct stage_job stage;
    struct scalar_grid grid;
    struct mass_record record;
    struct weighed_stages stages; /* for the scheme's flux, which takes them in one pass */
};

/* Between the middle two of 2 `pairs` cells. `pairs` is a constant. */
PHYSICS real central_mass_flux_of(const struct flow_problem *problem, const struct primitive *cells,
                                  int pairs) {
    struct conserved flux = {{0}};
    UNROLL
    for (int back = 0; back < pairs; back++) {
        UNROLL
        for (int l = back + 1; l <= pairs; l++)
            add_two_point_flux(&problem->gas, &cells[pairs - 1 - back],
                               &cells[pairs - 1 - back + l], problem->stencil.weight[l - 1], &flux);
    }
    return flux.of[MASS];
}

/* Whatever lies beyond a wall, these two need nothing else of it. */
PHYSICS real central_mass_flux(const struct flow_problem *problem, const struct sweep *sweep,
                               struct spot face, int pairs) {
    struct primitive cells[2 * MAX_GHOSTS];
    load_line(&problem->gas, sweep, face, pairs, false, cells);
    return central_mass_flux_of(problem, cells, pairs);
}

PHYSICS real mixed_mass_flux(const struct flow_problem *problem, const struct sweep *sweep,
                             struct spot face) {
    struct conserved flux = {{0}};
    if (problem->mixing > 0)
        add_lone_mixing(&problem->gas, sweep, face, mixing_rate(problem, sweep, &face), false,
                        &flux);
    return flux.of[MASS];
}

/* The first face of a cell along an axis, as cells away from its high one. */
PHYSICS int first_face_of(const struct scalar_grid *grid, int normal, const int64_t cell[3]) {
    return grid->has_end[normal][0] && cell[normal] == 0 ? -1 : 0;
}

PHYSICS real mass_per_flux(const struct stage_job *stage, const struct scalar_grid *grid,
                           int normal, const int64_t cell[3]) {
    return stage->plan->dt * face_area(grid, normal, cell);
}

/* A guarded step limits each face's whole flux. The band has the faces of its own cells. */
PHYSICS void record_guarded(const struct record_job *job, int64_t i, int64_t j, int64_t k) {
    const int64_t cell[3] = {i, j, k}, index = cell_index(&job->grid.layout, i, j, k);
    if (!is_recorded(&job->stage, &job->record))
        return;
    for (int normal = 0; normal < 3; normal++)
        for (int away = first_face_of(&job->grid, normal, cell);
             is_active(job->grid.dimensions, normal) && away <= 0; away++) {
            const struct plain_face face = {{(int32_t)i + (normal == 0) * away,
                                             (int32_t)j + (normal == 1) * away,
                                             (int32_t)k + (normal == 2) * away},
                                            0,
                                            (int8_t)normal,
                                            false,
                                            false};
            real flux =
                is_plain_cell(job->grid.marks, index) ? swept_flux(&job->stage, &face).of[MASS] : 0;
            real *to = job->record.through[normal] + index + away * job->grid.layout.stride[normal];
            *to = kept_part(&job->record, to) +
                  job->record.weight * mass_per_flux(&job->stage, &job->grid, normal, cell) * flux;
        }
}

struct gravity_record_job {
    struct gravity_job gravity;
    struct scalar_grid grid;
    struct mass_record record;
};

/* From a cell's rate of gravity_rate, with only its high face damped. */
PHYSICS void record_damping_rate(const struct gravity_record_job *job, int normal,
                                 const int64_t cell[3], real rate) {
    const struct scalar_grid *grid = &job->grid;
    int64_t index = cell_index(&grid->layout, cell[0], cell[1], cell[2]);
    if (is_plain_cell(grid->marks, index) &&
        is_plain_cell(grid->marks, index + grid->layout.stride[normal]))
        job->record.through[normal][index] -= job->record.weight * job->gravity.stage.plan->dt *
                                              cell_volume(grid, cell, index) * rate;
}

PHYSICS void record_upwind_balance(const struct gravity_record_job *job, int64_t i, int64_t j,
                                   int64_t k) {
    const struct stage_job *stage = &job->gravity.stage;
    const int64_t cell[3] = {i, j, k};
    int64_t index = cell_index(&job->grid.layout, i, j, k);
    bool is_first = i == 0 || k == 0 || (j == 0 && job->grid.dimensions == 3);
    if ((!is_first && !upwind_bits(stage, index)) || !is_recorded(stage, &job->record) ||
        !is_plain_cell(job->grid.marks, index))
        return;
    for (int normal = 0; normal < 3; normal++)
        for (int away = first_face_of(&job->grid, normal, cell);
             has_weight(&job->gravity.force, normal) && away <= 0; away++) {
            const struct sweep *sweep = &job->gravity.sweeps[normal];
            struct spot face = spot_beside(sweep, spot_at(&stage->problem, normal, i, j, k), away);
            real excess = upwind_excess(stage, &job->gravity.force, sweep, face).of[MASS];
            if (excess != 0)
                job->record.through[normal][face.index] -=
                    job->record.weight * mass_per_flux(stage, &job->grid, normal, cell) * excess;
        }
}

/* Over one layer across the axis. Its ends' damped cells may overlap, so a thread takes both. */
struct column_record_job {
    struct stage_job stage;
    int axis;
    const uint8_t *flags; /* the sensor's, or NULL */
    struct scalar_grid grid;
    struct mass_record record;
    bool is_near[2];
};

PHYSICS void record_column(const struct column_record_job *job, int64_t i, int64_t j, int64_t k) {
    const struct stage_job *stage = &job->stage;
    const int64_t cell[3] = {i, j, k};
    int axis = job->axis;
    struct face_masses masses = {job->record.through[axis],
                                 job->record.weight * mass_per_flux(stage, &job->grid, axis, cell)};
    for (int side = 0; side < 2 && is_recorded(stage, &job->record); side++) {
        if (!job->is_near[side])
            continue;
        struct column column = column_at(&stage->problem, axis, side, cell);
        if (is_damped(&column, stage))
            damp_column(&column, stage, job->flags, (real)stage->instant.clock->full_dt, &masses);
        if (column.kind.type != BOUNDARY_WALL || !column.face->is_reached)
            continue;
        struct boundary wall = wall_of(&column);
        masses.through[side ? column.last : column.last - column.inward] -=
            outward_sign(&column) * masses.per_flux *
            (real)gas_share(job->grid.marks, column.last) *
            porous_flux(&column, &wall, stage->state).of[MASS];
    }
}

struct sponge_record_job {
    struct sponge_job sponge;
    struct scalar_grid grid;
    struct mass_record record;
};

PHYSICS void record_sponge(const struct sponge_record_job *job, int64_t i, int64_t j, int64_t k) {
    const struct stage_job *stage = &job->sponge.stage;
    const int64_t cell[3] = {i, j, k}, index = cell_index(&job->grid.layout, i, j, k);
    if (!is_recorded(stage, &job->record))
        return;
    real rate = table_at(&job->sponge.rate, cell) *
                (sponge_gas(&job->sponge, cell).rho - stage->state[index]);
    job->record.gained[index] =
        kept_part(&job->record, &job->record.gained[index]) +
        job->record.weight * stage->plan->dt * cell_volume(&job->grid, cell, index) * rate;
}

enum list_condition { WHILE_STEP_RUNS, IF_STEP_COUNTS, AFTER_FAILURE };

/* For plain lists, in rows of LIST_ROW: values become `keep` times themselves and `weight` times
 * others, and bytes are copied. */
struct list_job {
    const struct clock *clock;
    const struct flow_control *flow;
    enum list_condition when;
    int64_t count;
    void *to;
    const void *from;
    real keep, weight;
};

PHYSICS bool is_listed(const struct list_job *job, int64_t place) {
    bool runs = job->flow->plan.running && job->clock->failed_stage == 0;
    return place < job->count && (job->when == IF_STEP_COUNTS ? step_counts(job->clock, job->flow)
                                                              : runs || job->when == AFTER_FAILURE);
}

PHYSICS void add_listed(const struct list_job *job, int64_t i, int64_t j, int64_t k) {
    int64_t place = place_in_list(i, j, k);
    real *to = (real *)job->to + place;
    if (is_listed(job, place))
        *to =
            (job->keep == 0 ? 0 : job->keep * *to) + job->weight * ((const real *)job->from)[place];
}

PHYSICS void copy_listed_word(const struct list_job *job, int64_t i, int64_t j, int64_t k) {
    int64_t place = place_in_list(i, j, k);
    if (is_listed(job, place))
        ((uint64_t *)job->to)[place] = ((const uint64_t *)job->from)[place];
}
