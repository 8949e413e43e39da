/* The open-addressed index behind tables and names. Its owner keeps and compares the keys. */
#ifndef CG_HASH_H
#define CG_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/support.h"

struct cg_slot {
	uint32_t hash;
	uint32_t successor; /* the row plus one; 0 in a free slot */
};

struct cg_hash {
	struct cg_slot *slots;
	uint32_t mask;
	/* Random, so that no input can be made to collide. Output never depends on it. */
	uint8_t secret[XXH3_SECRET_SIZE_MIN];
};

bool cg_hash_init(struct cg_hash *index);
/* Enters a row that is not there yet. Rows come in order from 0. */
bool cg_hash_insert(struct cg_hash *index, uint32_t hash, uint32_t row);
void cg_hash_free(struct cg_hash *index);

HOT_INLINE uint32_t cg_hash_of(const struct cg_hash *index, const void *key, size_t size)
{
	return (uint32_t)XXH3_64bits_withSecret(key, size, index->secret, sizeof index->secret);
}

/* The next row with this hash, or CG_NONE. `cursor` starts as the hash. */
HOT_INLINE uint32_t cg_hash_next(const struct cg_hash *index, uint32_t hash, uint32_t *cursor)
{
	for (;;) {
		const struct cg_slot slot = index->slots[(*cursor)++ & index->mask];

		if (slot.successor == 0 || slot.hash == hash)
			return slot.successor - 1;
	}
}

#endif
