/* The scalars' ghost cells, at the ends of the block that have no other rank beyond them. */
#pragma once

#include "physics/block_ends.h"
#include "physics/flow/scalars/grid.h"
#include "physics/table.h"

#define LEAST_INFLOW (CFDSIM_SINGLE ? REAL(1e-6) : REAL(1e-14)) /* of a cell's mass, in a step */

/* For each patch, a bit for each scalar. */
struct scalar_end {
    struct table patch, value[MAX_SCALARS];
    uint8_t is_brought[MAX_PATCHES]; /* by gas that enters, which else has the last cell's value */
    uint8_t is_held[MAX_PATCHES];    /* on the face, also where none enters */
};

struct body_scalars {
    real value[MAX_SCALARS];
    uint8_t is_held;
};

PHYSICS int patch_of_end(const struct scalar_end *end, const int64_t cell[3]) {
    return (int)table_at(&end->patch, cell);
}

/* Whether diffusion finds a given value there. `index` is that of the last cell. */
PHYSICS bool is_value_held(const struct scalar_grid *grid, const struct scalar_end *end,
                           const real *state, int axis, int side, const int64_t cell[3],
                           int scalar) {
    const struct layout *layout = &grid->layout;
    const real *momentum =
        state + (MOMENTUM + axis) * layout->size + cell_index(layout, cell[0], cell[1], cell[2]);
    real inward = side ? -(momentum[0] + momentum[layout->stride[axis]])
                       : momentum[0] + momentum[-layout->stride[axis]];
    int patch = patch_of_end(end, cell);
    return (end->is_held[patch] | (inward > 0 ? end->is_brought[patch] : 0)) >> scalar & 1;
}

/* Its box comes from box_of_ends. What is NULL is left alone. */
struct scalar_ghost_job {
    struct scalar_grid grid;
    struct scalar_gate gate;
    const struct scalar_end *ends;
    const struct scalar_range *ranges;
    unsigned filled; /* the set of ends */
    bool wraps[3];
    real *through[3];
    real *values;
    real *mass;        /* for a sweep */
    const real *state; /* for diffusion */
};

struct scalar_column {
    int axis, side;
    int64_t cell[3], n; /* the last, and how many there are */
    int64_t last, outward;
};

PHYSICS void wrap_column(real *array, const struct scalar_column *column, int layers) {
    for (int layer = 0; layer < layers; layer++)
        array[column->last + (layer + 1) * column->outward] =
            array[column->last + ((layer < column->n ? layer : layer - column->n) + 1 - column->n) *
                                     column->outward];
}

PHYSICS void fill_end_values(const struct scalar_ghost_job *job, const struct scalar_column *column,
                             int scalar, real inflow) {
    const struct scalar_end *end = &job->ends[2 * column->axis + column->side];
    real *last = job->values + scalar * job->grid.layout.size + column->last;
    real given = table_at(&end->value[scalar], column->cell);
    real own = last[0], slope = own - last[-column->outward];
    bool is_brought = inflow > 0 && end->is_brought[patch_of_end(end, column->cell)] >> scalar & 1;
    bool is_held = job->state && is_value_held(&job->grid, end, job->state, column->axis,
                                               column->side, column->cell, scalar);
    struct scalar_range range = job->ranges[scalar];
    for (int layer = 0; layer < SCALAR_GHOSTS; layer++) {
        real image = last[-(layer < column->n ? layer : column->n - 1) * column->outward];
        real beyond = within(own + (real)(layer + 1) * slope, smaller(range.low, own),
                             larger(range.high, own));
        last[(layer + 1) * column->outward] = is_held      ? 2 * given - image
                                              : is_brought ? given
                                              : inflow > 0 ? own
                                              : inflow < 0 ? beyond
                                                           : image;
    }
}

PHYSICS void fill_scalar_ghosts(const struct scalar_ghost_job *job, int64_t i, int64_t j,
                                int64_t face) {
    const struct layout *layout = &job->grid.layout;
    int axis = (int)face / 2, side = (int)face % 2;
    struct scalar_column column = {
        axis, side, {0, 0, 0}, layout->n[axis], 0, (side ? 1 : -1) * layout->stride[axis]};
    if (!is_gate_open(job->gate) || !find_end_cell(layout, job->filled, i, j, face, column.cell))
        return;
    column.last = cell_index(layout, column.cell[0], column.cell[1], column.cell[2]);
    real *through = job->through[axis];
    int count = job->values ? job->grid.count : 0;
    if (job->wraps[axis]) {
        if (through)
            wrap_column(through, &column, 2);
        if (job->mass)
            wrap_column(job->mass, &column, 1);
        for (int scalar = 0; scalar < count; scalar++)
            wrap_column(job->values + scalar * layout->size, &column, SCALAR_GHOSTS);
        return;
    }
    int64_t on_end = column.last + (side ? 0 : column.outward);
    real inflow = through ? (side ? -through[on_end] : through[on_end]) : 0;
    /* Round-off at a wall must not choose its ghosts. */
    if (job->mass && magnitude(inflow) < LEAST_INFLOW * job->mass[column.last])
        inflow = 0;
    if (through)
        through[on_end + column.outward] = 0;
    /* The gas outside never runs short. */
    if (job->mass)
        job->mass[column.last + column.outward] = job->mass[column.last] + 2 * magnitude(inflow);
    for (int scalar = 0; scalar < count; scalar++)
        fill_end_values(job, &column, scalar, inflow);
}
