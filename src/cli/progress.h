/* How far a run has come: a bar on a terminal, and ever rarer plain lines in a log. */
#pragma once

#include "monitors/monitor.h"

struct progress {
    const struct sim_case *sim;
    const struct clock *clock;
    const struct sample_log *log;
    struct clock_state first;  /* where this process began to step */
    double began, next_report; /* stopwatch seconds */
};

struct progress progress_begin(const struct monitors *monitors);
/* Of a struct progress. Prints only when it is time to. */
void progress_report(void *context);

/* Wall time since progress_begin; 0 before the first step. */
double progress_ns_per_cell_step(const struct progress *progress);
double progress_seconds_per_time(const struct progress *progress);
