# `make help` lists the targets and the settings. Settings that should last can go in local.mk.
#
# Each goal gets a make of its own on make/goals.mk, one after another and deps first. So
# `make clean all` and `make test install` keep their order, and yet each uses all cores.
-include local.mk

GOALS = $(or $(MAKECMDGOALS),all)
JOBS ?= $(shell bash make/count-jobs.sh)

.NOTPARALLEL:
.PHONY: $(GOALS)
$(GOALS):
	@$(MAKE) --no-print-directory -f make/goals.mk $@ GOALS='$(GOALS)' \
		$(if $(filter -j% --jobserver%,$(MAKEFLAGS)),,-j$(JOBS))

$(filter-out deps,$(GOALS)): $(filter deps,$(GOALS))
