#include "initial/scalars.h"

#include <math.h>
#include <stdlib.h>

#include "case/given_checks.h"
#include "case/sample.h"
#include "case/scalars.h"
#include "initial/file.h"
#include "initial/solids.h"
#include "io/console.h"
#include "physics/given_values.h"

struct loading {
    const struct model *model;
    struct model *to_fill; /* the same, or NULL */
    go_ahead *may_go_on;
    struct initial_file *file; /* or NULL */
    double *values;
};

/* Inside a body, 0 takes the place of a value that will not do. */
static bool check_piece(const struct loading *loading, int scalar, const char *key,
                        const struct box *piece, struct error *error) {
    const struct sim_case *sim = loading->model->sim;
    const struct limits limits = limits_of(sim->precision == PRECISION_SINGLE);
    for (int64_t cell = 0; cell < box_cells(piece); cell++) {
        double value = loading->values[cell];
        const char *cause = value_fault(value, false, &limits);
        if (!cause)
            continue;
        if (is_solid_cell(loading->model, piece, cell)) {
            loading->values[cell] = 0;
            continue;
        }
        struct box at = box_cell_at(piece, cell);
        return FAIL_AT(
            error, case_locate(sim, key), "%s gives %s = %g at x = %g, y = %g, z = %g: %s%s", key,
            sim->scalars[scalar].name, isnan(value) ? (double)NAN : value,
            grid_centre(&sim->grid, 0, at.start[0]), grid_centre(&sim->grid, 1, at.start[1]),
            grid_centre(&sim->grid, 2, at.start[2]), cause,
            precision_of_fault(cause, sim->precision));
    }
    return true;
}

static bool upload(const struct loading *loading, int scalar, const struct box *piece,
                   struct error *error) {
    struct model *model = loading->to_fill;
    device_copy(model->device, model->scratch, loading->values,
                (size_t)box_cells(piece) * sizeof(double), COPY_TO_DEVICE);
    component_write(model->device, (struct component){model->scalars, scalar}, piece,
                    sizeof(double), model->scratch);
    return device_wait(model->device, error);
}

static bool is_in_file(const struct loading *loading, int scalar) {
    return loading->file && initial_file_has_scalar(loading->file, scalar);
}

static bool load_box(const struct loading *loading, int scalar, const struct box *box,
                     struct error *error) {
    const struct sim_case *sim = loading->model->sim;
    bool is_read = is_in_file(loading, scalar);
    bool turns = is_read && initial_file_is_turned(loading->file);
    const char *key = is_read ? "initial.file" : case_scalar_key(sim, scalar, "initial");
    struct box whole = turned_if(turns, *box);
    for (struct box next = {0}; box_next_piece(&whole, MODEL_UPLOAD_CELLS, &next);) {
        struct box piece = turned_if(turns, next);
        if (!is_read)
            sample_formula(sim, sim->scalars[scalar].initial, &piece, loading->values);
        else if (!initial_file_sample_scalar(loading->file, scalar, &piece, loading->values, error))
            return false;
        if ((loading->may_go_on && !loading->may_go_on(error)) ||
            !check_piece(loading, scalar, key, &piece, error) ||
            (loading->to_fill && !upload(loading, scalar, &piece, error)))
            return false;
    }
    return true;
}

static bool load(struct loading loading, const struct box *boxes, int count, struct error *error) {
    const struct sim_case *sim = loading.model->sim;
    if (sim->scalar_count == 0)
        return true;
    if (sim->initial.file && !(loading.file = initial_file_open(sim, error)))
        return false;
    loading.values = allocate_zeroed(MODEL_UPLOAD_CELLS, sizeof *loading.values, error);
    bool ok = loading.values != NULL;
    for (int scalar = 0; ok && scalar < sim->scalar_count; scalar++) {
        if (loading.file && !is_in_file(&loading, scalar) &&
            !case_has_setting(sim, case_scalar_key(sim, scalar, "initial")))
            console_warn("%s: %s has no dataset %s, so that scalar starts from 0",
                         case_locate(sim, "initial.file"), sim->initial.file,
                         sim->scalars[scalar].name);
        for (int i = 0; ok && i < count; i++)
            ok = load_box(&loading, scalar, &boxes[i], error);
    }
    free(loading.values);
    initial_file_close(loading.file);
    return ok;
}

bool initial_scalars_check(const struct model *model, const struct box *boxes, int count,
                           struct error *error) {
    return load((struct loading){.model = model}, boxes, count, error);
}

bool initial_scalars_load(struct model *model, go_ahead *may_go_on, struct error *error) {
    return load((struct loading){model, model, .may_go_on = may_go_on}, &model->block.box, 1,
                error);
}
