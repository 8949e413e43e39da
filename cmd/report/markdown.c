#include "report/markdown.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "view/wording.h"

void page_put(struct page *page, const char *format, ...)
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
	page->full = page->size > MARKDOWN_MOST_BYTES;
	out_string(page->out, page->full ? "\nThe report is cut here, to fit a comment.\n" : text);
	free(text);
}

static size_t longest_run(const char *text, const char *bytes)
{
	size_t longest = 0;

	for (; *text; text += strcspn(text, bytes)) {
		const size_t run = strspn(text, bytes);

		longest = run > longest ? run : longest;
		text += run;
	}
	return longest;
}

/*
 * Only a code span keeps links, mentions and markup out: all of these work inside <code>. Its fence
 * is longer than any run of backticks in it, and a table takes \| for a bar even there.
 */
const char *page_code(struct page *page, struct cg_text text, size_t width)
{
	const char *name = fit_name(page->pool, text, width);
	const size_t fence = longest_run(name, "`") + 1, padding = fence > 1;
	char *code = pool_allocate(page->pool, 2 * (strlen(name) + fence + padding) + 1, 1),
		 *end = code;

	if (!*name)
		return "";
	end = (char *)memset(end, '`', fence) + fence;
	end = mempcpy(end, " ", padding);
	for (const char *at = name; *at; *end++ = *at++)
		if (*at == '|')
			*end++ = '\\';
	memset(mempcpy(end, " ", padding), '`', fence);
	return code;
}

const char *page_name(struct page *page, const char *name)
{
	return page_code(page, cg_text_of(name), MARKDOWN_NAME_WIDTH);
}

static bool is_word_byte(char c)
{
	return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '\'' || c == '-';
}

static bool is_figure_byte(char c)
{
	return cg_is_digit(c) || (c != '\0' && strchr("+-,.%", c));
}

static bool ends_clause(char c)
{
	return c == ',' || c == ';' || c == ':';
}

void page_note(struct page *page, const char *title, const char *note)
{
	const char *line = "";

	for (struct cg_text rest = cg_text_of(note), word; (word = cg_take_word(&rest)).size > 0;) {
		const size_t marks = cg_count_trailing(word, ends_clause);

		word.size -= marks;
		line =
			pool_format(page->pool, "%s %s%.*s", line,
		                cg_consists_of(word, is_word_byte) || cg_consists_of(word, is_figure_byte)
		                    ? pool_format(page->pool, "%.*s", (int)word.size, word.bytes)
		                    : page_code(page, word, MARKDOWN_NAME_WIDTH),
		                (int)marks, word.bytes + word.size);
	}
	page_put(page, "\n> %s:%s\n", title, line);
}

void page_titles(struct page *page, const char *first, const char *more)
{
	const char *rule = "";

	for (const char *bar = more; (bar = strchr(bar, '|')); bar++)
		rule = pool_format(page->pool, "%s:--|", rule);
	page_put(page, "\n| %s | Before | After | Change | %% |%s\n|:--|--:|--:|--:|--:|%s\n", first,
	         more, rule);
}

const char *page_figures(struct page *page, cg_cost before, cg_cost after)
{
	struct pool *pool = page->pool;

	return pool_format(pool, "%s | %s | %s | %s", grouped(pool, before), grouped(pool, after),
	                   signed_count(pool, after - before), signed_percent(pool, before, after));
}
