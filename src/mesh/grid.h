/* The global grid. Axes 0, 1, 2 are x, y, z; one with a single cell is inactive. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/box.h"

struct grid {
    int64_t n[3];
    double length[3];
    double origin[3];  /* the low corner */
    double stretch[3]; /* tanh clustering at both ends; 0 is uniform */
};

/* The low face of cell `index`, for 0 <= index <= n. */
double grid_face(const struct grid *grid, int axis, int64_t index);
double grid_centre(const struct grid *grid, int axis, int64_t index);
double grid_width(const struct grid *grid, int axis, int64_t index);
double grid_inverse_width(const struct grid *grid, int axis); /* if uniform; 0 if inactive */
/* The cell that holds a position, or else the nearest. A face belongs to the cell above it. */
int64_t grid_cell_at(const struct grid *grid, int axis, double at);

bool grid_is_uniform(const struct grid *grid, int axis);
int grid_dimensions(const struct grid *grid);
int64_t grid_cells(const struct grid *grid);
struct box grid_box(const struct grid *grid);
