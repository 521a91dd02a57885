/* Turning an array of shape (rows, layers, columns) into one of shape (columns, layers, rows).
 * With one layer, that is the transpose of a matrix. */
#pragma once

#include "kernels/table.h"
#include "physics/qualifiers.h"

C_LINKAGE_BEGIN

struct transposition {
    void *to; /* may be `from` itself where there are as many rows as columns */
    const void *from;
    int64_t rows, layers, columns;
    size_t element_bytes; /* 4 or 8 */
};

struct transpose_kernels {
    void (*run)(struct device *device, const struct transposition *job);
};

extern const struct transpose_kernels ON_BOTH(transpose);

/* A square of one layer, cut off at the edges of the array. */
struct tile {
    int64_t from, to; /* of its first element in each array */
    int rows, columns;
};

PHYSICS struct tile tile_at(const struct transposition *job, int side, int64_t row, int64_t layer,
                            int64_t column) {
    struct tile tile = {(row * job->layers + layer) * job->columns + column,
                        (column * job->layers + layer) * job->rows + row,
                        job->rows - row < side ? (int)(job->rows - row) : side,
                        job->columns - column < side ? (int)(job->columns - column) : side};
    return tile;
}

C_LINKAGE_END
