/* What snapshots and slices share: series of files, each with its list for ParaView. */
#pragma once

#include "io/xdmf.h"
#include "monitors/monitor.h"

struct listed_series {
    struct snapshot_series series;
    struct snapshot latest; /* whose memory is the owner's */
    struct xdmf xdmf;
};

/* The first member of such a monitor's own struct. */
struct series_monitor {
    struct monitor monitor;
    int64_t taken; /* of each series, so far */
    int count;
    struct listed_series each[3 * MAX_SLICES];
};

/* Returns its latest snapshot, which is to be given memory. */
struct snapshot *series_add(struct series_monitor *all, struct snapshot_series series,
                            const char *list_name);
/* Takes the lists back to `taken`. Only then may later files go. */
bool series_relist(struct series_monitor *all, struct error *error);

/* As in monitor_ops. */
bool series_take(struct monitor *monitor, struct error *error);
bool series_store(struct monitor *monitor, struct error *error);
void series_close(struct monitor *monitor);
