/* The report for a pull request. Whatever comes from a profile is set as code, and so is inert. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "digest.h"

enum {
	MOST_BYTES = 65000, /* GitHub takes 65,536 characters */
	NAME_WIDTH = 80,
	NOTE_WIDTH = 400,
	OBJECT_LINES = 5,
	CAUSE_LINES = 5,
	ROW_LINES = 10,
	BENCHMARK_LINES = 200
};

#define ARROW "→"

struct page {
	struct out *out;
	size_t size;
	bool full;
};

/* Writes whole lines, or nothing more once they would not fit. */
__attribute__((format(printf, 2, 3))) static void put(struct page *page, const char *format, ...)
{
	va_list arguments;
	char *text;

	if (page->full)
		return;
	va_start(arguments, format);
	const int size = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (size < 0)
		cli_fail_memory();
	page->size += (size_t)size;
	page->full = page->size > MOST_BYTES;
	out_string(page->out, page->full ? "\nThe report is cut here, to fit a comment.\n" : text);
	free(text);
}

static const char *entity_of(char c)
{
	static const char *const entities[] = {
		['|'] = "&vert;",   ['`'] = "&grave;", ['<'] = "&lt;",    ['>'] = "&gt;",
		['@'] = "&commat;", ['#'] = "&num;",   ['&'] = "&amp;",   ['*'] = "&ast;",
		['_'] = "&lowbar;", ['['] = "&lsqb;",  ['\\'] = "&bsol;", ['~'] = "&#126;",
		['$'] = "&dollar;",
	};

	return (uint8_t)c < COUNT_OF(entities) ? entities[(uint8_t)c] : NULL;
}

/* A code span where that is safe; a table would end its cell at a | even there. */
static const char *code_of(const char *text)
{
	if (!strpbrk(text, "|`<@#"))
		return *text ? cli_format("`%s`", text) : "";

	char *escaped = cli_allocate(strlen(text) + 1, sizeof "&commat;"), *end = escaped;
	for (const char *at = text; *at; at++) {
		const bool in_word = *at == '_' && at > text && !entity_of(at[-1]) && at[-1] >= 'a' &&
		                     at[1] >= 'a' && at[1] <= 'z' && at[-1] <= 'z';

		if (entity_of(*at) && !in_word)
			end = stpcpy(end, entity_of(*at));
		else
			*end++ = *at;
	}
	return cli_format("<code>%s</code>", escaped);
}

static const char *code_within(struct cg_text name, size_t width)
{
	char *text = printable(name);

	shorten_name(text, width);
	return code_of(text);
}

static const char *code(const char *name)
{
	return code_within(cg_text_of(name), NAME_WIDTH);
}

static const char *function_code(const struct comparison *comparison, cg_function function)
{
	return code_within(cg_function_name(comparison->names, function), NAME_WIDTH);
}

static const char *path_code(const struct comparison *comparison, cg_name path)
{
	return code_within(short_path(comparison, path), NAME_WIDTH);
}

static const char *figures(cg_cost before, cg_cost after)
{
	return cli_format("%s | %s | %s | %s", grouped(before), grouped(after),
	                  signed_count(after - before), signed_percent(before, after));
}

/* `more` holds the titles of `count` further columns. */
static void put_titles(struct page *page, const char *first, const char *more, int count)
{
	put(page, "\n| %s | Before | After | Change | %% |%s\n|:--|--:|--:|--:|--:|%.*s\n", first, more,
	    4 * count, ":--|:--|");
}

static void put_notes(struct page *page, const struct comparison *comparison, const char *benchmark)
{
	for (size_t i = 0; i < comparison->notes.count; i++) {
		const char *note = comparison->notes.items[i];
		const bool is_plain = strspn(note, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		                                   "0123456789 ,;:'=-") == strlen(note);

		put(page, "\n> **Note**%s%s: %s\n", *benchmark ? " on " : "", code(benchmark),
		    is_plain ? note : code_within(cg_text_of(note), NOTE_WIDTH));
	}
}

static void put_totals(struct page *page, const struct comparison *comparison)
{
	const bool rooted = comparison->root != CG_NONE;

	put_titles(page, "Event", " Limit |", 1);
	for (size_t event = 0; event < comparison->event_count; event++) {
		const char *name = code(event_name(comparison, event));
		const char *limits = limits_of(comparison, event);

		put(page, "| %s%s%s | %s | %s |\n", name, rooted ? " in " : "",
		    rooted ? function_code(comparison, comparison->root) : "",
		    figures(comparison->total[BEFORE][event], comparison->total[AFTER][event]),
		    limits ? limits : "none");
		if (rooted)
			put(page, "| %s outside it | %s | |\n", name,
			    figures(comparison->outside[BEFORE][event], comparison->outside[AFTER][event]));
	}
}

