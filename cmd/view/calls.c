/* Sums and ranks calls: the edges of a graph, or the call sites of its profile. */
#include "view/calls.h"

#include <stdlib.h>
#include <string.h>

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

static struct call call_of_edge(const struct sheet *sheet, uint32_t edge)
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

uint32_t call_flags(const struct sheet *sheet, const struct call *call, uint32_t node)
{
	return call->flags | (sheet->graph->nodes[node].flags & CG_IN_CYCLE);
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

static struct calls ranked(struct pool *pool, const struct sheet *sheet, struct calls calls)
{
	const cg_cost last = -((cg_cost)1 << 126);
	struct cli_ranked *order = cli_allocate(calls.count, sizeof *order);
	struct call *items = pool_allocate(pool, calls.count, sizeof *items);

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

struct calls calls_of_edges(struct pool *pool, const struct sheet *sheet, struct call_filter filter)
{
	struct calls calls = {0};

	for (uint32_t edge = 0; edge < sheet->graph->edge_count; edge++) {
		const struct call call = call_of_edge(sheet, edge);

		if (filter.keeps(&call, filter.context))
			append(&calls, call);
	}
	return ranked(pool, sheet, calls);
}

/* Call sites */

enum { MOST_KEY_WORDS = 2 + 2 * CG_POSITIONS };

/* Holds only what tells calls apart in this grouping. Returns the number of words. */
static size_t make_key(const struct sheet *sheet, enum call_grouping grouping,
                       const struct call *call, const struct cg_record *detail, uint64_t *key)
{
	size_t size = 0;

	key[size++] = (uint64_t)call->caller << 32 | call->callee;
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
static bool edge_of_detail(const struct sheet *sheet, const struct cg_record *detail,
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

/* Whether one end is the other's cold part, or both are that of one function. */
static bool is_jump(const struct sheet *sheet, const struct call *call)
{
	struct cg_names *names = sheet->cli->names;
	const cg_name from = identity_of(sheet, call->caller).name;
	const cg_name to = identity_of(sheet, call->callee).name;

	return (cg_is_cold(cg_name_text(names, from)) || cg_is_cold(cg_name_text(names, to))) &&
	       cli_need_number(cg_fold_name(names, from)) == cli_need_number(cg_fold_name(names, to));
}

bool call_of_detail(const struct sheet *sheet, const struct cg_record *detail, uint32_t index,
                    struct call *call)
{
	return edge_of_detail(sheet, detail, index, call) && !is_jump(sheet, call);
}

void call_merge(const struct sheet *sheet, uint32_t inner, struct call *sum, cg_cost *costs,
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

static struct calls sum_details(struct pool *pool, const struct sheet *sheet,
                                enum call_grouping grouping, struct call_filter filter)
{
	const struct cg_profile *profile = sheet->graph->profile;
	struct calls calls = {0};
	struct call call = {0};
	uint64_t key[MOST_KEY_WORDS];
	const size_t words = make_key(sheet, grouping, &call, &(struct cg_record){0}, key);
	struct cg_table *sums =
		pool_table(pool, words * sizeof *key, profile->event_count * sizeof(cg_cost));

	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, i);

		if (!edge_of_detail(sheet, &detail, i, &call) || !filter.keeps(&call, filter.context))
			continue;
		make_key(sheet, grouping, &call, &detail, key);

		const uint32_t row = cli_need_number(cg_table_add(sums, key));
		if (row >= calls.count)
			append(&calls, (struct call){call.caller, call.callee, call.flags, i});
		call_merge(sheet, CG_REPEATED, &calls.items[row], cg_table_value(sums, row), &call);
	}
	for (uint32_t row = 0; row < calls.count; row++) {
		struct call *sum = &calls.items[row];

		sum->costs = cg_table_value(sums, row);
		sum->flags |= cg_graph_cap(sheet->graph, cg_table_value(sums, row));
		sum->flags |= inflation(sheet, sum);
	}
	return ranked(pool, sheet, calls);
}

struct calls calls_list(struct pool *pool, const struct sheet *sheet, enum call_grouping grouping,
                        struct call_filter filter)
{
	return sheet->graph->profile->detail_count == 0 ? calls_of_edges(pool, sheet, filter)
	                                                : sum_details(pool, sheet, grouping, filter);
}

/* Around functions */

struct neighbours neighbours_new(struct pool *pool, const struct sheet *sheet,
                                 const struct calls *calls, enum direction direction)
{
	const uint32_t nodes = sheet->graph->node_count;
	struct neighbours neighbours = {calls, direction, pool_allocate(pool, nodes, sizeof(uint32_t)),
	                                pool_allocate(pool, calls->count, sizeof(uint32_t))};

	for (uint32_t node = 0; node < nodes; node++)
		neighbours.first[node] = CG_NONE;
	for (uint32_t i = calls->count; i-- > 0;) {
		const uint32_t node = call_end(&calls->items[i], direction == CALLERS ? CALLEES : CALLERS);

		neighbours.next[i] = neighbours.first[node];
		neighbours.first[node] = i;
	}
	return neighbours;
}

static cg_cost telling_cost(const struct call *call, size_t event)
{
	return call && !(call->flags & CALL_INFLATED) ? call->costs[event] : 0;
}

/* AFTER's cost less BEFORE's. A missing or inflated call counts as 0. */
static cg_cost call_change(const struct paired_call *call, size_t event)
{
	return telling_cost(call->sides[AFTER], event) - telling_cost(call->sides[BEFORE], event);
}

static int compare_changes(const void *a, const void *b, void *context)
{
	const struct sheet *sheet = context;
	const struct paired_call *x = a, *y = b;
	const cg_cost first = cg_magnitude(call_change(x, sheet->key));
	const cg_cost second = cg_magnitude(call_change(y, sheet->key));

	if (first != second)
		return first > second ? -1 : 1;
	return cg_function_compare(sheet->cli->names, x->function, y->function);
}

struct paired_calls calls_around(struct pool *pool, const struct sheet *const sheets[SIDES],
                                 const struct neighbours *const neighbours[SIDES],
                                 cg_function function)
{
	struct cg_table *rows = pool_table(pool, sizeof function, sizeof(struct paired_call));
	struct sheet sheet = *sheets[AFTER];

	for (size_t side = sheets[BEFORE] ? BEFORE : AFTER; side < SIDES; side++) {
		const struct cg_graph *graph = sheets[side]->graph;
		const struct neighbours *own = neighbours[side];
		const uint32_t node = cg_graph_find(graph, function);

		for (uint32_t at = node == CG_NONE ? CG_NONE : own->first[node]; at != CG_NONE;
		     at = own->next[at]) {
			const struct call *call = &own->calls->items[at];
			const cg_function other = graph->nodes[call_end(call, own->direction)].function;
			struct paired_call *row =
				cg_table_value(rows, cli_need_number(cg_table_add(rows, &other)));

			row->function = other;
			row->sides[side] = call;
		}
	}

	const struct paired_calls paired = {cg_table_value(rows, 0), cg_table_count(rows)};
	if (sheets[BEFORE] && paired.count > 1)
		qsort_r(paired.items, paired.count, sizeof *paired.items, compare_changes, &sheet);
	return paired;
}
