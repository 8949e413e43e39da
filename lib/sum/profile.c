/* Sums a stream of records into a profile. */
#include "sum/profile.h"

#include <stdlib.h>
#include <string.h>

#include "read/reader.h"

void cg_profile_free(struct cg_profile *profile)
{
	struct cg_sums *sums = (struct cg_sums *)profile;

	if (!sums)
		return;
	cg_events_free(sums->events);
	cg_array_free(&sums->presence);
	cg_array_free(&sums->self);
	cg_array_free(&sums->total);
	cg_arcs_free(&sums->arcs);
	cg_table_free(sums->details.table);
	cg_table_free(sums->header_values);
	cg_array_free(&sums->headers);
	free(sums->callee_of);
	free(sums);
}

static bool make_tables(struct cg_sums *sums)
{
	struct cg_profile *profile = &sums->profile;

	profile->event_count = cg_events_count(sums->events);
	profile->events = cg_events_names(sums->events);
	profile->formulas = cg_events_formulas(sums->events);
	return cg_array_extend(&sums->total, profile->event_count, sizeof(cg_cost)) &&
	       cg_arcs_init(&sums->arcs, profile->event_count) &&
	       cg_details_init(&sums->details, sums->options.detail_kinds, sums->options.detail_by,
	                       profile->event_count);
}

/* Xdebug 2.0 has no creator: line, but a version of the format that no other producer gives. */
static bool is_from_xdebug(const struct cg_part *part)
{
	return cg_text_starts(part->creator, "xdebug") ||
	       (cg_text_is(part->headers[0].key, "version") &&
	        cg_text_is(part->headers[0].value, "0.9.6"));
}

static bool begin_part(struct cg_sums *sums, const struct cg_part *part, struct cg_error *error)
{
	struct cg_profile *profile = &sums->profile;

	profile->part_count++;
	if (!cg_events_bind(sums->events, part, error))
		return false;
	if (part->event_count == 0)
		return true;
	profile->positions |= part->positions;
	profile->common_positions &= part->positions;
	profile->stacks &= part->stacks;
	sums->any_stacks |= part->stacks;
	sums->from_callgrind |= cg_text_starts(part->creator, "callgrind");
	sums->all_from_xdebug &= is_from_xdebug(part);
	return (cg_note_headers(sums, part) && (profile->event_count > 0 || make_tables(sums))) ||
	       cg_fail_memory(error);
}

static bool cover_functions(struct cg_sums *sums)
{
	const uint32_t count = cg_function_count(sums->profile.names);

	return cg_array_extend(&sums->self, count, sums->profile.event_count * sizeof(cg_cost)) &&
	       cg_array_extend(&sums->presence, count, sizeof(uint8_t));
}

HOT_INLINE bool add_record(struct cg_sums *sums, const struct cg_record *record,
                           const cg_cost *values, uint8_t node)
{
	const size_t events = sums->profile.event_count;

	if (UNLIKELY(
			(record->function >= sums->presence.count || record->target >= sums->presence.count)) &&
	    !cover_functions(sums))
		return false;

	uint8_t *presence = sums->presence.items;
	if (record->kind == CG_SELF) {
		presence[record->function] |= CG_HAS_SELF | node;
		cg_add_costs((cg_cost *)sums->self.items + record->function * events, values, events);
	} else if (record->kind == CG_CALL) {
		presence[record->function] |= CG_MAKES_CALLS | node;
		presence[record->target] |= CG_IS_CALLED | node;
		if (sums->options.arcs) {
			const struct cg_arc arc = {record->function, record->target};
			cg_cost *costs = cg_arcs_add(&sums->arcs, arc, record->count);

			if (!costs)
				return false;
			cg_add_costs(costs, values, events);
		}
	} else {
		presence[record->function] |= CG_IN_JUMP;
		presence[record->target] |= CG_IN_JUMP;
	}
	return !(sums->options.detail_kinds & CG_BIT(record->kind)) ||
	       cg_details_add(&sums->details, record, values);
}

