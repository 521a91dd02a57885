// The scalars' transport and diffusion on the GPU. A thread takes one scalar.
#include "real.cuh"

#include "cells.cuh"
#include "kernels/scalars.h"
#include "scalars/columns.cuh"

DEFINE_KERNELS(SCALAR_KERNELS)

namespace {

__device__ __forceinline__ void begin_cell(const scalar_begin_job *job, int64_t i, int64_t j,
                                           int64_t k) {
    const int64_t cell[3] = {i, j, k}, index = cell_index(&job->grid.layout, i, j, k);
    if (!is_gate_open(job->gate))
        return;
    job->mass[index] = first_mass(job, job->grid.dimensions, cell, index);
    for (int scalar = 0; job->copy && scalar < job->grid.count; scalar++)
        job->copy[scalar * job->grid.layout.size + index] =
            job->values[scalar * job->grid.layout.size + index];
}

void begin(struct device *device, const scalar_begin_job *job) {
    for_each_cell<begin_cell>(device, *job, interior_of(&job->grid.layout));
}

// What a sweep reads about the high face of a cell, which has these places in the lines.
struct Stencil {
    enum { OWN_VALUE = SCALAR_GHOSTS - 1, OWN = 1 };
    real values[2 * SCALAR_GHOSTS], through[3], mass[3];
    cell_mark marks[4];
};

template <int OWN, class T, int COUNT>
__device__ __forceinline__ void load_window(T (&window)[COUNT], const T *own, int64_t stride) {
    UNROLL
    for (int c = 0; c < COUNT; c++)
        window[c] = own[(c - OWN) * stride];
}

template <bool HAS_BODIES>
__device__ __forceinline__ Stencil stencil_at(const scalar_sweep_job &job, const real *values,
                                              int64_t index, int64_t stride) {
    Stencil near = {};
    load_window<Stencil::OWN_VALUE>(near.values, values + index, stride);
    load_window<Stencil::OWN>(near.through, job.through + index, stride);
    load_window<Stencil::OWN>(near.mass, job.mass + index, stride);
    if (HAS_BODIES)
        load_window<Stencil::OWN>(near.marks, job.grid.marks + index, stride);
    return near;
}

struct Passage {
    real moved, carried;
};

template <bool HAS_BODIES>
__device__ __forceinline__ Passage passage_of(const Stencil &near, int axis, scalar_range range) {
    const crossing face = crossing_at(near.mass, near.through, Stencil::OWN, 1);
    return {face.mass,
            crossing_value(near.values + Stencil::OWN_VALUE,
                           HAS_BODIES ? near.marks + Stencil::OWN : nullptr, axis, 1, face, range)};
}

__device__ __forceinline__ void keep_owed(const scalar_sweep_job &job, int64_t index,
                                          const Stencil &near, Passage high) {
    const real owed = near.through[Stencil::OWN] - high.moved;
    job.owed[index] = owed;
    if (owed != 0)
        *job.owes = 1;
}

__device__ __forceinline__ void keep_cell(const scalar_sweep_job &job, int scalar, int64_t index,
                                          const Stencil &near, Passage low, Passage high,
                                          scalar_range range) {
    const real moved[2] = {low.moved, high.moved}, carried[2] = {low.carried, high.carried};
    const real mass = swept_mass(near.mass[Stencil::OWN], moved);
    job.next_values[scalar * job.grid.layout.size + index] =
        swept_value(near.values + Stencil::OWN_VALUE, 1, moved, carried, reciprocal(mass), range);
    if (scalar == 0)
        job.next_mass[index] = mass;
}

// A lane takes its cell's high face, and gets the low one from the lane before. So the first lane
// has only a face, and those past the row's end stand on its last cell.
template <bool HAS_BODIES>
__global__ void __launch_bounds__(COLUMN_THREADS, 3)
    row_sweep_kernel(const __grid_constant__ scalar_sweep_job job,
                     const __grid_constant__ Columns columns) {
    follow_last_kernel();
    const layout &cells = job.grid.layout;
    const Column column = own_column(cells, columns);
    if (!is_gate_open(job.gate) || !__any_sync(~0u, column.exists))
        return;
    const real *values = job.values + column.copy * cells.size;
    const scalar_range range = job.ranges[column.copy];
    const bool has_cell = column.exists && threadIdx.x % WARP > 0;
    const bool keeps_owed = column.copy == 0 && (has_cell || column.i < 0);
    int64_t index = column.index - max(column.i - (cells.n[0] - 1), (int64_t)0);
#pragma unroll 1
    for (int k = 0; k < column.count; k++, index += cells.stride[2]) {
        const Stencil near = stencil_at<HAS_BODIES>(job, values, index, 1);
        if (k + 1 < column.count)
            for (const real *array : {values, job.through, job.mass})
                prefetch_to_l2(array + index + cells.stride[2]);
        const Passage high = passage_of<HAS_BODIES>(near, 0, range);
        const Passage low = {__shfl_up_sync(~0u, high.moved, 1),
                             __shfl_up_sync(~0u, high.carried, 1)};
        if (keeps_owed)
            keep_owed(job, index, near, high);
        if (has_cell)
            keep_cell(job, column.copy, index, near, low, high, range);
    }
}

// Along the march, which begins with the face below its first cell.
template <bool HAS_BODIES>
__global__ void __launch_bounds__(COLUMN_THREADS, 3)
    column_sweep_kernel(const __grid_constant__ scalar_sweep_job job,
                        const __grid_constant__ Columns columns) {
    follow_last_kernel();
    const Column column = own_column(job.grid.layout, columns);
    if (!is_gate_open(job.gate) || !column.exists)
        return;
    const real *values = job.values + column.copy * job.grid.layout.size;
    const scalar_range range = job.ranges[column.copy];
    const int64_t stride = job.grid.layout.stride[job.axis];
    int64_t index = column.index - stride;
    Stencil near = stencil_at<HAS_BODIES>(job, values, index, stride);
    Passage low = {};
#pragma unroll 1
    for (int k = -1; k < column.count; k++, index += stride) {
        // Asked for a turn ahead. Only its last values are used, and so loaded.
        const Stencil next = stencil_at<HAS_BODIES>(
            job, values, k + 1 < column.count ? index + stride : index, stride);
        const Passage high = passage_of<HAS_BODIES>(near, job.axis, range);
        if (column.copy == 0 && (k >= 0 || column.first == 0))
            keep_owed(job, index, near, high);
        if (k >= 0)
            keep_cell(job, column.copy, index, near, low, high, range);
        low = high;
        slide(near.values, next.values[2 * SCALAR_GHOSTS - 1]);
        slide(near.through, next.through[2]);
        slide(near.mass, next.mass[2]);
        slide(near.marks, next.marks[3]);
    }
}

void sweep_cells(struct device *device, const scalar_sweep_job *job) {
    const unsigned scalars = (unsigned)job->grid.count;
    if (job->axis == 0)
        launch_columns(device, job->grid.marks ? row_sweep_kernel<true> : row_sweep_kernel<false>,
                       *job, {2, 1, scalars});
    else
        launch_columns(device,
                       job->grid.marks ? column_sweep_kernel<true> : column_sweep_kernel<false>,
                       *job, {job->axis, 0, scalars});
}

__device__ __forceinline__ void store_viscosity(const diffusion_job *job, int64_t i, int64_t j,
                                                int64_t k) {
    const int64_t index = cell_index(&job->grid.layout, i, j, k);
    if (is_gate_open(job->gate))
        job->mu[index] = cell_viscosity(job, job->gas.law, index);
}

void find_viscosity(struct device *device, const diffusion_job *job, const box *cells) {
    for_each_cell<store_viscosity>(device, *job, *cells);
}

__device__ __forceinline__ void add_diffusion_rate(const diffusion_job *job, int64_t i, int64_t j,
                                                   int64_t k, strongest *total) {
    const int64_t cell[3] = {i, j, k}, index = cell_index(&job->grid.layout, i, j, k);
    if (!is_gate_open(job->gate))
        return;
    real sum = 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (job->is_explicit[axis])
            sum += conductance_along(job, axis, cell[axis], index);
    total->rate = larger(diffusion_rate(job, sum, index), total->rate);
}

DEFINE_FOLD(add_diffusion_rate, diffusion_job, strongest)

// A turn finds the flux through its cell's top, which the next one takes over.
__global__ void __launch_bounds__(COLUMN_THREADS, 3)
    diffusion_kernel(const __grid_constant__ diffusion_job job,
                     const __grid_constant__ Columns columns) {
    follow_last_kernel();
    const layout &cells = job.grid.layout;
    const Column column = own_column(cells, columns);
    if (!is_gate_open(job.gate) || !column.exists)
        return;
    const int scalar = column.copy;
    const real substep = job.control->substep;
    const int64_t stride = cells.stride[2];
    const int first_turn = job.is_explicit[2] ? -1 : 0;
    int64_t index = column.index + first_turn * stride;
    real low = 0;
#pragma unroll 1
    for (int k = first_turn; k < column.count; k++, index += stride) {
        if (k + 1 < column.count) {
            prefetch_to_l2(job.values + scalar * cells.size + index +
                           (1 - 2 * first_turn) * stride);
            prefetch_to_l2(job.state + index + stride);
            for (const real *mu : {(const real *)job.mu, job.eddy_viscosity})
                if (mu)
                    prefetch_to_l2(mu + index + (1 - first_turn) * stride);
        }
        const int64_t z = column.first + k;
        const real high = job.is_explicit[2] ? diffusive_flux(&job, scalar, 2, z, index) : 0;
        real gain = 0;
        if (k >= 0) {
            if (job.is_explicit[0])
                gain += diffusive_gain(&job, scalar, 0, column.i, index);
            if (job.is_explicit[1])
                gain += diffusive_gain(&job, scalar, 1, column.row, index);
            if (job.is_explicit[2])
                gain += (low - high) * job.grid.along[2].inverse_width[z];
            job.next_values[scalar * cells.size + index] =
                diffused_value(&job, scalar, substep * gain, index);
        }
        low = high;
    }
}

void diffuse(struct device *device, const diffusion_job *job) {
    launch_columns(device, diffusion_kernel, *job, {2, 0, (unsigned)job->grid.count});
}

} // namespace

const scalar_kernels ON_GPU(PER_PRECISION(scalars)) = {
    KERNEL_ENTRIES(SCALAR_KERNELS).begin = begin, .sweep = sweep_cells,
    .find_viscosity = find_viscosity, .find_diffusion_rate = run_add_diffusion_rate,
    .diffuse = diffuse};
