/* The ordered pass over a part's body: gives each scanned line its meaning. */
#include "names.h"
#include "number.h"
#include "reader.h"

static const struct cg_identity unnamed = {CG_NONE, CG_NONE, CG_NONE};

void cg_start_body(struct cg_reader *reader)
{
	const struct cg_part *part = &reader->part;

	reader->body = (struct cg_body){
		.function = CG_NONE,
		.function_file = CG_NONE,
		.callee = unnamed,
		.jump = unnamed,
		.last_callee = unnamed,
	};
	reader->record = (struct cg_record){.part = part->index, .values = reader->values};
	reader->columns = cg_list_columns(part->positions, reader->column_position);
	reader->lane_groups = (uint32_t)(part->event_count + CG_LANES - 1) / CG_LANES;
	memset(reader->total, 0, part->event_count * sizeof *reader->total);

	reader->kinds = reader->part_selected ? reader->wanted_kinds : 0;
	reader->sum_self = reader->kinds & CG_BIT(CG_SELF) && reader->wants_sums;
	reader->each_self = reader->kinds & CG_BIT(CG_SELF) && !reader->wants_sums;
}

/* Numbers that have no token */

static bool read_unsigned(struct cg_reader *reader, struct cg_text text, size_t sign_size,
                          cg_cost largest, cg_cost *value)
{
	switch (cg_parse_number(cg_text_from(text, sign_size), largest, value)) {
	case CG_NUMBER:
		return true;
	case CG_TOO_LARGE:
		return cg_reject(reader, CG_ERROR_RESOURCE, "the number %.*s is larger than 2^64-1",
		                 QUOTED(text));
	default:
		return cg_reject(reader, CG_ERROR_SYNTAX, "expected a whole number, but found '%.*s'",
		                 QUOTED(text));
	}
}

bool cg_read_cost(struct cg_reader *reader, struct cg_text text, cg_cost largest, cg_cost *cost)
{
	const bool negative = text.size > 0 && text.bytes[0] == '-';

	*cost = 0;
	if (text.size == 1 && text.bytes[0] == '.')
		return true;
	if (!read_unsigned(reader, text, negative, largest, cost))
		return false;
	*cost = negative ? -*cost : *cost;
	return true;
}

static bool parse_position(struct cg_reader *reader, uint32_t field, uint64_t base,
                           uint64_t *position)
{
	const struct cg_text text = cg_field_text(reader->block, field);
	const char sign = text.bytes[0];
	const bool relative = sign == '+' || sign == '-';
	cg_cost value = base;

	if (sign != '*' || text.size > 1) {
		if (!read_unsigned(reader, text, relative, UINT64_MAX, &value))
			return false;
		if (relative)
			value = sign == '+' ? base + value : base - value;
	}
	if (value < 0)
		return cg_reject(reader, CG_ERROR_SYNTAX, "%.*s leads to a position below zero",
		                 QUOTED(text));
	if (value > UINT64_MAX)
		return cg_reject(reader, CG_ERROR_RESOURCE, "%.*s leads to a position past 2^64-1",
		                 QUOTED(text));
	*position = (uint64_t)value;
	return true;
}

static bool parse_costs(struct cg_reader *reader, uint32_t first, uint32_t count)
{
	for (uint32_t i = 0; i < reader->part.event_count; i++) {
		const cg_token token = i < count ? reader->block->tokens[first + i] : 0;

		if ((token & CG_FIELD_FLAGS) == 0 || token < 0)
			reader->values[i] = token >> CG_FIELD_SHIFT;
		else if (!cg_read_cost(reader, cg_field_text(reader->block, first + i), UINT64_MAX,
		                       &reader->values[i]))
			return false;
	}
	return true;
}

/* Positions and costs */

