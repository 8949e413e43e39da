/* Writes a profile as one part, in an order that depends only on what it holds. */
#include <stdio.h>
#include <stdlib.h>

#include "graph/graph.h"
#include "sum/profile.h"
#include "sum/run.h"

struct merger {
	const struct cg_profile *profile;
	struct cg_merge_view view;
	uint32_t by;              /* what tells records apart */
	uint32_t item_count;      /* of details; or of functions and then arcs */
	uint32_t *function_rank;  /* by function as written */
	uint32_t rank_count;      /* items of this rank are left out */
	struct cg_buckets groups; /* of items, by the rank of their function */
	struct cg_array headers;
	struct cg_array records; /* of one group */
};

/* Headers */

static bool add_header(struct merger *merger, struct cg_text key, struct cg_text value)
{
	struct cg_header *header = cg_array_push(&merger->headers, sizeof *header);

	if (header)
		*header = (struct cg_header){key, value};
	return header != NULL;
}

static bool describe(struct merger *merger, const char *subject, struct cg_text text)
{
	struct cg_names *names = merger->profile->names;
	char value[2 * CG_FACTS_SIZE];

	snprintf(value, sizeof value, "%s %s", subject, text.bytes);

	const cg_name name = cg_name_add(names, cg_text_trim(cg_text_of(value)));
	return name != CG_NONE && add_header(merger, cg_text_of("desc"), cg_name_text(names, name));
}

static bool describe_run(struct merger *merger, const struct cg_run *run)
{
	const struct cg_names *names = merger->profile->names;
	char facts[CG_FACTS_SIZE];

	cg_format_facts(facts, run);
	return describe(merger, CG_FACTS_HEADER, cg_text_of(facts)) &&
	       (!run->command ||
	        describe(merger, CG_COMMAND_HEADER, cg_name_text(names, run->command))) &&
	       (!run->selection ||
	        describe(merger, CG_SELECTION_HEADER, cg_name_text(names, run->selection)));
}

static bool choose_headers(struct merger *merger)
{
	const struct cg_run *run = merger->view.run;
	bool stored = !run || add_header(merger, cg_text_of("desc"), cg_text_of(CG_FORMAT_HEADER));

	for (size_t i = 0; stored && i < merger->profile->header_count; i++) {
		const struct cg_header *header = &merger->profile->headers[i];

		if (!merger->view.without_command || !cg_text_is(header->key, "cmd"))
			stored = add_header(merger, header->key, header->value);
	}
	return stored && (!run || describe_run(merger, run));
}

/* Items */

/* A self record of a function that has none gets no values. */
static struct cg_record item_at(const struct merger *merger, uint32_t item)
{
	const struct cg_profile *profile = merger->profile;
	const uint32_t arc = item - profile->function_count;

	if (!merger->view.without_positions)
		return cg_profile_detail(profile, item);
	if (item < profile->function_count)
		return (struct cg_record){CG_SELF, .function = item,
		                          .values = profile->presence[item] & CG_HAS_SELF
		                                        ? profile->self + item * profile->event_count
		                                        : NULL};
	return (struct cg_record){CG_CALL, .function = profile->arcs[arc].caller,
	                          .values = profile->arc_costs + arc * profile->event_count,
	                          .count = profile->arc_calls[arc],
	                          .target = profile->arcs[arc].callee};
}

static cg_function written_as(const struct merger *merger, cg_function function)
{
	return merger->view.functions ? merger->view.functions[function] : function;
}

static struct cg_record record_to_write(const struct merger *merger, uint32_t item)
{
	struct cg_record record = item_at(merger, item);

	record.function = written_as(merger, record.function);
	record.target = record.kind == CG_SELF ? record.function : written_as(merger, record.target);
	if (!(merger->by & CG_BY_SOURCE_FILE))
		record.source_file = cg_function_identity(merger->profile->names, record.function).file;
	else if (merger->view.files)
		record.source_file = merger->view.files[record.source_file];
	for (enum cg_position position = 0; position < CG_POSITIONS; position++)
		if (!(merger->by & CG_BIT(position)))
			record.position[position] = record.target_position[position] = 0;
	return record;
}

/* Order */

struct ranked {
	struct cg_identity identity;
	cg_function function;
	const char *name;
};

static int compare_functions(const void *a, const void *b, void *names)
{
	const struct ranked *x = a, *y = b;

	if (x->identity.object != y->identity.object)
		return cg_name_compare(names, x->identity.object, y->identity.object);
	if (x->identity.file != y->identity.file)
		return cg_name_compare(names, x->identity.file, y->identity.file);

	const int order = strcmp(x->name, y->name);
	return order ? order : cg_name_compare(names, x->identity.name, y->identity.name);
}

static void rank_into(struct merger *merger, struct ranked *sorted, uint32_t *rank)
{
	const struct cg_profile *profile = merger->profile;

	for (cg_function own = 0; own < profile->function_count; own++) {
		const cg_function function = profile->presence[own] ? written_as(merger, own) : CG_NONE;

		if (function != CG_NONE && rank[function]++ == 0)
			sorted[merger->rank_count++] =
				(struct ranked){cg_function_identity(profile->names, function), function,
			                    cg_function_name(profile->names, function).bytes};
	}
	qsort_r(sorted, merger->rank_count, sizeof *sorted, compare_functions, profile->names);
	for (uint32_t i = 0; i < merger->rank_count; i++)
		rank[sorted[i].function] = i;
}

