#include "io/h5_read.h"

#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

#include "io/h5_watchdog.h"

/* Holds a layer of a compressed array's chunks, which would else be unpacked again and again. */
enum { CHUNK_CACHE_BYTES = 16 << 20, CHUNK_CACHE_SLOTS = 10007 };

hid_t h5_open(const char *path) {
    hid_t access = h5_access();
    H5Pset_cache(access, 0, CHUNK_CACHE_SLOTS, CHUNK_CACHE_BYTES, 1);
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return file;
}

/* Sets `count` to the number of its values, which is -1 without the attribute. */
static hid_t open_attribute(hid_t object, const char *name, hssize_t *count) {
    hid_t attribute = H5Aexists(object, name) > 0 ? H5Aopen(object, name, H5P_DEFAULT) : -1;
    hid_t space = H5Aget_space(attribute);
    *count = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    return attribute;
}

int h5_get_numbers(hid_t object, const char *name, hid_t type, void *values, int most) {
    hssize_t count;
    hid_t attribute = open_attribute(object, name, &count);
    bool ok = count >= 1 && count <= most && H5Aread(attribute, type, values) >= 0;
    H5Aclose(attribute);
    return ok ? (int)count : -1;
}

static char *read_text(hid_t attribute, hid_t type) {
    if (H5Tis_variable_str(type) > 0) {
        char *theirs = NULL;
        char *text = H5Aread(attribute, type, &theirs) >= 0 && theirs ? strdup(theirs) : NULL;
        H5free_memory(theirs);
        return text;
    }
    char *text = calloc(H5Tget_size(type) + 1, 1);
    if (text && H5Aread(attribute, type, text) >= 0)
        return text;
    free(text);
    return NULL;
}

char *h5_get_text(hid_t object, const char *name) {
    h5_watch(object);
    hssize_t count;
    hid_t attribute = open_attribute(object, name, &count), type = H5Aget_type(attribute);
    char *text = count == 1 && H5Tget_class(type) == H5T_STRING ? read_text(attribute, type) : NULL;
    H5Tclose(type);
    H5Aclose(attribute);
    h5_unwatch();
    return text;
}

static hid_t open_object(hid_t file, const char *path) {
    h5_watch(file);
    hid_t object = H5Oopen(file, path, H5P_DEFAULT);
    h5_unwatch();
    return object;
}

struct h5_word h5_get_word(hid_t file, const char *path, const char *name) {
    struct h5_word word;
    hid_t object = open_object(file, path);
    char *text = h5_get_text(object, name);
    bool is_lost = !text && H5Aexists(object, name) > 0;
    snprintf(word.text, sizeof word.text, "%s", text ? text : is_lost ? "?" : "");
    free(text);
    H5Oclose(object);
    return word;
}

bool h5_has(hid_t file, const char *name) {
    return H5Lexists(file, name, H5P_DEFAULT) > 0;
}

bool h5_open_array(hid_t file, const char *name, struct h5_array *array) {
    *array = (struct h5_array){.id = open_object(file, name), .shape = {1, 1, 1}};
    hid_t space = H5Dget_space(array->id), type = H5Dget_type(array->id);
    array->rank = H5Sget_simple_extent_ndims(space);
    array->precision = H5Tget_size(type) == sizeof(float) ? PRECISION_SINGLE : PRECISION_DOUBLE;
    bool ok = (H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER) &&
              array->rank <= MAX_RANK && H5Sget_simple_extent_npoints(space) > 0 &&
              H5Sget_simple_extent_dims(space, array->shape, NULL) >= 0;
    H5Tclose(type);
    H5Sclose(space);
    if (!ok) {
        H5Oclose(array->id);
        array->id = H5I_INVALID_HID;
    }
    return ok;
}

static herr_t note_scale(hid_t dataset, unsigned dimension, hid_t scale, void *name) {
    (void)dataset, (void)dimension;
    struct h5_word *word = name;
    return H5Iget_name(scale, word->text, sizeof word->text) > 0 ? 1 : -1;
}

struct h5_word h5_dimension_name(const struct h5_array *array, int dimension) {
    struct h5_word name = {""};
    h5_watch(array->id);
    herr_t found = H5DSiterate_scales(array->id, (unsigned)dimension, NULL, note_scale, &name);
    if (found == 0)
        found = (herr_t)H5DSget_label(array->id, (unsigned)dimension, name.text, sizeof name.text);
    h5_unwatch();
    return found < 0 ? (struct h5_word){"?"} : name;
}

hsize_t h5_part_size(const struct h5_array *array, const struct h5_part *part) {
    hsize_t size = 1;
    for (int dimension = 0; dimension < array->rank; dimension++)
        size *= part->count[dimension];
    return size;
}

bool h5_read_part(const struct h5_array *array, const struct h5_part *part, hid_t type,
                  void *values) {
    hid_t stored = H5Dget_space(array->id);
    hid_t memory = H5Screate_simple(array->rank, part->count, NULL);
    bool ok = (array->rank == 0 || H5Sselect_hyperslab(stored, H5S_SELECT_SET, part->start, NULL,
                                                       part->count, NULL) >= 0) &&
              H5Dread(array->id, type, memory, stored, H5P_DEFAULT, values) >= 0;
    H5Sclose(memory);
    H5Sclose(stored);
    return ok;
}
