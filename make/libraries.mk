# Finding libconfig, HDF5 and CUDA. The look-ups are lazy, so they see what `make deps` installs.
PKG_CONFIG ?= pkg-config
ifeq ($(origin NVCC),undefined)
NVCC := $(if $(shell command -v nvcc),nvcc,$(firstword \
	$(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc) nvcc))
endif
CUDA ?= $(if $(shell command -v $(NVCC)),1,0)
CUDA := $(CUDA)
CUDA_ARCH ?= 80 90

# The header of a parallel HDF5 includes mpi.h, which only MPI's own compiler is sure to find.
MPICC ?= mpicc
ifeq ($(MPI)$(origin CC),1default)
CC = $(MPICC)
endif

# $(call package,OPTION,NAMES,FALLBACK): the flags of the first package that pkg-config knows.
package = $(shell for name in $(2); do $(PKG_CONFIG) $(1) $$name 2>/dev/null && exit; done; echo $(3))

CONFIG_CFLAGS ?= $(call package,--cflags,libconfig)
CONFIG_LIBS ?= $(call package,--libs,libconfig,-lconfig)
HDF5_CFLAGS ?= $(call package,--cflags,hdf5-serial hdf5)
HDF5_LIBS ?= -lhdf5_hl $(call package,--libs,hdf5-serial hdf5,-lhdf5)
# The iconv.h of GNU libiconv, which conda installs beside HDF5's headers, hides the C library's.
ICONV_LIBS ?= $(shell $(CC) $(LIBRARY_CFLAGS) $(CPPFLAGS) -include iconv.h -E - </dev/null 2>&1 | \
	grep -q libiconv_open && echo -liconv)
CMOCKA_CFLAGS ?= $(call package,--cflags,cmocka)
CMOCKA_LIBS ?= $(call package,--libs,cmocka,-lcmocka)

# The first Python that has what the tests and the scripts import. Only the whole suite needs the last
# three, so that the GPU's tests also run on a machine without them.
PYTHON_MODULES = pytest numpy h5py matplotlib PIL xarray \
	$(if $(filter deps test,$(GOALS)),h5netcdf netCDF4 xdist)
PYTHON_PROBE = import sys, importlib.util as u; \
	exit(sys.version_info < (3, 10) or not all(map(u.find_spec, "$(PYTHON_MODULES)".split())))
PYTHON ?= $(shell for python in python3 /usr/bin/python3; do \
	$$python -c '$(PYTHON_PROBE)' 2>/dev/null && echo $$python && exit; done; echo python3)

# The static runtime lets the binary start on a machine without CUDA or a driver.
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
CUDA_LIBS ?= -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static -lstdc++ -ldl -lrt
