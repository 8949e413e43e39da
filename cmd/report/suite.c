/*
 * The report on a suite. A benchmark's details are written to a spool when it is added, and only
 * its row is kept, so memory does not follow the size of the profiles.
 */
#include <stdlib.h>

#include "cli/files.h"
#include "cli/spawn.h"
#include "report/causes.h"
#include "report/comparison_formats.h"
#include "report/prose.h"
#include "view/wording.h"

enum { MARKDOWN_ROWS = 200, NAMES_IN_NOTE = 5 };

/* In the order of the report. */
enum outcome { ERRED, FAILED, OTHER, OUTCOMES };

struct suite_row {
	const char *name, *event, *verdict; /* with no event, there are no figures */
	cg_cost before, after, spread;
};

struct shared_note {
	const char *text;
	struct cli_list benchmarks;
};

struct suite_report {
	struct out *out;
	struct report_style style;
	struct pool *pool;
	struct suite_row *rows[OUTCOMES];
	size_t counts[OUTCOMES], compared;
	bool has_limits, has_spread;
	struct out *spools[OUTCOMES];
	size_t markdown_size; /* of the details in the spools */
	struct cg_names *note_numbers;
	struct shared_note *notes;
	size_t note_count;
};

struct suite_report *suite_report_new(struct out *out, struct report_style style)
{
	struct pool *pool = pool_new();
	struct suite_report *report = pool_allocate(pool, 1, sizeof *report);

	choose_width(out, style);
	*report = (struct suite_report){out, style, pool, .note_numbers = cli_need(cg_names_new())};
	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
		struct out *spool = pool_own(pool, out_new(-1, "a temporary file"), free);

		spool->colour = out->colour;
		spool->aligned = out->aligned;
		spool->width = out->width;
		spool->height = out->height;
		report->spools[outcome] = spool;
	}
	return report;
}

/* Adding */

static void add_note(struct suite_report *report, const char *name, const char *text)
{
	const size_t index = cli_need_number(cg_name_add(report->note_numbers, cg_text_of(text))) - 1;

	if (index == report->note_count) {
		report->notes = pool_grow(report->pool, report->notes, index, sizeof *report->notes);
		report->notes[report->note_count++].text = pool_format(report->pool, "%s", text);
	}
	pool_append(report->pool, &report->notes[index].benchmarks, name);
}

static void add_notes(struct suite_report *report, const struct benchmark *benchmark,
                      const char *name)
{
	const struct comparison *comparison = benchmark->comparison;
	const enum report_format format = report->style.format;

	for (size_t i = 0; i < benchmark->notes.count; i++)
		add_note(report, name, benchmark->notes.items[i]);
	if (!comparison)
		return;
	for (size_t i = 0; i < comparison->notes.count; i++) {
		if (!comparison->failed)
			add_note(report, name, comparison->notes.items[i]);
		else if (format != REPORT_TEXT)
			cli_note("%s: %s", name, comparison->notes.items[i]);
	}
	if (comparison->improved && !comparison->failed && report->style.record_again)
		add_note(report, name,
		         pool_format(comparison->pool,
		                     "the total fell by more than the limit; record the baseline again "
		                     "with %s, or a later rise will pass",
		                     report->style.record_again));
}

static const char *message_of(struct pool *pool, const struct cg_error *error)
{
	if (!error->file)
		return error->message;
	if (error->line == 0)
		return pool_format(pool, "%s: %s", error->file, error->message);
	return pool_format(pool, "%s:%ju: %s", error->file, (uintmax_t)error->line, error->message);
}

static void spool_text(struct suite_report *report, struct out *out, struct pool *pool,
                       const struct benchmark *benchmark)
{
	out_char(out, '\n');
	put_styled(out, STYLE_BOLD, pool_format(pool, "== %s", benchmark->name));
	out_char(out, '\n');
	if (benchmark->comparison) {
		comparison_text(out, benchmark->comparison, report->style.top, true);
		return;
	}
	put_verdict(out, "ERROR");
	put_wrapped(out, VERDICT_WIDTH, message_of(pool, benchmark->error));
	for (struct cg_text rest = cg_text_of(benchmark->log ?: ""); rest.size > 0;) {
		out_format(out, "%*s| ", VERDICT_WIDTH, "");
		out_name(out, cg_take_until(&rest, '\n'));
		out_char(out, '\n');
	}
}

/* The details get half of a comment, and the table and notes the other. */
static void spool_markdown(struct suite_report *report, struct out *out, struct pool *pool,
                           const struct benchmark *benchmark)
{
	struct page page = {out, pool, MARKDOWN_MOST_BYTES / 2 + report->markdown_size};
	const char *title = pool_format(pool, "\n#### %s", page_name(&page, benchmark->name));

	page.full = page.size > MARKDOWN_MOST_BYTES;
	if (benchmark->comparison) {
		comparison_markdown(&page, benchmark->comparison, report->style.top, true, title);
	} else {
		page_put(&page, "%s ERROR\n", title);
		page_note(&page, "**Error**", message_of(pool, benchmark->error));
	}
	report->markdown_size = page.size - MARKDOWN_MOST_BYTES / 2;
}

