# Installing what is missing, and saying so clearly where nothing was installed.
BUILD_NEEDS = compiler libconfig hdf5 $(if $(filter 1,$(MPI)),mpi)
GOAL_NEEDS = $(filter lint fuzz,$(patsubst format,lint,$(GOALS)))

USER_FLAGS = $(CPPFLAGS) $(LDFLAGS) $(LDLIBS)
INSTALL_DEPS = CC='$(CC)' RUNTIME_LIBS='$(if $(filter 1,$(CUDA)),-lstdc++)' \
	CONFIG_FLAGS='$(CONFIG_CFLAGS) $(CONFIG_LIBS) $(USER_FLAGS)' \
	HDF5_FLAGS='$(HDF5_CFLAGS) $(HDF5_LIBS) $(USER_FLAGS)' \
	MPICC='$(MPICC)' \
	CMOCKA_FLAGS='$(CMOCKA_CFLAGS) $(CMOCKA_LIBS) $(USER_FLAGS)' \
	PYTHON='$(PYTHON)' PYTHON_PROBE='$(PYTHON_PROBE)' bash scripts/install-deps.sh

.PHONY: deps system-packages have-libraries have-cmocka have-python have-nvcc
## deps: install what the build and the tests need (`make deps lint` adds the linters)
deps: system-packages

system-packages:
	@$(INSTALL_DEPS) $(BUILD_NEEDS) cmocka python strace $(GOAL_NEEDS)

have-libraries:
	@$(INSTALL_DEPS) --check $(BUILD_NEEDS)

have-cmocka have-python:
	@$(INSTALL_DEPS) --check $(@:have-%=%)

have-nvcc:
	@command -v $(NVCC) >/dev/null || { echo "Not found: $(NVCC). Load a CUDA 12 or 13 toolkit," \
		"set NVCC=/path/to/nvcc, or build for the CPU alone with CUDA=0." >&2; exit 1; }
	@known=$$($(NVCC) --list-gpu-arch | sed 's/compute_//' | xargs); \
	for arch in $(ARCHITECTURES); do \
		echo "$$known" | grep -qwF "$${arch%[a-z]}" || { echo "CUDA_ARCH: $(NVCC) cannot compile for" \
			"$$arch, only for $$known. Below 75 it takes a CUDA 12 toolkit, since nvcc 13 dropped" \
			"those GPUs; for a newer GPU, a newer toolkit." >&2; exit 1; }; \
	done

$(BUILD)/c.options $(BUILD)/link.options: | have-libraries
$(BUILD)/cuda.options: | have-nvcc
