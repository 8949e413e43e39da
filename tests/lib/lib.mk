# The library's calls of these can be made to fail.
WRAPPED = malloc calloc realloc reallocarray aligned_alloc free read pread pthread_create
test_failures_LDFLAGS = $(WRAPPED:%=-Wl,--wrap=%)
