/* The benchmarks that move arrays: the copy, the transposes and the sort. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/arrays.h"
#include "bench/measure.h"
#include "kernels/sort.h"
#include "kernels/transpose.h"
#include "physics/splitmix.h"

enum { PIECE = 1 << 21 }; /* values that the host holds at a time */

/* What an array should hold at an index. */
typedef int64_t pattern(int64_t index, const void *context);

/* Different for each index, and spread over all 64 bits. */
static int64_t scrambled(int64_t index, const void *context) {
    (void)context;
    return (int64_t)splitmix_at(0, (uint64_t)index);
}

/* The memory of one benchmark. */
struct arrays {
    struct registry memory;
    int64_t count;
    int64_t *input, *output; /* on the device; the input is scrambled */
    int64_t *piece;          /* on the host */
};

static int64_t piece_size(int64_t first, int64_t count) {
    return count - first < PIECE ? count - first : PIECE;
}

/* False if the benchmark is skipped or has failed. */
static bool open_arrays(const struct bench *bench, size_t more_bytes, struct arrays *arrays,
                        struct bench_result *result) {
    int64_t count = bench->size.n[0] * bench->size.n[1];
    *arrays = (struct arrays){.count = count};
    result->bytes = 2 * (double)count * sizeof(int64_t);
    if (!measure_fits(bench, (size_t)result->bytes + more_bytes, result))
        return false;
    DECLARE_ARRAY(&arrays->memory, arrays->input, .count = count);
    DECLARE_ARRAY(&arrays->memory, arrays->output, .count = count);
    DECLARE_ARRAY(&arrays->memory, arrays->piece, .count = PIECE, .place = ON_HOST);
    registry_allocate(&arrays->memory, bench->device);
    for (int64_t first = 0; device_wait(bench->device, bench->error) && first < count;
         first += PIECE) {
        int64_t size = piece_size(first, count);
#pragma omp parallel for schedule(static)
        for (int64_t i = 0; i < size; i++)
            arrays->piece[i] = scrambled(first + i, NULL);
        device_copy(bench->device, arrays->input + first, arrays->piece,
                    (size_t)size * sizeof(int64_t), COPY_TO_DEVICE);
    }
    return !failed(bench->error);
}

static bool close_arrays(const struct bench *bench, struct arrays *arrays) {
    registry_release(&arrays->memory);
    return device_wait(bench->device, bench->error) && !failed(bench->error);
}

static double count_wrong(const struct bench *bench, const struct arrays *arrays,
                          const int64_t *values, int64_t count, pattern *expected,
                          const void *context) {
    int64_t wrong = 0;
    for (int64_t first = 0; first < count; first += PIECE) {
        int64_t size = piece_size(first, count);
        device_copy(bench->device, arrays->piece, values + first, (size_t)size * sizeof(int64_t),
                    COPY_TO_HOST);
        device_wait(bench->device, bench->error);
#pragma omp parallel for schedule(static) reduction(+ : wrong)
        for (int64_t i = 0; i < size; i++)
            wrong += arrays->piece[i] != expected(first + i, context);
    }
    return (double)wrong;
}

/* ---- Copy ---- */

static void enqueue_copy(const struct bench *bench, void *context) {
    const struct arrays *arrays = context;
    device_copy(bench->device, arrays->output, arrays->input,
                (size_t)arrays->count * sizeof(int64_t), COPY_ON_DEVICE);
}

bool bench_copy(const struct bench *bench, struct bench_result *result) {
    struct arrays arrays;
    if (open_arrays(bench, 0, &arrays, result)) {
        result->seconds = measure_calls(bench, enqueue_copy, &arrays);
        bench_add_check(result, "the source",
                        count_wrong(bench, &arrays, arrays.output, arrays.count, scrambled, NULL),
                        0);
    }
    snprintf(result->work, sizeof result->work, "%.3g MB", result->bytes / 2 * 1e-6);
    return close_arrays(bench, &arrays);
}

/* ---- Transposes ---- */

static int64_t turned(int64_t index, const void *context) {
    const struct transposition *job = context;
    return scrambled(index % job->rows * job->columns + index / job->rows, NULL);
}

static void enqueue_transpose(const struct bench *bench, void *job) {
    KERNELS_FOR(bench->device->kind, transpose)->run(bench->device, job);
}

