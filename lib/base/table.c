#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

enum { ROWS_AT_ONCE = 32 };

struct cg_table {
	size_t key_size, value_size;
	uint32_t count;
	struct cg_array keys, values;
	struct cg_hash index;
};

struct cg_table *cg_table_new(size_t key_size, size_t value_size)
{
	struct cg_table *table = cg_allocate(1, sizeof *table);

	if (!table || !cg_hash_init(&table->index)) {
		free(table);
		return NULL;
	}
	table->key_size = key_size;
	table->value_size = value_size;
	return table;
}

void cg_table_free(struct cg_table *table)
{
	if (!table)
		return;
	cg_array_free(&table->keys);
	cg_array_free(&table->values);
	cg_hash_free(&table->index);
	free(table);
}

uint32_t cg_table_count(const struct cg_table *table)
{
	return table->count;
}

const void *cg_table_key(const struct cg_table *table, uint32_t row)
{
	return table->count ? (const char *)table->keys.items + row * table->key_size : NULL;
}

void *cg_table_value(const struct cg_table *table, uint32_t row)
{
	return table->count ? (char *)table->values.items + row * table->value_size : NULL;
}

HOT_INLINE uint32_t search(const struct cg_table *table, const void *key, size_t size,
                           uint32_t *hash)
{
	const char *keys = table->keys.items;
	uint32_t cursor = *hash = cg_hash_of(&table->index, key, size);
	uint32_t row;

	do
		row = cg_hash_next(&table->index, *hash, &cursor);
	while (row != CG_NONE && memcmp(keys + row * size, key, size) != 0);
	return row;
}

/* With a constant size, hashing and comparing the commonest keys are a few instructions. */
HOT_INLINE uint32_t find(const struct cg_table *table, const void *key, uint32_t *hash)
{
	switch (table->key_size) {
	case 8:
		return search(table, key, 8, hash);
	case 16:
		return search(table, key, 16, hash);
	case 24:
		return search(table, key, 24, hash);
	default:
		return search(table, key, table->key_size, hash);
	}
}

uint32_t cg_table_find(const struct cg_table *table, const void *key)
{
	uint32_t hash;

	return find(table, key, &hash);
}

/* Rows are zeroed some at a time, which costs little more than one. */
static bool add_room(struct cg_table *table)
{
	const size_t count = (size_t)table->count + ROWS_AT_ONCE;

	return cg_array_extend(&table->keys, count, table->key_size) &&
	       cg_array_extend(&table->values, count, table->value_size);
}

uint32_t cg_table_add(struct cg_table *table, const void *key)
{
	uint32_t hash;
	uint32_t row = find(table, key, &hash);

	if (row != CG_NONE)
		return row;
	row = table->count;
	if ((row == table->values.count && !add_room(table)) ||
	    !cg_hash_insert(&table->index, hash, row))
		return CG_NONE;
	memcpy((char *)table->keys.items + row * table->key_size, key, table->key_size);
	return table->count++;
}
