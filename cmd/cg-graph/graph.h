#ifndef GRAPH_H
#define GRAPH_H

#include "report/sheet.h"

/* What the command line asks for. Pictures and stacks show the first event. */
struct request {
	struct cli *cli;
	const struct cg_profile *profile;
	const cg_function *view;
	struct cli_list roots, leaves;
	struct cli_share node_threshold, edge_threshold, min_share;
	const char *title;
};

/* text.c */

enum { FIGURE_SIZE = CG_NUMBER_SIZE + 1 };

/* The name as printable, and never empty. */
char *label_of(struct cg_text name);
/* Writes a result of printable. Graphviz also needs its backslashes doubled. */
void out_xml(struct out *out, const char *text);
void out_dot(struct out *out, const char *text);
void out_grouped(struct out *out, cg_cost value);
/* Such as 12.50%, or - when the whole is 0. */
const char *format_share(char text[FIGURE_SIZE], cg_cost part, cg_cost whole);
/* Empty if the profile has no such header. */
struct cg_text header_of(const struct cg_profile *profile, const char *key);
/* Both are printable. */
char *title_of(const struct request *request);
char *event_of(const struct request *request);

/* select.c */

/* The part of the call graph to show. */
struct selection {
	struct sheet sheet;
	struct cli_ranked *nodes; /* by inclusive cost */
	uint32_t node_count;
	uint32_t *place; /* of each node in `nodes`, from 1; 0 if it is left out */
	struct calls calls;
};

/*
 * For each node, whether its name, with or without marks, matches --root (for CALLEES) or --leaf.
 * `view` is NULL if the graph has applied it.
 */
bool *match_nodes(const struct request *request, const struct cg_graph *graph,
                  const cg_function *view, enum direction direction);
struct selection select_graph(const struct request *request, struct out *out);

/* dot.c and json.c */

void print_dot(const struct request *request, struct out *out);
void print_json(const struct request *request, struct out *out);

/* folded.c and flame.c */

void print_folded(const struct request *request, struct out *out);
void print_flame(const struct request *request, struct out *out);

/* script.c */

extern const char flame_script[];

#endif
