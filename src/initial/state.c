#include "initial/state.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "case/field_checks.h"
#include "case/sample.h"
#include "initial/fields.h"
#include "initial/file.h"
#include "initial/random_field.h"
#include "initial/scalars.h"
#include "initial/solids.h"
#include "parallel/ranks.h"

struct inspection {
    const struct model *model;
    struct model *to_fill; /* the same, or NULL to sum up instead */
    struct step_limit limit;
    double weight, rho, p; /* sums over cells, each weighted by its size */
    double squared_speed;  /* the highest */
};

static void add_to_sums(struct inspection *sums, const struct box *piece, const double *values) {
    const struct grid *grid = &sums->model->sim->grid;
    int64_t cells = box_cells(piece), cell = 0;
    for (int64_t row = 0; row < piece->count[1] * piece->count[2]; row++) {
        double area =
            grid_width(grid, 1, piece->start[1] + row % piece->count[1]) / grid->length[1] *
            grid_width(grid, 2, piece->start[2] + row / piece->count[1]) / grid->length[2];
        for (int64_t i = 0; i < piece->count[0]; i++, cell++) {
            if (is_solid_cell(sums->model, piece, cell))
                continue;
            double weight = area * grid_width(grid, 0, piece->start[0] + i);
            double squares = 0;
            for (int axis = 0; axis < 3; axis++)
                squares += pow(values[(INITIAL_RHO + 1 + axis) * cells + cell], 2);
            sums->squared_speed = fmax(sums->squared_speed, squares);
            sums->weight += weight;
            sums->rho += weight * values[INITIAL_RHO * cells + cell];
            sums->p += weight * values[INITIAL_P * cells + cell];
        }
    }
}

/* One piece of the initial fields, as sample_initial lays them out. */
static bool inspect(struct inspection *inspection, const struct box *piece, double *values,
                    struct error *error) {
    const struct sim_case *sim = inspection->model->sim;
    settle_solid_gas(inspection->model, piece, values);
    if (!check_initial(sim, piece, values, error))
        return false;
    inspection->model->ops->limit_step(sim, piece, values, &inspection->limit);
    if (inspection->to_fill)
        return model_upload(inspection->to_fill, piece, values, error);
    if (sim->model == MODEL_NAVIER_STOKES)
        add_to_sums(inspection, piece, values);
    return true;
}

/* A survey must be quick, and leaves the random field of a large grid out. */
static bool takes_random_field(const struct inspection *inspection) {
    enum { MOST_SURVEYED_CELLS = 1 << 21 };
    const struct sim_case *sim = inspection->model->sim;
    return has_random_field(sim) &&
           (inspection->to_fill || grid_cells(&sim->grid) <= MOST_SURVEYED_CELLS);
}

static bool inspect_on_host(struct inspection *inspection, const struct box *boxes, int count,
                            go_ahead *may_go_on, struct error *error) {
    const struct sim_case *sim = inspection->model->sim;
    struct initial_file *file = sim->initial.file ? initial_file_open(sim, error) : NULL;
    if (sim->initial.file && !file)
        return false;
    if (file)
        initial_file_warn(file);
    bool turns = file && initial_file_is_turned(file);
    double *values =
        allocate_zeroed(MODEL_UPLOAD_CELLS, (MAX_INITIAL_FIELDS + 2) * sizeof *values, error);
    bool ok = values != NULL;
    for (int i = 0; i < count; i++) {
        struct box whole = turned_if(turns, boxes[i]);
        struct random_field *random = NULL;
        if (ok && takes_random_field(inspection))
            ok = (random = random_field_open(sim, &boxes[i], error)) != NULL;
        for (struct box next = {0}; ok && box_next_piece(&whole, MODEL_UPLOAD_CELLS, &next);) {
            struct box piece = turned_if(turns, next);
            if (file)
                ok = initial_file_sample(file, &piece, values, error);
            else
                sample_initial(sim, &piece, values);
            double *scratch = values + MAX_INITIAL_FIELDS * box_cells(&piece);
            if (ok)
                sample_perturbation(sim, &piece, values, scratch);
            if (ok && random)
                ok = random_field_add(random, &piece, values + INITIAL_VELOCITY * box_cells(&piece),
                                      scratch, error);
            ok = ok && (!may_go_on || may_go_on(error)) &&
                 inspect(inspection, &piece, values, error);
        }
        random_field_close(random);
    }
    free(values);
    initial_file_close(file);
    return ok;
}

