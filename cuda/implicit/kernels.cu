// The implicit step along z on the GPU.
#include "real.cuh"

#include "cells.cuh"
#include "kernels/implicit.h"

namespace {

// Each plane has `parts` blocks, whose warps take pieces of its rows in turn.
constexpr int WARPS = CELL_THREADS / WARP, PIECE = 8 * WARP;

__global__ void __launch_bounds__(CELL_THREADS)
    total_parts_kernel(const __grid_constant__ implicit_job job, unsigned parts) {
    follow_last_kernel();
    const columns &cells = job.columns;
    const unsigned pieces_per_row = (unsigned)divide_up(cells.width, PIECE);
    const int64_t first = cells.first + blockIdx.x / parts * cells.plane_stride;
    plane_totals total = empty_plane_totals();
    for (unsigned piece = blockIdx.x % parts * WARPS + threadIdx.x / WARP;
         piece < pieces_per_row * cells.rows; piece += parts * WARPS) {
        const int64_t row = first + piece / pieces_per_row * cells.row_stride;
        const int64_t begin = (int64_t)(piece % pieces_per_row) * PIECE;
        const int64_t end = begin + PIECE < cells.width ? begin + PIECE : cells.width;
#pragma unroll 2
        for (int64_t i = begin + threadIdx.x % WARP; i < end; i += WARP)
            add_cell_of_plane(&job, row + i, &total);
    }
    merge_block<CELL_THREADS, merge_plane_totals>(total, &job.parts[blockIdx.x]);
}

struct parts_job {
    plane_totals *totals;
    const plane_totals *parts;
    int count; // for each plane
};

PHYSICS void merge_plane(const parts_job *job, int64_t plane, int64_t, int64_t) {
    plane_totals total = empty_plane_totals();
    for (int part = 0; part < job->count; part++)
        merge_plane_totals(&total, &job->parts[plane * job->count + part]);
    job->totals[plane] = total;
}

void total_planes(struct device *device, const implicit_job *job) {
    const columns &cells = job->columns;
    int64_t wanted = divide_up(cells.rows * divide_up(cells.width, PIECE), 4 * WARPS);
    unsigned parts = wanted < PLANE_PARTS ? (unsigned)wanted : (unsigned)PLANE_PARTS;
    launch_early(device, total_parts_kernel, (unsigned)cells.planes * parts, CELL_THREADS, 0, *job,
                 parts);
    for_each_cell<merge_plane>(device, parts_job{job->totals, job->parts, (int)parts},
                               box{{0, 0, 0}, {cells.planes, 1, 1}});
}

// One warp, with a thread for each lane.
__global__ void __launch_bounds__(FACTOR_LANES)
    factor_kernel(const __grid_constant__ implicit_job job) {
    constexpr unsigned ALL_LANES = (1U << FACTOR_LANES) - 1;
    __shared__ lanes_shared shared;
    follow_last_kernel();
    const int own_lane = (int)threadIdx.x;
    if (own_lane == 0)
        decide_on_solves(&job);
    __syncwarp(ALL_LANES);
    if (!job.control->is_on)
        return;
    const real dt = (real)job.clock->dt;
    lane own = {};
    if (own_lane < 4 * BLOCK)
        copy_column(shared.above[own_lane / (2 * BLOCK)][own_lane % (2 * BLOCK)], own.column);
    fetch_column(&job, 0, own_lane, &own);
    for (int64_t plane = 0; plane < job.columns.planes; plane++) {
        UNROLL
        for (int phase = 0; phase < FACTOR_PHASES; phase++) {
            factor_phase(&job, dt, plane, phase, own_lane, &own, &shared);
            __syncwarp(ALL_LANES);
        }
    }
}

void factor(struct device *device, const implicit_job *job) {
    launch_early(device, factor_kernel, 1, (int)FACTOR_LANES, 0, *job);
}

// A thread sweeps one column. There are too few of those to hide the wait for memory, so each loads
// its cells a plane ahead, and asks the L2 cache for them earlier still. The L1 cache is left to
// the factors, which all threads share.
constexpr int SOLVE_THREADS = 64, PLANES_AHEAD = 2;

struct Column {
    const solve_job &job;
    int64_t index;

