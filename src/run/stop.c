#include "run/stop.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

#include "base/stopwatch.h"
#include "parallel/ranks.h"

/* Kept back from the wall time for what cannot be foreseen: this share, up to these seconds. */
#define RESERVE_SHARE 0.05
#define LONGEST_RESERVE 10.0

static const struct {
    int number;
    const char *name;
} SIGNALS[] = {{SIGTERM, "SIGTERM"}, {SIGUSR1, "SIGUSR1"}, {SIGUSR2, "SIGUSR2"},
               {SIGINT, "SIGINT"},   {SIGHUP, "SIGHUP"},   {SIGXCPU, "SIGXCPU"}};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static atomic_int caught;
static double deadline = INFINITY;

static void catch_signal(int number) {
    caught = number;
}

static bool is_under_nohup;

static void look_for_nohup(void) {
    struct sigaction inherited;
    is_under_nohup = sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
}

/* Before any library is initialised: UCX, under MPI, takes SIGHUP for itself. */
__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = look_for_nohup;

void stop_watch_for(double max_walltime) {
    deadline =
        stopwatch_seconds() + max_walltime - fmin(RESERVE_SHARE * max_walltime, LONGEST_RESERVE);
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i].number, &action, NULL);
    if (is_under_nohup)
        signal(SIGHUP, SIG_IGN);
    /* A file-size limit then shows as a failed write, which can be explained. */
    signal(SIGXFSZ, SIG_IGN);
}

/* Its place in SIGNALS, or SIGNAL_COUNT while none has come. */
static int caught_signal(void) {
    int i = 0, number = caught;
    while (i < SIGNAL_COUNT && SIGNALS[i].number != number)
        i++;
    return i;
}

const char *stop_reason(double seconds_needed, struct error *error) {
    enum { OUT_OF_TIME = -1 };
    int64_t reason =
        stopwatch_seconds() + seconds_needed >= deadline ? OUT_OF_TIME : caught_signal();
    if (!ranks_reduce(&reason, 1, LEAST_OF_INTEGERS, error) || reason == SIGNAL_COUNT)
        return NULL;
    return reason == OUT_OF_TIME ? "--max-walltime" : SIGNALS[reason].name;
}

bool stop_check_set_up(struct error *error) {
    int which = caught_signal();
    return which == SIGNAL_COUNT ||
           FAIL(error, EXIT_INTERRUPTED,
                "stopped by %s before the first step. Run the same command again",
                SIGNALS[which].name);
}
