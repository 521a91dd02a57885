/* What a model gives the back end. A model (src/models/) owns its arrays and the order of its
 * kernels, once for both devices; src/cpu/ and cuda/ each supply a table of those kernels.
 * Pointers to values are device memory and the work is only enqueued, unless a comment says else.
 */
#pragma once

#include "backend/arrays.h"
#include "backend/backend.h"

C_LINKAGE_BEGIN

/* The first member of each model's own struct, which starts zeroed. */
struct model {
    const struct sim_case *sim;
    struct device *device; /* NULL while arrays are being declared */
    struct registry arrays;
    struct block block;
    struct clock *clock;
    void *averages; /* their record; NULL if the case has none */
    struct array *scratch_array;
    char *scratch;        /* the model's during steps, and anyone's between them */
    char *totals_on_host; /* see backend/totals.h */
    struct routine step;  /* for a model that replays its step; forgotten at the end */
};

struct model_ops {
    size_t size; /* of the model's own struct */
    struct name_list state_variables;

    /* On the host. Appends the model's own columns. */
    void (*history_columns)(const struct sim_case *sim, struct name_list *columns);
    /* On the host: see backend_limit_step. */
    void (*limit_step)(const struct sim_case *sim, const struct box *box, const double *values,
                       struct step_limit *limit);
    /* On the host: the ghost layers that a cut across x, y or z needs. */
    int64_t (*reach)(const struct sim_case *sim, int axis);

    /* Declares its arrays. */
    void (*reserve)(struct model *model);
    /* Fills its tables. A failure goes to the device's error. */
    void (*prepare)(struct model *model);
    /* `box` is in global indices along x, y, z. */
    void (*set_initial)(struct model *model, const struct box *box, const double *values);
    /* Optional: brings up to date what only a checkpoint needs. */
    void (*before_save)(struct model *model);
    /* Once the state is whole: sets the clock's `stable_dt` and `bad_cell`. */
    void (*start)(struct model *model);

    /* Takes `steps` steps, or fewer if the clock stops, and keeps the clock up to date. `known` is
     * the host's copy from the start of the batch, of which `queued` steps are enqueued already. */
    void (*advance)(struct model *model, const struct clock *known, int64_t queued, int64_t steps);

    /* The history row of the present state. It leaves `scratch` alone. */
    void (*diagnose)(struct model *model, double *row);
    /* A field over `box` (global indices along x, y, z), as a dense array. */
    void (*extract)(struct model *model, enum field field, const struct box *box,
                    enum precision precision, void *dense);
    /* Optional, as `extract` does the same more slowly: the model's own fields in each of some
     * cells, which are local and in the frame. */
    void (*probe)(struct model *model, const struct box *cells, int count, double *values);
    /* For a model with averages: takes a sample, if the clock shows `step`. It uses `scratch`. */
    void (*sample)(struct model *model, int64_t step);
};

/* While arrays are being declared. */
static inline void model_need_scratch(struct model *model, size_t bytes) {
    struct array *scratch = model->scratch_array;
    scratch->count = (int64_t)bytes > scratch->count ? (int64_t)bytes : scratch->count;
}

/* Fills the block's cells of a field with a formula, by way of the scratch memory. */
void model_sample_formula(struct model *model, struct component to, const struct formula *formula);

const struct model_ops *model_for_case(const struct sim_case *sim);

C_LINKAGE_END
