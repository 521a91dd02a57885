/* Turning each rank's totals, in device memory, into those of the whole grid. */
#pragma once

#include "backend/model.h"
#include "parallel/ranks.h"

struct total {
    void *values;
    size_t bytes;
    merge_function *merge;
    bool is_left_out; /* this rank has no part in it, and gives zeros */
};

/* What these need in the model's `totals_on_host`. */
size_t totals_host_bytes(const struct sim_case *sim);

/* All in one message, and in the order of the ranks, so that each gets the same bits. It waits
 * for the device, unless there is only one rank. All ranks must make the same calls. */
void totals_merge(struct model *model, const struct total *totals, int count);

/* The same for `count` totals in a row, through host memory of totals_list_bytes. */
int64_t totals_list_bytes(int64_t count, size_t bytes);
void totals_merge_list(struct model *model, struct total first, int64_t count, char *on_host);

/* Likewise for an array with `plane_bytes` of doubles for each z plane of the grid: adds up what
 * the ranks have for their own planes. */
void totals_add_planes(struct model *model, void *planes, size_t plane_bytes, bool is_left_out);

/* The clock's `bad_cell`, for a model whose kernels lower it themselves. */
struct total total_of_bad_cell(struct model *model);

/* The total that a typed pointer leads to. */
#define TOTAL(pointer, merge) ((struct total){pointer, sizeof *(pointer), merge, false})

/* Defines `name`, a merge_function, from one that takes pointers to its own type. */
#define DEFINE_MERGE(name, typed_merge)                                                            \
    static void name(void *total, const void *other) {                                             \
        typed_merge(total, other);                                                                 \
    }
