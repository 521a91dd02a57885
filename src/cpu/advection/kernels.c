/* The advection model on the CPU. */
#include "kernels/advection.h"

#include <string.h>

#include "cpu/cells.h"
#include "cpu/isa.h"

/* A tile stays in the cache for all stages of a step. Arrays a power of two apart would
 * compete for its sets. */
enum { TILE_CELLS = 8400, FEWEST_LANES = 32 };

/* Places [begin, end) of `lanes` adjacent lines. */
struct tile {
    int64_t line, lane, begin, end;
    int lanes;
};

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

HOT void copy_places(real *to, int64_t to_pitch, const real *from, int64_t from_pitch,
                     int64_t places, int lanes) {
    if (to_pitch == from_pitch && to_pitch == lanes)
        memcpy(to, from, (size_t)(places * lanes) * sizeof *to);
    else
        for (int64_t place = 0; place < places; place++)
            memcpy(to + place * to_pitch, from + place * from_pitch, (size_t)lanes * sizeof *to);
}

/* `values` are the tile's own. */
HOT void check_tile(const struct advection_sweep *sweep, const struct tile *tile,
                    const real *values, real_bits *peak) {
    int64_t count = (tile->end - tile->begin) * tile->lanes;
    real_bits highest = 0;
    for (int64_t i = 0; i < count; i++)
        highest = magnitude_bits(values[i]) > highest ? magnitude_bits(values[i]) : highest;
    *peak = highest > *peak ? highest : *peak;
    if (highest <= magnitude_bits(REAL_MAX))
        return;
    int64_t first = 0;
    while (is_finite(values[first]))
        first++;
    int64_t cell = lines_global_index(&sweep->lines, tile->line, tile->begin + first / tile->lanes,
                                      tile->lane + first % tile->lanes);
#pragma omp critical
    sweep->clock->bad_cell = least(cell, sweep->clock->bad_cell);
}

HOT void sweep_tile_body(const struct advection_sweep *sweep, const struct tile *tile,
                         real_bits *peak) {
    static const real no_ubar[TILE_CELLS];
    _Alignas(64) real u[2][TILE_CELLS], q[TILE_CELLS];
    const struct lines *lines = &sweep->lines;
    const int lanes = tile->lanes, stages = sweep->clock->running ? sweep->stages : 0;
    int64_t low = most(tile->begin - ADVECTION_REACH * stages, 0);
    int64_t high = least(tile->end + ADVECTION_REACH * stages, lines->length);
    int64_t start = (tile->line * lines->length + low) * lines->pitch + tile->lane;
    size_t bytes = (size_t)((high - low) * lanes) * sizeof(real);
    copy_places(u[0], lanes, sweep->from + start, lines->pitch, high - low, lanes);
    memcpy(u[1], u[0], bytes);
    memset(q, 0, bytes);

    const real *d4_ubar = sweep->d4_ubar ? sweep->d4_ubar + start : no_ubar;
    const struct advection_factors factors =
        advection_factors_for(sweep->clock->dt, lines->inverse_width, sweep->mixing);
    int64_t begin = (most(lines->moving_begin, low + ADVECTION_REACH) - low) * lanes;
    int64_t end = (least(lines->moving_end, high - ADVECTION_REACH) - low) * lanes;
    for (int stage = 0; stage < stages; stage++) {
        const real *old = u[stage % 2], a = sweep->rk_a[stage], b = sweep->rk_b[stage];
        real *next = u[1 - stage % 2];
        SIMD_LOOP
        for (int64_t i = begin; i < end; i++)
            next[i] = rk_fused_stage(a, b, advection_change(&factors, &old[i], lanes, d4_ubar[i]),
                                     old[i], &q[i]);
    }

    const real *own = &u[stages % 2][(tile->begin - low) * lanes];
    copy_places(sweep->to + start + (tile->begin - low) * lines->pitch, lines->pitch, own, lanes,
                tile->end - tile->begin, lanes);
    check_tile(sweep, tile, own, peak);
}
ISA_VARIANTS(sweep_tile,
             (const struct advection_sweep *sweep, const struct tile *tile, real_bits *peak),
             sweep_tile_body, (sweep, tile, peak))

static void sweep_lines(struct device *device, const struct advection_sweep *sweep) {
    (void)device;
    const struct lines *lines = &sweep->lines;
    int64_t n = lines->layout.n[lines->axis], ghosts = lines->layout.ghosts[lines->axis];
    /* Short lines fit whole, and more of them abreast make longer runs in memory. */
    int64_t lanes = least(lines->abreast, most(TILE_CELLS / 4 / lines->length, FEWEST_LANES));
    int64_t places = TILE_CELLS / lanes;
    if (places < lines->length)
        places -= 2 * ADVECTION_REACH * sweep->stages;
    real_bits peak = 0;
#pragma omp parallel for collapse(3) schedule(static)                                              \
    reduction(max                                                                                  \
              : peak) if (lines->layout.size >= PARALLEL_CELLS)
    for (int64_t line = 0; line < lines->stacked; line++)
        for (int64_t begin = ghosts; begin < ghosts + n; begin += places)
            for (int64_t lane = 0; lane < lines->abreast; lane += lanes) {
                struct tile tile = {line, lane, begin, least(begin + places, ghosts + n),
                                    (int)least(lanes, lines->abreast - lane)};
                sweep_tile(sweep, &tile, &peak);
            }
    *sweep->peak = peak;
}

DEFINE_KERNELS(ADVECTION_KERNELS)

const struct advection_kernels ON_CPU(PER_PRECISION(advection)) = {
    KERNEL_ENTRIES(ADVECTION_KERNELS).sweep = sweep_lines};
