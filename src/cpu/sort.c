/* The segmented sort on a CPU: a radix sort from the lowest byte up, a segment to a thread. */
#include "kernels/sort.h"

#include "cpu/cells.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW_KEYS = 64 };

static void insertion_sort(int64_t *keys, int64_t length) {
    for (int64_t next = 1; next < length; next++) {
        int64_t key = keys[next], place = next;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

/* With the sign turned round, negative keys come first. */
static unsigned digit_of(int64_t key, int shift) {
    return (((uint64_t)key ^ UINT64_C(1) << 63) >> shift) % DIGITS;
}

static void sort_by_digit(int64_t *to, const int64_t *from, int64_t length, int shift) {
    int64_t places[DIGITS + 1] = {0};
    for (int64_t i = 0; i < length; i++)
        places[digit_of(from[i], shift) + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        places[digit] += places[digit - 1];
    for (int64_t i = 0; i < length; i++)
        to[places[digit_of(from[i], shift)]++] = from[i];
}

static void radix_sort(int64_t *keys, int64_t *spare, int64_t length) {
    for (int shift = 0; shift < 64; shift += 2 * DIGIT_BITS) {
        sort_by_digit(spare, keys, length, shift);
        sort_by_digit(keys, spare, length, shift + DIGIT_BITS);
    }
}

static const int64_t *run(struct device *device, const struct sort *job) {
    (void)device;
#pragma omp parallel for schedule(static) if (job->segments * job->length >= PARALLEL_CELLS)
    for (int64_t segment = 0; segment < job->segments; segment++) {
        int64_t first = segment * job->length;
        if (job->length <= FEW_KEYS)
            insertion_sort(job->keys + first, job->length);
        else
            radix_sort(job->keys + first, (int64_t *)job->workspace + first, job->length);
        for (int64_t rank = 0; rank < (job->descending ? job->length : 1); rank++)
            sort_derive(job, job->keys, rank, segment);
    }
    return job->keys;
}

static size_t workspace_bytes(int64_t keys) {
    return sort_aligned((size_t)keys * sizeof(int64_t));
}

const struct sort_kernels ON_CPU(sort) = {run, workspace_bytes};
