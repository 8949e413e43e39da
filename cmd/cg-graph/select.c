/* Chooses the functions and calls that --dot and --json show: those that either side keeps. */
#include "graph.h"

void match_nodes(const struct request *request, enum direction direction, bool *matches[SIDES])
{
	const struct cli_list patterns = request->ends[direction];
	struct cg_error error;

	for (size_t i = 0; i < patterns.count; i++) {
		bool found = false;

		for (size_t side = request->first_side; side < SIDES; side++) {
			const struct cg_graph *graph = request->sheets[side].graph;

			if (i == 0)
				matches[side] = pool_allocate(request->pool, graph->node_count, sizeof(bool));
			found |= cli_choose_nodes(graph, direction == CALLEES ? "--root" : "--leaf",
			                          patterns.items[i], matches[side], &error);
		}
		if (!found)
			cli_fail(&error);
	}
}

/* One side's part in the choice. */
struct chooser {
	const struct request *request;
	struct sheet sheet;
	bool *reached[DIRECTIONS]; /* NULL where nothing narrows the graph */
	cg_cost base;              /* what the thresholds are shares of */
	const uint32_t *places;    /* by shown function: its box, from 1; 0 if it has none */
	uint32_t *main_caller;     /* by node: the costliest of those that have a box */
};

static cg_cost size_of(const struct chooser *chooser, uint32_t node)
{
	return cg_magnitude(*inclusive_of(&chooser->sheet, node));
}

static bool passes(const struct chooser *chooser, cg_cost cost, struct cli_share threshold)
{
	return cli_compare_share(cg_magnitude(cost), threshold, chooser->base) >= 0;
}

static uint32_t place_of(const struct chooser *chooser, uint32_t node)
{
	return chooser->places[chooser->sheet.graph->nodes[node].function];
}

/* Functions */

/* The costliest match of --root or --leaf becomes the base of the thresholds. */
static void lower_base(struct chooser *chooser, const bool *matches)
{
	cg_cost largest = 0;

	for (uint32_t node = 0; node < chooser->sheet.graph->node_count; node++)
		if (matches[node])
			largest = larger(largest, size_of(chooser, node));
	chooser->base = largest < chooser->base ? largest : chooser->base;
}

/* A cheap member may be the only way into a costly cycle. */
static bool is_worth_following(const struct chooser *chooser, uint32_t node)
{
	const struct cg_graph *graph = chooser->sheet.graph;
	const struct cg_node *own = &graph->nodes[node];
	const cg_cost cost = own->flags & CG_IN_CYCLE
	                         ? graph->cycle_inclusive[own->cycle * graph->profile->event_count]
	                         : size_of(chooser, node);

	return passes(chooser, cost, chooser->request->node_threshold);
}

static void narrow(struct chooser *chooser)
{
	const struct cg_graph *graph = chooser->sheet.graph;
	bool *passable = pool_allocate(chooser->request->pool, graph->node_count, sizeof *passable);

	for (enum cg_direction direction = CG_CALLERS; direction <= CG_CALLEES; direction++)
		if (chooser->reached[direction])
			lower_base(chooser, chooser->reached[direction]);
	for (enum cg_direction direction = CG_CALLERS; direction <= CG_CALLEES; direction++) {
		if (!chooser->reached[direction])
			continue;
		for (uint32_t node = 0; node < graph->node_count; node++)
			passable[node] = is_worth_following(chooser, node);
		if (!cg_graph_reach(graph, direction, passable, chooser->reached[direction]))
			cli_fail_memory();
	}
}

static bool keeps_node(const struct chooser *chooser, uint32_t node)
{
	if (!cli_keeps(chooser->sheet.cli, identity_of(&chooser->sheet, node)))
		return false;
	for (enum direction direction = CALLERS; direction < DIRECTIONS; direction++)
		if (chooser->reached[direction] && !chooser->reached[direction][node])
			return false;
	return passes(chooser, size_of(chooser, node), chooser->request->node_threshold);
}

