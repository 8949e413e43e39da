/* The steps of comparison_of that have files of their own. */
#ifndef VIEW_COMPARISON_STEPS_H
#define VIEW_COMPARISON_STEPS_H

#include "view/comparison.h"

/* What a root on a cycle costs without the calls that stay in it. NULL if it lies on none. */
struct cycle_share {
	const cg_cost *own[SIDES];
};

/* Sets the root, and makes its cost the total. */
bool measure_root(struct comparison *comparison, struct cycle_share *share, struct cg_error *error);
bool check_limits(struct comparison *comparison, const struct cycle_share *share,
                  struct cg_error *error);
void add_notes(struct comparison *comparison);

#endif
