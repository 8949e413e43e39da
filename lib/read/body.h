/*
 * The ordered pass over a part's body: gives each scanned line its meaning. It is written once, and
 * compiled for each common shape of line, where its loops over columns and lanes unroll.
 *
 * Each record is first a draft, which lives in registers. The file that includes this one defines
 * take_draft, and can use the draft there. Any that it leaves is completed and yielded.
 */
#ifndef CG_BODY_H
#define CG_BODY_H

#include "read/context.h"
#include "read/draft.h"

/* STOP is at a line that is not the body's, or on failure. */
enum outcome { STOP, GO_ON, YIELDED };

/* It sees only drafts whose costs are tokens. YIELDED leaves the draft to be yielded. */
HOT_INLINE enum outcome take_draft(struct cg_reader *reader, struct shape shape,
                                   const struct draft *draft);

HOT_INLINE enum outcome go_on_if(bool read)
{
	return LIKELY(read) ? GO_ON : STOP;
}

HOT_INLINE enum outcome hand_over(struct cg_reader *reader, struct shape shape,
                                  const struct draft *draft)
{
	const enum outcome outcome =
		LIKELY(draft->costs.tokens) ? take_draft(reader, shape, draft) : YIELDED;

	if (outcome == YIELDED) {
		cg_fill_record(reader, shape, draft);
		cg_fill_values(reader, shape, draft->costs);
	}
	return outcome;
}

/* Self lines, one by one */

HOT_INLINE bool read_self(struct cg_reader *reader, const cg_line *line, struct shape shape,
                          struct costs *costs)
{
	struct cg_body *body = &reader->body;

	if (UNLIKELY(reader->lagging_targets))
		memcpy(body->earlier_base, body->base, sizeof body->base);
	return cg_read_cost_line(reader, line, shape, reader->part.event_count, body->base, costs);
}

HOT_INLINE void place_self(const struct cg_reader *reader, struct shape shape, struct draft *draft,
                           cg_name source_file)
{
	draft->source_file = source_file;
	cg_copy_positions(draft->position, reader->body.base, shape.columns);
}

HOT_INLINE enum outcome hand_over_line(struct cg_reader *reader, const cg_line *line,
                                       struct shape shape)
{
	struct draft draft = {CG_SELF, .line = line, .function = reader->body.function};

	if (!read_self(reader, line, shape, &draft.costs))
		return STOP;
	if (LIKELY(draft.costs.tokens)) {
		UNROLLED
		for (size_t group = 0; group < shape.groups; group++)
			cg_add_to_total(&reader->total, group,
			                cg_cost_lanes(draft.costs.tokens, draft.costs.count, group));
	} else {
		cg_add_costs(reader->total.costs, reader->values, reader->part.event_count);
	}
	place_self(reader, shape, &draft, reader->body.source_file);
	return hand_over(reader, shape, &draft);
}

/* Self lines, summed */

/* Makes one record of the self lines so far. */
HOT_INLINE enum outcome hand_over_sum(struct cg_reader *reader, struct shape shape,
                                      cg_function function)
{
	struct cg_self_sum *sum = &reader->sum;
	struct draft draft = {CG_SELF, .function = function};
	enum outcome outcome = GO_ON;

	if (UNLIKELY(sum->has_wide))
		cg_take_wide_sum(reader);
	else
		draft.costs = (struct costs){(const cg_token *)sum->lanes, shape.groups * CG_LANES};
	if (reader->grouping == CG_BY_SOURCE_LINE)
		place_self(reader, shape, &draft, sum->source_file);
	if (reader->kinds & CG_BIT(CG_SELF))
		outcome = hand_over(reader, shape, &draft);
	UNROLLED
	for (size_t group = 0; group < shape.groups; group++) {
		cg_add_to_total(&reader->total, group, sum->lanes[group]);
		sum->lanes[group] = (cg_lanes){0};
	}
	sum->started = false;
	return outcome;
}

