#include "mesh/partition.h"

#include <math.h>
#include <string.h>

/* What a ghost cell costs, in cell updates. Those of the fastest axis are scattered, and cutting
 * it shortens the rows. Those of the slowest lie together, in memory and in files. */
static double ghost_cost(const struct partition *partition, int axis) {
    bool is_fastest = true;
    for (int faster = 0; faster < axis; faster++)
        is_fastest &= partition->n[faster] == 1;
    return is_fastest ? 8 : axis == 1 ? 1.5 : 1;
}

static double cost_of(const struct partition *partition) {
    struct box largest = partition_box(partition, 0);
    double cost = 1;
    for (int axis = 0; axis < 3; axis++) {
        int parts = partition->parts[axis];
        int64_t reach = partition->reach[axis];
        if (parts == 1)
            continue;
        if (partition->n[axis] / parts < (reach > 1 ? reach : 1))
            return INFINITY;
        int sides = parts == 2 && !partition->is_periodic[axis] ? 1 : 2;
        cost += ghost_cost(partition, axis) * (double)(sides * reach) / (double)largest.count[axis];
    }
    return cost * (double)box_cells(&largest);
}

bool partition_cut(struct partition *partition, int ranks) {
    struct partition trial = *partition;
    double least = INFINITY;
    for (int x = 1; x <= ranks; x++)
        for (int y = 1; ranks % x == 0 && y <= ranks / x; y++) {
            if (ranks / x % y != 0)
                continue;
            memcpy(trial.parts, (int[]){x, y, ranks / x / y}, sizeof trial.parts);
            double cost = cost_of(&trial);
            if (cost < least) {
                least = cost;
                *partition = trial;
            }
        }
    return isfinite(least);
}

struct box partition_box(const struct partition *partition, int rank) {
    struct box box;
    for (int axis = 0; axis < 3; axis++) {
        int parts = partition->parts[axis], place = rank % parts;
        int64_t cells = partition->n[axis] / parts, left_over = partition->n[axis] % parts;
        box.start[axis] = place * cells + (place < left_over ? place : left_over);
        box.count[axis] = cells + (place < left_over);
        rank /= parts;
    }
    return box;
}

int partition_neighbour(const struct partition *partition, int rank, const int step[3]) {
    int neighbour = 0, stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        int parts = partition->parts[axis], place = rank / stride % parts + step[axis];
        if ((place < 0 || place >= parts) && (parts == 1 || !partition->is_periodic[axis]))
            return -1;
        neighbour += (place + parts) % parts * stride;
        stride *= parts;
    }
    return neighbour;
}
