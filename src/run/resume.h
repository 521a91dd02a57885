/* Deciding where a run begins, from what its directory holds. */
#pragma once

#include "cli/arguments.h"
#include "run/outputs.h"

enum beginning { BEGIN_AFRESH, BEGIN_AT_CHECKPOINT, BEGIN_NOTHING_TO_DO };

struct resume {
    enum beginning beginning;
    struct path checkpoint;
    struct checkpoint_header header;
    struct sample_log log; /* of the averages that go on */
    bool drops_averages;   /* for new ones, from a later start */
    double slice_count;
    int probe_count; /* so far */
    struct history_past probe_past;
    bool newest_is_damaged;
};

/* Refuses whatever would lose or mix results. Changes nothing. For the first rank. */
bool resume_decide(const struct sim_case *sim, const struct arguments *arguments,
                   struct resume *resume, struct error *error);
/* Then for all ranks: the others help to test the checkpoints, and learn what was decided. */
bool resume_follow(struct resume *resume, struct error *error);

/* Creates the back end with the checkpoint's state, and starts the clock. NULL on failure. */
struct backend *resume_start(const struct resume *resume, const struct outputs *outputs,
                             struct error *error);