HOT_INLINE bool read_positions(struct cg_reader *reader, uint32_t first, uint32_t count,
                               const uint64_t *base, uint64_t *positions)
{
	const cg_token *tokens = reader->block->tokens + first;

	for (uint32_t column = 0; column < count; column++) {
		const int64_t token = tokens[column];
		const uint64_t from = base[column] & -(uint64_t)(token & CG_FIELD_RELATIVE);
		const uint64_t position = from + (uint64_t)(token >> CG_FIELD_SHIFT);

		/* The top bit is set wherever the sum might have wrapped. */
		if (LIKELY(!((from | position) >> 63) && !(token & CG_FIELD_OTHER)))
			positions[column] = position;
		else if (!parse_position(reader, first + column, base[column], &positions[column]))
			return false;
	}
	return true;
}

static void place(const struct cg_reader *reader, const uint64_t *columns, uint64_t *positions)
{
	for (uint32_t column = 0; column < reader->columns; column++)
		positions[reader->column_position[column]] = columns[column];
}

static bool reject_field_count(struct cg_reader *reader, uint32_t fields, size_t most_costs)
{
	if (fields < reader->columns)
		return cg_reject(reader, CG_ERROR_SYNTAX, "expected %u positions, but found %u",
		                 reader->columns, fields);
	return cg_reject(reader, CG_ERROR_SYNTAX, "expected at most %zu costs, but found %u",
	                 most_costs, fields - reader->columns);
}

/* Four of a line's `count` cost tokens, and zeros in place of any past the last. */
HOT_INLINE cg_lanes cost_lanes(const cg_token *costs, uint32_t count, uint32_t group)
{
	typedef int32_t signed_lanes __attribute__((vector_size(sizeof(cg_lanes))));
	const signed_lanes first = {0, 1, 2, 3};
	cg_lanes lanes;

	memcpy(&lanes, costs + (size_t)group * CG_LANES, sizeof lanes);
	return lanes & (cg_lanes)(first + (int32_t)(group * CG_LANES) < (int32_t)count);
}

HOT_INLINE bool any_lane_has(cg_lanes lanes, uint32_t bits)
{
	uint64_t halves[2];

	memcpy(halves, &lanes, sizeof halves);
	return ((halves[0] | halves[1]) & (bits | (uint64_t)bits << 32)) != 0;
}

HOT_INLINE bool costs_are_plain(const struct cg_reader *reader, const cg_token *costs,
                                uint32_t count)
{
	cg_lanes seen = cost_lanes(costs, count, 0);

	for (uint32_t group = 1; group < reader->lane_groups; group++)
		seen |= cost_lanes(costs, count, group);
	return !any_lane_has(seen, CG_FIELD_FLAGS);
}

/*
 * Adds tokens as they are. One test of the sums then catches both a token with flags and a lane
 * that is getting full, and in either case nothing is added.
 */
HOT_INLINE bool add_to_lanes(struct cg_reader *reader, const cg_token *costs, uint32_t count)
{
	const uint32_t groups = reader->lane_groups;
	cg_lanes seen = reader->lanes[0] += cost_lanes(costs, count, 0);

	for (uint32_t group = 1; group < groups; group++)
		seen |= reader->lanes[group] += cost_lanes(costs, count, group);
	if (LIKELY(!any_lane_has(seen, CG_FIELD_FLAGS | 1U << 31)))
		return true;
	for (uint32_t group = 0; group < groups; group++)
		reader->lanes[group] -= cost_lanes(costs, count, group);
	return false;
}

HOT_INLINE void set_values(struct cg_reader *reader, const cg_token *costs, uint32_t count)
{
	const size_t events = reader->part.event_count;

	for (size_t i = 0; i < events; i++)
		reader->values[i] = ((uint32_t)costs[i] & -(uint32_t)(i < count)) >> CG_FIELD_SHIFT;
}

HOT_INLINE uint32_t lane_cost(const struct cg_reader *reader, size_t event)
{
	return reader->lanes[event / CG_LANES][event % CG_LANES] >> CG_FIELD_SHIFT;
}

