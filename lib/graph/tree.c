/*
 * Expands a flow into a tree. The units of cost that pass a vertex are numbered, and a branch holds
 * ranges of them. Rounding both ends of a range down gives each unit to just one child, so all the
 * branches that share a call, or end in a function, sum to its cost exactly.
 */
#include <stdlib.h>

#include "graph/flow.h"

/* Calls within a node, beyond one for each vertex, that a branch takes in before it shows them. */
enum { MOST_JOINED = 1 << 16 };

struct cg_branch_part {
	cg_cost start, size;
	uint32_t vertex;
	uint32_t branch; /* in its list */
	uint16_t event;  /* in the tree's rows */
	bool certain;    /* no guess led here */
	bool outermost;  /* a root: it is all that enters the vertex from outside its node */
};

struct layer {
	struct cg_flow flow;
	cg_cost
		*starts[CG_DIRECTIONS]; /* by link: where its units lie at the vertex that it leads to */
};

struct cg_tree {
	const struct cg_builder *builder;
	size_t events;
	struct layer *layers; /* by event */

	/* The list that is being made. */
	enum cg_direction direction;
	struct cg_array branches, parts, pending;
	uint32_t *branch_of; /* by node; it holds only if that branch has this node */
	uint32_t *counted;   /* by arc: the last list that counted its calls */
	uint32_t list;
	size_t joins_left;
	cg_cost own[CG_MAX_EVENTS];
	bool failed;
};

void cg_tree_free(struct cg_tree *tree)
{
	if (!tree)
		return;
	for (size_t event = 0; tree->layers && event < tree->events; event++) {
		cg_flow_free(&tree->layers[event].flow);
		free(tree->layers[event].starts[CG_CALLERS]);
		free(tree->layers[event].starts[CG_CALLEES]);
	}
	free(tree->layers);
	cg_array_free(&tree->branches);
	cg_array_free(&tree->parts);
	cg_array_free(&tree->pending);
	free(tree->branch_of);
	free(tree->counted);
	free(tree);
}

struct cg_tree *cg_tree_new(const struct cg_graph *graph, const struct cg_tree_options *options)
{
	struct cg_tree *tree = cg_allocate(1, sizeof *tree);

	if (!tree)
		return NULL;
	tree->builder = (const struct cg_builder *)graph;
	tree->events = options->event_count;
	tree->layers = cg_allocate(tree->events, sizeof *tree->layers);
	tree->branch_of = cg_allocate(graph->node_count, sizeof *tree->branch_of);
	tree->counted = cg_allocate(graph->profile->arc_count, sizeof *tree->counted);

	bool done = tree->layers && tree->branch_of && tree->counted;
	for (size_t event = 0; done && event < tree->events; event++)
		done = cg_flow_init(&tree->layers[event].flow, tree->builder, options->first_event + event,
		                    options->counted);
	if (done)
		return tree;
	cg_tree_free(tree);
	return NULL;
}

/* A vertex's units start with those that enter the flow there, and go on link by link. */
static bool number_units(struct layer *layer, enum cg_direction direction)
{
	const struct cg_flow *flow = &layer->flow;

	if (layer->starts[direction])
		return true;
	layer->starts[direction] = cg_allocate(flow->links.count, sizeof(cg_cost));
	for (uint32_t vertex = 0; layer->starts[direction] && vertex < flow->vertex_count; vertex++) {
		cg_cost start = flow->ending[cg_opposite(direction)][vertex];

		for (struct cg_links links = cg_links_of(flow, cg_opposite(direction), vertex);
		     links.at < links.end; links.at++) {
			if (start != 0) /* pages that stay zeros cost nothing */
				layer->starts[direction][*links.at] = start;
			start += cg_link_at(flow, *links.at)->cost;
		}
	}
	return layer->starts[direction] != NULL;
}

/* Lists of branches */

static void begin_list(struct cg_tree *tree, enum cg_direction direction)
{
	tree->direction = direction;
	tree->branches.count = tree->parts.count = tree->pending.count = 0;
	tree->list++;
	tree->failed = false;
	memset(tree->own, 0, tree->events * sizeof *tree->own);
	for (size_t event = 0; event < tree->events; event++)
		tree->failed |= !number_units(&tree->layers[event], direction);
}

