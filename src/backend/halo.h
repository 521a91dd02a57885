/* Filling a block's ghost cells from the blocks around it. All neighbours, those across edges and
 * corners too, get their cells in one round, so the whole exchange can overlap other work.
 * With one rank there are none, and nothing happens. All ranks must make the same calls. */
#pragma once

#include "device/device.h"
#include "mesh/block.h"
#include "parallel/ranks.h"
#include "physics/pack.h"

struct halo {
    struct pack_job arrays; /* their layout, elements and count */
    int neighbours;
    struct message messages[MAX_MESSAGES];
    struct box edges[MAX_MESSAGES], ghosts[MAX_MESSAGES]; /* what each sends, and receives */
    size_t bytes;                                         /* of each buffer */
    char *sent, *received;
    char *sent_on_host, *received_on_host; /* NULL unless MPI cannot reach the device's memory */
};

/* For all ghost layers of `count` arrays, one after the other. It has no buffers yet. */
struct halo halo_plan(const struct block *block, const struct layout *layout, size_t element_bytes,
                      int count);

/* Work that is enqueued between these two runs while the messages travel. It may change any cell
 * but a ghost, and neighbours get the values from before it. */
void halo_begin(struct device *device, const struct halo *halo, void *values);
void halo_finish(struct device *device, const struct halo *halo, void *values);

static inline void halo_exchange(struct device *device, const struct halo *halo, void *values) {
    halo_begin(device, halo, values);
    halo_finish(device, halo, values);
}
