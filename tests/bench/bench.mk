# make bench [WORKLOADS=DIR] [BENCH='totals views ...']: tests/bench/run lists the sections.

WORKLOADS = $(BUILD)/workloads

.PHONY: bench
bench: all $(BUILD)/bench/count-records $(BUILD)/bench/sum-with $(BUILD)/bench/time-keys
	$(call need,hyperfine --version && php --version && valgrind --version && zstd --version,A benchmark tool,bench)
	@PATH=$(abspath $(BUILD)/bin):$$PATH tests/bench/make-workloads $(WORKLOADS)
	@PATH=$(abspath $(BUILD)/bin):$(abspath $(BUILD)/bench):$$PATH tests/bench/run $(WORKLOADS) $(BENCH)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/libcg.a
	@mkdir -p $(@D)
	$(brief)$(LINK) -o $@ $^ $(TOOL_LIBS)
