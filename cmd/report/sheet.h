/* Prints functions and their calls, as rows of a table and as JSON. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "print/json.h"
#include "print/table.h"
#include "view/calls.h"

enum { NOTE_SIZE = 64 };

/* Such as "cycle 2, repeated". `cycle` is that of a node, and counts only with CG_IN_CYCLE. */
const char *format_note(char note[NOTE_SIZE], uint32_t flags, uint32_t cycle);

/* The last part of the function's file, or of its object if it has no debug information. */
struct cg_text sheet_place(const struct cg_names *names, cg_function function);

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