static void add_boxes(struct chooser *chooser, struct selection *selection, uint32_t *places)
{
	struct sheet *sheet = &chooser->sheet;
	struct pool *pool = chooser->request->pool;
	struct cli_ranked *nodes = pool_allocate(pool, sheet->graph->node_count, sizeof *nodes);
	uint32_t count = 0;

	narrow(chooser);
	for (uint32_t node = 0; node < sheet->graph->node_count; node++)
		if (keeps_node(chooser, node) && !place_of(chooser, node))
			nodes[count++] = (struct cli_ranked){*inclusive_of(sheet, node), node,
			                                     identity_of(sheet, node).name};
	cli_rank(nodes, count, sheet->cli->names, compare_nodes, sheet);
	for (uint32_t i = 0; i < count; i++) {
		const cg_function function = sheet->graph->nodes[nodes[i].item].function;

		selection->boxes = cli_grow(selection->boxes, selection->box_count, sizeof(struct box));
		selection->boxes[selection->box_count] = (struct box){function, {CG_NONE, CG_NONE}};
		places[function] = ++selection->box_count;
	}
}

/* Calls */

static uint32_t find_main_caller(const struct chooser *chooser, uint32_t node)
{
	const struct cg_graph *graph = chooser->sheet.graph;
	uint32_t best = CG_NONE;
	cg_cost most = -1;

	for (uint32_t at = graph->first_in[node]; at < graph->first_in[node + 1]; at++) {
		const uint32_t edge = graph->incoming[at], caller = graph->edges[edge].caller;
		const cg_cost cost = cg_magnitude(graph->edge_costs[edge * graph->profile->event_count]);

		if (caller != node && place_of(chooser, caller) && cost > most) {
			most = cost;
			best = caller;
		}
	}
	return best;
}

static bool joins_boxes(const struct call *call, void *chooser)
{
	return place_of(chooser, call->caller) && place_of(chooser, call->callee);
}

/* A box keeps its costliest caller however cheap that is, so that it does not look like a root. */
static bool keeps_call(const struct chooser *chooser, const struct call *call)
{
	return call->caller == call->callee || chooser->main_caller[call->callee] == call->caller ||
	       passes(chooser, *call->costs, chooser->request->edge_threshold);
}

static void add_arrows(struct chooser *chooser, size_t side, struct selection *selection,
                       struct cg_table *arrows)
{
	struct pool *pool = chooser->request->pool;
	const uint32_t count = chooser->sheet.graph->node_count;
	const struct calls calls =
		calls_of_edges(pool, &chooser->sheet, (struct call_filter){joins_boxes, chooser});

	chooser->main_caller = pool_allocate(pool, count, sizeof *chooser->main_caller);
	for (uint32_t node = 0; node < count; node++) {
		if (place_of(chooser, node)) {
			selection->boxes[place_of(chooser, node) - 1].nodes[side] = node;
			chooser->main_caller[node] = find_main_caller(chooser, node);
		}
	}
	for (const struct call *call = calls.items; call < calls.items + calls.count; call++) {
		const uint32_t ends[] = {place_of(chooser, call->caller) - 1,
		                         place_of(chooser, call->callee) - 1};
		struct arrow *arrow = cg_table_value(arrows, cli_need_number(cg_table_add(arrows, ends)));

		arrow->caller = ends[0];
		arrow->callee = ends[1];
		arrow->call.sides[side] = call;
		arrow->kept |= keeps_call(chooser, call);
	}
}

struct selection select_graph(const struct request *request)
{
	uint32_t *places =
		pool_allocate(request->pool, cg_function_count(request->cli->names), sizeof *places);
	struct cg_table *arrows = pool_table(request->pool, 2 * sizeof(uint32_t), sizeof(struct arrow));
	bool *leaves[SIDES] = {0}, *roots[SIDES] = {0};
	struct chooser choosers[SIDES];
	struct selection selection = {0};

	match_nodes(request, CALLERS, leaves);
	match_nodes(request, CALLEES, roots);
	for (size_t side = SIDES; side-- > request->first_side;) {
		const struct sheet *sheet = &request->sheets[side];

		choosers[side] = (struct chooser){
			request, *sheet, {leaves[side], roots[side]}, sheet->graph->share_bases[0], places};
		add_boxes(&choosers[side], &selection, places);
	}
	cli_check_patterns(request->cli);
	for (size_t side = SIDES; side-- > request->first_side;)
		add_arrows(&choosers[side], side, &selection, arrows);
	selection.arrows = cg_table_value(arrows, 0);
	for (uint32_t i = 0; i < cg_table_count(arrows); i++)
		if (selection.arrows[i].kept)
			selection.arrows[selection.arrow_count++] = selection.arrows[i];
	return selection;
}
