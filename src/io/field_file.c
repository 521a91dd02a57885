#include "io/field_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/characters.h"
#include "io/checkpoint.h"

bool field_file_open(struct field_file *file, const char *path, struct error *error) {
    *file = (struct field_file){.path = path, .id = H5I_INVALID_HID};
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return FAIL(error, EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return FAIL(error, EXIT_BAD_INPUT, "%s is not a file; name a snapshot or a checkpoint",
                    path);
    char start[4];
    file_read_start(path, start, sizeof start);
    if (strcmp(start, "CDF") == 0)
        return FAIL(error, EXIT_FILE,
                    "cannot read %s: it is NetCDF-3 (classic), not HDF5. Save it as NetCDF-4, as "
                    "xarray does with the engine h5netcdf or netcdf4",
                    path);
    file->id = h5_open(path);
    if (file->id < 0)
        return FAIL(error, EXIT_FILE, "cannot read %s: it is cut short, or not HDF5", path);
    struct checkpoint_header header;
    /* The question fails in a damaged checkpoint, which the inspection then reports. */
    return H5Aexists(file->id, "snapshot_count") == 0 ||
           checkpoint_inspect(path, &header, &file->checkpoint_case, error) == CHECKPOINT_INTACT;
}

void field_file_close(struct field_file *file) {
    for (int i = 0; i < file->count; i++)
        H5Dclose(file->fields[i].variable.array.id);
    for (int axis = 0; axis < 3; axis++)
        free(file->centres[axis]);
    case_free(file->checkpoint_case);
    if (file->id >= 0)
        H5Fclose(file->id);
}

bool field_file_has(const struct field_file *file, const char *name) {
    return h5_has(file->id, name) &&
           !starts_with(h5_get_word(file->id, name, "NAME").text, "This is a netCDF dimension but");
}

bool field_file_add(struct field_file *file, const char *name, struct error *error) {
    if (!field_file_has(file, name))
        return FAIL(error, EXIT_BAD_INPUT, "%s has no dataset %s in its root group", file->path,
                    name);
    return variable_open(&file->fields[file->count++].variable, file->id, file->path, name, error);
}

/* The cells that lie in one periodic image of the file. `window` counts from the image's start. */
static bool read_image(const struct field_file *file, const struct stored_field *field,
                       const struct box *window, double *stored, double *values,
                       struct error *error) {
    struct box cells =
        box_overlap(window, &(struct box){.count = {file->n[0], file->n[1], file->n[2]}});
    if (box_cells(&cells) == 0)
        return true;
    struct h5_part part;
    int64_t strides[3] = {0}, first = 0, size = 1;
    for (int d = field->variable.array.rank - 1; d >= 0; d--) {
        int axis = field->axis_of[d];
        int64_t start = 0, count = 1;
        if (axis != NO_AXIS) {
            bool is_reversed = file->is_reversed[axis];
            count = cells.count[axis];
            start = is_reversed ? file->n[axis] - cells.start[axis] - count : cells.start[axis];
            strides[axis] = is_reversed ? -size : size;
            first += is_reversed ? (count - 1) * size : 0;
        }
        part.start[d] = (hsize_t)start;
        part.count[d] = (hsize_t)count;
        size *= count;
    }
    if (!variable_read(&field->variable, &part, stored, error))
        return false;
    for (int64_t k = 0; k < cells.count[2]; k++)
        for (int64_t j = 0; j < cells.count[1]; j++) {
            int64_t row = (cells.start[2] + k - window->start[2]) * window->count[1] +
                          cells.start[1] + j - window->start[1];
            double *to = values + row * window->count[0] + cells.start[0] - window->start[0];
            for (int64_t i = 0; i < cells.count[0]; i++)
                to[i] = stored[first + i * strides[0] + j * strides[1] + k * strides[2]];
        }
    return true;
}

bool field_file_read(const struct field_file *file, int field, const struct box *window,
                     double *values, struct error *error) {
    double *stored = allocate_zeroed((size_t)box_cells(window), sizeof *stored, error);
    bool ok = stored != NULL;
    for (int image = 0; ok && image < 3 * 3 * 3; image++) {
        struct box moved = *window;
        for (int axis = 0, rest = image; axis < 3; axis++, rest /= 3)
            moved.start[axis] += (rest % 3 - 1) * file->n[axis];
        ok = read_image(file, &file->fields[field], &moved, stored, values, error);
    }
    free(stored);
    return ok;
}
