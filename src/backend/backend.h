/* The one interface to a back end: a case's model, resident on a CPU or a GPU.
 * Boxes are in global cell indices along x, y, z. One thread at a time may call these.
 * Each rank holds one block. All ranks make the same calls, but for those that fill or fetch it. */
#pragma once

#include "case/case.h"
#include "device/device.h"
#include "mesh/partition.h"
#include "physics/averages.h"
#include "physics/clock.h"

C_LINKAGE_BEGIN

struct backend;

/* ---- Known without a device ---- */

struct name_list {
    int count;
    const char *names[24];
};

/* The columns of a history row, beginning with step, time and dt. */
struct name_list backend_history_columns(const struct sim_case *sim);
/* Those of a probe's row. */
struct name_list backend_probe_columns(const struct sim_case *sim);
/* The arrays that hold the state, for checkpoints. */
struct name_list backend_state_variables(const struct sim_case *sim);

/* False if the grid cannot be cut into a block for each rank, which all that follows needs. */
bool backend_check_ranks(const struct sim_case *sim, struct error *error);
struct partition backend_partition(const struct sim_case *sim);
/* The cells that this rank holds. */
struct box backend_own_box(const struct sim_case *sim);

/* Memory that backend_create will take on a device of this kind. */
size_t backend_bytes(const struct sim_case *sim, enum device_kind kind);
/* Of the record of the averages (see averages_at); 0 if the case has none. */
size_t backend_averages_bytes(const struct sim_case *sim);

/* Of a flow's gas. */
double backend_viscosity(const struct sim_case *sim, double temperature);

struct step_limit {
    double dt;      /* the longest stable step; begin with INFINITY */
    char cause[48]; /* such as "sound and flow along z" */
    int64_t cell[3];
};

/* Lowers `limit` to what these initial values (see sample_initial) allow. */
void backend_limit_step(const struct sim_case *sim, const struct box *box, const double *values,
                        struct step_limit *limit);

/* NULL on failure; for a GPU the message then says why there is none. */
struct device *device_open(enum device_kind kind, struct error *error);

/* ---- Set-up: create, then upload or restore every cell, then start ---- */

/* NULL on failure. The case and the device must outlive it. */
struct backend *backend_create(const struct sim_case *sim, struct device *device,
                               struct error *error);
void backend_destroy(struct backend *backend);

enum { BACKEND_UPLOAD_CELLS = 1 << 18 };

/* Initial values, as sample_initial gives them, for at most BACKEND_UPLOAD_CELLS cells. */
bool backend_upload(struct backend *backend, const struct box *box, const double *values,
                    struct error *error);
/* One state variable over backend_own_box, in the run's precision, as backend_save gave it. */
bool backend_restore(struct backend *backend, int variable, const void *values,
                     struct error *error);
/* As backend_save_averages gave it. */
bool backend_restore_averages(struct backend *backend, const void *record, struct error *error);
/* `from` is NULL for a new run, whose first state is then sampled and probed. */
bool backend_start(struct backend *backend, const struct clock_state *from, struct error *error);

/* ---- Stepping ---- */

/* The clock as it stood when backend_start or backend_advance last returned. */
const struct clock *backend_clock(const struct backend *backend);

struct history_rows {
    int64_t count;
    const double *values; /* row after row; valid until the next call that returns rows */
};

/* Steps towards the stop for about a quarter of a second, and lands on it exactly: call again until
 * clock_has_stopped. Either stop may be INFINITY or INT64_MAX. Where the calls divide a run never
 * changes its bits, but a `stop_time` does. `rows` gets the steps passed that are multiples of
 * `output.history_steps`. Divergence is no failure here: it shows in the clock's `bad_cell`. */
bool backend_advance(struct backend *backend, double stop_time, int64_t stop_step,
                     struct history_rows *rows, struct error *error);

/* From now on backend_advance also stops after the step that reaches this time, which it does not
 * shorten. */
void backend_pause_at(struct backend *backend, double time);

/* As they stood when backend_start or backend_advance last returned: the log of the averages, and
 * the rows that one probe gathered during that call. */
const struct sample_log *backend_sample_log(const struct backend *backend);
struct history_rows backend_probe_rows(struct backend *backend, int probe);

/* The history row of the present state. */
bool backend_diagnose(struct backend *backend, struct history_rows *row, struct error *error);

struct divergence {
    int64_t cell[3];
    enum field field;
    double value;
};

/* What is wrong in the clock's `bad_cell`. */
bool backend_explain_divergence(struct backend *backend, struct divergence *divergence,
                                struct error *error);

/* ---- Output. Memory from device_allocate_host is filled fastest ---- */

/* One field over backend_own_box, in `output.precision` and `output.layout`. */
bool backend_download(struct backend *backend, enum field field, void *values, struct error *error);
/* The same over a part of backend_own_box, x fastest. */
bool backend_download_box(struct backend *backend, enum field field, const struct box *box,
                          void *values, struct error *error);
/* The field's `statistics.quantiles` in each z plane: (nz, count) values. */
bool backend_quantiles(struct backend *backend, enum field field, double *values,
                       struct error *error);
/* One state variable over backend_own_box, in the run's precision, x fastest. */
bool backend_save(struct backend *backend, int variable, void *values, struct error *error);
/* The record of the averages, or only its log while that has no samples. */
bool backend_save_averages(struct backend *backend, void *record, struct error *error);

C_LINKAGE_END
