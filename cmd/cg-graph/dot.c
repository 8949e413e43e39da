/* The call graph in Graphviz's language. */
#include <inttypes.h>
#include <stdlib.h>

#include "graph.h"

enum { NAME_WIDTH = 40, PLACE_WIDTH = 30, TOOLTIP_WIDTH = 1000 };

/* A label is a table, as plain lines of two sizes overlap. */
#define FIRST_ROW "<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td>"
#define NEXT_ROW "</td></tr><tr><td>"
#define LAST_ROW "</td></tr></table>"

struct drawing {
	const struct request *request;
	struct out *out;
	struct selection selection;
	cg_cost largest_change; /* of any box: it gets the strongest colour */
};

/* What a box or an arrow shows of each side. */
struct figures {
	cg_cost costs[SIDES], calls[SIDES];
};

static struct figures figures_of(const struct drawing *drawing, const struct box *box)
{
	struct figures figures = {0};

	for (size_t side = 0; side < SIDES; side++) {
		const struct sheet *sheet = &drawing->request->sheets[side];

		if (box->nodes[side] != CG_NONE) {
			figures.costs[side] = *inclusive_of(sheet, box->nodes[side]);
			figures.calls[side] = sheet->graph->nodes[box->nodes[side]].calls;
		}
	}
	return figures;
}

static const struct shade *shade_of(const struct drawing *drawing, const cg_cost costs[SIDES])
{
	const struct request *request = drawing->request;

	return compares(request)
	           ? shade_of_change(costs[AFTER] - costs[BEFORE], drawing->largest_change)
	           : shade_of_cost(costs[AFTER], request->sheets[AFTER].graph->share_bases[0]);
}

static void put_share(const struct sheet *sheet, cg_cost cost)
{
	char text[FIGURE_SIZE];

	out_string(sheet->out, format_share(text, cost, sheet->graph->share_bases[0]));
}

/* A share of the total; or under --before, the change. */
static void put_figure(const struct drawing *drawing, const cg_cost costs[SIDES])
{
	if (compares(drawing->request))
		out_grouped(drawing->out, costs[AFTER] - costs[BEFORE], true);
	else
		put_share(&drawing->request->sheets[AFTER], costs[AFTER]);
}

static void put_calls(const struct drawing *drawing, const char *lead, const cg_cost calls[SIDES])
{
	if (calls[BEFORE] == 0 && calls[AFTER] == 0)
		return;
	out_string(drawing->out, lead);
	if (compares(drawing->request) && calls[BEFORE] != calls[AFTER]) {
		out_grouped(drawing->out, calls[BEFORE], false);
		out_string(drawing->out, " &#8594; ");
	}
	out_grouped(drawing->out, calls[AFTER], false);
	out_string(drawing->out, "&#215;");
}

/* Boxes */

/* The source file tells same-named functions apart. Without one, the object must do. */
static void put_place(const struct drawing *drawing, cg_function function)
{
	const struct cg_text place = sheet_place(drawing->request->cli->names, function);

	if (place.size == 0 || cg_text_is(place, "???"))
		return;
	out_string(drawing->out, NEXT_ROW "<font point-size=\"9\">");
	out_dot(drawing->out, fit_name(drawing->request->pool, place, PLACE_WIDTH));
	out_string(drawing->out,
	           is_edited(drawing->request, function) ? ", <b>edited</b></font>" : "</font>");
}

static void put_box_costs(const struct drawing *drawing, const struct box *box,
                          const cg_cost costs[SIDES])
{
	cg_cost self[SIDES] = {0};

	for (size_t side = 0; side < SIDES; side++)
		if (box->nodes[side] != CG_NONE)
			self[side] = *self_of(&drawing->request->sheets[side], box->nodes[side]);
	out_string(drawing->out, NEXT_ROW);
	if (compares(drawing->request) && costs[BEFORE] == costs[AFTER] &&
	    self[BEFORE] == self[AFTER]) {
		out_string(drawing->out, "no change");
		return;
	}
	put_figure(drawing, costs);
	if (compares(drawing->request) && costs[BEFORE] != costs[AFTER])
		out_format(drawing->out, ", %s", change_of(drawing->request, costs));
	out_string(drawing->out, " (self ");
	put_figure(drawing, self);
	out_char(drawing->out, ')');
}

/* AFTER's note, or else BEFORE's. */
static void put_box_note(const struct drawing *drawing, const struct box *box)
{
	char note[NOTE_SIZE];

	for (size_t side = SIDES; side-- > 0;) {
		const struct sheet *sheet = &drawing->request->sheets[side];
		const struct cg_node *node =
			box->nodes[side] == CG_NONE ? NULL : &sheet->graph->nodes[box->nodes[side]];

		if (!node || !*format_note(note, node->flags, node->cycle))
			continue;
		out_format(sheet->out, NEXT_ROW "<i>%s%s", side == BEFORE ? "before: " : "", note);
		if (node->flags & CG_IN_CYCLE) {
			out_string(sheet->out, " (");
			put_share(sheet, sheet->graph->cycle_inclusive[node->cycle * sheet->events]);
			out_string(sheet->out, " in all)");
		}
		out_string(sheet->out, "</i>");
		return;
	}
}

