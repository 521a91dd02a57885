#include "run/time_loop.h"

#include <inttypes.h>

#include "base/stopwatch.h"
#include "io/claim.h"
#include "monitors/batch.h"
#include "run/divergence.h"
#include "run/stop.h"

static bool take_batch(struct monitors *monitors, struct error *error) {
    return batch_advance(monitors, monitors_next_stop(monitors), error) && claim_check(error) &&
           monitors_write(monitors, error) && divergence_check(monitors->model, error);
}

const char *time_loop_run(struct monitors *monitors, void (*report)(void *context), void *context,
                          struct error *error) {
    double minutes = monitors->model->sim->output.checkpoint_minutes;
    double checkpoint_period = minutes > 0 ? 60 * minutes : (double)INFINITY;
    double last_checkpoint = stopwatch_seconds();
    while (!monitors_have_ended(monitors)) {
        double began = stopwatch_seconds();
        if (!take_batch(monitors, error) || monitors_have_ended(monitors))
            break;
        double batch_seconds = stopwatch_seconds() - began;
        if (!monitors_take(monitors, false, error))
            break;
        report(context);
        /* Another batch, and then the writer's present job, a snapshot and the checkpoint. */
        const char *reason = stop_reason(2 * batch_seconds + 3 * monitors->buffer_seconds, error);
        if (reason)
            return reason;
        bool is_due = stopwatch_seconds() - last_checkpoint >= checkpoint_period;
        if (!ranks_share(&is_due, sizeof is_due, 0, error))
            break;
        if (is_due) {
            if (!monitors_checkpoint(monitors, false, error))
                break;
            last_checkpoint = stopwatch_seconds();
        }
    }
    return NULL;
}

bool time_loop_finish(struct monitors *monitors, const char *reason, struct error *error) {
    const struct clock_state *now = &monitors->model->host_clock.now;
    if ((!reason && !monitors_take(monitors, true, error)) ||
        !writer_wait(&monitors->writer, error) || !monitors_checkpoint(monitors, true, error) ||
        !writer_wait(&monitors->writer, error))
        return false;
    return !reason || FAIL(error, EXIT_INTERRUPTED,
                           "stopped by %s at step %" PRId64 ", time %.9g, with a checkpoint in %s."
                           "\nRun the same command with --resume to continue.",
                           reason, now->step, now->time, shown_directory().text);
}
