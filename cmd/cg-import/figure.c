#include "figure.h"

/* Far above any real figure, and low enough that sums and shares of figures cannot overflow. */
#define LARGEST ((cg_cost)1000000000000000 * FIGURE_ONE)

bool take_figure(struct cg_text *rest, struct figure *figure)
{
	struct cg_text after = *rest, fraction = cg_take_word(&after);
	const bool negative = cg_take_prefix(&fraction, "-");
	const struct cg_text whole = cg_take_until(&fraction, '.');
	uint64_t units = 0;

	if ((whole.size > 0 && !cg_parse_count(whole, &units)) ||
	    !cg_consists_of(fraction, cg_is_digit))
		return false;

	struct figure parsed = {units * FIGURE_ONE, FIGURE_ONE};
	for (size_t i = 0; i < fraction.size && parsed.step > 1; i++) {
		parsed.step /= 10;
		parsed.value += (fraction.bytes[i] - '0') * parsed.step;
	}
	/* A difference of two floating-point times can come out as -0.00. */
	if (parsed.value > (negative ? 0 : LARGEST))
		return false;
	*figure = parsed;
	*rest = after;
	return true;
}

bool take_count(struct cg_text *rest, uint64_t *count)
{
	struct cg_text after = *rest;
	uint64_t parsed;

	if (!cg_parse_count(cg_take_word(&after), &parsed))
		return false;
	*count = parsed;
	*rest = after;
	return true;
}

struct figure figure_times(struct figure figure, cg_cost numerator, cg_cost denominator)
{
	if (numerator == 0 || figure.step == 0 ||
	    figure.value + figure.step > LARGEST * 10000000000 / numerator ||
	    (figure.value + figure.step) * numerator / denominator > LARGEST)
		return (struct figure){0};

	const cg_cost step = figure.step * numerator / denominator;
	return (struct figure){figure.value * numerator / denominator, step > 0 ? step : 1};
}

struct figure figure_share(struct figure percent, cg_cost total)
{
	const cg_cost whole = 100 * FIGURE_ONE;

	if (total == 0 || percent.step == 0 || percent.value > 2 * whole)
		return (struct figure){0};
	return (struct figure){cg_scale(total, percent.value, whole),
	                       cg_scale(total, percent.step, whole) + 1};
}

struct figure figure_refine(struct figure figure, struct figure other, cg_cost unit)
{
	if (other.step == 0)
		return figure;

	struct figure fine = other.step < figure.step ? other : figure;
	const struct figure coarse = other.step < figure.step ? figure : other;
	/* One unit short of half a step, so that rounding to units does not leave the range. */
	const cg_cost reach = coarse.step / 2 > unit ? coarse.step / 2 - unit : 0;

	if (2 * cg_magnitude(whole_units(fine.value, unit) * unit - coarse.value) >= coarse.step)
		fine.value = fine.value > coarse.value ? coarse.value + reach : coarse.value - reach;
	return fine;
}

cg_cost whole_units(cg_cost value, cg_cost unit)
{
	return (value + unit / 2) / unit;
}