HOT_INLINE void clear_lanes(struct cg_reader *reader)
{
	reader->lanes[0] = (cg_lanes){0};
	if (reader->lane_groups > 1)
		memset(reader->lanes, 0, reader->lane_groups * sizeof(cg_lanes));
}

static bool spill(struct cg_reader *reader, uint32_t first, uint32_t count)
{
	if (!parse_costs(reader, first, count))
		return false;
	for (size_t i = 0; i < reader->part.event_count; i++)
		reader->spilled[i] += reader->values[i] + lane_cost(reader, i);
	clear_lanes(reader);
	reader->has_spilled = true;
	return true;
}

HOT_INLINE bool close_run(struct cg_reader *reader)
{
	const size_t events = reader->part.event_count;

	if (!reader->body.run_open)
		return false;
	for (size_t i = 0; i < events; i++)
		reader->total[i] += reader->values[i] = lane_cost(reader, i);
	clear_lanes(reader);
	if (UNLIKELY(reader->has_spilled)) {
		cg_add_costs(reader->values, reader->spilled, events);
		cg_add_costs(reader->total, reader->spilled, events);
		memset(reader->spilled, 0, events * sizeof *reader->spilled);
		reader->has_spilled = false;
	}
	reader->body.run_open = false;

	struct cg_record *record = &reader->record;
	if (record->kind != CG_SELF || record->line != 0)
		*record = (struct cg_record){.part = record->part, .values = record->values};
	record->function = reader->body.function;
	return reader->sum_self;
}

bool cg_close_run(struct cg_reader *reader)
{
	return close_run(reader);
}

/* Names */

HOT_INLINE bool read_name(struct cg_reader *reader, const struct cg_line *line,
                          enum cg_id_space space, cg_name *name)
{
	const struct cg_array *dense = &reader->file.ids[space].dense;
	const uint32_t token = (uint32_t)reader->block->tokens[line->first];
	const uint32_t id = token >> CG_FIELD_SHIFT;

	if (LIKELY(!(token & CG_FIELD_FLAGS) && id < dense->count)) {
		*name = ((const uint32_t *)dense->items)[id] - 1;
		if (LIKELY(*name != CG_NONE))
			return true;
	}
	*name = cg_read_name(reader, space);
	return *name != CG_NONE;
}

HOT_INLINE bool find_function(struct cg_reader *reader, struct cg_identity identity,
                              cg_function *function)
{
	*function = cg_function_find_or_add(reader->names, identity);
	return LIKELY(*function != CG_NONE) || cg_reject_memory(reader);
}

HOT_INLINE cg_name either(cg_name given, cg_name otherwise)
{
	return given != CG_NONE ? given : otherwise;
}

HOT_INLINE bool enter_function(struct cg_reader *reader, cg_name name)
{
	struct cg_body *body = &reader->body;

	if (LIKELY(body->function_file != CG_NONE))
		body->firm_file = body->function_file;
	else if (body->looseness != CG_FIRM)
		body->firm_file = body->loose_file;
	body->looseness = CG_FIRM;
	body->callee = body->jump = unnamed;
	return find_function(reader, (struct cg_identity){body->object, body->firm_file, name},
	                     &body->function);
}

/* Records before any fn= belong to a function with no name. */
HOT_INLINE bool need_function(struct cg_reader *reader)
{
	struct cg_body *body = &reader->body;

	return LIKELY(body->function != CG_NONE) ||
	       find_function(reader, (struct cg_identity){body->object, body->firm_file, 0},
	                     &body->function);
}

HOT_INLINE void enter_inlined_file(struct cg_reader *reader, cg_name file)
{
	if (reader->file.producer == CG_CALLGRIND) {
		reader->body.loose_file = file;
		reader->body.looseness = CG_LOOSE;
	} else {
		reader->body.firm_file = file;
	}
}

/* Self lines */

