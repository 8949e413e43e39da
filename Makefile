## make              build the tools in build/bin, and the library
## make demo         gate a change to a small program
## make test         run the tests
## make bench        time the tools on large profiles
## make fuzz         fuzz the reader and the importers
## make lint         check the sources, the scripts and the manual
## make deps GOAL    first install the Debian packages that GOAL needs
## make install      install under PREFIX; uninstall undoes it
## make static       link self-contained tools in build/static
## make dist         pack the sources in build/cg-VERSION.tar.gz
## make clean        remove build/
##
## CC, CPPFLAGS, CFLAGS, LDFLAGS, LDLIBS, PKG_CONFIG, PREFIX and DESTDIR are as usual.
## BUILD=DIR         put all output there
## SHARED_LIBS=1     link the tools with shared libraries only
## INFLATE=zlib      read gzip with zlib, where there is no ISA-L
## WERROR=1          make warnings errors
## V=1               show the commands

BUILD = build
INFLATE = isal
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man
COMPLETIONDIR = $(PREFIX)/share/bash-completion/completions

VERSION := $(shell sed -n 's/^.define CG_VERSION "\(.*\)"/\1/p' lib/cg.h)

# `make deps` may be about to install pkg-config and the compiler: only recipes may expand these.
CORE_MODULES = libzstd $(inflate_$(INFLATE))
MODULES = libbsd-overlay $(CORE_MODULES)
inflate_isal = libisal
inflate_zlib = zlib
cg-gate_MODULES = inih
cg-browse_MODULES = ncursesw
LIBRARY_CFLAGS = $(shell $(PKG_CONFIG) --cflags $(MODULES) libxxhash 2>/dev/null)
LIBRARY_LIBS = $(shell $(PKG_CONFIG) --libs $(MODULES) 2>/dev/null)
static_libs = $(shell $(PKG_CONFIG) --static --libs $(1) 2>/dev/null)

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Without fused arithmetic, every processor estimates the same tree.
PROJECT_CFLAGS = -std=gnu11 -ffp-contract=off -pthread -D_GNU_SOURCE $(LIBRARY_CFLAGS) $(WARNINGS)
# Tools get a copy of cg.h, so that the core's other headers are out of their reach.
lib_INCLUDES = -Ilib
cmd_INCLUDES = -I$(BUILD)/include -Icmd
tests_INCLUDES = -Ilib -Icmd -I$(BUILD)/include
includes = $($(firstword $(subst /, ,$(1)))_INCLUDES)
COMPILE = $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)
LIBS = -Wl,--as-needed $(LIBRARY_LIBS) $(LDLIBS)
# Tests compress with zlib.
TEST_LIBS = $(LIBS) $(shell $(PKG_CONFIG) --libs zlib)

# Loading shared libraries is much of a short run, so the tools use archives if the system has them.
archive_of = $(filter /%,$(shell $(CC) -print-file-name=$(1:-l%=lib%.a) 2>/dev/null))
ARCHIVED_LIBS = -Wl,--as-needed $(foreach flag,$(call static_libs,$(MODULES)), \
	$(or $(if $(filter -lbsd -lmd -lz -lzstd,$(flag)),$(call archive_of,$(flag))),$(flag))) $(LDLIBS)
TOOL_LIBS = $(if $(SHARED_LIBS),$(LIBS),$(ARCHIVED_LIBS))
# Debian has no archive of ISA-L.
STATIC_LIBS = $(call static_libs,$(filter-out libisal,$(MODULES)) zlib)

own_libs = $(if $($(1)_MODULES),$(shell $(PKG_CONFIG) $(2) --libs $($(1)_MODULES)))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
quote = '$(subst ','\'',$(1))'
# Starts a command, and shows the name of its target in its place.
brief = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $@';))

