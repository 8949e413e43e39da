#include "view/limits.h"

#include <string.h>

enum { MOST_DIGITS = 30 };

static const char *const option_names[LIMIT_KINDS] = {"--limit", "--limit-each", "--limit-fall",
                                                      "--max"};

static bool parse_amount(const char *option, const char *text, bool allows_share,
                         struct amount *amount, struct cg_error *error)
{
	const struct cg_text digits = cg_text_of(text);

	*amount = (struct amount){text, allows_share && cg_text_ends(digits, "%")};
	if (amount->is_share ? !cli_parse_percent(text, &amount->share)
	                     : digits.size > MOST_DIGITS || !cg_consists_of(digits, cg_is_digit))
		return cli_error(error, CG_ERROR_USAGE, NULL, 0,
		                 "%s takes a count such as 5000%s, not '%s'", option,
		                 allows_share ? " or a percentage such as 0.5%" : "", text);
	for (size_t i = 0; !amount->is_share && i < digits.size; i++)
		amount->count = amount->count * 10 + (text[i] - '0');
	return true;
}

bool limits_add(struct limits *limits, struct pool *pool, enum limit_kind kind, const char *text,
                struct cg_error *error)
{
	const char *option = option_names[kind], *equals = strrchr(text, '=');
	struct limit limit = {kind};

	if (equals == text)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0, "%s has no event before the = in '%s'",
		                 option, text);
	if (!parse_amount(option, equals ? equals + 1 : text, kind != LIMIT_MAX, &limit.amount, error))
		return false;
	if (equals)
		limit.event = pool_format(pool, "%.*s", (int)(equals - text), text);
	limits->items = pool_grow(pool, limits->items, limits->count, sizeof limit);
	limits->items[limits->count++] = limit;
	return true;
}

bool limits_set_floor(struct limits *limits, const char *text, struct cg_error *error)
{
	return parse_amount("--floor", text, true, &limits->floor, error);
}

const char *limits_events(const struct limits *limits, struct pool *pool, const char *chosen)
{
	const char *list = chosen ? chosen : ""; /* an empty item is the first event */

	/* Definitions go first, since another limit may use one by its name. */
	for (int defines = 1; defines >= 0; defines--) {
		for (size_t i = 0; i < limits->count; i++) {
			const struct cg_text event = cg_text_of(limits->items[i].event ?: "");

			if (event.size > 0 && (cg_event_label(event).size < event.size) == defines &&
			    !cg_lists_event(list, event))
				list = pool_format(pool, "%s,%s", list, event.bytes);
		}
	}
	return list;
}

int compare_amount(cg_cost value, struct amount amount, cg_cost base)
{
	return amount.is_share ? cli_compare_share(value, amount.share, base)
	                       : (value > amount.count) - (value < amount.count);
}
