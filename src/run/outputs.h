/* What a run stores as it goes. Fields pass through one buffer on the host, which the writer
 * empties while stepping goes on; so memory stays bounded, however slow the disk. */
#pragma once

#include "backend/backend.h"
#include "io/checkpoint.h"
#include "io/history.h"
#include "io/snapshot.h"
#include "io/writer.h"
#include "io/xdmf.h"
#include "monitors/probes.h"
#include "monitors/slices.h"

struct resume;

/* Begin with a zeroed one. */
struct outputs {
    const struct sim_case *sim;
    struct device *device;
    struct backend *backend;
    char *buffer;
    struct writer writer;
    struct history history;
    struct probe_files probes;
    struct slices slices;
    struct snapshot_series series;
    struct xdmf xdmf;
    struct snapshot snapshot; /* the latest */
    int64_t snapshot_count;
    struct checkpoint checkpoint;      /* the latest */
    struct averages averages;          /* the latest; `log` is NULL without them */
    struct clock_state averages_clock; /* when they were fetched */
    bool averages_are_stored;
    double waited_seconds;         /* for the disk */
    _Atomic double buffer_seconds; /* what storing a full buffer takes, going by the last job */
};

/* Of this rank's host memory. */
size_t outputs_buffer_bytes(const struct sim_case *sim);
size_t outputs_snapshot_bytes(const struct sim_case *sim, int64_t cells);
size_t outputs_checkpoint_bytes(const struct sim_case *sim, int64_t cells);

/* Writes nothing yet. */
bool outputs_allocate(struct outputs *outputs, const struct sim_case *sim, struct device *device,
                      struct error *error);
/* Clears the directory, and stores the first state. */
bool outputs_begin(struct outputs *outputs, struct backend *backend, struct error *error);
/* Or else takes the directory back to what it held when this checkpoint was written. */
bool outputs_continue(struct outputs *outputs, struct backend *backend, const struct resume *resume,
                      struct error *error);

/* Hands the present state to the writer, unless it is the latest snapshot. */
bool outputs_snapshot(struct outputs *outputs, struct error *error);
/* Likewise, as slices. */
bool outputs_slices(struct outputs *outputs, struct error *error);
/* Likewise, as a checkpoint. Any snapshot or slices that are due must come first. */
bool outputs_checkpoint(struct outputs *outputs, struct error *error);
/* The last checkpoint and history row and, at the end of the run, the last snapshot. */
bool outputs_finish(struct outputs *outputs, bool has_ended, struct error *error);

/* State variable `variable` as an array of a checkpoint, with its place in the buffer. */
struct checkpoint_array outputs_state_array(const struct outputs *outputs, int variable);

/* Waits for the writer, and frees all. */
void outputs_close(struct outputs *outputs);
