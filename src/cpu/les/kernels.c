/* The kernels of LES on the CPU. Those of a step take a piece of a row at a time. */
#include "cpu/cells.h"
#include "cpu/vectors.h"
#include "kernels/les.h"

DEFINE_KERNELS(LES_KERNELS)
DEFINE_FOLD(add_dissipation, flow_view, dissipation_totals)

enum { PIECE = 64, ROWS = 16 };

/* Up to ROWS such pieces of one plane, which share their geometry along axis 0. */
struct tile {
    int64_t i, j, k;
    int count, rows;
    real inverse_width[PIECE], centred[PIECE], two_point[2][PIECE], conducts[2][PIECE];
};

static int64_t parts_of(int64_t count, int size) {
    return (count + size - 1) / size;
}

static int64_t tile_count(const struct layout *layout) {
    return parts_of(layout->n[0], PIECE) * parts_of(layout->n[1], ROWS) * layout->n[2];
}

static void set_tile(const struct flow_problem *problem, int64_t number, struct tile *tile) {
    const int64_t *n = problem->layout.n;
    int64_t pieces = parts_of(n[0], PIECE), bands = parts_of(n[1], ROWS);
    tile->i = number % pieces * PIECE;
    tile->j = number / pieces % bands * ROWS;
    tile->k = number / pieces / bands;
    tile->count = (int)(n[0] - tile->i < PIECE ? n[0] - tile->i : PIECE);
    tile->rows = (int)(n[1] - tile->j < ROWS ? n[1] - tile->j : ROWS);
    for (int i = 0; i < whole_vectors(tile->count); i++) {
        struct span span = span_along(problem, 0, tile->i + (i < tile->count ? i : 0));
        tile->inverse_width[i] = span.inverse_width;
        tile->centred[i] = span.centred;
        for (int side = 0; side < 2; side++) {
            tile->two_point[side][i] = span.two_point[side];
            tile->conducts[side][i] = span.conducts[side];
        }
    }
}

HOT struct surroundings further_in_row(const struct tile *tile, const struct surroundings *first,
                                       int i) {
    struct span along = {tile->inverse_width[i],
                         tile->centred[i],
                         {tile->two_point[0][i], tile->two_point[1][i]},
                         {tile->conducts[0][i], tile->conducts[1][i]}};
    return (struct surroundings){first->problem,
                                 first->state,
                                 first->index + i,
                                 {along, first->span[1], first->span[2]},
                                 3,
                                 NULL};
}

HOT void viscosity_row(enum les_model model, const struct eddy_job *job, const struct tile *tile,
                       int64_t j, struct strongest *total) {
    const struct surroundings first =
        surroundings_at(&job->problem, job->state, tile->i, j, tile->k);
    real mu[PIECE], rate[PIECE];
    SIMD_LOOP
    for (int i = 0; i < whole_vectors(tile->count); i++) {
        struct surroundings around = further_in_row(tile, &first, i);
        real filter[3] = {job->filter[0][tile->i + i], job->filter[1][j], job->filter[2][tile->k]};
        struct eddy_cell cell = eddy_cell_by(model, job->constant, &around, filter);
        mu[i] = cell.viscosity;
        rate[i] = cell.rate.rate;
    }
    struct strongest most = *total;
    for (int i = 0; i < tile->count; i++)
        keep_eddy_cell(job, (struct eddy_cell){mu[i], {rate[i]}}, first.index + i, &most);
    *total = most;
}

HOT void viscosity_tile(const struct eddy_job *job, const struct tile *tile,
                        struct strongest *total) {
    for (int64_t j = tile->j; j < tile->j + tile->rows; j++)
        if (job->model == LES_WALE)
            viscosity_row(LES_WALE, job, tile, j, total);
        else
            viscosity_row(LES_VREMAN, job, tile, j, total);
}

ISA_VARIANTS(viscosity_tile_fast,
             (const struct eddy_job *job, const struct tile *tile, struct strongest *total),
             viscosity_tile, (job, tile, total))

static bool is_worth_threads(const struct layout *layout) {
    return layout->n[0] * layout->n[1] * layout->n[2] >= PARALLEL_CELLS / 8;
}

static void find_viscosity(struct device *device, const struct eddy_job *job,
                           struct strongest *result) {
    (void)device;
    const struct layout *layout = &job->problem.layout;
    *result = empty_strongest();
#pragma omp parallel if (is_worth_threads(layout))
    {
        struct strongest own = empty_strongest();
#pragma omp for schedule(static) nowait
        for (int64_t number = 0; number < tile_count(layout); number++) {
            struct tile tile;
            set_tile(&job->problem, number, &tile);
            viscosity_tile_fast(job, &tile, &own);
        }
#pragma omp critical
        merge_strongest(result, &own);
    }
}

HOT void step_row(const struct subgrid_job *job, const struct tile *tile, int64_t j) {
    const struct flow_problem *problem = &job->problem;
    const struct surroundings first = surroundings_at(problem, job->state, tile->i, j, tile->k);
    const real dt = job->plan->dt;
    real next[VARIABLES * PIECE];
    SIMD_LOOP
    for (int i = 0; i < whole_vectors(tile->count); i++) {
        struct surroundings around = further_in_row(tile, &first, i);
        struct face_means means = eddy_means_at(problem, NULL, around.index);
        struct conserved cell = after_subgrid_step(&around, &means, dt);
        store_state(next, PIECE, i, &cell);
    }
    for (int v = 0; v < VARIABLES; v++)
        memcpy(job->next_state + v * problem->layout.size + first.index, next + v * PIECE,
               (size_t)tile->count * sizeof *next);
}

ISA_VARIANTS(step_row_fast, (const struct subgrid_job *job, const struct tile *tile, int64_t j),
             step_row, (job, tile, j))

static void redo_beside_bodies(const struct subgrid_job *job, const struct tile *tile, int64_t j) {
    const struct flow_problem *problem = &job->problem;
    for (int64_t i = tile->i; i < tile->i + tile->count; i++) {
        const cell_mark *mark = problem->marks + cell_index(&problem->layout, i, j, tile->k);
        unsigned all = *mark;
        for (int axis = 0; axis < 3; axis++) {
            int64_t stride = stride_to_neighbour(problem, axis);
            all &= mark[-stride] & mark[stride];
        }
        if (all & IS_PLAIN)
            continue;
        struct surroundings around = surroundings_at(problem, job->state, i, j, tile->k);
        struct face_means means = eddy_means_at(problem, problem->marks, around.index);
        struct conserved cell = after_subgrid_step(&around, &means, job->plan->dt);
        store_state(job->next_state, problem->layout.size, around.index, &cell);
    }
}

static void take_step(struct device *device, const struct subgrid_job *job) {
    (void)device;
    const struct layout *layout = &job->problem.layout;
    if (!job->plan->running)
        return;
#pragma omp parallel for schedule(static) if (is_worth_threads(layout))
    for (int64_t number = 0; number < tile_count(layout); number++) {
        struct tile tile;
        set_tile(&job->problem, number, &tile);
        for (int64_t j = tile.j; j < tile.j + tile.rows; j++) {
            step_row_fast(job, &tile, j);
            if (job->problem.marks)
                redo_beside_bodies(job, &tile, j);
        }
    }
}

const struct les_kernels ON_CPU(PER_PRECISION(les)) = {
    KERNEL_ENTRIES(LES_KERNELS).find_viscosity = find_viscosity, .take_step = take_step,
    .find_dissipation = run_add_dissipation};
