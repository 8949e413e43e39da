#include "base/table.h"

#include <stdlib.h>

enum { ROWS_AT_ONCE = 32 };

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
	return table->count ? cg_table_row(table, row) : NULL;
}

/* Rows are zeroed some at a time, which costs little more than one. */
bool cg_table_make_room(struct cg_table *table)
{
	const size_t count = (size_t)table->count + ROWS_AT_ONCE;

	return cg_array_extend(&table->keys, count, table->key_size) &&
	       cg_array_extend(&table->values, count, table->value_size);
}

uint32_t cg_table_find(const struct cg_table *table, const void *key)
{
	const size_t size = table->key_size;

	return cg_table_search(table, key, size, cg_table_hash(table, key, size));
}

uint32_t cg_table_add(struct cg_table *table, const void *key)
{
	switch (table->key_size) {
	case 8:
		return cg_table_add_sized(table, key, 8);
	case 16:
		return cg_table_add_sized(table, key, 16);
	case 24:
		return cg_table_add_sized(table, key, 24);
	default:
		return cg_table_add_sized(table, key, table->key_size);
	}
}

bool cg_table_reopen_rows(struct cg_table *table, uint32_t start)
{
	struct cg_hash *index = &table->index;
	const char *key = table->keys.items;

	memset(index->slots, 0, ((size_t)index->mask + 1) * sizeof *index->slots);
	index->first_row = index->used = 0;
	for (uint32_t row = 0; row < table->count; row++, key += table->key_size)
		if ((start == CG_NONE || memcmp(key, &start, sizeof start) == 0) &&
		    !cg_hash_insert(index, cg_table_hash(table, key, table->key_size), row))
			return false;
	return true;
}