static void put_box(const struct drawing *drawing, uint32_t number, const char *label)
{
	const struct request *request = drawing->request;
	const struct box *box = &drawing->selection.boxes[number];
	const struct figures figures = figures_of(drawing, box);
	const struct shade *shade = shade_of(drawing, figures.costs);
	char *name = label_of(cg_function_name(request->cli->names, box->function));
	struct out *out = drawing->out;

	out_format(out, "\tn%" PRIu32 " [label=<" FIRST_ROW "<b>", number);
	out_dot(out, label);
	out_string(out, "</b>");
	put_place(drawing, box->function);
	put_box_costs(drawing, box, figures.costs);
	put_calls(drawing, NEXT_ROW, figures.calls);
	put_box_note(drawing, box);
	out_string(out, LAST_ROW ">, tooltip=\"");
	shorten_name(name, TOOLTIP_WIDTH);
	out_dot_tooltip(out, name);
	out_format(out, "\", fillcolor=\"%s\", color=\"%s\", fontcolor=\"%s\"%s%s];\n", shade->fill,
	           shade->line, shade->ink,
	           box->nodes[AFTER] == CG_NONE ? ", style=\"filled,rounded,dashed\"" : "",
	           is_edited(request, box->function) ? ", peripheries=2" : "");
	free(name);
}

static void put_boxes(const struct drawing *drawing)
{
	const struct request *request = drawing->request;
	const struct selection *selection = &drawing->selection;
	char **labels = pool_allocate(request->pool, selection->box_count, sizeof *labels);

	for (uint32_t i = 0; i < selection->box_count; i++)
		labels[i] = label_of(cg_function_name(request->cli->names, selection->boxes[i].function));
	shorten_names(labels, selection->box_count, NAME_WIDTH);
	for (uint32_t i = 0; i < selection->box_count; i++) {
		put_box(drawing, i, labels[i]);
		free(labels[i]);
	}
}

/* Arrows */

static void put_arrow(const struct drawing *drawing, const struct arrow *arrow)
{
	struct figures figures = {0};
	struct out *out = drawing->out;
	uint32_t flags = 0;
	char note[NOTE_SIZE];

	for (size_t side = 0; side < SIDES; side++) {
		const struct call *call = arrow->call.sides[side];

		figures.costs[side] = call ? *call->costs : 0;
		figures.calls[side] = call ? call->count : 0;
		flags |= call ? call->flags : 0;
	}

	const bool inflated = flags & CALL_INFLATED;
	const struct shade *shade = shade_of(drawing, inflated ? (cg_cost[SIDES]){0} : figures.costs);
	out_format(out, "\tn%" PRIu32 " -> n%" PRIu32 " [label=\"  ", arrow->caller, arrow->callee);
	if (!inflated)
		put_figure(drawing, figures.costs);
	put_calls(drawing, inflated ? "" : "\\n  ", figures.calls);
	if (!inflated && *format_note(note, flags & (CG_WRAPPED | CG_CAPPED), CG_NONE))
		out_format(out, "\\n %s", note);
	out_format(out, "%s\", color=\"%s\", penwidth=%s, weight=%" PRIu32 "%s];\n",
	           arrow->call.sides[AFTER] ? "" : "\\n  gone", shade->line, shade->pen,
	           1 + shade->from / 50, flags & CG_REPEATED ? ", style=dashed" : "");
}

static void put_heading(const struct drawing *drawing)
{
	const struct request *request = drawing->request;
	struct out *out = drawing->out;
	cg_cost totals[SIDES] = {0};

	for (size_t side = request->first_side; side < SIDES; side++)
		totals[side] = request->sheets[side].graph->profile->total[0];
	out_string(out, "digraph profile {\n\tgraph [label=<<font point-size=\"16\"><b>");
	out_dot(out, title_of(request));
	out_string(out, "</b></font><br/>");
	out_costs(request, totals, out_dot);
	out_string(out, "; ");
	if (compares(request)) {
		out_string(out, "red is more and blue is less");
	} else {
		out_grouped(out, drawing->selection.box_count, false);
		out_string(out, " of ");
		out_grouped(out, request->sheets[AFTER].graph->node_count, false);
		out_string(out, " functions");
	}
	out_string(out, "<br/> >,\n"
	                "\t\tlabelloc=t, fontname=Helvetica, fontsize=11, tooltip=\" \",\n"
	                "\t\tnodesep=0.2, ranksep=0.25, pad=0.2];\n"
	                "\tnode [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11, "
	                "margin=\"0.1,0.04\"];\n"
	                "\tedge [fontname=Helvetica, fontsize=10, fontcolor=\"#444444\", "
	                "arrowsize=0.7];\n");
}

void print_dot(const struct request *request)
{
	struct drawing drawing = {request, request->out, select_graph(request)};

	for (uint32_t i = 0; i < drawing.selection.box_count; i++) {
		const struct figures figures = figures_of(&drawing, &drawing.selection.boxes[i]);

		drawing.largest_change = larger(drawing.largest_change,
		                                cg_magnitude(figures.costs[AFTER] - figures.costs[BEFORE]));
	}
	if (request->out->terminal)
		cli_note("this is text for Graphviz; for a picture, add: | dot -Tsvg >calls.svg");
	put_heading(&drawing);
	put_boxes(&drawing);
	for (uint32_t i = 0; i < drawing.selection.arrow_count; i++)
		put_arrow(&drawing, &drawing.selection.arrows[i]);
	out_string(request->out, "}\n");
}
