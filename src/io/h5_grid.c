#include "io/h5_grid.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <stdlib.h>

const char *const CENTRE_NAMES[3] = {"x", "y", "z"};
const char *const FACE_NAMES[3] = {"x_face", "y_face", "z_face"};
static const char *const WIDTH_NAMES[3] = {"dx", "dy", "dz"};

/* A scale of its own, or else a dataset along `scale`. */
static void add_line(struct h5_file *file, const char *name, const char *scale,
                     const struct grid *grid, int axis, int64_t first, int64_t count,
                     double (*measure)(const struct grid *, int, int64_t)) {
    if (file->cause != 0)
        return;
    double *values = malloc((size_t)count * sizeof *values);
    if (!values) {
        file->cause = ENOMEM;
        return;
    }
    for (int64_t index = 0; index < count; index++)
        values[index] = measure(grid, axis, first + index);
    hid_t line =
        scale ? h5_add_array(file, name, H5T_NATIVE_DOUBLE, 1, &(hsize_t){(hsize_t)count}, values)
              : h5_add_scale(file, name, count, values);
    if (scale)
        h5_attach_scale(file, line, 0, scale);
    h5_close_dataset(file, line);
    free(values);
}

void h5_add_cells(struct h5_file *file, const struct grid *grid, int axis, int64_t first,
                  int64_t count) {
    add_line(file, CENTRE_NAMES[axis], NULL, grid, axis, first, count, grid_centre);
    add_line(file, WIDTH_NAMES[axis], CENTRE_NAMES[axis], grid, axis, first, count, grid_width);
}

void h5_add_grid(struct h5_file *file, const struct grid *grid, const struct box *box) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t first = box->start[axis], count = box->count[axis];
        h5_add_cells(file, grid, axis, first, count);
        add_line(file, FACE_NAMES[axis], NULL, grid, axis, first, count + 1, grid_face);
    }
}

void h5_attach_scale(struct h5_file *file, hid_t dataset, int dimension, const char *scale) {
    if (file->cause != 0)
        return;
    hid_t coordinate = h5_check(file, H5Dopen2(file->id, scale, H5P_DEFAULT));
    h5_check(file, H5DSattach_scale(dataset, coordinate, (unsigned)dimension));
    h5_close_dataset(file, coordinate);
}
