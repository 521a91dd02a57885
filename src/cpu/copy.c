/* Copying between arrays and dense memory on the CPU. */
#include <string.h>

#include "cpu/cells.h"
#include "kernels/copy.h"

static void pack(struct device *device, const struct pack_job *job) {
    (void)device;
    const struct box *box = &job->box;
#pragma omp parallel for collapse(3) schedule(static) if (box_cells(box) >= PARALLEL_CELLS)
    for (int array = 0; array < job->array_count; array++)
        for (int64_t k = box->start[2]; k < box->start[2] + box->count[2]; k++)
            for (int64_t j = box->start[1]; j < box->start[1] + box->count[1]; j++) {
                struct pack_ends row = pack_ends_at(job, array, box->start[0], j, k);
                memcpy(row.to, row.from, (size_t)box->count[0] * job->element_bytes);
            }
}

static void convert(struct device *device, const struct convert_job *job) {
    (void)device;
    FOR_EACH_CELL (&job->pack.box)
        convert_cell(job, i, j, k);
}

const struct copy_kernels ON_CPU(copy) = {pack, convert};
