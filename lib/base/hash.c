#include "base/hash.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 256, SMALL_SLOTS = 8192, MOST_ROWS = 1 << 30 };

bool cg_hash_init(struct cg_hash *index)
{
	arc4random_buf(index->secret, sizeof index->secret);
	index->mask = FIRST_SLOTS - 1;
	index->slots = cg_allocate(FIRST_SLOTS, sizeof *index->slots);
	return index->slots != NULL;
}

static void place(struct cg_slot *slots, uint32_t mask, struct cg_slot slot)
{
	uint32_t at = slot.hash & mask;

	while (slots[at].successor != 0)
		at = (at + 1) & mask;
	slots[at] = slot;
}

static bool grow(struct cg_hash *index)
{
	const uint32_t mask = index->mask < SMALL_SLOTS ? index->mask * 4 + 3 : index->mask * 2 + 1;
	struct cg_slot *slots = cg_allocate((size_t)mask + 1, sizeof *slots);

	if (!slots)
		return false;
	for (uint32_t at = 0; at <= index->mask; at++)
		if (index->slots[at].successor != 0)
			place(slots, mask, index->slots[at]);
	free(index->slots);
	index->slots = slots;
	index->mask = mask;
	return true;
}

bool cg_hash_insert(struct cg_hash *index, uint32_t hash, uint32_t row)
{
	if (row >= MOST_ROWS || (row > index->mask / 2 && !grow(index)))
		return false;
	place(index->slots, index->mask, (struct cg_slot){hash, row + 1});
	return true;
}

void cg_hash_free(struct cg_hash *index)
{
	free(index->slots);
}
