/*
 * Branches of a graph that holds no stacks. Where a function is reached in several ways, each way
 * is taken to spend its cost in the same proportions, and what lies beyond is an estimate.
 */
#include "tree.h"

/* What a figure passes on to those that are worked out from it. */
enum { INHERITED = CALL_ESTIMATED | CG_WRAPPED };

static cg_cost share(cg_cost value, cg_cost part, cg_cost whole)
{
	return whole == 0 ? 0 : cg_scale(value, part, whole);
}

static cg_cost least(cg_cost a, cg_cost b)
{
	return a < b ? a : b;
}

static struct call call_into(const struct tree *tree, uint32_t at)
{
	return call_of_edge(tree->sheet, tree->sheet->graph->incoming[at]);
}

/* Roots */

static void add_root(struct tree *tree, struct branches *roots, uint32_t node, bool by_self)
{
	const struct sheet *sheet = tree->sheet;
	const cg_cost *self = self_of(sheet, node), *inclusive = inclusive_of(sheet, node);
	struct branch *root = add_branch(tree, roots, node);

	root->whole = !by_self || memcmp(self, inclusive, tree->events * sizeof *self) == 0;
	root->flags = by_self ? 0 : sheet->graph->nodes[node].flags;
	root->count = sheet->graph->nodes[node].calls;
	cg_add_costs(root->costs, by_self ? self : inclusive, tree->events);
}

/* A member stands for its whole cycle, whose cost would otherwise show nowhere. */
static void add_cycle(struct tree *tree, struct branches *roots, uint32_t node)
{
	const struct cg_graph *graph = tree->sheet->graph;

	add_root(tree, roots, node, false);
	if (graph->nodes[node].flags & CG_IN_CYCLE)
		memcpy(roots->items[roots->count - 1].costs,
		       graph->cycle_inclusive + graph->nodes[node].cycle * tree->events,
		       tree->events * sizeof(cg_cost));
}

static void mark_reached(const struct cg_graph *graph, uint32_t root, bool *reached,
                         uint32_t *queue)
{
	size_t count = 0;

	reached[queue[count++] = root] = true;
	for (size_t next = 0; next < count; next++)
		for (uint32_t edge = graph->first_out[queue[next]];
		     edge < graph->first_out[queue[next] + 1]; edge++)
			if (!reached[graph->edges[edge].callee])
				reached[queue[count++] = graph->edges[edge].callee] = true;
}

static bool has_caller(const struct cg_graph *graph, uint32_t node)
{
	for (uint32_t at = graph->first_in[node]; at < graph->first_in[node + 1]; at++)
		if (graph->edges[graph->incoming[at]].caller != node)
			return true;
	return false;
}

/* The functions that nobody calls; then one of each cycle that those do not lead to. */
static void add_sources(struct tree *tree, struct branches *roots)
{
	struct sheet sheet = *tree->sheet;
	const struct cg_graph *graph = sheet.graph;
	bool *reached = cli_allocate(graph->node_count, sizeof *reached);
	uint32_t *queue = cli_allocate(graph->node_count, sizeof *queue);
	struct cli_ranked *rest = cli_allocate(graph->node_count, sizeof *rest);
	size_t count = 0;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		if (!has_caller(graph, node)) {
			add_root(tree, roots, node, false);
			mark_reached(graph, node, reached, queue);
		}
	}
	for (uint32_t node = 0; node < graph->node_count; node++)
		if (!reached[node])
			rest[count++] = (struct cli_ranked){inclusive_of(&sheet, node)[sheet.key], node,
			                                    identity_of(&sheet, node).name};
	cli_rank(rest, count, sheet.cli->names, compare_nodes, &sheet);
	for (size_t i = 0; i < count; i++) {
		if (!reached[rest[i].item]) {
			add_cycle(tree, roots, rest[i].item);
			mark_reached(graph, rest[i].item, reached, queue);
		}
	}
}

