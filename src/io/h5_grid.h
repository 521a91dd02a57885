/* A grid in an HDF5 file: cell centres x, widths dx and faces x_face, and likewise for y and z. */
#pragma once

#include "io/h5_write.h"

extern const char *const CENTRE_NAMES[3];
extern const char *const FACE_NAMES[3];

/* That of the cells in `box`. */
void h5_add_grid(struct h5_file *file, const struct grid *grid, const struct box *box);
/* Only the centres and the widths along one axis. */
void h5_add_cells(struct h5_file *file, const struct grid *grid, int axis, int64_t first,
                  int64_t count);

/* Makes the file's dataset `scale` the coordinate of one dimension of `dataset`. */
void h5_attach_scale(struct h5_file *file, hid_t dataset, int dimension, const char *scale);
