# libFuzzer targets for the formula evaluator and the case reader. Inputs worth keeping, and any
# that fails, are left in $(BUILD)/fuzz/.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,fuzz-%,$(wildcard tests/fuzz/*.c))
FUZZ_SOURCES := $(wildcard src/case/*.c src/formula/*.c src/base/*.c) src/mesh/grid.c
FUZZ_SEEDS_case = $(wildcard configs)

$(BUILD)/fuzz/%: tests/fuzz/%.c $(FUZZ_SOURCES) $(wildcard src/case/*.h src/formula/*.h src/base/*.h)
	@$(INSTALL_DEPS) --check fuzz libconfig
	$(SHOW) "compile $@"
	@mkdir -p $@.corpus
	$(QUIET)$(FUZZ_CC) -std=c11 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-fno-sanitize-coverage=trace-cmp $(DEFINES) $(CONFIG_CFLAGS) $(filter %.c,$^) -o $@ \
		$(CONFIG_LIBS) $(ICONV_LIBS) -lm

.PHONY: fuzz $(FUZZ_TARGETS)
## fuzz: run each libFuzzer target for FUZZ_SECONDS (needs clang)
fuzz: $(FUZZ_TARGETS)

$(FUZZ_TARGETS): fuzz-%: $(BUILD)/fuzz/%
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=5 -max_len=4096 -verbosity=0 -print_funcs=0 \
		-print_final_stats=1 -dict=tests/fuzz/words.dict -artifact_prefix=$<- $<.corpus $(FUZZ_SEEDS_$*)
