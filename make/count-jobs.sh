#!/usr/bin/env bash
# Prints how many jobs to run at once: one for each core, as far as each has a GiB of memory.

# In bytes. A login node or a container limits a control group, of version 1 or 2, to less than is free.
memory_limits() {
    awk '/^MemAvailable:/ { printf "%.0f\n", 1024 * $2 }' /proc/meminfo
    sed -En 's/^[0-9]+:(memory)?://p' /proc/self/cgroup | while read -r group; do
        while cat "/sys/fs/cgroup$group/memory.max" "/sys/fs/cgroup/memory$group/memory.limit_in_bytes"
            [[ $group == */* ]]; do
            group=${group%/*}
        done
    done
}

# nproc obeys these, which are meant for the solver.
unset OMP_NUM_THREADS OMP_THREAD_LIMIT
memory_limits 2>/dev/null | awk -v jobs="$(nproc)" '
    /^[0-9]+$/ && $1 / 2^30 < jobs { jobs = int($1 / 2^30) }
    END { print (jobs > 1 ? jobs : 1) }'
