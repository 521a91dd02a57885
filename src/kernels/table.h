/* A module's kernels: a table of functions that each device fills in. Those that only map threads
 * to a formula of src/physics/ are listed once, as rows of three kinds:
 *
 *     ONCE(f, job)          one thread calls f(job)
 *     EACH(f, job)          f(job, i, j, k) for each cell of a box
 *     FOLD(f, job, total)   f(job, i, j, k, &total) likewise, from empty_TOTAL() on, and then
 *                           merge_TOTAL in a fixed order, into device memory
 *
 * Each device's DEFINE_KERNELS turns a list into functions. */
#pragma once

#include "base/box.h"
#include "device/device.h"

#define ONCE_PARAMETERS(Job) (struct device * device, const struct Job *job)
#define EACH_PARAMETERS(Job)                                                                       \
    (struct device * device, const struct Job *job, const struct box *cells)
#define FOLD_PARAMETERS(Job, Total)                                                                \
    (struct device * device, const struct Job *job, const struct box *cells, struct Total *result)

// NOLINTBEGIN(bugprone-macro-parentheses): f is a name that is being declared
#define ONCE_MEMBER(f, Job) void(*f) ONCE_PARAMETERS(Job);
#define EACH_MEMBER(f, Job) void(*f) EACH_PARAMETERS(Job);
#define FOLD_MEMBER(f, Job, Total) void(*f) FOLD_PARAMETERS(Job, Total);
// NOLINTEND(bugprone-macro-parentheses)
#define KERNEL_MEMBERS(LIST) LIST(ONCE_MEMBER, EACH_MEMBER, FOLD_MEMBER)

#define KERNEL_ENTRY(f, ...) .f = run_##f,
#define KERNEL_ENTRIES(LIST) LIST(KERNEL_ENTRY, KERNEL_ENTRY, KERNEL_ENTRY)

/* A module's table for this kind of device. The GPU's exists only in a CUDA build. */
#if CFDSIM_CUDA
#define KERNELS_FOR(kind, table) ((kind) == DEVICE_GPU ? &ON_GPU(table) : &ON_CPU(table))
#else
#define KERNELS_FOR(kind, table) ((void)(kind), &ON_CPU(table))
#endif
#define JOINED(prefix, table) prefix##table
#define ON_CPU(table) JOINED(cpu_, table)
#define ON_GPU(table) JOINED(gpu_, table)
#define ON_BOTH(table) ON_CPU(table), ON_GPU(table)
