/* What changes a scalar within a parcel of gas, and the range that it has had. */
#pragma once

#include "physics/flow/scalars/face_value.h"
#include "physics/table.h"

/* For one scalar. A table without values is left out. */
struct scalar_source_job {
    struct scalar_grid grid;
    const struct scalar_control *control;
    struct table source, sponge_rate, sponge_value;
    real *values;
};

/* Half a step, before the transport and again after it. */
PHYSICS void add_scalar_source(const struct scalar_source_job *job, int64_t i, int64_t j,
                               int64_t k) {
    const int64_t cell[3] = {i, j, k}, index = cell_index(&job->grid.layout, i, j, k);
    if (!job->control->runs || is_in_body(job->grid.marks, index))
        return;
    real time = job->control->dt / 2;
    real source = job->source.values ? table_at(&job->source, cell) : 0;
    real decay = job->sponge_rate.values ? time * table_at(&job->sponge_rate, cell) : 0;
    if (job->sponge_value.values && decay > 0)
        job->values[index] -=
            REAL_MATH(expm1)(-decay) *
            (table_at(&job->sponge_value, cell) - job->values[index] + time * source / decay);
    else if (source != 0)
        job->values[index] += time * source;
}

/* Of one scalar's cells, and of the smooth curves through them. */
struct found_range {
    struct scalar_range cells, curves;
};

PHYSICS struct found_range empty_found_range(void) {
    struct found_range none = {{REAL_MAX, -REAL_MAX}, {REAL_MAX, -REAL_MAX}};
    return none;
}

PHYSICS void merge_found_range(struct found_range *total, const struct found_range *other) {
    widen_range(&total->cells, other->cells.low, other->cells.high);
    widen_range(&total->curves, other->curves.low, other->curves.high);
}

struct range_job {
    struct scalar_grid grid;
    struct scalar_gate gate;
    bool is_first; /* the values are the initial ones, and have their ghosts */
    const real *values;
    const struct found_range *found;
    struct scalar_range *range;
    struct clock *clock;
    bool has_source;
};

/* A parabola whose cell means these are peaks within a sixth of their second difference. */
PHYSICS void add_to_range(const struct range_job *job, int64_t i, int64_t j, int64_t k,
                          struct found_range *total) {
    int64_t index = cell_index(&job->grid.layout, i, j, k);
    if (!is_gate_open(job->gate) || is_in_body(job->grid.marks, index))
        return;
    const real *own = job->values + index;
    real peak = *own;
    for (int a = 0; job->is_first && a < 3; a++) {
        int64_t stride = is_active(job->grid.dimensions, a) ? job->grid.layout.stride[a] : 0;
        real curve[3];
        UNROLL
        for (int c = -1; c <= 1; c++)
            curve[c + 1] = own[(c - 1) * stride] - 2 * own[c * stride] + own[(c + 1) * stride];
        peak -= agreed_value(curve[0], curve[1], curve[1], curve[2]) / 5;
    }
    widen_range(&total->cells, *own, *own);
    widen_range(&total->curves, peak, peak);
}

/* A smooth peak that lay between two cells may go this share of the first range beyond it. */
#define HIDDEN_PEAK REAL(8e-4)

PHYSICS void keep_range(const struct range_job *job) {
    struct scalar_range cells = job->found->cells, curves = job->found->curves;
    if (job->is_first) {
        real spread = cells.high - cells.low, margin = HIDDEN_PEAK * spread;
        if (CFDSIM_SINGLE && (spread > 0 || job->has_source) &&
            larger(cells.low, -cells.high) > 20 * larger(spread, (real)(spread == 0)))
            job->clock->lapses |= LAPSE_OF_DIGITS;
        job->range->low = within(curves.low, cells.low - margin, cells.low);
        job->range->high = within(curves.high, cells.high, cells.high + margin);
    } else if (is_gate_open(job->gate)) {
        widen_range(job->range, cells.low, cells.high);
    }
}
