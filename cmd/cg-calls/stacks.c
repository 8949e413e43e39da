/*
 * Branches of a forest, where each of the profile's functions has one caller and so stands for one
 * stack. A branch gathers those that are shown alike, and every figure is exact.
 */
#include <stdlib.h>

#include "tree.h"

struct stacks {
	uint32_t *arc_to;               /* by function; CG_NONE at a root */
	uint32_t *first_arc, *next_arc; /* the arcs from each function, as a list */
	cg_cost *inclusive;             /* by function */
};

struct twigs {
	struct twig *items;
	size_t count;
};

struct stacks *stacks_new(const struct cg_graph *graph)
{
	const struct cg_profile *profile = graph->profile;
	const size_t events = profile->event_count, count = profile->function_count;
	struct stacks *stacks = cli_allocate(1, sizeof *stacks);

	*stacks = (struct stacks){
		cli_allocate(count, sizeof(uint32_t)),
		cli_allocate(count, sizeof(uint32_t)),
		cli_allocate(profile->arc_count, sizeof(uint32_t)),
		cli_allocate(count, events * sizeof(cg_cost)),
	};
	cg_add_costs(stacks->inclusive, profile->self, count * events);
	for (cg_function function = 0; function < count; function++)
		stacks->arc_to[function] = stacks->first_arc[function] = CG_NONE;
	for (uint32_t i = 0; i < profile->arc_count; i++) {
		const struct cg_arc arc = profile->arcs[i];

		cg_add_costs(stacks->inclusive + arc.caller * events, profile->arc_costs + i * events,
		             events);
		if (graph->node_of[arc.caller] == CG_NONE || graph->node_of[arc.callee] == CG_NONE)
			continue;
		stacks->arc_to[arc.callee] = i;
		stacks->next_arc[i] = stacks->first_arc[arc.caller];
		stacks->first_arc[arc.caller] = i;
	}
	return stacks;
}

static void add_twig(struct tree *tree, struct twigs *twigs, cg_function function, cg_cost count,
                     const cg_cost *costs)
{
	twigs->items = cli_grow(twigs->items, twigs->count, sizeof *twigs->items);
	twigs->items[twigs->count++] =
		(struct twig){function, tree->sheet->graph->node_of[function], count, costs};
	tree->steps -= (int64_t)tree->events;
}

static int compare_twigs(const void *a, const void *b)
{
	const struct twig *x = a, *y = b;

	if (x->node != y->node)
		return x->node < y->node ? -1 : 1;
	return (x->function > y->function) - (x->function < y->function);
}

/* Makes one branch of the twigs of each node. */
static void gather(struct tree *tree, struct twigs twigs, struct branches *branches)
{
	struct branch *branch = NULL;

	if (twigs.count > 1)
		qsort(twigs.items, twigs.count, sizeof *twigs.items, compare_twigs);
	for (size_t i = 0; i < twigs.count; i++) {
		const struct twig *twig = &twigs.items[i];

		if (!branch || branch->node != twig->node) {
			branch = add_branch(tree, branches, twig->node);
			branch->twigs = twig;
		}
		branch->twig_count++;
		branch->count += twig->count;
		cg_add_costs(branch->costs, twig->costs, tree->events);
	}
	for (size_t i = 0; i < branches->count; i++)
		branches->items[i].flags = cg_graph_cap(tree->sheet->graph, branches->items[i].costs);
	branches->twigs = twigs.items;
}

/* Whether no caller of the function, near or far, is shown as the same one. */
static bool is_outermost(const struct tree *tree, cg_function function)
{
	const struct cg_graph *graph = tree->sheet->graph;
	const uint32_t number = tree->stacks->arc_to[function];

	if (number == CG_NONE)
		return true;

	const struct cg_arc arc = graph->profile->arcs[number];
	const uint32_t node = graph->node_of[function];
	if (cg_is_reentry(cg_function_name(graph->profile->names, graph->nodes[node].function)))
		return graph->node_of[arc.caller] != node;
	return !cg_graph_reenters(graph, arc);
}

void stack_roots(struct tree *tree, struct branches *roots)
{
	const struct query *query = tree->query;
	const struct cg_graph *graph = tree->sheet->graph;
	const struct cg_profile *profile = graph->profile;
	const bool by_self = !query->around && tree->direction == CALLERS;
	const cg_cost *costs = by_self ? profile->self : tree->stacks->inclusive;
	struct twigs twigs = {0};

	for (cg_function function = 0; function < profile->function_count; function++) {
		const uint32_t node = graph->node_of[function];

		if (node == CG_NONE)
			continue;
		if (query->around ? query->selected[node] && is_outermost(tree, function)
		    : by_self     ? profile->presence[function] & CG_HAS_SELF
		                  : tree->stacks->arc_to[function] == CG_NONE)
			add_twig(tree, &twigs, function, 0, costs + function * tree->events);
	}
	gather(tree, twigs, roots);
	for (size_t i = 0; i < roots->count; i++)
		roots->items[i].count = graph->nodes[roots->items[i].node].calls;
}

static void add_callees(struct tree *tree, const struct branch *branch, struct twigs *twigs)
{
	const struct cg_graph *graph = tree->sheet->graph;
	const struct cg_profile *profile = graph->profile;
	struct twigs parts = {0}; /* grows by the likes of f.cold, whose calls are the branch's too */

	for (size_t i = 0; i < branch->twig_count; i++)
		add_twig(tree, &parts, branch->twigs[i].function, 0, NULL);
	for (size_t i = 0; i < parts.count; i++)
		for (uint32_t arc = tree->stacks->first_arc[parts.items[i].function]; arc != CG_NONE;
		     arc = tree->stacks->next_arc[arc])
			add_twig(tree, cg_graph_is_internal(graph, profile->arcs[arc]) ? &parts : twigs,
			         profile->arcs[arc].callee, profile->arc_calls[arc],
			         profile->arc_costs + arc * tree->events);
	free(parts.items);
}

static void add_callers(struct tree *tree, const struct branch *branch, struct twigs *twigs)
{
	const struct cg_graph *graph = tree->sheet->graph;
	const struct cg_profile *profile = graph->profile;
	const uint32_t *arc_to = tree->stacks->arc_to;

	for (size_t i = 0; i < branch->twig_count && tree->steps >= 0; i++) {
		const struct twig *twig = &branch->twigs[i];
		const bool counted = i > 0 && twig[-1].function == twig->function;
		uint32_t arc = arc_to[twig->function];

		for (; arc != CG_NONE && cg_graph_is_internal(graph, profile->arcs[arc]); tree->steps--)
			arc = arc_to[profile->arcs[arc].caller];
		if (arc != CG_NONE)
			add_twig(tree, twigs, profile->arcs[arc].caller, counted ? 0 : profile->arc_calls[arc],
			         twig->costs);
	}
}

void stack_children(struct tree *tree, const struct branch *branch, struct branches *children)
{
	struct twigs twigs = {0};

	if (tree->direction == CALLEES)
		add_callees(tree, branch, &twigs);
	else
		add_callers(tree, branch, &twigs);
	/* Sums that ran out of steps are not whole. */
	if (tree->steps < 0) {
		tree->cut = true;
		twigs.count = 0;
	}
	gather(tree, twigs, children);
}
