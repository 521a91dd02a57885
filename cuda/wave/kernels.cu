// The wave model on the GPU.
#include "cells.cuh"
#include "line.cuh"

#include "kernels/wave.h"

enum { COLUMN_CELLS = 8 };

// A thread takes a few cells along the last axis, which share one stencil away from the ends.
static __device__ __forceinline__ void step_column(const wave_pass *pass, int64_t i, int64_t j,
                                                   int64_t column) {
    const layout *cells = &pass->medium.layout;
    int64_t begin = column * COLUMN_CELLS, n = cells->n[2];
    bool halted = *pass->from.diverged;
    wave_stencil stencil;
    for (int64_t k = begin; k < begin + COLUMN_CELLS && k < n; k++) {
        if (k == begin || k == 1 || k == n - 1)
            stencil = wave_stencil_at(&pass->medium, i, j, k);
        int64_t index = cell_index(cells, i, j, k);
        real u = halted ? pass->from.u[index] : wave_step_cell(pass, &stencil, index);
        if (halted)
            pass->to.u[index] = u;
        check_cell(*pass, u, i, j, k);
    }
    if (i == 0 && j == 0 && column == 0)
        wave_pass_tick(pass);
}

static void step_grid(struct device *device, const wave_pass *pass) {
    box columns = pass->medium.cells;
    columns.count[2] = divide_up(columns.count[2], COLUMN_CELLS);
    for_each_cell<step_column>(device, *pass, columns);
}

static __device__ __forceinline__ void add_cell(const wave_survey *survey, int64_t i, int64_t j,
                                                int64_t k, wave_totals *totals) {
    wave_stencil stencil = wave_stencil_at(&survey->medium, i, j, k);
    wave_add_cell(survey, &stencil, i, j, k, totals);
}

static void run_survey(struct device *device, const wave_survey *survey) {
    reduce_cells<add_cell, wave_merge_totals>(device, *survey, survey->medium.cells,
                                              wave_no_totals(), survey->totals);
}

DEFINE_KERNELS(WAVE_KERNELS)

const wave_kernels ON_GPU(PER_PRECISION(wave)) = {
    KERNEL_ENTRIES(WAVE_KERNELS).step_grid = step_grid, .step_line = step_line,
    .line_steps = line_steps, .survey = run_survey};