static void append(struct cg_tree *tree, struct cg_array *parts, struct cg_branch_part part)
{
	struct cg_branch_part *last = cg_array_push(parts, sizeof part);

	if (last)
		*last = part;
	tree->failed |= !last;
}

/* Adds a part to the branch of its node. Returns that, or NULL if memory ran out. */
static struct cg_branch *add_part(struct cg_tree *tree, struct cg_branch_part part)
{
	const uint32_t node = cg_node_at(&tree->layers[part.event].flow, part.vertex);

	part.branch = tree->branch_of[node];
	if (part.branch >= tree->branches.count ||
	    ((struct cg_branch *)tree->branches.items)[part.branch].node != node) {
		part.branch = tree->branch_of[node] = (uint32_t)tree->branches.count;
		tree->failed |= !cg_array_push(&tree->branches, sizeof(struct cg_branch));
	}
	append(tree, &tree->parts, part);
	if (tree->failed)
		return NULL;

	struct cg_branch *branch = (struct cg_branch *)tree->branches.items + part.branch;
	branch->node = node;
	branch->flags |= part.certain ? 0 : CG_ESTIMATED;
	branch->part_count++;
	return branch;
}

/* A list, followed by all that it points to. */
struct block {
	struct cg_branches list; /* first, so that either pointer gives the other */
	struct cg_branch items[];
};

static struct block *end_list(struct cg_tree *tree)
{
	const struct cg_branch_part *made = tree->parts.items;
	const size_t count = tree->branches.count, events = tree->events;
	struct block *block = tree->failed ? NULL
	                                   : malloc(sizeof *block + count * sizeof(struct cg_branch) +
	                                            (count + 1) * events * sizeof(cg_cost) +
	                                            tree->parts.count * sizeof *made);

	if (!block)
		return NULL;

	cg_cost *costs = memset(block->items + count, 0, count * events * sizeof *costs);
	cg_cost *own = memcpy(costs + count * events, tree->own, events * sizeof *own);
	struct cg_branch_part *parts = (struct cg_branch_part *)(own + events);
	for (size_t i = 0, end = 0; i < count; i++) {
		block->items[i] = ((struct cg_branch *)tree->branches.items)[i];
		block->items[i].costs = costs + i * events;
		block->items[i].parts = parts + (end += block->items[i].part_count);
	}
	for (size_t i = tree->parts.count; i-- > 0;) {
		parts[--block->items[made[i].branch].parts - parts] = made[i];
		costs[made[i].branch * events + made[i].event] += made[i].size;
	}
	block->list = (struct cg_branches){(uint32_t)count, block->items, own};
	return block;
}

void cg_branches_free(struct cg_branches *branches)
{
	free(branches);
}

/* Expanding */

static bool stays_in_node(const struct cg_flow *flow, const struct cg_link *link)
{
	return cg_node_at(flow, link->ends[CG_CALLERS]) == cg_node_at(flow, link->ends[CG_CALLEES]);
}

/* Known stacks show each level of a recursion. Other trees join them. */
static bool joins(struct cg_tree *tree, const struct cg_flow *flow, const struct cg_link *link)
{
	const struct cg_graph *graph = &tree->builder->graph;

	if (link->arc == CG_NONE)
		return true;
	if (!stays_in_node(flow, link))
		return false;
	if (graph->stacks_known)
		return cg_graph_is_internal(graph, graph->profile->arcs[link->arc]);
	if (tree->joins_left == 0)
		return false;
	tree->joins_left--;
	return true;
}

/* Callees get their share of a call's count, and callers the count of all that they made. */
static void count_calls(struct cg_tree *tree, struct cg_branch *branch, const struct cg_link *link,
                        cg_cost cost)
{
	const uint32_t arc = link->arc;
	const cg_cost calls = tree->builder->profile->arc_calls[arc];
	const cg_cost whole = link->certain ? link->cost : cg_recorded_cost(&tree->layers[0].flow, arc);
	const bool counted = tree->counted[arc] == tree->list;

	tree->counted[arc] = tree->list;
	if (tree->direction == CG_CALLERS || cost >= whole || cost < 0)
		branch->calls += counted ? 0 : calls;
	else if (calls > 0)
		branch->calls += !counted + (calls > 1 ? cg_scale(calls - 1, cost, whole) : 0);
}

