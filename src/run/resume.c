#include "run/resume.h"

#include <string.h>

#include "case/differences.h"
#include "case/load.h"
#include "io/console.h"
#include "io/directory.h"
#include "io/summary.h"
#include "monitors/averages.h"
#include "monitors/schedule.h"
#include "monitors/slices.h"
#include "parallel/ranks.h"

static bool check_same_case(const struct sim_case *before, const struct sim_case *sim,
                            struct error *error) {
    char list[sizeof error->message / 2];
    int count = case_differences(before, sim, KEYS_OF_PHYSICS, list, sizeof list);
    return count == 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "%s holds a run of another case, which --resume cannot continue. Give another "
                "--output; to carry its state over, also its checkpoint as initial.file. "
                "These keys differ:\n%s",
                sim->output.directory, list);
}

/* No step is left to take, so the new settings come to nothing. */
static void warn_of_unused_settings(const struct sim_case *before, const struct sim_case *sim) {
    char list[1024];
    if (case_differences(before, sim, ALL_KEYS, list, sizeof list) > 0)
        console_warn("the run in %s has reached its end with other settings, and no step is taken "
                     "with these. For a run of their own, give --sweep in place of --set, or "
                     "another --output:\n%s",
                     sim->output.directory, list);
}

/* Leaves `*saved` NULL where there is no checkpoint at all. */
static bool find_checkpoint(const char *directory, struct resume *resume, struct sim_case **saved,
                            struct error *error) {
    struct error faults[2] = {0};
    const char *names[2] = {CHECKPOINT_FILE, PREVIOUS_CHECKPOINT_FILE};
    for (int i = 0; i < 2 && !*saved; i++) {
        resume->checkpoint = path_in(directory, names[i]);
        if (!file_exists(resume->checkpoint.text))
            continue;
        if (!ranks_share(&resume->checkpoint, sizeof resume->checkpoint, 0, error))
            return false;
        if (checkpoint_inspect(resume->checkpoint.text, &resume->header, saved, &faults[i]) ==
            CHECKPOINT_UNREADABLE)
            return FAIL(error, faults[i].code, "%s", faults[i].message);
    }
    resume->newest_is_damaged = failed(&faults[0]);
    if (*saved && resume->newest_is_damaged)
        console_warn("%s. Using %s instead", faults[0].message, resume->checkpoint.text);
    if (*saved || (!failed(&faults[0]) && !failed(&faults[1])))
        return true;
    return FAIL(error, EXIT_FILE,
                "%s%s%s\nThere is no other checkpoint. Give a snapshot as initial.file, with "
                "another --output, or start again with --overwrite.",
                faults[0].message, failed(&faults[0]) && failed(&faults[1]) ? "\n" : "",
                faults[1].message);
}

/* A run that was killed before its first checkpoint starts again. No other may be replaced. */
static bool check_may_restart(const struct sim_case *sim, struct error *error) {
    const char *directory = sim->output.directory;
    if (summary_says(directory, EXIT_FINISHED) || summary_says(directory, EXIT_INTERRUPTED))
        return FAIL(error, EXIT_FILE,
                    "%s is gone, so the run there cannot be resumed. Give a snapshot as "
                    "initial.file, with another --output, or start again with --overwrite",
                    path_in(directory, CHECKPOINT_FILE).text);
    struct path path = path_in(directory, CASE_FILE);
    struct error refusal = {0};
    struct sim_case *before = case_load(path.text, NULL, 0, &refusal);
    if (before) {
        bool is_same = check_same_case(before, sim, error);
        case_free(before);
        return is_same;
    }
    return FAIL(error, EXIT_FILE,
                "%s holds results but neither a checkpoint nor a readable " CASE_FILE
                ". Give --overwrite to replace them, or another --output",
                directory);
}

