/* When outputs fall. It follows from the clock alone, so a resumed run meets the same stops. */
#pragma once

#include <math.h>

#include "case/case.h"
#include "physics/clock.h"

/* Where a batch of steps ends: at whichever comes first. Only `time` shortens a step to be met. */
struct stop {
    double time, pause_time;
    int64_t step;
};

#define NO_STOP ((struct stop){INFINITY, INFINITY, INT64_MAX})

static inline bool stop_is_reached(struct stop stop, const struct clock_state *now) {
    return now->time >= stop.time || now->time >= stop.pause_time || now->step >= stop.step;
}

static inline struct stop earlier_stop(struct stop a, struct stop b) {
    return (struct stop){fmin(a.time, b.time), fmin(a.pause_time, b.pause_time),
                         a.step < b.step ? a.step : b.step};
}

/* The next snapshot after `now`, which may be the end of the run. */
struct stop schedule_next_snapshot(const struct sim_case *sim, const struct clock_state *now);
struct stop schedule_next_slices(const struct sim_case *sim, const struct clock_state *now);

/* At the end that the case gives. */
bool schedule_has_ended(const struct sim_case *sim, const struct clock_state *now);

/* How many times either period fits into a run of these steps; with neither, the run is one. */
double schedule_periods(double interval, int64_t every_steps, double steps, double end);
