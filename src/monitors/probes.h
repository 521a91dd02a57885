/* probe_0.csv, probe_1.csv, ...: a time series for each of `output.probes`. */
#pragma once

#include "io/history.h"

/* Begin with a zeroed one. */
struct probe_files {
    int count;
    struct history *files;
};

/* Rows are expected only of the first `old_count`. */
bool probe_files_open(struct probe_files *probes, const struct sim_case *sim,
                      struct history_past past, int old_count, struct error *error);
/* The rows that the back end gathered last. */
bool probe_files_append(struct probe_files *probes, struct backend *backend, struct error *error);
bool probe_files_sync(const struct probe_files *probes, struct error *error);
void probe_files_close(struct probe_files *probes);
