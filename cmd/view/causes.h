/* Why the total changed: the causes, each with the source lines to look at. */
#ifndef VIEW_CAUSES_H
#define VIEW_CAUSES_H

#include "view/align.h"
#include "view/comparison.h"

enum site_kind {
	SITE_CHANGE,      /* the cause's own calls or cost are on it */
	SITE_INLINES,     /* they are in library code that is inlined at or after it */
	SITE_REWRITTEN,   /* it gained or lost other calls, and so may be why the cause's are made */
	SITE_IN_TEMPLATE, /* the user's code, inlined into the library's that the cause calls */
	SITE_EDIT,        /* an edit in the cause's function, where the change starts */
	SITE_OTHER_EDIT,  /* an edit in another function, that changed what its own lines cost */
	SITE_DEFINITION,  /* an edit to a macro or constant, which the next site uses */
	SITE_USE,
	SITE_GUESS /* an edit that is near, or has no cost, where none is seen to explain the cause */
};

struct site {
	enum site_kind kind;
	cg_name file;
	uint64_t line;
	const struct patched_file *patched; /* or NULL */
	bool edited;
	bool removed;     /* by the patch: `line` is its place in AFTER, and `text` is the old one */
	bool only_before; /* with no patch to place it, `line` is BEFORE's */

	/* Exact, and of the cause's calls if the line has any. Without `has_before`, only AFTER's. */
	cg_cost calls[SIDES], cost[SIDES];
	bool has_figures, has_before;
	bool repeated;       /* the calls are recursive, so their cost means nothing */
	struct cg_text text; /* trimmed, from the source or the patch; NULL bytes if neither has it */
};

struct cause {
	const struct cg_cause *change;
	struct site *sites; /* the most suspect first */
	size_t site_count;
};

/* A row of --by line. */
struct line_change {
	struct site site;
	const cg_cost *before, *after; /* self costs, for each event */
};

struct causes {
	struct cause *items; /* as cg_causes orders them, less those that the filters drop */
	size_t count;
	cg_cost unexplained; /* the change in the total, less the estimates */
	/* Of the user's functions, how many ran as often on both sides, and how many of them changed.
	 */
	size_t steady_functions, changed_functions;
	bool is_spread;      /* most of them did, and no cause stands out */
	bool blames_no_edit; /* there is a patch, and the first cause has no site in it */

	bool by_line;              /* that was asked for, and both sides have lines */
	struct line_change *lines; /* the largest change first */
	size_t line_count;
	struct sources *sources;
};

/* The last step of comparison_of. It may add to the notes. */
struct causes *causes_find(struct comparison *comparison);
/* The site's file from the top of its repository, or as the profile names it if that is unknown. */
const char *site_path(const struct comparison *comparison, const struct site *site);

/* For people: causes_words.c */

/* Up to `most` of the largest, in their order. Unless `keeps_small`, trifles are left out. */
struct causes causes_to_show(const struct comparison *comparison, size_t most, bool keeps_small);
/* "1,000 -> 2,000 calls, costing 85,900 -> 138,240". It holds no name. */
const char *story_of(const struct comparison *comparison, const struct cg_cause *change,
                     const char *arrow);
/* "app.c:29" */
const char *site_place(const struct comparison *comparison, const struct site *site);
/* "edited, +1,000 calls, +52,340", or empty. It holds no name. */
const char *site_remark(const struct comparison *comparison, const struct site *site);
/* The sites that make the case: the first, and where the cost is if that is elsewhere. */
size_t sites_to_show(const struct cause *cause);

#endif
