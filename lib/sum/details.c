/* Sums of records by place, and of calls by arc. */
#include <string.h>

#include "sum/profile.h"

enum { MOST_WORDS = 3 + 2 * CG_POSITIONS };

static bool has_targets(const struct cg_details *details)
{
	return details->kinds != CG_BIT(CG_SELF);
}

/* A key holds only what tells details apart, since there can be millions. Returns its words. */
HOT_INLINE size_t pack(const struct cg_details *details, const struct cg_record *record,
                       uint64_t *key)
{
	const uint32_t by = details->by;
	size_t size = 0;

	key[size++] =
		(uint64_t)(by & CG_BY_SOURCE_FILE ? record->source_file : 0) << 32 | record->function;
	if (has_targets(details))
		key[size++] = (uint64_t)record->kind << 32 | record->target;
	if (by & CG_BY_PART)
		key[size++] = record->part;
	UNROLLED
	for (size_t position = 0; position < CG_POSITIONS; position++) {
		if (!(by & CG_BIT(position)))
			continue;
		key[size++] = record->position[position];
		if (has_targets(details) && by & CG_BY_TARGET_POSITION)
			key[size++] = record->target_position[position];
	}
	return size;
}

cg_function cg_details_function(const struct cg_details *details, uint32_t row)
{
	return (cg_function)((const uint64_t *)cg_table_key(details->table, row))[0];
}

struct cg_record cg_details_get(const struct cg_details *details, uint32_t row)
{
	const uint64_t *key = cg_table_key(details->table, row);
	const cg_cost *costs = cg_table_value(details->table, row);
	struct cg_record record = {
		.function = (cg_function)*key,
		.source_file = (cg_name)(*key >> 32),
		.values = costs + details->counts,
		.count = details->counts > 0 ? costs[0] : 0,
		.taken = details->counts > 1 ? costs[1] : 0,
	};

	if (has_targets(details)) {
		record.target = (cg_function) * ++key;
		record.kind = (enum cg_kind)(*key >> 32);
	}
	if (details->by & CG_BY_PART)
		record.part = *++key;
	for (size_t position = 0; position < CG_POSITIONS; position++) {
		if (!(details->by & CG_BIT(position)))
			continue;
		record.position[position] = *++key;
		if (has_targets(details) && details->by & CG_BY_TARGET_POSITION)
			record.target_position[position] = *++key;
	}
	return record;
}

bool cg_details_init(struct cg_details *details, uint32_t kinds, uint32_t by, size_t event_count)
{
	uint64_t key[MOST_WORDS];

	*details = (struct cg_details){kinds, by, event_count};
	details->counts = kinds & CG_BIT(CG_BRANCH) ? 2 : has_targets(details);
	details->table = cg_table_new(pack(details, &(struct cg_record){0}, key) * sizeof *key,
	                              (details->counts + event_count) * sizeof(cg_cost));
	return details->table != NULL;
}

cg_cost *cg_details_count(struct cg_details *details, const struct cg_record *record)
{
	uint64_t key[MOST_WORDS];

	pack(details, record, key);

	const uint32_t row = cg_table_add(details->table, key);
	if (row == CG_NONE)
		return NULL;

	cg_cost *costs = cg_table_row(details->table, row);
	if (details->counts > 0)
		costs[0] += record->count;
	if (details->counts > 1)
		costs[1] += record->taken;
	return costs + details->counts;
}

bool cg_details_add(struct cg_details *details, const struct cg_record *record,
                    const cg_cost *values)
{
	cg_cost *costs = cg_details_count(details, record);

	if (costs)
		cg_add_costs(costs, values, details->event_count);
	return costs != NULL;
}

bool cg_arcs_init(struct cg_arcs *arcs, size_t event_count)
{
	*arcs = (struct cg_arcs){
		.table = cg_table_new(sizeof(struct cg_arc), event_count * sizeof(cg_cost))};
	return arcs->table != NULL;
}

void cg_arcs_free(struct cg_arcs *arcs)
{
	cg_table_free(arcs->table);
	cg_array_free(&arcs->calls);
}
