objdump_FUZZ_SEEDS = fixtures/objdump
