import_FUZZ_SOURCES = $(filter-out %/main.c,$(wildcard cmd/cg-import/*.c))
import_FUZZ_SEEDS = $(wildcard fixtures/import/$(or $(CG_FUZZ_FORMAT),*)/)
source_FUZZ_SOURCES = tests/lib/check.c
source_FUZZ_SEEDS = fixtures/corpus/xdebug
