/* Estimates stacks, by splitting each frame's cost as its function's cost is split overall. */
#include "stacks.h"

/* The default --min-share allows 10,000 frames at each depth, and so never comes to this. */
enum { MOST_SPLITS = 1 << 21 };

#define SMALL_CALLS "[other calls]"

struct splitter {
	struct stacks *stacks;
	struct weights weights;
	struct cli_ranked *calls; /* callees and weights, in the places of the edges */
	bool *ranked, *on_stack;  /* by node */
	cg_cost *placed;          /* by node: the cost of its frames so far */
	cg_cost least;            /* the smallest cost that gets a frame */
	uint32_t splits;
};

/* Hands out a cost by weight. The last share takes what rounding left, so that none is lost. */
struct purse {
	cg_cost cost, weight;
};

static cg_cost share_of(struct purse purse, cg_cost weight)
{
	return weight == purse.weight ? purse.cost : cg_scale(purse.cost, weight, purse.weight);
}

static cg_cost take(struct purse *purse, cg_cost weight)
{
	const cg_cost share = share_of(*purse, weight);

	purse->cost -= share;
	purse->weight -= weight;
	return share;
}

static void rank(const struct splitter *splitter, struct cli_ranked *nodes, size_t count)
{
	struct sheet sheet = {splitter->stacks->request->cli, splitter->stacks->graph};

	if (count > 1)
		cli_rank(nodes, count, sheet.cli->names, compare_nodes, &sheet);
}

/* Heaviest first, so that a split need not look at the many calls that are too small. */
static const struct cli_ranked *calls_of(struct splitter *splitter, uint32_t node)
{
	const struct cg_graph *graph = splitter->stacks->graph;
	const uint32_t first = graph->first_out[node], end = graph->first_out[node + 1];

	if (!splitter->ranked[node]) {
		for (uint32_t i = first; i < end; i++)
			splitter->calls[i] =
				(struct cli_ranked){splitter->weights.edges[i], graph->edges[i].callee};
		rank(splitter, splitter->calls + first, end - first);
		splitter->ranked[node] = true;
	}
	return splitter->calls + first;
}

/* Counts the calls that get a frame, and takes out of the purse the weight of those that recur. */
static uint32_t count_large_calls(struct splitter *splitter, uint32_t node, struct purse *purse)
{
	const uint32_t *first = splitter->stacks->graph->first_out;
	const struct cli_ranked *calls = calls_of(splitter, node);
	uint32_t count = 0;

	for (; count < first[node + 1] - first[node] && calls[count].cost > 0; count++) {
		if (splitter->on_stack[calls[count].item])
			purse->weight -= calls[count].cost;
		else if (share_of(*purse, calls[count].cost) < splitter->least)
			break;
	}
	return count;
}

static void add_small_calls(struct stacks *stacks, uint32_t parent, cg_cost cost)
{
	if (cost > 0)
		frame_at(stacks, named_frame(stacks, parent, SMALL_CALLS))->self += cost;
}

/* NOLINTNEXTLINE(misc-no-recursion): ESTIMATE_DEPTH bounds it. */
static void split(struct splitter *splitter, uint32_t parent, uint32_t node, cg_cost cost,
                  uint32_t depth)
{
	struct stacks *stacks = splitter->stacks;
	const uint32_t frame = node_frame(stacks, parent, node);
	struct purse purse = {cost, splitter->weights.nodes[node]};

	if (++splitter->splits > MOST_SPLITS)
		cli_fail_at(CG_ERROR_RESOURCE, NULL, 0,
		            "there are over %d frames to estimate; raise --min-share", MOST_SPLITS);
	splitter->placed[node] += cost;
	splitter->on_stack[node] = true;

	const uint32_t count = depth < ESTIMATE_DEPTH ? count_large_calls(splitter, node, &purse) : 0;
	const struct cli_ranked *calls = calls_of(splitter, node);
	frame_at(stacks, frame)->self += take(&purse, stacks->self[node]);
	for (uint32_t i = 0; i < count; i++)
		if (!splitter->on_stack[calls[i].item])
			split(splitter, frame, calls[i].item, take(&purse, calls[i].cost), depth + 1);
	add_small_calls(stacks, frame, purse.cost);
	splitter->on_stack[node] = false;
}

