/* The inside of a choice of events: events.c makes it, and formula.c expands each one. */
#ifndef CG_EVENTS_H
#define CG_EVENTS_H

#include "base/names.h"

struct cg_term {
	uint32_t choice, column;
	int64_t factor;
};

struct cg_events {
	struct cg_names *names;
	const char *list;
	bool bound, takes_all;
	size_t count;
	cg_name chosen[CG_MAX_EVENTS];
	cg_name sources[CG_MAX_EVENTS]; /* what the caller wrote for each */
	cg_name formulas[CG_MAX_EVENTS];
	struct cg_table *derived; /* name to formula, from the event: headers so far */

	const struct cg_part *part;
	size_t recorded_count;
	cg_name recorded[CG_MAX_EVENTS];
	bool plain; /* each choice is one recorded event, and so terms[i] gives choice i */
	struct cg_array terms, text;
	cg_cost magnitude;
};

/* Where the bound part has this event, or CG_NONE. */
uint32_t cg_column_of(const struct cg_events *events, struct cg_text name);
/* Adds the terms that compute one choice from the bound part. */
bool cg_bind_choice(struct cg_events *events, uint32_t choice, struct cg_error *error);

#endif