HOT_INLINE bool read_self(struct cg_reader *reader, const struct cg_line *line)
{
	struct cg_body *body = &reader->body;
	const uint32_t columns = reader->columns;
	const uint32_t count = cg_line_fields(line) - columns;
	const cg_token *costs = reader->block->tokens + line->first + columns;

	if (UNLIKELY(count > reader->part.event_count))
		return reject_field_count(reader, cg_line_fields(line), reader->part.event_count);
	if (UNLIKELY(reader->lagging_targets))
		memcpy(body->earlier_base, body->base, sizeof body->base);
	if (!read_positions(reader, line->first, columns, body->base, body->base))
		return false;
	if (UNLIKELY(body->looseness != CG_FIRM)) {
		body->firm_file = body->looseness == CG_LOOSE ? body->loose_file : body->firm_file;
		body->looseness = CG_FIRM;
	}
	if (!need_function(reader))
		return false;
	if (UNLIKELY(!add_to_lanes(reader, costs, count))) {
		if (!spill(reader, line->first + columns, count))
			return false;
	} else if (reader->each_self) {
		set_values(reader, costs, count);
	}
	body->run_open = true;
	return true;
}

HOT_INLINE void set_record(struct cg_reader *reader, enum cg_kind kind, cg_name source_file,
                           const uint64_t *positions)
{
	struct cg_record *record = &reader->record;

	if (kind == CG_SELF && record->kind != CG_SELF)
		*record = (struct cg_record){.part = record->part, .values = record->values};
	record->kind = kind;
	record->line = cg_line_number(reader, reader->at - 1);
	record->function = reader->body.function;
	record->source_file = source_file;
	place(reader, positions, record->position);
}

/* Calls and jumps: a line with counts and a target, then one with the source position */

struct transfer {
	enum cg_kind kind;
	cg_cost count, taken;
	uint64_t source[CG_POSITIONS], target[CG_POSITIONS];
};

/* The fields of a line that are still to be read. */
struct fields {
	uint32_t next, end;
};

static bool take_count(struct cg_reader *reader, struct fields *fields, struct cg_text *text)
{
	if (fields->next == fields->end)
		return cg_reject(reader, CG_ERROR_SYNTAX, "a count is missing");
	*text = cg_field_text(reader->block, fields->next++);
	return true;
}

static bool parse_counts(struct cg_reader *reader, struct fields *fields, struct transfer *transfer)
{
	struct cg_text text = cg_field_text(reader->block, fields->next - 1);

	while (text.bytes[0] != '=')
		text = cg_text_from(text, 1);
	text = cg_text_from(text, 1);
	if (text.size == 0 && !take_count(reader, fields, &text))
		return false;
	if (transfer->kind != CG_BRANCH)
		return read_unsigned(reader, text, 0, UINT64_MAX, &transfer->count);

	struct cg_text taken = {text.bytes, 0};
	while (taken.size < text.size && text.bytes[taken.size] != '/')
		taken.size++;
	if (taken.size < text.size)
		text = cg_text_from(text, taken.size + 1);
	else if (!take_count(reader, fields, &taken)) /* the specification's "executed taken" */
		return false;
	return read_unsigned(reader, taken, 0, UINT64_MAX, &transfer->taken) &&
	       read_unsigned(reader, text, 0, UINT64_MAX, &transfer->count);
}

HOT_INLINE bool read_target(struct cg_reader *reader, const struct cg_line *line,
                            struct transfer *transfer)
{
	const struct cg_body *body = &reader->body;
	const cg_token token = reader->block->tokens[line->first];
	struct fields fields = {line->first + 1, line->first + cg_line_fields(line)};

	if (transfer->kind != CG_BRANCH && LIKELY(!(token & CG_FIELD_FLAGS)))
		transfer->count = (uint32_t)token >> CG_FIELD_SHIFT;
	else if (!parse_counts(reader, &fields, transfer))
		return false;

	const uint32_t given = fields.end - fields.next;
	return read_positions(reader, fields.next, given < reader->columns ? given : reader->columns,
	                      UNLIKELY(reader->lagging_targets) ? body->earlier_base : body->base,
	                      transfer->target);
}

