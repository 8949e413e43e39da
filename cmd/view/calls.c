/* Sums and ranks calls: the edges of a graph, or the call sites of its profile. */
#include "view/calls.h"

#include <stdlib.h>

/* As gprof does, we show people no cost for a call that stays inside a recursion. */
static uint32_t inflation(const struct sheet *sheet, const struct call *call)
{
	const struct cg_node *nodes = sheet->graph->nodes, *caller = &nodes[call->caller];

	if (!(call->flags & CG_REPEATED))
		return 0;

	const bool stays = call->caller == call->callee ||
	                   (caller->flags & CG_IN_CYCLE && caller->cycle == nodes[call->callee].cycle);
	return stays || call->costs[sheet->key] > inclusive_of(sheet, call->caller)[sheet->key]
	           ? CALL_INFLATED
	           : 0;
}

struct call call_of_edge(const struct sheet *sheet, uint32_t edge)
{
	const struct cg_graph *graph = sheet->graph;
	const struct cg_edge *own = &graph->edges[edge];
	struct call call = {own->caller, own->callee,
	                    own->flags,  CG_NONE,
	                    own->calls,  graph->edge_costs + edge * graph->profile->event_count};

	call.flags |= inflation(sheet, &call);
	return call;
}

struct cg_record call_site(const struct sheet *sheet, const struct call *call)
{
	struct cg_record site = cg_profile_detail(sheet->graph->profile, call->detail);

	site.source_file = cli_shown_name(sheet->cli, CLI_FILE, site.source_file);
	return site;
}

/* Ranking */

int compare_nodes(uint32_t a, uint32_t b, void *sheet)
{
	const struct cg_graph *graph = ((const struct sheet *)sheet)->graph;

	return a == b ? 0
	              : cg_function_compare(graph->profile->names, graph->nodes[a].function,
	                                    graph->nodes[b].function);
}

static int compare_positions(const uint64_t *a, const uint64_t *b)
{
	for (size_t i = CG_POSITIONS; i-- > 0;)
		if (a[i] != b[i])
			return a[i] < b[i] ? -1 : 1;
	return 0;
}

static int compare_sites(const struct sheet *sheet, const struct call *a, const struct call *b)
{
	const struct cg_record x = call_site(sheet, a), y = call_site(sheet, b);
	int order = cg_name_compare(sheet->cli->names, x.source_file, y.source_file);

	order = order ? order : compare_positions(x.position, y.position);
	return order ? order : compare_positions(x.target_position, y.target_position);
}

struct ranking {
	struct sheet sheet;
	const struct call *items;
};

static int break_tie(uint32_t a, uint32_t b, void *context)
{
	struct ranking *ranking = context;
	const struct call *x = &ranking->items[a], *y = &ranking->items[b];
	int order = compare_nodes(x->callee, y->callee, &ranking->sheet);

	order = order ? order : compare_nodes(x->caller, y->caller, &ranking->sheet);
	return order || x->detail == CG_NONE ? order : compare_sites(&ranking->sheet, x, y);
}

static struct calls ranked(const struct sheet *sheet, struct calls calls)
{
	const cg_cost last = -((cg_cost)1 << 126);
	struct cli_ranked *order = cli_allocate(calls.count, sizeof *order);
	struct call *items = cli_allocate(calls.count, sizeof *items);

	for (uint32_t i = 0; i < calls.count; i++) {
		const struct call *call = &calls.items[i];
		const cg_cost cost =
			call->flags & CALL_INFLATED ? last + call->count : call->costs[sheet->key];

		order[i] = (struct cli_ranked){cost, i, identity_of(sheet, call->callee).name};
	}
	cli_rank(order, calls.count, sheet->cli->names, break_tie,
	         &(struct ranking){*sheet, calls.items});
	for (uint32_t i = 0; i < calls.count; i++)
		items[i] = calls.items[order[i].item];
	free(order);
	free(calls.items);
	return (struct calls){items, calls.count};
}

static void append(struct calls *calls, struct call call)
{
	calls->items = cli_grow(calls->items, calls->count, sizeof call);
	calls->items[calls->count++] = call;
}

struct calls calls_of_edges(const struct sheet *sheet, struct call_filter filter)
{
	struct calls calls = {0};

	for (uint32_t edge = 0; edge < sheet->graph->edge_count; edge++) {
		const struct call call = call_of_edge(sheet, edge);

		if (filter.keeps(&call, filter.context))
			append(&calls, call);
	}
	return ranked(sheet, calls);
}

/* Call sites */

enum { MOST_KEY_WORDS = 2 + 2 * CG_POSITIONS };