    __device__ __forceinline__ int64_t place(int variable, int planes) const {
        return index + variable * job.columns.size + planes * job.columns.plane_stride;
    }

    // The planes beyond the ends are ghosts, so they can be read.
    __device__ __forceinline__ conserved load(const real *state, int planes) const {
        conserved cell;
        UNROLL
        for (int v = 0; v < VARIABLES; v++)
            cell.of[v] = __ldcg(state + place(v, planes));
        return cell;
    }

    __device__ __forceinline__ void prefetch(const real *state, int planes) const {
        UNROLL
        for (int v = 0; v < VARIABLES; v++)
            prefetch_to_l2(state + place(v, planes));
    }
};

__device__ __forceinline__ void prefetch_factors(const factors *of_plane) {
    constexpr unsigned SECTOR = 32;
    const char *part = reinterpret_cast<const char *>(of_plane) + threadIdx.x % WARP * SECTOR;
    if (threadIdx.x % WARP * SECTOR < sizeof *of_plane)
        prefetch_to_l1(part);
}

__global__ void __launch_bounds__(SOLVE_THREADS, 8)
    solve_kernel(const __grid_constant__ solve_job job, const factors *__restrict__ of_plane) {
    const columns &cells = job.columns;
    const int64_t place = (int64_t)blockIdx.x * SOLVE_THREADS + threadIdx.x;
    if (place >= cells.rows * cells.width || !*job.is_on)
        return;
    const int planes = (int)cells.planes;
    Column column = {job,
                     cells.first + place / cells.width * cells.row_stride + place % cells.width};
    conserved last = {}, older = {}, change = column.load(job.change, 0);
#pragma unroll 1
    for (int plane = 0; plane < planes; plane++, column.index += cells.plane_stride) {
        const conserved next_change = column.load(job.change, 1);
        if (plane + PLANES_AHEAD < planes) {
            column.prefetch(job.change, PLANES_AHEAD);
            prefetch_factors(&of_plane[plane + PLANES_AHEAD]);
        }
        const conserved y = sweep_up(&of_plane[plane], &change, &last, &older);
        UNROLL
        for (int v = 0; v < VARIABLES; v++)
            __stcg(job.change + column.place(v, 0), y.of[v]);
        older = last;
        last = y;
        change = next_change;
    }
    conserved y = last, state = column.load(job.state, -1);
    last = older = {};
#pragma unroll 1
    for (int plane = planes - 1; plane >= 0; plane--) {
        column.index -= cells.plane_stride;
        const conserved next_y = column.load(job.change, -1),
                        next_state = column.load(job.state, -1);
        if (plane >= PLANES_AHEAD) {
            column.prefetch(job.change, -PLANES_AHEAD);
            column.prefetch(job.state, -PLANES_AHEAD);
            prefetch_factors(&of_plane[plane - PLANES_AHEAD]);
        }
        const conserved d = sweep_down(&of_plane[plane], y, &last, &older);
        UNROLL
        for (int v = 0; v < VARIABLES; v++)
            __stcg(job.change + column.place(v, 0), state.of[v] + d.of[v]);
        older = last;
        last = d;
        y = next_y;
        state = next_state;
    }
}

// Not an early launch: the factors are read-only here, so their loads could pass the wait.
void solve(struct device *device, const solve_job *job) {
    launch(device, solve_kernel,
           (unsigned)divide_up(job->columns.rows * job->columns.width, SOLVE_THREADS),
           SOLVE_THREADS, 0, *job, job->factors);
}

} // namespace

DEFINE_KERNELS(IMPLICIT_KERNELS)

const implicit_kernels ON_GPU(PER_PRECISION(implicit)) = {
    KERNEL_ENTRIES(IMPLICIT_KERNELS).total_planes = total_planes, .factor = factor, .solve = solve};
