#include "base/hash.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 256, SMALL_SLOTS = 8192 };

bool cg_hash_init(struct cg_hash *index)
{
	arc4random_buf(index->secret, sizeof index->secret);
	index->mask = FIRST_SLOTS - 1;
	index->slots = cg_allocate(FIRST_SLOTS, sizeof *index->slots);
	return index->slots != NULL;
}

bool cg_hash_grow(struct cg_hash *index)
{
	struct cg_slot *const old = index->slots;
	const uint32_t old_mask = index->mask;
	const uint32_t mask = old_mask < SMALL_SLOTS ? old_mask * 4 + 3 : old_mask * 2 + 1;
	struct cg_slot *slots = cg_allocate((size_t)mask + 1, sizeof *slots);
	uint32_t used = 0;

	if (!slots)
		return false;
	index->slots = slots;
	index->mask = mask;
	/* Half of the slots are free, so a branch on each would be mispredicted half of the time. */
	for (uint32_t at = 0; at <= old_mask; at++) {
		const struct cg_slot slot = old[at];

		old[used] = slot;
		used += slot.row_plus_one > index->first_row;
	}
	for (uint32_t i = 0; i < used; i++)
		cg_hash_place(index, old[i]);
	free(old);
	return true;
}

void cg_hash_free(struct cg_hash *index)
{
	free(index->slots);
}
