/* Names frames, and builds the stacks of a forest. */
#include "stacks.h"

#include <stdlib.h>

#include "cli/words.h"

/* Real names hold apostrophes too, so other producers' names lose only what must be a mark. */
static bool may_have_marks(const struct stacks *stacks, uint32_t node, struct cg_text name)
{
	const struct cg_graph *graph = stacks->graph;
	const size_t mark = cg_symbol(name).size;

	if (graph->profile->presence[graph->nodes[node].function] & CG_IS_STACK_NODE)
		return false;
	if (stacks->from_callgrind || cg_is_reentry(name))
		return true;
	if (mark == name.size || graph->first_in[node] == graph->first_in[node + 1])
		return false;

	const uint32_t caller = graph->edges[graph->incoming[graph->first_in[node]]].caller;
	const struct cg_text caller_name =
		cg_function_name(graph->profile->names, graph->nodes[caller].function);
	return cg_text_compare(cg_symbol(text_after(name, mark + 1)), cg_symbol(caller_name)) == 0;
}

static cg_name add_label(const struct stacks *stacks, const char *label)
{
	return cli_need_number(cg_name_add(stacks->request->cli->names, cg_text_of(label)));
}

static cg_name make_label(const struct stacks *stacks, uint32_t node)
{
	const struct request *request = stacks->request;
	const struct cg_text name =
		cg_function_name(request->cli->names, request->view[stacks->graph->nodes[node].function]);
	char *text = label_of(may_have_marks(stacks, node, name) ? cg_symbol(name) : name);

	/* The folded format has no way to escape its separator. */
	for (char *at = text; stacks->for_folding && (at = strchr(at, ';'));)
		*at = ':';

	const cg_name label = add_label(stacks, text);
	free(text);
	return label;
}

static uint32_t add_frame(struct stacks *stacks, struct frame_key key, uint32_t node)
{
	const uint32_t frame = cli_need_number(cg_table_add(stacks->frames, &key));

	frame_at(stacks, frame)->node = node;
	return frame;
}

uint32_t named_frame(struct stacks *stacks, uint32_t parent, const char *label)
{
	return add_frame(stacks, (struct frame_key){parent, add_label(stacks, label)}, CG_NONE);
}

uint32_t node_frame(struct stacks *stacks, uint32_t parent, uint32_t node)
{
	if (!stacks->labels[node])
		stacks->labels[node] = make_label(stacks, node);
	return add_frame(stacks, (struct frame_key){parent, stacks->labels[node]}, node);
}

/* A callee that costs more than the calls to it also ran with no caller, so it has two stacks. */
static bool has_exact_stacks(const struct cg_graph *graph)
{
	for (uint32_t i = 0; graph->forest && !graph->profile->stacks && i < graph->edge_count; i++) {
		const uint32_t callee = graph->edges[i].callee;

		if (!(graph->nodes[callee].flags & CG_WRAPPED) &&
		    edge_cost(graph, i) < node_cost(graph, callee))
			return false;
	}
	return graph->forest;
}

static void walk_forest(struct stacks *stacks)
{
	const struct cg_graph *graph = stacks->graph;
	struct visit {
		uint32_t node, parent;
	} *pending = cli_allocate(graph->node_count, sizeof *pending);
	size_t count = 0;

	for (uint32_t node = 0; node < graph->node_count; node++)
		if (graph->first_in[node] == graph->first_in[node + 1])
			pending[count++] = (struct visit){node, ALL_FRAMES};
	while (count > 0) {
		const struct visit visit = pending[--count];
		uint32_t frame = visit.parent;

		if (frame != ALL_FRAMES || !stacks->roots || stacks->roots[visit.node]) {
			frame = node_frame(stacks, frame, visit.node);
			frame_at(stacks, frame)->self += stacks->self[visit.node];
		}
		for (uint32_t i = graph->first_out[visit.node]; i < graph->first_out[visit.node + 1]; i++)
			pending[count++] = (struct visit){graph->edges[i].callee, frame};
	}
	free(pending);
}

static void take_self_costs(struct stacks *stacks)
{
	const struct cg_graph *graph = stacks->graph;
	struct cli *cli = stacks->request->cli;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const cg_function shown = stacks->request->view[graph->nodes[node].function];

		if (!stacks->filtered || cli_keeps(cli, cg_function_identity(cli->names, shown)))
			stacks->self[node] = graph->self[node * graph->profile->event_count];
		if (stacks->self[node] < 0 && !(stacks->for_folding && stacks->exact))
			cli_fail_at(CG_ERROR_UNSUPPORTED, NULL, 0,
			            "negative costs cannot be %s; --dot and --json show them",
			            stacks->for_folding ? "split into stacks" : "drawn as flames");
	}
	cli_check_patterns(cli);
}

static void sum_frames(const struct stacks *stacks)
{
	for (uint32_t number = cg_table_count(stacks->frames); number-- > 0;) {
		struct frame *frame = frame_at(stacks, number);

		frame->total += frame->self;
		if (number != ALL_FRAMES)
			frame_at(stacks, key_at(stacks, number)->parent)->total += frame->total;
	}
}

struct stacks build_stacks(const struct request *request, bool for_folding)
{
	const struct cg_graph *graph = cli_need(cg_graph_new(request->profile, NULL));
	struct stacks stacks = {
		.request = request,
		.graph = graph,
		.exact = has_exact_stacks(graph),
		.for_folding = for_folding,
		.filtered = cli_has_selects(request->cli) || cli_has_excludes(request->cli),
		.self = cli_allocate(graph->node_count, sizeof *stacks.self),
		.labels = cli_allocate(graph->node_count, sizeof *stacks.labels),
		.from_callgrind = cg_text_starts(header_of(request->profile, "creator"), "callgrind"),
		.frames = cli_need(cg_table_new(sizeof(struct frame_key), sizeof(struct frame))),
	};

	if (request->roots.count)
		stacks.roots = match_nodes(request, graph, request->view, CALLEES);
	take_self_costs(&stacks);
	named_frame(&stacks, CG_NONE, "all");
	if (stacks.exact)
		walk_forest(&stacks);
	else
		estimate_stacks(&stacks);
	sum_frames(&stacks);
	return stacks;
}