void spread_roots(struct tree *tree, struct branches *roots)
{
	const struct query *query = tree->query;
	const struct cg_graph *graph = tree->sheet->graph;

	if (!query->around && tree->direction == CALLEES) {
		add_sources(tree, roots);
		return;
	}
	for (uint32_t node = 0; node < graph->node_count; node++)
		if (query->around ? query->selected[node] : graph->nodes[node].flags & CG_NODE_HAS_SELF)
			add_root(tree, roots, node, !query->around);
}

/* Children */

static struct branch *add_child(struct tree *tree, const struct branch *parent,
                                const struct call *call, struct branches *children)
{
	const uint32_t node = call_end(call, tree->direction);
	struct branch *child = add_branch(tree, children, node);

	child->flags = call_flags(tree->sheet, call, node) | (parent->flags & INHERITED);
	child->count = call->count;
	child->leaf = tree->on_path[node] > 0;
	return child;
}

/* Sets a child's costs to part / whole of the call's, and at most to all of them. */
static void scale(const struct tree *tree, struct branch *child, const struct call *call,
                  const cg_cost *part, const cg_cost *whole)
{
	for (size_t event = 0; event < tree->events; event++)
		child->costs[event] =
			share(call->costs[event], least(part[event], whole[event]), whole[event]);
}

/* A call that does not re-enter cannot lead to a function that is already on the stack. */
static bool is_on_other_stacks(const struct tree *tree, const struct call *call)
{
	return tree->on_path[call_end(call, tree->direction)] > 0 && !(call->flags & CG_REPEATED);
}

/* Whether every activation of the callee begins with this call, or inside one that did. */
static bool is_only_way(struct tree *tree, const struct call *call)
{
	const struct cg_graph *graph = tree->sheet->graph;
	const uint32_t node = call->callee;
	const bool outermost = !(call_flags(tree->sheet, call, node) & (CG_REPEATED | CG_IN_CYCLE));

	for (uint32_t at = graph->first_in[node]; at < graph->first_in[node + 1]; at++) {
		const struct cg_edge *other = &graph->edges[graph->incoming[at]];

		tree->steps--;
		if (other->caller != call->caller && other->caller != node &&
		    !(outermost && other->flags & CG_REPEATED))
			return false;
	}
	return true;
}

/* How a branch's cost divides: up to `known`, as the node's does; the rest goes round its cycle. */
struct division {
	cg_cost known[CG_MAX_EVENTS], part[CG_MAX_EVENTS];
	cg_cost round[CG_MAX_EVENTS], rest[CG_MAX_EVENTS];
	cg_cost calls, of_calls; /* the share of the node's calls that the branch makes */
};

/* The count of a recursive function takes in its inner calls, so there the cost must tell. */
static void divide_calls(struct tree *tree, const struct branch *branch, struct division *division)
{
	const struct cg_graph *graph = tree->sheet->graph;
	const uint32_t *first = &graph->first_in[branch->node];
	bool recursive = false;

	tree->steps -= first[1] - first[0];
	for (uint32_t at = first[0]; at < first[1]; at++)
		recursive |= (graph->edges[graph->incoming[at]].flags & CG_REPEATED) != 0;
	division->calls = recursive ? division->part[tree->sheet->key] : branch->count;
	division->of_calls =
		recursive ? division->known[tree->sheet->key] : graph->nodes[branch->node].calls;
}

static void divide(const struct tree *tree, const struct branch *branch, struct division *division)
{
	const struct cg_graph *graph = tree->sheet->graph;
	const struct cg_node *node = &graph->nodes[branch->node];

	memcpy(division->known, inclusive_of(tree->sheet, branch->node),
	       tree->events * sizeof(cg_cost));
	memset(division->round, 0, tree->events * sizeof(cg_cost));
	for (uint32_t edge = graph->first_out[branch->node];
	     node->flags & CG_IN_CYCLE && edge < graph->first_out[branch->node + 1]; edge++) {
		const struct call call = call_of_edge(tree->sheet, edge);

		if (graph->nodes[call.callee].cycle == node->cycle && tree->on_path[call.callee] == 0)
			cg_add_costs(call.flags & CALL_INFLATED ? division->round : division->known, call.costs,
			             tree->events);
	}
	for (size_t event = 0; event < tree->events; event++) {
		division->part[event] = least(branch->costs[event], division->known[event]);
		division->rest[event] = branch->costs[event] - division->part[event];
	}
}

