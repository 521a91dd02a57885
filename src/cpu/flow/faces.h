#pragma once

#include "cpu/flow/tile.h"

/* The high faces of `count` cells in a row of a tile, from its cell (i, j) in plane k on. */
struct face_row {
    const struct stage_job *job;
    struct workspace *work;
    const struct box *tile;
    int i, j;
    int64_t k;
    int count;
};

#define flux_row PER_PRECISION(flux_row)

/* Their fluxes along `normal`, in the faces' own axes. */
void flux_row(const struct face_row *row, int normal, struct row_values *flux);
