/* Reads limits, has their events loaded, and holds a comparison against them. */
#include <stdlib.h>

#include "diff.h"

enum { MOST_DIGITS = 30 };

struct amount parse_amount(const char *option, const char *text)
{
	const size_t size = strlen(text);
	struct amount amount = {text, size > 0 && text[size - 1] == '%'};

	if (amount.is_share) {
		amount.share = cli_percent(option, text);
		return amount;
	}
	if (size == 0 || size > MOST_DIGITS || strspn(text, "0123456789") != size)
		cli_fail_usage("%s takes a count such as 5000 or a percentage such as 0.5%%, not '%s'",
		               option, text);
	for (size_t i = 0; i < size; i++)
		amount.count = amount.count * 10 + (text[i] - '0');
	return amount;
}

void add_limits(struct request *request, struct cli_list texts, bool each)
{
	const char *option = each ? "--limit-each" : "--limit";

	for (size_t i = 0; i < texts.count; i++) {
		const char *text = texts.items[i], *equals = strrchr(text, '=');

		if (equals == text)
			cli_fail_usage("%s has no event before the = in '%s'", option, text);
		request->limits = cli_grow(request->limits, request->limit_count, sizeof(struct limit));
		request->limits[request->limit_count++] = (struct limit){
			equals ? cli_need(strndup(text, (size_t)(equals - text))) : NULL,
			parse_amount(option, equals ? equals + 1 : text),
			each,
		};
	}
}

/* Events */

/* Cyc, for the item Cyc=Ir+10*Bcm. */
static struct cg_text label_of(const char *item)
{
	return cg_text_trim((struct cg_text){item, strcspn(item, "=,")});
}

/* The item of the list that defines a formula of this name, or else the name. */
static struct cg_text definition_of(const char *list, const char *name)
{
	for (const char *item = list; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL)
		if (item[strcspn(item, "=,")] == '=' && cg_text_is(label_of(item), name))
			return (struct cg_text){item, strcspn(item, ",")};
	return cg_text_of(name);
}

static const char *with_item(const char *list, struct cg_text item)
{
	return cli_format("%s%s%.*s", list ? list : "", list ? "," : "", (int)item.size, item.bytes);
}

const char *events_to_read(const struct request *request)
{
	const char *list = request->cli->events ? request->cli->events : ""; /* the first event */

	/* Definitions go first, since another limit may use one by its name. */
	for (int defines = 1; defines >= 0; defines--) {
		for (size_t i = 0; i < request->limit_count; i++) {
			const char *event = request->limits[i].event;

			if (event && (strchr(event, '=') != NULL) == defines)
				list = with_item(list, definition_of(list, event));
		}
	}
	return list;
}

const char *same_events(const char *list, const struct cg_profile *before)
{
	const char *same = NULL;

	for (size_t i = 0; i < before->event_count; i++)
		same = with_item(same,
		                 definition_of(list, cg_name_text(before->names, before->events[i]).bytes));
	return same;
}

/* A list such as Ir,Dr names none, lest only its first be checked. */
static bool names_event(const struct limit *limit, const char *event)
{
	return limit->event &&
	       (strcmp(limit->event, event) == 0 || strcmp(limit->event, "all") == 0 ||
	        (!strchr(limit->event, ',') && cg_text_is(label_of(limit->event), event)));
}

/* A limit that names no event holds for the first, and for those that no other limit names. */
static bool applies(const struct request *request, const struct limit *limit,
                    const struct comparison *comparison, size_t event)
{
	if (limit->event)
		return names_event(limit, event_name(comparison, event));
	for (size_t i = 0; event > 0 && i < request->limit_count; i++)
		if (names_event(&request->limits[i], event_name(comparison, event)))
			return false;
	return true;
}

/* Judging */

static int compare_amount(cg_cost rise, struct amount amount, cg_cost base)
{
	return amount.is_share ? cli_compare_share(rise, amount.share, base)
	                       : (rise > amount.count) - (rise < amount.count);
}

static size_t count_breaches(const struct request *request, struct comparison *comparison,
                             struct check check, const bool *in_scope)
{
	const struct amount most = check.limit->amount;
	const cg_cost total = comparison->total[BEFORE][check.event];
	size_t count = 0;

	if (!check.limit->each)
		return compare_amount(comparison->total[AFTER][check.event] - total, most, total) > 0;
	for (size_t i = 0; i < comparison->row_count; i++) {
		struct row *row = &comparison->rows[i];
		const cg_cost rise = row_change(row, check.event);

		if ((!in_scope || in_scope[row->function]) &&
		    compare_amount(rise, most, row->before[check.event]) > 0 &&
		    compare_amount(rise, request->floor, total) >= 0) {
			row->exceeds = true;
			count++;
		}
	}
	return count;
}

void check_limits(const struct request *request, struct comparison *comparison,
                  const bool *in_scope)
{
	comparison->checks =
		cli_allocate(request->limit_count * comparison->event_count, sizeof(struct check));
	for (size_t i = 0; i < request->limit_count; i++) {
		const size_t earlier = comparison->check_count;

		for (size_t event = 0; event < comparison->event_count; event++) {
			struct check check = {&request->limits[i], event};

			if (!applies(request, check.limit, comparison, event))
				continue;
			check.breaches = count_breaches(request, comparison, check, in_scope);
			comparison->checks[comparison->check_count++] = check;
			if (check.breaches > 0 && !comparison->failed)
				comparison->lead = event;
			comparison->failed |= check.breaches > 0;
		}
		if (comparison->check_count == earlier)
			cli_fail_usage("a limit names one event, and '%s' is none", request->limits[i].event);
	}
}
