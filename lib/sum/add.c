/*
 * Adds records to a profile. Most are added as drafts, inside a copy of the ordered pass. The rest
 * are yielded first: those with large or negative costs, and all in a part of stacks or with
 * formulas.
 */
#include "read/body.h"
#include "sum/events.h"
#include "sum/profile.h"

enum { FUNCTIONS_AT_ONCE = 64, MOST_RETURNS = 8 };

bool cg_cover_functions(struct cg_sums *sums)
{
	const size_t count = (size_t)cg_function_count(sums->profile.names) + FUNCTIONS_AT_ONCE;

	return cg_array_extend(&sums->self, count, sums->profile.event_count * sizeof(cg_cost)) &&
	       cg_array_extend(&sums->presence, count, sizeof(uint8_t));
}

/*
 * Callgrind writes all of a function's records together, so only the arcs and details of the latest
 * function need be searched. A few functions do come again, and then theirs are reopened. Where
 * many do, all are, for good.
 */
static bool turn_to_function(struct cg_sums *sums, cg_function function)
{
	uint8_t *presence = (uint8_t *)sums->presence.items + function;

	sums->latest = function;
	if (*presence & CG_WAS_LATEST) {
		const cg_function which = ++sums->returns == MOST_RETURNS ? CG_NONE : function;

		return cg_table_reopen_rows(sums->arcs.table, which) &&
		       cg_table_reopen_rows(sums->details.table, which);
	}
	*presence |= CG_WAS_LATEST;
	cg_table_close_rows(sums->arcs.table);
	cg_table_close_rows(sums->details.table);
	return true;
}

HOT_INLINE uint32_t token_cost(struct costs costs, uint32_t column)
{
	return ((uint32_t)costs.tokens[column] & -(uint32_t)(column < costs.count)) >> CG_FIELD_SHIFT;
}

/* Adds `values` if there are any, and otherwise the chosen events among `costs`. */
HOT_INLINE void add_costs(const struct cg_sums *sums, cg_cost *row, struct costs costs,
                          const cg_cost *values)
{
	if (values) {
		cg_add_costs(row, values, sums->profile.event_count);
		return;
	}
	row[0] += token_cost(costs, sums->columns[0]);
	for (size_t event = 1; UNLIKELY(event < sums->profile.event_count); event++)
		row[event] += token_cost(costs, sums->columns[event]);
}

HOT_INLINE bool add_to_functions(struct cg_sums *sums, const struct draft *draft,
                                 const cg_cost *values)
{
	const cg_function function = draft->function, target = draft->target;

	if (UNLIKELY(function >= sums->presence.count || target >= sums->presence.count) &&
	    !cg_cover_functions(sums))
		return false;
	if (sums->returns < MOST_RETURNS && function != sums->latest &&
	    !turn_to_function(sums, function))
		return false;

	uint8_t *const presence = sums->presence.items;
	const uint8_t node = values && sums->part_has_stacks ? CG_IS_STACK_NODE : 0;
	if (draft->kind == CG_SELF) {
		add_costs(sums, (cg_cost *)sums->self.items + function * sums->profile.event_count,
		          draft->costs, values);
		presence[function] |= CG_HAS_SELF | node;
	} else if (draft->kind == CG_CALL) {
		if (sums->options.arcs) {
			cg_cost *row =
				cg_arcs_add(&sums->arcs, (struct cg_arc){function, target}, draft->count);

			if (!row)
				return false;
			add_costs(sums, row, draft->costs, values);
		}
		presence[function] |= CG_MAKES_CALLS | node;
		presence[target] |= CG_IS_CALLED | node;
	} else {
		presence[function] |= CG_IN_JUMP;
		presence[target] |= CG_IN_JUMP;
	}
	return true;
}

HOT_INLINE bool add_to_details(struct cg_sums *sums, struct cg_reader *reader, struct shape shape,
                               const struct draft *draft)
{
	const uint64_t line =
		reader->part.positions & CG_BIT(CG_LINE) ? draft->position[shape.columns - 1] : 0;
	cg_cost *row;

	if (line == 0 && sums->options.lines_only)
		return true;
	if (cg_details_are_by_line(&sums->details)) {
		const struct cg_line_detail detail = {draft->function, draft->source_file, draft->target,
		                                      draft->kind};

		row = cg_details_count_line(&sums->details, detail, line, draft->count);
	} else {
		cg_fill_record(reader, shape, draft);
		row = cg_details_count(&sums->details, &reader->record);
	}
	if (row)
		add_costs(sums, row, draft->costs, NULL);
	return row != NULL;
}

HOT_INLINE enum outcome take_draft(struct cg_reader *reader, struct shape shape,
                                   const struct draft *draft)
{
	struct cg_sums *sums = reader->draft_taker;
	const bool added = add_to_functions(sums, draft, NULL) &&
	                   (LIKELY(!(sums->options.detail_kinds & CG_BIT(draft->kind))) ||
	                    add_to_details(sums, reader, shape, draft));

	return go_on_if(LIKELY(added) || cg_reject_memory(reader));
}

void cg_take_drafts(struct cg_sums *sums, struct cg_reader *reader)
{
	const struct cg_term *terms = sums->events->terms.items;

	if (!sums->events->plain || sums->part_has_stacks)
		return;
	for (size_t event = 0; event < sums->profile.event_count; event++)
		sums->columns[event] = (uint8_t)terms[event].column;
	reader->draft_taker = sums;
	use_this_pass(reader);
}

bool cg_add_record(struct cg_sums *sums, const struct cg_record *record, struct cg_error *error)
{
	const struct draft draft = {record->kind, .function = record->function,
	                            .target = record->target, .count = (uint64_t)record->count};
	const bool is_detail = sums->options.detail_kinds & CG_BIT(record->kind) &&
	                       (record->position[CG_LINE] != 0 || !sums->options.lines_only);
	cg_cost values[CG_MAX_EVENTS];

	if (!cg_events_apply(sums->events, record->values, values, error))
		return false;
	return (add_to_functions(sums, &draft, values) &&
	        (!is_detail || cg_details_add(&sums->details, record, values))) ||
	       cg_fail_memory(error);
}