static void size_callee(struct tree *tree, const struct branch *branch, const struct call *call,
                        const struct division *division, struct branch *child)
{
	const struct sheet *sheet = tree->sheet;
	const bool goes_round = call->flags & CALL_INFLATED && !child->leaf &&
	                        division->rest[sheet->key] > 0 && division->round[sheet->key] > 0;

	if (goes_round) {
		scale(tree, child, call, division->rest, division->round);
		child->flags = (child->flags & ~(uint32_t)(CALL_INFLATED | CG_CAPPED)) | CALL_ESTIMATED;
	} else if (branch->whole) {
		cg_add_costs(child->costs, call->costs, tree->events);
		child->whole = is_only_way(tree, call);
	} else {
		scale(tree, child, call, division->part, division->known);
		child->flags |= CALL_ESTIMATED;
	}
	if (!branch->whole && child->count > 0 && division->calls < division->of_calls)
		child->count = 1 + share(child->count - 1, division->calls, division->of_calls);
	child->leaf |= (child->flags & CALL_INFLATED) != 0;
}

void spread_down(struct tree *tree, const struct branch *branch, struct branches *children)
{
	const struct sheet *sheet = tree->sheet;
	const uint32_t *first = &sheet->graph->first_out[branch->node];
	struct division division;

	divide(tree, branch, &division);
	divide_calls(tree, branch, &division);
	tree->steps -= (int64_t)((first[1] - first[0]) * tree->events);
	for (uint32_t edge = first[0]; edge < first[1]; edge++) {
		const struct call call = call_of_edge(sheet, edge);

		if (branch->whole || !is_on_other_stacks(tree, &call))
			size_callee(tree, branch, &call, &division, add_child(tree, branch, &call, children));
	}
}

/* The calls by which a node's cost goes up: those that enter it afresh, if there are any. */
static bool carries(const struct tree *tree, const struct call *call, bool fresh)
{
	return tree->on_path[call->caller] == 0 && !(fresh && call->flags & CG_REPEATED);
}

static size_t sum_carriers(const struct tree *tree, uint32_t node, bool fresh, cg_cost *sums)
{
	const uint32_t *first = &tree->sheet->graph->first_in[node];
	size_t count = 0;

	memset(sums, 0, tree->events * sizeof *sums);
	for (uint32_t at = first[0]; at < first[1]; at++) {
		const struct call call = call_into(tree, at);

		if (carries(tree, &call, fresh)) {
			cg_add_costs(sums, call.costs, tree->events);
			count++;
		}
	}
	return count;
}

void spread_up(struct tree *tree, const struct branch *branch, struct branches *children)
{
	const uint32_t *first = &tree->sheet->graph->first_in[branch->node];
	cg_cost sums[CG_MAX_EVENTS];
	const bool fresh = sum_carriers(tree, branch->node, true, sums) > 0;

	if (!fresh)
		sum_carriers(tree, branch->node, false, sums);
	tree->steps -= (int64_t)((first[1] - first[0]) * tree->events);
	for (uint32_t at = first[0]; at < first[1]; at++) {
		const struct call call = call_into(tree, at);

		if (!carries(tree, &call, fresh) && !branch->whole)
			continue;

		struct branch *child = add_child(tree, branch, &call, children);
		if (!carries(tree, &call, fresh)) {
			cg_add_costs(child->costs, call.costs, tree->events);
			child->leaf = true;
		} else if (branch->whole && !(call.flags & CALL_INFLATED)) {
			cg_add_costs(child->costs, call.costs, tree->events);
		} else {
			scale(tree, child, &call, branch->costs, sums);
			child->flags &= ~(uint32_t)(CALL_INFLATED | CG_CAPPED);
			child->flags |= is_only_way(tree, &call) ? 0 : CALL_ESTIMATED;
		}
	}
}
