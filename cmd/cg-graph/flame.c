/* A flame graph as SVG, with the roots at the top. It is complete without its script. */
#include <stdlib.h>

#include "cli/words.h"
#include "stacks.h"

/* In pixels. script.c lays frames out by the same measures. */
enum { WIDTH = 1200, MARGIN = 10, TOP = 72, ROW = 18, PADDING = 3, LETTER = 7 };
enum { DEEPEST = 1000, FEWEST_LETTERS = 3, SHADES = 6 };
/* Below this, the start of a name says more than its two ends do. */
enum { SHORTEST_NAME = 32 };

struct box {
	cg_cost start, filled; /* in cost from the left: its edge, and that of its next child */
	uint32_t depth;
};

struct flame {
	const struct stacks *stacks;
	struct out *out;
	const char *event;
	cg_cost total;
	struct cli_ranked *order; /* the frames that are drawn, by parent and then by name */
	uint32_t count;
	struct box *boxes; /* by frame */
	uint32_t depth;
	bool too_deep;
};

static const char style[] =
	"<style>\n"
	"text{font:11.5px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:#1d1d1f}\n"
	"#title{font:bold 17px Helvetica,Arial,sans-serif}\n"
	".note{font:12px Helvetica,Arial,sans-serif;fill:#5b6270}\n"
	"#frames g{cursor:pointer}#frames text{pointer-events:none}\n"
	"#frames g:hover rect{stroke:#1d1d1f}\n"
	"#frames .above{opacity:.55}#frames .hidden{display:none}#frames .match rect{fill:#d98cf5}\n"
	"</style>\n";

static int by_number(uint32_t a, uint32_t b, void *context)
{
	(void)context;
	return (a > b) - (a < b);
}

static void order_frames(struct flame *flame)
{
	const struct stacks *stacks = flame->stacks;

	for (uint32_t frame = 1; frame < cg_table_count(stacks->frames); frame++) {
		const struct frame_key *key = key_at(stacks, frame);
		const cg_cost total = frame_at(stacks, frame)->total;
		struct box *box = &flame->boxes[frame];

		if (total == 0 || cli_compare_share(total, stacks->request->min_share, flame->total) < 0)
			continue;
		box->depth = flame->boxes[key->parent].depth + 1;
		flame->too_deep |= box->depth > DEEPEST;
		if (box->depth > DEEPEST)
			continue;
		flame->depth = box->depth > flame->depth ? box->depth : flame->depth;
		flame->order[flame->count++] =
			(struct cli_ranked){-(cg_cost)key->parent, frame, key->label};
	}
	cli_rank(flame->order, flame->count, stacks->request->cli->names, by_number, NULL);
}

static void place_frames(const struct flame *flame)
{
	for (uint32_t i = 0; i < flame->count; i++) {
		const uint32_t frame = flame->order[i].item;
		struct box *parent = &flame->boxes[key_at(flame->stacks, frame)->parent];

		flame->boxes[frame].start = flame->boxes[frame].filled = parent->filled;
		parent->filled += frame_at(flame->stacks, frame)->total;
	}
}

/* Warm for the program and cool for libraries and the kernel. A name always has the same shade. */
static const char *colour_of(const struct stacks *stacks, uint32_t frame)
{
	static const char *const shades[][SHADES] = {
		{"#f9a66c", "#f7936f", "#fbbc70", "#fccd7b", "#f8b088", "#f5c15d"},
		{"#9ccbe8", "#8ebfe6", "#a9d8e6", "#98d3d6", "#b3cff0", "#a4dccd"},
	};
	const struct cg_names *names = stacks->request->cli->names;
	const struct cg_text label = frame_label(stacks, frame);
	const uint32_t node = frame_at(stacks, frame)->node;
	uint32_t hash = 0;

	if (node == CG_NONE)
		return "#d9dce1";
	for (size_t i = 0; i < label.size; i++)
		hash = hash * 31 + (uint8_t)label.bytes[i];

	const struct cg_text object = base_name(cg_name_text(
		names, cg_function_identity(names, stacks->graph->nodes[node].function).object));
	const bool library =
		text_ends(object, ".so") || text_has(object, ".so.") || cg_text_starts(object, "[kernel");
	return shades[library][hash % SHADES];
}

