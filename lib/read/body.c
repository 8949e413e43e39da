/*
 * The ordered pass over a part's body: gives each scanned line its meaning. It is written once, and
 * compiled for each common shape of line, where its loops over columns and lanes unroll.
 */
#include "read/context.h"
#include "read/fields.h"

struct shape {
	uint32_t columns; /* of positions */
	uint32_t groups;  /* of lanes of costs */
};

enum outcome { STOP, SKIPPED, YIELDED };

HOT_INLINE enum outcome skipped_if(bool read)
{
	return LIKELY(read) ? SKIPPED : STOP;
}

/* Records */

HOT_INLINE void place(const struct cg_reader *reader, struct shape shape, const uint64_t *columns,
                      uint64_t *positions)
{
	UNROLLED
	for (uint32_t column = 0; column < shape.columns; column++)
		positions[reader->column_position[column]] = columns[column];
}

HOT_INLINE void clear_record(struct cg_record *record)
{
	record->kind = CG_SELF;
	record->count = record->taken = 0;
	record->line = record->target = record->source_file = 0;
	memset(record->position, 0, sizeof record->position);
	memset(record->target_position, 0, sizeof record->target_position);
}

HOT_INLINE void set_source(struct cg_reader *reader, struct shape shape, cg_name file,
                           const uint64_t *positions)
{
	struct cg_record *record = &reader->record;

	record->line = cg_line_number(reader, reader->at - 1);
	record->function = reader->body.function;
	record->source_file = file;
	place(reader, shape, positions, record->position);
}

/* Takes reader->values as self cost of the function. */
static enum outcome yield_sum(struct cg_reader *reader, cg_function function)
{
	cg_add_costs(reader->total, reader->values, reader->part.event_count);
	clear_record(&reader->record);
	reader->record.function = function;
	return reader->kinds & CG_BIT(CG_SELF) ? YIELDED : SKIPPED;
}

bool cg_close_runs(struct cg_reader *reader)
{
	for (cg_function function;
	     (function = cg_runs_release(&reader->runs, reader->values)) != CG_NONE;)
		if (yield_sum(reader, function) == YIELDED)
			return true;
	return false;
}

/* Self lines */

/* Gives the number of costs that follow the positions. */
HOT_INLINE bool count_costs(struct cg_reader *reader, const cg_line *line, struct shape shape,
                            size_t most, uint32_t *count)
{
	*count = cg_line_fields(reader->tokens, line) - shape.columns;
	if (LIKELY(*count <= most))
		return true;
	cg_reject_field_count(reader, cg_line_fields(reader->tokens, line), most);
	return false;
}

HOT_INLINE bool read_self(struct cg_reader *reader, const cg_line *line, struct shape shape)
{
	struct cg_body *body = &reader->body;
	uint32_t count;

	if (UNLIKELY(reader->lagging_targets))
		memcpy(body->earlier_base, body->base, sizeof body->base);
	return count_costs(reader, line, shape, reader->part.event_count, &count) &&
	       cg_read_positions(reader, *line, shape.columns, body->base, body->base) &&
	       cg_read_costs(reader, *line + shape.columns, count, shape.groups, true);
}

__attribute__((cold, noinline)) static void take_back(const cg_token *costs, uint32_t count,
                                                      uint32_t groups, cg_lanes *lanes)
{
	for (size_t group = 0; group < groups; group++)
		lanes[group] -= cg_cost_lanes(costs, count, group);
}

/*
 * Adds a line's tokens to the lanes, and moves the base. One test of the sums catches both a token
 * with flags and a lane that is getting full. False, with nothing changed, if the line needs care.
 */
