# A test build with a ghost layer and a variable more than the flow needs. It must give the usual
# answers, which shows that the code takes both numbers from GHOSTS and VARIABLES. Only the flow's
# objects are compiled again; coming first in the link, they stand in for those in the library.
ENLARGED = $(BUILD)/enlarged
ENLARGED_SOURCES := $(foreach source,$(PRECISION_SOURCES),\
	$(if $(filter wave advection,$(subst /, ,$(source))),,$(source)))
ENLARGED_OBJECTS := $(foreach precision,double single,$(ENLARGED_SOURCES:%=$(ENLARGED)/%.$(precision).o))
ENLARGE = -DCFDSIM_GHOSTS=3 -DCFDSIM_MORE_VARIABLES=1

$(eval $(call compile_rules,.double,-DCFDSIM_SINGLE=0 $(ENLARGE),/enlarged))
$(eval $(call compile_rules,.single,-DCFDSIM_SINGLE=1 $(ENLARGE),/enlarged))
$(ENLARGED_OBJECTS): private C_OPTIONS += -O1 -g0
-include $(ENLARGED_OBJECTS:.o=.d)

$(ENLARGED)/cfdsim: $(BUILD)/src/main.c.o $(ENLARGED_OBJECTS) $(BUILD)/libcfdsim.a
	$(SHOW) "link $@"
	$(QUIET)$(LINK) -o $@ $^ $(LIBRARIES)

.PHONY: enlarged test-enlarged
enlarged: $(ENLARGED)/cfdsim

## test-enlarged: check that a build with more ghost layers and variables gives the same answers
test-enlarged: $(BINARY) enlarged | have-python
	CFDSIM_ENLARGED='$(abspath $(ENLARGED))/cfdsim' $(PYTEST) tests/test_enlarged.py
