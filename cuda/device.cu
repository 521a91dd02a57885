// The GPU as a device: memory, streams, and graphs.
#include "gpu.cuh"

#include <stdio.h>
#include <stdlib.h>

#include "base/round_up.h"

bool gpu_check(struct device *device, cudaError_t status, const char *call, const char *file,
               int line) {
    if (status != cudaSuccess)
        error_record(&device->error, EXIT_DEVICE, "the GPU failed: %s (%s at %s:%d)",
                     cudaGetErrorString(status), call, file, line);
    return !failed(&device->error);
}

static size_t free_bytes(struct device *device) {
    size_t available = 0, total = 0;
    CUDA_CHECK(device, cudaMemGetInfo(&available, &total));
    return available;
}

static void *allocate(struct device *device, size_t bytes) {
    void *memory = nullptr;
    if (!CUDA_CHECK(device, cudaMalloc(&memory, bytes)))
        return nullptr;
    CUDA_CHECK(device, cudaMemsetAsync(memory, 0, bytes, as_gpu(device)->stream));
    return memory;
}

static void release(struct device *device, void *memory) {
    CUDA_CHECK(device, cudaFree(memory));
}

static void wait_for_work(struct device *device) {
    CUDA_CHECK(device, cudaStreamSynchronize(as_gpu(device)->stream));
}

// Huge pages that all threads have touched are pinned seven times as fast as by cudaMallocHost.
static void *allocate_host(struct device *device, size_t bytes) {
    bytes = (size_t)round_up((int64_t)bytes, HUGE_PAGE); // no two arrays may share a page
    void *memory = host_allocate_zeroed(device, bytes);
    if (memory && CUDA_CHECK(device, cudaHostRegister(memory, bytes, cudaHostRegisterDefault)))
        return memory;
    free(memory);
    return nullptr;
}

static void release_host(struct device *device, void *memory) {
    wait_for_work(device);
    CUDA_CHECK(device, cudaHostUnregister(memory));
    free(memory);
}

template <cudaStream_t gpu::*stream>
static void copy(struct device *device, void *to, const void *from, size_t bytes,
                 copy_direction direction) {
    cudaMemcpyKind kind = direction == COPY_TO_DEVICE ? cudaMemcpyHostToDevice
                          : direction == COPY_TO_HOST ? cudaMemcpyDeviceToHost
                                                      : cudaMemcpyDeviceToDevice;
    if (!failed(&device->error))
        CUDA_CHECK(device, cudaMemcpyAsync(to, from, bytes, kind, as_gpu(device)->*stream));
}

static void record(struct device *device, routine *work) {
    cudaStream_t stream = as_gpu(device)->stream;
    if (!CUDA_CHECK(device, cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed)))
        return;
    work->enqueue(work->context);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    if (CUDA_CHECK(device, cudaStreamEndCapture(stream, &graph)))
        CUDA_CHECK(device, cudaGraphInstantiate(&executable, graph, 0));
    if (graph)
        CUDA_CHECK(device, cudaGraphDestroy(graph));
    work->recording = executable;
}

static void repeat(struct device *device, routine *work, int64_t times) {
    if (work->meets_other_ranks) {
        for (int64_t i = 0; i < times; i++)
            work->enqueue(work->context);
        return;
    }
    if (!work->recording)
        record(device, work);
    for (int64_t i = 0; i < times && !failed(&device->error); i++)
        CUDA_CHECK(device, cudaGraphLaunch(static_cast<cudaGraphExec_t>(work->recording),
                                           as_gpu(device)->stream));
}

static void forget(struct device *device, routine *work) {
    if (work->recording)
        CUDA_CHECK(device, cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(work->recording)));
    work->recording = nullptr;
}

static void branch(struct device *device) {
    gpu *card = as_gpu(device);
    CUDA_CHECK(device, cudaEventRecord(card->branch_point, card->stream));
    CUDA_CHECK(device, cudaStreamWaitEvent(card->aside, card->branch_point));
}

static void wait_aside(struct device *device) {
    CUDA_CHECK(device, cudaEventSynchronize(as_gpu(device)->branch_point));
    CUDA_CHECK(device, cudaStreamSynchronize(as_gpu(device)->aside));
}

