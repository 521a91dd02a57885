/* The program that a formula compiles to: instructions in postfix order, for a stack of rows. */
#pragma once

#include "formula/formula.h"

enum operation {
    OP_NUMBER,
    OP_X,
    OP_Y,
    OP_Z,
    OP_NOISE,
    OP_NEGATE,
    OP_NOT,
    OP_SQUARE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_GREATER,
    OP_GREATER_OR_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_CHOOSE,
    OP_CALL,
};

enum { MAX_STACK = 2 * MAX_FORMULA_DEPTH + 8, ALL_AXES = 7 };

struct function {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    bool takes_more; /* min(a, b, c) is min(min(a, b), c) */
};

struct instruction {
    enum operation operation;
    int operands;
    unsigned axes; /* a bit for each axis along which the result varies */
    int first;     /* where the sub-expression that ends here begins */
    double number;
    const struct function *function;
};

struct formula {
    struct instruction *code;
    int length, capacity;
};

extern const struct function formula_functions[]; /* ends with a NULL name */

/* An operation on `count` values of each operand. The result replaces the first. */
void program_apply(const struct instruction *instruction, int count, double *restrict a,
                   const double *restrict b, const double *restrict c);

/* Appends an instruction, or works it out at once if its operands are numbers. */
void program_append(struct arena *arena, struct formula *formula, struct instruction instruction);
int program_stack_depth(const struct formula *formula);