static bool decide_to_resume(const struct sim_case *sim, struct resume *resume,
                             struct error *error) {
    const char *directory = sim->output.directory;
    struct sim_case *saved = NULL;
    if (!find_checkpoint(directory, resume, &saved, error))
        return false;
    if (!saved)
        return check_may_restart(sim, error);
    bool ok = check_same_case(saved, sim, error) && averaging_decide(saved, sim, resume, error) &&
              slices_decide(sim, resume->checkpoint.text, &resume->slice_count, error);
    int64_t step = resume->header.clock.step;
    resume->probe_count = saved->output.probe_count;
    resume->probe_past = (struct history_past){step, step - step % saved->output.probe_steps};
    bool has_ended = schedule_has_ended(sim, &resume->header.clock, &resume->log);
    if (ok && has_ended)
        warn_of_unused_settings(saved, sim);
    case_free(saved);
    bool is_done =
        has_ended && !resume->newest_is_damaged && summary_says(directory, EXIT_FINISHED);
    resume->beginning = is_done ? BEGIN_NOTHING_TO_DO : BEGIN_AT_CHECKPOINT;
    return ok;
}

/* A resolved case, which a run may replace, is known by its opening comment. */
static bool would_replace_users_case(const struct sim_case *sim) {
    if (!directory_owns(sim->output.directory, sim->path))
        return false;
    char start[32];
    file_read_start(sim->path, start, sizeof start);
    return strncmp(start, case_resolved_text(sim), sizeof start - 1) != 0;
}

bool resume_decide(const struct sim_case *sim, const struct arguments *arguments,
                   struct resume *resume, struct error *error) {
    const char *directory = sim->output.directory;
    *resume = (struct resume){.beginning = BEGIN_AFRESH};
    if (!directory_holds_run(directory))
        return true;
    if (would_replace_users_case(sim))
        return FAIL(error, EXIT_BAD_INPUT,
                    "the run would write its own " CASE_FILE
                    " over %s. Rename that file, or give another --output",
                    sim->path);
    if (!arguments->resume && !arguments->overwrite)
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s already holds a run. Give --resume to continue it, --overwrite to replace "
                    "it, or another --output",
                    directory);
    /* What a broken-off --overwrite has left is no run to continue. */
    if (arguments->resume && !directory_is_half_cleared(directory) &&
        !decide_to_resume(sim, resume, error))
        return false;
    if (resume->beginning == BEGIN_AFRESH && sim->initial.file &&
        directory_owns(directory, sim->initial.file))
        return FAIL(error, EXIT_BAD_INPUT,
                    "initial.file %s belongs to the run that this one would replace. Copy it "
                    "elsewhere, or give another --output",
                    sim->initial.file);
    return true;
}

/* The first rank names each checkpoint that it inspects, and at last gives an empty name. */
bool resume_follow(struct resume *resume, struct error *error) {
    struct path path = {""};
    while (ranks_share(&path, sizeof path, 0, error) && path.text[0]) {
        struct checkpoint_header header;
        struct sim_case *saved = NULL;
        struct error fault = {0};
        if (checkpoint_inspect(path.text, &header, &saved, &fault) == CHECKPOINT_UNREADABLE)
            return FAIL(error, fault.code, "%s", fault.message);
        case_free(saved);
    }
    return ranks_share(resume, sizeof *resume, 0, error);
}

struct backend *resume_start(const struct resume *resume, const struct outputs *outputs,
                             struct error *error) {
    struct backend *backend = backend_create(outputs->sim, outputs->device, error);
    bool ok = backend != NULL;
    for (int variable = 0; ok && variable < backend_state_variables(outputs->sim).count;
         variable++) {
        struct checkpoint_array array = outputs_state_array(outputs, variable);
        ok = checkpoint_read(resume->checkpoint.text, &array, error) &&
             backend_restore(backend, variable, array.values, error);
    }
    if (ok && outputs->averages.log)
        ok = averaging_restore(resume, &outputs->averages, backend, error);
    if (ok && backend_start(backend, &resume->header.clock, error))
        return backend;
    backend_destroy(backend);
    return NULL;
}