static void put_json_error(struct json *json, const struct benchmark *benchmark)
{
	const struct cg_error *error = benchmark->error;

	json_open(json, "error", '{');
	json_string(json, "kind", cg_error_kind_name(error->kind));
	if (error->file)
		json_string(json, "file", error->file);
	else
		json_null(json, "file");
	if (error->line)
		json_number(json, "line", error->line);
	else
		json_null(json, "line");
	json_string(json, "message", error->message);
	if (benchmark->log)
		json_string(json, "log", benchmark->log);
	json_close(json, '}');
}

static void spool_json(struct json *json, const struct benchmark *benchmark)
{
	json_open_row(json);
	json_string(json, "name", benchmark->name);
	json_string(json, "status",
	            benchmark->comparison ? "compared"
	            : benchmark->error    ? "error"
	                                  : one_sided(benchmark->only_side));
	if (benchmark->comparison)
		comparison_json(json, benchmark->comparison);
	else if (benchmark->error)
		put_json_error(json, benchmark);
	json_close(json, '}');
}

static struct suite_row row_of(struct suite_report *report, const struct benchmark *benchmark)
{
	const struct comparison *comparison = benchmark->comparison;
	struct suite_row row = {pool_format(report->pool, "%s", benchmark->name), .spread = -1};

	if (!comparison) {
		row.verdict = benchmark->error ? "ERROR" : one_sided(benchmark->only_side);
		return row;
	}
	row.event = pool_format(report->pool, "%s", event_name(comparison, comparison->lead));
	row.verdict = comparison->failed ? "FAIL" : comparison->check_count > 0 ? "pass" : "compared";
	row.before = comparison->total[BEFORE][comparison->lead];
	row.after = comparison->total[AFTER][comparison->lead];
	row.spread = spread_of(comparison, comparison->lead);
	report->compared++;
	report->has_limits |= comparison->check_count > 0;
	report->has_spread |= row.spread >= 0;
	return row;
}

void suite_report_add(struct suite_report *report, const struct benchmark *benchmark)
{
	const bool failed = benchmark->comparison && benchmark->comparison->failed;
	const enum outcome outcome = benchmark->error ? ERRED : failed ? FAILED : OTHER;
	const struct suite_row row = row_of(report, benchmark);
	const size_t index = report->counts[outcome]++;
	struct out *spool = report->spools[outcome];
	struct pool *pool = pool_new();

	report->rows[outcome] = pool_grow(report->pool, report->rows[outcome], index, sizeof row);
	report->rows[outcome][index] = row;
	add_notes(report, benchmark, row.name);
	if (benchmark->error)
		cli_report(benchmark->error);
	/* CI masks secrets in its log, but not in a comment. */
	if (benchmark->log && report->style.format == REPORT_MARKDOWN)
		cli_note("%s last wrote: %s", benchmark->name, in_one_line(pool, benchmark->log));
	if (report->style.format == REPORT_JSON)
		spool_json(&(struct json){spool, .follows = index > 0}, benchmark);
	else if (report->style.format == REPORT_ANNOTATIONS && benchmark->comparison)
		causes_annotations(spool, benchmark->comparison, benchmark->name, report->style.top);
	else if (outcome != OTHER && report->style.format == REPORT_MARKDOWN)
		spool_markdown(report, spool, pool, benchmark);
	else if (outcome != OTHER && report->style.format == REPORT_TEXT)
		spool_text(report, spool, pool, benchmark);
	pool_free(pool);
}

/* Printing */

static const char *suite_verdict(const struct suite_report *report)
{
	if (report->counts[ERRED] > 0)
		return "ERROR";
	return report->counts[FAILED] > 0 ? "FAIL" : report->has_limits ? "PASS" : "INFO";
}

static const char *summary_of(const struct suite_report *report)
{
	struct pool *pool = report->pool;
	const size_t errors = report->counts[ERRED], failures = report->counts[FAILED];
	const char *all = pool_format(pool, "%s benchmark%s", grouped(pool, report->compared),
	                              plural(report->compared));
	const char *rest =
		failures > 0 ? pool_format(pool, "%s of %s over a limit", grouped(pool, failures), all)
		: report->has_limits    ? pool_format(pool, "%s within the limits", all)
		: report->compared == 0 ? "none compared"
								: pool_format(pool, "%s compared; no limit is set", all);

	return errors == 0 ? rest
	                   : pool_format(pool, "%s benchmark%s could not be checked; %s",
	                                 grouped(pool, errors), plural(errors), rest);
}

/* "parse, hash: the sides differ in ..." */
static const char *note_text(const struct suite_report *report, const struct shared_note *note)
{
	const size_t count = note->benchmarks.count;
	const char *names = note->benchmarks.items[0];

	for (size_t i = 1; i < count && i < NAMES_IN_NOTE; i++)
		names = pool_format(report->pool, "%s, %s", names, note->benchmarks.items[i]);
	if (count > NAMES_IN_NOTE)
		names = pool_format(report->pool, "%s and %zu more", names, count - NAMES_IN_NOTE);
	return pool_format(report->pool, "%s: %s", names, note->text);
}

