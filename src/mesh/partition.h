/* Cutting the grid into a block for each rank. Axes are x, y, z, and ranks count x fastest. */
#pragma once

#include "base/box.h"

struct partition {
    int64_t n[3];
    int64_t reach[3]; /* the ghost layers that a cut needs; no block is thinner */
    bool is_periodic[3];
    int parts[3]; /* set by partition_cut */
};

/* Chooses the cuts with the least work for the busiest rank. False if there are none. */
bool partition_cut(struct partition *partition, int ranks);

/* Along each axis, blocks differ by at most a cell. The first rank's is the largest. */
struct box partition_box(const struct partition *partition, int rank);

/* The rank whose block is `step` (-1, 0 or 1 along each axis) away, or -1 if there is none. An
 * axis without cuts has no neighbours, even if it is periodic. */
int partition_neighbour(const struct partition *partition, int rank, const int step[3]);
