/* The report for a terminal or a log: the verdict, objects, causes and functions, on one screen. */
#include <stdlib.h>

#include "digest.h"
#include "print/table.h"

enum {
	LOG_WIDTH = 120,
	SMALL_SCREEN = 24,
	LARGE_SCREEN = 40,
	OBJECT_LINES = 3,
	LEAST_ROWS = 2,
	VERDICT_WIDTH = 6,
	LEAST_NAME = 12
};

static void put_styled(struct out *out, const char *style, const char *text)
{
	out_style(out, style);
	out_name(out, cg_text_of(text));
	out_style(out, style ? STYLE_PLAIN : NULL);
}

static const char *style_of(cg_cost change)
{
	return change > 0 ? STYLE_RED : change < 0 ? STYLE_GREEN : NULL;
}

static size_t room_after(const struct out *out, size_t used)
{
	if (out->width == 0)
		return SIZE_MAX / 2;
	return out->width > used + LEAST_NAME ? out->width - used : LEAST_NAME;
}

static char *fitted(struct cg_text name, size_t width)
{
	char *text = printable(name);

	shorten_name(text, width);
	return text;
}

/* Goes on from column `indent`, and breaks lines at blanks. */
static void put_wrapped(struct out *out, size_t indent, const char *text)
{
	const size_t room = room_after(out, indent);

	for (const char *rest = printable(cg_text_of(text)); *rest;) {
		const char *blank = strlen(rest) > room ? memrchr(rest, ' ', room + 1) : NULL;
		const size_t size = blank ? (size_t)(blank - rest) : strlen(rest);

		out_bytes(out, rest, size);
		out_char(out, '\n');
		rest += size + (blank != NULL);
		out_repeat(out, ' ', *rest ? indent : 0);
	}
}

static void put_verdict(const struct request *request, bool failed, struct out *out)
{
	const char *passed = request->limit_count > 0 ? STYLE_BOLD ";" STYLE_GREEN : STYLE_BOLD;

	put_styled(out, failed ? STYLE_BOLD ";" STYLE_RED : passed, verdict_of(request, failed));
	out_string(out, "  ");
}

/* Returns the columns that it took. */
static size_t put_change(struct out *out, const char *label, cg_cost before, cg_cost after)
{
	const char *head = cli_format(" %s -> %s  ", grouped(before), grouped(after));
	const char *change = before == after ? "no change"
	                                     : cli_format("%s (%s)", signed_percent(before, after),
	                                                  signed_count(after - before));

	put_styled(out, STYLE_BOLD, label);
	out_string(out, head);
	put_styled(out, style_of(after - before), change);
	return text_width(label) + strlen(head) + strlen(change);
}

static void put_total(const struct comparison *comparison, size_t event, struct out *out)
{
	const char *name = event_name(comparison, event), *limits = limits_of(comparison, event);
	const char *root = comparison->root == CG_NONE
	                       ? NULL
	                       : fitted(cg_function_name(comparison->names, comparison->root),
	                                room_after(out, 2 * out->width / 3));
	const size_t used =
		put_change(out, root ? cli_format("%s in %s", name, root) : name,
	               comparison->total[BEFORE][event], comparison->total[AFTER][event]);

	if (comparison->check_count == 0 && event == comparison->lead)
		limits = "no limit set";
	if (limits && strlen(limits) + 2 > room_after(out, VERDICT_WIDTH + used))
		out_format(out, ",\n%*s%s", VERDICT_WIDTH, "", limits);
	else if (limits)
		out_format(out, ", %s", limits);
	out_char(out, '\n');
	if (!root)
		return;
	out_repeat(out, ' ', VERDICT_WIDTH);
	put_change(out, cli_format("%s outside it", name), comparison->outside[BEFORE][event],
	           comparison->outside[AFTER][event]);
	out_char(out, '\n');
}

static void put_totals(const struct request *request, const struct comparison *comparison,
                       struct out *out)
{
	put_verdict(request, comparison->failed, out);
	put_total(comparison, comparison->lead, out);
	for (size_t event = 0; event < comparison->event_count; event++) {
		if (event == comparison->lead)
			continue;
		out_repeat(out, ' ', VERDICT_WIDTH);
		put_total(comparison, event, out);
	}
}

static void put_notes(const struct comparison *comparison, const char *benchmark, struct out *out)
{
	for (size_t i = 0; i < comparison->notes.count; i++) {
		put_styled(out, STYLE_YELLOW, "note: ");
		put_wrapped(
			out, VERDICT_WIDTH,
			cli_format("%s%s%s", benchmark, *benchmark ? ": " : "", comparison->notes.items[i]));
	}
}