HOT_INLINE bool add_to_run(const cg_token *tokens, uint32_t count, struct shape shape,
                           cg_lanes *lanes, uint64_t *base)
{
	const cg_token *costs = tokens + shape.columns;
	cg_lanes seen = {0};

	UNROLLED
	for (size_t group = 0; group < shape.groups; group++)
		seen |= lanes[group] += cg_cost_lanes(costs, count, group);
	if (LIKELY(!cg_any_lane_has(seen, CG_FIELD_FLAGS | 1U << 31)) &&
	    cg_token_positions(tokens, shape.columns, base, base))
		return true;
	take_back(costs, count, shape.groups, lanes);
	return false;
}

/* Adds self lines to the lanes for as long as it can, and returns the first that it did not take.
 */
HOT_INLINE const cg_line *add_lines(struct cg_reader *reader, const cg_line *line,
                                    struct shape shape, cg_lanes *lanes, bool on_one_line)
{
	const cg_token *const tokens = reader->tokens;
	const size_t events = reader->part.event_count;
	uint64_t *const base = reader->body.base;

	for (; !(tokens[*line] & CG_FIELD_OTHER); line++) {
		const uint32_t count = cg_line_fields(tokens, line) - shape.columns;
		const cg_token last = tokens[*line + shape.columns - 1];

		if (UNLIKELY(count > events))
			break;
		if (on_one_line && last != CG_FIELD_RELATIVE &&
		    !(last == 0 && base[shape.columns - 1] == 0))
			break;
		if (!add_to_run(tokens + *line, count, shape, lanes, base))
			break;
	}
	return line;
}

HOT_INLINE enum outcome yield_self(struct cg_reader *reader, const cg_line *line,
                                   struct shape shape)
{
	if (!read_self(reader, line, shape))
		return STOP;
	clear_record(&reader->record);
	set_source(reader, shape, reader->body.firm_file, reader->body.base);
	if (shape.columns > 1 && reader->joins_lines) {
		reader->at = add_lines(reader, line + 1, shape, reader->runs.lanes, true);
		if (reader->at > line + 1)
			cg_runs_drain(&reader->runs, 0, reader->values);
	}
	cg_add_costs(reader->total, reader->values, (size_t)shape.groups * CG_LANES);
	return YIELDED;
}

/* Makes one record of a line that the run cannot take, and the run so far. */
static enum outcome spill(struct cg_reader *reader, uint32_t slot)
{
	const struct shape shape = {reader->columns, reader->runs.groups};

	if (!read_self(reader, reader->at - 1, shape))
		return STOP;
	cg_runs_drain(&reader->runs, slot, reader->values);
	return yield_sum(reader, reader->body.function);
}

/* Takes this line and the self lines that follow it. */
HOT_INLINE enum outcome read_run(struct cg_reader *reader, const cg_line *line, struct shape shape)
{
	struct cg_runs *runs = &reader->runs;
	const cg_function function = reader->body.function;
	const uint32_t slot = function & runs->slot_mask;

	if (UNLIKELY(runs->successors[slot] != function + 1)) {
		const cg_function evicted = cg_runs_claim(runs, slot, function, reader->values);

		reader->at = line;
		return evicted == CG_NONE ? SKIPPED : yield_sum(reader, evicted);
	}
	if (UNLIKELY(reader->lagging_targets))
		return spill(reader, slot);

	const cg_line *next =
		add_lines(reader, line, shape, runs->lanes + (size_t)slot * shape.groups, false);
	if (UNLIKELY(next == line))
		return spill(reader, slot);
	reader->at = next;
	return SKIPPED;
}

HOT_INLINE enum outcome read_cost_line(struct cg_reader *reader, const cg_line *line,
                                       struct shape shape)
{
	cg_settle_file(&reader->body);
	if (!cg_need_function(reader))
		return STOP;
	return reader->each_self ? yield_self(reader, line, shape) : read_run(reader, line, shape);
}

/* Calls and jumps: a line with counts and a target, then one with the source position */

HOT_INLINE bool read_target(struct cg_reader *reader, const cg_line *line, struct shape shape,
                            enum cg_kind kind, bool wanted, uint64_t *target)
{
	const uint64_t *base = reader->target_base;
	const uint32_t count = cg_mark_number(reader->tokens[*line]);
	uint32_t next = *line + 1;

