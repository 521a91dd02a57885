#include "parallel/ranks.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct ranks ALONE = {.count = 1, .count_on_node = 1, .allows_threads = true};
static struct ranks together;
static const struct ranks *present = &ALONE;

static _Thread_local enum transport_channel channel;
static struct error agreed[CHANNEL_COUNT];

enum transport_channel own_channel(void) {
    return channel;
}

bool ranks_start(struct error *error) {
    together = ALONE;
    present = &together;
    if (!transport_start(&together, error))
        return false;
    if (together.count_on_node > 1 && !getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(together.cores);
    return true;
}

const struct ranks *ranks(void) {
    return present;
}

void ranks_leave(void) {
    present = &ALONE;
}

void ranks_rejoin(void) {
    present = &together;
}

void ranks_in_background(void (*job)(void *context), void *context) {
    channel = CHANNEL_BACKGROUND;
    job(context);
    channel = CHANNEL_FOREGROUND;
}

/* A device that fails, or a file that is missing, may do so on one node only. */
static void name_own_rank(struct error *error) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length, "\n(Rank %d, on %s.)",
             present->own, host);
}

static void look_for_failure(const struct error *own, struct error *found) {
    int64_t lowest = failed(own) ? present->own : present->count;
    transport_reduce(&lowest, 1, LEAST_OF_INTEGERS);
    if (lowest == present->count)
        return;
    *found = *own;
    if (lowest > 0 && (own->code == EXIT_DEVICE || own->code == EXIT_BAD_INPUT))
        name_own_rank(found);
    transport_share(found, sizeof *found, (int)lowest);
}

bool ranks_agree(struct error *error) {
    struct error *found = &agreed[channel];
    if (has_other_ranks() && !failed(found))
        look_for_failure(error, found);
    if (has_other_ranks() && failed(found))
        *error = *found;
    return !failed(error);
}

bool ranks_share(void *values, size_t bytes, int from, struct error *error) {
    if (ranks_agree(error) && has_other_ranks())
        transport_share(values, bytes, from);
    return !failed(error);
}

bool ranks_reduce(void *values, int64_t count, enum reduction reduction, struct error *error) {
    if (ranks_agree(error) && has_other_ranks())
        transport_reduce(values, count, reduction);
    return !failed(error);
}

void *ranks_gather(const void *own, size_t bytes, struct error *error) {
    void *all = allocate_zeroed((size_t)present->count, bytes, error);
    if (!ranks_agree(error) || !all) {
        free(all);
        return NULL;
    }
    if (has_other_ranks())
        transport_gather(own, all, bytes);
    else
        memcpy(all, own, bytes);
    return all;
}

bool ranks_merge(void *total, size_t bytes, merge_function *merge, struct error *error) {
    char *all = ranks_gather(total, bytes, error);
    if (!all)
        return false;
    memcpy(total, all, bytes);
    for (int rank = 1; rank < present->count; rank++)
        merge(total, all + (size_t)rank * bytes);
    free(all);
    return true;
}