/* Adds a line to the lanes, and moves the base. False, with nothing changed, if it cannot. */
HOT_INLINE bool add_line(const cg_token *tokens, uint32_t count, struct shape shape,
                         cg_lanes *lanes, uint64_t *base, bool stay_on_line)
{
	const cg_token *const costs = tokens + shape.columns;
	uint64_t position[CG_POSITIONS] = {0};
	cg_lanes seen = {0};

	if (!cg_token_positions(tokens, shape.columns, base, position) ||
	    (stay_on_line && position[shape.columns - 1] != base[shape.columns - 1]))
		return false;
	UNROLLED
	for (size_t group = 0; group < shape.groups; group++)
		seen |= lanes[group] += cg_cost_lanes(costs, count, group);
	/* One test catches both a token with flags and a lane that is getting full. */
	if (LIKELY(!cg_any_lane_has(seen, CG_FIELD_FLAGS | 1U << 31))) {
		cg_copy_positions(base, position, shape.columns);
		return true;
	}
	UNROLLED
	for (size_t group = 0; group < shape.groups; group++)
		lanes[group] -= cg_cost_lanes(costs, count, group);
	return false;
}

HOT_INLINE void copy_lanes(cg_lanes *to, const cg_lanes *from, struct shape shape)
{
	UNROLLED
	for (size_t group = 0; group < shape.groups; group++)
		to[group] = from[group];
}

/* Adds self lines to the sum for as long as it can, and returns the first that it did not. */
HOT_INLINE const cg_line *add_lines(struct cg_reader *reader, const cg_line *line,
                                    struct shape shape, bool by_line)
{
	const cg_token *const tokens = reader->tokens;
	const size_t events = reader->part.event_count;
	bool stay_on_line = by_line && reader->sum.started;
	cg_lanes lanes[CG_MOST_GROUPS]; /* a copy, which can live in registers */

	copy_lanes(lanes, reader->sum.lanes, shape);
	do {
		const uint32_t count = cg_line_fields(tokens, line) - shape.columns;

		if (UNLIKELY(count > events) ||
		    !add_line(tokens + *line, count, shape, lanes, reader->body.base, stay_on_line))
			break;
		stay_on_line = by_line;
	} while (!(tokens[*++line] & CG_FIELD_OTHER));
	copy_lanes(reader->sum.lanes, lanes, shape);
	return line;
}

/* Takes this line and the self lines that follow it, or ends the sum that it cannot join. */
HOT_INLINE enum outcome sum_lines(struct cg_reader *reader, const cg_line *line, struct shape shape,
                                  bool by_line)
{
	struct cg_self_sum *sum = &reader->sum;
	const bool has_place = by_line && sum->started;
	const bool elsewhere = has_place && sum->source_file != reader->body.source_file;

	reader->at = elsewhere || UNLIKELY(reader->lagging_targets)
	                 ? line
	                 : add_lines(reader, line, shape, by_line);
	if (UNLIKELY(reader->at == line) && !has_place && !cg_add_wide_line(reader))
		return STOP;
	if (reader->at > line) {
		sum->started = true;
		sum->source_file = reader->body.source_file;
	}

	const bool left_a_self_line = by_line && cg_next_kind(reader) == CG_LINE_COST;
	return left_a_self_line ? hand_over_sum(reader, shape, reader->body.function) : GO_ON;
}

HOT_INLINE enum outcome read_self_lines(struct cg_reader *reader, const cg_line *line,
                                        struct shape shape)
{
	cg_settle_file(&reader->body);
	if (!cg_need_function(reader))
		return STOP;
	if (reader->grouping == CG_BY_BLOCK)
		return sum_lines(reader, line, shape, false);
	if (reader->grouping == CG_BY_SOURCE_LINE)
		return sum_lines(reader, line, shape, true);
	return hand_over_line(reader, line, shape);
}

/* Calls and jumps: a line with counts and a target, then one with the source position */

