/* Fields on their way to the host. */
#include "backend/internal.h"
#include "kernels/transpose.h"

static size_t field_bytes(const struct model *model, enum precision precision) {
    return (size_t)box_cells(&model->block.box) * precision_bytes(precision);
}

/* What turns a field into the case's layout. Axes of one cell are left out, as they are in the
 * frame, so in one dimension there is nothing to turn. */
static bool needs_turning(const struct model *model, struct transposition *turn) {
    struct box cells = block_to_frame(&model->block, &model->block.box);
    *turn = (struct transposition){.rows = cells.count[2],
                                   .layers = cells.count[1],
                                   .columns = cells.count[0],
                                   .element_bytes = precision_bytes(model->sim->output.precision)};
    return model->sim->output.layout == LAYOUT_XYZ && model->block.dimensions > 1;
}

static size_t larger_size(size_t a, size_t b) {
    return a > b ? a : b;
}

size_t download_scratch_bytes(const struct model *model) {
    struct transposition turn;
    size_t copies = needs_turning(model, &turn) && turn.rows != turn.columns ? 2 : 1;
    size_t output = copies * field_bytes(model, model->sim->output.precision);
    size_t state = field_bytes(model, model->sim->precision);
    return larger_size(larger_size(output, state), quantile_scratch_bytes(model));
}

bool backend_download(struct backend *backend, enum field field, void *values,
                      struct error *error) {
    struct model *model = backend->model;
    enum precision precision = model->sim->output.precision;
    size_t bytes = field_bytes(model, precision);
    char *dense = model->scratch;
    backend->ops->extract(model, field, &model->block.box, precision, dense);
    struct transposition turn;
    if (needs_turning(model, &turn)) {
        turn.from = dense;
        if (turn.rows != turn.columns)
            dense += bytes;
        turn.to = dense;
        KERNELS_FOR(model->device->kind, transpose)->run(model->device, &turn);
    }
    device_copy(model->device, values, dense, bytes, COPY_TO_HOST);
    return device_wait(model->device, error);
}

bool backend_download_box(struct backend *backend, enum field field, const struct box *box,
                          void *values, struct error *error) {
    struct model *model = backend->model;
    enum precision precision = model->sim->output.precision;
    backend->ops->extract(model, field, box, precision, model->scratch);
    device_copy(model->device, values, model->scratch,
                (size_t)box_cells(box) * precision_bytes(precision), COPY_TO_HOST);
    return device_wait(model->device, error);
}

bool backend_save(struct backend *backend, int variable, void *values, struct error *error) {
    struct model *model = backend->model;
    if (backend->ops->before_save && variable == 0)
        backend->ops->before_save(model);
    component_read(model->device,
                   registry_find(&model->arrays, backend->ops->state_variables.names[variable]),
                   &model->block.box, precision_bytes(model->sim->precision), model->scratch);
    device_copy(model->device, values, model->scratch, field_bytes(model, model->sim->precision),
                COPY_TO_HOST);
    return device_wait(model->device, error);
}
