# Checks on the shape of the source, and on what the CUDA compiler made of the stage kernels.
STAGE_OBJECTS := $(filter $(BUILD)/cuda/flow/stage%,$(OBJECTS))

# The compiler's report is kept beside the object, and only its warnings and errors are shown.
$(STAGE_OBJECTS): private KEEP_REPORT = -Xptxas -v 2> $@.report; status=$$?; \
	sed '/^ptxas info/d; /bytes stack frame/d' $@.report >&2; exit $$status

.PHONY: check check-layers check-kernels
## check: fail if an include or a link points against the layers, or a stage kernel spills
check: check-layers $(if $(STAGE_OBJECTS),check-kernels)

check-layers: $(BUILD)/src/main.c.o $(filter $(BUILD)/src/% $(BUILD)/cuda/%,$(OBJECTS))
	$(QUIET)$(PYTHON) scripts/checks/layers.py $(BUILD) $^

check-kernels: $(STAGE_OBJECTS)
	$(QUIET)$(PYTHON) scripts/checks/stage_kernels.py $(^:=.report)