static void put_causes(struct page *page, const struct comparison *comparison,
                       const struct digest *digest)
{
	put(page, "\n| Cause | Estimate | What changed | Where |\n|:--|--:|:--|:--|\n");
	for (size_t i = 0; i < digest->cause_count && !page->full; i++) {
		const struct cg_cause *change = digest->causes[i].change;
		const char *sites = sites_of(comparison, &digest->causes[i]);
		const bool is_call = change->callee != CG_NONE;

		put(page, "| %s%s%s | %s | %s | %s |\n", function_code(comparison, change->caller),
		    is_call ? " " ARROW " " : "", is_call ? function_code(comparison, change->callee) : "",
		    signed_count(change->explains), story_of(comparison, change, ARROW),
		    *sites ? code(sites)
		           : path_code(comparison,
		                       cg_function_identity(comparison->names, change->caller).file));
	}
}

static void put_rows(struct page *page, const struct comparison *comparison,
                     const struct digest *digest)
{
	put_titles(page, "Function (self cost)", " File |", 1);
	for (size_t i = 0; i < digest->row_count && !page->full; i++) {
		const struct row *row = &digest->rows[i];

		put(page, "| %s%s | %s | %s |\n", function_code(comparison, row->function),
		    row->exceeds ? " **over the limit**" : "",
		    figures(row->before[comparison->lead], row->after[comparison->lead]),
		    path_code(comparison, cg_function_identity(comparison->names, row->function).file));
	}
	if (digest->more_rows > 0)
		put(page, "\nAnd %s more.\n", grouped(digest->more_rows));
}

static void put_comparison(struct page *page, const struct request *request,
                           const struct comparison *comparison, const char *title)
{
	const struct digest digest =
		digest_of(request, comparison, OBJECT_LINES, CAUSE_LINES, ROW_LINES);
	const size_t lead = comparison->lead;

	put(page, "%s %s: %s %s\n", title, verdict_of(request, comparison->failed),
	    code(event_name(comparison, lead)),
	    signed_percent(comparison->total[BEFORE][lead], comparison->total[AFTER][lead]));
	put_totals(page, comparison);
	put_notes(page, comparison, "");
	if (digest.object_count > 0)
		put_titles(page, "Object", "", 0);
	for (size_t i = 0; i < digest.object_count && !page->full; i++) {
		const struct row *row = &digest.objects[i];

		put(page, "| %s | %s |\n",
		    path_code(comparison, cg_function_identity(comparison->names, row->function).object),
		    figures(row->before[lead], row->after[lead]));
	}
	if (digest.cause_count > 0)
		put_causes(page, comparison, &digest);
	if (digest.row_count > 0)
		put_rows(page, comparison, &digest);
}

void print_markdown(const struct request *request, const struct comparison *comparison,
                    struct out *out)
{
	put_comparison(&(struct page){out}, request, comparison, "###");
}

static void put_benchmark(struct page *page, const struct benchmark *benchmark)
{
	const struct comparison *comparison = benchmark->comparison;

	if (!comparison) {
		put(page, "| %s | | | | | | %s |\n", code(benchmark->name), one_sided(benchmark->sides));
		return;
	}
	put(page, "| %s | %s | %s | %s |\n", code(benchmark->name),
	    figures(comparison->total[BEFORE][comparison->lead],
	            comparison->total[AFTER][comparison->lead]),
	    code(event_name(comparison, comparison->lead)),
	    comparison->failed            ? "**FAIL**"
	    : comparison->check_count > 0 ? "pass"
	                                  : "compared");
}

void print_suite_markdown(const struct request *request, const struct suite *suite, struct out *out)
{
	struct page page = {out};

	put(&page, "### %s: %s\n", verdict_of(request, suite->failed > 0),
	    suite_summary(request, suite));
	put_titles(&page, "Benchmark", " Event | Verdict |", 2);
	for (size_t i = 0; i < suite->count && i < BENCHMARK_LINES; i++)
		put_benchmark(&page, &suite->benchmarks[i]);
	if (suite->count > BENCHMARK_LINES)
		put(&page, "\nAnd %s more.\n", grouped(suite->count - BENCHMARK_LINES));
	for (size_t i = 0; i < suite->count && !page.full; i++) {
		const struct benchmark *benchmark = &suite->benchmarks[i];

		if (i < suite->failed)
			put_comparison(&page, request, benchmark->comparison,
			               cli_format("\n#### %s", code(benchmark->name)));
		else if (benchmark->comparison)
			put_notes(&page, benchmark->comparison, benchmark->name);
	}
}
