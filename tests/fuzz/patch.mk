patch_FUZZ_SEEDS = fixtures/patch
