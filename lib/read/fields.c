#include "read/fields.h"

#include "base/number.h"

void cg_reject_large(struct cg_reader *reader, struct cg_text number)
{
	(void)cg_reject(reader, CG_ERROR_RESOURCE, "the number %.*s is larger than 2^64-1",
	                QUOTED(number));
}

static bool parse_unsigned(struct cg_reader *reader, struct cg_text text, size_t sign_size,
                           cg_cost *value)
{
	switch (cg_parse_number(cg_text_from(text, sign_size), UINT64_MAX, value)) {
	case CG_NUMBER:
		return true;
	case CG_TOO_LARGE:
		cg_reject_large(reader, text);
		return false;
	default:
		return cg_reject(reader, CG_ERROR_SYNTAX, "expected a whole number, but found '%.*s'",
		                 QUOTED(text));
	}
}

bool cg_parse_cost(struct cg_reader *reader, struct cg_text text, cg_cost *cost)
{
	const bool negative = text.size > 0 && text.bytes[0] == '-';

	*cost = 0;
	if (text.size == 1 && text.bytes[0] == '.')
		return true;
	if (!parse_unsigned(reader, text, negative, cost))
		return false;
	*cost = negative ? -*cost : *cost;
	return true;
}

bool cg_parse_costs(struct cg_reader *reader, uint32_t first, uint32_t count)
{
	for (uint32_t i = 0; i < reader->part.event_count; i++) {
		const cg_token token = i < count ? reader->tokens[first + i] : 0;

		if ((token & CG_FIELD_FLAGS) == 0 || token < 0)
			reader->values[i] = token >> CG_FIELD_SHIFT;
		else if (!cg_parse_cost(reader, cg_field_text(reader->block, first + i),
		                        &reader->values[i]))
			return false;
	}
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
		if (!parse_unsigned(reader, text, relative, &value))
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

bool cg_parse_positions(struct cg_reader *reader, uint32_t first, uint32_t count,
                        const uint64_t *base, uint64_t *positions)
{
	for (uint32_t column = 0; column < reader->columns; column++) {
		if (column >= count)
			positions[column] = 0;
		else if (!cg_token_positions(reader->tokens + first + column, 1, base + column,
		                             positions + column) &&
		         !parse_position(reader, first + column, base[column], &positions[column]))
			return false;
	}
	return true;
}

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

static bool parse_counts(struct cg_reader *reader, struct fields *fields, bool is_branch)
{
	struct cg_record *record = &reader->record;
	struct cg_text text = cg_field_text(reader->block, fields->next++);

	while (text.bytes[0] != '=')
		text = cg_text_from(text, 1);
	text = cg_text_from(text, 1);
	if (text.size == 0 && !take_count(reader, fields, &text))
		return false;
	if (!is_branch)
		return parse_unsigned(reader, text, 0, &record->count);

	struct cg_text taken = {text.bytes, 0};
	while (taken.size < text.size && text.bytes[taken.size] != '/')
		taken.size++;
	if (taken.size < text.size)
		text = cg_text_from(text, taken.size + 1);
	else if (!take_count(reader, fields, &taken)) /* the specification's "executed taken" */
		return false;
	return parse_unsigned(reader, taken, 0, &record->taken) &&
	       parse_unsigned(reader, text, 0, &record->count);
}

uint32_t cg_parse_counts(struct cg_reader *reader, const cg_line *line)
{
	struct fields fields = {*line, *line + cg_line_fields(reader->tokens, line)};

	return parse_counts(reader, &fields, cg_line_kind(reader->tokens, line) == CG_LINE_JCND)
	           ? fields.next
	           : CG_NONE;
}

void cg_reject_field_count(struct cg_reader *reader, uint32_t fields, size_t most_costs)
{
	if (fields < reader->columns)
		(void)cg_reject(reader, CG_ERROR_SYNTAX, "expected %u positions, but found %u",
		                reader->columns, fields);
	else
		(void)cg_reject(reader, CG_ERROR_SYNTAX, "expected at most %zu cost%s, but found %u",
		                most_costs, most_costs == 1 ? "" : "s", fields - reader->columns);
}
