/* A flame graph as SVG, with the roots at the top. It is complete without its script. */
#include <stdlib.h>

#include "graph.h"

/* In pixels. flame.js lays frames out by the same measures. */
enum { WIDTH = 1200, MARGIN = 10, TOP = 72, ROW = 18, PADDING = 3, LETTER = 7 };
enum { FEWEST_LETTERS = 3, SHADES = 6 };

/* In cost, from the left. */
struct span {
	cg_cost start, size;
	cg_cost filled; /* by the children that are placed */
};

struct flame {
	const struct request *request;
	struct out *out;
	struct frames frames;
	struct span *spans;       /* by frame */
	struct cli_ranked *order; /* the frames that are drawn, by parent and then by name */
	uint32_t count, depth;
};

static const char script[] = {
#include "cg-graph/flame.js.inc"
};

static const char style[] =
	"<style>\n"
	"text{font:11.5px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:#1d1d1f}\n"
	"#title{font:bold 17px Helvetica,Arial,sans-serif}\n"
	".note{font:12px Helvetica,Arial,sans-serif;fill:#5b6270}\n"
	"#frames g{cursor:pointer}#frames text{pointer-events:none}\n"
	"#frames .gone rect{stroke:#1b57a6;stroke-dasharray:3 2}#frames .edited "
	"text{font-weight:bold}\n"
	"#frames .edited rect{stroke:#1d1d1f;stroke-width:1.5}\n"
	"#frames g:hover rect{stroke:#1d1d1f}\n"
	"#frames .above{opacity:.55}#frames .hidden{display:none}#frames .match rect{fill:#d98cf5}\n"
	"</style>\n";

static int by_number(uint32_t a, uint32_t b, void *context)
{
	(void)context;
	return (a > b) - (a < b);
}

static struct cg_text name_of(const struct flame *flame, const struct frame *frame)
{
	return cg_name_text(flame->request->cli->names, frame->label);
}

/* What a frame spends apart from its children is as wide as on its costlier side. */
static void measure_frames(const struct flame *flame)
{
	for (uint32_t number = flame->frames.count; number-- > 0;) {
		const struct frame *frame = &flame->frames.items[number];
		cg_cost rest[SIDES] = {frame->total[BEFORE], frame->total[AFTER]};

		for (uint32_t i = frame->first_child; i < frame->first_child + frame->child_count; i++) {
			flame->spans[number].size += flame->spans[i].size;
			for (size_t side = 0; side < SIDES; side++)
				rest[side] -= flame->frames.items[i].total[side];
		}
		flame->spans[number].size += larger(rest[BEFORE], rest[AFTER]);
	}
}

static void place_frames(struct flame *flame)
{
	const struct frame *frames = flame->frames.items;
	const cg_cost whole = larger(frames->total[BEFORE], frames->total[AFTER]);

	for (uint32_t number = 1; number < flame->frames.count; number++) {
		const struct frame *frame = &frames[number];

		if (cli_compare_share(flame->spans[number].size, flame->request->min_share, whole) < 0)
			continue;
		flame->depth = frame->depth > flame->depth ? frame->depth : flame->depth;
		flame->order[flame->count++] =
			(struct cli_ranked){-(cg_cost)frame->parent, number, frame->label};
	}
	cli_rank(flame->order, flame->count, flame->request->cli->names, by_number, NULL);
	for (uint32_t i = 0; i < flame->count; i++) {
		struct span *span = &flame->spans[flame->order[i].item];
		struct span *parent = &flame->spans[frames[flame->order[i].item].parent];

		span->start = parent->start + parent->filled;
		parent->filled += span->size;
	}
}

/* Warm for the program and cool for libraries and the kernel. A name always has the same shade. */
static const char *colour_of(const struct flame *flame, const struct frame *frame)
{
	static const char *const shades[][SHADES] = {
		{"#f9a66c", "#f7936f", "#fbbc70", "#fccd7b", "#f8b088", "#f5c15d"},
		{"#9ccbe8", "#8ebfe6", "#a9d8e6", "#98d3d6", "#b3cff0", "#a4dccd"},
	};
	const struct cg_names *names = flame->request->cli->names;
	const struct cg_text label = name_of(flame, frame);
	const cg_cost *total = frame->total;
	uint32_t hash = 0;

	const struct shade *change =
		shade_of_change(total[AFTER] - total[BEFORE], larger(total[BEFORE], total[AFTER]));
	if (compares(flame->request) && change->from > 0)
		return change->fill;
	if (compares(flame->request) || frame->function == CG_NONE)
		return "#d9dce1";
	for (size_t i = 0; i < label.size; i++)
		hash = hash * 31 + (uint8_t)label.bytes[i];

	const struct cg_text object =
		cg_base_name(cg_name_text(names, cg_function_identity(names, frame->function).object));
	const bool library = cg_text_ends(object, ".so") || strstr(object.bytes, ".so.") ||
	                     cg_text_starts(object, "[kernel");
	return shades[library][hash % SHADES];
}

/* In hundredths of a pixel. */
static cg_cost extent_of(const struct flame *flame, cg_cost cost)
{
	const cg_cost whole = flame->spans[ALL_FRAMES].size;

	return whole ? cg_scale(cost, (cg_cost)(WIDTH - 2 * MARGIN) * 100, whole) : 0;
}

static void put_number(struct out *out, const char *before, cg_cost value)
{
	out_string(out, before);
	out_cost(out, value);
}

static void put_hundredths(struct out *out, const char *before, cg_cost value)
{
	const uint32_t small = (uint32_t)value;
	const char decimals[] = {'.', (char)('0' + small / 10 % 10), (char)('0' + small % 10)};

	put_number(out, before, small / 100);
	out_bytes(out, decimals, sizeof decimals);
}

