/* Chooses the nodes and edges that --dot and --json show. */
#include "graph.h"

static struct cli_list patterns_of(const struct request *request, enum direction direction)
{
	return direction == CALLEES ? request->roots : request->leaves;
}

bool *match_nodes(const struct request *request, const struct cg_graph *graph,
                  const cg_function *view, enum direction direction)
{
	const struct cli_list patterns = patterns_of(request, direction);
	bool *matches = cli_allocate(graph->node_count, sizeof *matches);
	struct cg_names *names = request->cli->names;

	for (size_t i = 0; i < patterns.count; i++) {
		bool found = false;

		for (uint32_t node = 0; node < graph->node_count; node++) {
			const cg_function function = graph->nodes[node].function;
			const struct cg_text name = cg_function_name(names, view ? view[function] : function);
			const cg_name symbol = cli_need_number(cg_name_add(names, cg_symbol(name)));

			if (cli_matches(patterns.items[i], CLI_FUNCTION, name) ||
			    cli_matches(patterns.items[i], CLI_FUNCTION, cg_name_text(names, symbol)))
				found = matches[node] = true;
		}
		if (!found)
			cli_fail_usage("%s '%s' matches no function",
			               direction == CALLEES ? "--root" : "--leaf", patterns.items[i]);
	}
	return matches;
}

static cg_cost size_of(const struct sheet *sheet, uint32_t node)
{
	return cg_magnitude(*inclusive_of(sheet, node));
}

struct chooser {
	const struct request *request;
	struct selection selection;
	bool *reached[DIRECTIONS]; /* NULL where nothing narrows the graph */
	cg_cost base;              /* what the thresholds are shares of */
	uint32_t *main_edge;       /* by node: the costliest from another node that is shown */
};

static bool passes(const struct chooser *chooser, cg_cost cost, struct cli_share threshold)
{
	return cli_compare_share(cg_magnitude(cost), threshold, chooser->base) >= 0;
}

/* A cheap member may be the only way into a costly cycle. */
static bool is_worth_following(const struct chooser *chooser, uint32_t node)
{
	const struct cg_graph *graph = chooser->selection.sheet.graph;
	const struct cg_node *own = &graph->nodes[node];
	const cg_cost cost = own->flags & CG_IN_CYCLE
	                         ? graph->cycle_inclusive[own->cycle * graph->profile->event_count]
	                         : size_of(&chooser->selection.sheet, node);

	return passes(chooser, cost, chooser->request->node_threshold);
}

/* Marks all that the marked nodes lead to. */
static void spread(const struct chooser *chooser, enum direction direction)
{
	const struct cg_graph *graph = chooser->selection.sheet.graph;
	const uint32_t *first = direction == CALLERS ? graph->first_in : graph->first_out;
	uint32_t *pending = cli_allocate(graph->node_count, sizeof *pending), count = 0;
	bool *marked = chooser->reached[direction];

	for (uint32_t node = 0; node < graph->node_count; node++)
		if (marked[node])
			pending[count++] = node;
	while (count > 0) {
		const uint32_t node = pending[--count];

		for (uint32_t at = first[node]; at < first[node + 1]; at++) {
			const uint32_t next = direction == CALLERS ? graph->edges[graph->incoming[at]].caller
			                                           : graph->edges[at].callee;

			if (!marked[next] && is_worth_following(chooser, next))
				pending[count++] = next;
			marked[next] = true;
		}
	}
}

/* Marks the matches of --root or --leaf. The largest becomes the base of the thresholds. */
static void narrow(struct chooser *chooser, enum direction direction)
{
	const struct sheet *sheet = &chooser->selection.sheet;
	cg_cost largest = 0;

	if (patterns_of(chooser->request, direction).count == 0)
		return;
	chooser->reached[direction] = match_nodes(chooser->request, sheet->graph, NULL, direction);
	for (uint32_t node = 0; node < sheet->graph->node_count; node++)
		if (chooser->reached[direction][node] && size_of(sheet, node) > largest)
			largest = size_of(sheet, node);
	chooser->base = largest < chooser->base ? largest : chooser->base;
}

