# All output goes to $(BUILD). `make help` lists the targets.

BUILD = build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
LIBRARY_CFLAGS := $(shell $(PKG_CONFIG) --silence-errors --cflags libbsd-overlay zlib libxxhash)
LIBRARY_LIBS := $(shell $(PKG_CONFIG) --silence-errors --libs libbsd-overlay zlib)
PROJECT_CFLAGS = -std=gnu11 -pthread -D_GNU_SOURCE -Ilib -Icmd/cli $(LIBRARY_CFLAGS) $(WARNINGS)
COMPILE = $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)
LIBS = -Wl,--as-needed $(LIBRARY_LIBS) $(LDLIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

TOOLS := $(notdir $(basename $(wildcard cmd/cg-*)))
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)
TEST_PROGRAMS := $(patsubst tests/lib/%.c,$(BUILD)/tests/%,$(wildcard tests/lib/test_*.c))
ARCHIVES := $(BUILD)/libcli.a $(BUILD)/libcg.a

.DEFAULT_GOAL = all
.PHONY: all test test-programs clean FORCE
.SECONDEXPANSION:
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS) $(BUILD)/libcg.a

# Changed flags rebuild everything.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(LINK) $(LIBS)' | cmp -s - $@ || echo '$(COMPILE) $(LINK) $(LIBS)' >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/libcg.a: $(call objects,lib/*.c)
$(BUILD)/libcli.a: $(call objects,cmd/cli/*.c)
$(ARCHIVES):
	rm -f $@
	$(AR) rcs $@ $^

$(PROGRAMS): $(BUILD)/bin/%: $$(call objects,cmd/$$*.c cmd/$$*/*.c) $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/lib/%.o \
		$(filter-out $(BUILD)/obj/tests/lib/test_%,$(call objects,tests/lib/*.c)) $(BUILD)/libcg.a
	@mkdir -p $(@D)
	$(LINK) $($*_LDFLAGS) -o $@ $^ $(LIBS)

test-programs: $(TEST_PROGRAMS)

test: all test-programs
	BUILD=$(abspath $(BUILD)) bats $(BATS_FLAGS) tests

clean:
	rm -rf $(BUILD)

-include tests/*/*.mk
-include $(patsubst %.o,%.d,$(call objects,lib/*.c cmd/*.c cmd/*/*.c tests/*/*.c))
