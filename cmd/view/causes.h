/* The causes of a comparison's change, with their sites, and how to word them. */
#ifndef VIEW_CAUSES_H
#define VIEW_CAUSES_H

#include "view/comparison.h"

struct site {
	cg_name file;
	uint64_t line;
	cg_cost calls, cost;
};

struct cause {
	const struct cg_cause *change;
	struct site *sites; /* in AFTER, by file and line */
	size_t site_count;
};

struct causes {
	struct cause *items;
	size_t count;
};

/* The last step of comparison_of. It may add to the notes. */
struct causes *causes_find(struct comparison *comparison);
/* Up to `most` of the largest, in their order. Unless `keeps_small`, trifles are left out. */
struct causes causes_to_show(const struct comparison *comparison, size_t most, bool keeps_small);

/* "1,000 -> 2,000 calls, costing 85,900 -> 138,240" */
const char *story_of(const struct comparison *comparison, const struct cg_cause *change,
                     const char *arrow);
/* "app.c:28, app.c:29", for the likeliest few; empty if there is none. */
const char *sites_of(const struct comparison *comparison, const struct cause *cause);

#endif
