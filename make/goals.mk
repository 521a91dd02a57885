# The rules. The Makefile runs this for one goal at a time, with all that were asked for in GOALS.
-include local.mk

BUILD ?= build
BINARY ?= cfdsim

FIRST_PARTS = make/libraries.mk make/deps.mk make/build.mk
include $(FIRST_PARTS) $(filter-out make/goals.mk $(FIRST_PARTS),$(sort $(wildcard make/*.mk)))

.PHONY: all run docs clean help
## all: build ./cfdsim, with the GPU back end if nvcc is found (the default)
all: $(BINARY)

## run: run the channel, replacing its last run; ARGS='--set time.end=10' adds arguments
run: $(BINARY)
	$(dir $(BINARY))$(notdir $(BINARY)) configs/channel.cfg --overwrite $(ARGS)

## docs: rewrite docs/keys.md from the table of keys
docs: $(BINARY)
	$(dir $(BINARY))$(notdir $(BINARY)) --keys > docs/keys.md

## clean: remove what was built
clean:
	rm -rf $(BUILD) $(BINARY)

define SETTINGS_HELP

Settings, on the command line or in local.mk (docs/install.md has all):
  CUDA=0             build for the CPU alone
  CUDA_ARCH='80 90'  the GPU architectures to compile for
  JOBS=4             jobs at once, like -j4; by default one for each core
  MPI=1              build for several GPUs or nodes, under mpirun or srun
  PREFIX=/usr/local  where to install
  WERROR=1           make warnings errors
  SANITIZE=1         build with ASan and UBSan
  V=1                show the commands
endef

# A line "## target: text" in any makefile is that target's help.
help: export SETTINGS_TEXT = $(SETTINGS_HELP)
help:
	@echo "Targets:"
	@cat $(filter make/%.mk,$(MAKEFILE_LIST)) | sed -n 's/^## \([a-z-]*\): /\1\t/p' | \
		awk -F'\t' '{ printf "  %-14s %s\n", $$1, $$2 }'
	@echo "$$SETTINGS_TEXT"
