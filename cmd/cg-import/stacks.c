#include "stacks.h"

#include <stdlib.h>

static uint32_t add_node(struct stacks *stacks, uint32_t parent, uint32_t place)
{
	stacks->nodes = cli_grow(stacks->nodes, stacks->node_count, sizeof *stacks->nodes);
	stacks->nodes[stacks->node_count] = (struct stack_node){parent, place, 0};
	return cli_need_number(stacks->node_count++);
}

struct stacks *stacks_new(void)
{
	struct stacks *stacks = cli_allocate(1, sizeof *stacks);

	stacks->places = cli_need(cg_table_new(sizeof(struct place), 0));
	stacks->branches = cli_need(cg_table_new(2 * sizeof(uint32_t), sizeof(uint32_t)));
	add_node(stacks, STACK_ROOT, CG_NONE);
	return stacks;
}

void stacks_free(struct stacks *stacks)
{
	if (!stacks)
		return;
	for (size_t event = 0; event < CG_MAX_EVENTS; event++)
		free(stacks->columns[event].costs);
	cg_table_free(stacks->places);
	cg_table_free(stacks->branches);
	free(stacks->nodes);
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

uint32_t stacks_place(struct stacks *stacks, struct place place)
{
	return cli_need_number(cg_table_add(stacks->places, &place));
}

struct place stacks_place_at(const struct stacks *stacks, uint32_t place)
{
	return *(const struct place *)cg_table_key(stacks->places, place);
}

/* Most nodes directly follow their parent. Only the others are entered in the table. */
uint32_t stacks_child(struct stacks *stacks, uint32_t parent, uint32_t place)
{
	const uint32_t next = parent + 1;

	if (next == stacks->node_count)
		return add_node(stacks, parent, place);
	if (stacks->nodes[next].parent == parent && stacks->nodes[next].place == place)
		return next;

	const uint32_t key[] = {parent, place};
	uint32_t *node =
		cg_table_value(stacks->branches, cli_need_number(cg_table_add(stacks->branches, key)));
	if (*node == STACK_ROOT)
		*node = add_node(stacks, parent, place);
	return *node;
}

void stacks_charge(struct stacks *stacks, uint32_t node, size_t event, cg_cost cost)
{
	uint32_t *row = &stacks->nodes[node].row;
	cg_cost **costs = &stacks->columns[event].costs;

	if (*row == 0)
		*row = ++stacks->row_count;
	*costs = cli_cover(*costs, &stacks->columns[event].count, *row, sizeof **costs);
	(*costs)[*row] += cost;
}

cg_cost stacks_cost(const struct stacks *stacks, uint32_t node, size_t event)
{
	const uint32_t row = stacks->nodes[node].row;

	return row < stacks->columns[event].count ? stacks->columns[event].costs[row] : 0;
}