static void set_least(struct splitter *splitter, cg_cost whole)
{
	const struct cli_share share = splitter->stacks->request->min_share;

	splitter->least = cg_scale(whole, share.numerator, share.denominator);
	if (splitter->least == 0 || cli_compare_share(splitter->least, share, whole) < 0)
		splitter->least++;
}

static cg_cost sum_of(const cg_cost *costs, size_t count)
{
	cg_cost sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += costs[i];
	return sum;
}

static void split_total(struct splitter *splitter)
{
	struct stacks *stacks = splitter->stacks;
	const uint32_t count = stacks->graph->node_count;
	/* Call costs that contradict each other can leave no root. */
	const cg_cost *roots =
		sum_of(splitter->weights.roots, count) > 0 ? splitter->weights.roots : stacks->self;
	struct purse purse = {sum_of(stacks->self, count), sum_of(roots, count)};

	set_least(splitter, purse.cost);
	for (uint32_t node = 0; node < count; node++) {
		const cg_cost cost = roots[node] > 0 ? take(&purse, roots[node]) : 0;

		if (cost >= splitter->least)
			split(splitter, ALL_FRAMES, node, cost, 1);
		else
			add_small_calls(stacks, ALL_FRAMES, cost);
	}
}

/* Lists what --root chose, largest first. The cost of f'2 lies within that of f, if f is there. */
static uint32_t list_roots(const struct splitter *splitter, struct cli_ranked *roots)
{
	const struct cg_graph *graph = splitter->stacks->graph;
	uint32_t count = 0;

	for (int reentries = 0; reentries <= 1 && count == 0; reentries++)
		for (uint32_t node = 0; node < graph->node_count; node++)
			if (splitter->stacks->roots[node] &&
			    cg_is_reentry(cg_function_name(graph->profile->names,
			                                   graph->nodes[node].function)) == reentries)
				roots[count++] =
					(struct cli_ranked){graph->nodes[node].flags & (CG_IN_CYCLE | CG_WRAPPED)
				                            ? splitter->weights.nodes[node]
				                            : node_cost(graph, node),
				                        node};
	rank(splitter, roots, count);
	return count;
}

/* A root that lies under another keeps only what that one did not take. */
static void split_roots(struct splitter *splitter)
{
	struct cli_ranked *roots = cli_allocate(splitter->stacks->graph->node_count, sizeof *roots);
	const uint32_t count = list_roots(splitter, roots);
	cg_cost left = splitter->stacks->graph->profile->total[0];

	set_least(splitter, roots[0].cost);
	for (uint32_t i = 0; i < count; i++) {
		const cg_cost unplaced = roots[i].cost - splitter->placed[roots[i].item];
		const cg_cost cost = unplaced < left ? unplaced : left;

		if (cost < splitter->least)
			continue;
		split(splitter, ALL_FRAMES, roots[i].item, cost, 1);
		left -= cost;
	}
}

void estimate_stacks(struct stacks *stacks)
{
	const struct cg_graph *graph = stacks->graph;
	struct splitter splitter = {
		.stacks = stacks,
		.weights = weigh_graph(stacks),
		.calls = cli_allocate(graph->edge_count, sizeof *splitter.calls),
		.ranked = cli_allocate(graph->node_count, sizeof *splitter.ranked),
		.on_stack = cli_allocate(graph->node_count, sizeof *splitter.on_stack),
		.placed = cli_allocate(graph->node_count, sizeof *splitter.placed),
	};

	if (stacks->roots)
		split_roots(&splitter);
	else
		split_total(&splitter);
}
