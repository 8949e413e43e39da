/*
 * Memory that is freed all at once. A view builds its rows in its caller's pool, so a browser or a
 * suite can drop them and ask again. As everywhere in a tool, running out of memory is fatal.
 */
#ifndef CLI_POOL_H
#define CLI_POOL_H

#include "cg.h"

struct pool;

__attribute__((returns_nonnull)) struct pool *pool_new(void);
/* Releases what the pool holds, the newest first. Accepts NULL. */
void pool_free(struct pool *pool);

/* Zeroed, and not NULL for a count of 0. */
__attribute__((returns_nonnull)) void *pool_allocate(struct pool *pool, size_t count, size_t size);
/* Returns an array with room for item number `count`, given NULL or one that grew by this alone. */
__attribute__((returns_nonnull)) void *pool_grow(struct pool *pool, void *items, size_t count,
                                                 size_t size);
__attribute__((format(printf, 2, 3), returns_nonnull)) char *pool_format(struct pool *pool,
                                                                         const char *format, ...);

/* These take over a result of malloc or of the library, where NULL means that memory ran out. */
__attribute__((returns_nonnull)) void *pool_own(struct pool *pool, void *object,
                                                void (*release)(void *object));
__attribute__((returns_nonnull)) struct cg_table *pool_table(struct pool *pool, size_t key_size,
                                                             size_t value_size);

__attribute__((returns_nonnull)) struct cg_graph *
pool_graph(struct pool *pool, const struct cg_profile *profile, const cg_function *view);

#endif
