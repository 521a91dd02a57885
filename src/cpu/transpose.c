/* The transpose on a CPU. Tiles pass through the cache, so memory is read and written in rows. */
#include "kernels/transpose.h"

#include <string.h>

#include "cpu/cells.h"
#include "cpu/isa.h"

enum { SIDE = 64, TILE_BYTES = SIDE * SIDE * 8 };

HOT void load(const struct transposition *job, struct tile tile, size_t size, char *buffer) {
    for (int row = 0; row < tile.rows; row++)
        memcpy(buffer + row * SIDE * size,
               (const char *)job->from + (tile.from + row * job->layers * job->columns) * size,
               tile.columns * size);
}

HOT void store_turned(const struct transposition *job, struct tile tile, size_t size,
                      const char *buffer) {
    for (int column = 0; column < tile.columns; column++) {
        char *to = (char *)job->to + (tile.to + column * job->layers * job->rows) * size;
        for (int row = 0; row < tile.rows; row++)
            memcpy(to + row * size, buffer + (row * SIDE + column) * size, size);
    }
}

/* In place, a tile above the diagonal changes places with its mirror image. */
HOT void turn_tile(const struct transposition *job, int64_t row, int64_t layer, int64_t column,
                   size_t size) {
    _Alignas(64) char buffer[TILE_BYTES], mirror_buffer[TILE_BYTES];
    bool in_place = job->to == job->from;
    if (in_place && column < row)
        return;
    struct tile tile = tile_at(job, SIDE, row, layer, column);
    load(job, tile, size, buffer);
    if (in_place && column > row) {
        struct tile mirror = tile_at(job, SIDE, column, layer, row);
        load(job, mirror, size, mirror_buffer);
        store_turned(job, mirror, size, mirror_buffer);
    }
    store_turned(job, tile, size, buffer);
}

static void run(struct device *device, const struct transposition *job) {
    (void)device;
    bool is_large = job->rows * job->layers * job->columns >= PARALLEL_CELLS;
#pragma omp parallel for collapse(3) schedule(static, 4) if (is_large)
    for (int64_t row = 0; row < job->rows; row += SIDE)
        for (int64_t layer = 0; layer < job->layers; layer++)
            for (int64_t column = 0; column < job->columns; column += SIDE)
                if (job->element_bytes == 4)
                    turn_tile(job, row, layer, column, 4);
                else
                    turn_tile(job, row, layer, column, 8);
}

const struct transpose_kernels cpu_transpose = {run};