static bool run_transpose(const struct bench *bench, bool in_place, struct bench_result *result) {
    const int64_t *n = bench->size.n;
    snprintf(result->work, sizeof result->work, "%" PRId64 "x%" PRId64 " double", n[0], n[1]);
    struct arrays arrays;
    if (open_arrays(bench, 0, &arrays, result)) {
        struct transposition job = {
            in_place ? arrays.input : arrays.output, arrays.input, n[0], 1, n[1], sizeof(double)};
        KERNELS_FOR(bench->device->kind, transpose)->run(bench->device, &job);
        bench_add_check(result, "a plain loop",
                        count_wrong(bench, &arrays, job.to, arrays.count, turned, &job), 0);
        result->seconds = measure_calls(bench, enqueue_transpose, &job);
    }
    return close_arrays(bench, &arrays);
}

bool bench_transpose(const struct bench *bench, struct bench_result *result) {
    return run_transpose(bench, false, result);
}

bool bench_transpose_in_place(const struct bench *bench, struct bench_result *result) {
    return run_transpose(bench, true, result);
}

/* ---- Sort ---- */

struct sorting {
    struct arrays arrays;
    struct sort job;
    const int64_t *ascending;
    int64_t *reference; /* on the host, ascending */
};

static void enqueue_sort(const struct bench *bench, void *context) {
    struct sorting *sorting = context;
    enqueue_copy(bench, &sorting->arrays); /* the sort uses its keys up */
    sorting->ascending = KERNELS_FOR(bench->device->kind, sort)->run(bench->device, &sorting->job);
}

static int compare_keys(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static int64_t ascending_key(int64_t index, const void *context) {
    return ((const struct sorting *)context)->reference[index];
}

static int64_t descending_key(int64_t index, const void *context) {
    int64_t length = ((const struct sorting *)context)->job.length;
    return ascending_key((index / length + 1) * length - 1 - index % length, context);
}

static int64_t extreme_key(int64_t index, const void *context) {
    int64_t first = index / 2 * ((const struct sorting *)context)->job.length;
    return index % 2 == 0 ? ascending_key(first, context) : descending_key(first, context);
}

static void check_sort(const struct bench *bench, struct sorting *sorting,
                       struct bench_result *result) {
    const struct arrays *arrays = &sorting->arrays;
    const struct sort *job = &sorting->job;
    sorting->reference = allocate_zeroed((size_t)arrays->count, sizeof(int64_t), bench->error);
    if (!sorting->reference)
        return;
#pragma omp parallel for schedule(static)
    for (int64_t first = 0; first < arrays->count; first += job->length) {
        for (int64_t i = first; i < first + job->length; i++)
            sorting->reference[i] = scrambled(i, NULL);
        qsort(sorting->reference + first, (size_t)job->length, sizeof(int64_t), compare_keys);
    }
    double wrong =
        count_wrong(bench, arrays, sorting->ascending, arrays->count, ascending_key, sorting) +
        count_wrong(bench, arrays, job->descending, arrays->count, descending_key, sorting) +
        count_wrong(bench, arrays, job->extremes, 2 * job->segments, extreme_key, sorting);
    bench_add_check(result, "qsort", wrong, 0);
    free(sorting->reference);
}

bool bench_sort(const struct bench *bench, struct bench_result *result) {
    int64_t segments = bench->size.n[0], length = bench->size.n[1], count = segments * length;
    snprintf(result->work, sizeof result->work, "%" PRId64 "x%" PRId64 " int64, both orders",
             segments, length);
    size_t workspace = KERNELS_FOR(bench->device->kind, sort)->workspace_bytes(count);
    size_t array_bytes = (size_t)count * sizeof(int64_t);
    struct sorting sorting = {0};
    if (open_arrays(bench, workspace + 2 * array_bytes, &sorting.arrays, result)) {
        struct registry *memory = &sorting.arrays.memory;
        sorting.job = (struct sort){segments, length, .keys = sorting.arrays.output};
        array_declare(memory, (struct array){&sorting.job.workspace, workspace, .count = 1});
        DECLARE_ARRAY(memory, sorting.job.descending, .count = count);
        DECLARE_ARRAY(memory, sorting.job.extremes, .count = 2 * segments);
        registry_allocate(memory, bench->device);
        result->bytes = 3 * (double)array_bytes;
        if (device_wait(bench->device, bench->error))
            result->seconds = measure_calls(bench, enqueue_sort, &sorting);
        if (!failed(bench->error))
            check_sort(bench, &sorting, result);
    }
    return close_arrays(bench, &sorting.arrays);
}
