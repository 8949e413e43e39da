# zlib is linked in whole, so that its allocations and reads can be made to fail too.
WRAPPED = malloc calloc realloc reallocarray aligned_alloc free read pread pthread_create
test_failures_LDFLAGS = $(WRAPPED:%=-Wl,--wrap=%) -Wl,--whole-archive,-l:libz.a,--no-whole-archive
