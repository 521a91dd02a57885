#include "mesh/block.h"

#include "base/round_up.h"

struct block block_of_grid(const struct grid *grid) {
    /* The frame axes that the active grid axes take, followed by those of the inactive ones. */
    static const int places[4][3] = {{0, 1, 2}, {0, 1, 2}, {0, 2, 1}, {0, 1, 2}};
    struct block block = {.dimensions = grid_dimensions(grid),
                          .box = grid_box(grid),
                          .partition = {.parts = {1, 1, 1}}};
    int active = 0, inactive = block.dimensions;
    for (int axis = 0; axis < 3; axis++) {
        int place = places[block.dimensions][grid->n[axis] > 1 ? active++ : inactive++];
        block.frame_axis[axis] = place;
        block.grid_axis[place] = axis;
    }
    return block;
}

struct block block_of_rank(const struct grid *grid, const struct partition *partition, int rank) {
    struct block block = block_of_grid(grid);
    block.box = partition_box(partition, rank);
    block.partition = *partition;
    block.rank = rank;
    return block;
}

int block_neighbour(const struct block *block, const int step[3]) {
    int along_grid[3];
    for (int axis = 0; axis < 3; axis++)
        along_grid[axis] = step[block->frame_axis[axis]];
    return partition_neighbour(&block->partition, block->rank, along_grid);
}

bool block_is_cut_at(const struct block *block, int axis, int side) {
    int step[3] = {0};
    step[axis] = side ? 1 : -1;
    return block_neighbour(block, step) >= 0;
}

struct layout block_layout(const struct block *block, const struct grid *grid, int ghosts,
                           size_t element_bytes) {
    struct layout layout = {0};
    for (int axis = 0; axis < 3; axis++) {
        int grid_axis = block->grid_axis[axis];
        layout.n[axis] = block->box.count[grid_axis];
        layout.offset[axis] = block->box.start[grid_axis];
        layout.global_n[axis] = grid->n[grid_axis];
        layout.ghosts[axis] = grid->n[grid_axis] > 1 ? ghosts : 0;
    }
    /* A row's low ghosts sit in the padding of the row before. */
    int64_t line = 128 / (int64_t)element_bytes;
    layout.stride[0] = 1;
    layout.stride[1] = round_up(layout.n[0] + 2 * layout.ghosts[0], line);
    layout.stride[2] = layout.stride[1] * (layout.n[1] + 2 * layout.ghosts[1]);
    int64_t lead = round_up(ghosts, line);
    layout.first = lead + layout.ghosts[1] * layout.stride[1] + layout.ghosts[2] * layout.stride[2];
    /* One more line lets a vector load run past the last cell. */
    layout.size = lead + layout.stride[2] * (layout.n[2] + 2 * layout.ghosts[2]) + line;
    return layout;
}

struct box block_to_frame(const struct block *block, const struct box *box) {
    struct box local;
    for (int axis = 0; axis < 3; axis++) {
        int grid_axis = block->grid_axis[axis];
        local.start[axis] = box->start[grid_axis] - block->box.start[grid_axis];
        local.count[axis] = box->count[grid_axis];
    }
    return local;
}
