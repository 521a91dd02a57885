/* Any file, with any --set, is either refused with a cause or resolves to a case that reads back
 * as itself. Bytes of value 1 separate the file from the overrides. */
#include <stdlib.h>
#include <string.h>

#include "case/differences.h"
#include "case/encoding.h"
#include "case/field_checks.h"
#include "case/load.h"
#include "case/sample.h"

enum { MAX_OVERRIDES = 4 };

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        abort();
    }
}

static void check_round_trip(const struct sim_case *sim) {
    struct error error = {0};
    struct sim_case *again = case_parse("again.cfg", case_resolved_text(sim), NULL, 0, &error);
    require(again, error.message);
    require(strcmp(case_resolved_text(sim), case_resolved_text(again)) == 0,
            case_resolved_text(sim));
    require(case_differences(sim, again, ALL_KEYS, error.message, sizeof error.message) == 0,
            error.message);
    case_free(again);
}

static void sample_first_cell(const struct sim_case *sim) {
    const struct box cell = {{0, 0, 0}, {1, 1, 1}};
    double values[MAX_INITIAL_FIELDS];
    struct error error = {0};
    if (!sim->initial.file) {
        sample_initial(sim, &cell, values);
        check_initial(sim, &cell, values, &error);
    }
    struct box whole = grid_box(&sim->grid);
    if (box_cells(&whole) < 1000)
        case_check_fields(sim, &whole, &error);
}

static void read_case(char *text) {
    const char *overrides[MAX_OVERRIDES];
    int count = 0;
    bool may_be_quoted = strstr(text, "syntax error");
    for (char *mark = text; count < MAX_OVERRIDES && (mark = strchr(mark, 1));) {
        *mark++ = '\0';
        overrides[count++] = mark;
    }
    struct error error = {0};
    struct sim_case *sim = case_parse("fuzz.cfg", text, overrides, count, &error);
    require(sim || (error.code == EXIT_BAD_INPUT && error.message[0]), "refused without a cause");
    /* libconfig's own complaint would mean that the pass before it has missed something. */
    require(may_be_quoted || !strstr(error.message, ": syntax error\n    "), error.message);
    if (sim) {
        check_round_trip(sim);
        sample_first_cell(sim);
    }
    case_free(sim);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    const char *problem = NULL, *text = decode_text(&arena, (const char *)data, size, &problem);
    /* Random file names must not reach the file system. */
    if (text && !strstr(text, "@include"))
        read_case(arena_format(&arena, "%s", text));
    arena_free(&arena);
    return 0;
}
