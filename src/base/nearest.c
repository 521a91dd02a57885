#include "base/nearest.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static bool same(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

int edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    int rows = (int)strnlen(a, LONGEST), columns = (int)strnlen(b, LONGEST);
    int cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i > 0 && j > 0)
                best = smaller(cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]),
                               smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

bool means(const char *typed, const char *ours) {
    // clang-format off
    static const char *const pairs[][2] = {
        /* keys */
        {"density", "rho"}, {"pressure", "p"}, {"t", "temperature"}, {"mu", "viscosity"},
        {"nu", "viscosity"}, {"re", "viscosity"}, {"reynolds", "viscosity"}, {"pr", "prandtl"},
        {"dir", "directory"}, {"t_end", "end"}, {"tend", "end"}, {"tmax", "end"}, {"g", "gravity"},
        {"c", "speed"}, {"mesh", "grid"}, {"domain", "grid"}, {"left", "x_min"},
        {"right", "x_max"}, {"bottom", "z_min"}, {"top", "z_max"},
        /* choices; by its spelling, no-slip would be taken for its opposite */
        {"no-slip", "wall"}, {"no_slip", "wall"}, {"no slip", "wall"}, {"noslip", "wall"},
        {"symmetry", "slip"}, {"reflecting", "slip"}, {"free-slip", "slip"}, {"inlet", "inflow"},
        {"dirichlet", "fixed"}, {"neumann", "free"}, {"euler", "navier-stokes"},
        {"float", "single"}, {"temperature", "T"}, {"velocity", "u"},
        /* functions */
        {"rand", "noise"}, {"randn", "noise"}, {"random", "noise"},
    };
    // clang-format on
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (strcasecmp(typed, pairs[i][0]) == 0 && strcmp(ours, pairs[i][1]) == 0)
            return true;
    return strcasecmp(typed, ours) == 0;
}

void nearest_offer(struct nearest *nearest, const char *name) {
    int distance = means(nearest->typed, name) ? 0 : edit_distance(nearest->typed, name);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

const char *nearest_hint(struct arena *arena, const struct nearest *nearest) {
    if (!nearest->best || 2 * nearest->distance > (int)strlen(nearest->typed))
        return "";
    return arena_format(arena, "; did you mean \"%s\"?", nearest->best);
}