static bool rank_functions(struct merger *merger)
{
	struct ranked *sorted = cg_allocate(merger->profile->function_count, sizeof *sorted);

	if (sorted)
		merger->function_rank =
			cg_allocate(cg_function_count(merger->profile->names), sizeof(uint32_t));
	if (sorted && merger->function_rank)
		rank_into(merger, sorted, merger->function_rank);
	free(sorted);
	return merger->function_rank != NULL;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static int compare_positions(const uint64_t *a, const uint64_t *b)
{
	int order = 0;

	for (size_t position = 0; order == 0 && position < CG_POSITIONS; position++)
		order = compare_numbers(a[position], b[position]);
	return order;
}

/* Within one function: its own file first, then by file, position, kind and target. */
static int compare_records(const void *a, const void *b, void *context)
{
	const struct merger *merger = context;
	const struct cg_names *names = merger->profile->names;
	const struct cg_record *x = a, *y = b;

	if (x->source_file != y->source_file) {
		const cg_name own = cg_function_identity(names, x->function).file;

		if (x->source_file == own || y->source_file == own)
			return x->source_file == own ? -1 : 1;
		return cg_name_compare(names, x->source_file, y->source_file);
	}

	int order = compare_positions(x->position, y->position);
	if (order == 0)
		order = compare_numbers(x->kind, y->kind);
	if (order == 0)
		order = compare_numbers(merger->function_rank[x->target], merger->function_rank[y->target]);
	return order ? order : compare_positions(x->target_position, y->target_position);
}

/* Groups the items by function in one pass, so that comparing is left to small groups. */
static bool group_items(struct merger *merger)
{
	const bool *left_out = merger->view.left_out;
	uint32_t *ranks = cg_allocate(merger->item_count, sizeof *ranks);

	for (uint32_t item = 0; ranks && item < merger->item_count; item++) {
		const struct cg_record record = item_at(merger, item);

		ranks[item] =
			(record.kind == CG_SELF && !record.values) || (left_out && left_out[record.function])
				? merger->rank_count
				: merger->function_rank[written_as(merger, record.function)];
	}

	const bool grouped =
		ranks && cg_bucket(&merger->groups, merger->rank_count + 1, ranks, merger->item_count);
	free(ranks);
	return grouped;
}

/* Writing */

/* The view can make records alike, and these are summed. */
static bool write_records(struct cg_writer *writer, struct merger *merger,
                          const struct cg_record *records, uint32_t count, struct cg_error *error)
{
	const size_t events = merger->profile->event_count;
	cg_cost values[CG_MAX_EVENTS];

	for (uint32_t i = 0; i < count;) {
		struct cg_record sum = records[i++];

		for (; i < count && compare_records(&sum, &records[i], merger) == 0; i++) {
			if (sum.values != values)
				sum.values = memcpy(values, sum.values, events * sizeof *values);
			cg_add_costs(values, records[i].values, events);
			sum.count += records[i].count;
			sum.taken += records[i].taken;
		}
		if (!cg_write_record(writer, &sum, error))
			return false;
	}
	return true;
}

static bool write_function(struct cg_writer *writer, struct merger *merger, uint32_t rank,
                           struct cg_error *error)
{
	const uint32_t *items = merger->groups.items + merger->groups.first[rank];
	const uint32_t count = merger->groups.first[rank + 1] - merger->groups.first[rank];

	if (!cg_array_reserve(&merger->records, count, sizeof(struct cg_record)))
		return cg_fail_memory(error);

	struct cg_record *records = merger->records.items;
	for (uint32_t i = 0; i < count; i++)
		records[i] = record_to_write(merger, items[i]);
	if (count > 1)
		qsort_r(records, count, sizeof *records, compare_records, merger);
	return write_records(writer, merger, records, count, error);
}

static bool write_part(struct cg_writer *writer, struct merger *merger, struct cg_error *error)
{
	const struct cg_profile *profile = merger->profile;
	const uint32_t positions = profile->positions & merger->by;
	const struct cg_part part = {
		.positions = positions ? positions : CG_BIT(CG_LINE),
		.event_count = profile->event_count,
		.events = profile->events,
		.headers = merger->headers.items,
		.header_count = merger->headers.count,
	};

	if (!cg_write_begin(writer, &part, error))
		return false;
	for (uint32_t rank = 0; rank < merger->rank_count; rank++)
		if (!write_function(writer, merger, rank, error))
			return false;
	return cg_write_end(writer, &part, error);
}

bool cg_write_merged(struct cg_writer *writer, const struct cg_profile *profile,
                     struct cg_merge_view view, struct cg_error *error)
{
	/* A position that only some parts have is dropped, rather than made 0 in the others. */
	const uint32_t partly_known =
		profile->common_positions ? profile->positions & ~profile->common_positions : 0;
	struct merger merger = {profile, view, 0, profile->function_count + profile->arc_count};

	if (!view.without_positions) {
		merger.by =
			((const struct cg_sums *)profile)->options.detail_by & CG_BY_PLACE & ~partly_known;
		merger.item_count = profile->detail_count;
	}

	const bool sorted = choose_headers(&merger) && rank_functions(&merger) && group_items(&merger);
	const bool written = sorted ? write_part(writer, &merger, error) : cg_fail_memory(error);
	free(merger.function_rank);
	cg_buckets_free(&merger.groups);
	cg_array_free(&merger.records);
	cg_array_free(&merger.headers);
	return written;
}
