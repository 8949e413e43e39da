#include "cli/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

/* Small pieces are cut from chunks, so that a row costs no call of malloc. */
enum { CHUNK_SIZE = 16 << 10, LARGEST_PIECE = CHUNK_SIZE / 8, ALIGNMENT = _Alignof(cg_cost) };

struct owned {
	void *object;
	void (*release)(void *object);
};

struct pool {
	struct owned *owned;
	size_t count;
	char *room;
	size_t room_size;
};

struct pool *pool_new(void)
{
	return cli_allocate(1, sizeof(struct pool));
}

void pool_free(struct pool *pool)
{
	if (!pool)
		return;
	for (size_t i = pool->count; i-- > 0;)
		pool->owned[i].release(pool->owned[i].object);
	free(pool->owned);
	free(pool);
}

void *pool_own(struct pool *pool, void *object, void (*release)(void *object))
{
	pool->owned = cli_grow(pool->owned, pool->count, sizeof *pool->owned);
	pool->owned[pool->count++] = (struct owned){cli_need(object), release};
	return object;
}

void *pool_allocate(struct pool *pool, size_t count, size_t size)
{
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes > LARGEST_PIECE)
		return pool_own(pool, cli_allocate(count, size), free);
	bytes = bytes ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
	if (bytes > pool->room_size) {
		pool->room = pool_own(pool, cli_allocate(1, CHUNK_SIZE), free);
		pool->room_size = CHUNK_SIZE;
	}
	pool->room_size -= bytes;
	return pool->room + pool->room_size;
}

void *pool_grow(struct pool *pool, void *items, size_t count, size_t size)
{
	if (count & (count - 1))
		return items;

	void *larger = pool_allocate(pool, count ? 2 * count : 1, size);
	return count ? memcpy(larger, items, count * size) : larger;
}

char *pool_format(struct pool *pool, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	const int size = vasprintf(&text, format, arguments);
	va_end(arguments);
	return pool_own(pool, size < 0 ? NULL : text, free);
}

static void release_table(void *table)
{
	cg_table_free(table);
}

struct cg_table *pool_table(struct pool *pool, size_t key_size, size_t value_size)
{
	return pool_own(pool, cg_table_new(key_size, value_size), release_table);
}

static void release_graph(void *graph)
{
	cg_graph_free(graph);
}

struct cg_graph *pool_graph(struct pool *pool, const struct cg_profile *profile,
                            const cg_function *view)
{
	return pool_own(pool, cg_graph_new(profile, view), release_graph);
}
