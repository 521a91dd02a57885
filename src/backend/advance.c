/* Stepping in batches: the host enqueues many steps, and hears from the device once for all. */
#include <math.h>

#include "backend/internal.h"
#include "base/stopwatch.h"

#define BATCH_SECONDS 0.25

const struct clock *backend_clock(const struct backend *backend) {
    return &backend->clock;
}

void backend_pause_at(struct backend *backend, double time) {
    backend->clock.pause_time = time;
}

/* What happens at each step that is a multiple of its period. */
enum event { EVENT_HISTORY, EVENT_PROBES, EVENT_SAMPLE, EVENT_COUNT };

static int64_t period_of(const struct sim_case *sim, enum event event) {
    if (event == EVENT_PROBES)
        return sim->output.probe_count > 0 ? sim->output.probe_steps : INT64_MAX;
    if (event == EVENT_SAMPLE)
        return sim->statistics.has_averages ? sim->statistics.every_steps : INT64_MAX;
    return sim->output.history_steps;
}

/* After one step and up to another. */
static int64_t events_between(const struct sim_case *sim, enum event event, int64_t after,
                              int64_t last) {
    return last / period_of(sim, event) - after / period_of(sim, event);
}

/* On the slow side, for the first batch. */
static double guess_seconds_per_step(const struct model *model) {
    double cells = (double)box_cells(&model->block.box);
    return model->device->kind == DEVICE_GPU ? 1e-4 + 1e-9 * cells : 1e-4 + 5e-7 * cells;
}

static int64_t batch_steps(const struct backend *backend) {
    const struct clock *clock = &backend->clock;
    double seconds = backend->seconds_per_step;
    double steps = BATCH_SECONDS / (seconds > 0 ? seconds : guess_seconds_per_step(backend->model));
    /* A CFL step may shrink on the way. Steps beyond the stop do nothing and cost little. */
    double margin = clock->fixed_dt > 0 ? 1 : 1.02;
    double time_left = fmin(clock->stop_time, clock->pause_time) - clock->now.time;
    steps = fmin(steps, margin * time_left / clock_full_dt(clock));
    steps = fmin(steps, (double)(clock->stop_step - clock->now.step));
    const struct sim_case *sim = backend->model->sim;
    steps = fmin(steps, (HISTORY_CAPACITY - 1.0) * (double)period_of(sim, EVENT_HISTORY));
    steps = fmin(steps, (PROBE_CAPACITY - 1.0) * (double)period_of(sim, EVENT_PROBES));
    return (int64_t)fmax(1, ceil(steps));
}

static void enqueue_event(struct backend *backend, enum event event, int64_t step) {
    struct model *model = backend->model;
    int64_t row = events_between(model->sim, event, backend->clock.now.step, step) - 1;
    if (event == EVENT_HISTORY)
        backend->ops->diagnose(model, backend->device_rows + row * backend->columns);
    else if (event == EVENT_PROBES)
        probes_enqueue(backend, row);
    else
        backend->ops->sample(model, step);
}

static void enqueue_batch(struct backend *backend, int64_t steps) {
    const struct sim_case *sim = backend->model->sim;
    for (int64_t queued = 0; queued < steps;) {
        int64_t step = backend->clock.now.step + queued, count = steps - queued;
        for (enum event event = 0; event < EVENT_COUNT; event++) {
            int64_t until = period_of(sim, event) - step % period_of(sim, event);
            count = until < count ? until : count;
        }
        backend->ops->advance(backend->model, &backend->clock, queued, count);
        queued += count;
        for (enum event event = 0; event < EVENT_COUNT; event++)
            if ((step + count) % period_of(sim, event) == 0)
                enqueue_event(backend, event, step + count);
    }
}

static bool fetch_rows(struct backend *backend, int64_t count, struct history_rows *rows,
                       struct error *error) {
    *rows = (struct history_rows){count, backend->host_rows};
    if (count > 0)
        device_copy(backend->model->device, backend->host_rows, backend->device_rows,
                    (size_t)(count * backend->columns) * sizeof(double), COPY_TO_HOST);
    return wait_for_all(backend->model, error);
}

bool backend_advance(struct backend *backend, double stop_time, int64_t stop_step,
                     struct history_rows *rows, struct error *error) {
    struct model *model = backend->model;
    struct clock *clock = &backend->clock;
    *rows = (struct history_rows){0};
    backend->probes.row_count = 0;
    clock->stop_time = stop_time;
    clock->stop_step = stop_step;
    if (clock_has_stopped(clock))
        return true;

    /* Each rank has timed the last batch by itself. */
    int64_t steps = batch_steps(backend), first_step = clock->now.step;
    if (!ranks_share(&steps, sizeof steps, 0, error))
        return false;
    double began = stopwatch_seconds();
    device_copy(model->device, model->clock, clock, sizeof *clock, COPY_TO_DEVICE);
    enqueue_batch(backend, steps);
    device_copy(model->device, clock, model->clock, sizeof *clock, COPY_TO_HOST);
    if (!wait_for_all(model, error))
        return false;
    if (clock->now.step == first_step)
        return true;
    backend->seconds_per_step =
        (stopwatch_seconds() - began) / (double)(clock->now.step - first_step);

    /* Rows enqueued past the stop, or of a state that has diverged, stay behind. */
    int64_t last_step = clock->now.step - (clock->bad_cell != NO_BAD_CELL);
    const struct sim_case *sim = model->sim;
    probes_fetch(backend, events_between(sim, EVENT_PROBES, first_step, last_step));
    if (events_between(sim, EVENT_SAMPLE, first_step, last_step) > 0)
        averages_fetch_log(backend);
    return fetch_rows(backend, events_between(sim, EVENT_HISTORY, first_step, last_step), rows,
                      error) &&
           probes_share(backend, error);
}

bool backend_diagnose(struct backend *backend, struct history_rows *row, struct error *error) {
    if (!ranks_agree(error))
        return false;
    backend->ops->diagnose(backend->model, backend->device_rows);
    return fetch_rows(backend, 1, row, error);
}
