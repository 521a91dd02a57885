/* A step of the characteristic scheme on the CPU: a thread takes a strip of columns and marches up
 * it, with a few rows in its cache. */
#include <omp.h>
#include <string.h>

#include "cpu/characteristic/rows.h"
#include "kernels/characteristic.h"

struct workspace {
    struct row primitives[3];
    struct traced_row traced;
    struct row low_state[2], east_state, top_state[2];
    struct row x_flux, z_flux[2], change;
};

struct strip {
    const struct characteristic_job *job;
    const struct characteristic_rule *rule;
    struct workspace *work;
    int64_t first; /* index of its lowest corner */
    int columns, rows;
};

HOT void flux_of_strip(const struct strip *strip, struct face_row faces) {
    find_fluxes(&strip->job->problem.gas, &strip->rule->line, faces);
}

ISA_VARIANTS(run_flux, (const struct strip *strip, struct face_row faces), flux_of_strip,
             (strip, faces))

HOT int64_t row_start(const struct strip *strip, int k) {
    return strip->first + k * strip->job->problem.layout.stride[2];
}

HOT struct row *primitives_of(const struct strip *strip, int k) {
    return &strip->work->primitives[(k + 3) % 3];
}

HOT void load_primitives(const struct strip *strip, int k) {
    const struct flow_problem *problem = &strip->job->problem;
    load_row(problem->gas, strip->job->state + row_start(strip, k) - TRACE_REACH,
             problem->layout.size, strip->columns + 2 * TRACE_REACH, primitives_of(strip, k));
}

/* Leaves the face states of row k, with one cell more at each end. */
HOT void trace_row(int dimensions, const struct strip *strip, int k) {
    const struct characteristic_job *job = strip->job;
    struct workspace *work = strip->work;
    const struct row *rows[3] = {primitives_of(strip, k - 1), primitives_of(strip, k),
                                 primitives_of(strip, k + 1)};
    int count = strip->columns + 2;
    start_traces(dimensions, rows, step_ratio(job, 0), step_ratio(job, 1), count, &work->traced);
    for (int pair = 0; pair < strip->rule->pairs; pair++)
        add_samples(strip->rule->pair[pair], strip->rule->internal_energy, count, &work->traced);
    find_face_states(job->problem.gas, &work->traced, count, work->low_state, &work->east_state,
                     &work->top_state[k & 1]);
}

HOT void change_along_x(const struct strip *strip) {
    struct workspace *work = strip->work;
    run_flux(strip, (struct face_row){&work->east_state, &work->low_state[0], 0, strip->columns + 1,
                                      &work->x_flux});
    add_inflow(0, step_ratio(strip->job, 0), &work->x_flux, &work->x_flux, strip->columns,
               &work->change);
}

/* The face below row k completes the row before. */
HOT void finish_row_below(const struct strip *strip, int k) {
    struct workspace *work = strip->work;
    struct row *south = &work->z_flux[(k - 1) & 1], *north = &work->z_flux[k & 1];
    run_flux(strip, (struct face_row){&work->top_state[(k - 1) & 1], &work->low_state[1], 1,
                                      strip->columns, north});
    if (k == 0)
        return;
    add_inflow(1, step_ratio(strip->job, 1), south, north, strip->columns, &work->change);
    store_row(strip->job, row_start(strip, k - 1), strip->columns, &work->change);
}

/* Each cell and face goes through one copy of the code, so its bits do not depend on the strip. */
HOT void advance_strip(const struct strip *strip) {
    if (strip->job->problem.dimensions == 1) {
        load_primitives(strip, 0);
        trace_row(1, strip, 0);
        change_along_x(strip);
        store_row(strip->job, strip->first, strip->columns, &strip->work->change);
        return;
    }
    for (int k = -TRACE_REACH - 1; k <= strip->rows; k++) {
        load_primitives(strip, k + 1);
        if (k >= -1)
            trace_row(2, strip, k);
        if (k >= 0)
            finish_row_below(strip, k);
        if (k >= 0 && k < strip->rows)
            change_along_x(strip);
    }
}

ISA_VARIANTS(run_strip, (const struct strip *strip), advance_strip, (strip))

/* Every march repeats two rows of its neighbours', so they are as long as the threads allow. */
static int64_t count_marches(int64_t across, int64_t rows) {
    enum { SHORTEST_MARCH = 8, LONGEST_MARCH = 128 };
    int64_t marches = (rows + LONGEST_MARCH - 1) / LONGEST_MARCH;
    while (across * marches % omp_get_max_threads() != 0 && rows / (marches + 1) >= SHORTEST_MARCH)
        marches++;
    return marches;
}

static void step(struct device *device, const struct characteristic_job *job) {
    (void)device;
    const struct layout *layout = &job->problem.layout;
    if (!job->plan->running) {
        memcpy(job->next_state, job->state, (size_t)(VARIABLES * layout->size) * sizeof(real));
        return;
    }
    enum { WORTH_THREADS = 1024 };
    const int64_t *n = layout->n;
    int64_t across = (n[0] + STRIP - 1) / STRIP, marches = count_marches(across, n[2]);
#pragma omp parallel for schedule(dynamic) if (n[0] * n[2] >= WORTH_THREADS)
    for (int64_t tile = 0; tile < across * marches; tile++) {
        int64_t i = tile % across * STRIP, march = tile / across, k = n[2] * march / marches;
        struct strip strip = {.job = job,
                              .rule = &job->rule,
                              .work = (struct workspace *)job->workspace + omp_get_thread_num(),
                              .first = cell_index(layout, i, 0, k),
                              .columns = (int)(n[0] - i < STRIP ? n[0] - i : STRIP),
                              .rows = (int)(n[2] * (march + 1) / marches - k)};
        run_strip(&strip);
    }
}

static size_t workspace_bytes(void) {
    return (size_t)omp_get_max_threads() * sizeof(struct workspace);
}

const struct characteristic_kernels ON_CPU(PER_PRECISION(characteristic)) = {step, workspace_bytes};