TOOLS := $(notdir $(basename $(wildcard cmd/cg-*)))
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)
STATIC_PROGRAMS := $(TOOLS:%=$(BUILD)/static/%)
TEST_PROGRAMS := $(patsubst tests/lib/%.c,$(BUILD)/tests/%,$(wildcard tests/lib/test_*.c))
COMMON = cli print view report record
ARCHIVES := $(BUILD)/libcli.a $(BUILD)/libcg.a
PAGES := $(wildcard man/*.[1357])

.PHONY: all static demo test test-programs lint lint-layers lint-format lint-tidy lint-shell lint-man
.PHONY: deps install uninstall dist clean help FORCE
.SECONDEXPANSION:
.SECONDARY:
.DELETE_ON_ERROR:

# Building

all: $(PROGRAMS) $(BUILD)/libcg.a

static: $(STATIC_PROGRAMS)

# need COMMAND,WHAT,GOAL: unless the command succeeds, says what is missing and how to get it.
need = @($(1)) >/dev/null 2>&1 || { echo '$(2) is missing. On Debian, `make deps $(3)` installs' \
	'$(call packages,$(3)).' >&2; exit 1; }

define newline


endef

# Changed flags rebuild everything.
$(BUILD)/flags: FORCE
	$(call need,$(CC) --version,The compiler $(firstword $(CC)),all)
	$(call need,$(PKG_CONFIG) --version,pkg-config,all)
	$(call need,$(PKG_CONFIG) --exists libbsd-overlay,libbsd,all)
	$(foreach module,$(CORE_MODULES) libxxhash $(foreach tool,$(TOOLS),$($(tool)_MODULES)), \
		$(call need,$(PKG_CONFIG) --exists $(module),$(module),all)$(newline))
	@mkdir -p $(@D)
	@flags=$(call quote,$(COMPILE) $(LINK) $(TOOL_LIBS)); \
		echo "$$flags" | cmp -s - $@ || echo "$$flags" >$@

$(BUILD)/include/cg.h: lib/cg.h
	@mkdir -p $(@D)
	@cp $< $@

# A script becomes the bytes of an initializer, for a tool to include.
$(BUILD)/include/%.js.inc: cmd/%.js
	@mkdir -p $(@D)
	$(brief)od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

GENERATED = $(BUILD)/include/cg.h $(patsubst cmd/%,$(BUILD)/include/%.inc,$(wildcard cmd/*/*.js))

$(BUILD)/obj/%.o: %.c $(BUILD)/flags | $(GENERATED)
	@mkdir -p $(@D)
	$(brief)$(COMPILE) $(call includes,$<) -MMD -MP -c -o $@ $<

