#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "case/case.h"
#include "case/load.h"
#include "case/warnings.h"

/* A box in the x-y plane. What follows it stands on line 2. */
#define PLANE                                                                                      \
    "grid = { nx = 4; ny = 4; lx = 1; ly = 1; }; time = { end = 1; }; gas = { viscosity = 1; };"   \
    "initial = { rho = \"2 + x*y + noise(1)\"; p = \"lz\"; };\n"

static char last_warning[1000];
static int warning_count;

static warning_printer keep;
static void keep(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_warning, sizeof last_warning, format, arguments);
    va_end(arguments);
    warning_count++;
}

/* `override` may be NULL, and so is `warning` where there must be none. */
static void expect(const char *text, const char *override, const char *warning) {
    struct error error = {0};
    struct sim_case *sim = case_parse("a.cfg", text, &override, override != NULL, &error);
    assert_string_equal(error.message, "");
    warning_count = 0;
    case_warn_of_slips(sim, keep);
    case_free(sim);
    assert_int_equal(warning_count, warning != NULL);
    if (warning)
        assert_non_null(strstr(last_warning, warning));
}

static void a_setting_on_an_axis_that_was_left_out_is_doubted(void **state) {
    (void)state;
    expect(PLANE "boundary = { z = \"wall\"; };", NULL, "a.cfg:2: boundary.z.type refers to z");
    expect(PLANE "boundary = { y = \"wall\"; z_max = { velocity = [1, 0, 0]; }; };", NULL,
           "a.cfg:2: boundary.z_max.velocity refers to z");
    expect(PLANE "forcing = { gravity = [0, 0, -1]; };", NULL, "forcing.gravity refers to z");
    expect(PLANE, "initial.u=tanh(z)", "--set initial.u: initial.u refers to z");
    expect(PLANE "boundary = { x = { type = \"inflow\"; rho = 1; p = 1; u = \"z\"; }; };", NULL,
           "a.cfg:2: boundary.x_min.u refers to z");
}

static void an_axis_that_is_meant_to_be_inactive_is_not(void **state) {
    (void)state;
    expect(PLANE, NULL, NULL);
    expect(PLANE "boundary = { z = \"Periodic\"; };", NULL, NULL);
    expect(PLANE "boundary = { z = \"wall\"; };", "grid.nz=1", NULL);
    expect(PLANE "boundary = { z = \"wall\"; };", "boundary.z=periodic", NULL);
    expect(PLANE "boundary = { z = \"wall\"; };", "boundary.z=default", NULL);
    expect(PLANE "boundary = { y = \"wall\"; };", "grid.ny=1", NULL);
    expect(PLANE "forcing = { force = [0, 0, 1]; };", NULL, NULL);
}

static void averages_that_would_be_of_no_use_are_doubted(void **state) {
    (void)state;
    expect(PLANE "statistics = { start = 0.5; };", NULL, NULL);
    expect(PLANE "statistics = { start = 2; };", NULL, "a.cfg:2: statistics.start = 2 is after");
    expect(PLANE "statistics = { every_steps = 2; };", "boundary.y=wall",
           "a.cfg:2: the statistics average over x and y");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_on_an_axis_that_was_left_out_is_doubted),
        cmocka_unit_test(an_axis_that_is_meant_to_be_inactive_is_not),
        cmocka_unit_test(averages_that_would_be_of_no_use_are_doubted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
