/* What snapshots and slices share: a series of files, and the list of them for ParaView. */
#pragma once

#include "backend/model.h"
#include "io/xdmf.h"

struct listed_series {
    struct snapshot_series series;
    struct snapshot latest; /* whose memory is the owner's */
    struct xdmf xdmf;
};

/* Makes the present state the latest. */
bool series_take(struct listed_series *listed, struct model *model, int64_t index,
                 struct error *error);
bool series_store(struct listed_series *listed, const struct sim_case *sim, struct error *error);
