/* Ranked lists of calls (calls.c), and how they are shown around a function (sheet.c). */
#ifndef CLI_CALLS_H
#define CLI_CALLS_H

#include "print/json.h"
#include "print/table.h"

/* These join the flags of a graph. */
enum {
	CALL_INFLATED = 1 << 8, /* repeated so that its cost says nothing: people see only its count */
	CALL_ESTIMATED = 1 << 9,
	CALL_MANY_SITES = 1 << 10
};

struct call {
	uint32_t caller, callee; /* nodes */
	uint32_t flags;
	uint32_t detail; /* the profile's detail that gives its first site, or CG_NONE */
	cg_cost count;
	const cg_cost *costs;
};

struct calls {
	struct call *items; /* by cost, with the inflated ones last */
	uint32_t count;
};

enum direction { CALLERS, CALLEES, DIRECTIONS };

/* The node that a call leads to in this direction. */
static inline uint32_t call_end(const struct call *call, enum direction direction)
{
	return direction == CALLERS ? call->caller : call->callee;
}

/* A graph, and how to show it. */
struct sheet {
	struct cli *cli;
	const struct cg_graph *graph;
	struct out *out;
	size_t events; /* the first so many are shown */
	size_t key;    /* the event to rank by */
	bool percents;
	bool lines; /* places are call sites, which a narrow terminal must not lose */
};

static inline const cg_cost *self_of(const struct sheet *sheet, uint32_t node)
{
	return sheet->graph->self + node * sheet->graph->profile->event_count;
}

static inline const cg_cost *inclusive_of(const struct sheet *sheet, uint32_t node)
{
	return sheet->graph->inclusive + node * sheet->graph->profile->event_count;
}

static inline struct cg_identity identity_of(const struct sheet *sheet, uint32_t node)
{
	return cg_function_identity(sheet->cli->names, sheet->graph->nodes[node].function);
}

/* calls.c */

enum call_grouping {
	CALLS_BY_PAIR, /* of caller and callee */
	CALLS_BY_SITE, /* and by all that the details tell apart */
	CALLS_BY_LINE  /* by callee and source line, whoever the caller is */
};

struct call_filter {
	bool (*keeps)(const struct call *call, void *context);
	void *context;
};

struct call call_of_edge(const struct sheet *sheet, uint32_t edge);
struct calls calls_of_edges(const struct sheet *sheet, struct call_filter filter);
struct calls calls_of_details(const struct sheet *sheet, enum call_grouping grouping,
                              struct call_filter filter);
/* The call's detail, with its source file as shown. */
struct cg_record call_site(const struct sheet *sheet, const struct call *call);
/* A tie-breaker for cli_rank, whose items are nodes and whose context is a sheet. */
int compare_nodes(uint32_t a, uint32_t b, void *sheet);

/* Each node's calls in one direction, in the order of `calls`. A list ends at CG_NONE. */
struct neighbours {
	const struct calls *calls;
	enum direction direction;
	uint32_t *first; /* by node */
	uint32_t *next;  /* by call */
};

struct neighbours neighbours_of(const struct sheet *sheet, const struct calls *calls,
                                enum direction direction);

/* sheet.c */

enum { NOTE_SIZE = 64 };

/* Such as "cycle 2, repeated". `cycle` is that of a node, and counts only with CG_IN_CYCLE. */
const char *format_note(char note[NOTE_SIZE], uint32_t flags, uint32_t cycle);
/* The flags of a call, and CG_IN_CYCLE if the node that it is shown by is a member of one. */
uint32_t call_flags(const struct sheet *sheet, const struct call *call, uint32_t node);

void sheet_cost_columns(const struct sheet *sheet, struct table *table);
/* `costs` is NULL where there is no figure. */
void sheet_costs(const struct sheet *sheet, struct table *table, const cg_cost *costs,
                 uint32_t flags);
/* People see no count of 0, and so no such column in a profile made from samples. */
void sheet_count(struct table *table, cg_cost count);

/* What a row for people is about. */
struct subject {
	const char *prefix, *style; /* optional */
	const char *label;          /* stands in for the node's name and place */
	uint32_t node, flags;
	const struct call *call; /* if it has a site, that is the place */
};

void sheet_subject_columns(const struct sheet *sheet, struct table *table);
void sheet_subject(const struct sheet *sheet, struct table *table, struct subject subject);

/* A function between its callers and its callees. */
struct block {
	const struct neighbours *sides[DIRECTIONS]; /* NULL leaves a side out */
	size_t most;                                /* rows on each side */
	bool by_self;                               /* its own row holds its self cost */
};

/* A table of costs, calls and subjects, and what goes in it. */
struct table *sheet_table(const struct sheet *sheet);
void sheet_row(const struct sheet *sheet, struct table *table, const cg_cost *costs, cg_cost count,
               struct subject subject);
/* The cycle that the node is a member of, as a whole. */
void sheet_cycle(const struct sheet *sheet, struct table *table, uint32_t node, const char *prefix);
void sheet_block(const struct sheet *sheet, struct table *table, const struct block *block,
                 uint32_t node, const cg_cost *self);

void json_sheet_costs(struct json *json, const struct sheet *sheet, const char *key,
                      const cg_cost *costs);
void json_note(struct json *json, uint32_t flags, uint32_t cycle);
/* The keys count and inclusive, and the flags. */
void json_call_figures(struct json *json, const struct sheet *sheet, const struct call *call);
/* The keys inclusive and calls, and the flags. */
void json_node_figures(struct json *json, const struct sheet *sheet, uint32_t node);
/* The key cycles, if the graph has any. */
void json_all_cycles(struct json *json, const struct sheet *sheet);

#endif