static bool keeps_node(const struct chooser *chooser, uint32_t node)
{
	const struct sheet *sheet = &chooser->selection.sheet;

	if (!cli_keeps(sheet->cli, identity_of(sheet, node)))
		return false;
	for (enum direction direction = CALLERS; direction < DIRECTIONS; direction++)
		if (chooser->reached[direction] && !chooser->reached[direction][node])
			return false;
	return passes(chooser, size_of(sheet, node), chooser->request->node_threshold);
}

static void choose_nodes(struct chooser *chooser)
{
	struct selection *selection = &chooser->selection;
	struct sheet *sheet = &selection->sheet;

	selection->nodes = cli_allocate(sheet->graph->node_count, sizeof *selection->nodes);
	selection->place = cli_allocate(sheet->graph->node_count, sizeof *selection->place);
	for (uint32_t node = 0; node < sheet->graph->node_count; node++)
		if (keeps_node(chooser, node))
			selection->nodes[selection->node_count++] = (struct cli_ranked){
				*inclusive_of(sheet, node), node, identity_of(sheet, node).name};
	cli_check_patterns(sheet->cli);
	cli_rank(selection->nodes, selection->node_count, sheet->cli->names, compare_nodes, sheet);
	for (uint32_t i = 0; i < selection->node_count; i++)
		selection->place[selection->nodes[i].item] = i + 1;
}

static uint32_t main_edge_to(const struct selection *selection, uint32_t node)
{
	const struct cg_graph *graph = selection->sheet.graph;
	uint32_t best = CG_NONE;
	cg_cost most = -1;

	for (uint32_t at = graph->first_in[node]; at < graph->first_in[node + 1]; at++) {
		const uint32_t edge = graph->incoming[at], caller = graph->edges[edge].caller;
		const cg_cost cost = cg_magnitude(graph->edge_costs[edge * graph->profile->event_count]);

		if (caller != node && selection->place[caller] && cost > most) {
			most = cost;
			best = edge;
		}
	}
	return best;
}

/* A node's main edge stays however cheap it is, so that the node does not look like a root. */
static bool keeps_call(const struct call *call, void *context)
{
	const struct chooser *chooser = context;
	const struct selection *selection = &chooser->selection;

	if (!selection->place[call->caller] || !selection->place[call->callee])
		return false;

	const uint32_t edge = chooser->main_edge[call->callee];
	return call->caller == call->callee ||
	       selection->sheet.graph->edges[edge].caller == call->caller ||
	       passes(chooser, *call->costs, chooser->request->edge_threshold);
}

struct selection select_graph(const struct request *request, struct out *out)
{
	const struct cg_graph *graph = cli_need(cg_graph_new(request->profile, request->view));
	struct chooser chooser = {
		.request = request,
		.selection.sheet = {request->cli, graph, out, request->profile->event_count},
		.base = cg_magnitude(request->profile->total[0]),
		.main_edge = cli_allocate(graph->node_count, sizeof *chooser.main_edge),
	};
	struct selection *selection = &chooser.selection;

	narrow(&chooser, CALLEES);
	narrow(&chooser, CALLERS);
	for (enum direction direction = CALLERS; direction < DIRECTIONS; direction++)
		if (chooser.reached[direction])
			spread(&chooser, direction);
	choose_nodes(&chooser);
	for (uint32_t i = 0; i < selection->node_count; i++)
		chooser.main_edge[selection->nodes[i].item] =
			main_edge_to(selection, selection->nodes[i].item);
	selection->calls = calls_list(pool_new(), &selection->sheet, CALLS_BY_PAIR,
	                              (struct call_filter){keeps_call, &chooser});
	return *selection;
}
