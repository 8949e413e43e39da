reader_FUZZ_SOURCES += tests/lib/tally.c
