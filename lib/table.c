#include <stdlib.h>
#include <string.h>

#include "hash.h"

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

/* A pair of numbers is the commonest key by far, and a constant size makes it a few instructions.
 */
HOT_INLINE uint32_t find(const struct cg_table *table, const void *key, uint32_t *hash)
{
	if (table->key_size == sizeof(uint64_t))
		return search(table, key, sizeof(uint64_t), hash);
	return search(table, key, table->key_size, hash);
}

uint32_t cg_table_find(const struct cg_table *table, const void *key)
{
	uint32_t hash;

	return find(table, key, &hash);
}

uint32_t cg_table_add(struct cg_table *table, const void *key)
{
	uint32_t hash;
	uint32_t row = find(table, key, &hash);

	if (row != CG_NONE)
		return row;
	row = table->count;
	if (!cg_array_extend(&table->keys, (size_t)row + 1, table->key_size) ||
	    !cg_array_extend(&table->values, (size_t)row + 1, table->value_size) ||
	    !cg_hash_insert(&table->index, hash, row))
		return CG_NONE;
	memcpy((char *)table->keys.items + row * table->key_size, key, table->key_size);
	return table->count++;
}
