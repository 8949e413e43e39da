/* Turns fitted guesses into vertices and links, whose costs are whole and sum exactly. */
#include <stdlib.h>

#include "graph/flow.h"

static bool add_vertices(struct cg_flow *flow, uint32_t count)
{
	const uint32_t functions = flow->vertex_count;

	flow->vertex_count += count;
	for (size_t direction = 0; direction < CG_DIRECTIONS; direction++) {
		cg_cost *ending = reallocarray(flow->ending[direction], flow->vertex_count, sizeof *ending);

		if (!ending)
			return false;
		flow->ending[direction] = ending;
		memset(ending + functions, 0, count * sizeof *ending);
	}
	return cg_bucket(&flow->contexts_of, functions, flow->contexts.items, count);
}

/* The contexts, from 1, follow the functions. */
static uint32_t vertex_of(const struct cg_carving *carving, uint32_t context)
{
	return carving->flow->builder->profile->function_count + context - 1;
}

static void move_root(const struct cg_carving *carving, uint32_t context)
{
	cg_cost *roots = carving->flow->ending[CG_CALLERS];
	const cg_function function = carving->contexts[context - 1].function;

	carving->contexts[context - 1].surplus += roots[function];
	roots[vertex_of(carving, context)] = roots[function];
	roots[function] = 0;
}

static bool add_link(struct cg_flow *flow, struct cg_link link)
{
	struct cg_link *last = link.cost > 0 ? cg_array_push(&flow->links, sizeof link) : &link;

	if (last)
		*last = link;
	return last != NULL;
}

/* Moves the guess's share of a link's cost to a new link. The last one takes all that is left. */
static bool carve(const struct cg_carving *carving, const struct cg_guess *guess, bool is_last)
{
	struct cg_link *whole = cg_link_at(carving->flow, guess->column), link = *whole;
	const cg_cost share = (cg_cost)(guess->weight + 0.5);

	link.cost = is_last || share > link.cost ? link.cost : share;
	link.certain &= carving->counts[link.ends[CG_CALLERS]] <= 1;
	whole->cost -= link.cost;
	whole->certain = false;
	for (size_t end = 0; end < CG_DIRECTIONS; end++) {
		if (guess->ends[end] == 0)
			continue;
		link.ends[end] = vertex_of(carving, guess->ends[end]);
		carving->contexts[guess->ends[end] - 1].surplus +=
			end == CG_CALLEES ? link.cost : -link.cost;
	}
	return add_link(carving->flow, link);
}

/* Whatever a context does not pass on goes to its function, which also makes up what it lacks. */
static bool link_to_function(const struct cg_carving *carving, uint32_t number)
{
	const struct cg_context *context = &carving->contexts[number];
	struct cg_link link = {{context->function, context->function},
	                       CG_NONE,
	                       carving->counts[context->function] == 1,
	                       cg_magnitude(context->surplus)};

	link.ends[context->surplus > 0 ? CG_CALLERS : CG_CALLEES] = vertex_of(carving, number + 1);
	return add_link(carving->flow, link);
}

bool cg_carve(const struct cg_carving *carving)
{
	const struct cg_guess *guesses = carving->guesses.items;
	const size_t count = carving->guesses.count, link_count = carving->flow->links.count;
	bool done = add_vertices(carving->flow, carving->count);

	for (size_t i = 0; done && i < count; i++) {
		if (guesses[i].column < link_count)
			done = carve(carving, &guesses[i],
			             i + 1 == count || guesses[i + 1].column != guesses[i].column);
		else if (guesses[i].ends[CG_CALLEES] != 0)
			move_root(carving, guesses[i].ends[CG_CALLEES]);
	}
	for (uint32_t i = 0; done && i < carving->count; i++)
		done = link_to_function(carving, i);
	return done;
}
