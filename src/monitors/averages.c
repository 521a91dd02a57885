#include "monitors/averages.h"

#include <inttypes.h>

#define DOUBLES(type) ((int64_t)(sizeof(type) / sizeof(double)))

static struct checkpoint_array log_array(struct sample_log *log) {
    return checkpoint_table("statistics_log", DOUBLES(struct sample_log), 1, 1, log);
}

void averaging_add_arrays(const struct averages *averages, struct checkpoint *checkpoint) {
    struct checkpoint_array *arrays = checkpoint->arrays;
    arrays[checkpoint->array_count++] = log_array(averages->log);
    if (averages->log->samples == 0)
        return;
    arrays[checkpoint->array_count++] = checkpoint_table(
        "statistics_origins", DOUBLES(struct plane_origin), averages->planes, 1, averages->origins);
    arrays[checkpoint->array_count++] = checkpoint_table(
        "statistics_batches", PLANE_SUMS, averages->planes, MAX_BATCHES, averages->batches);
}

bool averaging_decide(const struct sim_case *saved, const struct sim_case *sim,
                      struct resume *resume, struct error *error) {
    const struct statistics_settings *was = &saved->statistics, *is = &sim->statistics;
    struct sample_log *log = &resume->log;
    struct checkpoint_array array = log_array(log);
    if (was->has_averages && !checkpoint_read(resume->checkpoint.text, &array, error))
        return false;
    if (log->samples == 0 ||
        (is->has_averages && is->start == was->start && is->every_steps == was->every_steps))
        return true;
    if (is->has_averages && is->start > sim->time.end)
        return FAIL(error, EXIT_BAD_INPUT,
                    "statistics.start = %g is after time.end = %g, which would end the averages in "
                    "%s and begin no others. Keep statistics.start = %.16g, or raise time.end",
                    is->start, sim->time.end, sim->output.directory, was->start);
    if (is->has_averages && is->start >= resume->header.clock.time) {
        *log =
            (struct sample_log){.intensity = log->intensity, .peak_intensity = log->peak_intensity};
        resume->drops_averages = true;
        return true;
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "%s holds averages with statistics.start = %.16g and statistics.every_steps = "
                "%" PRId64 ", which --resume must keep. To begin them anew, give a "
                "statistics.start beyond the checkpoint's time, %.9g",
                sim->output.directory, was->start, was->every_steps, resume->header.clock.time);
}

bool averaging_restore(const struct resume *resume, const struct averages *averages,
                       struct backend *backend, struct error *error) {
    struct checkpoint list = {0};
    *averages->log = resume->log;
    averaging_add_arrays(averages, &list);
    for (int i = 1; i < list.array_count; i++)
        if (!checkpoint_read(resume->checkpoint.text, &list.arrays[i], error))
            return false;
    return backend_restore_averages(backend, averages->log, error);
}
