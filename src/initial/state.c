#include "initial/state.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "case/field_checks.h"
#include "case/sample.h"
#include "initial/fields.h"
#include "initial/file.h"
#include "parallel/ranks.h"

/* Sees one piece of the initial fields, as sample_initial lays them out. */
typedef bool visitor(void *context, const struct box *piece, const double *values,
                     struct error *error);

static visitor inspect;

static bool visit_all(const struct sim_case *sim, const struct box *boxes, int count,
                      go_ahead *may_go_on, visitor *visit, void *context, struct error *error) {
    struct initial_file *file = sim->initial.file ? initial_file_open(sim, error) : NULL;
    if (sim->initial.file && !file)
        return false;
    if (file && visit == inspect)
        initial_file_warn(file);
    bool turns = file && initial_file_is_turned(file);
    double *values = malloc(sizeof *values * MODEL_UPLOAD_CELLS * (MAX_INITIAL_FIELDS + 1));
    bool ok = values || FAIL(error, EXIT_DEVICE, "out of host memory");
    for (int i = 0; i < count; i++) {
        struct box whole = turned_if(turns, boxes[i]);
        for (struct box next = {0}; ok && box_next_piece(&whole, MODEL_UPLOAD_CELLS, &next);) {
            struct box piece = turned_if(turns, next);
            if (file)
                ok = initial_file_sample(file, &piece, values, error);
            else
                sample_initial(sim, &piece, values);
            if (ok)
                sample_perturbation(sim, &piece, values,
                                    values + MAX_INITIAL_FIELDS * box_cells(&piece));
            ok = ok && (!may_go_on || may_go_on(error)) && visit(context, &piece, values, error);
        }
    }
    free(values);
    initial_file_close(file);
    return ok;
}

struct inspection {
    const struct model *model;
    struct step_limit limit;
    double weight, rho, p; /* sums over cells, each weighted by its height */
};

static void add_to_sums(struct inspection *sums, const struct box *piece, const double *values) {
    int64_t cells = box_cells(piece), plane = piece->count[0] * piece->count[1];
    for (int64_t k = 0; k < piece->count[2]; k++) {
        double height = grid_width(&sums->model->sim->grid, 2, piece->start[2] + k);
        sums->weight += height * (double)plane;
        for (int64_t cell = k * plane; cell < (k + 1) * plane; cell++) {
            sums->rho += height * values[INITIAL_RHO * cells + cell];
            sums->p += height * values[INITIAL_P * cells + cell];
        }
    }
}

static bool inspect(void *context, const struct box *piece, const double *values,
                    struct error *error) {
    struct inspection *inspection = context;
    const struct sim_case *sim = inspection->model->sim;
    if (!check_initial(sim, piece, values, error))
        return false;
    inspection->model->ops->limit_step(sim, piece, values, &inspection->limit);
    if (sim->model == MODEL_NAVIER_STOKES)
        add_to_sums(inspection, piece, values);
    return true;
}

static void merge_inspections(void *total, const void *other) {
    struct inspection *sums = total;
    const struct inspection *more = other;
    if (more->limit.dt < sums->limit.dt)
        sums->limit = more->limit;
    sums->weight += more->weight;
    sums->rho += more->rho;
    sums->p += more->p;
}

bool initial_state_survey(const struct model *model, const struct box *boxes, int count,
                          go_ahead *may_go_on, struct initial_survey *survey, struct error *error) {
    const struct sim_case *sim = model->sim;
    struct inspection sums = {.model = model, .limit = {.dt = INFINITY, .cause = "nothing"}};
    if (!visit_all(sim, boxes, count, may_go_on, inspect, &sums, error) ||
        !ranks_merge(&sums, sizeof sums, merge_inspections, error))
        return false;
    *survey = (struct initial_survey){sums.limit, sums.rho / sums.weight, sums.p / sums.weight};
    if (sim->time.dt > 0 || isfinite(sums.limit.dt) || isfinite(sim->time.end))
        return true;
    const char *place = case_locate(sim, "time.cfl");
    return FAIL(error, EXIT_BAD_INPUT,
                "%s: nothing moves in the initial state, so time.cfl sets no step: give time.dt",
                place);
}

bool initial_state_check(const struct model *model, go_ahead *may_go_on,
                         struct initial_survey *survey, struct error *error) {
    return case_check_fields(model->sim, &model->block.box, error) &&
           initial_state_survey(model, &model->block.box, 1, may_go_on, survey, error);
}

static bool upload(void *model, const struct box *piece, const double *values,
                   struct error *error) {
    return model_upload(model, piece, values, error);
}

bool initial_state_upload(struct model *model, go_ahead *may_go_on, struct error *error) {
    return visit_all(model->sim, &model->block.box, 1, may_go_on, upload, model, error);
}
