#pragma once

#include <stdbool.h>

/* Reads a positive duration: numbers with units (45s, 90m, 1.5h, 1d12h), or any of Slurm's forms
 * (minutes, M:S, H:M:S, D-H, D-H:M, D-H:M:S). */
bool duration_parse(const char *text, double *seconds);