/* Tables */

static struct table *open_table(struct out *out, const struct cg_names *names, const char *title)
{
	struct table *table = table_new(out, names, true);

	out_char(out, '\n');
	table_column(table, title, TABLE_NUMBER);
	table_column(table, "%", TABLE_NUMBER);
	table_column(table, "before", TABLE_SPARE);
	table_column(table, "after", TABLE_SPARE);
	return table;
}

static void put_figures(struct table *table, cg_cost before, cg_cost after)
{
	table_style(table, style_of(after - before));
	table_change(table, after - before);
	table_string(table, after == 0 && before != 0 ? "gone" : signed_percent(before, after));
	table_number(table, before);
	table_number(table, after);
}

/* Under --exact, directories may be all that tells two rows apart. */
static void put_path(const struct request *request, const struct comparison *comparison,
                     cg_name name, struct table *table)
{
	const struct cg_text path = cg_name_text(comparison->names, name);

	table_text(table, request->exact || request->top > 0 ? path : short_path(comparison, name));
}

static void put_objects(const struct request *request, const struct comparison *comparison,
                        const struct digest *digest, struct out *out)
{
	struct table *table = open_table(out, comparison->names, "change");

	table_column(table, comparison->root == CG_NONE ? "object" : "object, in the whole run",
	             TABLE_MAIN_PATH);
	for (size_t i = 0; i < digest->object_count; i++) {
		const struct row *row = &digest->objects[i];

		put_figures(table, row->before[comparison->lead], row->after[comparison->lead]);
		put_path(request, comparison, cg_function_identity(comparison->names, row->function).object,
		         table);
	}
	table_finish(table);
}

static void put_rows(const struct request *request, const struct comparison *comparison,
                     const struct digest *digest, struct out *out)
{
	struct table *table = open_table(out, comparison->names, "change");

	table_column(table, "limit", TABLE_WORD);
	table_column(
		table, comparison->root == CG_NONE ? "function (self cost)" : "function (self, whole run)",
		TABLE_NAME);
	table_column(table, "file", TABLE_PATH);
	for (size_t i = 0; i < digest->row_count; i++) {
		const struct row *row = &digest->rows[i];
		const struct cg_identity identity = cg_function_identity(comparison->names, row->function);

		put_figures(table, row->before[comparison->lead], row->after[comparison->lead]);
		table_style(table, STYLE_BOLD ";" STYLE_RED);
		table_string(table, row->exceeds ? "over" : "");
		table_name(table, identity.name);
		put_path(request, comparison, identity.file, table);
	}
	table_finish(table);
	if (digest->more_rows > 0) {
		put_styled(out, STYLE_DIM,
		           cli_format("and %s more; --top N shows them", grouped(digest->more_rows)));
		out_char(out, '\n');
	}
}

/* Causes */

/* The shorter name keeps what it needs, up to half of the room. */
static void put_call(const struct cg_names *names, const struct cg_cause *change, size_t room,
                     struct out *out)
{
	const struct cg_text caller = cg_function_name(names, change->caller);

	if (change->callee == CG_NONE) {
		put_styled(out, STYLE_BOLD, fitted(caller, room));
		return;
	}
	room -= strlen(" -> ");

	const struct cg_text callee = cg_function_name(names, change->callee);
	const char *from = fitted(caller, room - text_width(fitted(callee, room / 2)));
	put_styled(out, STYLE_BOLD, from);
	out_string(out, " -> ");
	put_styled(out, STYLE_BOLD, fitted(callee, room - text_width(from)));
}

static const char *details_of(const struct comparison *comparison, const struct cause *cause)
{
	const char *story = story_of(comparison, cause->change, "->");
	const char *sites = sites_of(comparison, cause);
	const cg_name home = cg_function_identity(comparison->names, cause->change->caller).file;
	const char *file = short_path(comparison, home).bytes;

	if (*sites)
		return cli_format("%s, at %s", story, sites);
	return *file && strcmp(file, "???") != 0 ? cli_format("%s, in %s", story, file) : story;
}

static size_t estimate_width(const struct digest *digest)
{
	size_t width = strlen("estimate");

	for (size_t i = 0; i < digest->cause_count; i++) {
		const size_t own = strlen(signed_count(digest->causes[i].change->explains));
		width = own > width ? own : width;
	}
	return width;
}

