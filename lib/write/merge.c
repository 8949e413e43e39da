/* Writes a profile as one part, in an order that depends only on what it holds. */
#include <stdlib.h>

#include "graph/graph.h"
#include "sum/profile.h"

struct merger {
	const struct cg_profile *profile;
	struct cg_details details; /* as the view shows them */
	uint32_t *function_rank;
	struct cg_buckets groups; /* of details, by the rank of their function */
	struct cg_array headers;
	struct cg_array records; /* of one group */
};

static bool choose_headers(struct merger *merger, struct cg_merge_view view)
{
	for (size_t i = 0; i < merger->profile->header_count; i++) {
		const struct cg_header *header = &merger->profile->headers[i];

		if (view.without_command && cg_text_is(header->key, "cmd"))
			continue;

		struct cg_header *kept = cg_array_push(&merger->headers, sizeof *kept);
		if (!kept)
			return false;
		*kept = *header;
	}
	return true;
}

static bool apply_view(struct merger *merger, struct cg_merge_view view)
{
	const struct cg_profile *profile = merger->profile;
	const struct cg_details *own = &((const struct cg_sums *)profile)->details;
	/* A position that only some parts have is dropped, rather than made 0 in the others. */
	const uint32_t partly_known =
		profile->common_positions ? profile->positions & ~profile->common_positions : 0;

	if (!cg_details_init(&merger->details, own->kinds, own->by & CG_BY_PLACE & ~partly_known,
	                     profile->event_count))
		return false;
	for (uint32_t i = 0; i < profile->detail_count; i++) {
		struct cg_record record = cg_profile_detail(profile, i);

		if (view.left_out && view.left_out[record.function])
			continue;
		if (view.files)
			record.source_file = view.files[record.source_file];
		if (view.functions) {
			record.function = view.functions[record.function];
			record.target = record.kind == CG_SELF ? 0 : view.functions[record.target];
		}
		if (!cg_details_add(&merger->details, &record, record.values))
			return false;
	}
	return true;
}

static int compare_functions(const void *a, const void *b, void *names)
{
	const struct cg_identity x = cg_function_identity(names, *(const cg_function *)a);
	const struct cg_identity y = cg_function_identity(names, *(const cg_function *)b);

	if (x.object != y.object)
		return cg_name_compare(names, x.object, y.object);
	if (x.file != y.file)
		return cg_name_compare(names, x.file, y.file);
	return cg_name_compare(names, x.name, y.name);
}

/* Lists the functions that the details name. A view may have left as many others behind. */
static uint32_t list_functions(const struct merger *merger, cg_function *functions)
{
	uint32_t *listed = merger->function_rank, count = 0;

	for (uint32_t row = 0; row < cg_table_count(merger->details.table); row++) {
		const struct cg_record record = cg_details_get(&merger->details, row);

		listed[record.function] = listed[record.target] = true;
	}
	for (cg_function function = 0; function < cg_function_count(merger->profile->names); function++)
		if (listed[function])
			functions[count++] = function;
	return count;
}

static bool rank_functions(struct merger *merger)
{
	struct cg_names *names = merger->profile->names;
	cg_function *sorted = cg_allocate(cg_function_count(names), sizeof *sorted);

	merger->function_rank = sorted ? cg_allocate(cg_function_count(names), sizeof(uint32_t)) : NULL;
	if (merger->function_rank) {
		const uint32_t count = list_functions(merger, sorted);

		qsort_r(sorted, count, sizeof *sorted, compare_functions, names);
		for (uint32_t rank = 0; rank < count; rank++)
			merger->function_rank[sorted[rank]] = rank;
	}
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
static int compare_details(const void *a, const void *b, void *context)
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

/* Groups the details by function in one pass, so that comparing is left to small groups. */
static bool group_details(struct merger *merger)
{
	const uint32_t count = cg_table_count(merger->details.table);
	uint32_t *ranks = cg_allocate(count, sizeof *ranks);

	for (uint32_t row = 0; ranks && row < count; row++)
		ranks[row] = merger->function_rank[cg_details_function(&merger->details, row)];

	const bool grouped =
		ranks &&
		cg_bucket(&merger->groups, cg_function_count(merger->profile->names), ranks, count);
	free(ranks);
	return grouped;
}

static bool write_function(struct cg_writer *writer, struct merger *merger, uint32_t rank,
                           struct cg_error *error)
{
	const uint32_t *rows = merger->groups.items + merger->groups.first[rank];
	const uint32_t count = merger->groups.first[rank + 1] - merger->groups.first[rank];

	if (!cg_array_reserve(&merger->records, count, sizeof(struct cg_record)))
		return cg_fail_memory(error);

	struct cg_record *records = merger->records.items;
	for (uint32_t i = 0; i < count; i++) {
		records[i] = cg_details_get(&merger->details, rows[i]);
		if (!(merger->details.by & CG_BY_SOURCE_FILE))
			records[i].source_file =
				cg_function_identity(merger->profile->names, records[i].function).file;
	}
	if (count > 1)
		qsort_r(records, count, sizeof *records, compare_details, merger);
	for (uint32_t i = 0; i < count; i++)
		if (!cg_write_record(writer, &records[i], error))
			return false;
	return true;
}

static bool write_part(struct cg_writer *writer, struct merger *merger, struct cg_error *error)
{
	const struct cg_profile *profile = merger->profile;
	const uint32_t positions = profile->positions & merger->details.by;
	const struct cg_part part = {
		.positions = positions ? positions : CG_BIT(CG_LINE),
		.event_count = profile->event_count,
		.events = profile->events,
		.headers = merger->headers.items,
		.header_count = merger->headers.count,
	};

	if (!cg_write_begin(writer, &part, error))
		return false;
	for (uint32_t rank = 0; rank < cg_function_count(profile->names); rank++)
		if (!write_function(writer, merger, rank, error))
			return false;
	return cg_write_end(writer, &part, error);
}

bool cg_write_merged(struct cg_writer *writer, const struct cg_profile *profile,
                     struct cg_merge_view view, struct cg_error *error)
{
	struct merger merger = {.profile = profile};
	const bool sorted = choose_headers(&merger, view) && apply_view(&merger, view) &&
	                    rank_functions(&merger) && group_details(&merger);
	const bool written = sorted ? write_part(writer, &merger, error) : cg_fail_memory(error);

	cg_table_free(merger.details.table);
	free(merger.function_rank);
	cg_buckets_free(&merger.groups);
	cg_array_free(&merger.records);
	cg_array_free(&merger.headers);
	return written;
}
