/*
 * The positions, costs and counts of a line. Each is taken from its token if it has one, and is
 * otherwise parsed from the text, which is also where every mistake is found.
 */
#ifndef CG_FIELDS_H
#define CG_FIELDS_H

#include <string.h>

#include "read/reader.h"

struct shape {
	uint32_t columns; /* of positions */
	uint32_t groups;  /* of lanes of costs */
};

/* A record's costs: tokens with no flags, and zeros after them; or with no tokens, reader->values.
 */
struct costs {
	const cg_token *tokens;
	uint32_t count;
};

HOT_INLINE struct shape cg_shape_of(const struct cg_reader *reader)
{
	if (reader->columns == 0 || reader->columns > CG_POSITIONS)
		__builtin_unreachable();
	return (struct shape){reader->columns,
	                      ((uint32_t)reader->part.event_count + CG_LANES - 1) / CG_LANES};
}

HOT_INLINE void cg_copy_positions(uint64_t *to, const uint64_t *from, uint32_t columns)
{
	UNROLLED
	for (uint32_t column = 0; column < columns; column++)
		to[column] = from[column];
}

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
__attribute__((cold)) void cg_reject_large(struct cg_reader *reader, struct cg_text number);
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
	cg_copy_positions(positions, found, columns);
	return true;
}

/* Reads from `count` fields, which may be more or fewer than the columns. */
HOT_INLINE bool cg_read_positions(struct cg_reader *reader, uint32_t first, uint32_t count,
                                  uint32_t columns, const uint64_t *base, uint64_t *positions)
{
	uint64_t parsed[CG_POSITIONS]; /* `positions` can stay in registers if no call sees it */

	if (LIKELY(count >= columns) &&
	    cg_token_positions(reader->tokens + first, columns, base, positions))
		return true;
	if (!cg_parse_positions(reader, first, count, base, parsed))
		return false;
	cg_copy_positions(positions, parsed, columns);
	return true;
}

/* Reads a line of positions and costs. */
HOT_INLINE bool cg_read_cost_line(struct cg_reader *reader, const cg_line *line, struct shape shape,
                                  size_t most_costs, uint64_t *positions, struct costs *costs)
{
	const uint32_t first = *line + shape.columns;
	cg_lanes seen = {0};

	*costs = (struct costs){reader->tokens + first,
	                        cg_line_fields(reader->tokens, line) - shape.columns};
	if (UNLIKELY(costs->count > most_costs)) {
		cg_reject_field_count(reader, cg_line_fields(reader->tokens, line), most_costs);
		return false;
	}
	if (!cg_read_positions(reader, *line, shape.columns, shape.columns, reader->body.base,
	                       positions))
		return false;
	UNROLLED
	for (size_t group = 0; group < shape.groups; group++)
		seen |= cg_cost_lanes(costs->tokens, costs->count, group);
	if (LIKELY(!cg_any_lane_has(seen, CG_FIELD_FLAGS)))
		return true;
	costs->tokens = NULL;
	return cg_parse_costs(reader, first, costs->count);
}

#endif
