/* What the reports for people share: which lines to show, and how to word them. */
#ifndef DIGEST_H
#define DIGEST_H

#include "diff.h"

struct digest {
	struct row *objects, *rows;
	struct cause *causes;
	size_t object_count, row_count, cause_count;
	size_t more_rows;
};

/* Up to so many lines of each table, unless --top says otherwise. */
struct digest digest_of(const struct request *request, const struct comparison *comparison,
                        size_t objects, size_t causes, size_t rows);

/* These return new strings. Only sites_of and notes can hold bytes of a profile. */
const char *grouped(cg_cost value);
const char *signed_count(cg_cost value);
/* +3.32%, or "new" from 0. */
const char *signed_percent(cg_cost before, cg_cost after);
/* "over the limit of 2%"; NULL if the event has no limit. */
const char *limits_of(const struct comparison *comparison, size_t event);
/* "1,000 -> 2,000 calls, costing 85,900 -> 138,240" */
const char *story_of(const struct comparison *comparison, const struct cg_cause *change,
                     const char *arrow);
/* "app.c:28, 29", for the likeliest few; empty if there is none. */
const char *sites_of(const struct comparison *comparison, const struct cause *cause);
/* "1 of 3 benchmarks over the limit" */
const char *suite_summary(const struct request *request, const struct suite *suite);
/* "added" or "removed" */
/* With no limit nothing was tested, so nothing is said to pass. */
const char *verdict_of(const struct request *request, bool failed);
const char *one_sided(uint8_t sides);

#endif
