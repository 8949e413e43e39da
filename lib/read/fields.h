/*
 * The positions, costs and counts of a line. Each is taken from its token if it has one, and is
 * otherwise parsed from the text, which is also where every mistake is found.
 */
#ifndef CG_FIELDS_H
#define CG_FIELDS_H

#include <string.h>

#include "read/reader.h"

/* All of these reject the line just taken when they return false. */

/* Reads a number that may have a sign. */
bool cg_parse_cost(struct cg_reader *reader, struct cg_text text, cg_cost *cost);
/* Into reader->values. */
bool cg_parse_costs(struct cg_reader *reader, uint32_t first, uint32_t count);
/* Those past `count` become 0. `positions` may be `base`. */
bool cg_parse_positions(struct cg_reader *reader, uint32_t first, uint32_t count,
                        const uint64_t *base, uint64_t *positions);
/* Into reader->record, from a line's first field on. Returns the field after them, or CG_NONE. */
uint32_t cg_parse_counts(struct cg_reader *reader, const cg_line *line);
__attribute__((cold)) void cg_reject_field_count(struct cg_reader *reader, uint32_t fields,
                                                 size_t most_costs);

/* False, with nothing changed, unless each of the tokens gives a position that is surely right. */
HOT_INLINE bool cg_token_positions(const cg_token *tokens, uint32_t columns, const uint64_t *base,
                                   uint64_t *positions)
{
	uint64_t found[CG_POSITIONS];
	uint64_t doubt = 0; /* its top bit is set for no token, or where a sum might have wrapped */

	UNROLLED
	for (uint32_t column = 0; column < columns; column++) {
		const int64_t token = tokens[column];
		const uint64_t from = base[column] & -(uint64_t)(token & CG_FIELD_RELATIVE);

		found[column] = from + (uint64_t)(token >> CG_FIELD_SHIFT);
		doubt |= from | found[column] | (uint64_t)token * ((UINT64_C(1) << 63) / CG_FIELD_OTHER);
	}
	if (UNLIKELY(doubt >> 63))
		return false;
	UNROLLED
	for (uint32_t column = 0; column < columns; column++)
		positions[column] = found[column];
	return true;
}

HOT_INLINE bool cg_read_positions(struct cg_reader *reader, uint32_t first, uint32_t columns,
                                  const uint64_t *base, uint64_t *positions)
{
	return cg_token_positions(reader->tokens + first, columns, base, positions) ||
	       cg_parse_positions(reader, first, columns, base, positions);
}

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

/* Checks a line's costs, and if they are `wanted` leaves them in reader->values. */
HOT_INLINE bool cg_read_costs(struct cg_reader *reader, uint32_t first, uint32_t count,
                              uint32_t groups, bool wanted)
{
	const cg_token *costs = reader->tokens + first;
	cg_lanes seen = {0};

	UNROLLED
	for (size_t group = 0; group < groups; group++)
		seen |= cg_cost_lanes(costs, count, group);
	if (UNLIKELY(cg_any_lane_has(seen, CG_FIELD_FLAGS)))
		return cg_parse_costs(reader, first, count);
	if (!wanted)
		return true;
	UNROLLED
	for (size_t group = 0; group < groups; group++)
		cg_widen(reader->values + group * CG_LANES, cg_cost_lanes(costs, count, group));
	return true;
}

#endif
