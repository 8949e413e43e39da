# make fuzz: runs each tests/fuzz/fuzz_NAME.c under libFuzzer, ASan and UBSan, in $(BUILD)/fuzz.
# A finding stops the run, and its input is left there.

FUZZ_CC = clang
FUZZ_SECONDS = 1200
FUZZERS = $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

reader_FUZZ_SOURCES = tests/lib/check.c tests/lib/transcript.c
reader_FUZZ_SEEDS = fixtures/cases fixtures/corpus

FUZZ_MAKE = $(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)'

.PHONY: fuzz fuzzers

fuzzers: FORCE
	$(call need,$(FUZZ_CC) --version,$(FUZZ_CC),fuzz)
	@+$(FUZZ_MAKE) $(FUZZERS:%=$(BUILD)/fuzz/fuzz_%)

fuzz: fuzzers
	@+for name in $(FUZZERS); do \
		$(FUZZ_MAKE) run-fuzzer-$$name SHARE=$$(($(FUZZ_SECONDS) / $(words $(FUZZERS)) + 1)) || exit; done

$(BUILD)/fuzz_%: $$(call objects,tests/fuzz/fuzz_$$*.c $$($$*_FUZZ_SOURCES)) $(ARCHIVES)
	$(brief)$(LINK) -fsanitize=fuzzer $($*_FUZZ_LDFLAGS) -o $@ $^ $(TEST_LIBS)

run-fuzzer-%: $(BUILD)/fuzz_% FORCE
	@mkdir -p $(BUILD)/inputs/$*
	$< -max_total_time=$(SHARE) -max_len=2048 -timeout=20 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$(BUILD)/$*- $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
		$(BUILD)/inputs/$* $($*_FUZZ_SEEDS)
