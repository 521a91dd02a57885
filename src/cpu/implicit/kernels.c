/* The implicit step along z on the CPU. A thread sweeps a piece of a row of columns, in vectors. */
#include "kernels/implicit.h"

#include "cpu/cells.h"
#include "cpu/vectors.h"

DEFINE_KERNELS(IMPLICIT_KERNELS)

static bool is_worth_threads(const struct columns *columns) {
    return columns->planes * columns->rows * columns->width >= PARALLEL_CELLS;
}

HOT void total_plane(const struct implicit_job *job, int64_t plane) {
    const struct columns *columns = &job->columns;
    struct plane_totals total = empty_plane_totals();
    for (int64_t row = 0; row < columns->rows; row++) {
        int64_t first = columns->first + plane * columns->plane_stride + row * columns->row_stride;
        for (int64_t i = 0; i < columns->width; i++)
            add_cell_of_plane(job, first + i, &total);
    }
    job->totals[plane] = total;
}

ISA_VARIANTS(total_plane_fast, (const struct implicit_job *job, int64_t plane), total_plane,
             (job, plane))

static void total_planes(struct device *device, const struct implicit_job *job) {
    (void)device;
#pragma omp parallel for schedule(static) if (is_worth_threads(&job->columns))
    for (int64_t plane = 0; plane < job->columns.planes; plane++)
        total_plane_fast(job, plane);
}

static void factor(struct device *device, const struct implicit_job *job) {
    (void)device;
    decide_on_solves(job);
    if (!job->control->is_on)
        return;
    struct lane lanes[FACTOR_LANES] = {0};
    struct lanes_shared shared = {0};
    for (int lane = 0; lane < FACTOR_LANES; lane++)
        fetch_column(job, 0, lane, &lanes[lane]);
    for (int64_t plane = 0; plane < job->columns.planes; plane++) {
        UNROLL
        for (int phase = 0; phase < FACTOR_PHASES; phase++)
            for (int lane = 0; lane < FACTOR_LANES; lane++)
                factor_phase(job, (real)job->clock->dt, plane, phase, lane, &lanes[lane], &shared);
    }
}

enum { PIECE = 128 };

/* The last two planes of a sweep; the newer one takes the older one's place. */
struct swept {
    _Alignas(64) real of[2][VARIABLES * PIECE];
};

HOT void prefetch_piece(const real *state, int64_t size, int count) {
    for (int v = 0; v < VARIABLES; v++)
        for (int i = 0; i < count; i += LANES)
            __builtin_prefetch(state + v * size + i, 0, 2);
}

HOT void sweep_piece_up(const struct solve_job *job, int64_t index, int count) {
    int64_t size = job->columns.size, stride = job->columns.plane_stride;
    struct swept swept = {0};
    for (int64_t plane = 0; plane < job->columns.planes; plane++, index += stride) {
        const real *last = swept.of[~plane & 1];
        real *changes = job->change + index, *older = swept.of[plane & 1];
        prefetch_piece(changes + stride, size, count);
        SIMD_LOOP
        for (int i = 0; i < count; i++) {
            struct conserved change = load_state(changes, size, i);
            struct conserved below = load_state(last, PIECE, i), two = load_state(older, PIECE, i);
            struct conserved y = sweep_up(&job->factors[plane], &change, &below, &two);
            store_state(older, PIECE, i, &y);
            store_state(changes, size, i, &y);
        }
    }
}

HOT void sweep_piece_down(const struct solve_job *job, int64_t first, int count) {
    int64_t size = job->columns.size, stride = job->columns.plane_stride;
    struct swept swept = {0};
    for (int64_t plane = job->columns.planes - 1; plane >= 0; plane--) {
        int64_t index = first + plane * stride;
        const real *state = job->state + index, *last = swept.of[~plane & 1];
        real *sweep = job->change + index, *older = swept.of[plane & 1];
        prefetch_piece(state - stride, size, count);
        SIMD_LOOP
        for (int i = 0; i < count; i++) {
            struct conserved above = load_state(last, PIECE, i), two = load_state(older, PIECE, i);
            struct conserved d =
                sweep_down(&job->factors[plane], load_state(sweep, size, i), &above, &two);
            store_state(older, PIECE, i, &d);
            UNROLL
            for (int v = 0; v < VARIABLES; v++)
                sweep[v * size + i] = state[v * size + i] + d.of[v];
        }
    }
}

HOT void solve_piece(const struct solve_job *job, int64_t first, int count) {
    sweep_piece_up(job, first, count);
    sweep_piece_down(job, first, count);
}

ISA_VARIANTS(solve_piece_fast, (const struct solve_job *job, int64_t first, int count), solve_piece,
             (job, first, count))

static void solve(struct device *device, const struct solve_job *job) {
    (void)device;
    const struct columns *columns = &job->columns;
    if (!*job->is_on)
        return;
#pragma omp parallel for collapse(2) schedule(static) if (is_worth_threads(columns))
    for (int64_t row = 0; row < columns->rows; row++)
        for (int64_t i = 0; i < columns->width; i += PIECE)
            solve_piece_fast(job, columns->first + row * columns->row_stride + i,
                             (int)(columns->width - i < PIECE ? columns->width - i : PIECE));
}

const struct implicit_kernels ON_CPU(PER_PRECISION(implicit)) = {
    KERNEL_ENTRIES(IMPLICIT_KERNELS).total_planes = total_planes, .factor = factor, .solve = solve};
