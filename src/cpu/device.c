/* The CPU as a device: its memory is the host's, and work runs as soon as it is given. */
#include "device/device.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cpu/isa.h"

enum { ALIGNMENT = 128, HUGE_PAGE = 2 << 20 };

static enum cpu_isa chosen_isa;

enum cpu_isa cpu_isa(void) {
    return chosen_isa;
}

static enum cpu_isa best_isa(void) {
#ifdef __x86_64__
    const char *limit = getenv("CFDSIM_CPU_ISA");
    if ((limit && strcmp(limit, "baseline") == 0) || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("fma"))
        return ISA_BASELINE;
    if ((limit && strcmp(limit, "avx2") == 0) || !__builtin_cpu_supports("avx512f") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512bw"))
        return ISA_AVX2;
    return ISA_AVX512;
#else
    return ISA_BASELINE;
#endif
}

static size_t free_bytes(struct device *device) {
    (void)device;
    return host_free_bytes(1);
}

static void *allocate_host(struct device *device, size_t bytes) {
    void *memory = NULL;
    if (posix_memalign(&memory, bytes >= HUGE_PAGE ? HUGE_PAGE : ALIGNMENT, bytes) != 0) {
        error_record(&device->error, EXIT_DEVICE, "out of host memory: cannot allocate %.3g GB",
                     (double)bytes * 1e-9);
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE); /* only a hint */
#endif
    return memory;
}

/* Copies, or zeroes where `from` is NULL, on all threads. That also spreads new pages over the
 * memory of every socket. */
static void fill(char *to, const char *from, size_t bytes) {
#pragma omp parallel for schedule(static) if (bytes > HUGE_PAGE)
    for (size_t start = 0; start < bytes; start += HUGE_PAGE) {
        size_t count = bytes - start < HUGE_PAGE ? bytes - start : HUGE_PAGE;
        if (from)
            memcpy(to + start, from + start, count);
        else
            memset(to + start, 0, count);
    }
}

static void *allocate(struct device *device, size_t bytes) {
    void *memory = allocate_host(device, bytes);
    if (memory)
        fill(memory, NULL, bytes);
    return memory;
}

static void release(struct device *device, void *memory) {
    (void)device;
    free(memory);
}

static void copy(struct device *device, void *to, const void *from, size_t bytes,
                 enum copy_direction direction) {
    (void)direction;
    if (!failed(&device->error))
        fill(to, from, bytes);
}

static void repeat(struct device *device, struct routine *routine, int64_t times) {
    (void)device;
    for (int64_t i = 0; i < times; i++)
        routine->enqueue(routine->context);
}

static void forget(struct device *device, struct routine *routine) {
    (void)device;
    (void)routine;
}

static void do_nothing(struct device *device) {
    (void)device;
}

static void close_device(struct device *device) {
    free(device);
}

struct device *cpu_open(struct error *error) {
    static const struct device_ops ops = {.free_bytes = free_bytes,
                                          .allocate = allocate,
                                          .release = release,
                                          .allocate_host = allocate_host,
                                          .release_host = release,
                                          .copy = copy,
                                          .repeat = repeat,
                                          .forget = forget,
                                          .wait = do_nothing,
                                          .close = close_device,
                                          .adopt_thread = do_nothing,
                                          .branch = do_nothing,
                                          .copy_aside = copy,
                                          .wait_aside = do_nothing};
    static const char *const isa_names[] = {"", ", AVX2", ", AVX-512"};
    struct device *device = allocate_zeroed(1, sizeof *device, error);
    if (!device)
        return NULL;
    chosen_isa = best_isa();
    device->ops = &ops;
    device->kind = DEVICE_CPU;
    int threads = omp_get_max_threads();
    snprintf(device->name, sizeof device->name, "%d thread%s%s", threads, threads == 1 ? "" : "s",
             isa_names[chosen_isa]);
    return device;
}
