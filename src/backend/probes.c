/* Probes: their rows gather on the device, as those of the history do. */
#include <string.h>

#include "backend/internal.h"

/* A row on the device begins with a copy of the clock's step and time. */
enum { STAMP_COLUMNS = 2 };
_Static_assert(offsetof(struct clock, now.step) == 0 &&
                   offsetof(struct clock, now.time) == sizeof(double),
               "the stamp is the start of the clock");

/* In a row for a file, the fields follow these. */
enum { PROBE_POSITION = HISTORY_TIME + 1, PROBE_FIELDS = PROBE_POSITION + 3 };

struct name_list backend_probe_columns(const struct sim_case *sim) {
    struct name_list columns = {PROBE_FIELDS, {"step", "time", "x", "y", "z"}};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (is_own_field(sim->model, field))
            columns.names[columns.count++] = field_name(field);
    return columns;
}

static int64_t field_count(const struct sim_case *sim) {
    return backend_probe_columns(sim).count - PROBE_FIELDS;
}

static int64_t row_length(const struct sim_case *sim) {
    return STAMP_COLUMNS + sim->output.probe_count * field_count(sim);
}

void probes_reserve(struct backend *backend) {
    struct model *model = backend->model;
    struct probes *probes = &backend->probes;
    if (model->sim->output.probe_count == 0)
        return;
    int64_t length = row_length(model->sim), columns = backend_probe_columns(model->sim).count;
    DECLARE_ARRAY(&model->arrays, probes->local_cells, .count = MAX_PROBES);
    DECLARE_ARRAY(&model->arrays, probes->device_rows, .count = PROBE_CAPACITY * length);
    DECLARE_ARRAY(&model->arrays, probes->host_rows, .count = PROBE_CAPACITY * (length + columns),
                  .is_on_host = true);
}

static bool is_own(const struct backend *backend, int probe) {
    struct box cell = box_overlap(&backend->probes.cells[probe], &backend->model->block.box);
    return box_cells(&cell) > 0;
}

void probes_prepare(struct backend *backend) {
    struct model *model = backend->model;
    const struct sim_case *sim = model->sim;
    struct probes *probes = &backend->probes;
    if (sim->output.probe_count == 0)
        return;
    struct box local[MAX_PROBES] = {0};
    for (int probe = 0; probe < sim->output.probe_count; probe++) {
        struct box *cell = &probes->cells[probe];
        *cell = (struct box){.count = {1, 1, 1}};
        for (int axis = 0; axis < 3; axis++)
            cell->start[axis] = grid_cell_at(&sim->grid, axis, sim->output.probes[probe][axis]);
        if (is_own(backend, probe))
            local[probe] = block_to_frame(&model->block, cell);
    }
    device_copy(model->device, probes->local_cells, local, sizeof local, COPY_TO_DEVICE);
    model->device->ops->wait(model->device);
}

void probes_enqueue(struct backend *backend, int64_t row) {
    struct model *model = backend->model;
    const struct probes *probes = &backend->probes;
    int count = model->sim->output.probe_count;
    double *values = probes->device_rows + row * row_length(model->sim);
    device_copy(model->device, values, model->clock, STAMP_COLUMNS * sizeof(double),
                COPY_ON_DEVICE);
    values += STAMP_COLUMNS;
    if (backend->ops->probe) {
        backend->ops->probe(model, probes->local_cells, count, values);
        return;
    }
    for (int probe = 0; probe < count; probe++)
        for (enum field field = 0; field < FIELD_COUNT; field++)
            if (is_own_field(model->sim->model, field)) {
                if (is_own(backend, probe))
                    backend->ops->extract(model, field, &probes->cells[probe], PRECISION_DOUBLE,
                                          values);
                values++;
            }
}

void probes_fetch(struct backend *backend, int64_t rows) {
    struct probes *probes = &backend->probes;
    probes->row_count = rows;
    if (rows > 0)
        device_copy(backend->model->device, probes->host_rows, probes->device_rows,
                    (size_t)(rows * row_length(backend->model->sim)) * sizeof(double),
                    COPY_TO_HOST);
}

/* Each value is zeroed on all ranks but one, so a sum of their bits is exact. */
bool probes_share(struct backend *backend, struct error *error) {
    const struct sim_case *sim = backend->model->sim;
    const struct probes *probes = &backend->probes;
    int64_t fields = field_count(sim), length = row_length(sim);
    if (probes->row_count == 0)
        return true;
    for (int64_t i = 0; i < probes->row_count; i++) {
        double *row = probes->host_rows + i * length;
        if (!is_first_rank())
            memset(row, 0, STAMP_COLUMNS * sizeof *row);
        for (int probe = 0; probe < sim->output.probe_count; probe++)
            if (!is_own(backend, probe))
                memset(row + STAMP_COLUMNS + probe * fields, 0, (size_t)fields * sizeof *row);
    }
    return ranks_reduce(probes->host_rows, probes->row_count * length, SUM_OF_INTEGERS, error);
}

struct history_rows backend_probe_rows(struct backend *backend, int probe) {
    const struct sim_case *sim = backend->model->sim;
    const struct probes *probes = &backend->probes;
    int64_t fields = field_count(sim), length = row_length(sim);
    double *rows = probes->host_rows + PROBE_CAPACITY * length, position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = grid_centre(&sim->grid, axis, probes->cells[probe].start[axis]);
    for (int64_t i = 0; i < probes->row_count; i++) {
        const double *gathered = probes->host_rows + i * length;
        double *row = rows + i * (PROBE_FIELDS + fields);
        int64_t step;
        memcpy(&step, gathered, sizeof step);
        row[HISTORY_STEP] = (double)step;
        row[HISTORY_TIME] = gathered[1];
        memcpy(row + PROBE_POSITION, position, sizeof position);
        memcpy(row + PROBE_FIELDS, gathered + STAMP_COLUMNS + probe * fields,
               (size_t)fields * sizeof(double));
    }
    return (struct history_rows){probes->row_count, rows};
}
