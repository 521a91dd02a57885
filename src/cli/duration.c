#include "cli/duration.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DAYS, HOURS, MINUTES, SECONDS, UNIT_COUNT };
static const char UNIT_LETTERS[] = "dhms";
static const double UNIT_SECONDS[UNIT_COUNT] = {86400, 3600, 60, 1};

/* Plain decimals only: strtod alone would also take signs, exponents and "inf". */
static bool take_number(const char **text, double *number) {
    char *end;
    *number = strtod(*text, &end);
    bool ok = end > *text && end == *text + strspn(*text, "0123456789.");
    *text = end;
    return ok;
}

static double with_units(const char *text) {
    double seconds = 0, number;
    for (const char *units_left = UNIT_LETTERS; *text; text++) {
        if (!take_number(&text, &number) || !*text)
            return NAN;
        units_left = strchr(units_left, tolower((unsigned char)*text));
        if (!units_left)
            return NAN;
        seconds += number * UNIT_SECONDS[units_left++ - UNIT_LETTERS];
    }
    return seconds;
}

static double in_slurm_form(const char *text) {
    bool has_two_colons = strchr(text, ':') != strrchr(text, ':');
    int first = strchr(text, '-') ? DAYS : has_two_colons ? HOURS : MINUTES;
    double seconds = 0, number;
    for (int unit = first; unit < UNIT_COUNT && take_number(&text, &number); unit++) {
        if (unit > first && number * UNIT_SECONDS[unit] >= UNIT_SECONDS[unit - 1])
            break;
        seconds += number * UNIT_SECONDS[unit];
        if (!*text)
            return seconds;
        if (*text++ != (unit == DAYS ? '-' : ':'))
            break;
    }
    return NAN;
}

bool duration_parse(const char *text, double *seconds) {
    *seconds = with_units(text);
    if (isnan(*seconds))
        *seconds = in_slurm_form(text);
    return *seconds > 0;
}
