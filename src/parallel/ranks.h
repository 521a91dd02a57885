/* The processes that run one case together. The plain build has one, and all of this is trivial.
 *
 * No failure can leave a rank waiting. Every function here that takes an error begins by asking all
 * ranks whether one has failed, and so does ranks_agree. A rank that fails just returns, and calls
 * that on its way out: it then meets the others in whichever call they have reached. All get the
 * same error, and each later call returns false at once. */
#pragma once

#include "parallel/transport.h"

bool ranks_start(struct error *error); /* until transport_end */

const struct ranks *ranks(void);

/* The one that speaks, and that writes what is not written together. */
static inline bool is_first_rank(void) {
    return ranks()->own == 0;
}

static inline bool has_other_ranks(void) {
    return ranks()->count > 1;
}

/* In between, this process is the only rank as far as it knows. */
void ranks_leave(void);
void ranks_rejoin(void);

/* Runs a job whose calls are apart from all others, so that another thread may run it. */
void ranks_in_background(void (*job)(void *context), void *context);

/* False if any rank has failed. The error is then that of the lowest such rank. */
bool ranks_agree(struct error *error);

/* Gives every rank the values of rank `from`. */
bool ranks_share(void *values, size_t bytes, int from, struct error *error);
bool ranks_reduce(void *values, int64_t count, enum reduction reduction, struct error *error);
/* Each rank's `bytes` in turn, to be freed. NULL on failure. */
void *ranks_gather(const void *own, size_t bytes, struct error *error);

typedef void merge_function(void *total, const void *other);

/* Merges the ranks' totals in their order, so that all get the same bits. */
bool ranks_merge(void *total, size_t bytes, merge_function *merge, struct error *error);