/* In hundredths of a pixel. */
static cg_cost extent_of(const struct flame *flame, cg_cost cost)
{
	return flame->total ? cg_scale(cost, (cg_cost)(WIDTH - 2 * MARGIN) * 100, flame->total) : 0;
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

static void put_cost_of(const struct flame *flame, cg_cost cost)
{
	out_grouped(flame->out, cost);
	out_char(flame->out, ' ');
	out_xml(flame->out, flame->event);
}

static void put_tooltip(const struct flame *flame, uint32_t number)
{
	const struct frame *frame = frame_at(flame->stacks, number);
	struct out *out = flame->out;
	char share[FIGURE_SIZE];

	out_string(out, "<title>");
	out_xml(out, frame_label(flame->stacks, number).bytes);
	out_string(out, flame->stacks->exact || number == ALL_FRAMES ? "\n" : "\nabout ");
	put_cost_of(flame, frame->total);
	out_string(out, ", ");
	out_string(out, format_share(share, frame->total, flame->total));
	out_string(out, "; self ");
	out_string(out, format_share(share, frame->self, flame->total));
	out_string(out, "</title>");
}

/* Cuts the end off a text that is too wide, leaving room for an ellipsis. */
static bool cut_to_fit(char *text, size_t letters)
{
	size_t size = strlen(text);

	if (text_width(text) <= letters)
		return false;
	while (text_width(text) >= letters) {
		while ((text[--size] & 0xc0) == 0x80)
			continue;
		text[size] = '\0';
	}
	return true;
}

/* Where a whole C++ name does not fit, its last part says the most. */
static char *unqualified(char *name, size_t letters)
{
	for (char *scope; text_width(name) > letters && (scope = strstr(name, "::")) &&
	                  scope < name + strcspn(name, "(") && scope[2];)
		name = scope + 2;
	return name;
}

static void put_caption(const struct flame *flame, uint32_t frame, cg_cost x, cg_cost width)
{
	const int32_t letters = ((int32_t)width / 100 - 2 * PADDING) / LETTER;

	if (letters < FEWEST_LETTERS)
		return;

	char *name = cli_need(strdup(frame_label(flame->stacks, frame).bytes));
	shorten_name(name, letters > SHORTEST_NAME ? (size_t)letters : SHORTEST_NAME);

	char *caption = unqualified(name, (size_t)letters);
	const bool cut = cut_to_fit(caption, (size_t)letters);
	put_hundredths(flame->out, "<text x=\"", x + (cg_cost)PADDING * 100);
	put_number(flame->out, "\" y=\"", TOP + flame->boxes[frame].depth * ROW + ROW - 5);
	out_string(flame->out, "\">");
	out_xml(flame->out, caption);
	out_string(flame->out, cut ? "&#8230;</text>" : "</text>");
	free(name);
}

static void put_frame(const struct flame *flame, uint32_t frame)
{
	const struct box *box = &flame->boxes[frame];
	const cg_cost total = frame_at(flame->stacks, frame)->total;
	const cg_cost x = (cg_cost)MARGIN * 100 + extent_of(flame, box->start);
	const cg_cost width = extent_of(flame, total);
	struct out *out = flame->out;

	put_number(out, "<g data-start=\"", box->start);
	put_number(out, "\" data-cost=\"", total);
	out_string(out, "\">");
	put_tooltip(flame, frame);
	put_hundredths(out, "<rect x=\"", x);
	put_number(out, "\" y=\"", TOP + box->depth * ROW);
	put_hundredths(out, "\" width=\"", width > 200 ? width - 70 : width);
	put_number(out, "\" height=\"", ROW - 1);
	out_string(out, "\" rx=\"2\" fill=\"");
	out_string(out, colour_of(flame->stacks, frame));
	out_string(out, "\"/>");
	put_caption(flame, frame, x, width);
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
	out_xml(out, title_of(flame->stacks->request));
	out_format(out, "</text>\n<text class=\"note\" x=\"%d\" y=\"44\">", MARGIN);
	put_cost_of(flame, flame->total);
	out_string(out, flame->stacks->exact
	                    ? ". Exact stacks."
	                    : ". Stacks are estimated: a function's cost is split among its callers "
	                      "in proportion.");
	if (flame->too_deep)
		out_format(out, " Only the first %d levels are drawn.", DEEPEST);
	out_format(out, "</text>\n<text id=\"details\" x=\"%d\" y=\"63\"/>\n", MARGIN);
}

void print_flame(const struct request *request, struct out *out)
{
	const struct stacks stacks = build_stacks(request, false);
	const uint32_t count = cg_table_count(stacks.frames);
	struct flame flame = {
		.stacks = &stacks,
		.out = out,
		.event = event_of(request),
		.total = frame_at(&stacks, ALL_FRAMES)->total,
		.order = cli_allocate(count, sizeof *flame.order),
		.boxes = cli_allocate(count, sizeof *flame.boxes),
	};

	order_frames(&flame);
	place_frames(&flame);
	put_heading(&flame);
	out_string(out, "<g id=\"frames\">\n");
	put_frame(&flame, ALL_FRAMES);
	for (uint32_t i = 0; i < flame.count; i++)
		put_frame(&flame, flame.order[i].item);
	out_string(out, "</g>\n<script><![CDATA[\n");
	out_format(out, "const MARGIN = %d, PADDING = %d, LETTER = %d, FEWEST_LETTERS = %d;\n", MARGIN,
	           PADDING, LETTER, FEWEST_LETTERS);
	out_string(out, flame_script);
	out_string(out, "]]></script>\n</svg>\n");
}
