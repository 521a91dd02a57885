#include "formula/program.h"

#include <math.h>

/* A NaN survives comparisons, min and max, so that the checks on the result see it. Only a branch
 * that is not taken drops one. */
static double truth(bool holds, double a, double b) {
    return isnan(a) || isnan(b) ? (double)NAN : holds;
}

static double smaller(double a, double b) {
    return a < b || isnan(a) ? a : b;
}

static double larger(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

static double sign(double a) {
    return a > 0 ? 1 : a < 0 ? -1 : a;
}

static double sech(double a) {
    return 1 / cosh(a);
}

#define OF_ONE(function)                                                                           \
    { .name = #function, .of_one = (function) }
#define OF_TWO(function)                                                                           \
    { .name = #function, .of_two = (function) }

// clang-format off
const struct function formula_functions[] = {
    {.name = "noise"}, /* of the cell, so an operation of its own */
    OF_TWO(pow),
    OF_ONE(sin), OF_ONE(cos), OF_ONE(tan), OF_ONE(asin), OF_ONE(acos), OF_ONE(atan), OF_TWO(atan2),
    OF_ONE(sinh), OF_ONE(cosh), OF_ONE(tanh), OF_ONE(asinh), OF_ONE(acosh), OF_ONE(atanh),
    OF_ONE(exp), OF_ONE(exp2), OF_ONE(expm1), OF_ONE(log), OF_ONE(log2), OF_ONE(log10),
    OF_ONE(log1p), OF_ONE(sqrt), OF_ONE(cbrt), OF_TWO(hypot), OF_ONE(erf), OF_ONE(erfc),
    OF_ONE(tgamma), OF_ONE(j0), OF_ONE(j1), OF_ONE(floor), OF_ONE(ceil), OF_ONE(round),
    OF_ONE(trunc), OF_ONE(rint), OF_TWO(fmod), OF_TWO(remainder), OF_TWO(copysign), OF_TWO(fdim),
    OF_ONE(fabs), OF_ONE(sign), OF_ONE(sech),
    {.name = "abs", .of_one = fabs},
    {.name = "ln", .of_one = log},
    {.name = "min", .of_two = smaller, .takes_more = true},
    {.name = "max", .of_two = larger, .takes_more = true},
    {.name = "fmin", .of_two = smaller},
    {.name = "fmax", .of_two = larger},
    {0},
};

#define ON_ROW(operation, value) \
    case operation: for (int i = 0; i < count; i++) a[i] = (value); break
// clang-format on

void program_apply(const struct instruction *instruction, int count, double *restrict a,
                   const double *restrict b, const double *restrict c) {
    const struct function *f = instruction->function;
    switch (instruction->operation) {
        ON_ROW(OP_NEGATE, -a[i]);
        ON_ROW(OP_NOT, truth(a[i] == 0, a[i], 0));
        ON_ROW(OP_SQUARE, a[i] * a[i]);
        ON_ROW(OP_ADD, a[i] + b[i]);
        ON_ROW(OP_SUBTRACT, a[i] - b[i]);
        ON_ROW(OP_MULTIPLY, a[i] * b[i]);
        ON_ROW(OP_DIVIDE, a[i] / b[i]);
        ON_ROW(OP_LESS, truth(a[i] < b[i], a[i], b[i]));
        ON_ROW(OP_LESS_OR_EQUAL, truth(a[i] <= b[i], a[i], b[i]));
        ON_ROW(OP_GREATER, truth(a[i] > b[i], a[i], b[i]));
        ON_ROW(OP_GREATER_OR_EQUAL, truth(a[i] >= b[i], a[i], b[i]));
        ON_ROW(OP_EQUAL, truth(a[i] == b[i], a[i], b[i]));
        ON_ROW(OP_UNEQUAL, truth(a[i] != b[i], a[i], b[i]));
        ON_ROW(OP_AND, a[i] == 0 ? 0 : truth(b[i] != 0, a[i], b[i]));
        ON_ROW(OP_OR, truth(a[i] != 0 || b[i] != 0, a[i], a[i] == 0 ? b[i] : 0));
        ON_ROW(OP_CHOOSE, isnan(a[i]) ? a[i] : a[i] != 0 ? b[i] : c[i]);
        ON_ROW(OP_CALL, f->of_one ? f->of_one(a[i]) : f->of_two(a[i], b[i]));
    default: /* these need to know the cell */
        break;
    }
}

void program_append(struct arena *arena, struct formula *formula, struct instruction instruction) {
    const struct instruction *code = formula->code;
    if (instruction.function && instruction.function->of_two == pow &&
        !code[formula->length - 1].axes && code[formula->length - 1].number == 2) {
        formula->length--;
        instruction = (struct instruction){.operation = OP_SQUARE, .operands = 1};
    }
    double numbers[3] = {instruction.number};
    instruction.first = formula->length;
    for (int operand = instruction.operands - 1; operand >= 0; operand--) {
        const struct instruction *result = &code[instruction.first - 1];
        numbers[operand] = result->number;
        instruction.axes |= result->axes;
        instruction.first = result->first;
    }
    if (!instruction.axes) {
        program_apply(&instruction, 1, &numbers[0], &numbers[1], &numbers[2]);
        formula->length = instruction.first;
        instruction = (struct instruction){.first = instruction.first, .number = numbers[0]};
    }
    if (formula->length == formula->capacity)
        formula->code = arena_extend(arena, formula->code, formula->capacity++, sizeof instruction);
    formula->code[formula->length++] = instruction;
}

int program_stack_depth(const struct formula *formula) {
    int depth = 0, deepest = 0;
    for (int i = 0; i < formula->length; i++) {
        depth += 1 - formula->code[i].operands;
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

bool formula_varies_along(const struct formula *formula, int axis) {
    return formula->code[formula->length - 1].axes >> axis & 1;
}

double formula_value(const struct formula *formula) {
    return formula->code[0].number;
}

bool formula_equal(const struct formula *a, const struct formula *b) {
    if (a->length != b->length)
        return false;
    for (int i = 0; i < a->length; i++) {
        const struct instruction *p = &a->code[i], *q = &b->code[i];
        bool same_number = p->number == q->number || (isnan(p->number) && isnan(q->number));
        if (p->operation != q->operation || p->function != q->function || !same_number)
            return false;
    }
    return true;
}

bool formula_uses_coordinate(const struct formula *formula, int axis) {
    for (int i = 0; i < formula->length; i++)
        if ((int)formula->code[i].operation == OP_X + axis)
            return true;
    return false;
}
