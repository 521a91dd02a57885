#include "run/time_loop.h"

#include <inttypes.h>
#include <math.h>

#include "base/stopwatch.h"
#include "cli/progress.h"
#include "io/claim.h"
#include "monitors/schedule.h"
#include "parallel/ranks.h"
#include "run/divergence.h"
#include "run/stop.h"
#include "statistics/verdict.h"

static int64_t earlier(int64_t step, int64_t other) {
    return step < other ? step : other;
}

/* Only a snapshot shortens a step. All else happens where a batch of steps has ended, which changes
 * no bit of the solution. */
static bool take_batch(struct outputs *outputs, struct stop snapshot, struct error *error) {
    const struct sim_case *sim = outputs->sim;
    struct backend *backend = outputs->backend;
    const struct clock_state *now = &backend_clock(backend)->now;
    struct stop slices = schedule_next_slices(sim, now);
    int64_t test = verdict_next_test(sim, backend_sample_log(backend), now->step);
    int64_t stop_step = earlier(snapshot.step, earlier(slices.step, test));
    struct history_rows rows;
    backend_pause_at(backend, slices.time);
    return backend_advance(backend, snapshot.time, stop_step, &rows, error) && claim_check(error) &&
           history_append(&outputs->history, &rows, error) &&
           probe_files_append(&outputs->probes, backend, error) &&
           writer_poll(&outputs->writer, error) && divergence_check(sim, backend, error) &&
           (!stop_is_reached(slices, now) || outputs_slices(outputs, error));
}

/* Another batch, and then the writer's present job, a snapshot and the checkpoint. */
static double seconds_to_go_on(const struct outputs *outputs, double batch_seconds) {
    return 2 * batch_seconds + 3 * outputs->buffer_seconds;
}

/* Returns the reason for an early stop, or NULL. */
static const char *step_on(struct outputs *outputs, struct progress *progress,
                           struct error *error) {
    const struct sim_case *sim = outputs->sim;
    const struct clock *clock = backend_clock(outputs->backend);
    const struct sample_log *log = backend_sample_log(outputs->backend);
    double minutes = sim->output.checkpoint_minutes;
    double checkpoint_period = minutes > 0 ? 60 * minutes : (double)INFINITY;
    double last_checkpoint = stopwatch_seconds();
    while (!schedule_has_ended(sim, &clock->now, log)) {
        double began = stopwatch_seconds();
        struct stop snapshot = schedule_next_snapshot(sim, &clock->now);
        if (!take_batch(outputs, snapshot, error))
            break;
        progress_watch(progress, &clock->now, log);
        if (schedule_has_ended(sim, &clock->now, log))
            break;
        double batch_seconds = stopwatch_seconds() - began;
        if (stop_is_reached(snapshot, &clock->now) && !outputs_snapshot(outputs, error))
            break;
        progress_report(progress, clock, log);
        const char *reason = stop_reason(seconds_to_go_on(outputs, batch_seconds), error);
        if (reason)
            return reason;
        bool is_due = stopwatch_seconds() - last_checkpoint >= checkpoint_period;
        if (!ranks_share(&is_due, sizeof is_due, 0, error))
            break;
        if (is_due) {
            if (!outputs_checkpoint(outputs, error))
                break;
            last_checkpoint = stopwatch_seconds();
        }
    }
    return NULL;
}

bool time_loop_run(struct outputs *outputs, struct summary *summary, struct error *error) {
    const struct clock_state *now = &backend_clock(outputs->backend)->now;
    struct progress progress = progress_begin(outputs->sim, now);
    const char *reason = step_on(outputs, &progress, error);
    summary->steps = now->step;
    summary->time = now->time;
    if (outputs->sim->statistics.has_averages)
        summary->verdict = verdict_name(outputs->sim, backend_sample_log(outputs->backend));
    summary->ns_per_cell_step = progress_ns_per_cell_step(&progress, now);
    if (failed(error) || !outputs_finish(outputs, !reason, error))
        return false;
    return !reason || FAIL(error, EXIT_INTERRUPTED,
                           "stopped by %s at step %" PRId64 ", time %.9g, with a checkpoint in %s."
                           "\nRun the same command with --resume to continue.",
                           reason, now->step, now->time, shown_directory().text);
}
