/* The open-addressed index behind tables and names. Its owner keeps and compares the keys. */
#ifndef CG_HASH_H
#define CG_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/support.h"

struct cg_slot {
	uint32_t hash;
	uint32_t row_plus_one;
};

struct cg_hash {
	struct cg_slot *slots;
	uint32_t mask;
	uint32_t used;
	uint32_t first_row; /* a slot that holds an earlier row, or none, is free */
	/* Random, so that no input can be made to collide. Output never depends on it. */
	uint64_t secret[XXH3_SECRET_SIZE_MIN / sizeof(uint64_t)];
};

bool cg_hash_init(struct cg_hash *index);
bool cg_hash_grow(struct cg_hash *index);
void cg_hash_free(struct cg_hash *index);

HOT_INLINE uint32_t cg_hash_of(const struct cg_hash *index, const void *key, size_t size)
{
	return (uint32_t)XXH3_64bits_withSecret(key, size, index->secret, sizeof index->secret);
}

/* For keys of a few words, at one multiplication each. */
HOT_INLINE uint32_t cg_hash_of_words(const struct cg_hash *index, const void *key, size_t count)
{
	uint64_t hash = 0;

	UNROLLED
	for (size_t i = 0; i < count; i++) {
		uint64_t word;

		memcpy(&word, (const char *)key + i * sizeof word, sizeof word);

		const cg_unsigned product =
			(cg_unsigned)(word ^ index->secret[2 * i]) * (word ^ index->secret[2 * i + 1]);
		hash ^= (uint64_t)product ^ (uint64_t)(product >> 64);
	}
	return (uint32_t)hash;
}

/* The next row with this hash, or CG_NONE. `cursor` starts as the hash. */
HOT_INLINE uint32_t cg_hash_next(const struct cg_hash *index, uint32_t hash, uint32_t *cursor)
{
	for (;;) {
		const struct cg_slot slot = index->slots[(*cursor)++ & index->mask];

		if (slot.row_plus_one <= index->first_row)
			return CG_NONE;
		if (slot.hash == hash)
			return slot.row_plus_one - 1;
	}
}

HOT_INLINE void cg_hash_place(struct cg_hash *index, struct cg_slot slot)
{
	uint32_t at = slot.hash & index->mask;

	while (index->slots[at].row_plus_one > index->first_row)
		at = (at + 1) & index->mask;
	index->slots[at] = slot;
}

/* Enters a row that is not there yet. */
HOT_INLINE bool cg_hash_insert(struct cg_hash *index, uint32_t hash, uint32_t row)
{
	enum { MOST_ROWS = 1 << 30 };

	if (UNLIKELY(row >= MOST_ROWS) ||
	    (UNLIKELY(index->used > index->mask / 2) && !cg_hash_grow(index)))
		return false;
	cg_hash_place(index, (struct cg_slot){hash, row + 1});
	index->used++;
	return true;
}

#endif