$(BUILD)/libcg.a: $(filter-out $(call objects,lib/scan/inflate_*.c),$(call objects,lib/*/*.c)) \
	$(call objects,lib/scan/inflate_$(INFLATE).c)
$(BUILD)/libcli.a: $(call objects,$(COMMON:%=cmd/%/*.c))
$(ARCHIVES):
	@rm -f $@
	$(brief)$(AR) qcs $@ $^

$(PROGRAMS): $(BUILD)/bin/%: $$(call objects,cmd/$$*/*.c) $(ARCHIVES)
	@mkdir -p $(@D)
	$(brief)$(LINK) -o $@ $^ $(call own_libs,$*) $(TOOL_LIBS)

$(STATIC_PROGRAMS): $(BUILD)/static/%: $$(call objects,cmd/$$*/*.c lib/scan/inflate_zlib.c) $(ARCHIVES)
	@mkdir -p $(@D)
	$(brief)$(LINK) -static -s -o $@ $^ $(call own_libs,$*,--static) $(STATIC_LIBS) $(LDLIBS)

$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/lib/%.o \
		$(filter-out $(BUILD)/obj/tests/lib/test_%,$(call objects,tests/lib/*.c)) $(BUILD)/libcg.a
	@mkdir -p $(@D)
	$(brief)$(LINK) $($*_LDFLAGS) -o $@ $^ $(TEST_LIBS)

clean:
	rm -rf $(BUILD)

help:
	@sed -n 's/^## \{0,1\}//p' Makefile

# Running and checking

demo: all
	$(call need,git --version && valgrind --version,Valgrind or git,demo)
	@tests/demo $(BUILD)/bin

SUITES = tests

test-programs: $(TEST_PROGRAMS)

test: all test-programs
	$(call need,bats --version && jq --version && valgrind --version,A test tool,test)
	BUILD=$(call quote,$(abspath $(BUILD))) bats $(BATS_FLAGS) $(SUITES)

C_FILES = $(shell find lib cmd tests -name '*.[ch]' | sort)
SCRIPTS = $(shell find cmd tests -name '*.bats' -o -name '*.bash' | sort) \
	$(shell grep -rlE '^.!.*/(env )?(ba)?sh$$' .ci tests)

lint: lint-layers lint-format lint-shell lint-man lint-tidy

lint-layers: $(call objects,lib/*/*.c $(COMMON:%=cmd/%/*.c))
	@.ci/layers $(BUILD)/obj

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(sort $(SCRIPTS))

# The lower levels only miss pages that are not installed.
lint-man:
	@mandoc -Tlint -Wwarning $(PAGES)

lint-tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)))

tidy/%: FORCE | $(GENERATED)
	$(brief)clang-tidy --quiet $* -- $(PROJECT_CFLAGS) $(call includes,$*) -fno-caret-diagnostics

# Debian packages, by goal

all_PACKAGES = gcc libc6-dev pkgconf libbsd-dev zlib1g-dev libxxhash-dev libisal-dev libzstd-dev \
	libinih-dev libncurses-dev
test_PACKAGES = bats binutils bsdutils cmark-gfm g++ git graphviz jq libxml2-utils linux-perf mandoc \
	tmux valgrind zstd
demo_PACKAGES = git valgrind
bench_PACKAGES = g++ git hyperfine jq php-cli php-xdebug time valgrind zstd
fuzz_PACKAGES = clang libclang-rt-dev
lint_PACKAGES = clang-format clang-tidy mandoc shellcheck

packages = $(sort $(foreach goal,all $(1),$($(goal)_PACKAGES)))
WANTED = $(call packages,$(or $(filter-out deps,$(MAKECMDGOALS)),test)) $(EXTRA_PACKAGES)
MISSING = $(filter-out $(shell dpkg-query -Wf '$${db:Status-Status}=$${Package}\n' 2>/dev/null | \
	sed -n 's/^installed=//p'),$(WANTED))
APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -q

deps:
	@command -v apt-get >/dev/null || \
		{ echo 'There is no apt-get. Install the equivalents of: $(WANTED)' >&2; exit 1; }
	$(if $(MISSING),$(APT) update && $(APT) install -y --no-install-recommends $(MISSING),@:)

# Even under -j, nothing starts before the packages are there.
FORCE lint-format lint-shell lint-man: | $(filter deps,$(MAKECMDGOALS))

# Installing

staged = $(call quote,$(DESTDIR)$(1))
# man/cg.7 goes to man7/cg.7.
staged_page = $(call staged,$(MANDIR)/$(subst .,man,$(suffix $(1)))/$(notdir $(1)))
FILL = sed $(foreach name,VERSION TOOLS CORE_MODULES PREFIX LIBDIR INCLUDEDIR,-e 's|@$(name)@|$($(name))|')

$(BUILD)/libcg.pc: lib/libcg.pc.in FORCE
$(BUILD)/completion.bash: cmd/completion.bash FORCE
$(BUILD)/libcg.pc $(BUILD)/completion.bash:
	@mkdir -p $(@D) && rm -f $@
	$(brief)$(FILL) $(filter-out FORCE,$^) >$@

install: all $(BUILD)/libcg.pc $(BUILD)/completion.bash
	install -Dm 755 -t $(call staged,$(BINDIR)) $(PROGRAMS)
	install -Dm 644 -t $(call staged,$(INCLUDEDIR)) $(BUILD)/include/cg.h
	install -Dm 644 -t $(call staged,$(LIBDIR)) $(BUILD)/libcg.a
	install -Dm 644 -t $(call staged,$(LIBDIR)/pkgconfig) $(BUILD)/libcg.pc
	set -e; $(foreach page,$(PAGES),install -Dm 644 $(page) $(call staged_page,$(page));)
	set -e; for tool in $(TOOLS); do \
		install -Dm 644 $(BUILD)/completion.bash $(call staged,$(COMPLETIONDIR))/$$tool; done

uninstall:
	rm -f $(foreach tool,$(TOOLS),$(call staged,$(BINDIR)/$(tool)))
	rm -f $(call staged,$(INCLUDEDIR)/cg.h)
	rm -f $(call staged,$(LIBDIR)/libcg.a) $(call staged,$(LIBDIR)/pkgconfig/libcg.pc)
	rm -f $(foreach page,$(PAGES),$(call staged_page,$(page)))
	rm -f $(foreach tool,$(TOOLS),$(call staged,$(COMPLETIONDIR)/$(tool)))

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/cg-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's|^|cg-$(VERSION)/|S' \
		$(wildcard .ci .clang-* .git?* Makefile README.md cmd fixtures lib man tests)

-include tests/*/*.mk
-include $(patsubst %.o,%.d,$(call objects,lib/*/*.c cmd/*/*.c tests/*/*.c))
