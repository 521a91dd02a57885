#include "cli/rank_map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/console.h"
#include "parallel/ranks.h"

/* Enough to show how two nodes of eight GPUs are used. */
enum { MOST_RANKS_LISTED = 16 };

struct seat {
    char host[64], device[64];
};

void say_partition(const struct partition *partition) {
    if (!has_other_ranks())
        return;
    struct box largest = partition_box(partition, 0);
    console_say("  ranks   %d, as %d x %d x %d blocks of up to %" PRId64 " x %" PRId64 " x %" PRId64
                " cells; memory is given for one",
                ranks()->count, partition->parts[0], partition->parts[1], partition->parts[2],
                largest.count[0], largest.count[1], largest.count[2]);
}

static void say_seats(const struct partition *partition, const struct seat *seats) {
    int count = ranks()->count;
    for (int rank = 0; rank < count && rank < MOST_RANKS_LISTED; rank++) {
        struct box box = partition_box(partition, rank);
        console_say("          rank %d: %s, %s, from cell %s", rank, seats[rank].host,
                    seats[rank].device, phrase_cell(box.start).text);
    }
    if (count > MOST_RANKS_LISTED)
        console_say("          and %d more, the last on %s", count - MOST_RANKS_LISTED,
                    seats[count - 1].host);
}

bool say_rank_map(const struct partition *partition, const struct device *device,
                  struct error *error) {
    if (!has_other_ranks())
        return true;
    struct seat own = {0};
    gethostname(own.host, sizeof own.host - 1);
    snprintf(own.device, sizeof own.device, "%.63s",
             device->kind == DEVICE_GPU ? device->place : device->name);
    struct seat *seats = ranks_gather(&own, sizeof own, error);
    if (!seats)
        return false;
    say_partition(partition);
    say_seats(partition, seats);
    free(seats);
    if (device->kind == DEVICE_GPU)
        console_say("  ghosts  %s",
                    ranks()->reaches_gpus
                        ? "travel from GPU to GPU, with CUDA-aware MPI"
                        : "travel through pinned host memory, without CUDA-aware MPI");
    if (!ranks()->allows_threads)
        console_say("  output  holds up the steps, as this MPI lacks MPI_THREAD_MULTIPLE");
    return true;
}