static void follow_link(struct cg_tree *tree, const struct cg_link *link,
                        struct cg_branch_part part)
{
	const struct cg_flow *flow = &tree->layers[part.event].flow;

	if (joins(tree, flow, link)) {
		append(tree, &tree->pending, part);
		return;
	}

	struct cg_branch *branch = add_part(tree, part);
	if (!branch)
		return;
	if (part.size == link->cost && link->cost != cg_recorded_cost(flow, link->arc))
		branch->flags |= CG_ESTIMATED;
	if (part.event == 0)
		count_calls(tree, branch, link, part.size);
}

static void split(struct cg_tree *tree, struct cg_branch_part part)
{
	const struct layer *layer = &tree->layers[part.event];
	const struct cg_flow *flow = &layer->flow;
	const bool known = tree->builder->graph.stacks_known, up = tree->direction == CG_CALLERS;
	const bool entering = part.outermost && up && !known;
	const cg_cost through = flow->through[part.vertex];
	const bool whole = entering || (part.size == through && (through != 0 || (known && !up)));
	struct cg_purse start = {part.start, through}, end = {part.start + part.size, through};
	cg_cost left = part.size;

	for (struct cg_links links = cg_links_of(flow, tree->direction, part.vertex);
	     links.at < links.end && (whole || known || left != 0); links.at++) {
		const struct cg_link *link = cg_link_at(flow, *links.at);
		const cg_cost from = whole ? 0 : cg_take_share(&start, link->cost);
		const cg_cost size = whole ? link->cost : cg_take_share(&end, link->cost) - from;

		if ((entering && stays_in_node(flow, link)) || (size == 0 && !whole && !known))
			continue;
		left -= size;
		follow_link(tree, link,
		            (struct cg_branch_part){layer->starts[tree->direction][*links.at] + from, size,
		                                    link->ends[tree->direction], .event = part.event,
		                                    part.certain && link->certain &&
		                                        (whole || (up && link->cost == through))});
	}
	tree->own[part.event] += left;
}

struct cg_branches *cg_tree_expand(struct cg_tree *tree, enum cg_direction direction,
                                   const struct cg_branch *branch)
{
	begin_list(tree, direction);
	tree->joins_left = MOST_JOINED + tree->builder->profile->function_count;
	for (uint32_t i = 0; !tree->failed && i < branch->part_count; i++)
		split(tree, branch->parts[i]);
	for (size_t i = 0; !tree->failed && i < tree->pending.count; i++)
		split(tree, ((struct cg_branch_part *)tree->pending.items)[i]);
	return (struct cg_branches *)end_list(tree);
}

/* Roots */

static void add_root(struct cg_tree *tree, struct cg_branch_part part)
{
	struct cg_branch *branch = add_part(tree, part);

	if (branch)
		branch->calls = tree->builder->nodes[branch->node].calls;
}

static void add_all_roots(struct cg_tree *tree, uint16_t event)
{
	const struct cg_builder *builder = tree->builder;
	const struct cg_flow *flow = &tree->layers[event].flow;
	const bool up = tree->direction == CG_CALLERS;

	for (uint32_t vertex = 0; vertex < flow->vertex_count; vertex++) {
		const cg_function function = cg_function_at(flow, vertex);
		const cg_cost cost = flow->ending[cg_opposite(tree->direction)][vertex];
		const bool listed =
			up ? builder->profile->presence[function] & CG_HAS_SELF
			   : !(builder->traits[function] & (CG_CALLED_FROM_INSIDE | CG_CALLED_FROM_OUTSIDE));

		if (builder->node_of[function] != CG_NONE && (cost != 0 || (listed && vertex == function)))
			add_root(tree,
			         (struct cg_branch_part){0, cost, vertex, .event = event,
			                                 up || !cg_on_cycle(&builder->components, function)});
	}
}