static void put_tooltip(const struct flame *flame, const struct frame *frame)
{
	const struct frame *all = &flame->frames.items[ALL_FRAMES];
	struct out *out = flame->out;
	char share[FIGURE_SIZE];

	out_string(out, "<title>");
	out_xml(out, name_of(flame, frame).bytes);
	out_string(out, flame->frames.exact || frame == all ? "\n" : "\nabout ");
	out_costs(flame->request, frame->total, out_xml);
	if (compares(flame->request)) {
		out_string(out, "; self ");
		out_grouped(out, frame->self[AFTER] - frame->self[BEFORE], true);
		out_string(out, is_edited(flame->request, frame->function) ? "; edited" : "");
	} else {
		out_string(out, ", ");
		out_string(out, format_share(share, frame->total[AFTER], all->total[AFTER]));
		out_string(out, "; self ");
		out_string(out, format_share(share, frame->self[AFTER], all->total[AFTER]));
	}
	out_string(out, "</title>");
}

/* The change follows the name where both fit. */
static void put_caption(const struct flame *flame, const struct frame *frame, const char *change,
                        cg_cost x, cg_cost width)
{
	const int32_t room = ((int32_t)width / 100 - 2 * PADDING) / LETTER;

	if (room < FEWEST_LETTERS)
		return;

	const size_t letters = (size_t)room;
	char *name = cli_need(strdup(name_of(flame, frame).bytes));
	const bool cut = shorten_caption(name, letters, letters - 1);
	put_hundredths(flame->out, "<text x=\"", x + (cg_cost)PADDING * 100);
	put_number(flame->out, "\" y=\"", TOP + frame->depth * ROW + ROW - 5);
	out_string(flame->out, "\">");
	out_xml(flame->out, name);
	if (*change && text_width(name) + 1 + strlen(change) <= letters)
		out_format(flame->out, " %s", change);
	out_string(flame->out, cut ? "&#8230;</text>" : "</text>");
	free(name);
}

static void put_frame(const struct flame *flame, uint32_t number)
{
	const struct frame *frame = &flame->frames.items[number];
	const struct span *span = &flame->spans[number];
	const cg_cost x = (cg_cost)MARGIN * 100 + extent_of(flame, span->start);
	const cg_cost width = extent_of(flame, span->size);
	const bool changed = compares(flame->request) && frame->total[BEFORE] != frame->total[AFTER];
	struct out *out = flame->out;
	const char *change = changed ? change_of(flame->request, frame->total) : "";

	put_number(out, "<g data-start=\"", span->start);
	put_number(out, "\" data-cost=\"", span->size);
	if (changed)
		out_format(out, "\" data-change=\"%s", change);
	if (is_edited(flame->request, frame->function))
		out_string(out, "\" class=\"edited");
	else if (changed && frame->total[AFTER] == 0)
		out_string(out, "\" class=\"gone");
	out_string(out, "\">");
	put_tooltip(flame, frame);
	put_hundredths(out, "<rect x=\"", x);
	put_number(out, "\" y=\"", TOP + frame->depth * ROW);
	put_hundredths(out, "\" width=\"", width > 200 ? width - 70 : width);
	put_number(out, "\" height=\"", ROW - 1);
	out_string(out, "\" rx=\"2\" fill=\"");
	out_string(out, colour_of(flame, frame));
	out_string(out, "\"/>");
	put_caption(flame, frame, change, x, width);
	out_string(out, "</g>\n");
}

static void put_heading(const struct flame *flame)
{
	const int height = TOP + ((int)flame->depth + 1) * ROW + MARGIN;
	struct out *out = flame->out;

	out_format(out,
	           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
	           "viewBox=\"0 0 %d %d\">\n%s"
	           "<rect width=\"100%%\" height=\"100%%\" fill=\"#fdfcfa\"/>\n"
	           "<text id=\"title\" x=\"%d\" y=\"25\">",
	           WIDTH, height, WIDTH, height, style, MARGIN);
	out_xml(out, title_of(flame->request));
	out_format(out, "</text>\n<text class=\"note\" x=\"%d\" y=\"44\">", MARGIN);
	out_costs(flame->request, flame->frames.items[ALL_FRAMES].total, out_xml);
	if (compares(flame->request))
		out_string(out, ". Red is more, blue is less, and a frame is as wide as its larger cost");
	out_string(out, flame->frames.exact ? ". Exact stacks."
	                                    : ". Stacks are estimated from the costs of calls.");
	if (flame->frames.too_deep)
		out_format(out, " Only the first %d levels are drawn.", TREE_DEPTH);
	out_format(out, "</text>\n<text id=\"details\" x=\"%d\" y=\"63\"/>\n", MARGIN);
}

void print_flame(const struct request *request)
{
	const struct frames frames = build_frames(request, false);
	struct out *out = request->out;
	struct flame flame = {
		.request = request,
		.out = out,
		.frames = frames,
		.spans = pool_allocate(request->pool, frames.count, sizeof *flame.spans),
		.order = pool_allocate(request->pool, frames.count, sizeof *flame.order),
	};

	measure_frames(&flame);
	place_frames(&flame);
	put_heading(&flame);
	out_string(out, "<g id=\"frames\">\n");
	put_frame(&flame, ALL_FRAMES);
	for (uint32_t i = 0; i < flame.count; i++)
		put_frame(&flame, flame.order[i].item);
	out_string(out, "</g>\n<script><![CDATA[\n");
	out_format(out, "const MARGIN = %d, PADDING = %d, LETTER = %d, FEWEST_LETTERS = %d;\n", MARGIN,
	           PADDING, LETTER, FEWEST_LETTERS);
	out_bytes(out, script, sizeof script);
	out_string(out, "]]></script>\n</svg>\n");
}
