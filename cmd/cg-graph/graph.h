#ifndef GRAPH_H
#define GRAPH_H

#include "report/sheet.h"
#include "view/tree.h"

/* What the command line asks for. Pictures and stacks show the first event. */
struct request {
	struct cli *cli;
	struct pool *pool;
	struct out *out;
	struct sheet sheets[SIDES];
	size_t first_side;                /* BEFORE under --before, and else AFTER */
	const bool *edited;               /* by shown function, under --patch; else NULL */
	struct cli_list ends[DIRECTIONS]; /* the patterns of --leaf and --root */
	struct cli_share node_threshold, edge_threshold, min_share;
	const char *title;
	const char *event; /* printable */
};

static inline bool compares(const struct request *request)
{
	return request->first_side == BEFORE;
}

static inline bool is_edited(const struct request *request, cg_function function)
{
	return request->edited && function != CG_NONE && request->edited[function];
}

static inline cg_cost larger(cg_cost a, cg_cost b)
{
	return a > b ? a : b;
}

/* text.c */

enum { FIGURE_SIZE = CG_NUMBER_SIZE + 1 };

/* The name as printable, and never empty. */
char *label_of(struct cg_text name);
/* These write a result of printable: in XML, in a label for Graphviz, and in a tooltip for it. */
void out_xml(struct out *out, const char *text);
void out_dot(struct out *out, const char *text);
void out_dot_tooltip(struct out *out, const char *text);
void out_grouped(struct out *out, cg_cost value, bool plus);
/* Such as 12.50%, or - when the whole is 0. */
const char *format_share(char text[FIGURE_SIZE], cg_cost part, cg_cost whole);
/* Such as +12.50%, new or gone. */
const char *change_of(const struct request *request, const cg_cost costs[SIDES]);
/* Such as "1,200 Ir", or "1,000 to 1,200 Ir, +200 (+20.00%)" under --before. */
void out_costs(const struct request *request, const cg_cost costs[SIDES],
               void (*escape)(struct out *out, const char *text));
/* Printable. */
char *title_of(const struct request *request);

struct shade {
	uint32_t from; /* in thousandths */
	const char *fill, *line, *ink, *pen;
};

/* From grey to red, as a cost nears the whole. */
const struct shade *shade_of_cost(cg_cost cost, cg_cost whole);
/* From grey to red for a rise, or to blue for a fall, as it nears the whole. */
const struct shade *shade_of_change(cg_cost change, cg_cost whole);

/* select.c: the part of the call graph to show */

struct box {
	cg_function function;
	uint32_t nodes[SIDES]; /* CG_NONE on a side that lacks it */
};

struct arrow {
	uint32_t caller, callee; /* boxes */
	struct paired_call call;
	bool kept;
};

/* Costliest first. What only BEFORE has comes last. */
struct selection {
	struct box *boxes;
	struct arrow *arrows;
	uint32_t box_count, arrow_count;
};

/* Sets, for each side and node, whether --root (for CALLEES) or --leaf names it. */
void match_nodes(const struct request *request, enum direction direction, bool *matches[SIDES]);
struct selection select_graph(const struct request *request);

/* frames.c: the stacks, where those that read the same are one */

/* Frame 0 stands for everything. A frame's number is above its parent's. */
enum { ALL_FRAMES = 0 };

struct frame {
	uint32_t parent, first_child, child_count, depth;
	cg_name label;        /* printable */
	cg_function function; /* one of those that it shows, or CG_NONE */
	cg_cost self[SIDES], total[SIDES];
};

struct frames {
	struct frame *items; /* siblings lie together */
	uint32_t count;
	bool exact, too_deep;
};

/* Folded stacks hold no ; in a name, and are never cut if they are exact. */
struct frames build_frames(const struct request *request, bool for_folding);

/* dot.c, json.c, folded.c and flame.c */

void print_dot(const struct request *request);
void print_json(const struct request *request);
void print_folded(const struct request *request);
void print_flame(const struct request *request);

#endif
