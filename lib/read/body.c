/* The copy of the ordered pass that yields every record, and the rare cases of all copies. */
#include "read/body.h"

HOT_INLINE enum outcome take_draft(struct cg_reader *reader, struct shape shape,
                                   const struct draft *draft)
{
	(void)reader, (void)shape, (void)draft;
	return YIELDED;
}

void cg_start_body(struct cg_reader *reader)
{
	struct cg_body *body = &reader->body;

	*body = (struct cg_body){.function = CG_NONE, .function_file = CG_NONE};
	body->callee = body->jump = body->last_callee = CG_UNNAMED_TARGET;
	reader->record = (struct cg_record){.part = reader->part.index, .values = reader->values};
	reader->target_base = reader->lagging_targets ? body->earlier_base : body->base;
	reader->kinds = reader->part_selected ? reader->wanted_kinds : 0;
	reader->grouping = reader->kinds & CG_BIT(CG_SELF) ? reader->wanted_grouping : CG_BY_BLOCK;
	reader->columns = cg_list_columns(reader->part.positions, reader->column_position);
	memset(reader->total.costs, 0, reader->part.event_count * sizeof(cg_cost));
	use_this_pass(reader);
}

bool cg_end_body(struct cg_reader *reader)
{
	if (reader->sum.started &&
	    hand_over_sum(reader, cg_shape_of(reader), reader->body.function) == YIELDED)
		return true;
	cg_drain_total(&reader->total, reader->part.event_count);
	return false;
}

bool cg_add_wide_line(struct cg_reader *reader)
{
	const struct shape shape = cg_shape_of(reader);
	struct costs costs;

	if (!read_self(reader, reader->at++, shape, &costs))
		return false;
	cg_fill_values(reader, shape, costs);
	cg_drain_sum(&reader->sum, reader->part.event_count);
	cg_add_costs(reader->sum.wide, reader->values, reader->part.event_count);
	return true;
}

void cg_take_wide_sum(struct cg_reader *reader)
{
	struct cg_self_sum *sum = &reader->sum;
	const size_t events = reader->part.event_count;

	cg_drain_sum(sum, events);
	cg_add_costs(reader->total.costs, sum->wide, events);
	memcpy(reader->values, sum->wide, events * sizeof(cg_cost));
	memset(sum->wide, 0, events * sizeof(cg_cost));
	sum->has_wide = false;
}

bool cg_seek_source_line(struct cg_reader *reader, enum cg_kind kind)
{
	if (!cg_seek_line(reader))
		return false;

	const uint32_t found = cg_next_kind(reader);
	if (found == CG_LINE_COST)
		return true;
	if (found == CG_LINE_END || found == CG_LINE_NEW_PROFILE) {
		reader->file.cut = kind == CG_CALL ? "ends inside a call" : "ends inside a jump";
		return false;
	}
	reader->at++;
	return cg_reject(reader, CG_ERROR_SYNTAX, "expected the %s of the %s before this line",
	                 kind == CG_CALL ? "cost" : "position", cg_kind_name(kind));
}

void cg_blame_cut(struct cg_reader *reader)
{
	if (reader->phase == CG_BROKEN && reader->error.kind == CG_ERROR_SYNTAX &&
	    reader->error.line == reader->file.unended_line) {
		reader->file.cut = "ends inside a call or jump";
		reader->phase = CG_IN_BODY;
	}
}
