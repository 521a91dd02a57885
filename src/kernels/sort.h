/* Sorting many arrays of 64-bit keys at once. The segments are equally long and lie end to end. */
#pragma once

#include "kernels/table.h"
#include "physics/qualifiers.h"

C_LINKAGE_BEGIN

enum { MAX_SORT_SEGMENTS = 1 << 16 };

struct sort {
    int64_t segments, length; /* from 1 on; at most MAX_SORT_SEGMENTS segments */
    int64_t *keys;            /* overwritten */
    void *workspace;          /* of the kernels' workspace_bytes */
    int64_t *descending;      /* optional: the segments in descending order */
    int64_t *extremes;        /* optional: each segment's minimum and maximum */
};

struct sort_kernels {
    /* Returns the segments in ascending order, which lie in `keys` or in the workspace. */
    const int64_t *(*run)ONCE_PARAMETERS(sort);
    size_t (*workspace_bytes)(int64_t keys); /* for this many in all */
};

extern const struct sort_kernels ON_BOTH(sort);

/* Keeps each part of a workspace on a boundary that suits any access. */
PHYSICS size_t sort_aligned(size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

/* Fills in the optional results for one key, from the ascending segments. */
PHYSICS void sort_derive(const struct sort *job, const int64_t *ascending, int64_t rank,
                         int64_t segment) {
    int64_t first = segment * job->length, last = first + job->length - 1;
    if (job->descending)
        job->descending[first + rank] = ascending[last - rank];
    if (job->extremes && rank == 0) {
        job->extremes[2 * segment] = ascending[first];
        job->extremes[2 * segment + 1] = ascending[last];
    }
}

C_LINKAGE_END
