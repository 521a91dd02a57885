# The tests: cmocka for units, pytest for the binary as a user drives it.
PYTEST_WORKERS = $(if $(PYTEST_JOBS),$(shell $(PYTHON) -c 'import xdist' 2>/dev/null && echo --numprocesses=$(PYTEST_JOBS)))
PYTEST = CFDSIM='$(abspath $(BINARY))' $(PYTHON) -m pytest $(PYTEST_WORKERS) $(PYTEST_OPTIONS)

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
.SECONDARY: $(UNIT_TESTS:%=%.c.double.o)

$(UNIT_TESTS:%=%.c.double.o): private C_OPTIONS += $(CMOCKA_CFLAGS)
$(UNIT_TESTS:%=%.c.double.o): | have-cmocka
$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.c.double.o $(BUILD)/libcfdsim.a
	$(SHOW) "link $@"
	$(QUIET)$(LINK) -o $@ $^ $(CMOCKA_LIBS) $(LIBRARIES)

.PHONY: test test-unit test-gpu
## test: run all tests; those that need a GPU are skipped without one
test: test-unit $(BINARY) | have-python
	$(PYTEST)

# As many workers as make has jobs. More than 16 would spend their time on starting.
MAKE_JOBS = $(or $(patsubst -j%,%,$(filter -j%,$(MAKEFLAGS))),auto)
test: PYTEST_WORKERS = --numprocesses=$(or $(PYTEST_JOBS),$(MAKE_JOBS) --maxprocesses=16)

## test-unit: run only the C unit tests
test-unit: $(UNIT_TESTS)
	@set -e; for program in $^; do $$program; done

## test-gpu: run only the tests that need a GPU
test-gpu: $(BINARY) | have-python
	$(PYTEST) -m gpu -rs
