/* How far a run has come: a bar on a terminal, and ever rarer plain lines in a log. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"
#include "physics/clock.h"

struct progress {
    const struct sim_case *sim;
    struct clock_state first;  /* where this process began to step */
    double began, next_report; /* stopwatch seconds */
    bool has_relaminarised;
};

struct progress progress_begin(const struct sim_case *sim, const struct clock_state *now);
/* Prints only when it is time to. */
void progress_report(struct progress *progress, const struct clock *clock,
                     const struct sample_log *log);
/* Warns when the flow relaminarises. */
void progress_watch(struct progress *progress, const struct clock_state *now,
                    const struct sample_log *log);

/* Wall time since progress_begin; 0 before the first step. */
double progress_ns_per_cell_step(const struct progress *progress, const struct clock_state *now);
