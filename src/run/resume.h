/* Deciding where a run begins, from what its directory holds. */
#pragma once

#include "monitors/list.h"

enum beginning { BEGIN_AFRESH, BEGIN_AT_CHECKPOINT, BEGIN_NOTHING_TO_DO };

struct resume {
    enum beginning beginning;
    struct past past; /* whose case is to be freed */
    bool newest_is_damaged;
};

/* Refuses whatever would lose or mix results. Changes nothing. For the first rank. */
bool resume_decide(const struct sim_case *sim, bool may_resume, bool may_overwrite,
                   struct resume *resume, struct error *error);
/* Then for all ranks: the others help to test the checkpoints, and learn what was decided. */
bool resume_follow(struct resume *resume, struct error *error);
