/* The transpose and the sort against plain loops, on the CPU and, where there is one, the GPU. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "backend/model.h"
#include "kernels/sort.h"
#include "kernels/transpose.h"

static void *random_bytes(size_t count) {
    static uint64_t state = 1;
    unsigned char *bytes = test_malloc(count);
    for (size_t i = 0; i < count; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        bytes[i] = (unsigned char)(state >> 56);
    }
    return bytes;
}

static void *take(struct registry *pool, size_t bytes) {
    void *memory = NULL;
    array_declare(pool, (struct array){&memory, bytes, .count = 1});
    registry_allocate(pool, pool->device);
    return memory;
}

static void *upload(struct registry *pool, const void *values, size_t bytes) {
    void *memory = take(pool, bytes);
    device_copy(pool->device, memory, values, bytes, COPY_TO_DEVICE);
    return memory;
}

static void *download(struct device *device, const void *memory, size_t bytes) {
    struct error error = {0};
    void *values = test_malloc(bytes);
    device_copy(device, values, memory, bytes, COPY_TO_HOST);
    if (!device_wait(device, &error))
        fail_msg("%s", error.message);
    return values;
}

static void check_transpose(struct device *device, struct transposition job, bool in_place) {
    size_t size = job.element_bytes, bytes = (size_t)(job.rows * job.layers * job.columns) * size;
    struct registry pool = {.device = device};
    char *before = random_bytes(bytes);
    job.from = job.to = upload(&pool, before, bytes);
    if (!in_place)
        job.to = take(&pool, bytes);
    KERNELS_FOR(device->kind, transpose)->run(device, &job);
    char *after = download(device, job.to, bytes), *next = after;
    for (int64_t column = 0; column < job.columns; column++)
        for (int64_t layer = 0; layer < job.layers; layer++)
            for (int64_t row = 0; row < job.rows; row++, next += size)
                assert_memory_equal(
                    next, before + ((row * job.layers + layer) * job.columns + column) * size,
                    size);
    test_free(before);
    test_free(after);
    registry_release(&pool);
}

static void transposes_of_any_shape(void **state) {
    if (!*state) {
        skip();
        return;
    }
    static const int64_t sides[] = {1, 2, 31, 32, 33, 64, 65, 150};
    enum { SIDES = sizeof sides / sizeof *sides };
    for (size_t size = 4; size <= 8; size += 4)
        for (int64_t layers = 1; layers <= 3; layers += 2)
            for (int pair = 0; pair < SIDES * SIDES; pair++) {
                struct transposition job = {
                    NULL, NULL, sides[pair / SIDES], layers, sides[pair % SIDES], size};
                check_transpose(*state, job, false);
                if (job.rows == job.columns)
                    check_transpose(*state, job, true);
            }
}

/* The same keys in order: each one's rank is the number of smaller ones. */
static void assert_sorted_from(const int64_t *sorted, const int64_t *keys, int64_t length) {
    for (int64_t i = 0; i < length; i++) {
        int64_t rank = 0;
        for (int64_t other = 0; other < length; other++)
            rank += keys[other] < keys[i] || (keys[other] == keys[i] && other < i);
        assert_int_equal(sorted[rank], keys[i]);
    }
}

static void check_sort(struct device *device, int64_t segments, int64_t length) {
    static const int64_t special[] = {INT64_MAX, INT64_MIN, 0, -1, 1};
    int64_t count = segments * length;
    size_t bytes = (size_t)count * sizeof(int64_t), extreme_bytes = 2 * segments * sizeof(int64_t);
    int64_t *keys = random_bytes(bytes);
    for (int64_t i = 0; i < count; i += 7)
        keys[i] = special[i % 5];
    struct registry pool = {.device = device};
    struct sort job = {.segments = segments,
                       .length = length,
                       .keys = upload(&pool, keys, bytes),
                       .workspace =
                           take(&pool, KERNELS_FOR(device->kind, sort)->workspace_bytes(count)),
                       .descending = take(&pool, bytes),
                       .extremes = take(&pool, extreme_bytes)};
    int64_t *ascending =
        download(device, KERNELS_FOR(device->kind, sort)->run(device, &job), bytes);
    int64_t *descending = download(device, job.descending, bytes);
    int64_t *extremes = download(device, job.extremes, extreme_bytes);
    for (int64_t segment = 0; segment < segments; segment++) {
        int64_t first = segment * length, last = first + length - 1;
        assert_sorted_from(ascending + first, keys + first, length);
        for (int64_t rank = 0; rank < length; rank++)
            assert_int_equal(descending[first + rank], ascending[last - rank]);
        assert_int_equal(extremes[2 * segment], ascending[first]);
        assert_int_equal(extremes[2 * segment + 1], ascending[last]);
    }
    test_free(keys);
    test_free(ascending);
    test_free(descending);
    test_free(extremes);
    registry_release(&pool);
}

static void sorts_of_any_shape(void **state) {
    if (!*state) {
        skip();
        return;
    }
    static const int64_t shapes[][2] = {{1, 1},    {1, 3001}, {2, 64},  {3, 65},
                                        {9, 1000}, {256, 5},  {257, 3}, {MAX_SORT_SEGMENTS, 2}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        check_sort(*state, shapes[i][0], shapes[i][1]);
}

int main(void) {
    int failures = 0;
    for (enum device_kind kind = DEVICE_CPU; kind <= DEVICE_GPU; kind++) {
        struct error error = {0};
        struct device *device = device_open(kind, &error);
        failures += !device && kind == DEVICE_CPU;
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(transposes_of_any_shape, device),
            cmocka_unit_test_prestate(sorts_of_any_shape, device),
        };
        failures +=
            cmocka_run_group_tests_name(device ? device->name : error.message, tests, NULL, NULL);
        device_close(device);
    }
    return failures;
}
