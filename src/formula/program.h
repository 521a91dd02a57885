/* The program that a formula compiles to: instructions in postfix order, for a stack of rows. */
#pragma once

#include "formula/formula.h"
#include "physics/formula.h"

enum { MAX_STACK = 2 * MAX_FORMULA_DEPTH + 8, ALL_AXES = 7 };

struct function {
    const char *name;
    enum operation operation;
    int operands;
    bool takes_more; /* min(a, b, c) is min(min(a, b), c) */
};

struct formula {
    struct instruction *code;
    int length, capacity;
};

extern const struct function formula_functions[]; /* ends with a NULL name */

/* Appends an instruction, or works it out at once if its operands are numbers. */
void program_append(struct arena *arena, struct formula *formula, struct instruction instruction);
int program_stack_depth(const struct formula *formula);
