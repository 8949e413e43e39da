/* A record as the ordered pass finds it, before it is spelt out as a struct cg_record. */
#ifndef CG_DRAFT_H
#define CG_DRAFT_H

#include "read/fields.h"

struct draft {
	enum cg_kind kind;
	const cg_line *line; /* NULL in a sum */
	cg_function function, target;
	cg_name source_file;
	uint64_t count, taken;
	uint64_t position[CG_POSITIONS], target_position[CG_POSITIONS]; /* by column */
	struct costs costs;
};

/* Gives reader->record all but its values. */
HOT_INLINE void cg_fill_record(struct cg_reader *reader, struct shape shape,
                               const struct draft *draft)
{
	struct cg_record *record = &reader->record;

	record->kind = draft->kind;
	record->line = draft->line ? cg_line_number(reader, draft->line) : 0;
	record->function = draft->function;
	record->target = draft->target;
	record->source_file = draft->source_file;
	record->count = draft->count;
	record->taken = draft->taken;
	UNROLLED
	for (uint32_t column = 0; column < shape.columns; column++) {
		const enum cg_position position = reader->column_position[column];

		record->position[position] = draft->position[column];
		record->target_position[position] = draft->target_position[column];
	}
}

HOT_INLINE void cg_fill_values(struct cg_reader *reader, struct shape shape, struct costs costs)
{
	if (!costs.tokens)
		return;
	UNROLLED
	for (size_t group = 0; group < shape.groups; group++)
		cg_widen(reader->values + group * CG_LANES,
		         cg_cost_lanes(costs.tokens, costs.count, group));
}

#endif
