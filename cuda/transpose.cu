// The transpose on a GPU. Tiles pass through shared memory, so both arrays are touched in rows.
#include "gpu.cuh"

#include "kernels/transpose.h"

// One more column puts the elements of a column into different banks.
template <class Element, int SIDE> using shared_tile = Element[SIDE][SIDE + 1];

// A thread's share of a tile. All its loads are in flight before the first is used.
template <class Element, int SIDE, int THREADS> struct tile_share {
    static constexpr int STEP = THREADS / SIDE, COUNT = SIDE / STEP;
    const int x = threadIdx.x % SIDE, y = threadIdx.x / SIDE;
    const tile place;
    Element values[COUNT] = {};

    __device__ tile_share(const transposition &job, const tile &place) : place(place) {
        int64_t stride = job.layers * job.columns;
        const Element *from = static_cast<const Element *>(job.from) + place.from + y * stride + x;
        UNROLL
        for (int n = 0; n < COUNT; n++)
            if (x < place.columns && y + n * STEP < place.rows)
                values[n] = from[n * STEP * stride];
    }

    __device__ void stage(shared_tile<Element, SIDE> &staged) const {
        UNROLL
        for (int n = 0; n < COUNT; n++)
            staged[y + n * STEP][x] = values[n];
    }

    __device__ void store_turned(const transposition &job,
                                 const shared_tile<Element, SIDE> &staged) const {
        int64_t stride = job.layers * job.rows;
        Element *to = static_cast<Element *>(job.to) + place.to + y * stride + x;
        UNROLL
        for (int n = 0; n < COUNT; n++)
            if (x < place.rows && y + n * STEP < place.columns)
                to[n * STEP * stride] = staged[x][y + n * STEP];
    }
};

// In place, a tile above the diagonal changes places with its mirror image.
template <class Element, int SIDE, int THREADS, bool IN_PLACE>
static __global__ void __launch_bounds__(THREADS)
    transpose_kernel(const __grid_constant__ transposition job, unsigned tiles_down) {
    auto *staged = shared_memory<shared_tile<Element, SIDE>>();
    // Neighbouring blocks write neighbouring memory.
    unsigned strip = blockIdx.x / tiles_down, layers = (unsigned)job.layers;
    int64_t row = (int64_t)(blockIdx.x % tiles_down) * SIDE, layer = strip % layers;
    int64_t column = (int64_t)(strip / layers) * SIDE;
    if (IN_PLACE && column < row)
        return;
    tile_share<Element, SIDE, THREADS> share(job, tile_at(&job, SIDE, row, layer, column));
    if (IN_PLACE && column > row) {
        tile_share<Element, SIDE, THREADS> mirror(job, tile_at(&job, SIDE, column, layer, row));
        share.stage(staged[0]);
        mirror.stage(staged[1]);
        __syncthreads();
        mirror.store_turned(job, staged[1]);
    } else {
        share.stage(staged[0]);
        __syncthreads();
    }
    share.store_turned(job, staged[0]);
}

template <class Element, int SIDE, int THREADS>
static void launch_transpose(struct device *device, const transposition &job) {
    bool in_place = job.to == job.from;
    int64_t tiles_down = divide_up(job.rows, SIDE);
    launch(device,
           in_place ? transpose_kernel<Element, SIDE, THREADS, true>
                    : transpose_kernel<Element, SIDE, THREADS, false>,
           (unsigned)(tiles_down * job.layers * divide_up(job.columns, SIDE)), THREADS,
           (in_place ? 2 : 1) * sizeof(shared_tile<Element, SIDE>), job, (unsigned)tiles_down);
}

static void run(struct device *device, const transposition *job) {
    if (job->element_bytes == 4)
        launch_transpose<uint32_t, 64, 256>(device, *job);
    else
        launch_transpose<uint64_t, 32, 256>(device, *job);
}

const transpose_kernels gpu_transpose = {run};
