#ifndef TOTALS_H
#define TOTALS_H

#include "print/json.h"
#include "print/table.h"
#include "view/totals.h"

/* What --by can name. The first are the groupings, and threads and processes are sums of parts. */
enum { BY_THREAD = BY_PART + 1, BY_PROCESS, BY_INPUT };

/* --rate A/B: two of the profile's events. */
struct rate {
	const char *title;
	size_t part, whole;
};

struct report {
	struct cli *cli;
	struct pool *pool;
	struct out *out;
	size_t by;
	bool inclusive;
	struct cli_list rate_texts;

	/* What was read. Events that only a rate needs come last, and are not shown. */
	const cg_name *events;
	size_t event_count;
	struct rate *rates;

	struct totals_sort sort;
	const struct totals *totals;
	struct totals_order order;
	struct cg_table *thread_names; /* a thread: header to the name that a sampler gave it */
};

/* events.c */

/* --event, and then the events of the rates. */
const char *events_to_read(const struct report *report);
void bind_events(struct report *report, const struct cg_profile *profile);
const char *event_name(const struct report *report, size_t event);
void add_event_columns(const struct report *report, struct table *table, bool inclusive);
void add_rate_columns(const struct report *report, struct table *table, bool inclusive);
void put_events(const struct report *report, struct table *table, const cg_cost *costs);
void put_rates(const struct report *report, struct table *table, const cg_cost *costs);
void json_events(const struct report *report, struct json *json, const char *key,
                 const cg_cost *costs);
void json_rates(const struct report *report, struct json *json, const char *key,
                const cg_cost *costs);

/* load.c */
void load_totals(struct report *report);

/* print.c */
void print_sum(const struct report *report);
void print_table(const struct report *report);
void print_json(const struct report *report);

/* history.c: --by input */
void print_history(struct report *report);

#endif
