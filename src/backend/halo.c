#include "backend/halo.h"

#include "base/round_up.h"
#include "kernels/copy.h"

enum { DIRECTIONS = 27, NO_DIRECTION = DIRECTIONS / 2 }; /* -1, 0 or 1 along each axis */

static void add_neighbour(struct halo *halo, const struct block *block, int direction) {
    const struct pack_job *arrays = &halo->arrays;
    const int step[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
    int rank = block_neighbour(block, step);
    struct box edge, ghosts;
    for (int axis = 0; axis < 3; axis++) {
        int64_t n = arrays->layout.n[axis], depth = arrays->layout.ghosts[axis];
        edge.count[axis] = ghosts.count[axis] = step[axis] ? depth : n;
        edge.start[axis] = step[axis] > 0 ? n - depth : 0;
        ghosts.start[axis] = edge.start[axis] + step[axis] * depth;
    }
    if (rank < 0 || box_cells(&edge) == 0)
        return;
    size_t bytes = (size_t)(box_cells(&edge) * arrays->array_count) * arrays->element_bytes;
    bytes = (size_t)round_up((int64_t)bytes, MESSAGE_ALIGNMENT);
    halo->edges[halo->neighbours] = edge;
    halo->ghosts[halo->neighbours] = ghosts;
    halo->messages[halo->neighbours++] =
        (struct message){rank, direction, DIRECTIONS - 1 - direction, halo->bytes, bytes};
    halo->bytes += bytes;
}

struct halo halo_plan(const struct block *block, const struct layout *layout, size_t element_bytes,
                      int count) {
    struct halo halo = {
        .arrays = {.layout = *layout, .element_bytes = element_bytes, .array_count = count}};
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (direction != NO_DIRECTION)
            add_neighbour(&halo, block, direction);
    return halo;
}

static void pack_all(struct device *device, const struct halo *halo, void *values,
                     bool to_message) {
    struct pack_job job = halo->arrays;
    job.arrays = values;
    job.to_message = to_message;
    for (int i = 0; i < halo->neighbours; i++) {
        job.box = to_message ? halo->edges[i] : halo->ghosts[i];
        job.message = (to_message ? halo->sent : halo->received) + halo->messages[i].offset;
        KERNELS_FOR(device->kind, copy)->pack(device, &job);
    }
}

void halo_begin(struct device *device, const struct halo *halo, void *values) {
    if (halo->neighbours == 0)
        return;
    pack_all(device, halo, values, true);
    device->ops->branch(device);
    if (halo->sent_on_host)
        device_copy_aside(device, halo->sent_on_host, halo->sent, halo->bytes, COPY_TO_HOST);
}

void halo_finish(struct device *device, const struct halo *halo, void *values) {
    if (halo->neighbours == 0)
        return;
    device->ops->wait_aside(device);
    if (halo->sent_on_host) {
        transport_swap(halo->messages, halo->neighbours, halo->sent_on_host,
                       halo->received_on_host);
        device_copy_aside(device, halo->received, halo->received_on_host, halo->bytes,
                          COPY_TO_DEVICE);
        device->ops->wait_aside(device);
    } else {
        transport_swap(halo->messages, halo->neighbours, halo->sent, halo->received);
    }
    pack_all(device, halo, values, false);
}
