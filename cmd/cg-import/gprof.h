/* gprof's call graph: its symbols and arcs. */
#ifndef GPROF_H
#define GPROF_H

#include "report.h"

/* What gprof appends to a name: "name <cycle 1> [4]". */
struct label {
	struct cg_text name;
	uint64_t cycle, index; /* 0 if absent */
	bool listed;           /* [4] says that it has an entry, and (4) that it has none */
};

struct symbol {
	cg_name name;
	uint64_t cycle;
	bool listed, has_entry, has_row;
	uint64_t calls;     /* less those from itself */
	struct figure self; /* as the call graph has it */
	cg_cost self_cost, child_cost;
};

struct arc {
	uint32_t caller, callee;
	uint64_t calls;
	uint64_t all_calls; /* to the callee or its cycle; 0 for an arc that carries no time */
	struct figure self, children;
	cg_cost cost;
};

struct graph {
	struct symbol *symbols;
	uint32_t symbol_count;
	struct cg_table *by_index; /* the symbol, plus one */
	struct arc *arcs;
	uint32_t arc_count;
	struct cg_table *arcs_seen;

	/* The entry that is being read. */
	enum { BETWEEN_ENTRIES, IN_PARENTS, IN_CHILDREN } part;
	uint32_t subject; /* CG_NONE for a cycle as a whole */
	struct arc *parents;
	size_t parent_count;
};

/* gprof_graph.c */

struct graph graph_new(void);
void graph_free(struct graph *graph);
struct label parse_label(struct cg_text text);
/* The symbol of that index. With none, a new one. */
uint32_t graph_symbol(struct import *import, struct graph *graph, struct label label);
/* Whether the line starts as those of an entry do. */
bool is_graph_line(struct cg_text line);
void graph_read_line(struct import *import, struct graph *graph, struct cg_text line);
/* Whether an entry is unfinished, or one that others refer to is missing. */
bool graph_lacks_entries(const struct graph *graph);

/* gprof_costs.c */

/* Joins the two tables, either of which may be empty, into the import's entries. */
void add_gprof_entries(struct import *import, struct graph *graph, const struct flat *flat,
                       cg_cost unit);

#endif
