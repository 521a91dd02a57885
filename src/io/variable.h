/* A dataset's values by the NetCDF and CF conventions: unpacked, and refused where missing. */
#pragma once

#include "io/h5_read.h"

enum { MAX_MARKS = 32 };

/* A stored value is missing if it is below (side -1), at (0) or above (1) a mark. */
struct mark {
    double value;
    int side;
    const char *source;
};

struct variable {
    const char *path, *name;
    struct h5_array array;
    double lowest, span;        /* the integers that _Unsigned maps the stored ones to; or 0 */
    double scale, offset, step; /* `step` lies between packed values, and is 0 for others */
    int mark_count;
    struct mark marks[MAX_MARKS];
};

/* Close its array with H5Dclose, whether or not this succeeds. */
bool variable_open(struct variable *variable, hid_t file, const char *path, const char *name,
                   struct error *error);
bool variable_read(const struct variable *variable, const struct h5_part *part, double *values,
                   struct error *error);
