#include "view/wording.h"

#include "print/out.h"

static const char *number(struct pool *pool, cg_cost value, bool plus)
{
	char text[GROUPED_SIZE];

	format_grouped(text, value, plus);
	return pool_format(pool, "%s", text);
}

const char *grouped(struct pool *pool, cg_cost value)
{
	return number(pool, value, false);
}

const char *signed_count(struct pool *pool, cg_cost value)
{
	return number(pool, value, true);
}

const char *signed_percent(struct pool *pool, cg_cost before, cg_cost after)
{
	char text[CG_NUMBER_SIZE];

	if (before == 0)
		return after == 0 ? "0.00%" : "new";
	cg_format_percent(text, cg_magnitude(after - before), before);
	return pool_format(pool, "%s%s%%", after > before ? "+" : after < before ? "-" : "", text);
}

const char *row_percent(struct pool *pool, cg_cost before, cg_cost after)
{
	return after == 0 && before != 0 ? "gone" : signed_percent(pool, before, after);
}

const char *plural(cg_cost count)
{
	return count == 1 ? "" : "s";
}

const char *verdict_of(const struct comparison *comparison)
{
	return comparison->failed ? "FAIL" : comparison->check_count > 0 ? "PASS" : "INFO";
}

const char *one_sided(uint8_t sides)
{
	return sides == CG_AFTER ? "added" : "removed";
}

static const char *outcome_of(struct pool *pool, const struct check *check)
{
	static const char *const phrases[LIMIT_KINDS][2] = {
		[LIMIT_RISE] = {"within the limit of", "over the limit of"},
		[LIMIT_EACH] = {"each function within"},
		[LIMIT_FALL] = {"no fall of more than", "a fall of more than"},
		[LIMIT_MAX] = {"within the maximum of", "over the maximum of"},
	};
	const struct amount *most = &check->limit->amount;
	const char *limit = most->is_share ? most->text : grouped(pool, most->count);

	if (check->limit->kind == LIMIT_EACH && check->breaches > 0)
		return pool_format(pool, "%s function%s over the limit of %s",
		                   grouped(pool, check->breaches), plural(check->breaches), limit);
	return pool_format(pool, "%s %s", phrases[check->limit->kind][check->breaches], limit);
}

const char *limits_of(const struct comparison *comparison, size_t event)
{
	const char *text = NULL;

	for (size_t i = 0; i < comparison->check_count; i++)
		if (comparison->checks[i].event == event)
			text = pool_format(comparison->pool, "%s%s%s", text ? text : "", text ? "; " : "",
			                   outcome_of(comparison->pool, &comparison->checks[i]));
	return text;
}
