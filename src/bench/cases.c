#include "bench/cases.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "bench/shipped_cases.h"
#include "case/load.h"
#include "initial/state.h"
#include "monitors/batch.h"

struct sim_case *cases_parse(const char *name, const char *text, const int64_t n[3],
                             const char *settings, struct error *error) {
    enum { MAX_SETTINGS = 32 };
    char list[2048] = "";
    size_t length = 0;
    for (int axis = 0; axis < 3; axis++)
        if (n[axis] > 1)
            length += (size_t)snprintf(list + length, sizeof list - length, "grid.n%c=%" PRId64 ";",
                                       'x' + axis, n[axis]);
    snprintf(list + length, sizeof list - length, "%soutput.precision=double;", settings);

    const char *overrides[MAX_SETTINGS];
    int count = 0;
    for (char *setting = list, *end; (end = strchr(setting, ';')); setting = end + 1) {
        assert(count < MAX_SETTINGS);
        *end = '\0';
        overrides[count++] = setting;
    }
    return case_parse(name, text, overrides, count, error);
}

struct sim_case *cases_of_benchmark(const struct benchmark *benchmark, const int64_t n[3],
                                    struct error *error) {
    for (const struct shipped_case *file = SHIPPED_CASES; file->path; file++)
        if (strcmp(file->path, benchmark->path) == 0)
            return cases_parse(file->path, file->text, n, benchmark->settings, error);
    error_record(error, EXIT_BAD_INPUT, "benchmark %s needs %s, which was missing from this build",
                 benchmark->name, benchmark->path);
    return NULL;
}

bool cases_start(const struct sim_case *sim, struct device *device, struct monitors *run,
                 struct error *error) {
    return monitors_declare(run, sim, device->kind, false, error) &&
           model_allocate(run->model, device, error) &&
           initial_state_load(run->model, NULL, &(struct step_limit){0}, error) &&
           monitors_start(run, NULL, error);
}

bool cases_advance(const struct bench *bench, struct monitors *run, double stop_time,
                   int64_t stop_step) {
    const struct clock *clock = &run->model->host_clock;
    do {
        if (!batch_advance(run, (struct stop){stop_time, INFINITY, stop_step}, bench->error))
            return false;
    } while (!clock_has_stopped(clock));
    return clock->bad_cell == NO_BAD_CELL ||
           FAIL(bench->error, EXIT_DIVERGED, "benchmark %s diverged at step %" PRId64,
                bench->benchmark->name, clock->now.step);
}
