/* Where the cells of one block, and its ghost cells, lie in an array. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/box.h"
#include "physics/qualifiers.h"

struct layout {
    int64_t n[3];        /* cells of this block */
    int64_t ghosts[3];   /* layers on each side; 0 along an inactive axis */
    int64_t stride[3];   /* stride[0] is 1 */
    int64_t first;       /* index of cell (0, 0, 0); rows start on 128-byte lines */
    int64_t size;        /* elements in one array */
    int64_t offset[3];   /* global index of cell (0, 0, 0) */
    int64_t global_n[3]; /* cells of the whole grid */
};

PHYSICS int64_t cell_index(const struct layout *layout, int64_t i, int64_t j, int64_t k) {
    return layout->first + i + j * layout->stride[1] + k * layout->stride[2];
}

/* All of a block's own cells. */
PHYSICS struct box interior_of(const struct layout *layout) {
    struct box box = {{0, 0, 0}, {layout->n[0], layout->n[1], layout->n[2]}};
    return box;
}

/* The cell's place in a dense array of the whole grid. */
PHYSICS int64_t global_index(const struct layout *layout, int64_t i, int64_t j, int64_t k) {
    int64_t row = j + layout->offset[1] + layout->global_n[1] * (k + layout->offset[2]);
    return i + layout->offset[0] + layout->global_n[0] * row;
}

/* The cell's place in a dense array of `box`. */
PHYSICS int64_t dense_index(const struct box *box, int64_t i, int64_t j, int64_t k) {
    int64_t row = j - box->start[1] + box->count[1] * (k - box->start[2]);
    return i - box->start[0] + box->count[0] * row;
}

/* For arrays whose precision is known only at run time, by the bytes of an element. */
PHYSICS double load_as(size_t bytes, const void *array, int64_t index) {
    return bytes == sizeof(double) ? ((const double *)array)[index]
                                   : (double)((const float *)array)[index];
}

PHYSICS void store_as(size_t bytes, void *array, int64_t index, double value) {
    if (bytes == sizeof(double))
        ((double *)array)[index] = value;
    else
        ((float *)array)[index] = (float)value;
}
