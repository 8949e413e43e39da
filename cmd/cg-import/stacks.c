#include "stacks.h"

#include <stdlib.h>

struct stacks *stacks_new(void)
{
	struct stacks *stacks = cli_allocate(1, sizeof *stacks);

	stacks->places = cli_need(cg_table_new(sizeof(struct place), 0));
	stacks->threads = cli_need(cg_table_new(sizeof(struct thread), 0));
	stacks->rows = cli_need(cg_table_new(sizeof(struct row), 0));
	stacks->tree = cli_need(cg_stacks_new());
	return stacks;
}

void stacks_free(struct stacks *stacks)
{
	if (!stacks)
		return;
	for (size_t event = 0; event < CG_MAX_EVENTS; event++)
		free(stacks->columns[event].costs);
	cg_table_free(stacks->places);
	cg_table_free(stacks->threads);
	cg_table_free(stacks->rows);
	cg_stacks_free(stacks->tree);
	free(stacks);
}

cg_function stacks_function(struct import *import, struct cg_text object, struct cg_text name)
{
	struct cg_identity identity = {.name = import_name(import, name)};

	if (identity.name == 0)
		identity.name = import_name(import, cg_text_of(UNKNOWN_NAME));
	/* The views would hide an object of the reserved name. */
	if (cg_text_is(cg_text_trim(object), CG_REPORT_OBJECT))
		object = cg_text_of("./" CG_REPORT_OBJECT);
	if (object.size > 0)
		identity.object = import_name(import, object);
	return cli_need_number(cg_function_add(import->names, identity));
}

void stacks_charge(struct stacks *stacks, uint32_t row, size_t event, cg_cost cost)
{
	struct column *column = &stacks->columns[event];

	column->costs = cli_cover(column->costs, &column->count, row, sizeof cost);
	column->costs[row] += cost;
}

cg_cost stacks_cost(const struct stacks *stacks, uint32_t row, size_t event)
{
	return row < stacks->columns[event].count ? stacks->columns[event].costs[row] : 0;
}
