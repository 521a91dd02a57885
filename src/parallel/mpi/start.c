/* Starting MPI, and finding out what it can do and what shares this node. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for the CPU sets and RTLD_DEFAULT */
#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "parallel/mpi/world.h"

const bool TRANSPORT_HAS_MPI = true;

static bool has_started;
static MPI_Comm worlds[CHANNEL_COUNT];

MPI_Comm world(void) {
    return worlds[own_channel()];
}

/* Without a launcher MPI is slow to start, and on a login node it may not start at all. */
static bool was_launched(void) {
    static const char *const signs[] = {
        "OMPI_COMM_WORLD_", "PMI_", "PMIX_", "MV2_COMM_WORLD_", "PALS_", "ALPS_", "JSM_"};
    for (char **variable = environ; *variable; variable++)
        for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
            if (strncmp(*variable, signs[i], strlen(signs[i])) == 0)
                return true;
    return false;
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

/* The library that is loaded counts, which need not be the one that cfdsim was built with. */
static bool is_cuda_aware(void) {
    if (getenv("CFDSIM_CUDA_AWARE_MPI"))
        return is_set("CFDSIM_CUDA_AWARE_MPI");
    int (*query)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
    return (query && query() == 1) || is_set("MPICH_GPU_SUPPORT_ENABLED") || is_set("MV2_USE_CUDA");
}

static void survey_node(struct ranks *ranks) {
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks->count_on_node);
    MPI_Comm_rank(node, &ranks->own_on_node);

    cpu_set_t own, all;
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        CPU_ZERO(&own);
    MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, node);
    int share = CPU_COUNT(&all) / ranks->count_on_node;
    share = CPU_COUNT(&own) < share ? CPU_COUNT(&own) : share;
    ranks->cores = share > 1 ? share : 1;
    MPI_Comm_free(&node);
}

/* Each task would run the whole case. In a shell under srun --pty, only one does. */
static bool check_tasks_have_met(const struct ranks *ranks, struct error *error) {
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
    return ranks->count > 1 || !tasks || strtol(tasks, NULL, 10) <= 1 || getenv("SLURM_PTY_PORT") ||
           FAIL(error, EXIT_BAD_INPUT,
                "srun has started %s tasks, but MPI sees each alone. Give srun --mpi=pmix or "
                "--mpi=pmi2, whichever the MPI library speaks, or use mpirun. If each task is "
                "meant to run a case of its own, unset SLURM_STEP_NUM_TASKS",
                tasks);
}

bool transport_start(struct ranks *ranks, struct error *error) {
    if (!was_launched())
        return check_tasks_have_met(ranks, error);
    int level;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level) != MPI_SUCCESS)
        return FAIL(error, EXIT_DEVICE, "MPI did not start");
    ranks->was_launched = has_started = true;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->own);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        MPI_Comm_dup(MPI_COMM_WORLD, &worlds[channel]);
    survey_node(ranks);
    ranks->allows_threads = level == MPI_THREAD_MULTIPLE;
    ranks->reaches_gpus = is_cuda_aware();
    return check_tasks_have_met(ranks, error);
}

void transport_end(void) {
    if (!has_started)
        return;
    /* The launcher kills all ranks once one has left with a failure. */
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
}
