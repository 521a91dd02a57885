/* The model's state in a checkpoint: each array that the registry has a name for. */
#include "base/stopwatch.h"
#include "monitors/monitor.h"

static size_t bytes_of(const struct model *model, int64_t cells) {
    size_t count = 0;
    for (struct component saved = {0}; registry_next_saved(&model->arrays, &saved);)
        count++;
    return count * (size_t)cells * precision_bytes(model->sim->precision);
}

static struct checkpoint_array array_of(const struct model *model, const char *name, void *values) {
    const int64_t *n = model->sim->grid.n;
    return (struct checkpoint_array){
        name, model->sim->precision, {n[0], n[1], n[2]}, model->block.box, values};
}

static void reserve(struct monitor *monitor) {
    const struct model *model = monitor->model;
    array_make_room(monitor->all->buffer_array, bytes_of(model, box_cells(&model->block.box)));
}

static void estimate(const struct monitor *monitor, struct disk_use *disk) {
    disk->checkpoint +=
        (double)bytes_of(monitor->model, grid_cells(&monitor->sim->grid)) + FILE_OVERHEAD_BYTES;
}

static bool restore(struct monitor *monitor, const struct past *past, struct error *error) {
    struct model *model = monitor->model;
    struct component saved = {0};
    for (const char *name; (name = registry_next_saved(&model->arrays, &saved));) {
        struct checkpoint_array array = array_of(model, name, monitor->all->buffer);
        if (!checkpoint_read(past->path.text, &array, error) ||
            !model_restore(model, saved, array.values, error))
            return false;
    }
    return true;
}

static bool save(struct monitor *monitor, struct error *error) {
    struct model *model = monitor->model;
    if (model->ops->before_save)
        model->ops->before_save(model);
    char *values = monitor->all->buffer;
    struct component saved = {0};
    for (const char *name; (name = registry_next_saved(&model->arrays, &saved));) {
        if (!model_save(model, saved, values, error))
            return false;
        checkpoint_add(&monitor->all->checkpoint, array_of(model, name, values));
        values += model_field_bytes(model, model->sim->precision);
    }
    return true;
}

static bool store(struct monitor *monitor, struct error *error) {
    const struct model *model = monitor->model;
    double began = stopwatch_seconds();
    bool ok = checkpoint_write(model->sim, &monitor->all->checkpoint, error);
    monitor_note_speed(monitor, began, bytes_of(model, box_cells(&model->block.box)));
    return ok;
}

const struct monitor_ops state_monitor = {
    .size = sizeof(struct monitor),
    .is_stored_with_checkpoint = true,
    .reserve = reserve,
    .estimate = estimate,
    .restore = restore,
    .save = save,
    .store = store,
};
