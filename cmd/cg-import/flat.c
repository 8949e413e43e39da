/* gprof's flat table, which Ruby's profile library prints too. */
#include "report.h"

/* The unit of the per-call columns is a prefix and a letter for the measure, as in ms/call. */
static int32_t exponent_of(struct cg_text unit)
{
	static const char prefixes[] = "afpnum KMGT";
	const char *prefix =
		unit.size == 2 ? memchr(prefixes, unit.bytes[0], sizeof prefixes - 1) : NULL;

	return prefix ? 3 * (int32_t)(prefix - strchr(prefixes, ' ')) : 0;
}

void flat_read_heading(struct flat *flat, struct cg_text line)
{
	for (struct cg_text word; (word = cg_take_word(&line)).size > 0;) {
		if (cg_take_suffix(&word, "/call")) {
			flat->per_call_columns++;
			flat->per_call_exponent = exponent_of(word);
		}
	}
}

bool is_flat_row(struct cg_text line)
{
	struct figure figure;

	return take_figure(&line, &figure) && (line.size == 0 || cg_is_digit(*trim_start(line).bytes));
}

/* The call columns are blank for a function whose calls were not counted. */
static bool take_calls(const struct flat *flat, struct cg_text *line, struct flat_row *row)
{
	if (!take_count(line, &row->calls))
		return true;

	/* BSD's gprof gives the routines of the profiler itself no calls, and a percentage. */
	struct cg_text rest = *line;
	if (row->calls == 0 && cg_text_ends(cg_take_word(&rest), "%")) {
		*line = rest;
		return true;
	}
	return (flat->per_call_columns < 1 || take_figure(line, &row->self_per_call)) &&
	       (flat->per_call_columns < 2 || take_figure(line, &row->total_per_call));
}

void flat_read_row(struct import *import, struct flat *flat, struct cg_text line)
{
	struct flat_row row = {0};
	struct figure cumulative;
	struct cg_text rest = line;

	if (!take_figure(&rest, &row.percent) || !take_figure(&rest, &cumulative) ||
	    !take_figure(&rest, &row.self) || !take_calls(flat, &rest, &row) || rest.size == 0 ||
	    cg_is_digit(*trim_start(rest).bytes)) {
		import_reject(import, line, "a row of the flat table");
		return;
	}
	row.name = import_name(import, rest);
	flat->cumulative = cumulative.value;
	flat->rows = cli_grow(flat->rows, flat->count, sizeof row);
	flat->rows[flat->count++] = row;
}

bool flat_lacks_rows(const struct flat *flat)
{
	cg_cost sum = 0, rounding = 0;

	for (size_t i = 0; i < flat->count; i++) {
		sum += flat->rows[i].percent.value;
		rounding += flat->rows[i].percent.step / 2;
	}
	return flat->count == 0 || (sum > 0 && sum + rounding < 100 * FIGURE_ONE - FIGURE_ONE / 2);
}

static struct figure over_all_calls(const struct flat *flat, struct figure per_call, uint64_t calls)
{
	cg_cost numerator = calls, denominator = 1;

	for (int32_t i = 0; i < flat->per_call_exponent; i++)
		numerator *= 10;
	for (int32_t i = 0; i > flat->per_call_exponent; i--)
		denominator *= 10;
	return figure_times(per_call, numerator, denominator);
}

struct figure flat_total(const struct flat *flat, const struct flat_row *row)
{
	return over_all_calls(flat, row->total_per_call, row->calls);
}

/*
 * The stated total is rounded as coarsely as any time, and GNU gprof's percentages can add up to
 * more than 100. But each row's time and percentage bound what 100% stands for.
 */
static cg_cost fit_total(const struct flat *flat, cg_cost stated, cg_cost unit)
{
	const cg_cost whole = 100 * FIGURE_ONE;
	cg_cost least = 0, most = -1;

	for (const struct flat_row *row = flat->rows; row < flat->rows + flat->count; row++) {
		const struct figure percent = row->percent;
		const struct figure self =
			figure_refine(row->self, over_all_calls(flat, row->self_per_call, row->calls), unit);

		if (percent.value < FIGURE_ONE)
			continue;

		const cg_cost low =
			cg_scale(self.value - self.step / 2, whole, percent.value + percent.step / 2);
		const cg_cost high =
			cg_scale(self.value + self.step / 2, whole, percent.value - percent.step / 2);
		least = low > least ? low : least;
		most = most < 0 || high < most ? high : most;
	}
	return least > most || (stated >= least && stated <= most) ? stated : (least + most) / 2;
}

void flat_settle(struct flat *flat, cg_cost total, cg_cost unit)
{
	if (flat->count == 0)
		return;
	total = fit_total(flat, total, unit);
	for (struct flat_row *row = flat->rows; row < flat->rows + flat->count; row++) {
		const struct figure by_calls = over_all_calls(flat, row->self_per_call, row->calls);
		struct figure self = figure_refine(row->self, figure_share(row->percent, total), unit);

		self = figure_refine(figure_refine(self, by_calls, unit), row->self, unit);
		row->self_cost = whole_units(self.value, unit);

		const cg_cost inclusive = whole_units(flat_total(flat, row).value, unit);
		if (row->total_per_call.value > row->self_per_call.value && inclusive > row->self_cost)
			row->child_cost = inclusive - row->self_cost;
	}
}