/* False where the host has to take over, which also words what is wrong with a value. */
static bool fill_on_gpu(struct model *model, go_ahead *may_go_on, struct step_limit *limit,
                        struct error *error) {
    enum { PIECE_CELLS = 1 << 24 };
    if (model->device->kind != DEVICE_GPU || !model->ops->evaluate_initial)
        return false;
    for (struct box piece = {0}; box_next_piece(&model->block.box, PIECE_CELLS, &piece);) {
        int64_t fastest;
        if ((may_go_on && !may_go_on(error)) ||
            !model->ops->evaluate_initial(model, &piece, &fastest))
            return false;
        struct box cell = box_cell_at(&piece, fastest);
        double values[MAX_INITIAL_FIELDS];
        sample_initial(model->sim, &cell, values);
        model->ops->limit_step(model->sim, &cell, values, limit);
    }
    return true;
}

/* Gas that enters may be faster than any inside. */
static bool limit_by_outside(struct inspection *inspection, const struct box *box,
                             struct error *error) {
    enum { PIECE_CELLS = 1 << 14 };
    const struct sim_case *sim = inspection->model->sim;
    double *values = allocate_zeroed(PIECE_CELLS, FACE_QUANTITIES * sizeof *values, error);
    for (int face = 0; values && face < 6; face++) {
        const struct boundary_settings *boundary = &sim->boundary[face / 2][face % 2];
        struct formula_cells cells = cells_at(sim, face, box, 0);
        struct box layer = box_overlap(&cells.box, box);
        if (box_cells(&layer) == 0 ||
            !(has_patch(boundary, BOUNDARY_INFLOW) || has_patch(boundary, BOUNDARY_FARFIELD)))
            continue;
        for (cells.box = (struct box){0}; box_next_piece(&layer, PIECE_CELLS, &cells.box);)
            if (sample_outside(sim, face, &cells, values))
                inspection->model->ops->limit_step(sim, &cells.box, values, &inspection->limit);
    }
    free(values);
    return !failed(error);
}

static void merge_inspections(void *total, const void *other) {
    struct inspection *sums = total;
    const struct inspection *more = other;
    if (more->limit.dt < sums->limit.dt)
        sums->limit = more->limit;
    sums->weight += more->weight;
    sums->rho += more->rho;
    sums->p += more->p;
    sums->squared_speed = fmax(sums->squared_speed, more->squared_speed);
}

static struct inspection begin(const struct model *model, struct model *to_fill) {
    return (struct inspection){model, to_fill, .limit = {.dt = INFINITY, .cause = "nothing"}};
}

static bool conclude(struct inspection *sums, struct error *error) {
    const struct sim_case *sim = sums->model->sim;
    if (!ranks_merge(sums, sizeof *sums, merge_inspections, error))
        return false;
    if (sim->time.dt > 0 || isfinite(sums->limit.dt) || isfinite(sim->time.end))
        return true;
    const char *place = case_locate(sim, "time.cfl");
    return FAIL(error, EXIT_BAD_INPUT,
                "%s: nothing moves in the initial state, so time.cfl sets no step: give time.dt",
                place);
}

bool initial_state_survey(const struct model *model, const struct box *boxes, int count,
                          struct initial_survey *survey, struct error *error) {
    struct inspection sums = begin(model, NULL);
    for (int i = 0; i < count; i++)
        if (!limit_by_outside(&sums, &boxes[i], error))
            return false;
    if (!inspect_on_host(&sums, boxes, count, NULL, error) ||
        !initial_scalars_check(model, boxes, count, error) || !conclude(&sums, error))
        return false;
    *survey = (struct initial_survey){sums.limit, sums.rho / sums.weight, sums.p / sums.weight,
                                      sqrt(sums.squared_speed)};
    return true;
}

bool initial_state_load(struct model *model, go_ahead *may_go_on, struct step_limit *limit,
                        struct error *error) {
    struct inspection found = begin(model, model);
    bool ok =
        (fill_on_gpu(model, may_go_on, &found.limit, error) ||
         (!failed(error) && inspect_on_host(&found, &model->block.box, 1, may_go_on, error))) &&
        initial_scalars_load(model, may_go_on, error) &&
        limit_by_outside(&found, &model->block.box, error) && conclude(&found, error);
    *limit = found.limit;
    return ok;
}
