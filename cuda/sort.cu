// The segmented sort on a GPU. CUB's own gives a long segment to a single block, which idles the
// card when segments are few. So all keys are sorted together, each labelled with its segment, and
// then by label: that sort is stable, and the speed is the same for any shape.
#include "cells.cuh"

#include <cub/device/device_radix_sort.cuh>

#include "kernels/sort.h"

using label = uint16_t;

struct labelling {
    label *labels;
    int64_t length;
};

PHYSICS void label_key(const labelling *job, int64_t index, int64_t segment, int64_t) {
    job->labels[segment * job->length + index] = (label)segment;
}

struct sorted {
    sort job;
    const int64_t *ascending;
};

PHYSICS void derive_key(const sorted *result, int64_t rank, int64_t segment, int64_t) {
    sort_derive(&result->job, result->ascending, rank, segment);
}

template <class T> static T *take(char *&workspace, int64_t count) {
    T *part = reinterpret_cast<T *>(workspace);
    workspace += sort_aligned(count * sizeof(T));
    return part;
}

// CUB tells its need only where there is a GPU, so this is a bound: a byte a key, and 1 MiB.
static size_t workspace_bytes(int64_t keys) {
    return sort_aligned(keys * sizeof(int64_t)) + 2 * sort_aligned(keys * sizeof(label)) +
           sort_aligned(keys + (1 << 20));
}

static const int64_t *run(struct device *device, const sort *job) {
    if (failed(&device->error))
        return job->keys;
    int64_t count = job->segments * job->length;
    char *rest = static_cast<char *>(job->workspace);
    char *end = rest + workspace_bytes(count);
    cub::DoubleBuffer<int64_t> keys(job->keys, take<int64_t>(rest, count));
    label *first_labels = take<label>(rest, count);
    cub::DoubleBuffer<label> labels(first_labels, take<label>(rest, count));
    size_t rest_bytes = end - rest;
    cudaStream_t stream = as_gpu(device)->stream;

    box all = {{0, 0, 0}, {job->length, job->segments, 1}};
    for_each_cell<label_key>(device, labelling{first_labels, job->length}, all);
    CUDA_CHECK(device, cub::DeviceRadixSort::SortPairs(rest, rest_bytes, keys, labels, count, 0, 64,
                                                       stream));
    int label_bits = 0;
    while (job->segments > 1 << label_bits)
        label_bits++;
    if (label_bits > 0)
        CUDA_CHECK(device, cub::DeviceRadixSort::SortPairs(rest, rest_bytes, labels, keys, count, 0,
                                                           label_bits, stream));

    if (!job->descending)
        all.count[0] = 1;
    if (job->descending || job->extremes)
        for_each_cell<derive_key>(device, sorted{*job, keys.Current()}, all);
    return keys.Current();
}

const sort_kernels ON_GPU(sort) = {run, workspace_bytes};
