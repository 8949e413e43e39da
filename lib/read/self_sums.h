/*
 * Running sums of self lines, for a caller that wants no positions. Tokens are added as they are,
 * four at a time, to a slot that belongs to one function until another needs it.
 */
#ifndef CG_RUNS_H
#define CG_RUNS_H

#include "scan/vector.h"

typedef uint32_t cg_lanes __attribute__((vector_size(16)));

enum { CG_LANES = 4, CG_RUN_SLOTS = 256, CG_RUN_GROUPS = 1024 };

struct cg_runs {
	uint32_t groups; /* of lanes in a slot */
	uint32_t slot_mask;
	uint32_t used_count;
	uint8_t used[CG_RUN_SLOTS];
	uint32_t successors[CG_RUN_SLOTS]; /* each slot's function plus one, or 0 */
	cg_lanes lanes[CG_RUN_GROUPS];
};

/* The costs that four tokens, or sums of tokens, with no flags stand for. */
HOT_INLINE void cg_widen(cg_cost *costs, cg_lanes lanes)
{
	lanes >>= CG_FIELD_SHIFT;
	UNROLLED
	for (size_t lane = 0; lane < CG_LANES; lane++)
		costs[lane] = lanes[lane];
}

/* All slots must be free. */
void cg_runs_start(struct cg_runs *runs, size_t event_count);
/* Adds a slot's sums to `costs`, and zeros them. */
void cg_runs_drain(struct cg_runs *runs, uint32_t slot, cg_cost *costs);
/* Gives the slot to a function. If it had one, returns that, with its sums in `costs`. */
cg_function cg_runs_claim(struct cg_runs *runs, uint32_t slot, cg_function function,
                          cg_cost *costs);
/* Frees one slot in the same way. CG_NONE when all are free. */
cg_function cg_runs_release(struct cg_runs *runs, cg_cost *costs);

#endif
