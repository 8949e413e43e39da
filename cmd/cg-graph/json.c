/* The call graph as JSON. */
#include "graph.h"

static void put_node(struct json *json, const struct sheet *sheet, uint32_t node, uint32_t id)
{
	json_open_row(json);
	json_number(json, "id", id);
	json_identity(json, sheet->graph->nodes[node].function);
	json_sheet_costs(json, sheet, "self", self_of(sheet, node));
	json_node_figures(json, sheet, node);
	json_close(json, '}');
}

static void put_edge(struct json *json, const struct selection *selection, const struct call *call)
{
	json_open_row(json);
	json_number(json, "caller", selection->place[call->caller] - 1);
	json_number(json, "callee", selection->place[call->callee] - 1);
	json_call_figures(json, &selection->sheet, call);
	json_close(json, '}');
}

void print_json(const struct request *request, struct out *out)
{
	const struct selection selection = select_graph(request, out);
	const struct cg_profile *profile = request->profile;
	struct json json = json_begin(out, profile->names, "cg-graph");

	json_names(&json, "events", profile->events, profile->event_count);
	json_sheet_costs(&json, &selection.sheet, "total", profile->total);
	json_open(&json, "nodes", '[');
	for (uint32_t i = 0; i < selection.node_count; i++)
		put_node(&json, &selection.sheet, selection.nodes[i].item, i);
	json_close(&json, ']');
	json_open(&json, "edges", '[');
	for (uint32_t i = 0; i < selection.calls.count; i++)
		put_edge(&json, &selection, &selection.calls.items[i]);
	json_close(&json, ']');
	json_all_cycles(&json, &selection.sheet);
	json_end(&json);
}
