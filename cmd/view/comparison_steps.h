/* The steps of comparison_of that have files of their own. */
#ifndef VIEW_COMPARISON_STEPS_H
#define VIEW_COMPARISON_STEPS_H

#include "view/comparison.h"

/*
 * Where a root's exact cost is unknown, a second figure that could be nearer to it. A limit that
 * this figure exceeds cannot be said to hold.
 */
struct doubt {
	const cg_cost *costs[SIDES];
	const char *reason; /* NULL if there is no doubt */
};

/* Sets the root, and makes its cost the total. */
bool measure_root(struct comparison *comparison, struct doubt *doubt, struct cg_error *error);
bool check_limits(struct comparison *comparison, const struct doubt *doubt, struct cg_error *error);
/* Sets machine_change. NULL unless the machine explains most of the change. */
const char *machine_note(struct comparison *comparison);
void add_notes(struct comparison *comparison);

#endif
