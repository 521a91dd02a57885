/* Copying a box of cells of some arrays to or from memory where they lie densely. */
#pragma once

#include "physics/layout.h"

struct pack_job {
    struct layout layout;
    struct box box;
    size_t element_bytes; /* 1, 4 or 8 */
    int array_count;
    char *arrays, *message;
    bool to_message;
};

struct pack_ends {
    char *to;
    const char *from;
};

PHYSICS struct pack_ends pack_ends_at(const struct pack_job *job, int array, int64_t i, int64_t j,
                                      int64_t k) {
    const struct box *box = &job->box;
    int64_t bytes = (int64_t)job->element_bytes;
    char *cell =
        job->arrays + bytes * (array * job->layout.size + cell_index(&job->layout, i, j, k));
    char *packed = job->message + bytes * dense_index(box, i, j, k + array * box->count[2]);
    struct pack_ends ends = {job->to_message ? packed : cell, job->to_message ? cell : packed};
    return ends;
}

/* The same for one array of floats or doubles, whose dense form may have the other precision. */
struct convert_job {
    struct pack_job pack;
    size_t dense_bytes; /* of an element */
};

PHYSICS void convert_cell(const struct convert_job *job, int64_t i, int64_t j, int64_t k) {
    const struct pack_job *pack = &job->pack;
    int64_t cell = cell_index(&pack->layout, i, j, k), dense = dense_index(&pack->box, i, j, k);
    if (pack->to_message)
        store_as(job->dense_bytes, pack->message, dense,
                 load_as(pack->element_bytes, pack->arrays, cell));
    else
        store_as(pack->element_bytes, pack->arrays, cell,
                 load_as(job->dense_bytes, pack->message, dense));
}