	if (UNLIKELY(count == 0) || (kind == CG_BRANCH && wanted))
		next = cg_parse_counts(reader, line);
	else if (wanted)
		reader->record.count = count - 1;
	if (UNLIKELY(next == CG_NONE))
		return false;

	const uint32_t given = *line + cg_line_fields(reader->tokens, line) - next;
	return (LIKELY(given >= shape.columns) &&
	        cg_token_positions(reader->tokens + next, shape.columns, base, target)) ||
	       cg_parse_positions(reader, next, given, base, target);
}

static bool seek_source_line(struct cg_reader *reader, enum cg_kind kind)
{
	if (!cg_seek_line(reader))
		return false;

	const uint32_t found = cg_next_kind(reader);
	if (found == CG_LINE_COST)
		return true;
	if (found == CG_LINE_END || found == CG_LINE_NEW_PROFILE) {
		reader->file.cut = kind == CG_CALL ? "ends inside a call" : "ends inside a jump";
		return false;
	}
	reader->at++;
	return cg_reject(reader, CG_ERROR_SYNTAX, "expected the %s of the %s before this line",
	                 kind == CG_CALL ? "cost" : "position", cg_kind_name(kind));
}

HOT_INLINE bool read_source(struct cg_reader *reader, struct shape shape, enum cg_kind kind,
                            bool wanted, uint64_t *source)
{
	if (UNLIKELY(reader->tokens[*reader->at] & CG_FIELD_OTHER) && !seek_source_line(reader, kind))
		return false;

	const cg_line *line = reader->at++;
	uint32_t count;
	return count_costs(reader, line, shape, kind == CG_CALL ? reader->part.event_count : 0,
	                   &count) &&
	       cg_read_positions(reader, *line, shape.columns, reader->body.base, source) &&
	       ((kind != CG_CALL && !wanted) ||
	        cg_read_costs(reader, *line + shape.columns, count, shape.groups, wanted));
}

/* Half a source line at the very end of the input is a cut, not a mistake. */
static enum outcome blame_cut(struct cg_reader *reader)
{
	if (reader->phase == CG_BROKEN && reader->error.kind == CG_ERROR_SYNTAX &&
	    reader->error.line == reader->file.unended_line) {
		reader->file.cut = "ends inside a call or jump";
		reader->phase = CG_IN_BODY;
	}
	return STOP;
}

HOT_INLINE enum outcome read_transfer(struct cg_reader *reader, const cg_line *line,
                                      struct shape shape, enum cg_kind kind, bool wanted)
{
	struct cg_body *body = &reader->body;
	struct cg_record *record = &reader->record;
	uint64_t source[CG_POSITIONS], target[CG_POSITIONS];

	if (!read_target(reader, line, shape, kind, wanted, target) ||
	    (kind == CG_CALL && !cg_resolve_callee(reader, wanted)) ||
	    (wanted && !cg_need_function(reader)))
		return STOP;
	if (!read_source(reader, shape, kind, wanted, source))
		return blame_cut(reader);

