/* The averages. Their record stays on the device, and only its log follows each batch. All of it
 * comes to the host with each snapshot and checkpoint, for statistics.h5. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "io/claim.h"
#include "io/statistics_file.h"
#include "monitors/monitor.h"
#include "statistics/profiles.h"
#include "statistics/verdict.h"

#define DOUBLES(type) ((int64_t)(sizeof(type) / sizeof(double)))

struct averaging {
    struct monitor monitor;
    char *record;               /* on the host; NULL if the case has no averages */
    struct clock_state fetched; /* when */
    struct stop snapshot;       /* the next */
    bool is_stored, begins_anew, has_relaminarised;
};

static size_t record_bytes(const struct sim_case *sim) {
    return sim->statistics.has_averages ? (size_t)averages_bytes(sim->grid.n[2]) : 0;
}

static size_t bytes_in_use(const struct monitor *monitor) {
    return monitor->all->log.samples > 0 ? record_bytes(monitor->sim) : sizeof(struct sample_log);
}

static struct averages parts_of(const struct averaging *averaging) {
    return averages_at(averaging->record, averaging->monitor.sim->grid.n[2]);
}

static struct checkpoint_array log_array(struct sample_log *log) {
    return checkpoint_table("statistics_log", DOUBLES(struct sample_log), 1, 1, log);
}

static void add_arrays(struct averages parts, struct checkpoint *checkpoint) {
    checkpoint_add(checkpoint, log_array(parts.log));
    if (parts.log->samples == 0)
        return;
    checkpoint_add(checkpoint, checkpoint_table("statistics_origins", DOUBLES(struct plane_origin),
                                                parts.planes, 1, parts.origins));
    checkpoint_add(checkpoint, checkpoint_table("statistics_batches", PLANE_SUMS, parts.planes,
                                                MAX_BATCHES, parts.batches));
}

/* What a resumed run takes over. Refuses settings that would mix two kinds of sample. */
static bool inherit_log(const struct sim_case *sim, const struct past *past, struct sample_log *log,
                        bool *begins_anew, struct error *error) {
    const struct statistics_settings *was = &past->sim->statistics, *is = &sim->statistics;
    struct checkpoint_array array = log_array(log);
    if (was->has_averages && !checkpoint_read(past->path.text, &array, error))
        return false;
    if (log->samples == 0 ||
        (is->has_averages && is->start == was->start && is->every_steps == was->every_steps))
        return true;
    if (is->has_averages && is->start > sim->time.end)
        return FAIL(error, EXIT_BAD_INPUT,
                    "statistics.start = %g is after time.end = %g, which would end the averages in "
                    "%s and begin no others. Keep statistics.start = %.16g, or raise time.end",
                    is->start, sim->time.end, sim->output.directory, was->start);
    if (is->has_averages && is->start >= past->header.clock.time) {
        *log =
            (struct sample_log){.intensity = log->intensity, .peak_intensity = log->peak_intensity};
        *begins_anew = true;
        return true;
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "%s holds averages with statistics.start = %.16g and statistics.every_steps = "
                "%" PRId64 ", which --resume must keep. To begin them anew, give a "
                "statistics.start beyond the checkpoint's time, %.9g",
                sim->output.directory, was->start, was->every_steps, past->header.clock.time);
}

static bool may_resume(const struct sim_case *sim, struct past *past, struct error *error) {
    struct sample_log log = {0};
    /* Without a new checkpoint, a second resume would set the new averages aside in their turn. */
    if (!inherit_log(sim, past, &log, &past->is_outdated, error))
        return false;
    past->has_ended |= verdict_has_converged(sim, &log, past->header.clock.step);
    return true;
}

static void reserve(struct monitor *monitor) {
    struct averaging *averaging = (struct averaging *)monitor;
    struct model *model = monitor->model;
    const struct sim_case *sim = monitor->sim;
    if (!sim->statistics.has_averages)
        return;
    averaging->fetched.step = -1;
    /* The record begins with the log, which is the one row. */
    monitor->period = sim->statistics.every_steps;
    monitor->row_length = DOUBLES(struct sample_log);
    monitor->rows = (double *)&monitor->all->log;
    int64_t bytes = (int64_t)record_bytes(sim);
    DECLARE_ARRAY(&model->arrays, monitor->device_rows, .count = bytes / (int64_t)sizeof(double));
    DECLARE_ARRAY(&model->arrays, averaging->record, .count = bytes, .place = ON_HOST_FOR_OUTPUT);
    /* The sums of each strip and of each plane, and room for the totals. */
    const int64_t *n = model->block.box.count;
    int64_t sums = n[2] * strips_per_plane(n[2], n[0] * n[1]) + sim->grid.n[2] + 1;
    model_need_scratch(model, (size_t)sums * sizeof(struct plane_sums));
}

static void estimate(const struct monitor *monitor, struct disk_use *disk) {
    disk->checkpoint += (double)record_bytes(monitor->sim);
}

static bool restore(struct monitor *monitor, const struct past *past, struct error *error) {
    struct averaging *averaging = (struct averaging *)monitor;
    struct sample_log *log = &monitor->all->log;
    if (!inherit_log(monitor->sim, past, log, &averaging->begins_anew, error))
        return false;
    if (!averaging->record)
        return true;
    averaging->fetched = past->header.clock;
    monitor->ends_run = verdict_has_converged(monitor->sim, log, past->header.clock.step);
    *parts_of(averaging).log = *log;
    struct checkpoint list = {0};
    add_arrays(parts_of(averaging), &list);
    for (int i = 1; i < list.array_count; i++)
        if (!checkpoint_read(past->path.text, &list.arrays[i], error))
            return false;
    device_copy(monitor->model->device, monitor->device_rows, averaging->record,
                bytes_in_use(monitor), COPY_TO_DEVICE);
    return device_wait(monitor->model->device, error);
}