static const char *spread_text(const struct suite_report *report, const struct suite_row *row)
{
	char percent[CG_NUMBER_SIZE];

	if (row->spread < 0 || row->after == 0)
		return "";
	cg_format_percent(percent, row->spread, row->after);
	return pool_format(report->pool, "%s%%", percent);
}

static void put_text_row(const struct suite_report *report, struct table *table,
                         const struct suite_row *row, enum outcome outcome)
{
	if (row->event)
		put_figures(table, report->pool, row->before, row->after);
	for (size_t column = 0; !row->event && column < 4; column++)
		table_string(table, "");
	if (report->has_spread)
		table_string(table, spread_text(report, row));
	table_string(table, row->event ?: "");
	table_style(table, outcome != OTHER ? STYLE_BOLD ";" STYLE_RED
	                   : row->event     ? STYLE_GREEN
	                                    : NULL);
	table_string(table, row->verdict);
	table_string(table, row->name);
}

static void put_text(const struct suite_report *report)
{
	put_verdict(report->out, suite_verdict(report));
	out_format(report->out, "%s\n", summary_of(report));
	for (size_t i = 0; i < report->note_count; i++)
		put_note(report->out, note_text(report, &report->notes[i]));

	struct table *table = open_change_table(report->out, NULL);
	if (report->has_spread)
		table_column(table, "spread", TABLE_NUMBER);
	table_column(table, "event", TABLE_WORD);
	table_column(table, "verdict", TABLE_WORD);
	table_column(table, "benchmark", TABLE_MAIN_PATH);
	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
		for (size_t i = 0; i < report->counts[outcome]; i++)
			put_text_row(report, table, &report->rows[outcome][i], outcome);
	table_finish(table);
}

static void put_markdown_row(const struct suite_report *report, struct page *page,
                             const struct suite_row *row, enum outcome outcome)
{
	const char *bold = outcome == OTHER ? "" : "**";

	page_put(page, "| %s | %s |%s %s | %s%s%s |\n", page_name(page, row->name),
	         row->event ? page_figures(page, row->before, row->after) : "| | |",
	         report->has_spread ? pool_format(page->pool, " %s |", spread_text(report, row)) : "",
	         page_name(page, row->event ?: ""), bold, row->verdict, bold);
}

static void put_markdown(const struct suite_report *report)
{
	const size_t details = report->markdown_size < MARKDOWN_MOST_BYTES / 2
	                           ? report->markdown_size
	                           : MARKDOWN_MOST_BYTES / 2;
	struct page page = {report->out, report->pool, details};
	size_t count = 0;

	page_put(&page, "### %s: %s\n", suite_verdict(report), summary_of(report));
	page_titles(&page, "Benchmark",
	            report->has_spread ? " Spread | Event | Verdict |" : " Event | Verdict |");
	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
		for (size_t i = 0; i < report->counts[outcome]; i++)
			if (count++ < MARKDOWN_ROWS)
				put_markdown_row(report, &page, &report->rows[outcome][i], outcome);
	if (count > MARKDOWN_ROWS)
		page_put(&page, "\nAnd %s more.\n", grouped(page.pool, count - MARKDOWN_ROWS));
	for (size_t i = 0; i < report->note_count && !page.full; i++)
		page_note(&page, "**Note**", note_text(report, &report->notes[i]));
}

static void put_json(const struct suite_report *report)
{
	struct json json = json_begin(report->out, NULL, report->style.tool);

	json_string(&json, "verdict",
	            report->counts[ERRED]    ? "error"
	            : report->counts[FAILED] ? "fail"
	                                     : "pass");
	json_open(&json, "benchmarks", '[');
	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
		if (report->counts[outcome] > 0) {
			json_key(&json, NULL);
			out_append(report->out, report->spools[outcome]);
		}
	}
	json_close(&json, ']');
	json_open(&json, "notes", '[');
	for (size_t i = 0; i < report->note_count; i++)
		json_string(&json, NULL, note_text(report, &report->notes[i]));
	json_close(&json, ']');
	json_end(&json);
}

int suite_report_finish(struct suite_report *report)
{
	const enum report_format format = report->style.format;
	const int status = report->counts[ERRED] > 0    ? STATUS_TROUBLE
	                   : report->counts[FAILED] > 0 ? STATUS_LIMIT
	                                                : STATUS_OK;

	if (format != REPORT_ANNOTATIONS)
		(format == REPORT_JSON       ? put_json
		 : format == REPORT_MARKDOWN ? put_markdown
		                             : put_text)(report);
	for (enum outcome outcome = 0; format != REPORT_JSON && outcome < OUTCOMES; outcome++)
		out_append(report->out, report->spools[outcome]);
	for (size_t i = 0; format != REPORT_TEXT && i < report->note_count; i++)
		cli_note("%s", note_text(report, &report->notes[i]));
	cg_names_free(report->note_numbers);
	pool_free(report->pool);
	return status;
}