static void add_entry(struct cg_tree *tree, uint16_t event, uint32_t vertex)
{
	const struct cg_flow *flow = &tree->layers[event].flow;
	const bool certain = !(tree->builder->nodes[cg_node_at(flow, vertex)].flags & CG_IN_CYCLE);
	cg_cost cost = flow->ending[CG_CALLERS][vertex];

	for (struct cg_links links = cg_links_of(flow, CG_CALLERS, vertex); links.at < links.end;
	     links.at++)
		if (tree->builder->graph.stacks_known || !stays_in_node(flow, cg_link_at(flow, *links.at)))
			cost += cg_link_at(flow, *links.at)->cost;
	if (cost != 0 || vertex < tree->builder->profile->function_count)
		add_root(tree, (struct cg_branch_part){0, cost, vertex, .event = event, certain, true});
}

/* The node's outermost activations, which the graph has found. */
static void add_entries(struct cg_tree *tree, uint16_t event, uint32_t node)
{
	const struct cg_builder *builder = tree->builder;
	const struct cg_buckets *contexts = &tree->layers[event].flow.contexts_of;

	for (uint32_t member = builder->members.first[node]; member < builder->members.first[node + 1];
	     member++) {
		const cg_function function = builder->members.items[member];

		if (!(builder->traits[function] & CG_ENTRY))
			continue;
		add_entry(tree, event, function);
		for (uint32_t at = contexts->first ? contexts->first[function] : 0;
		     contexts->first && at < contexts->first[function + 1]; at++)
			add_entry(tree, event, builder->profile->function_count + contexts->items[at]);
	}
}

/* The cost that reaches each of the nodes before any other of them. */
static void add_first_visits(struct cg_tree *tree, uint16_t event, const uint32_t *nodes,
                             uint32_t count)
{
	const struct cg_flow *flow = &tree->layers[event].flow;
	bool *chosen = cg_allocate(tree->builder->graph.node_count, sizeof *chosen);

	for (uint32_t i = 0; chosen && i < count; i++)
		chosen[nodes[i]] = true;

	cg_cost *costs = chosen ? cg_flow_first_visits(flow, chosen) : NULL;
	tree->failed |= !costs;
	for (uint32_t vertex = 0; costs && vertex < flow->vertex_count; vertex++)
		if (costs[vertex] != 0 && chosen[cg_node_at(flow, vertex)])
			add_root(tree, (struct cg_branch_part){0, costs[vertex], vertex, .event = event,
			                                       tree->builder->graph.stacks_known});
	free(chosen);
	free(costs);
}

static bool may_nest(const struct cg_builder *builder, const uint32_t *nodes, uint32_t count)
{
	const struct cg_buckets *members = &builder->members;

	for (uint32_t i = 1; i < count; i++)
		if (!cg_never_nest(builder, members->items[members->first[nodes[0]]],
		                   members->items[members->first[nodes[i]]]))
			return true;
	return false;
}

/* A root that should be all of its node is an estimate if the graph has another figure. */
static void check_root(const struct cg_tree *tree, struct cg_branch *root, bool chosen)
{
	const struct cg_graph *graph = &tree->builder->graph;
	const cg_cost *inclusive =
		graph->inclusive + root->node * tree->builder->events + tree->layers[0].flow.event;
	const bool uncalled = graph->first_in[root->node] == graph->first_in[root->node + 1];

	if (!chosen && !uncalled && tree->direction == CG_CALLEES)
		root->calls = 0; /* this is the part of it that no call accounts for */
	if ((chosen || (uncalled && tree->direction == CG_CALLEES)) && !graph->profile->stacks &&
	    memcmp(root->costs, inclusive, tree->events * sizeof *inclusive) != 0)
		root->flags |= CG_ESTIMATED;
}

struct cg_branches *cg_tree_roots(struct cg_tree *tree, enum cg_direction direction,
                                  const uint32_t *nodes, uint32_t count)
{
	const bool nested = may_nest(tree->builder, nodes, count);

	begin_list(tree, direction);
	for (uint16_t event = 0; !tree->failed && event < tree->events; event++) {
		if (count == 0)
			add_all_roots(tree, event);
		else if (nested)
			add_first_visits(tree, event, nodes, count);
		for (uint32_t i = 0; !nested && i < count; i++)
			add_entries(tree, event, nodes[i]);
	}

	struct block *roots = end_list(tree);
	for (uint32_t i = 0; roots && i < roots->list.count; i++)
		check_root(tree, &roots->items[i], count > 0);
	return (struct cg_branches *)roots;
}
