/* Sums of records by place, and of calls by arc. */
#include <string.h>

#include "sum/profile.h"

enum { MOST_WORDS = 3 + 2 * CG_POSITIONS };

struct layout {
	uint32_t kinds, by;
};

static const struct layout by_line = {CG_LINE_DETAIL_KINDS, CG_LINE_DETAIL_BY};

/* A key's first word. Tables reopen rows by the function at its start. */
struct source {
	cg_function function;
	cg_name file;
};

HOT_INLINE struct layout layout_of(const struct cg_details *details)
{
	return (struct layout){details->kinds, details->by};
}

HOT_INLINE bool has_targets(struct layout layout)
{
	return layout.kinds != CG_BIT(CG_SELF);
}

/* How many of count and taken come before a row's values. */
HOT_INLINE size_t counts_in(struct layout layout)
{
	return layout.kinds & CG_BIT(CG_BRANCH) ? 2 : has_targets(layout);
}

/* A key holds only what tells details apart, since there can be millions. Returns its words. */
HOT_INLINE size_t pack(struct layout layout, const struct cg_record *record, uint64_t *key)
{
	const struct source source = {record->function,
	                              layout.by & CG_BY_SOURCE_FILE ? record->source_file : 0};
	size_t size = 0;

	memcpy(&key[size++], &source, sizeof source);
	if (has_targets(layout))
		key[size++] = (uint64_t)record->kind << 32 | record->target;
	if (layout.by & CG_BY_PART)
		key[size++] = record->part;
	UNROLLED
	for (size_t position = 0; position < CG_POSITIONS; position++) {
		if (!(layout.by & CG_BIT(position)))
			continue;
		key[size++] = record->position[position];
		if (has_targets(layout) && layout.by & CG_BY_TARGET_POSITION)
			key[size++] = record->target_position[position];
	}
	return size;
}

HOT_INLINE uint64_t take_word_if(bool present, const uint64_t **key)
{
	return present ? *(*key)++ : 0;
}

HOT_INLINE void unpack(struct layout layout, const struct cg_table *table, uint32_t row,
                       struct cg_record *record)
{
	const uint64_t *key =
		(const uint64_t *)table->keys.items + row * (table->key_size / sizeof *key);
	const cg_cost *costs = cg_table_row(table, row);
	struct source source;

	memcpy(&source, key++, sizeof source);

	const uint64_t target = take_word_if(has_targets(layout), &key);
	record->kind = (enum cg_kind)(target >> 32);
	record->part = take_word_if(layout.by & CG_BY_PART, &key);
	record->line = 0;
	record->function = source.function;
	record->source_file = source.file;
	record->values = costs + counts_in(layout);
	record->count = counts_in(layout) > 0 ? costs[0] : 0;
	record->taken = counts_in(layout) > 1 ? costs[1] : 0;
	record->target = (cg_function)target;
	UNROLLED
	for (size_t position = 0; position < CG_POSITIONS; position++) {
		const bool present = layout.by & CG_BIT(position);

		record->position[position] = take_word_if(present, &key);
		record->target_position[position] =
			take_word_if(present && has_targets(layout) && layout.by & CG_BY_TARGET_POSITION, &key);
	}
}

struct cg_record cg_details_get(const struct cg_details *details, uint32_t row)
{
	struct cg_record record;

	if (cg_details_are_by_line(details))
		unpack(by_line, details->table, row, &record);
	else
		unpack(layout_of(details), details->table, row, &record);
	if (record.kind == CG_CALL && details->callee_of)
		record.target = details->callee_of[record.target];
	return record;
}

bool cg_details_init(struct cg_details *details, uint32_t kinds, uint32_t by, size_t event_count)
{
	const struct layout layout = {kinds, by};
	uint64_t key[MOST_WORDS];

	*details = (struct cg_details){kinds, by, event_count};
	details->table = cg_table_new(pack(layout, &(struct cg_record){0}, key) * sizeof *key,
	                              (counts_in(layout) + event_count) * sizeof(cg_cost));
	return details->table != NULL;
}

HOT_INLINE cg_cost *count_in(struct layout layout, struct cg_table *table,
                             const struct cg_record *record, bool is_constant)
{
	uint64_t key[MOST_WORDS];
	const size_t size = pack(layout, record, key) * sizeof *key;
	const uint32_t row =
		is_constant ? cg_table_add_sized(table, key, size) : cg_table_add(table, key);

	if (row == CG_NONE)
		return NULL;

	cg_cost *costs = cg_table_row(table, row);
	if (counts_in(layout) > 0)
		costs[0] += record->count;
	if (counts_in(layout) > 1)
		costs[1] += record->taken;
	return costs + counts_in(layout);
}

cg_cost *cg_details_count(struct cg_details *details, const struct cg_record *record)
{
	return count_in(layout_of(details), details->table, record, false);
}

cg_cost *cg_details_count_line(struct cg_details *details, struct cg_line_detail detail,
                               uint64_t line, uint64_t calls)
{
	const struct cg_record record = {
		detail.kind,
		.function = detail.function,
		.source_file = detail.source_file,
		.position[CG_LINE] = line,
		.count = calls,
		.target = detail.target,
	};

	return count_in(by_line, details->table, &record, true);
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
	/* With some room, a profile's arrays of arcs are never NULL. */
	return arcs->table && cg_table_make_room(arcs->table) &&
	       cg_array_reserve(&arcs->calls, 1, sizeof(cg_cost));
}

void cg_arcs_free(struct cg_arcs *arcs)
{
	cg_table_free(arcs->table);
	cg_array_free(&arcs->calls);
}
