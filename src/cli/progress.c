#include "cli/progress.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/stopwatch.h"
#include "io/console.h"
#include "statistics/verdict.h"

/* In seconds. A log's lines are a quarter of the elapsed time apart, within these bounds. */
#define BAR_PERIOD 0.1
#define SHORTEST_LOG_PERIOD 2.0
#define LONGEST_LOG_PERIOD 300.0

struct progress progress_begin(const struct monitors *monitors) {
    const struct clock *clock = &monitors->model->host_clock;
    double began = stopwatch_seconds();
    return (struct progress){monitors->model->sim, clock, &monitors->log, clock->now, began, began};
}

double progress_ns_per_cell_step(const struct progress *progress) {
    int64_t steps = progress->clock->now.step - progress->first.step;
    double work = (double)steps * (double)grid_cells(&progress->sim->grid);
    return work > 0 ? 1e9 * (stopwatch_seconds() - progress->began) / work : 0;
}

double progress_seconds_per_time(const struct progress *progress) {
    double time = progress->clock->now.time - progress->first.time;
    return time > 0 ? fmin((stopwatch_seconds() - progress->began) / time, DBL_MAX) : 0;
}

static double share_done(const struct time_settings *time, const struct clock_state *state) {
    return isfinite(time->end) ? state->time / time->end
                               : (double)state->step / (double)time->steps;
}

static void draw_bar(double done, const char *figures, int columns) {
    static const char full[] = "##############################";
    static const char empty[] = "------------------------------";
    int room = columns - (int)strlen(figures) - 4;
    int width = room < (int)strlen(full) ? room : (int)strlen(full), filled = (int)(done * width);
    char line[320];
    snprintf(line, sizeof line, "[%.*s%.*s] %s", filled, full, width - filled, empty, figures);
    console_status(width >= 5 ? line : figures);
}

static struct phrase phrase_verdict(const struct sim_case *sim, const struct sample_log *log) {
    struct phrase phrase = {""};
    double error = 100 * verdict_friction_error(sim, log);
    const char *verdict = sim->statistics.has_averages ? verdict_name(sim, log) : NULL;
    if (isfinite(error))
        snprintf(phrase.text, sizeof phrase.text, "  %s +-%.2f%%", verdict ? verdict : "friction",
                 error);
    else if (verdict)
        snprintf(phrase.text, sizeof phrase.text, "  %s", verdict);
    return phrase;
}

void progress_report(void *context) {
    struct progress *progress = context;
    double moment = stopwatch_seconds(), elapsed = moment - progress->began;
    if (moment < progress->next_report)
        return;
    const struct clock_state *now = &progress->clock->now;
    double done = share_done(&progress->sim->time, now);
    double left =
        elapsed * (1 - done) / (done - share_done(&progress->sim->time, &progress->first));
    char figures[256];
    snprintf(figures, sizeof figures, "%3.0f%%  t %.5g  dt %.3g  %.3g ns/cell/step  %s left%s",
             floor(100 * done), now->time, clock_full_dt(progress->clock),
             progress_ns_per_cell_step(progress), phrase_duration(left).text,
             phrase_verdict(progress->sim, progress->log).text);

    int columns = console_columns();
    if (columns > 0)
        draw_bar(done, figures, columns);
    else
        console_say("%s  (step %" PRId64 ")", figures, now->step);
    double log_period = fmin(fmax(elapsed / 4, SHORTEST_LOG_PERIOD), LONGEST_LOG_PERIOD);
    progress->next_report = moment + (columns > 0 ? BAR_PERIOD : log_period);
}