static void put_causes(const struct comparison *comparison, const struct digest *digest,
                       struct out *out)
{
	const size_t width = estimate_width(digest);

	out_char(out, '\n');
	put_styled(out, STYLE_BOLD, cli_format("%*s  cause", (int)width, "estimate"));
	out_char(out, '\n');
	for (size_t i = 0; i < digest->cause_count; i++) {
		const struct cg_cause *change = digest->causes[i].change;

		put_styled(out, style_of(change->explains),
		           cli_format("%*s  ", (int)width, signed_count(change->explains)));
		put_call(comparison->names, change, room_after(out, width + 2), out);
		out_format(out, "\n%*s", (int)width + 4, "");
		put_wrapped(out, width + 4, details_of(comparison, &digest->causes[i]));
	}
}

/* Reports */

/* Three titles with their blank lines, the totals, a footer and the prompt take the rest. */
static struct digest fit_screen(const struct request *request, const struct comparison *comparison,
                                const struct out *out)
{
	const size_t height = out->height < SMALL_SCREEN   ? SMALL_SCREEN
	                      : out->height > LARGE_SCREEN ? LARGE_SCREEN
	                                                   : out->height;
	const size_t causes = (height - SMALL_SCREEN) / 4 + 3;
	const struct digest first = digest_of(request, comparison, OBJECT_LINES, causes, 0);
	size_t used = 9 + comparison->event_count * (comparison->root == CG_NONE ? 1 : 2) +
	              2 * comparison->notes.count + first.object_count + 2 * first.cause_count;

	for (size_t i = 0; i < first.cause_count; i++)
		used += strlen(details_of(comparison, &first.causes[i])) >
		        room_after(out, estimate_width(&first) + 4);
	return digest_of(request, comparison, OBJECT_LINES, causes,
	                 height > used + LEAST_ROWS ? height - used : LEAST_ROWS);
}

static void choose_width(const struct request *request, struct out *out)
{
	if (!out->terminal && request->top == 0)
		out->width = LOG_WIDTH;
}

void print_text(const struct request *request, const struct comparison *comparison, struct out *out)
{
	choose_width(request, out);

	const struct digest digest = fit_screen(request, comparison, out);
	put_totals(request, comparison, out);
	put_notes(comparison, "", out);
	if (digest.object_count > 0)
		put_objects(request, comparison, &digest, out);
	if (digest.cause_count > 0)
		put_causes(comparison, &digest, out);
	if (digest.row_count > 0)
		put_rows(request, comparison, &digest, out);
}

static void put_benchmark(struct table *table, const struct benchmark *benchmark)
{
	const struct comparison *comparison = benchmark->comparison;

	if (comparison) {
		put_figures(table, comparison->total[BEFORE][comparison->lead],
		            comparison->total[AFTER][comparison->lead]);
		table_string(table, event_name(comparison, comparison->lead));
		table_style(table, comparison->failed ? STYLE_BOLD ";" STYLE_RED : STYLE_GREEN);
		table_string(table, comparison->failed            ? "FAIL"
		                    : comparison->check_count > 0 ? "pass"
		                                                  : "compared");
	} else {
		for (size_t column = 0; column < 5; column++)
			table_string(table, "");
		table_string(table, one_sided(benchmark->sides));
	}
	table_string(table, benchmark->name);
}

void print_suite_text(const struct request *request, const struct suite *suite, struct out *out)
{
	choose_width(request, out);
	put_verdict(request, suite->failed > 0, out);
	out_format(out, "%s\n", suite_summary(request, suite));
	for (size_t i = suite->failed; i < suite->count; i++)
		if (suite->benchmarks[i].comparison)
			put_notes(suite->benchmarks[i].comparison, suite->benchmarks[i].name, out);

	struct table *table = open_table(out, NULL, "change");
	table_column(table, "event", TABLE_WORD);
	table_column(table, "verdict", TABLE_WORD);
	table_column(table, "benchmark", TABLE_MAIN_PATH);
	for (size_t i = 0; i < suite->count; i++)
		put_benchmark(table, &suite->benchmarks[i]);
	table_finish(table);
	for (size_t i = 0; i < suite->failed; i++) {
		out_char(out, '\n');
		put_styled(out, STYLE_BOLD, cli_format("== %s", suite->benchmarks[i].name));
		out_char(out, '\n');
		print_text(request, suite->benchmarks[i].comparison, out);
	}
}
