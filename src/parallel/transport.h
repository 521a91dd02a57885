/* How ranks reach each other: through MPI (mpi/), or not at all in the plain build (alone/).
 * Only transport_start and transport_end are called where there is a single rank.
 * These know of no failures; ranks.h has the forms that do. */
#pragma once

#include <stddef.h>

#include "base/box.h"
#include "base/error.h"

struct ranks {
    int count, own;
    int count_on_node, own_on_node;
    int cores;           /* this rank's share of the node's */
    bool was_launched;   /* by mpirun or the like */
    bool reaches_gpus;   /* messages may lie in a GPU's memory */
    bool allows_threads; /* two threads may communicate at once */
};

extern const bool TRANSPORT_HAS_MPI;

/* `ranks` comes in as that of a single process. */
bool transport_start(struct ranks *ranks, struct error *error);
void transport_end(void);

/* The calling thread's channel. Calls in the background never meet those in the foreground. */
enum transport_channel { CHANNEL_FOREGROUND, CHANNEL_BACKGROUND, CHANNEL_COUNT };
enum transport_channel own_channel(void);

/* ---- For all ranks together ---- */

/* `all` gets each rank's `bytes`, in the order of the ranks. */
void transport_gather(const void *own, void *all, size_t bytes);
void transport_share(void *values, size_t bytes, int from);

enum reduction { SUM_OF_DOUBLES, SUM_OF_INTEGERS, LEAST_OF_INTEGERS }; /* of 64 bits, wrapping */
void transport_reduce(void *values, int64_t count, enum reduction reduction);

/* A rank's part of a dense array in a file. The part may be empty. */
struct file_part {
    int64_t offset; /* of the array, in bytes */
    size_t element_bytes;
    int64_t n[3]; /* fastest first */
    struct box box;
    const void *values;
};

/* Into a file that exists. Returns 0, or the errno that best describes this rank's failure. */
int transport_write(const char *path, const struct file_part *parts, int count);

/* ---- Between neighbours ---- */

enum { MAX_MESSAGES = 26, MESSAGE_ALIGNMENT = 256 };

/* Two ranks swap equally many bytes, at the same offset in each one's two buffers. */
struct message {
    int rank, sent_tag, received_tag;
    size_t offset, bytes; /* multiples of MESSAGE_ALIGNMENT */
};

void transport_swap(const struct message *messages, int count, const char *sent, char *received);
