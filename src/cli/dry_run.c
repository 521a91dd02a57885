#include "cli/dry_run.h"

#include <math.h>
#include <string.h>
#include <sys/statvfs.h>

#include "cli/channel_estimate.h"
#include "cli/messages.h"
#include "cli/rank_map.h"
#include "initial/state.h"
#include "io/console.h"
#include "io/directory.h"
#include "run/outputs.h"
#include "run/resume.h"

/* A larger grid is sampled in blocks, spread evenly from one end of each axis to the other. */
enum { MOST_CELLS_TO_VISIT = 1 << 25, BLOCKS_PER_AXIS = 5, BLOCK_WIDTH = 32 };

/* What a file takes besides its arrays, and a number in history.csv. */
enum { FILE_OVERHEAD_BYTES = 16000, NUMBER_BYTES = 22 };

static bool inspect_blocks(const struct sim_case *sim, struct initial_survey *survey,
                           struct error *error) {
    enum { COUNT = BLOCKS_PER_AXIS * BLOCKS_PER_AXIS * BLOCKS_PER_AXIS };
    struct box blocks[COUNT];
    int count = 0;
    for (int index = 0; index < COUNT; index++) {
        bool is_new = true;
        for (int axis = 0, rest = index; axis < 3; axis++, rest /= BLOCKS_PER_AXIS) {
            int64_t n = sim->grid.n[axis], place = rest % BLOCKS_PER_AXIS;
            int64_t width = n > BLOCKS_PER_AXIS * BLOCK_WIDTH ? BLOCK_WIDTH : n;
            blocks[count].start[axis] = place * (n - width) / (BLOCKS_PER_AXIS - 1);
            blocks[count].count[axis] = width;
            is_new &= width < n || place == 0;
        }
        count += is_new;
    }
    return initial_state_survey(sim, blocks, count, survey, error);
}

static double free_disk_bytes(const char *directory) {
    struct path path = path_in(directory[0] == '/' ? "" : ".", directory);
    struct statvfs disk;
    for (char *slash; statvfs(path_in(path.text, ".").text, &disk) != 0; *slash = '\0')
        if (!(slash = strrchr(path.text, '/')))
            return INFINITY;
    return (double)disk.f_bavail * (double)disk.f_frsize;
}

static double periods_in(double interval, int64_t every_steps, double steps, double end) {
    return interval > 0      ? end / interval
           : every_steps > 0 ? steps / (double)every_steps
                             : fmin(steps, 1);
}

static double probe_and_slice_bytes(const struct sim_case *sim, double steps, double end) {
    struct box whole = grid_box(&sim->grid);
    const struct output_settings *output = &sim->output;
    double rows = output->probe_count * (1 + periods_in(0, output->probe_steps, steps, end));
    double times = 1 + fmin(steps, periods_in(output->slices.interval, output->slices.every_steps,
                                              steps, end));
    return rows * backend_probe_columns(sim).count * NUMBER_BYTES +
           times * ((double)slices_bytes(sim, &whole) + slice_count(sim) * FILE_OVERHEAD_BYTES);
}

static void say_disk(const struct sim_case *sim, double steps, double end) {
    const struct output_settings *output = &sim->output;
    const int64_t *n = sim->grid.n;
    double periods = periods_in(output->interval, output->every_steps, steps, end);
    double snapshots = 1 + ceil(periods - CLOCK_SLACK);
    double snapshot = (double)outputs_snapshot_bytes(sim, grid_cells(&sim->grid)) +
                      FILE_OVERHEAD_BYTES + 3.0 * sizeof(double) * (double)(n[0] + n[1] + n[2]);
    double checkpoint = (double)(outputs_checkpoint_bytes(sim, grid_cells(&sim->grid)) +
                                 backend_averages_bytes(sim)) +
                        FILE_OVERHEAD_BYTES;
    double history =
        steps / (double)output->history_steps * backend_history_columns(sim).count * NUMBER_BYTES;
    double small = probe_and_slice_bytes(sim, steps, end);
    /* Two checkpoints stay while a third is written. */
    double total = snapshots * snapshot + 3 * checkpoint + history + small;
    double available = free_disk_bytes(output->directory);
    console_say("  disk    %s in %s: %.0f snapshots of %s, and up to 3 checkpoints of %s",
                phrase_bytes(total).text, output->directory, snapshots, phrase_bytes(snapshot).text,
                phrase_bytes(checkpoint).text);
    if (small > 0)
        console_say("          and %s of probes and slices", phrase_bytes(small).text);
    if (total > available)
        console_warn("the run needs %s of disk space, and %s has only %s free",
                     phrase_bytes(total).text, output->directory, phrase_bytes(available).text);
}

static void say_cost(const struct sim_case *sim, const struct step_limit *limit) {
    const struct time_settings *time = &sim->time;
    double buffer = (double)outputs_buffer_bytes(sim);
    console_say("  memory  %s on a GPU with %s on its host, or %s on a CPU",
                phrase_bytes((double)backend_bytes(sim, DEVICE_GPU)).text,
                phrase_bytes(buffer).text,
                phrase_bytes((double)backend_bytes(sim, DEVICE_CPU) + buffer).text);
    say_step(sim, limit);
    double dt = time->dt > 0 ? time->dt : time->cfl * limit->dt;
    double steps = isfinite(time->end) ? ceil(time->end / dt - CLOCK_SLACK) : (double)time->steps;
    double end = isfinite(time->end) ? time->end : steps * dt;
    console_say("  length  %.0f steps to t = %g%s", steps, end,
                time->dt > 0 ? "" : ", if dt stays as it is");
    say_disk(sim, steps, end);
}

static void say_directory(const struct sim_case *sim, const struct arguments *arguments,
                          const struct resume *resume) {
    const char *directory = sim->output.directory;
    if (resume->beginning == BEGIN_NOTHING_TO_DO)
        console_say("The run in %s has already finished.", directory);
    else if (resume->beginning == BEGIN_AT_CHECKPOINT)
        console_say("The run in %s would go on from t = %g.", directory, resume->header.clock.time);
    else if (directory_holds_run(directory))
        console_say("%s holds a run%s.", directory,
                    arguments->resume || arguments->overwrite ? ", which would be replaced"
                                                              : ": give --resume or --overwrite");
}

bool dry_run(const struct sim_case *sim, const struct arguments *arguments, struct error *error) {
    /* A refusal is better met here than after a wait in the queue. */
    struct resume resume = {.beginning = BEGIN_AFRESH};
    if ((arguments->resume || arguments->overwrite) &&
        !resume_decide(sim, arguments, &resume, error))
        return false;
    struct initial_survey survey;
    bool is_sampled = grid_cells(&sim->grid) > MOST_CELLS_TO_VISIT;
    if (!(is_sampled ? inspect_blocks : initial_state_check)(sim, &survey, error))
        return false;
    console_say("%s", case_resolved_text(sim));
    say_case(sim);
    say_partition(sim);
    say_cost(sim, &survey.limit);
    if (is_channel(sim))
        say_channel_estimate(sim, survey.mean_rho, survey.mean_p);
    say_directory(sim, arguments, &resume);
    console_say("The case is valid%s. Nothing was run or written.",
                is_sampled ? " in a sample of its cells; a run checks them all" : "");
    return true;
}
