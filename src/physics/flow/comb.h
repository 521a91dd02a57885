/* Sums over the averaged axes of a box, in a fixed order, and their way into a ledger. All is along
 * x, y, z. A thread is a tooth of a comb: along each axis it takes every so many cells, so that
 * neighbouring threads read neighbouring cells. The teeth are then folded, one axis at a time. */
#pragma once

#include "physics/flow/sites.h"
#include "physics/flow/stage.h"
#include "physics/ledger.h"

enum { MOST_COMBED_SUMS = 24, NO_SUM = -1 };

struct comb {
    const bool *is_due; /* no kernel of a sample touches the scratch memory otherwise */
    int64_t cells[3];
    int64_t teeth[3]; /* as many as cells along an axis that is kept */
    double *parts;    /* (sum, z, y, x) */
};

/* Runs the statement that follows for each `cell` of the tooth (i, j, k). */
#define FOR_CELLS_OF_TOOTH(comb)                                                                   \
    for (int64_t cell[3] = {i, j, k}; cell[2] < (comb)->cells[2]; cell[2] += (comb)->teeth[2])     \
        for (cell[1] = j; cell[1] < (comb)->cells[1]; cell[1] += (comb)->teeth[1])                 \
            for (cell[0] = i; cell[0] < (comb)->cells[0]; cell[0] += (comb)->teeth[0])

PHYSICS double *comb_part(const struct comb *comb, int64_t sum, int64_t i, int64_t j, int64_t k) {
    return comb->parts + i + comb->teeth[0] * (j + comb->teeth[1] * (k + comb->teeth[2] * sum));
}

PHYSICS void store_tooth(const struct comb *comb, const double *sums, int count, int64_t i,
                         int64_t j, int64_t k) {
    UNROLL
    for (int sum = 0; sum < MOST_COMBED_SUMS; sum++)
        if (sum < count)
            *comb_part(comb, sum, i, j, k) = sums[sum];
}

/* Its box has the teeth that are left, and along z it has them once for each sum. */
struct fold_job {
    struct comb comb;
    int64_t layers;        /* of teeth that are left along z */
    int64_t count, stride; /* of the teeth that the first takes in */

    /* At last each tooth that is left goes to a sample's sums. */
    double *sums;
    int64_t place[MOST_COMBED_SUMS]; /* of each sum, or NO_SUM */
    int64_t first[3], sum_stride[3];
    int wave_axis; /* along which teeth are coefficients, and go to their mode; or -1 */
};

PHYSICS void fold_teeth(const struct fold_job *job, int64_t i, int64_t j, int64_t k) {
    if (!*job->comb.is_due)
        return;
    double *part = comb_part(&job->comb, k / job->layers, i, j, k % job->layers), sum = 0;
    for (int64_t tooth = 0; tooth < job->count; tooth++)
        sum += part[tooth * job->stride];
    *part = sum;
}

/* A cosine's thread takes the sine too, so that no two add to one sum. */
PHYSICS void collect_teeth(const struct fold_job *job, int64_t i, int64_t j, int64_t k) {
    const int64_t tooth[3] = {i, j, k % job->layers};
    int64_t place = job->place[k / job->layers];
    if (!*job->comb.is_due || place == NO_SUM)
        return;
    const double *part = comb_part(&job->comb, k / job->layers, i, j, tooth[2]);
    double sum = *part;
    UNROLL
    for (int a = 0; a < 3; a++) {
        int64_t at = job->first[a] + tooth[a];
        if (a == job->wave_axis && at % 2 == 0 && tooth[a] > 0)
            return;
        if (a == job->wave_axis && at % 2 == 1 && tooth[a] + 1 < job->comb.teeth[a])
            sum += *(part + (comb_part(&job->comb, 0, a == 0, a == 1, a == 2) - job->comb.parts));
        place += (a == job->wave_axis ? mode_of(at) : at) * job->sum_stride[a];
    }
    job->sums[place] += sum;
}

/* To a term, a sample that is due looks like a step of length 1 that is running. */
struct gate {
    struct step_plan plan;
    struct clock clock;
};

struct gate_job {
    struct sample_job sample; /* only its clock, step and start */
    struct gate *gate;
    struct body_force force;
};

/* First of all. */
PHYSICS void open_gate(const struct gate_job *job) {
    job->gate->plan.running = sample_is_averaged(&job->sample);
    job->gate->plan.dt = 1;
    job->gate->plan.force = job->force;
    job->gate->clock = *job->sample.clock;
    job->gate->clock.full_dt = clock_full_dt(job->sample.clock);
}

struct clear_job {
    const bool *is_due;
    double *sums;
};

PHYSICS void clear_value(const struct clear_job *job, int64_t i, int64_t j, int64_t k) {
    (void)j, (void)k;
    if (*job->is_due)
        job->sums[i] = 0;
}

struct entry_job {
    const bool *is_due;
    const struct clock *clock;
    struct ledger ledger;
    double *sums; /* of this sample: (site, sum) */
};

PHYSICS void enter_sum(const struct entry_job *job, int64_t sum, int64_t site, int64_t k) {
    (void)k;
    const struct ledger_shape *shape = &job->ledger.shape;
    if (*job->is_due)
        add_to_batches(ledger_batches(&job->ledger, site) + sum, shape->sums, shape->batches,
                       (int64_t)job->ledger.log->samples, job->sums[site * shape->sums + sum]);
}

/* Last of all. */
PHYSICS void count_entry(const struct entry_job *job) {
    struct ledger_log *log = job->ledger.log;
    if (!*job->is_due)
        return;
    log->end_time = job->clock->now.time;
    if (log->samples++ == 0)
        log->start_time = log->end_time;
}
