// Copying between arrays and dense memory on the GPU.
#include "cells.cuh"

#include "kernels/copy.h"

template <class Element>
static __device__ __forceinline__ void pack_cell(const pack_job *job, int64_t i, int64_t j,
                                                 int64_t k) {
    for (int array = 0; array < job->array_count; array++) {
        pack_ends ends = pack_ends_at(job, array, i, j, k);
        *reinterpret_cast<Element *>(ends.to) = *reinterpret_cast<const Element *>(ends.from);
    }
}

static void pack(struct device *device, const pack_job *job) {
    if (job->element_bytes == sizeof(uint64_t))
        for_each_cell<pack_cell<uint64_t>>(device, *job, job->box);
    else if (job->element_bytes == sizeof(uint32_t))
        for_each_cell<pack_cell<uint32_t>>(device, *job, job->box);
    else
        for_each_cell<pack_cell<uint8_t>>(device, *job, job->box);
}

static void convert(struct device *device, const convert_job *job) {
    for_each_cell<convert_cell>(device, *job, job->pack.box);
}

const copy_kernels ON_GPU(copy) = {pack, convert};