static bool seek_source_line(struct cg_reader *reader, enum cg_kind kind)
{
	if (!cg_seek_line(reader))
		return false;

	const uint32_t found = cg_line_kind(reader->at);
	if (found == CG_LINE_COST)
		return true;
	if (found == CG_LINE_END || found == CG_LINE_NEW_RUN) {
		reader->file.cut = kind == CG_CALL ? "ends inside a call" : "ends inside a jump";
		return false;
	}
	reader->at++;
	return cg_reject(reader, CG_ERROR_SYNTAX, "expected the %s of the %s before this line",
	                 kind == CG_CALL ? "cost" : "position", cg_kind_name(kind));
}

HOT_INLINE bool read_source(struct cg_reader *reader, struct transfer *transfer, bool wanted)
{
	if (UNLIKELY(cg_line_kind(reader->at) != CG_LINE_COST) &&
	    !seek_source_line(reader, transfer->kind))
		return false;

	const struct cg_line *line = reader->at++;
	const size_t most = transfer->kind == CG_CALL ? reader->part.event_count : 0;
	const uint32_t first = line->first + reader->columns;
	const uint32_t count = cg_line_fields(line) - reader->columns;
	const cg_token *costs = reader->block->tokens + first;

	if (UNLIKELY(count > most))
		return reject_field_count(reader, cg_line_fields(line), most);
	if (!read_positions(reader, line->first, reader->columns, reader->body.base, transfer->source))
		return false;
	if (transfer->kind == CG_CALL && UNLIKELY(!costs_are_plain(reader, costs, count)))
		return parse_costs(reader, first, count);
	if (wanted)
		set_values(reader, costs, count);
	return true;
}

/* Half a source line at the very end of the input is a cut, not a mistake. */
static void blame_cut(struct cg_reader *reader)
{
	if (reader->phase == CG_BROKEN && reader->error.kind == CG_ERROR_SYNTAX &&
	    reader->error.line == reader->file.unended_line) {
		reader->file.cut = "ends inside a call or jump";
		reader->phase = CG_IN_BODY;
	}
}

HOT_INLINE cg_name source_file_at(struct cg_body *body, const uint64_t *position)
{
	if (LIKELY(body->looseness == CG_FIRM))
		return body->firm_file;
	if (body->looseness == CG_LOOSE)
		memcpy(body->loose_position, position, sizeof body->loose_position);

	const bool holds = memcmp(body->loose_position, position, sizeof body->loose_position) == 0;
	body->looseness = holds ? CG_LOOSE_AT_POSITION : CG_FIRM;
	return holds ? body->loose_file : body->firm_file;
}

HOT_INLINE bool resolve_callee(struct cg_reader *reader)
{
	struct cg_body *body = &reader->body;
	const bool again = body->callee.name == CG_NONE;

	body->last_callee = (struct cg_identity){
		either(body->callee.object, again ? body->last_callee.object : body->object),
		either(body->callee.file, again ? body->last_callee.file : body->firm_file),
		either(body->callee.name, body->last_callee.name),
	};
	body->callee = unnamed;
	body->has_calls = true;
	return LIKELY(body->last_callee.name != CG_NONE) ||
	       cg_reject(reader, CG_ERROR_SYNTAX, "no cfn= line says what is called");
}

static struct cg_identity jump_target(const struct cg_reader *reader)
{
	const struct cg_body *body = &reader->body;
	const struct cg_identity from = cg_function_identity(reader->names, body->function);

	return (struct cg_identity){from.object, either(body->jump.file, body->firm_file),
	                            either(body->jump.name, from.name)};
}

enum outcome { STOP, SKIPPED, YIELDED };

HOT_INLINE enum outcome read_transfer(struct cg_reader *reader, const struct cg_line *line,
                                      enum cg_kind kind)
{
	struct cg_record *record = &reader->record;
	struct transfer transfer = {.kind = kind};
	const bool wanted = (reader->kinds & CG_BIT(kind)) != 0;

