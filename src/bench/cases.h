/* Running a case as the product does, but without its files. */
#pragma once

#include "bench/benchmark.h"
#include "monitors/list.h"

/* `settings` are as for --set, with a semicolon after each. NULL on failure. */
struct sim_case *cases_parse(const char *name, const char *text, const int64_t n[3],
                             const char *settings, struct error *error);

/* A solver benchmark's shipped case, with its settings, on a grid of this size. */
struct sim_case *cases_of_benchmark(const struct benchmark *benchmark, const int64_t n[3],
                                    struct error *error);

/* Begins a run in a zeroed `run`, which is to be closed whether or not that succeeds. */
bool cases_start(const struct sim_case *sim, struct device *device, struct monitors *run,
                 struct error *error);

/* Steps on until either stop. Here divergence is a failure. */
bool cases_advance(const struct bench *bench, struct monitors *run, double stop_time,
                   int64_t stop_step);

/* Adds the checks at a small size: an exact solution and, on a GPU, the CPU's result. */
bool cases_check(const struct bench *bench, const struct sim_case *timed,
                 struct bench_result *result);

/* The relative error that rounding may leave after a short run. */
static inline double cases_round_off(const struct sim_case *sim) {
    return sim->precision == PRECISION_DOUBLE ? 1e-11 : 1e-5;
}
