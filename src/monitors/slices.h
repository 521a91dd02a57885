/* The planes of `output.slices`: each is a series of snapshots one cell thick. */
#pragma once

#include "backend/backend.h"
#include "io/checkpoint.h"
#include "io/writer.h"
#include "io/xdmf.h"

struct slice_plane {
    struct snapshot_series series;
    struct snapshot snapshot;
    struct xdmf xdmf;
};

/* Begin with a zeroed one. */
struct slices {
    const struct sim_case *sim;
    char *buffer;
    int plane_count;
    struct slice_plane *planes;
    double count; /* of those taken so far; a double, as a checkpoint stores it */
};

/* Of all planes at one time, were each to cross `box`. */
size_t slices_bytes(const struct sim_case *sim, const struct box *box);

bool slices_allocate(struct slices *slices, const struct sim_case *sim, struct device *device,
                     struct error *error);
/* Fetches the present state's, and hands them to the writer, which must be idle. */
bool slices_take(struct slices *slices, struct backend *backend, struct writer *writer,
                 struct error *error);

void slices_add_array(struct slices *slices, struct checkpoint *checkpoint);
/* Reads the checkpoint's count, if it has one. Refuses to continue a series with another plane. */
bool slices_decide(const struct sim_case *sim, const char *checkpoint, double *count,
                   struct error *error);
/* Takes the lists back to `count`, also those of planes that the case no longer has. */
bool slices_relist(struct slices *slices, struct error *error);

void slices_close(struct slices *slices, struct device *device);
