/* history.csv: the model's totals, every `output.history_steps`. */
#include "io/csv_file.h"
#include "monitors/monitor.h"

struct history {
    struct monitor monitor;
    struct csv_file file;
};

static struct csv_file *file_of(struct monitor *monitor) {
    return &((struct history *)monitor)->file;
}

static void reserve(struct monitor *monitor) {
    enum { CAPACITY = 4096 };
    monitor_gather(monitor, monitor->sim->output.history_steps, CAPACITY,
                   monitor->model->columns.count);
}

static void estimate(const struct monitor *monitor, struct disk_use *disk) {
    disk->history =
        disk->steps / (double)monitor->period * (double)monitor->row_length * NUMBER_BYTES;
}

static bool open_file(struct monitor *monitor, const struct past *past, struct error *error) {
    int64_t step = past ? past->header.history_step : -1;
    return csv_open(file_of(monitor), HISTORY_FILE, monitor->model->columns, step, step, error);
}

static void enqueue(struct monitor *monitor, double *row, int64_t step) {
    (void)step;
    monitor->model->ops->diagnose(monitor->model, row);
}

static bool write_rows(struct monitor *monitor, struct error *error) {
    return csv_append(file_of(monitor), monitor->rows, monitor->row_count, error);
}

/* A row that only closes the file is left out of the count, so a resumed run drops it. */
static bool save(struct monitor *monitor, struct error *error) {
    monitor->all->checkpoint.header.history_step = file_of(monitor)->last_step;
    return !monitor->all->is_closing || file_of(monitor)->last_step == monitor->now->step ||
           (model_diagnose(monitor->model, monitor->rows, error) &&
            csv_append(file_of(monitor), monitor->rows, 1, error));
}

static bool store(struct monitor *monitor, struct error *error) {
    return csv_sync(file_of(monitor), error);
}

static void close_file(struct monitor *monitor) {
    csv_close(file_of(monitor));
}

const struct monitor_ops history_monitor = {
    .size = sizeof(struct history),
    .is_stored_with_checkpoint = true,
    .reserve = reserve,
    .estimate = estimate,
    .open = open_file,
    .enqueue = enqueue,
    .write = write_rows,
    .save = save,
    .store = store,
    .close = close_file,
};
