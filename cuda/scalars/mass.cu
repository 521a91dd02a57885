// The mass that a step moves through each face, on the GPU.
#include "real.cuh"

#include "cells.cuh"
#include "kernels/scalars.h"
#include "physics/block_ends.h"
#include "scalars/columns.cuh"

DEFINE_KERNELS(MASS_KERNELS)

namespace {

// `central` and `mixed` are the stages' weighed sums of these fluxes.
__device__ __forceinline__ void keep_face(const record_job &job, int normal, const int64_t cell[3],
                                          int away, real central, real mixed) {
    const flow_problem *problem = &job.stage.problem;
    const int64_t index = cell_index(&problem->layout, cell[0], cell[1], cell[2]);
    const int64_t face = index + away * problem->layout.stride[normal];
    const sweep along = sweep_over(problem, job.stages.state[0], normal);
    const bool is_open =
        is_plain_cell(job.grid.marks, index) && !reaches_wall(&along, cell[normal] + away, 1);
    const real sum = (is_upwind_face(&job.stage, normal, face) ? 0 : central) + mixed;
    real *to = &job.record.through[normal][face];
    *to = kept_part(&job.record, to) +
          mass_per_flux(&job.stage, &job.grid, normal, cell) * (is_open ? sum : 0);
}

__device__ __forceinline__ real mixed_sum(const record_job &job, int normal, spot face) {
    real sum = 0;
#pragma unroll 1
    for (int s = 0; job.stage.problem.mixing > 0 && s < job.stages.count; s++) {
        const sweep cells = sweep_over(&job.stage.problem, job.stages.state[s], normal);
        sum += job.stages.weight[s] * mixed_mass_flux(&job.stage.problem, &cells, face);
    }
    return sum;
}

// The high faces. It leaves out the upwind flux, which few faces have, and which would cost the
// others their occupancy. A thread keeps each stage's line of cells along its march.
template <int PAIRS, bool IS_VOLUME>
__global__ void __launch_bounds__(COLUMN_THREADS, PAIRS == 2 ? 2 : 1)
    central_kernel(const __grid_constant__ record_job job,
                   const __grid_constant__ Columns columns) {
    const flow_problem *problem = &job.stage.problem;
    follow_last_kernel();
    const Column column = own_column(problem->layout, columns);
    if (!is_recorded(&job.stage, &job.record) || !column.exists)
        return;
    const bool marches = is_active(problem->dimensions, 2);
    const int64_t stride = marches ? problem->layout.stride[2] : 0;
    primitive lines[MOST_PENDING][2 * PAIRS] = {};
#pragma unroll 1
    for (int k = 1 - 2 * PAIRS; k < column.count; k++) {
        const int64_t cell[3] = {column.i, column.row, column.first + k};
        const int64_t index = column.index + k * stride;
        real central[3] = {0, 0, 0};
        UNROLL
        for (real *kept : job.record.through)
            if (k >= 0 && kept && job.record.keep != 0)
                prefetch_to_l2(kept + index);
        UNROLL
        for (int s = 0; s < MOST_PENDING; s++) {
            if (s >= job.stages.count)
                break;
            const sweep up = sweep_over(problem, job.stages.state[s], 2);
            if (k + 1 < column.count) {
                prefetch_to_l2(up.state[MASS] + index + (PAIRS + 1) * stride);
                prefetch_to_l2(up.state[MOMENTUM] + index + (PAIRS + 1) * stride);
            }
            UNROLL
            for (int a = 1; a < 2 + IS_VOLUME; a++)
                if (k >= -1 && k + 1 < column.count)
                    prefetch_to_l2(up.state[MOMENTUM + a] + index + stride);
            slide(lines[s], sweep_primitive(&problem->gas, &up, index + PAIRS * stride));
            if (k < 0)
                continue;
            central[2] += job.stages.weight[s] * central_mass_flux_of(problem, lines[s], PAIRS);
            UNROLL
            for (int normal = 0; normal < 1 + IS_VOLUME; normal++) {
                const sweep cells = sweep_over(problem, job.stages.state[s], normal);
                const spot face = spot_at(problem, normal, cell[0], cell[1], cell[2]);
                central[normal] +=
                    job.stages.weight[s] * central_mass_flux(problem, &cells, face, PAIRS);
            }
        }
        UNROLL
        for (int normal = 0; normal < 3; normal++)
            if (k >= 0 && (normal == 0 || (normal == 1 ? IS_VOLUME : marches)))
                keep_face(
                    job, normal, cell, 0, central[normal],
                    mixed_sum(job, normal, spot_at(problem, normal, cell[0], cell[1], cell[2])));
    }
}

struct LowEndJob {
    record_job all;
    unsigned ends;
};

template <int PAIRS>
__device__ __forceinline__ void record_low_end(const LowEndJob *ends, int64_t i, int64_t j,
                                               int64_t end) {
    const record_job &job = ends->all;
    const flow_problem *problem = &job.stage.problem;
    int64_t cell[3];
    if (!is_recorded(&job.stage, &job.record) ||
        !find_end_cell(&problem->layout, ends->ends, i, j, end, cell))
        return;
    UNROLL
    for (int normal = 0; normal < 3; normal++) {
        if (end != 2 * normal)
            continue;
        const sweep along = sweep_over(problem, job.stages.state[0], normal);
        const spot face =
            spot_beside(&along, spot_at(problem, normal, cell[0], cell[1], cell[2]), -1);
        real central = 0;
#pragma unroll 1
        for (int s = 0; s < job.stages.count; s++) {
            const sweep cells = sweep_over(problem, job.stages.state[s], normal);
            central += job.stages.weight[s] * central_mass_flux(problem, &cells, face, PAIRS);
        }
        keep_face(job, normal, cell, -1, central, mixed_sum(job, normal, face));
    }
}

template <int PAIRS> void record_central(struct device *device, const record_job &job) {
    launch_columns(device,
                   job.grid.dimensions == 3 ? central_kernel<PAIRS, true>
                                            : central_kernel<PAIRS, false>,
                   job, {2, 0, 1});
    unsigned ends = 0;
    for (int axis = 0; axis < 3; axis++)
        ends |= (unsigned)(is_active(job.grid.dimensions, axis) && job.grid.has_end[axis][0])
                << 2 * axis;
    for_each_cell<record_low_end<PAIRS>>(device, LowEndJob{job, ends},
                                         box_of_ends(&job.grid.layout, ends));
}

template <reconstruction KIND>
__device__ __forceinline__ void record_upwind(const record_job *job, int64_t i, int64_t j,
                                              int64_t k) {
    const flow_problem *problem = &job->stage.problem;
    const int64_t cell[3] = {i, j, k}, index = cell_index(&problem->layout, i, j, k);
    if (!is_recorded(&job->stage, &job->record) || !is_plain_cell(job->grid.marks, index))
        return;
#pragma unroll 1
    for (int normal = 0; normal < 3; normal++) {
        const int64_t position = normal == 0 ? i : normal == 1 ? j : k;
        const int64_t stride = problem->layout.stride[normal];
        int away = job->grid.has_end[normal][0] && position == 0 ? -1 : 0;
#pragma unroll 1
        for (; is_active(problem->dimensions, normal) && away <= 0; away++) {
            if (!is_upwind_face(&job->stage, normal, index + away * stride))
                continue;
            real sum = 0;
#pragma unroll 1
            for (int s = 0; s < job->stages.count; s++) {
                const sweep cells = sweep_over(problem, job->stages.state[s], normal);
                const spot face = spot_beside(&cells, spot_at(problem, normal, i, j, k), away);
                if (!reaches_wall(&cells, face.position[0], 1))
                    sum += job->stages.weight[s] *
                           lone_upwind_flux(&job->stage, &cells, KIND, face).of[MASS];
            }
            job->record.through[normal][index + away * stride] +=
                mass_per_flux(&job->stage, &job->grid, normal, cell) * sum;
        }
    }
}

void record_scheme(struct device *device, const record_job *job) {
    const flow_problem &problem = job->stage.problem;
    const box cells = interior_of(&problem.layout);
    (problem.stencil.pairs == 2   ? record_central<2>
     : problem.stencil.pairs == 3 ? record_central<3>
                                  : record_central<4>)(device, *job);
    if (problem.flux == FLUX_CENTRAL)
        return;
    if (problem.reconstruction == RECONSTRUCTION_WENO)
        for_each_cell<record_upwind<RECONSTRUCTION_WENO>>(device, *job, cells);
    else
        for_each_cell<record_upwind<RECONSTRUCTION_KOREN>>(device, *job, cells);
}

struct DampingJob {
    gravity_record_job all;
    int normal;
};

template <int PAIRS, bool IS_WEIGHED>
__device__ __forceinline__ void record_damping(const DampingJob *job, int64_t i, int64_t j,
                                               int64_t k) {
    const gravity_job *gravity = &job->all.gravity;
    const flow_problem *problem = &gravity->stage.problem;
    const int64_t cell[3] = {i, j, k}, index = cell_index(&problem->layout, i, j, k);
    const int normal = job->normal;
    if (!is_recorded(&gravity->stage, &job->all.record))
        return;
    column_shape shape = column_shape_at(gravity, normal,
                                         normal == 0   ? i
                                         : normal == 1 ? j
                                                       : k,
                                         PAIRS);
    shape.is_damped[0] = 0;
    const conserved rate =
        gravity_rate(&problem->gas, &gravity->sweeps[normal], &shape, index, PAIRS, IS_WEIGHED);
    record_damping_rate(&job->all, normal, cell, rate.of[MASS]);
}

template <int PAIRS> void record_along_axes(struct device *device, const gravity_record_job &job) {
    const box cells = interior_of(&job.grid.layout);
    for (int normal = 0; normal < 3; normal++)
        if (has_weight(&job.gravity.force, normal))
            for_each_cell<record_damping<PAIRS, true>>(device, DampingJob{job, normal}, cells);
        else if (is_active(job.grid.dimensions, normal))
            for_each_cell<record_damping<PAIRS, false>>(device, DampingJob{job, normal}, cells);
}

void record_gravity(struct device *device, const gravity_record_job *job) {
    const int pairs = job->gravity.stage.problem.stencil.pairs;
    (pairs == 2   ? record_along_axes<2>
     : pairs == 3 ? record_along_axes<3>
                  : record_along_axes<4>)(device, *job);
}

} // namespace

const mass_kernels ON_GPU(PER_PRECISION(mass)) = {
    KERNEL_ENTRIES(MASS_KERNELS).record_scheme = record_scheme, .record_gravity = record_gravity};
