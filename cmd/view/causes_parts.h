/*
 * causes.c finds the causes. causes_code.c says first which functions are a library's, and which
 * were renamed. causes_sites.c then ranks lines by the profiles. With a patch, causes_macros.c
 * finds the uses of edited names, causes_clues.c measures each edit, and causes_edits.c chooses
 * one.
 */
#ifndef VIEW_CAUSES_PARTS_H
#define VIEW_CAUSES_PARTS_H

#include "view/causes.h"
#include "view/source.h"

/* A part of an aligned line, with where it is. */
struct spot {
	const struct aligned_file *file;
	const struct aligned_line *line;
	const struct line_part *part;
	const struct spot *next;      /* with the same function and callee */
	const struct spot *user_line; /* in inlined library code: the user's line before it, or NULL */
};

/* A function's spots, by file and line. */
struct body {
	struct spot *spots;
	size_t count;
	bool is_surveyed;
	const struct spot *rewritten; /* its most frequent call that is new or gone, or NULL */
};

/* An edit that defines a name. */
struct definition {
	const struct patched_file *file;
	const struct edit *edit;
	size_t index; /* of the line, among the edit's added ones */
};

struct pace {
	cg_cost before, after;
};

/* An edit, or a use of an edited name, in one function. */
struct clue {
	struct clue *next; /* of the same function */
	const struct aligned_file *file;
	const struct edit *edit;
	const struct definition *definition;
	const struct spot *start, *end; /* none, at `end`, if the edit has no cost */
	struct pace pace;               /* of the line before it */
	cg_cost onset;                  /* how far it, and the lines after it, are out of that step */
	cg_cost own;                    /* how far it is out of step with both of those lines */
};

struct inquiry {
	const struct comparison *comparison;
	struct pool *pool;
	struct cg_names *names;
	size_t event;
	const struct cg_graph *graphs[SIDES];
	struct alignment *alignment;
	struct sources *sources;

	uint32_t function_count;
	uint32_t *node_of[SIDES]; /* by function as shown */
	bool *in_library;         /* by function */
	bool *inlines_users;      /* by function: a library's template, with the user's lines in it */
	struct body *bodies;      /* by function */
	struct cg_table *terms;   /* a struct cg_arc to its first spot */
	const struct aligned_file **file_of_patched; /* by the patch's file; NULL if it never ran */
	struct clue **clues;                         /* by function */
	bool has_sought_uses;                        /* in some source */
	struct cg_table *uses; /* the address of an aligned line to a definition that it uses */
};

static inline cg_cost spot_cost(const struct inquiry *inquiry, const struct spot *spot, size_t side)
{
	return spot->part->costs[side][inquiry->event];
}

/* causes_code.c. Following renames may replace BEFORE's graph, and the alignment. */
void index_nodes(struct inquiry *inquiry, size_t side);
void follow_renames(struct inquiry *inquiry);
void find_libraries(struct inquiry *inquiry);
/* The first function that `inlines_users` along the callee's costliest calls, or CG_NONE. */
cg_function template_under(const struct inquiry *inquiry, const struct cg_cause *change);
/* 0 on a side that lacks the function. */
cg_cost calls_to(const struct inquiry *inquiry, cg_function function, size_t side);

/* causes_sites.c */
void list_spots(struct inquiry *inquiry);
void find_sites(struct inquiry *inquiry, struct cause *cause);
struct site site_of_line(const struct aligned_file *file, const struct aligned_line *line);
/* With the figures of its calls to `callee`, if it has any, and else of all that it costs. */
struct site site_of_spot(const struct inquiry *inquiry, const struct spot *spot, cg_function callee,
                         enum site_kind kind);
/* Adds the site, or moves the one that has its line. */
void put_site_first(struct pool *pool, struct cause *cause, struct site site);
/* What `before` would become, if it grew as a figure that went from `from` to `to`. */
cg_cost in_step(cg_cost before, cg_cost from, cg_cost to);

/* causes_clues.c */
void find_clues(struct inquiry *inquiry);
/* How far a figure is from where that pace would have taken it. */
cg_cost off_pace(cg_cost before, cg_cost after, struct pace pace);

/* causes_edits.c. Puts each cause's best edit first, and returns whether the first cause has one.
 */
bool blame_edits(const struct inquiry *inquiry, struct cause *const *causes, size_t count);

/* causes_macros.c */
bool is_header(const char *path);
/* Whether it changes only comments and layout. */
bool is_cosmetic(const struct edit *edit);
bool is_definition(const struct edit *edit);
/* Fills in `uses`, and aligns the files that have any. */
void find_uses(struct inquiry *inquiry);

#endif
