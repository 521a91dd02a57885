#include "cli/run_case.h"

#include <inttypes.h>

#include "base/stopwatch.h"
#include "cli/devices.h"
#include "cli/messages.h"
#include "cli/rank_map.h"
#include "initial/state.h"
#include "io/claim.h"
#include "io/console.h"
#include "io/directory.h"
#include "parallel/ranks.h"
#include "run/divergence.h"
#include "run/resume.h"
#include "run/stop.h"
#include "run/time_loop.h"

struct run {
    const struct sim_case *sim;
    const struct arguments *arguments;
    double began;
    struct resume resume;
    struct device *device;
    struct error no_gpu;
    struct backend *backend;
    struct outputs outputs;
};

/* Any other directory is claimed later, once the case has passed every check. */
static bool examine_directory(struct run *run, struct error *error) {
    const char *directory = run->sim->output.directory;
    bool is_reused =
        (run->arguments->resume || run->arguments->overwrite) && file_exists(directory);
    return (!is_reused || claim_lock(directory, error)) &&
           resume_decide(run->sim, run->arguments, &run->resume, error);
}

static bool decide_beginning(struct run *run, struct error *error) {
    return (!is_first_rank() || examine_directory(run, error)) &&
           resume_follow(&run->resume, error);
}

static bool claim_directory(struct run *run, struct error *error) {
    const char *directory = run->sim->output.directory;
    if (is_first_rank() && !claim_is_held()) {
        if (!directory_create(directory, error) || !claim_lock(directory, error))
            return false;
        if (directory_holds_run(directory))
            return FAIL(error, EXIT_BAD_INPUT, "another cfdsim has just written to %s", directory);
    }
    return claim_enter(directory, error);
}

static bool open_device(struct run *run, struct error *error) {
    run->device = devices_choose(run->arguments->device, &run->no_gpu, error);
    return run->device && devices_check_memory(run->sim, run->device, error);
}

static bool introduce(const struct run *run, struct error *error) {
    say_case(run->sim);
    say_device(run->sim, run->device, &run->no_gpu);
    return say_rank_map(run->sim, run->device, error);
}

static bool start_afresh(struct run *run, struct error *error) {
    const struct sim_case *sim = run->sim;
    struct initial_survey survey;
    if (!initial_state_check(sim, &survey, error))
        return false;
    if (!introduce(run, error))
        return false;
    say_step(sim, &survey.limit);
    return outputs_allocate(&run->outputs, sim, run->device, error) &&
           (run->backend = initial_state_start(sim, run->device, error)) &&
           divergence_check(sim, run->backend, error) && claim_directory(run, error) &&
           outputs_begin(&run->outputs, run->backend, error);
}

static bool start_at_checkpoint(struct run *run, struct error *error) {
    const struct sim_case *sim = run->sim;
    const struct resume *resume = &run->resume;
    if (!introduce(run, error))
        return false;
    console_say("  resume  from %s at step %" PRId64 ", t = %.9g", resume->checkpoint.text,
                resume->header.clock.step, resume->header.clock.time);
    /* A damaged checkpoint must go, or it would take the place of the intact previous one. */
    return outputs_allocate(&run->outputs, sim, run->device, error) &&
           (run->backend = resume_start(resume, &run->outputs, error)) &&
           claim_directory(run, error) &&
           (!resume->newest_is_damaged || !is_first_rank() ||
            file_remove(CHECKPOINT_FILE, error)) &&
           outputs_continue(&run->outputs, run->backend, resume, error);
}

static void step_and_sum_up(struct run *run, struct error *error) {
    struct summary summary = {0};
    time_loop_run(&run->outputs, &summary, error);
    writer_wait(&run->outputs.writer, error);
    ranks_agree(error);
    if (!is_first_rank())
        return;
    summary.outcome = error->code;
    summary.wall_seconds = stopwatch_seconds() - run->began;
    if (!failed(error) || error->code == EXIT_DIVERGED || error->code == EXIT_INTERRUPTED)
        summary_write(run->sim, run->device, &summary, error);
    if (!failed(error))
        say_finished(run->sim, &summary, backend_sample_log(run->backend),
                     run->outputs.snapshot_count);
}

static void leave_finished(const struct run *run, struct error *error) {
    const char *directory = run->sim->output.directory;
    const struct clock_state *end = &run->resume.header.clock;
    console_say("The run in %s has already finished, at step %" PRId64 ", t = %.9g.", directory,
                end->step, end->time);
    /* It may have been killed before it had tidied up. */
    if (is_first_rank())
        directory_rewind(directory, INT64_MAX, INT64_MAX, error);
}

static void carry_out(struct run *run, struct error *error) {
    const struct resume *resume = &run->resume;
    if (resume->beginning == BEGIN_NOTHING_TO_DO)
        leave_finished(run, error);
    else if (open_device(run, error) &&
             (resume->beginning == BEGIN_AFRESH ? start_afresh : start_at_checkpoint)(run, error))
        step_and_sum_up(run, error);
}

bool run_case(const struct sim_case *sim, const struct arguments *arguments, struct error *error) {
    struct run run = {.sim = sim, .arguments = arguments, .began = stopwatch_seconds()};
    stop_watch_for(arguments->max_walltime);
    if (decide_beginning(&run, error))
        carry_out(&run, error);
    outputs_close(&run.outputs);
    backend_destroy(run.backend);
    device_close(run.device);
    claim_release();
    return !failed(error);
}
