#include "backend/totals.h"

#include <assert.h>
#include <string.h>

#include "base/round_up.h"

enum { MOST_BYTES = 512 }; /* of one rank's totals */

static size_t merging_bytes(void) {
    return MOST_BYTES * ((size_t)ranks()->count + 1);
}

size_t totals_host_bytes(const struct sim_case *sim) {
    size_t planes = sim->statistics.has_averages ? (size_t)sim->grid.n[2] : 0;
    return has_other_ranks() ? merging_bytes() + planes * sizeof(struct plane_sums) : 0;
}

static size_t padded(size_t bytes) {
    return (size_t)round_up((int64_t)bytes, sizeof(double));
}

void totals_merge(struct model *model, const struct total *totals, int count) {
    if (!has_other_ranks())
        return;
    struct device *device = model->device;
    char *own = model->totals_on_host, *all = own + MOST_BYTES;
    size_t bytes = 0;
    for (int i = 0; i < count; bytes += padded(totals[i++].bytes)) {
        assert(bytes + totals[i].bytes <= MOST_BYTES);
        if (totals[i].is_left_out)
            memset(own + bytes, 0, totals[i].bytes);
        else
            device_copy(device, own + bytes, totals[i].values, totals[i].bytes, COPY_TO_HOST);
    }
    device->ops->wait(device);
    transport_gather(own, all, bytes);
    for (int i = 0; i < count; all += padded(totals[i++].bytes)) {
        for (int rank = 1; rank < ranks()->count; rank++)
            totals[i].merge(all, all + (size_t)rank * bytes);
        device_copy(device, totals[i].values, all, totals[i].bytes, COPY_TO_DEVICE);
    }
}

int64_t totals_list_bytes(int64_t count, size_t bytes) {
    return has_other_ranks() ? count * (int64_t)bytes * (ranks()->count + 1) : 0;
}

void totals_merge_list(struct model *model, struct total first, int64_t count, char *on_host) {
    if (!has_other_ranks())
        return;
    size_t bytes = (size_t)count * first.bytes;
    char *all = on_host + bytes;
    device_copy(model->device, on_host, first.values, bytes, COPY_TO_HOST);
    model->device->ops->wait(model->device);
    transport_gather(on_host, all, bytes);
    for (size_t other = bytes; other < bytes * (size_t)ranks()->count; other += first.bytes)
        first.merge(all + other % bytes, all + other);
    device_copy(model->device, first.values, all, bytes, COPY_TO_DEVICE);
}

void totals_add_planes(struct model *model, void *planes, size_t plane_bytes, bool is_left_out) {
    if (!has_other_ranks())
        return;
    struct device *device = model->device;
    const struct box *box = &model->block.box;
    char *sums = model->totals_on_host + merging_bytes();
    size_t bytes = (size_t)model->sim->grid.n[2] * plane_bytes;
    size_t first = (size_t)box->start[2] * plane_bytes;
    size_t end = first + (is_left_out ? 0 : (size_t)box->count[2] * plane_bytes);
    device_copy(device, sums, planes, bytes, COPY_TO_HOST);
    device->ops->wait(device);
    memset(sums, 0, first);
    memset(sums + end, 0, bytes - end);
    transport_reduce(sums, (int64_t)(bytes / sizeof(double)), SUM_OF_DOUBLES);
    device_copy(device, planes, sums, bytes, COPY_TO_DEVICE);
}

static void keep_least(int64_t *cell, const int64_t *other) {
    *cell = *other < *cell ? *other : *cell;
}
DEFINE_MERGE(merge_bad_cells, keep_least)

struct total total_of_bad_cell(struct model *model) {
    return TOTAL(&model->clock->bad_cell, merge_bad_cells);
}
