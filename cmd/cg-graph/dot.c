/* The call graph in Graphviz's language. */
#include <inttypes.h>
#include <stdlib.h>

#include "graph.h"

enum { NAME_WIDTH = 40, PLACE_WIDTH = 30, TOOLTIP_WIDTH = 1000 };

/* A label is a table, as plain lines of two sizes overlap. */
#define FIRST_ROW "<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td>"
#define NEXT_ROW "</td></tr><tr><td>"
#define LAST_ROW "</td></tr></table>"

struct heat {
	uint32_t from; /* in thousandths of the total */
	const char *fill, *line, *ink, *pen;
};

static const struct heat heats[] = {
	{500, "#c62f25", "#9c1f17", "#ffffff", "4.5"}, {250, "#f58549", "#cf5518", "#1d1d1f", "3.5"},
	{100, "#fdb768", "#d98324", "#1d1d1f", "2.6"}, {50, "#fedd94", "#c4992f", "#1d1d1f", "1.9"},
	{20, "#fff3c9", "#ab9a5c", "#1d1d1f", "1.4"},  {0, "#eef2f7", "#8492a6", "#1d1d1f", "1"},
};

static const struct heat *heat_of(const struct sheet *sheet, cg_cost cost)
{
	const cg_cost total = cg_magnitude(sheet->graph->profile->total[0]);
	const cg_cost share = total ? cg_scale(cg_magnitude(cost), 1000, total) : 0;
	const struct heat *heat = heats;

	while (share < heat->from)
		heat++;
	return heat;
}

static void put_share(const struct sheet *sheet, cg_cost cost)
{
	char text[FIGURE_SIZE];

	out_string(sheet->out, format_share(text, cost, sheet->graph->profile->total[0]));
}

static void put_count(struct out *out, const char *before, cg_cost count)
{
	if (count == 0)
		return;
	out_string(out, before);
	out_grouped(out, count);
	out_string(out, "&#215;");
}

static void put_name(struct out *out, struct cg_text name, size_t width)
{
	char *label = label_of(name);

	shorten_name(label, width);
	out_dot(out, label);
	free(label);
}

/* The source file tells same-named functions apart. Without one, the object must do. */
static void put_place(const struct sheet *sheet, struct cg_identity identity)
{
	struct cg_text place = cg_name_text(sheet->cli->names, identity.file);

	if (place.size == 0 || cg_text_is(place, "???"))
		place = cg_name_text(sheet->cli->names, identity.object);
	if (place.size == 0 || cg_text_is(place, "???"))
		return;
	out_string(sheet->out, NEXT_ROW "<font point-size=\"9\">");
	put_name(sheet->out, base_name(place), PLACE_WIDTH);
	out_string(sheet->out, "</font>");
}

static void put_node_note(const struct sheet *sheet, const struct cg_node *node)
{
	const struct cg_graph *graph = sheet->graph;
	char note[NOTE_SIZE];

	if (!*format_note(note, node->flags, node->cycle))
		return;
	out_format(sheet->out, NEXT_ROW "<i>%s", note);
	if (node->flags & CG_IN_CYCLE) {
		out_string(sheet->out, " (");
		put_share(sheet, graph->cycle_inclusive[node->cycle * graph->profile->event_count]);
		out_string(sheet->out, " in all)");
	}
	out_string(sheet->out, "</i>");
}

static void put_node(const struct selection *selection, uint32_t node)
{
	const struct sheet *sheet = &selection->sheet;
	const struct cg_identity identity = identity_of(sheet, node);
	const struct cg_text name = cg_name_text(sheet->cli->names, identity.name);
	const struct heat *heat = heat_of(sheet, *inclusive_of(sheet, node));
	struct out *out = sheet->out;

	out_format(out, "\tn%" PRIu32 " [label=<" FIRST_ROW "<b>", selection->place[node] - 1);
	put_name(out, name, NAME_WIDTH);
	out_string(out, "</b>");
	put_place(sheet, identity);
	out_string(out, NEXT_ROW);
	put_share(sheet, *inclusive_of(sheet, node));
	out_string(out, " (self ");
	put_share(sheet, *self_of(sheet, node));
	out_char(out, ')');
	put_count(out, NEXT_ROW, sheet->graph->nodes[node].calls);
	put_node_note(sheet, &sheet->graph->nodes[node]);
	out_string(out, LAST_ROW ">, tooltip=\"");
	put_name(out, name, TOOLTIP_WIDTH);
	out_format(out, "\", fillcolor=\"%s\", color=\"%s\", fontcolor=\"%s\"];\n", heat->fill,
	           heat->line, heat->ink);
}

static void put_edge(const struct selection *selection, const struct call *call)
{
	const struct sheet *sheet = &selection->sheet;
	const bool inflated = call->flags & CALL_INFLATED;
	const struct heat *heat = heat_of(sheet, inflated ? 0 : *call->costs);
	struct out *out = sheet->out;
	char note[NOTE_SIZE];

	out_format(out, "\tn%" PRIu32 " -> n%" PRIu32 " [label=\"  ",
	           selection->place[call->caller] - 1, selection->place[call->callee] - 1);
	if (!inflated)
		put_share(sheet, *call->costs);
	put_count(out, inflated ? "" : "\\n  ", call->count);
	if (!inflated && *format_note(note, call->flags & (CG_WRAPPED | CG_CAPPED), CG_NONE))
		out_format(out, "\\n %s", note);
	out_format(out, "\", color=\"%s\", penwidth=%s, weight=%" PRIu32 "%s];\n", heat->line,
	           heat->pen, 1 + heat->from / 50, call->flags & CG_REPEATED ? ", style=dashed" : "");
}

static void put_heading(const struct request *request, const struct selection *selection)
{
	struct out *out = selection->sheet.out;

	out_string(out, "digraph profile {\n\tgraph [label=<<font point-size=\"16\"><b>");
	out_dot(out, title_of(request));
	out_string(out, "</b></font><br/>");
	out_grouped(out, request->profile->total[0]);
	out_char(out, ' ');
	out_dot(out, event_of(request));
	out_string(out, "; ");
	out_grouped(out, selection->node_count);
	out_string(out, " of ");
	out_grouped(out, selection->sheet.graph->node_count);
	out_string(out, " functions<br/> >,\n"
	                "\t\tlabelloc=t, fontname=Helvetica, fontsize=11, tooltip=\" \",\n"
	                "\t\tnodesep=0.2, ranksep=0.25, pad=0.2];\n"
	                "\tnode [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11, "
	                "margin=\"0.1,0.04\"];\n"
	                "\tedge [fontname=Helvetica, fontsize=10, fontcolor=\"#444444\", "
	                "arrowsize=0.7];\n");
}

void print_dot(const struct request *request, struct out *out)
{
	const struct selection selection = select_graph(request, out);

	if (out->terminal)
		cli_note("this is text for Graphviz; for a picture, add: | dot -Tsvg >calls.svg");
	put_heading(request, &selection);
	for (uint32_t i = 0; i < selection.node_count; i++)
		put_node(&selection, selection.nodes[i].item);
	for (uint32_t i = 0; i < selection.calls.count; i++)
		put_edge(&selection, &selection.calls.items[i]);
	out_string(out, "}\n");
}
