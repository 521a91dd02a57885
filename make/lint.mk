# Formatters and linters. Each file is a target of its own for clang-tidy, so -j helps.
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
# Paths that the static analyser follows in each function. Its own 225000 take ten times as long.
ANALYZER_NODES ?= 20000

C_FILES := $(sort $(shell find src cuda tests -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh'))
SHELL_FILES := .ci/run $(wildcard make/*.sh scripts/*.sh scripts/*.sbatch)
TIDY_C := $(addprefix tidy/,$(filter-out $(if $(filter 1,$(MPI)),,src/parallel/mpi/%),\
	$(filter %.c,$(C_FILES))))
MPI_INCLUDES = $(if $(filter 1,$(MPI)),$(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show))))
# CUB's device-wide algorithms take clang-tidy over a minute, and are left to nvcc's warnings.
TIDY_CUDA := $(if $(filter 1,$(CUDA)),$(addprefix tidy/,\
	$(shell grep -L -E '<cub/(device/|cub.cuh)' $(filter %.cu,$(C_FILES)))))

# The versions are pinned, since each release finds something new.
PYTHON_LINTERS = ruff==0.17.8 mypy==2.5.0
LINT_VENV = $(BUILD)/lint-venv
# $(call python_linter,NAME): the one that `make deps lint` installed, or else the one on the PATH.
python_linter = PATH='$(abspath $(LINT_VENV))/bin':"$$PATH" $(1)

$(LINT_VENV)/installed: make/lint.mk | system-packages
	python3 -m venv $(LINT_VENV)
	$(LINT_VENV)/bin/pip install --quiet --disable-pip-version-check $(PYTHON_LINTERS)
	@touch $@

LINTS = lint-format lint-python lint-shell $(TIDY_C) $(TIDY_CUDA)
.PHONY: lint format $(LINTS)
deps: $(if $(filter lint,$(GOAL_NEEDS)),$(LINT_VENV)/installed)

## lint: run clang-format, clang-tidy, ruff, mypy and shellcheck
lint: $(LINTS)

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(C_FILES)

lint-python:
	@$(call python_linter,ruff) check --quiet .
	@$(call python_linter,ruff) format --quiet --diff .
	@$(if $(wildcard scripts/*.py),$(call python_linter,mypy))

lint-shell:
	@shellcheck $(SHELL_FILES)

# clang-tidy counts the warnings that it hides, so its output is shown only on a failure.
tidy = output=$$($(CLANG_TIDY) --quiet $(1) -- $(2) -DCFDSIM_SINGLE=0 \
	-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) 2>&1) || { echo "$$output"; exit 1; }

$(TIDY_C): tidy/%:
	$(SHOW) "tidy $*"
	$(QUIET)$(call tidy,$*,-std=c11 -fopenmp $(DEFINES) $(LIBRARY_CFLAGS) $(CMOCKA_CFLAGS) $(MPI_INCLUDES) $(CPPFLAGS))

# The stand-ins in make/lint-stubs/ let a clang older than the toolkit read CUDA, and quickly.
TIDY_CUDA_OPTIONS = -x cuda -std=c++17 --cuda-host-only -nocudalib --cuda-path=$(CUDA_HOME) \
	-Wno-unknown-cuda-version -Xclang -fcuda-allow-variadic-functions $(DEFINES) -Icuda \
	-isystem make/lint-stubs -isystem $(CUDA_HOME)/include/cccl -include cache_hints.h \
	-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__

$(TIDY_CUDA): tidy/%:
	$(SHOW) "tidy $*"
	$(QUIET)$(call tidy,$*,$(TIDY_CUDA_OPTIONS))

## format: reformat all C, CUDA and Python in place
format:
	@$(CLANG_FORMAT) -i $(C_FILES)
	@$(call python_linter,ruff) check --quiet --select I --fix .
	@$(call python_linter,ruff) format --quiet .
