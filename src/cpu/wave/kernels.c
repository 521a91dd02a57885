/* The wave model on the CPU. */
#include "kernels/wave.h"

#include "cpu/cells.h"
#include "cpu/isa.h"

/* A tile of a line stays in the cache for all steps of a pass. Each spoils one cell at its ends. */
enum { TILE_CELLS = 720, TILE_STEPS = 64 };

HOT void check_cells(const struct wave_pass *pass, int64_t begin, int64_t end, int64_t j,
                     int64_t k) {
    const real *u = &pass->to.u[cell_index(&pass->medium.layout, 0, j, k)];
    int diverged = 0;
    for (int64_t i = begin; i < end; i++)
        diverged |= !is_finite(u[i]);
    if (!diverged)
        return;
    while (is_finite(u[begin]))
        begin++;
    int64_t cell = global_index(&pass->medium.layout, begin, j, k);
#pragma omp critical
    {
        *pass->to.diverged = true;
        if (cell < pass->clock->bad_cell)
            pass->clock->bad_cell = cell;
    }
}

HOT void step_cells(const struct wave_pass *shared, int64_t begin, int64_t end, int64_t j,
                    int64_t k) {
    const struct wave_pass pass = *shared; /* a copy that no store can change */
    const struct wave_stencil stencil = wave_stencil_at(&pass.medium, begin, j, k);
    int64_t row = cell_index(&pass.medium.layout, 0, j, k);
    SIMD_LOOP
    for (int64_t i = begin; i < end; i++)
        wave_step_cell(&pass, &stencil, row + i);
}

HOT void step_row_body(const struct wave_pass *pass, int64_t j, int64_t k) {
    int64_t n = pass->medium.layout.n[0], row = cell_index(&pass->medium.layout, 0, j, k);
    if (*pass->from.diverged) {
        for (int64_t i = 0; i < n; i++)
            pass->to.u[row + i] = pass->from.u[row + i];
    } else {
        const int64_t borders[] = {0, 1, n - 1, n};
        for (int part = 0; part < 3; part++)
            step_cells(pass, borders[part], borders[part + 1], j, k);
    }
    check_cells(pass, 0, n, j, k);
}
ISA_VARIANTS(step_row, (const struct wave_pass *pass, int64_t j, int64_t k), step_row_body,
             (pass, j, k))

static void step_grid(struct device *device, const struct wave_pass *pass) {
    (void)device;
    struct box cells = pass->medium.cells;
#pragma omp parallel for collapse(2) schedule(static) if (box_cells(&cells) >= PARALLEL_CELLS)
    for (int64_t k = 0; k < cells.count[2]; k++)
        for (int64_t j = 0; j < cells.count[1]; j++)
            step_row(pass, j, k);
    wave_pass_tick(pass);
}

HOT void step_tile_body(const struct wave_pass *pass, int64_t begin, int64_t end) {
    _Alignas(64) real u[2][TILE_CELLS] = {{0}}, velocity[TILE_CELLS] = {0};
    _Alignas(64) real gain[TILE_CELLS] = {0}, retain[TILE_CELLS] = {0};
    const real dt = pass->dt;
    int steps = wave_pass_steps(pass), count = (int)(end - begin) + 2 * steps;
    for (int i = 0; i < count; i++) {
        struct wave_image image = wave_image_of(&pass->medium, 0, begin - steps + i);
        struct wave_cell cell = wave_load_cell(pass, image);
        wave_set_kick(pass, image, &cell);
        u[0][i] = cell.u;
        velocity[i] = cell.velocity;
        gain[i] = cell.kick.gain;
        retain[i] = cell.kick.retain;
    }
    for (int step = 1; step <= steps; step++) {
        const real *old = u[(step - 1) % 2];
        real *next = u[step % 2];
        SIMD_LOOP
        for (int i = step; i < count - step; i++)
            next[i] =
                wave_leap((struct wave_kick){gain[i], retain[i]}, dt,
                          second_difference(old[i - 1], old[i], old[i + 1]), old[i], &velocity[i]);
    }
    int64_t first = cell_index(&pass->medium.layout, begin - steps, 0, 0);
    for (int i = steps; i < count - steps; i++) {
        pass->to.u[first + i] = u[steps % 2][i];
        pass->to.velocity[first + i] = velocity[i];
    }
    check_cells(pass, begin, end, 0, 0);
}
ISA_VARIANTS(step_tile, (const struct wave_pass *pass, int64_t begin, int64_t end), step_tile_body,
             (pass, begin, end))

static void step_line(struct device *device, const struct wave_pass *pass) {
    (void)device;
    int64_t n = pass->medium.layout.n[0], owned = TILE_CELLS - 2 * pass->steps;
#pragma omp parallel for schedule(static) if (n > owned && n * pass->steps >= PARALLEL_CELLS)
    for (int64_t begin = 0; begin < n; begin += owned)
        step_tile(pass, begin, begin + owned < n ? begin + owned : n);
    wave_pass_tick(pass);
}

static int line_steps(struct device *device, int64_t cells) {
    (void)device;
    (void)cells;
    return TILE_STEPS;
}

/* A survey takes rows in pieces, so that a single line also keeps all threads busy. */
enum { PIECE_CELLS = 16 };

HOT void add_piece_body(const struct wave_survey *survey, int64_t piece, int64_t row,
                        struct wave_totals *totals) {
    const int64_t *n = survey->medium.layout.n;
    int64_t begin = piece * PIECE_CELLS, j = row % n[1], k = row / n[1];
    struct wave_totals sums = *totals;
    struct wave_stencil stencil = wave_stencil_at(&survey->medium, begin, j, k);
    for (int64_t i = begin; i < begin + PIECE_CELLS && i < n[0]; i++) {
        if (i == 1 || i == n[0] - 1)
            stencil = wave_stencil_at(&survey->medium, i, j, k);
        wave_add_cell(survey, &stencil, i, j, k, &sums);
    }
    *totals = sums;
}
ISA_VARIANTS(add_piece,
             (const struct wave_survey *survey, int64_t piece, int64_t row,
              struct wave_totals *totals),
             add_piece_body, (survey, piece, row, totals))

static void add_cells(const struct wave_survey *survey, int64_t i, int64_t piece, int64_t row,
                      struct wave_totals *totals) {
    (void)i;
    add_piece(survey, piece, row, totals);
}

static void run_survey(struct device *device, const struct wave_survey *survey) {
    (void)device;
    const int64_t *n = survey->medium.layout.n;
    struct box pieces = {.count = {1, (n[0] + PIECE_CELLS - 1) / PIECE_CELLS, n[1] * n[2]}};
    REDUCE_CELLS(struct wave_totals, survey->totals, wave_no_totals(), add_cells, wave_merge_totals,
                 survey, &pieces);
}

DEFINE_KERNELS(WAVE_KERNELS)

const struct wave_kernels ON_CPU(PER_PRECISION(wave)) = {
    KERNEL_ENTRIES(WAVE_KERNELS).step_grid = step_grid, .step_line = step_line,
    .line_steps = line_steps, .survey = run_survey};
