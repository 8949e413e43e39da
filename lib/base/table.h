/* The inside of struct cg_table, for loops that look up a row for each record. */
#ifndef CG_TABLE_H
#define CG_TABLE_H

#include "base/hash.h"

struct cg_table {
	size_t key_size, value_size;
	uint32_t count;
	struct cg_array keys, values; /* with some zeroed rows past `count` */
	struct cg_hash index;
};

bool cg_table_make_room(struct cg_table *table);

/*
 * For a caller who knows that no key so far will come again. Those rows stay, but are not found, so
 * the index stays small enough for the processor's first cache.
 */
static inline void cg_table_close_rows(struct cg_table *table)
{
	table->index.first_row = table->count;
	table->index.used = 0;
}

/*
 * Lets just those rows be found whose keys start with this number, or all for CG_NONE. It looks at
 * every key. If it fails, the table is good only for freeing.
 */
bool cg_table_reopen_rows(struct cg_table *table, uint32_t start);

/* These take the size of a key. If that is a constant, they are a few instructions. */

HOT_INLINE uint32_t cg_table_hash(const struct cg_table *table, const void *key, size_t size)
{
	enum { WORD = sizeof(uint64_t), MOST_WORDS = 4 };

	return size % WORD == 0 && size / WORD <= MOST_WORDS
	           ? cg_hash_of_words(&table->index, key, size / WORD)
	           : cg_hash_of(&table->index, key, size);
}

HOT_INLINE uint32_t cg_table_search(const struct cg_table *table, const void *key, size_t size,
                                    uint32_t hash)
{
	const char *keys = table->keys.items;
	uint32_t cursor = hash;
	uint32_t row;

	do
		row = cg_hash_next(&table->index, hash, &cursor);
	while (row != CG_NONE && memcmp(keys + row * size, key, size) != 0);
	return row;
}

HOT_INLINE uint32_t cg_table_add_sized(struct cg_table *table, const void *key, size_t size)
{
	const uint32_t hash = cg_table_hash(table, key, size);
	uint32_t row = cg_table_search(table, key, size, hash);

	if (row != CG_NONE)
		return row;
	row = table->count;
	if ((UNLIKELY(row == table->values.count) && !cg_table_make_room(table)) ||
	    !cg_hash_insert(&table->index, hash, row))
		return CG_NONE;
	memcpy((char *)table->keys.items + row * size, key, size);
	table->count++;
	return row;
}

HOT_INLINE void *cg_table_row(const struct cg_table *table, uint32_t row)
{
	return (char *)table->values.items + row * table->value_size;
}

#endif
