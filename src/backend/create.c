/* Bringing a model up on a device, and taking it down. */
#include <math.h>
#include <stdlib.h>

#include "backend/internal.h"
#include "backend/totals.h"
#include "case/sample.h"

struct name_list backend_history_columns(const struct sim_case *sim) {
    struct name_list columns = {HISTORY_MODEL_COLUMNS, {"step", "time", "dt"}};
    model_for_case(sim)->history_columns(sim, &columns);
    return columns;
}

struct name_list backend_state_variables(const struct sim_case *sim) {
    return model_for_case(sim)->state_variables;
}

void backend_limit_step(const struct sim_case *sim, const struct box *box, const double *values,
                        struct step_limit *limit) {
    model_for_case(sim)->limit_step(sim, box, values, limit);
}

static size_t upload_bytes(const struct sim_case *sim, int64_t cells) {
    return (size_t)cells * (size_t)initial_field_count(sim) * sizeof(double);
}

/* Declares all arrays. NULL if the host has no memory. */
static struct backend *reserve(const struct sim_case *sim, enum device_kind kind) {
    const struct model_ops *ops = model_for_case(sim);
    struct backend *backend = calloc(1, sizeof *backend);
    struct model *model = calloc(1, ops->size);
    if (!backend || !model) {
        free(backend);
        free(model);
        return NULL;
    }
    struct partition partition = backend_partition(sim);
    struct registry *arrays = &model->arrays;
    model->sim = sim;
    model->block = block_of_rank(&sim->grid, &partition, ranks()->own);
    model->step.meets_other_ranks = has_other_ranks();
    arrays->kind = kind;
    DECLARE_ARRAY(arrays, model->clock, .count = 1);
    DECLARE_ARRAY(arrays, model->totals_on_host, .count = (int64_t)totals_host_bytes(sim),
                  .is_on_host = true);
    model->scratch_array = DECLARE_ARRAY(arrays, model->scratch, .count = 0);
    int64_t cells = box_cells(&model->block.box);
    model_need_scratch(
        model, upload_bytes(sim, cells < BACKEND_UPLOAD_CELLS ? cells : BACKEND_UPLOAD_CELLS));
    model_need_scratch(model, download_scratch_bytes(model));
    model_need_scratch(model, averages_scratch_bytes(model));
    ops->reserve(model);

    backend->ops = ops;
    backend->model = model;
    backend->columns = backend_history_columns(sim).count;
    int64_t values = (int64_t)HISTORY_CAPACITY * backend->columns;
    DECLARE_ARRAY(arrays, backend->device_rows, .count = values);
    DECLARE_ARRAY(arrays, backend->host_rows, .count = values, .is_on_host = true);
    array_declare(arrays,
                  (struct array){&model->averages, backend_averages_bytes(sim), .count = 1});
    probes_reserve(backend);
    return backend;
}

size_t backend_bytes(const struct sim_case *sim, enum device_kind kind) {
    struct backend *counted = reserve(sim, kind);
    size_t bytes = counted ? registry_bytes(&counted->model->arrays) : SIZE_MAX;
    backend_destroy(counted);
    return bytes;
}

static bool check_memory(const struct sim_case *sim, struct device *device, struct error *error) {
    size_t needed = backend_bytes(sim, device->kind), available = device->ops->free_bytes(device);
    if (needed <= available)
        return true;
    return FAIL(error, EXIT_DEVICE,
                "too little %s memory: this case needs %.3g GB, and %.3g GB are free. "
                "Use fewer cells%s",
                device->kind == DEVICE_GPU ? "GPU" : "host", (double)needed * 1e-9,
                (double)available * 1e-9,
                sim->precision == PRECISION_DOUBLE ? ", or precision = \"single\"" : "");
}

struct backend *backend_create(const struct sim_case *sim, struct device *device,
                               struct error *error) {
    if (!check_memory(sim, device, error))
        return NULL;
    struct backend *backend = reserve(sim, device->kind);
    if (!backend) {
        error_record(error, EXIT_DEVICE, "out of host memory");
        return NULL;
    }
    backend->model->device = device;
    registry_allocate(&backend->model->arrays, device);
    if (wait_for_all(backend->model, error))
        backend->ops->prepare(backend->model);
    if (!failed(&device->error))
        probes_prepare(backend);
    if (wait_for_all(backend->model, error))
        return backend;
    backend_destroy(backend);
    return NULL;
}

void backend_destroy(struct backend *backend) {
    if (!backend)
        return;
    struct device *device = backend->model->device;
    if (device)
        device->ops->forget(device, &backend->model->step);
    registry_release(&backend->model->arrays);
    free(backend->model);
    free(backend);
}

bool backend_upload(struct backend *backend, const struct box *box, const double *values,
                    struct error *error) {
    struct model *model = backend->model;
    device_copy(model->device, model->scratch, values, upload_bytes(model->sim, box_cells(box)),
                COPY_TO_DEVICE);
    backend->ops->set_initial(model, box, (const double *)model->scratch);
    return device_wait(model->device, error);
}

void model_sample_formula(struct model *model, struct component to, const struct formula *formula) {
    struct device *device = model->device;
    double *values = device->ops->allocate_host(device, BACKEND_UPLOAD_CELLS * sizeof *values);
    struct box piece = {0};
    while (values && box_next_piece(&model->block.box, BACKEND_UPLOAD_CELLS, &piece)) {
        sample_formula(model->sim, formula, &piece, values);
        device_copy(device, model->scratch, values, (size_t)box_cells(&piece) * sizeof *values,
                    COPY_TO_DEVICE);
        component_write(device, to, &piece, sizeof *values, model->scratch);
        device->ops->wait(device);
    }
    device_release_host(device, values);
}

bool backend_restore(struct backend *backend, int variable, const void *values,
                     struct error *error) {
    struct model *model = backend->model;
    size_t bytes = (size_t)box_cells(&model->block.box) * precision_bytes(model->sim->precision);
    device_copy(model->device, model->scratch, values, bytes, COPY_TO_DEVICE);
    component_write(model->device,
                    registry_find(&model->arrays, backend->ops->state_variables.names[variable]),
                    &model->block.box, precision_bytes(model->sim->precision), model->scratch);
    return device_wait(model->device, error);
}

bool backend_start(struct backend *backend, const struct clock_state *from, struct error *error) {
    struct model *model = backend->model;
    struct clock *clock = &backend->clock;
    *clock = (struct clock){.fixed_dt = model->sim->time.dt,
                            .cfl = model->sim->time.cfl,
                            .stop_time = INFINITY,
                            .stop_step = INT64_MAX,
                            .pause_time = INFINITY,
                            .bad_cell = NO_BAD_CELL,
                            .running = true /* or no ghost would be filled */};
    if (from)
        clock->now = *from;
    if (!ranks_agree(error))
        return false;
    device_copy(model->device, model->clock, clock, sizeof *clock, COPY_TO_DEVICE);
    backend->ops->start(model);
    if (!from && model->averages) {
        backend->ops->sample(model, 0);
        averages_fetch_log(backend);
    }
    if (!from && model->sim->output.probe_count > 0) {
        probes_enqueue(backend, 0);
        probes_fetch(backend, 1);
    }
    device_copy(model->device, clock, model->clock, sizeof *clock, COPY_TO_HOST);
    return wait_for_all(model, error) && probes_share(backend, error);
}