/* Leaves out the results that do not apply. */
static int list_results(const struct sim_case *sim, const double *values, struct statistic *list) {
    bool has_wall = z_wall_count(sim) > 0;
    const double *errors = values + profile_offset(PROFILE_COUNT, sim->grid.n[2]);
    int count = 0;
    for (enum figure at = 0; at < (has_wall ? FIGURE_COUNT : FIGURE_TAU_WALL); at++)
        if (!isnan(values[at]))
            list[count++] = (struct statistic){FIGURE_NAMES[at], false, values + at, errors + at};
    for (enum profile which = 0; which < (has_wall ? PROFILE_COUNT : PROFILE_Z_PLUS); which++) {
        int64_t at = profile_offset(which, sim->grid.n[2]);
        if (!isnan(values[at]))
            list[count++] =
                (struct statistic){PROFILE_NAMES[which], true, values + at, errors + at};
    }
    return count;
}

static bool store(struct monitor *monitor, struct error *error) {
    struct averaging *averaging = (struct averaging *)monitor;
    const struct sim_case *sim = monitor->sim;
    if (!averaging->record || averaging->is_stored || !is_first_rank())
        return true;
    averaging->is_stored = true;
    struct averages parts = parts_of(averaging);
    if (parts.log->samples == 0)
        return true;
    double *values = profiles_with_errors(sim, &parts);
    if (!values)
        return FAIL(error, EXIT_DEVICE, "out of host memory for " STATISTICS_FILE);
    struct statistic results[FIGURE_COUNT + PROFILE_COUNT];
    bool ok =
        statistics_file_write(sim, &averaging->fetched, parts.log, verdict_name(sim, parts.log),
                              results, list_results(sim, values, results), error);
    free(values);
    return ok;
}

/* The file may be ahead of the checkpoint, or hold averages that are now begun anew. */
static bool rewind_file(struct monitor *monitor, const struct past *past, struct error *error) {
    if (!past || !is_first_rank())
        return true;
    if (monitor->all->log.samples > 0)
        return store(monitor, error);
    if (!((struct averaging *)monitor)->begins_anew || !file_exists(STATISTICS_FILE))
        return file_remove(STATISTICS_FILE, error);
    struct file_name previous;
    int64_t index = 0;
    do
        previous = series_file_name(PREVIOUS_STATISTICS_SERIES, index++);
    while (file_exists(previous.text));
    console_warn("the averages begin anew at t = %g; those so far are in %s",
                 monitor->sim->statistics.start, shown_path(previous.text).text);
    return rename(STATISTICS_FILE, previous.text) == 0 ||
           file_failure(error, "write", previous.text, errno);
}

static void enqueue(struct monitor *monitor, double *record, int64_t step) {
    monitor->model->ops->sample(monitor->model, record, step);
}

static bool judge(struct monitor *monitor, struct error *error) {
    (void)error;
    struct averaging *averaging = (struct averaging *)monitor;
    const struct sample_log *log = &monitor->all->log;
    monitor->ends_run = verdict_has_converged(monitor->sim, log, monitor->now->step);
    if (averaging->has_relaminarised || monitor->model->host_clock.bad_cell != NO_BAD_CELL ||
        !verdict_has_relaminarised(monitor->sim, log))
        return true;
    averaging->has_relaminarised = true;
    console_warn("the flow has relaminarised by t = %.5g: its cross-flow has fallen from %.0f%% of "
                 "the speed to %.2g%%. Turbulence needs a higher Reynolds number, a larger box, a "
                 "finer grid or a stronger trip",
                 monitor->now->time, 100 * log->peak_intensity, 100 * log->intensity);
    return true;
}

static struct stop next_stop(struct monitor *monitor) {
    struct averaging *averaging = (struct averaging *)monitor;
    struct stop test = NO_STOP;
    test.step = verdict_next_test(monitor->sim, &monitor->all->log, monitor->now->step);
    averaging->snapshot = schedule_next_snapshot(monitor->sim, monitor->now);
    return earlier_stop(test, averaging->snapshot);
}

static bool fetch(struct averaging *averaging, struct error *error) {
    const struct monitor *monitor = &averaging->monitor;
    if (averaging->fetched.step == monitor->now->step)
        return true;
    averaging->fetched = *monitor->now;
    averaging->is_stored = false;
    device_copy(monitor->model->device, averaging->record, monitor->device_rows,
                bytes_in_use(monitor), COPY_TO_HOST);
    return device_wait(monitor->model->device, error);
}

static bool take(struct monitor *monitor, struct error *error) {
    struct averaging *averaging = (struct averaging *)monitor;
    return !averaging->record || !stop_is_reached(averaging->snapshot, monitor->now) ||
           (monitor_book_writer(monitor, error) && fetch(averaging, error));
}

static bool save(struct monitor *monitor, struct error *error) {
    struct averaging *averaging = (struct averaging *)monitor;
    if (averaging->record && fetch(averaging, error))
        add_arrays(parts_of(averaging), &monitor->all->checkpoint);
    return !failed(error);
}

const struct monitor_ops average_monitor = {
    .size = sizeof(struct averaging),
    .is_stored_with_checkpoint = true,
    .may_resume = may_resume,
    .reserve = reserve,
    .estimate = estimate,
    .restore = restore,
    .open = rewind_file,
    .enqueue = enqueue,
    .write = judge,
    .next_stop = next_stop,
    .take = take,
    .save = save,
    .store = store,
};
