#include "read/self_sums.h"

#include <string.h>

void cg_runs_start(struct cg_runs *runs, size_t event_count)
{
	uint32_t slots = CG_RUN_SLOTS;

	runs->groups = (uint32_t)(event_count + CG_LANES - 1) / CG_LANES;
	while (slots * runs->groups > CG_RUN_GROUPS)
		slots /= 2;
	runs->slot_mask = slots - 1;
}

void cg_runs_drain(struct cg_runs *runs, uint32_t slot, cg_cost *costs)
{
	cg_lanes *lanes = runs->lanes + (size_t)slot * runs->groups;

	for (size_t group = 0; group < runs->groups; group++) {
		cg_cost sums[CG_LANES];

		cg_widen(sums, lanes[group]);
		cg_add_costs(costs + group * CG_LANES, sums, CG_LANES);
		lanes[group] = (cg_lanes){0};
	}
}

static cg_function evict(struct cg_runs *runs, uint32_t slot, cg_cost *costs)
{
	memset(costs, 0, (size_t)runs->groups * CG_LANES * sizeof *costs);
	cg_runs_drain(runs, slot, costs);
	return runs->successors[slot] - 1;
}

cg_function cg_runs_claim(struct cg_runs *runs, uint32_t slot, cg_function function, cg_cost *costs)
{
	cg_function evicted = CG_NONE;

	if (runs->successors[slot] == 0)
		runs->used[runs->used_count++] = (uint8_t)slot;
	else
		evicted = evict(runs, slot, costs);
	runs->successors[slot] = function + 1;
	return evicted;
}

cg_function cg_runs_release(struct cg_runs *runs, cg_cost *costs)
{
	if (runs->used_count == 0)
		return CG_NONE;

	const uint32_t slot = runs->used[--runs->used_count];
	const cg_function evicted = evict(runs, slot, costs);
	runs->successors[slot] = 0;
	return evicted;
}
