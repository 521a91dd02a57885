// Mapping threads to the cells of a box, for work that needs no tile in shared memory.
#pragma once

#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "gpu.cuh"
#include "kernels/table.h"

enum { CELL_THREADS = 256, CELL_WARPS = CELL_THREADS / WARP };

// Blocks are as wide as a row needs, so that a box two cells wide still fills its warps.
static inline dim3 threads_for(const box &cells) {
    unsigned width = 1;
    while (width < CELL_THREADS && width < cells.count[0] &&
           (width < 2 * WARP || cells.count[1] == 1))
        width *= 2;
    unsigned height = cells.count[1] == 1 ? 1 : CELL_THREADS / width;
    unsigned depth = CELL_THREADS / width / height;
    return dim3(width, height, depth < 64 ? depth : 64); // the limit of blockDim.z
}

// At most about `limit` blocks; each then strides over the rest.
static inline dim3 blocks_for(const box &cells, dim3 threads, int64_t limit) {
    const unsigned size[3] = {threads.x, threads.y, threads.z};
    unsigned count[3];
    for (int axis = 0; axis < 3; axis++) {
        int64_t needed = divide_up(cells.count[axis], size[axis]);
        int64_t allowed = limit < 65535 ? limit : 65535;
        count[axis] = (unsigned)divide_up(needed, divide_up(needed, allowed));
        limit /= count[axis];
    }
    return dim3(count[0], count[1], count[2]);
}

template <class Visit> static __device__ __forceinline__ void visit(const box &cells, Visit cell) {
    for (int64_t k = blockIdx.z * blockDim.z + threadIdx.z; k < cells.count[2];
         k += gridDim.z * blockDim.z)
        for (int64_t j = blockIdx.y * blockDim.y + threadIdx.y; j < cells.count[1];
             j += gridDim.y * blockDim.y)
            for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < cells.count[0];
                 i += gridDim.x * blockDim.x)
                cell(cells.start[0] + i, cells.start[1] + j, cells.start[2] + k);
}

template <auto at_cell, class Job>
static __global__ void __launch_bounds__(CELL_THREADS)
    each_cell_kernel(const __grid_constant__ Job job, const __grid_constant__ box cells) {
    follow_last_kernel();
    visit(cells, [&](int64_t i, int64_t j, int64_t k) { at_cell(&job, i, j, k); });
}

// Calls at_cell(&job, i, j, k) for each cell.
template <auto at_cell, class Job>
static void for_each_cell(struct device *device, const Job &job, const box &cells) {
    if (box_cells(&cells) == 0)
        return;
    dim3 threads = threads_for(cells);
    dim3 blocks = blocks_for(cells, threads, 64 * as_gpu(device)->multiprocessors);
    launch_early(device, each_cell_kernel<at_cell, Job>, blocks, threads, 0, job, cells);
}

template <auto action, class Job>
static __global__ void once_kernel(const __grid_constant__ Job job) {
    follow_last_kernel();
    action(&job);
}

// Calls action(&job) on one thread.
template <auto action, class Job> static void run_once(struct device *device, const Job &job) {
    launch_early(device, once_kernel<action, Job>, 1, 1, 0, job);
}

// Merges the totals of a one-dimensional block's threads, in a fixed order, into `*result`.
template <int THREADS, auto merge, class Total>
static __device__ __forceinline__ void merge_block(const Total &total, Total *result) {
    using Reduce = cub::BlockReduce<Total, THREADS>;
    __shared__ typename Reduce::TempStorage storage;
    Total merged = Reduce(storage).Reduce(total, [](Total a, const Total &b) {
        merge(&a, &b);
        return a;
    });
    if (threadIdx.x == 0)
        *result = merged;
}

template <auto merge, class Total>
static __global__ void __launch_bounds__(CELL_THREADS)
    merge_parts_kernel(const Total *parts, int count, Total total, Total *result) {
    follow_last_kernel();
    for (int part = threadIdx.x; part < count; part += CELL_THREADS)
        merge(&total, &parts[part]);
    merge_block<CELL_THREADS, merge>(total, result);
}

// Merges the totals that `count` blocks have left.
template <auto merge, class Total>
static void merge_parts(struct device *device, const Total *parts, int count, const Total &empty,
                        Total *result) {
    launch_early(device, merge_parts_kernel<merge, Total>, 1, CELL_THREADS, 0, parts, count, empty,
                 result);
}

// Each warp takes pieces of rows, so that no thread divides for every cell.
template <auto add, auto merge, class Job, class Total>
static __global__ void __launch_bounds__(CELL_THREADS)
    reduce_cells_kernel(const __grid_constant__ Job job, const __grid_constant__ box cells,
                        int piece_cells, Total total, Total *parts) {
    follow_last_kernel();
    int64_t pieces_per_row = divide_up(cells.count[0], piece_cells);
    int64_t pieces = pieces_per_row * cells.count[1] * cells.count[2];
    for (int64_t piece = blockIdx.x * CELL_WARPS + threadIdx.x / WARP; piece < pieces;
         piece += gridDim.x * CELL_WARPS) {
        int64_t row = piece / pieces_per_row, begin = (piece - row * pieces_per_row) * piece_cells;
        int64_t k = row / cells.count[1], j = row - k * cells.count[1];
        int64_t end = min(begin + piece_cells, cells.count[0]);
        for (int64_t i = begin + threadIdx.x % WARP; i < end; i += WARP)
            add(&job, cells.start[0] + i, cells.start[1] + j, cells.start[2] + k, &total);
    }
    merge_block<CELL_THREADS, merge>(total, &parts[blockIdx.x]);
}

// Folds the cells into `*result` (device memory), as REDUCE_CELLS does on the CPU: the same device
// always adds in the same order.
template <auto add, auto merge, class Job, class Total>
static void reduce_cells(struct device *device, const Job &job, const box &cells,
                         const Total &empty, Total *result) {
    auto kernel = reduce_cells_kernel<add, merge, Job, Total>;
    int64_t most = std::min<int64_t>(resident_blocks(device, kernel, CELL_THREADS, 0),
                                     REDUCTION_SCRATCH_BYTES / sizeof(Total));
    // A small box is cut finely, or few warps would wait for one cell after another.
    int64_t piece = WARP * std::min<int64_t>(divide_up(box_cells(&cells), most * CELL_THREADS), 16);
    int64_t pieces = divide_up(cells.count[0], piece) * cells.count[1] * cells.count[2];
    int64_t blocks = std::min(divide_up(pieces, CELL_WARPS), most);
    Total *parts = static_cast<Total *>(as_gpu(device)->reduction_scratch);
    launch_early(device, kernel, (unsigned)blocks, CELL_THREADS, 0, job, cells, (int)piece, empty,
                 parts);
    merge_parts<merge>(device, parts, (int)blocks, empty, result);
}

// The functions of a list of kernels/table.h.
#define DEFINE_ONCE(f, Job)                                                                        \
    static void run_##f ONCE_PARAMETERS(Job) {                                                     \
        run_once<f>(device, *job);                                                                 \
    }
#define DEFINE_EACH(f, Job)                                                                        \
    static void run_##f EACH_PARAMETERS(Job) {                                                     \
        for_each_cell<f>(device, *job, *cells);                                                    \
    }
#define DEFINE_FOLD(f, Job, Total)                                                                 \
    static void run_##f FOLD_PARAMETERS(Job, Total) {                                              \
        reduce_cells<f, merge_##Total>(device, *job, *cells, empty_##Total(), result);             \
    }
#define DEFINE_KERNELS(LIST) LIST(DEFINE_ONCE, DEFINE_EACH, DEFINE_FOLD)
