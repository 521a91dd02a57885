/* The host's memory. Linux promises more than it has, so malloc cannot tell how much is free. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "device/device.h"

/* The number after `label` in a file of labelled lines, or `otherwise`. */
static size_t read_number(const char *path, const char *label, size_t otherwise) {
    FILE *file = fopen(path, "r");
    if (!file)
        return otherwise;
    size_t number = otherwise, length = strlen(label);
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, length) != 0)
            continue;
        char *end;
        size_t value = strtoull(line + length, &end, 10);
        if (end != line + length)
            number = strstr(end, "kB") ? value * 1024 : value;
        break;
    }
    fclose(file);
    return number;
}

static size_t within(size_t available, size_t limit, size_t used) {
    size_t left = limit > used ? limit - used : 0;
    return left < available ? left : available;
}

/* A scheduler sets its limit on the job's cgroup, which may be any ancestor of ours. */
static size_t within_cgroup(size_t available, const char *root, char *group, const char *file,
                            size_t used) {
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[1200];
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        available = within(available, read_number(path, "", SIZE_MAX), used);
    }
    return available;
}

static size_t within_cgroups(size_t available) {
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return available;
    size_t used = read_number("/proc/self/status", "VmRSS:", 0);
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            available =
                within_cgroup(available, "/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                              "memory.limit_in_bytes", used);
        else if (strncmp(line, "0::", 3) == 0)
            available = within_cgroup(available, "/sys/fs/cgroup", line + 3, "memory.max", used);
    }
    fclose(file);
    return available;
}

size_t host_free_bytes(int processes) {
    size_t available =
        within_cgroups(read_number("/proc/meminfo", "MemAvailable:", SIZE_MAX)) / (size_t)processes;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        available =
            within(available, limit.rlim_cur, read_number("/proc/self/status", "VmSize:", 0));
    return available;
}

void *host_allocate(struct device *device, size_t bytes) {
    enum { ALIGNMENT = 128 };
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

void host_fill(char *to, const char *from, size_t bytes) {
#pragma omp parallel for schedule(static) if (bytes > HUGE_PAGE)
    for (size_t start = 0; start < bytes; start += HUGE_PAGE) {
        size_t count = bytes - start < HUGE_PAGE ? bytes - start : HUGE_PAGE;
        if (from)
            memcpy(to + start, from + start, count);
        else
            memset(to + start, 0, count);
    }
}

void *host_allocate_zeroed(struct device *device, size_t bytes) {
    void *memory = host_allocate(device, bytes);
    if (memory)
        host_fill(memory, NULL, bytes);
    return memory;
}