	const cg_name file = cg_file_at(body, source, shape.columns);
	if (!wanted)
		return skipped_if(cg_need_function(reader));
	record->kind = kind;
	record->taken = kind == CG_BRANCH ? record->taken : 0;
	set_source(reader, shape, file, source);
	place(reader, shape, target, record->target_position);
	return cg_find_function(reader, kind == CG_CALL ? body->last_callee : cg_jump_target(reader),
	                        &record->target)
	           ? YIELDED
	           : STOP;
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

HOT_INLINE enum outcome read_line(struct cg_reader *reader, const cg_line *line, struct shape shape)
{
	struct cg_body *body = &reader->body;
	const cg_token mark = reader->tokens[*line];
	cg_name name;

	if (!(mark & CG_FIELD_OTHER))
		return read_cost_line(reader, line, shape);
	switch (cg_mark_kind(mark)) {
	case CG_LINE_COST:
		return read_cost_line(reader, line, shape);
	case CG_LINE_BLANK:
	case CG_LINE_SKIPPED:
		return SKIPPED;
	case CG_LINE_OB:
		return skipped_if(cg_take_name(reader, mark, CG_OBJECT_IDS, &body->object));
	case CG_LINE_FL:
		if (!cg_take_name(reader, mark, CG_FILE_IDS, &name))
			return STOP;
		cg_enter_file(body, name);
		return SKIPPED;
	case CG_LINE_FI:
		if (!cg_take_name(reader, mark, CG_FILE_IDS, &name))
			return STOP;
		cg_enter_inlined_file(reader, name);
		return SKIPPED;
	case CG_LINE_FN:
		return skipped_if(cg_take_name(reader, mark, CG_FUNCTION_IDS, &name) &&
		                  cg_enter_function(reader, name));
	case CG_LINE_COB:
		return skipped_if(cg_take_name(reader, mark, CG_OBJECT_IDS, &body->callee.object));
	case CG_LINE_CFI:
		return skipped_if(cg_take_name(reader, mark, CG_FILE_IDS, &body->callee.file));
	case CG_LINE_CFN:
		return skipped_if(cg_take_name(reader, mark, CG_FUNCTION_IDS, &body->callee.name));
	case CG_LINE_JFI:
		return skipped_if(cg_take_name(reader, mark, CG_FILE_IDS, &body->jump.file));
	case CG_LINE_JFN:
		return skipped_if(cg_take_name(reader, mark, CG_FUNCTION_IDS, &body->jump.name));
	case CG_LINE_FRFN:
		return skipped_if(cg_take_name(reader, mark, CG_FUNCTION_IDS, &name));
	case CG_LINE_CALLS:
		return read_call(reader, line, shape);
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
	while (outcome == SKIPPED);
	return outcome == YIELDED;
}

static bool read_any_shape(struct cg_reader *reader)
{
	if (reader->columns > CG_POSITIONS)
		__builtin_unreachable();
	return read_lines(reader, (struct shape){reader->columns, reader->runs.groups});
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

void cg_start_body(struct cg_reader *reader)
{
	/* Up to 4 events, or the 9 of a cache simulation, or those and the 4 of branches. */
	static bool (*const readers[][5])(struct cg_reader *) = {
		[1] = {[1] = read_1_1, [3] = read_1_3, [4] = read_1_4},
		[2] = {[1] = read_2_1, [3] = read_2_3, [4] = read_2_4},
		[3] = {NULL},
	};
	struct cg_body *body = &reader->body;

	*body = (struct cg_body){.function = CG_NONE, .function_file = CG_NONE};
	body->callee = body->jump = body->last_callee = CG_UNNAMED_TARGET;
	reader->record = (struct cg_record){.part = reader->part.index, .values = reader->values};
	reader->target_base = reader->lagging_targets ? body->earlier_base : body->base;
	reader->kinds = reader->part_selected ? reader->wanted_kinds : 0;
	reader->each_self = reader->kinds & CG_BIT(CG_SELF) && !reader->wants_sums;
	reader->joins_lines =
		reader->wants_lines && reader->part.positions & CG_BIT(CG_LINE) && !reader->lagging_targets;
	reader->columns = cg_list_columns(reader->part.positions, reader->column_position);
	cg_runs_start(&reader->runs, reader->part.event_count);

	const size_t groups = reader->runs.groups;
	memset(reader->total, 0, groups * CG_LANES * sizeof *reader->total);
	memset(reader->values, 0, groups * CG_LANES * sizeof *reader->values);
	reader->read_body = groups < COUNT_OF(readers[0]) ? readers[reader->columns][groups] : NULL;
	if (!reader->read_body)
		reader->read_body = read_any_shape;
}
