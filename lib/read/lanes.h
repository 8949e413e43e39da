/*
 * Sums of self lines. Tokens are added as they are, four at a time, to lanes of 32 bits. What does
 * not fit there is added in full.
 */
#ifndef CG_LANES_H
#define CG_LANES_H

#include "scan/vector.h"

enum { CG_LANES = 4, CG_MOST_GROUPS = CG_MAX_EVENTS / CG_LANES };

typedef uint32_t cg_lanes __attribute__((vector_size(4 * CG_LANES)));
typedef uint64_t cg_long_lanes __attribute__((vector_size(8 * CG_LANES), aligned(16)));

/* The self lines that are to make one record. Its costs are 0 until it is started. */
struct cg_self_sum {
	bool started;
	bool has_wide;
	cg_name source_file;
	cg_lanes lanes[CG_MOST_GROUPS];
	cg_cost wide[CG_MAX_EVENTS];
};

/* All self lines of a part. The lanes cannot fill up within one block. */
struct cg_total {
	cg_long_lanes lanes[CG_MOST_GROUPS];
	cg_cost costs[CG_MAX_EVENTS];
};

/* CG_MAX_EVENTS words of ones, then as many of zeros. */
extern const uint32_t cg_lane_masks[2 * CG_MAX_EVENTS];

/* Four of a line's `count` cost tokens, and zeros in place of any past the last. */
HOT_INLINE cg_lanes cg_cost_lanes(const cg_token *costs, size_t count, size_t group)
{
	const uint32_t *masks = cg_lane_masks + CG_MAX_EVENTS - count;
	cg_lanes lanes, mask;

	memcpy(&lanes, costs + group * CG_LANES, sizeof lanes);
	memcpy(&mask, masks + group * CG_LANES, sizeof mask);
	return lanes & mask;
}

HOT_INLINE bool cg_any_lane_has(cg_lanes lanes, uint32_t bits)
{
	uint64_t halves[2];

	memcpy(halves, &lanes, sizeof halves);
	return ((halves[0] | halves[1]) & (bits | (uint64_t)bits << 32)) != 0;
}

/* The costs that four tokens, or sums of tokens, with no flags stand for. */
HOT_INLINE void cg_widen(cg_cost *costs, cg_lanes lanes)
{
	lanes >>= CG_FIELD_SHIFT;
	UNROLLED
	for (size_t lane = 0; lane < CG_LANES; lane++)
		costs[lane] = lanes[lane];
}

HOT_INLINE void cg_add_to_total(struct cg_total *total, size_t group, cg_lanes lanes)
{
	total->lanes[group] += __builtin_convertvector(lanes, cg_long_lanes);
}

/* Each moves what is in the lanes to the full costs. */
void cg_drain_sum(struct cg_self_sum *sum, size_t event_count);
void cg_drain_total(struct cg_total *total, size_t event_count);

#endif
