// How the scalars' kernels walk a block: each thread marches along a piece of a column, with no
// barrier. It keeps in registers what it will need again, and its neighbours come from the caches.
#pragma once

#include "flow/ring.cuh"

enum { COLUMN_WARPS = 8, COLUMN_THREADS = COLUMN_WARPS * WARP };

struct Columns {
    int axis;        // of the march: 1 or 2
    int overlap;     // lanes that repeat the last cells of the warp before
    unsigned copies; // blocks with the same cells, which run together and so share the L2 cache
    unsigned along_row = 0, side_by_side = 0; // these three are for launch_columns to choose
    int length = 0;
};

// Where the block has several rows, a block's warps lie side by side, and else along the one row.
PHYSICS int warps_along_row(const layout &cells, int axis) {
    return cells.n[3 - axis] > 1 ? 1 : COLUMN_WARPS;
}

template <class Job>
static void launch_columns(struct device *device, void (*kernel)(Job, Columns), const Job &job,
                           Columns columns) {
    const layout &cells = job.grid.layout;
    const int warps = warps_along_row(cells, columns.axis);
    columns.along_row = (unsigned)divide_up(cells.n[0], warps * (WARP - columns.overlap));
    columns.side_by_side = (unsigned)divide_up(cells.n[3 - columns.axis], COLUMN_WARPS / warps);
    const int64_t tiles = (int64_t)columns.copies * columns.along_row * columns.side_by_side;
    columns.length = march_length(cells.n[columns.axis], tiles, 2,
                                  resident_blocks(device, kernel, COLUMN_THREADS, 0));
    launch_early(device, kernel,
                 (unsigned)(tiles * divide_up(cells.n[columns.axis], columns.length)),
                 COLUMN_THREADS, 0, job, columns);
}

struct Column {
    int copy;
    int64_t i, row, first; // its first cell: along the row, across, and along the march
    int64_t index;
    int count;
    bool exists;
};

static __device__ __forceinline__ Column own_column(const layout &cells, const Columns &columns) {
    const int axis = columns.axis, warps = warps_along_row(cells, axis);
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const unsigned tile = blockIdx.x / columns.copies, rest = tile / columns.along_row;
    const int64_t piece = (int64_t)(tile % columns.along_row) * warps + warp % warps;
    Column column;
    column.copy = (int)(blockIdx.x % columns.copies);
    column.i = piece * (WARP - columns.overlap) + lane - columns.overlap;
    column.row = (int64_t)(rest % columns.side_by_side) * (COLUMN_WARPS / warps) + warp / warps;
    column.first = (int64_t)(rest / columns.side_by_side) * columns.length;
    column.index = cells.first + column.i + column.row * cells.stride[3 - axis] +
                   column.first * cells.stride[axis];
    column.count = (int)min((int64_t)columns.length, cells.n[axis] - column.first);
    column.exists = column.i < cells.n[0] && column.row < cells.n[3 - axis];
    return column;
}

template <class T, int COUNT>
static __device__ __forceinline__ void slide(T (&window)[COUNT], const T &next) {
    UNROLL
    for (int c = 0; c < COUNT; c++)
        window[c] = c + 1 < COUNT ? window[c + 1] : next;
}
