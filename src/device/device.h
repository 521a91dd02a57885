/* A CPU or a GPU: its memory and its queue of work. Work runs in the order in which it is given,
 * perhaps later. The first failure stays in `error` and is reported by device_wait. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

C_LINKAGE_BEGIN

enum device_kind { DEVICE_CPU, DEVICE_GPU };
enum copy_direction { COPY_TO_DEVICE, COPY_TO_HOST, COPY_ON_DEVICE };

struct device {
    const struct device_ops *ops;
    enum device_kind kind;
    char name[320]; /* such as "NVIDIA H100 80GB HBM3" or "16 threads, AVX2" */
    char place[48]; /* on its node, such as "GPU 1, bus 3b"; empty for a CPU */
    int64_t bytes_to_host, copies_to_host;
    struct error error;
};

/* A fixed sequence of kernels that a device may record once and replay: a CUDA graph. */
struct routine {
    void (*enqueue)(void *context);
    void *context;
    bool meets_other_ranks; /* the host takes part, so it cannot be recorded */
    void *recording;        /* the device's; NULL at first */
};

struct device_ops {
    size_t (*free_bytes)(struct device *device);
    void *(*allocate)(struct device *device, size_t bytes); /* zeroed; NULL on failure */
    void (*release)(struct device *device, void *memory);
    void *(*allocate_host)(struct device *device, size_t bytes);
    void (*release_host)(struct device *device, void *memory);
    void (*copy)(struct device *device, void *to, const void *from, size_t bytes,
                 enum copy_direction direction);
    void (*repeat)(struct device *device, struct routine *routine, int64_t times);
    void (*forget)(struct device *device, struct routine *routine);
    void (*wait)(struct device *device);
    void (*close)(struct device *device);
    void (*adopt_thread)(struct device *device); /* makes it the calling thread's device too */

    /* A second queue, for copies beside the work. It follows the work given before `branch`. */
    void (*branch)(struct device *device);
    void (*copy_aside)(struct device *device, void *to, const void *from, size_t bytes,
                       enum copy_direction direction);
    void (*wait_aside)(struct device *device);
};

void device_close(struct device *device);

/* What the host can still give each of this many processes, within their cgroup and the
 * address-space limit of each. */
size_t host_free_bytes(int processes);

/* To be freed with free(). From HUGE_PAGE bytes on, it begins on such a page. NULL on failure. */
enum { HUGE_PAGE = 2 << 20 };
void *host_allocate(struct device *device, size_t bytes);
void *host_allocate_zeroed(struct device *device, size_t bytes);
/* Copies, or zeroes where `from` is NULL, on all threads. That also spreads new pages over the
 * memory of every socket. */
void host_fill(char *to, const char *from, size_t bytes);

/* Every copy goes through here and is counted. Host memory must stay until device_wait. */
void device_copy(struct device *device, void *to, const void *from, size_t bytes,
                 enum copy_direction direction);
void device_copy_aside(struct device *device, void *to, const void *from, size_t bytes,
                       enum copy_direction direction);

/* Returns when all work is done: false if any of it failed. */
bool device_wait(struct device *device, struct error *error);

struct device *cpu_open(struct error *error);
/* The ranks of a node take its GPUs in turn. */
struct device *gpu_open(int rank_on_node, struct error *error);

C_LINKAGE_END
