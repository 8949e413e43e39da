/* Makes a profile of all the parts that a reader yields. */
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
	free(sums->details.callee_of);
	free(sums);
}

void cg_profile_drop_arcs(struct cg_profile *profile)
{
	static const struct cg_arc no_arcs[1];
	static const cg_cost no_costs[1];
	struct cg_sums *sums = (struct cg_sums *)profile;

	cg_arcs_free(&sums->arcs);
	sums->arcs.table = NULL;
	profile->arc_count = 0;
	profile->arcs = no_arcs;
	profile->arc_calls = profile->arc_costs = no_costs;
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
	for (size_t i = 0; i < part->header_count; i++)
		if (cg_text_is(part->headers[i].key, "version") &&
		    cg_text_is(part->headers[i].value, "0.9.6"))
			return true;
	return cg_text_starts(part->creator, "xdebug");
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
	sums->part_has_stacks = part->stacks;
	sums->from_callgrind |= cg_text_starts(part->creator, "callgrind");
	sums->all_from_xdebug &= is_from_xdebug(part);
	return (cg_note_headers(sums, part) && (profile->event_count > 0 || make_tables(sums))) ||
	       cg_fail_memory(error);
}

static bool read_all(struct cg_sums *sums, struct cg_reader *reader, struct cg_error *error)
{
	const struct cg_record *record = cg_reader_record(reader);
	const struct cg_part *part = cg_reader_part(reader);

	if (reader->phase == CG_IN_BODY && reader->part_selected && !begin_part(sums, part, error))
		return false;
	for (;;) {
		const enum cg_item item = cg_reader_next(reader, error);

		if (LIKELY(item == CG_RECORD)) {
			if (!cg_add_record(sums, record, error))
				return false;
		} else if (item == CG_PART_BEGIN) {
			if (!begin_part(sums, part, error))
				return false;
			cg_take_drafts(sums, reader);
		} else if (item != CG_PART_END) {
			return item == CG_END;
		} else if (sums->options.on_part) {
			sums->options.on_part(sums->options.context, part);
		}
	}
}

static bool list_functions(struct cg_sums *sums)
{
	if (!cg_cover_functions(sums))
		return false;

	uint8_t *presence = sums->presence.items;
	sums->presence.count = cg_function_count(sums->profile.names);
	for (size_t function = 0; function < sums->presence.count; function++)
		presence[function] &= (uint8_t)~CG_WAS_LATEST;
	return true;
}

static bool finish(struct cg_sums *sums, struct cg_error *error)
{
	struct cg_profile *profile = &sums->profile;

	if (profile->event_count == 0)
		return cg_fail(error, CG_ERROR_SYNTAX, "the selected parts have no events: line");
	if (!cg_list_headers(sums) || !list_functions(sums) || !cg_mend_callees(sums))
		return cg_fail_memory(error);
	profile->total = sums->total.items;
	profile->function_count = (uint32_t)sums->presence.count;
	profile->presence = sums->presence.items;
	profile->self = sums->self.items;
	for (size_t function = 0; function < profile->function_count; function++)
		cg_add_costs(sums->total.items, profile->self + function * profile->event_count,
		             profile->event_count);
	profile->arc_count = cg_table_count(sums->arcs.table);
	profile->arcs = sums->arcs.table->keys.items;
	profile->arc_calls = sums->arcs.calls.items;
	profile->arc_costs = sums->arcs.table->values.items;
	profile->detail_count = cg_table_count(sums->details.table);
	return true;
}

/* The reader sums as many self lines as the details allow. */
static void ask_for_records(struct cg_reader *reader, const struct cg_profile_options *options)
{
	const uint32_t needed = options->detail_by | (options->lines_only ? CG_BIT(CG_LINE) : 0);
	const uint32_t by = options->detail_kinds & CG_BIT(CG_SELF) ? needed : 0;

	reader->wanted_kinds =
		CG_BIT(CG_SELF) | (options->arcs ? CG_BIT(CG_CALL) : 0) | options->detail_kinds;
	reader->wanted_grouping = by & (CG_BIT(CG_INSTR) | CG_BIT(CG_BB))      ? CG_UNGROUPED
	                          : by & (CG_BIT(CG_LINE) | CG_BY_SOURCE_FILE) ? CG_BY_SOURCE_LINE
	                                                                       : CG_BY_BLOCK;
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
	sums->latest = CG_NONE;
	sums->events = cg_events_new(sums->profile.names, options->events);
	sums->header_values = cg_table_new(sizeof(cg_name), 2 * sizeof(cg_name));

	ask_for_records(reader, options);
	if (((sums->events && sums->header_values) || cg_fail_memory(error)) &&
	    read_all(sums, reader, error) && finish(sums, error))
		return &sums->profile;
	/* The reader may hold a pointer to the sums. */
	reader->error = *error;
	reader->phase = CG_BROKEN;
	cg_profile_free(&sums->profile);
	return NULL;
}

struct cg_record cg_profile_detail(const struct cg_profile *profile, uint32_t index)
{
	return cg_details_get(&((const struct cg_sums *)profile)->details, index);
}
