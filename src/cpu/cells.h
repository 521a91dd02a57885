/* Plain loops over the cells of a box, for work that is not on the hot path. */
#pragma once

#include "kernels/table.h"

/* Below this, waking the threads costs more than they save. */
enum { PARALLEL_CELLS = 8192 };

#define CPU_PRAGMA(text) _Pragma(#text)

/* Runs the statement that follows for each cell (i, j, k) of `*box`, on all threads. */
#define FOR_EACH_CELL(box)                                                                          \
    CPU_PRAGMA(omp parallel for collapse(2) schedule(static) if (box_cells(box) >= PARALLEL_CELLS)) \
    for (int64_t k = (box)->start[2]; k < (box)->start[2] + (box)->count[2]; k++)                   \
        for (int64_t j = (box)->start[1]; j < (box)->start[1] + (box)->count[1]; j++)               \
            for (int64_t i = (box)->start[0]; i < (box)->start[0] + (box)->count[0]; i++)

enum { REDUCTION_PARTS = 256 };

/* Folds the cells of `*box` into `*result`. `add(job, i, j, k, &total)` takes in one cell and
 * `merge(&total, &other)` another total; `empty` is the total of no cells. The order of the sums
 * does not depend on the number of threads. */
#define REDUCE_CELLS(type, result, empty, add, merge, job, box)                                    \
    do {                                                                                           \
        type parts[REDUCTION_PARTS];                                                               \
        int64_t rows = (box)->count[1] * (box)->count[2];                                          \
        int64_t part_count = rows < REDUCTION_PARTS ? rows : REDUCTION_PARTS;                      \
        CPU_PRAGMA(omp parallel for schedule(static) if (box_cells(box) >= PARALLEL_CELLS))        \
        for (int64_t part = 0; part < part_count; part++) {                                        \
            type total = (empty);                                                                  \
            for (int64_t row = rows * part / part_count; row < rows * (part + 1) / part_count;     \
                 row++) {                                                                          \
                int64_t j = (box)->start[1] + row % (box)->count[1];                               \
                int64_t k = (box)->start[2] + row / (box)->count[1];                               \
                for (int64_t i = 0; i < (box)->count[0]; i++)                                      \
                    add(job, (box)->start[0] + i, j, k, &total);                                   \
            }                                                                                      \
            parts[part] = total;                                                                   \
        }                                                                                          \
        *(result) = (empty);                                                                       \
        for (int64_t part = 0; part < part_count; part++)                                          \
            merge(result, &parts[part]);                                                           \
    } while (0)

/* The functions of a list of kernels/table.h. Work that runs at once needs no device. */
#define DEFINE_ONCE(f, Job)                                                                        \
    static void run_##f ONCE_PARAMETERS(Job) {                                                     \
        (void)device;                                                                              \
        f(job);                                                                                    \
    }
#define DEFINE_EACH(f, Job)                                                                        \
    static void run_##f EACH_PARAMETERS(Job) {                                                     \
        (void)device;                                                                              \
        FOR_EACH_CELL (cells)                                                                      \
            f(job, i, j, k);                                                                       \
    }
#define DEFINE_FOLD(f, Job, Total)                                                                 \
    static void run_##f FOLD_PARAMETERS(Job, Total) {                                              \
        (void)device;                                                                              \
        REDUCE_CELLS(struct Total, result, empty_##Total(), f, merge_##Total, job, cells);         \
    }
#define DEFINE_KERNELS(LIST) LIST(DEFINE_ONCE, DEFINE_EACH, DEFINE_FOLD)
