/* The call graph as JSON. Under --before, each row holds BEFORE's figures in "before". */
#include "graph.h"

static void put_node_figures(struct json *json, const struct sheet *sheet, uint32_t node)
{
	if (node == CG_NONE) {
		json_bool(json, "gone", true);
		return;
	}
	json_sheet_costs(json, sheet, "self", self_of(sheet, node));
	json_node_figures(json, sheet, node);
}

/* Writes null, and returns false, for what BEFORE lacks. */
static bool open_before(struct json *json, const struct request *request, bool present)
{
	if (present)
		json_open(json, "before", '{');
	else if (compares(request))
		json_null(json, "before");
	return present;
}

static void put_node(struct json *json, const struct request *request, const struct box *box,
                     uint32_t id)
{
	json_open_row(json);
	json_number(json, "id", id);
	json_identity(json, box->function);
	put_node_figures(json, &request->sheets[AFTER], box->nodes[AFTER]);
	if (open_before(json, request, box->nodes[BEFORE] != CG_NONE)) {
		put_node_figures(json, &request->sheets[BEFORE], box->nodes[BEFORE]);
		json_close(json, '}');
	}
	if (is_edited(request, box->function))
		json_bool(json, "edited", true);
	json_close(json, '}');
}

static void put_edge(struct json *json, const struct request *request, const struct arrow *arrow)
{
	json_open_row(json);
	json_number(json, "caller", arrow->caller);
	json_number(json, "callee", arrow->callee);
	if (arrow->call.sides[AFTER])
		json_call_figures(json, &request->sheets[AFTER], arrow->call.sides[AFTER]);
	else
		json_bool(json, "gone", true);
	if (open_before(json, request, arrow->call.sides[BEFORE])) {
		json_call_figures(json, &request->sheets[BEFORE], arrow->call.sides[BEFORE]);
		json_close(json, '}');
	}
	json_close(json, '}');
}

static void put_whole(struct json *json, const struct sheet *sheet)
{
	json_sheet_costs(json, sheet, "total", sheet->graph->profile->total);
}

void print_json(const struct request *request)
{
	const struct selection selection = select_graph(request);
	const struct sheet *before = &request->sheets[BEFORE], *after = &request->sheets[AFTER];
	struct json json = json_begin(request->out, request->cli->names, "cg-graph");

	json_names(&json, "events", after->graph->profile->events, after->events);
	put_whole(&json, after);
	json_open(&json, "nodes", '[');
	for (uint32_t i = 0; i < selection.box_count; i++)
		put_node(&json, request, &selection.boxes[i], i);
	json_close(&json, ']');
	json_open(&json, "edges", '[');
	for (uint32_t i = 0; i < selection.arrow_count; i++)
		put_edge(&json, request, &selection.arrows[i]);
	json_close(&json, ']');
	json_all_cycles(&json, after);
	if (open_before(&json, request, compares(request))) {
		put_whole(&json, before);
		json_all_cycles(&json, before);
		json_close(&json, '}');
	}
	json_end(&json);
}
