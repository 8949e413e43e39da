/* The columns of events, and the rates between them. */
#include "totals.h"

/* Splits A/B. Either may be one of perf's events, such as cpu/misses/, which holds two slashes. */
static bool split_rate(const char *text, struct cg_text sides[2])
{
	const char *slash = strchr(text, '/'), *doubled = strstr(text, "//");

	slash = doubled ? doubled + 1 : slash;
	if (!slash)
		return false;
	sides[0] = cg_text_trim(cg_text_between(text, slash));
	sides[1] = cg_text_trim(cg_text_of(slash + 1));
	return sides[0].size > 0 && sides[1].size > 0;
}

const char *events_to_read(const struct report *report)
{
	const char *list = report->cli->events;
	struct cg_text sides[2];

	for (size_t i = 0; i < report->rate_texts.count; i++) {
		if (!split_rate(report->rate_texts.items[i], sides))
			cli_fail_usage("--rate takes two events, as in D1mr/Dr, not '%s'",
			               report->rate_texts.items[i]);
		/* An empty first item stands for the first event. */
		list = list ? list : "";
		for (size_t side = 0; side < 2; side++)
			if (!cg_lists_event(list, sides[side]))
				list = pool_format(report->pool, "%s,%.*s", list, (int)sides[side].size,
				                   sides[side].bytes);
	}
	return list;
}

static size_t rate_event(const struct cg_profile *profile, const char *rate, struct cg_text name)
{
	const uint32_t event = cg_find_event(profile, name);

	if (event == CG_NONE)
		cli_fail_usage("--rate takes two events, as in D1mr/Dr, not '%s'", rate);
	return event;
}

/* Whether --event chose one of the profile's events, rather than only a rate. */
static bool is_chosen(const struct report *report, const struct cg_profile *profile, size_t event)
{
	const char *list = report->cli->events;
	const struct cg_text name = cg_name_text(profile->names, profile->events[event]);
	const bool recorded = profile->events[event] == profile->formulas[event];
	bool rated = false;

	for (size_t i = 0; i < report->rate_texts.count; i++)
		rated |= report->rates[i].part == event || report->rates[i].whole == event;
	return !rated || cg_lists_event(list, name) ||
	       (recorded && cg_lists_event(list, cg_text_of("all")));
}

void bind_events(struct report *report, const struct cg_profile *profile)
{
	cg_name *events = pool_allocate(report->pool, profile->event_count, sizeof *events);
	struct cg_text sides[2];

	report->rates = pool_allocate(report->pool, report->rate_texts.count, sizeof *report->rates);
	for (size_t i = 0; i < report->rate_texts.count; i++) {
		const char *text = report->rate_texts.items[i];

		if (split_rate(text, sides))
			report->rates[i] = (struct rate){text, rate_event(profile, text, sides[0]),
			                                 rate_event(profile, text, sides[1])};
	}
	report->events = memcpy(events, profile->events, profile->event_count * sizeof *events);
	report->event_count = profile->event_count;
	while (report->event_count > 1 && !is_chosen(report, profile, report->event_count - 1))
		report->event_count--;
}

const char *event_name(const struct report *report, size_t event)
{
	return cg_name_text(report->cli->names, report->events[event]).bytes;
}

void add_event_columns(const struct report *report, struct table *table, bool inclusive)
{
	for (size_t event = 0; event < report->event_count; event++)
		table_column(table,
		             inclusive && report->event_count == 1
		                 ? "inclusive"
		                 : pool_format(report->pool, "%s%s", inclusive ? "incl:" : "",
		                               event_name(report, event)),
		             TABLE_NUMBER);
}

void add_rate_columns(const struct report *report, struct table *table, bool inclusive)
{
	for (size_t i = 0; i < report->rate_texts.count; i++)
		table_column(
			table,
			pool_format(report->pool, "%s%s", inclusive ? "incl:" : "", report->rates[i].title),
			TABLE_NUMBER);
}

void put_events(const struct report *report, struct table *table, const cg_cost *costs)
{
	for (size_t event = 0; event < report->event_count; event++)
		table_number(table, costs[event]);
}

void put_rates(const struct report *report, struct table *table, const cg_cost *costs)
{
	for (size_t i = 0; i < report->rate_texts.count; i++)
		table_percent(table, costs[report->rates[i].part], costs[report->rates[i].whole]);
}

void json_events(const struct report *report, struct json *json, const char *key,
                 const cg_cost *costs)
{
	json_costs(json, key, report->events, report->event_count, costs);
}

void json_rates(const struct report *report, struct json *json, const char *key,
                const cg_cost *costs)
{
	if (report->rate_texts.count == 0)
		return;
	json_open(json, key, '{');
	for (size_t i = 0; i < report->rate_texts.count; i++) {
		const struct rate *rate = &report->rates[i];

		json_name_key(json,
		              cli_need_number(cg_name_add(report->cli->names, cg_text_of(rate->title))));
		json_percent(json, NULL, costs[rate->part], costs[rate->whole]);
	}
	json_close(json, '}');
}
