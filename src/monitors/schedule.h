/* When outputs fall. It follows from the clock alone, so a resumed run meets the same stops. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"
#include "physics/clock.h"

struct stop {
    double time;
    int64_t step;
};

/* The next snapshot after `now`, which may be the end of the run. */
struct stop schedule_next_snapshot(const struct sim_case *sim, const struct clock_state *now);

/* The next slices, which are due at the first step that reaches this stop. */
struct stop schedule_next_slices(const struct sim_case *sim, const struct clock_state *now);

static inline bool stop_is_reached(struct stop stop, const struct clock_state *now) {
    return now->time >= stop.time || now->step >= stop.step;
}

/* At the end that the case gives, or by `statistics.tolerance`. */
bool schedule_has_ended(const struct sim_case *sim, const struct clock_state *now,
                        const struct sample_log *log);
