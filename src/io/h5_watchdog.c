#include "io/h5_watchdog.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "io/files.h"

/* Of this thread's CPU time, which a slow file system does not use up. */
enum { LIMIT_SECONDS = 3 };

static const int SIGNALS[] = {SIGVTALRM, SIGSEGV, SIGBUS, SIGABRT};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static struct sigaction before[SIGNAL_COUNT];
static timer_t timer;
static bool has_timer;
static char message[PATH_MAX + 128];

static void give_up(int number) {
    (void)number;
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(EXIT_FILE);
}

void h5_watch(hid_t object_in_file) {
    struct path path = {""};
    H5Fget_name(object_in_file, path.text, sizeof path.text);
    snprintf(message, sizeof message, "cfdsim: %s is damaged: HDF5 hangs or crashes in it\n",
             path.text);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = give_up}, &before[i]);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM};
    has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = LIMIT_SECONDS}, NULL);
}

void h5_unwatch(void) {
    if (has_timer)
        timer_delete(timer);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &before[i], NULL);
}