HOT_INLINE bool read_target(struct cg_reader *reader, const cg_line *line, struct shape shape,
                            bool wanted, struct draft *draft)
{
	const uint32_t count = cg_mark_number(reader->tokens[*line]);
	uint32_t next = *line + 1;

	draft->count = count - 1;
	if (UNLIKELY(count == 0) || (draft->kind == CG_BRANCH && wanted)) {
		next = cg_parse_counts(reader, line);
		if (next == CG_NONE)
			return false;
		draft->count = (uint64_t)reader->record.count;
		draft->taken = draft->kind == CG_BRANCH ? (uint64_t)reader->record.taken : 0;
	}
	return cg_read_positions(reader, next, *line + cg_line_fields(reader->tokens, line) - next,
	                         shape.columns, reader->target_base, draft->target_position);
}

HOT_INLINE bool read_source(struct cg_reader *reader, struct shape shape, struct draft *draft)
{
	const size_t most_costs = draft->kind == CG_CALL ? reader->part.event_count : 0;

	if (UNLIKELY(reader->tokens[*reader->at] & CG_FIELD_OTHER) &&
	    !cg_seek_source_line(reader, draft->kind))
		return false;
	draft->line = reader->at++;
	shape.groups = draft->kind == CG_CALL ? shape.groups : 0;
	return cg_read_cost_line(reader, draft->line, shape, most_costs, draft->position,
	                         &draft->costs);
}

HOT_INLINE enum outcome read_transfer(struct cg_reader *reader, const cg_line *line,
                                      struct shape shape, enum cg_kind kind, bool wanted)
{
	struct cg_body *body = &reader->body;
	struct draft draft = {kind};
	struct cg_identity callee;

	if (!read_target(reader, line, shape, wanted, &draft) ||
	    (kind == CG_CALL && !cg_resolve_callee(reader, wanted, &callee)))
		return STOP;
	if (!read_source(reader, shape, &draft)) {
		cg_blame_cut(reader);
		return STOP;
	}
	if (!cg_need_function(reader))
		return STOP;
	draft.function = body->function;
	draft.source_file = cg_file_at(body, draft.position, shape.columns);
	if (!wanted)
		return GO_ON;
	if (!cg_find_function(reader, kind == CG_CALL ? callee : cg_jump_target(reader), &draft.target))
		return STOP;
	return hand_over(reader, shape, &draft);
}

HOT_INLINE enum outcome read_call(struct cg_reader *reader, const cg_line *line, struct shape shape)
{
	if (reader->kinds & CG_BIT(CG_CALL))
		return read_transfer(reader, line, shape, CG_CALL, true);
	return read_transfer(reader, line, shape, CG_CALL, false);
}

HOT_INLINE enum outcome read_jump(struct cg_reader *reader, const cg_line *line, struct shape shape)
{
	const enum cg_kind kind =
		cg_line_kind(reader->tokens, line) == CG_LINE_JUMP ? CG_JUMP : CG_BRANCH;
	const enum outcome outcome = reader->kinds & CG_BIT(kind)
	                                 ? read_transfer(reader, line, shape, kind, true)
	                                 : read_transfer(reader, line, shape, kind, false);

	reader->body.jump = CG_UNNAMED_TARGET;
	return outcome;
}

/* Lines */

HOT_INLINE enum outcome read_function(struct cg_reader *reader, const cg_line *line,
                                      struct shape shape)
{
	const cg_function previous = reader->body.function;
	cg_name name;

	if (!cg_take_name(reader, line, CG_FUNCTION_IDS, &name) || !cg_enter_function(reader, name))
		return STOP;
	return reader->sum.started ? hand_over_sum(reader, shape, previous) : GO_ON;
}

/* Takes the next line if it is of this kind, which saves a jump where lines nearly always pair. */
HOT_INLINE bool take_if(struct cg_reader *reader, uint32_t kind, const cg_line **line)
{
	if ((uint8_t)reader->tokens[(*line)[1]] != (uint8_t)cg_mark(kind, 0))
		return false;
	reader->at = ++*line + 1;
	return true;
}

