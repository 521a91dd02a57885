/* One state of a run as an HDF5 file that xarray and, through XDMF, ParaView open. */
#pragma once

#include "case/case.h"
#include "io/files.h"

/* The snapshots of the whole grid, or those of one slice through it. */
struct snapshot_series {
    struct file_name name;
    struct box box, own; /* its cells, and those of them that this rank has */
    int field_count;
    const enum field *fields;
    enum output_layout layout;
    bool has_quantiles;
};

/* What a snapshot holds: all that its XDMF entry needs besides the series. */
struct snapshot_contents {
    int64_t index, step;
    double time;
    bool has_field[FIELD_COUNT];
    enum precision precision;
    enum output_layout layout;
};

struct snapshot {
    struct snapshot_contents contents;
    /* For each of the series' fields, as backend_download and backend_quantiles give them. */
    void *fields[FIELD_COUNT];
    double *quantiles[FIELD_COUNT];
};

/* The run's own snapshots. */
struct snapshot_series snapshot_series_of(const struct sim_case *sim, const struct box *own);

struct snapshot_contents snapshot_contents_of(const struct sim_case *sim,
                                              const struct snapshot_series *series, int64_t index,
                                              int64_t step, double time);

static inline bool snapshot_has_velocity(const struct snapshot_contents *contents) {
    const bool *has = contents->has_field;
    return has[FIELD_U] && has[FIELD_V] && has[FIELD_W];
}

/* Into the claimed directory. Values that are not finite are refused, as a divergence. */
bool snapshot_write(const struct sim_case *sim, const struct snapshot_series *series,
                    const struct snapshot *snapshot, struct error *error);

/* What a snapshot in `directory` holds. False if it is gone or cannot be read. */
bool snapshot_describe(const char *directory, const struct snapshot_series *series, int64_t index,
                       struct snapshot_contents *contents);
/* Where along `axis` a slice in `directory` lies. False if it is gone or cannot be read. */
bool snapshot_position(const char *directory, const struct snapshot_series *series, int64_t index,
                       int axis, double *position);