static void close_device(struct device *device) {
    gpu *card = as_gpu(device);
    if (card->reduction_scratch)
        release(device, card->reduction_scratch);
    if (card->stream)
        CUDA_CHECK(device, cudaStreamDestroy(card->stream));
    if (card->aside)
        CUDA_CHECK(device, cudaStreamDestroy(card->aside));
    if (card->branch_point)
        CUDA_CHECK(device, cudaEventDestroy(card->branch_point));
    free(card);
}

// It worked in set_up, and `device->error` is not this thread's to write.
static void adopt_thread(struct device *device) {
    cudaSetDevice(as_gpu(device)->number);
}

static bool find_gpu(struct error *error) {
    int driver = 0, count = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return FAIL(error, EXIT_DEVICE, "no NVIDIA driver is installed");
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver)
        return FAIL(error, EXIT_DEVICE,
                    "the NVIDIA driver supports CUDA %d.%d, but cfdsim was built with CUDA %d",
                    driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (status != cudaSuccess || count == 0)
        return FAIL(error, EXIT_DEVICE, "no GPU is visible (%s)", cudaGetErrorString(status));
    return true;
}

static __global__ void probe_kernel() {}

static void set_up(gpu *card, int rank_on_node) {
    struct device *device = &card->device;
    cudaDeviceProp properties;
    int count = 1;
    CUDA_CHECK(device, cudaGetDeviceCount(&count));
    int number = card->number = rank_on_node % count;
    if (!CUDA_CHECK(device, cudaSetDevice(number)) ||
        !CUDA_CHECK(device, cudaGetDeviceProperties(&properties, number)))
        return;
    cudaFuncAttributes attributes;
    if (cudaError_t status = cudaFuncGetAttributes(&attributes, probe_kernel)) {
        error_record(&device->error, EXIT_DEVICE,
                     "this build cannot run on the %s (%s): rebuild with make CUDA_ARCH=%d%d%s",
                     properties.name, cudaGetErrorString(status), properties.major,
                     properties.minor,
                     10 * properties.major + properties.minor < 75
                         ? ", and with CUDA 12: CUDA 13 no longer compiles for this card"
                         : "");
        return;
    }
    snprintf(device->name, sizeof device->name, "%s", properties.name);
    snprintf(device->place, sizeof device->place, "GPU %d at %04x:%02x:%02x", number,
             properties.pciDomainID, properties.pciBusID, properties.pciDeviceID);
    card->launches_early = attributes.ptxVersion >= 90;
    card->multiprocessors = properties.multiProcessorCount;
    card->shared_bytes_per_block = properties.sharedMemPerBlockOptin;
    const char *limit = getenv("CFDSIM_GPU_SHARED_KIB");
    size_t lowered = limit ? 1024 * strtoull(limit, nullptr, 10) : 0;
    if (lowered > 0 && lowered < card->shared_bytes_per_block)
        card->shared_bytes_per_block = lowered;
    if (CUDA_CHECK(device, cudaStreamCreateWithFlags(&card->stream, cudaStreamNonBlocking)) &&
        CUDA_CHECK(device, cudaStreamCreateWithFlags(&card->aside, cudaStreamNonBlocking)) &&
        CUDA_CHECK(device, cudaEventCreateWithFlags(&card->branch_point, cudaEventDisableTiming)))
        card->reduction_scratch = allocate(device, REDUCTION_SCRATCH_BYTES);
}

struct device *gpu_open(int rank_on_node, struct error *error) {
    static const device_ops ops = {.free_bytes = free_bytes,
                                   .allocate = allocate,
                                   .release = release,
                                   .allocate_host = allocate_host,
                                   .release_host = release_host,
                                   .copy = copy<&gpu::stream>,
                                   .repeat = repeat,
                                   .forget = forget,
                                   .wait = wait_for_work,
                                   .close = close_device,
                                   .adopt_thread = adopt_thread,
                                   .branch = branch,
                                   .copy_aside = copy<&gpu::aside>,
                                   .wait_aside = wait_aside};
    if (!find_gpu(error))
        return nullptr;
    gpu *card = static_cast<gpu *>(calloc(1, sizeof *card));
    if (!card) {
        error_record(error, EXIT_DEVICE, "out of host memory");
        return nullptr;
    }
    card->device.ops = &ops;
    card->device.kind = DEVICE_GPU;
    set_up(card, rank_on_node);
    if (device_wait(&card->device, error))
        return &card->device;
    close_device(&card->device);
    return nullptr;
}
