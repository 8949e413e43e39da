#include "read/lanes.h"

#define TIMES4(value) value, value, value, value
const uint32_t cg_lane_masks[2 * CG_MAX_EVENTS] = {TIMES4(TIMES4(TIMES4(TIMES4(UINT32_MAX))))};
_Static_assert(CG_MAX_EVENTS == 4 * 4 * 4 * 4, "cg_lane_masks has a one for each event");

void cg_drain_sum(struct cg_self_sum *sum, size_t event_count)
{
	for (size_t event = 0; event < event_count; event++) {
		sum->wide[event] += sum->lanes[event / CG_LANES][event % CG_LANES] >> CG_FIELD_SHIFT;
		sum->lanes[event / CG_LANES][event % CG_LANES] = 0;
	}
	sum->has_wide = true;
}

void cg_drain_total(struct cg_total *total, size_t event_count)
{
	for (size_t event = 0; event < event_count; event++) {
		total->costs[event] += total->lanes[event / CG_LANES][event % CG_LANES] >> CG_FIELD_SHIFT;
		total->lanes[event / CG_LANES][event % CG_LANES] = 0;
	}
}
