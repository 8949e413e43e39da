/* Limits, as cg-diff(1) spells them. */
#ifndef VIEW_LIMITS_H
#define VIEW_LIMITS_H

#include "cli/cli.h"

/* A number of events, or a share of some cost. */
struct amount {
	const char *text;
	bool is_share;
	struct cli_share share;
	cg_cost count;
};

/* --limit, --limit-each, --limit-fall and --max. */
enum limit_kind { LIMIT_RISE, LIMIT_EACH, LIMIT_FALL, LIMIT_MAX, LIMIT_KINDS };

struct limit {
	enum limit_kind kind;
	const char *event; /* as for --event; NULL if none was named */
	struct amount amount;
	bool is_implied; /* nobody set it, so it is reported only when it is exceeded */
};

/* All zeros is no limit. Do not add to a copy of one that has some. */
struct limits {
	struct limit *items;
	size_t count;
	struct amount floor; /* 0.1% while its text is NULL */
};

/* Reads one [EVENT=]N[%]. The text is not copied. */
bool limits_add(struct limits *limits, struct pool *pool, enum limit_kind kind, const char *text,
                struct cg_error *error);
bool limits_set_floor(struct limits *limits, const char *text, struct cg_error *error);
/* The list of events to read: those that `chosen` lists, or the first, and those of the limits. */
const char *limits_events(const struct limits *limits, struct pool *pool, const char *chosen);
/* Negative, 0 or positive as the value is under, at or over the amount. A share is of `base`. */
int compare_amount(cg_cost value, struct amount amount, cg_cost base);

#endif
