#include "mesh/grid.h"

#include <math.h>

bool grid_is_uniform(const struct grid *grid, int axis) {
    return grid->stretch[axis] == 0;
}

/* The position at `s` cells from the low end. */
static double position(const struct grid *grid, int axis, double s) {
    double n = (double)grid->n[axis], b = grid->stretch[axis];
    if (grid_is_uniform(grid, axis))
        return grid->origin[axis] + grid->length[axis] * s / n;
    return grid->origin[axis] + grid->length[axis] / 2 * (1 + tanh(b * (2 * s - n) / n) / tanh(b));
}

double grid_face(const struct grid *grid, int axis, int64_t index) {
    return position(grid, axis, (double)index);
}

double grid_centre(const struct grid *grid, int axis, int64_t index) {
    return position(grid, axis, (double)index + 0.5);
}

double grid_width(const struct grid *grid, int axis, int64_t index) {
    if (grid_is_uniform(grid, axis))
        return grid->length[axis] / (double)grid->n[axis];
    return grid_face(grid, axis, index + 1) - grid_face(grid, axis, index);
}

double grid_inverse_width(const struct grid *grid, int axis) {
    return grid->n[axis] > 1 ? (double)grid->n[axis] / grid->length[axis] : 0;
}

int64_t grid_cell_at(const struct grid *grid, int axis, double at) {
    int64_t low = 0, high = grid->n[axis];
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        if (at >= grid_face(grid, axis, middle))
            low = middle;
        else
            high = middle;
    }
    return low;
}

int grid_dimensions(const struct grid *grid) {
    return (grid->n[0] > 1) + (grid->n[1] > 1) + (grid->n[2] > 1);
}

int64_t grid_cells(const struct grid *grid) {
    return grid->n[0] * grid->n[1] * grid->n[2];
}

struct box grid_box(const struct grid *grid) {
    return (struct box){{0, 0, 0}, {grid->n[0], grid->n[1], grid->n[2]}};
}
