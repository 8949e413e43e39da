/* Reads the arguments of options: numbers, choices and percentages. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { MOST_DECIMALS = 10 };

uint64_t cli_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
	const char *problem;
	const long long value =
		strtonum(text, (long long)least, most > INT64_MAX ? INT64_MAX : (long long)most, &problem);

	if (problem)
		cli_fail_usage("%s takes a whole number, and '%s' is %s", option, text, problem);
	return (uint64_t)value;
}

size_t cli_top(const char *text, size_t otherwise)
{
	uint64_t count;

	if (!text)
		return otherwise;
	if (strcmp(text, "all") == 0)
		return SIZE_MAX;
	if (!cg_parse_count(cg_text_of(text), &count))
		cli_fail_usage("--top takes a whole number or all, not '%s'", text);
	return count;
}

size_t cli_choice(const char *option, const char *text, const char *const *choices)
{
	char listed[256] = "";

	for (size_t i = 0; choices[i]; i++) {
		if (strcmp(text, choices[i]) == 0)
			return i;
		strlcat(listed, i == 0 ? "" : choices[i + 1] ? ", " : " or ", sizeof listed);
		strlcat(listed, choices[i], sizeof listed);
	}
	cli_fail_usage("%s takes %s, not '%s'", option, listed, text);
}

bool cli_parse_percent(const char *text, struct cli_share *share)
{
	static const char digits[] = "0123456789";
	const size_t units = strspn(text, digits);
	const size_t decimals = text[units] == '.' ? strspn(text + units + 1, digits) : 0;
	const char *end = text + units + (text[units] == '.') + decimals;

	*share = (struct cli_share){0, 100};
	if (units + decimals == 0 || units > MOST_DECIMALS || decimals > MOST_DECIMALS ||
	    (*end != '\0' && strcmp(end, "%") != 0))
		return false;
	for (const char *at = text; at < end; at++)
		if (*at != '.')
			share->numerator = share->numerator * 10 + (*at - '0');
	for (size_t i = 0; i < decimals; i++)
		share->denominator *= 10;
	return true;
}

struct cli_share cli_percent(const char *option, const char *text)
{
	struct cli_share share;

	if (!cli_parse_percent(text, &share))
		cli_fail_usage("%s takes a percentage such as 2 or 0.5, not '%s'", option, text);
	return share;
}

struct cli_share cli_threshold(const char *option, const char *text)
{
	const struct cli_share share = cli_percent(option, text);

	if (share.numerator > share.denominator)
		cli_fail_usage("%s takes a percentage from 0 to 100, not '%s'", option, text);
	return share;
}

int cli_compare_share(cg_cost part, struct cli_share share, cg_cost whole)
{
	const cg_cost times = cg_magnitude(whole) / share.denominator;
	const cg_cost rest = cg_magnitude(whole) % share.denominator * share.numerator;
	cg_cost floor;

	if (__builtin_mul_overflow(times, share.numerator, &floor) ||
	    __builtin_add_overflow(floor, rest / share.denominator, &floor))
		return -1;
	if (part != floor)
		return part < floor ? -1 : 1;
	return rest % share.denominator == 0 ? 0 : -1;
}
