/* Reading an HDF5 file that may be damaged, or someone else's. */
#pragma once

#include "io/h5_write.h"

/* Negative on failure. */
hid_t h5_open(const char *path);

/* How many the attribute holds; negative unless that is from 1 to `most`. */
int h5_get_numbers(hid_t object, const char *name, hid_t type, void *values, int most);

static inline bool h5_get_number(hid_t object, const char *name, hid_t type, void *value) {
    return h5_get_numbers(object, name, type, value, 1) == 1;
}

/* For the caller to free. NULL unless the attribute holds one string. */
char *h5_get_text(hid_t object, const char *name);

struct h5_word {
    char text[256];
};

/* The start of such a string on the object at `path`. Empty without one, "?" if unreadable. */
struct h5_word h5_get_word(hid_t file, const char *path, const char *name);

enum { MAX_RANK = 8 };

/* A dataset of numbers. */
struct h5_array {
    hid_t id;
    int rank;
    hsize_t shape[MAX_RANK];
    enum precision precision;
};

bool h5_has(hid_t file, const char *name);
/* Close it with H5Dclose, unless this fails. */
bool h5_open_array(hid_t file, const char *name, struct h5_array *array);

/* The path of a dimension's scale, or else its label. Empty without either, "?" if unreadable. */
struct h5_word h5_dimension_name(const struct h5_array *array, int dimension);

/* A part of an array, in the file's order. */
struct h5_part {
    hsize_t start[MAX_RANK], count[MAX_RANK];
};

hsize_t h5_part_size(const struct h5_array *array, const struct h5_part *part);
bool h5_read_part(const struct h5_array *array, const struct h5_part *part, hid_t type,
                  void *values);
