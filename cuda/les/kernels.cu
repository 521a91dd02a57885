// The kernels of LES on the GPU.
#include "flow/ring.cuh"

#include "cells.cuh"
#include "kernels/les.h"

DEFINE_KERNELS(LES_KERNELS)
DEFINE_FOLD(add_dissipation, flow_view, dissipation_totals)

namespace {

template <les_model MODEL>
__device__ __forceinline__ void find_in_cell(const eddy_job *job, int64_t i, int64_t j, int64_t k,
                                             strongest *total) {
    const surroundings around = surroundings_at(&job->problem, job->state, i, j, k);
    const real filter[3] = {job->filter[0][i], job->filter[1][j], job->filter[2][k]};
    keep_eddy_cell(job, eddy_cell_by(MODEL, job->constant, &around, filter), around.index, total);
}

void find_viscosity(struct device *device, const eddy_job *job, strongest *result) {
    auto find = job->model == LES_WALE
                    ? reduce_cells<find_in_cell<LES_WALE>, merge_strongest, eddy_job, strongest>
                    : reduce_cells<find_in_cell<LES_VREMAN>, merge_strongest, eddy_job, strongest>;
    find(device, *job, interior_of(&job->problem.layout), empty_strongest(), result);
}

template <class T> using StepRing = Ring<T, 1, false>;

// A thread's cell of a tile.
template <class T> struct MarchingCell {
    int place;
    bool is_inside;
    int64_t x, y;

    __device__ __forceinline__ explicit MarchingCell(const March &march) {
        const int i = threadIdx.x % T::X, j = threadIdx.x / T::X;
        place = StepRing<T>::place_of(i, j);
        is_inside = i < march.count[0] && j < march.count[1];
        x = march.start[0] + i;
        y = march.start[1] + j;
    }

    __device__ __forceinline__ surroundings around(const flow_problem *problem, const real *state,
                                                   int64_t z, const window *cells) const {
        return {problem,
                state,
                (unsigned)cell_index(&problem->layout, x, y, z),
                {span_by(true, problem, 0, x), span_by(true, problem, 1, y),
                 span_by(true, problem, 2, z)},
                T::DIMENSIONS,
                cells};
    }
};

// A thread marches with its cell, and finds all six of its fluxes, so a turn has one barrier. The
// viscosities are not in the ring, so they are asked for early.
template <class T>
__global__ void __launch_bounds__(T::THREADS, 512 / T::THREADS)
    step_kernel(const __grid_constant__ subgrid_job job,
                const __grid_constant__ Arrays<const real> state, const Marches marches) {
    const flow_problem *problem = &job.problem;
    follow_last_kernel();
    if (!job.plan->running)
        return;
    const March march = own_march<T>(marches);
    const MarchingCell<T> own(march);
    StepRing<T> ring(job.problem, state, march);
#pragma unroll 1
    for (int k = StepRing<T>::FIRST_TURN; k < march.count[2]; k++) {
        const int64_t z = march.start[2] + k;
        const unsigned index = (unsigned)cell_index(&problem->layout, own.x, own.y, z);
        const int64_t ahead = 3 * stride_to_neighbour(problem, 2);
        if (own.is_inside && k + 3 >= -1 && k + 3 <= march.count[2])
            prefetch_to_l2(problem->eddy_viscosity + (unsigned)(index + ahead));
        face_means means = {};
        if (k >= 0 && own.is_inside)
            means = eddy_means_at(problem, problem->marks, index);
        ring.turn_to(k);
        if (k < 0 || !own.is_inside)
            continue;
        const window cells = ring.window_on(own.place);
        const surroundings around = own.around(problem, job.state, z, &cells);
        const conserved cell = after_subgrid_step(&around, &means, job.plan->dt);
        store_state(job.next_state, problem->layout.size, index, &cell);
    }
}

void take_step(struct device *device, const subgrid_job *job) {
    const layout &cells = job->problem.layout;
    auto shared_bytes = [](auto tile) { return StepRing<decltype(tile)>::REALS * sizeof(real); };
    with_tile(device, job->problem, shared_bytes, [&](auto tile) {
        using T = decltype(tile);
        int resident = resident_blocks(device, step_kernel<T>, T::THREADS, shared_bytes(tile));
        Marches marches = plan_marches<T>(interior_of(&cells), resident);
        launch_early(device, step_kernel<T>, marches.total(), T::THREADS, shared_bytes(tile), *job,
                     Arrays<const real>(job->state, cells), marches);
    });
}

template <class T> using DissipationRing = Ring<T, GHOSTS, false>;

template <class T>
__global__ void __launch_bounds__(T::THREADS, 512 / T::THREADS)
    dissipation_kernel(const __grid_constant__ flow_view view,
                       const __grid_constant__ Arrays<const real> state, const Marches marches,
                       dissipation_totals *parts) {
    follow_last_kernel();
    const March march = own_march<T>(marches);
    const MarchingCell<T> own(march);
    DissipationRing<T> ring(view.problem, state, march);
    dissipation_totals total = empty_dissipation_totals();
#pragma unroll 1
    for (int k = DissipationRing<T>::FIRST_TURN; k < march.count[2]; k++) {
        ring.turn_to(k);
        if (k < 0 || !own.is_inside)
            continue;
        const int64_t cell[3] = {own.x, own.y, march.start[2] + k};
        const window cells = ring.window_on(own.place);
        const surroundings around = own.around(&view.problem, view.state, cell[2], &cells);
        add_dissipation_in(&view, &around, cell, &total);
    }
    merge_block<T::THREADS, merge_dissipation_totals>(total, &parts[blockIdx.x]);
}

// The ring spares a cell of a volume the turning of its 24 neighbours into primitive variables.
void find_dissipation(struct device *device, const flow_view *view, const box *cells,
                      dissipation_totals *result) {
    using T = SmallVolumeTile;
    constexpr size_t BYTES = DissipationRing<T>::REALS * sizeof(real);
    const Marches marches =
        plan_marches<T>(*cells, resident_blocks(device, dissipation_kernel<T>, T::THREADS, BYTES));
    if (view->problem.dimensions < 3 || !is_dissipation_narrow(&view->problem) ||
        marches.total() * sizeof *result > REDUCTION_SCRATCH_BYTES)
        return run_add_dissipation(device, view, cells, result);
    auto *parts = static_cast<dissipation_totals *>(as_gpu(device)->reduction_scratch);
    launch_early(device, dissipation_kernel<T>, marches.total(), T::THREADS, BYTES, *view,
                 Arrays<const real>(view->state, view->problem.layout), marches, parts);
    merge_parts<merge_dissipation_totals>(device, parts, (int)marches.total(),
                                          empty_dissipation_totals(), result);
}

} // namespace

const les_kernels ON_GPU(PER_PRECISION(les)) = {
    KERNEL_ENTRIES(LES_KERNELS).find_viscosity = find_viscosity, .take_step = take_step,
    .find_dissipation = find_dissipation};
