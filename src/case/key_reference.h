/* The output of --keys: Markdown that reads well as it is, and so also docs/keys.md. */
#pragma once

#include <stdio.h>

void case_print_keys(FILE *stream);