/* Holds only what tells calls apart in this grouping. Returns the number of words. */
static size_t make_key(const struct sheet *sheet, enum call_grouping grouping,
                       const struct call *call, const struct cg_record *detail, uint64_t *key)
{
	size_t size = 0;

	key[size++] = (uint64_t)(grouping == CALLS_BY_LINE ? 0 : call->caller) << 32 | call->callee;
	if (grouping == CALLS_BY_PAIR)
		return size;
	key[size++] = cli_shown_name(sheet->cli, CLI_FILE, detail->source_file);
	for (size_t position = 0; position < CG_POSITIONS; position++) {
		if (sheet->graph->profile->positions & CG_BIT(position)) {
			key[size++] = detail->position[position];
			key[size++] = detail->target_position[position];
		}
	}
	return size;
}

/* False for a detail that is no call between two of the graph's nodes. */
static bool call_of_detail(const struct sheet *sheet, const struct cg_record *detail,
                           uint32_t index, struct call *call)
{
	const struct cg_graph *graph = sheet->graph;
	const struct cg_arc arc = {detail->function, detail->target};

	if (detail->kind != CG_CALL)
		return false;
	*call = (struct call){graph->node_of[arc.caller],
	                      graph->node_of[arc.callee],
	                      0,
	                      index,
	                      detail->count,
	                      detail->values};
	if (call->caller == CG_NONE || call->callee == CG_NONE || cg_graph_is_internal(graph, arc))
		return false;
	call->flags = cg_graph_reenters(graph, arc) ? CG_REPEATED : 0;
	call->flags |= inflation(sheet, call);
	return true;
}

/*
 * As on an edge, the cost is that of the outermost calls: those with fewest of the `inner` flags,
 * since the others happen inside them.
 */
static void merge(const struct sheet *sheet, uint32_t inner, struct call *sum, cg_cost *costs,
                  const struct call *call)
{
	const size_t events = sheet->graph->profile->event_count;
	const int order = sum->detail == call->detail ? 0 : compare_sites(sheet, call, sum);

	sum->count += call->count;
	sum->flags |= order != 0 ? CALL_MANY_SITES : 0;
	sum->detail = order < 0 ? call->detail : sum->detail;
	if ((call->flags & inner) < (sum->flags & inner)) {
		memset(costs, 0, events * sizeof *costs);
		sum->flags = (sum->flags & CALL_MANY_SITES) | call->flags;
	}
	if ((call->flags & inner) == (sum->flags & inner))
		cg_add_costs(costs, call->costs, events);
}

struct calls calls_of_details(const struct sheet *sheet, enum call_grouping grouping,
                              struct call_filter filter)
{
	const struct cg_profile *profile = sheet->graph->profile;
	const uint32_t inner = CG_REPEATED | (grouping == CALLS_BY_LINE ? CALL_INFLATED : 0);
	struct calls calls = {0};
	struct call call = {0};
	uint64_t key[MOST_KEY_WORDS];
	const size_t words = make_key(sheet, grouping, &call, &(struct cg_record){0}, key);
	struct cg_table *sums =
		cli_need(cg_table_new(words * sizeof *key, profile->event_count * sizeof(cg_cost)));

	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, i);

		if (!call_of_detail(sheet, &detail, i, &call) || !filter.keeps(&call, filter.context))
			continue;
		make_key(sheet, grouping, &call, &detail, key);

		const uint32_t row = cli_need_number(cg_table_add(sums, key));
		if (row >= calls.count)
			append(&calls, (struct call){call.caller, call.callee, call.flags, i});
		merge(sheet, inner, &calls.items[row], cg_table_value(sums, row), &call);
	}
	for (uint32_t row = 0; row < calls.count; row++) {
		struct call *sum = &calls.items[row];

		sum->costs = cg_table_value(sums, row);
		sum->flags |= cg_graph_cap(sheet->graph, cg_table_value(sums, row));
		sum->flags |= grouping == CALLS_BY_LINE ? 0 : inflation(sheet, sum);
	}
	return ranked(sheet, calls);
}

struct neighbours neighbours_of(const struct sheet *sheet, const struct calls *calls,
                                enum direction direction)
{
	const uint32_t nodes = sheet->graph->node_count;
	struct neighbours neighbours = {calls, direction, cli_allocate(nodes, sizeof(uint32_t)),
	                                cli_allocate(calls->count, sizeof(uint32_t))};

	for (uint32_t node = 0; node < nodes; node++)
		neighbours.first[node] = CG_NONE;
	for (uint32_t i = calls->count; i-- > 0;) {
		const uint32_t node = call_end(&calls->items[i], direction == CALLERS ? CALLEES : CALLERS);

		neighbours.next[i] = neighbours.first[node];
		neighbours.first[node] = i;
	}
	return neighbours;
}