HOT_INLINE enum outcome read_line(struct cg_reader *reader, const cg_line *line, struct shape shape)
{
	struct cg_body *body = &reader->body;
	cg_name name;

	switch (cg_line_kind(reader->tokens, line)) {
	case CG_LINE_COST:
		return read_self_lines(reader, line, shape);
	case CG_LINE_BLANK:
	case CG_LINE_SKIPPED:
		return GO_ON;
	case CG_LINE_OB:
		return go_on_if(cg_take_name(reader, line, CG_OBJECT_IDS, &body->object));
	case CG_LINE_FI:
		if (!cg_take_name(reader, line, CG_FILE_IDS, &name))
			return STOP;
		cg_enter_inlined_file(reader, name);
		return GO_ON;
	case CG_LINE_FL:
		if (!cg_take_name(reader, line, CG_FILE_IDS, &name))
			return STOP;
		cg_enter_file(body, name);
		if (!take_if(reader, CG_LINE_FN, &line))
			return GO_ON;
		__attribute__((fallthrough));
	case CG_LINE_FN:
		return read_function(reader, line, shape);
	case CG_LINE_COB:
		return go_on_if(cg_take_name(reader, line, CG_OBJECT_IDS, &body->callee.object));
	case CG_LINE_CFI:
		if (!cg_take_name(reader, line, CG_FILE_IDS, &body->callee.file))
			return STOP;
		if (!take_if(reader, CG_LINE_CFN, &line))
			return GO_ON;
		__attribute__((fallthrough));
	case CG_LINE_CFN:
		if (!cg_take_name(reader, line, CG_FUNCTION_IDS, &body->callee.name))
			return STOP;
		if (!take_if(reader, CG_LINE_CALLS, &line))
			return GO_ON;
		__attribute__((fallthrough));
	case CG_LINE_CALLS:
		return read_call(reader, line, shape);
	case CG_LINE_JFI:
		return go_on_if(cg_take_name(reader, line, CG_FILE_IDS, &body->jump.file));
	case CG_LINE_JFN:
		return go_on_if(cg_take_name(reader, line, CG_FUNCTION_IDS, &body->jump.name));
	case CG_LINE_FRFN:
		return go_on_if(cg_take_name(reader, line, CG_FUNCTION_IDS, &name));
	case CG_LINE_JUMP:
	case CG_LINE_JCND:
		return read_jump(reader, line, shape);
	default:
		reader->at = line;
		return STOP;
	}
}

HOT_INLINE bool read_lines(struct cg_reader *reader, struct shape shape)
{
	enum outcome outcome;

	do
		outcome = read_line(reader, reader->at++, shape);
	while (outcome == GO_ON);
	return outcome == YIELDED;
}

static bool read_any_shape(struct cg_reader *reader)
{
	return read_lines(reader, cg_shape_of(reader));
}

#define READER_OF(columns, groups) \
	static bool read_##columns##_##groups(struct cg_reader *reader) \
	{ \
		return read_lines(reader, (struct shape){columns, groups}); \
	}

READER_OF(1, 1)
READER_OF(1, 3)
READER_OF(1, 4)
READER_OF(2, 1)
READER_OF(2, 3)
READER_OF(2, 4)

/* Has the reader use this file's copy of the pass for the part that has just begun. */
static void use_this_pass(struct cg_reader *reader)
{
	/* Up to 4 events, or the 9 of a cache simulation, or those and the 4 of branches. */
	static bool (*const readers[][5])(struct cg_reader *) = {
		[1] = {[1] = read_1_1, [3] = read_1_3, [4] = read_1_4},
		[2] = {[1] = read_2_1, [3] = read_2_3, [4] = read_2_4},
		[3] = {NULL},
	};
	const struct shape shape = cg_shape_of(reader);

	reader->read_body =
		shape.groups < COUNT_OF(readers[0]) ? readers[shape.columns][shape.groups] : NULL;
	if (!reader->read_body)
		reader->read_body = read_any_shape;
}

#endif