static bool read_all(struct cg_sums *sums, struct cg_reader *reader, struct cg_error *error)
{
	const struct cg_record *record = cg_reader_record(reader);
	const struct cg_part *part = cg_reader_part(reader);
	cg_cost values[CG_MAX_EVENTS];

	for (;;) {
		const enum cg_item item = cg_reader_next(reader, error);

		if (LIKELY(item == CG_RECORD)) {
			if (!cg_events_apply(sums->events, record->values, values, error))
				return false;
			if (!add_record(sums, record, values, part->stacks ? CG_IS_STACK_NODE : 0))
				return cg_fail_memory(error);
		} else if (item == CG_PART_BEGIN) {
			if (!begin_part(sums, part, error))
				return false;
		} else if (item != CG_PART_END) {
			return item == CG_END;
		} else if (sums->options.on_part) {
			sums->options.on_part(sums->options.context, part);
		}
	}
}

static bool finish(struct cg_sums *sums, struct cg_error *error)
{
	struct cg_profile *profile = &sums->profile;

	if (profile->event_count == 0)
		return cg_fail(error, CG_ERROR_SYNTAX, "the selected parts have no events: line");
	if (!cg_list_headers(sums) || !cg_mend_callees(sums))
		return cg_fail_memory(error);
	profile->total = sums->total.items;
	profile->function_count = (uint32_t)sums->presence.count;
	profile->presence = sums->presence.items;
	profile->self = sums->self.items;
	for (size_t function = 0; function < profile->function_count; function++)
		cg_add_costs(sums->total.items, profile->self + function * profile->event_count,
		             profile->event_count);
	profile->arc_count = cg_table_count(sums->arcs.table);
	profile->arcs = cg_table_key(sums->arcs.table, 0);
	profile->arc_calls = sums->arcs.calls.items;
	profile->arc_costs = cg_table_value(sums->arcs.table, 0);
	profile->detail_count = cg_table_count(sums->details.table);
	return true;
}

struct cg_profile *cg_profile_read(struct cg_reader *reader,
                                   const struct cg_profile_options *options, struct cg_error *error)
{
	struct cg_sums *sums = cg_allocate(1, sizeof *sums);

	if (!sums) {
		cg_fail_memory(error);
		return NULL;
	}
	if (options)
		sums->options = *options;
	options = &sums->options;
	sums->profile = (struct cg_profile){
		.names = cg_reader_names(reader),
		.common_positions = CG_BIT(CG_POSITIONS) - 1,
		.stacks = true,
	};
	sums->all_from_xdebug = true;
	sums->events = cg_events_new(sums->profile.names, options->events);
	sums->header_values = cg_table_new(sizeof(cg_name), 2 * sizeof(cg_name));

	const bool needs_lines =
		options->detail_kinds & CG_BIT(CG_SELF) && options->detail_by & ~(uint32_t)CG_BY_PART;
	cg_reader_want(reader,
	               CG_BIT(CG_SELF) | (options->arcs ? CG_BIT(CG_CALL) : 0) | options->detail_kinds,
	               !needs_lines);
	reader->wants_lines = !(options->detail_by & (CG_BIT(CG_INSTR) | CG_BIT(CG_BB)));
	if (((sums->events && sums->header_values) || cg_fail_memory(error)) &&
	    read_all(sums, reader, error) && finish(sums, error))
		return &sums->profile;
	cg_profile_free(&sums->profile);
	return NULL;
}

struct cg_record cg_profile_detail(const struct cg_profile *profile, uint32_t index)
{
	const struct cg_sums *sums = (const struct cg_sums *)profile;
	struct cg_record record = cg_details_get(&sums->details, index);

	if (record.kind == CG_CALL && sums->callee_of)
		record.target = sums->callee_of[record.target];
	return record;
}