	if (!read_target(reader, line, &transfer) || (kind == CG_CALL && !resolve_callee(reader)) ||
	    !need_function(reader))
		return STOP;
	if (!read_source(reader, &transfer, wanted)) {
		blame_cut(reader);
		return STOP;
	}

	const cg_name source_file = source_file_at(&reader->body, transfer.source);
	if (wanted) {
		if (!find_function(reader, kind == CG_CALL ? reader->body.last_callee : jump_target(reader),
		                   &record->target))
			return STOP;
		set_record(reader, kind, source_file, transfer.source);
		place(reader, transfer.target, record->target_position);
		record->count = transfer.count;
		record->taken = transfer.taken;
	}
	if (kind != CG_CALL)
		reader->body.jump = unnamed;
	return wanted ? YIELDED : SKIPPED;
}

/* Lines */

HOT_INLINE enum outcome skipped_if(bool read)
{
	return read ? SKIPPED : STOP;
}

HOT_INLINE enum outcome read_function(struct cg_reader *reader, const struct cg_line *line)
{
	cg_name name;

	if (!read_name(reader, line, CG_FUNCTION_IDS, &name))
		return STOP;

	const bool yields = reader->sum_self && close_run(reader);
	if (!enter_function(reader, name))
		return STOP;
	return yields ? YIELDED : SKIPPED;
}

HOT_INLINE enum outcome read_line(struct cg_reader *reader, const struct cg_line *line)
{
	struct cg_body *body = &reader->body;
	cg_name name;

	if (cg_line_kind(line) == CG_LINE_COST) {
		if (!read_self(reader, line))
			return STOP;
		if (!reader->each_self)
			return SKIPPED;
		set_record(reader, CG_SELF, body->firm_file, body->base);
		return YIELDED;
	}
	switch (cg_line_kind(line)) {
	case CG_LINE_BLANK:
	case CG_LINE_SKIPPED:
		return SKIPPED;
	case CG_LINE_OB:
		return skipped_if(read_name(reader, line, CG_OBJECT_IDS, &body->object));
	case CG_LINE_FL:
		if (!read_name(reader, line, CG_FILE_IDS, &name))
			return STOP;
		body->function_file = body->firm_file = name;
		body->looseness = CG_FIRM;
		return SKIPPED;
	case CG_LINE_FI:
		if (!read_name(reader, line, CG_FILE_IDS, &name))
			return STOP;
		enter_inlined_file(reader, name);
		return SKIPPED;
	case CG_LINE_FN:
		return read_function(reader, line);
	case CG_LINE_COB:
		return skipped_if(read_name(reader, line, CG_OBJECT_IDS, &body->callee.object));
	case CG_LINE_CFI:
		return skipped_if(read_name(reader, line, CG_FILE_IDS, &body->callee.file));
	case CG_LINE_CFN:
		return skipped_if(read_name(reader, line, CG_FUNCTION_IDS, &body->callee.name));
	case CG_LINE_JFI:
		return skipped_if(read_name(reader, line, CG_FILE_IDS, &body->jump.file));
	case CG_LINE_JFN:
		return skipped_if(read_name(reader, line, CG_FUNCTION_IDS, &body->jump.name));
	case CG_LINE_FRFN:
		return skipped_if(read_name(reader, line, CG_FUNCTION_IDS, &name));
	case CG_LINE_CALLS:
		return read_transfer(reader, line, CG_CALL);
	case CG_LINE_JUMP:
		return read_transfer(reader, line, CG_JUMP);
	case CG_LINE_JCND:
		return read_transfer(reader, line, CG_BRANCH);
	default:
		reader->at = line;
		return STOP;
	}
}

bool cg_read_body(struct cg_reader *reader)
{
	enum outcome outcome;

	do
		outcome = read_line(reader, reader->at++);
	while (outcome == SKIPPED);
	return outcome == YIELDED;
}
