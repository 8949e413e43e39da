/* Figures and limits in words, for reports that people read. The strings lie in the pool. */
#ifndef VIEW_WORDING_H
#define VIEW_WORDING_H

#include "view/comparison.h"

const char *grouped(struct pool *pool, cg_cost value);
const char *signed_count(struct pool *pool, cg_cost value);
/* +3.32%, or "new" from 0. */
const char *signed_percent(struct pool *pool, cg_cost before, cg_cost after);
/* The same for a row of a table, which is "gone" once it costs nothing. */
const char *row_percent(struct pool *pool, cg_cost before, cg_cost after);
/* "s", unless the count is 1. */
const char *plural(cg_cost count);
/* With no limit nothing was tested, so nothing is said to pass. */
const char *verdict_of(const struct comparison *comparison);
/* "over the limit of 2%"; NULL if the event has no limit. */
const char *limits_of(const struct comparison *comparison, size_t event);
/* "added" or "removed" */
const char *one_sided(uint8_t sides);

#endif
