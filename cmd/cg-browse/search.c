/* The query: typing it, and the rows that it leaves or leads to. */
#include <ctype.h>
#include <stdlib.h>

#include "browse.h"

size_t shown_count(const struct screen *screen)
{
	return screen->matches ? screen->match_count : screen->count;
}

size_t shown_row(const struct screen *screen, size_t place)
{
	return screen->matches ? screen->matches[place] : place;
}

struct entry current_entry(const struct screen *screen, struct pool *scratch)
{
	if (screen->cursor >= shown_count(screen))
		return (struct entry){.spot = NOWHERE};
	return screen->setting.kind->describe(screen, shown_row(screen, screen->cursor), scratch);
}

bool query_matches(const char *query, struct cg_text text)
{
	const size_t size = strlen(query);

	for (size_t start = 0; start + size <= text.size; start++) {
		const char *at = text.bytes + start;
		size_t same = 0;

		while (same < size &&
		       (at[same] == query[same] || tolower((uint8_t)at[same]) == query[same]))
			same++;
		if (same == size)
			return true;
	}
	return false;
}

static bool row_matches(const struct screen *screen, size_t row, struct pool *scratch)
{
	return query_matches(screen->query, screen->setting.kind->describe(screen, row, scratch).text);
}

static bool seek_from(struct screen *screen, size_t first_step, bool forward)
{
	const size_t count = shown_count(screen);
	struct pool *scratch = pool_new();
	bool found = false;

	for (size_t step = first_step; !found && step < first_step + count; step++) {
		const size_t place = (screen->cursor + (forward ? step : count - step)) % count;

		found = row_matches(screen, shown_row(screen, place), scratch);
		screen->cursor = found ? place : screen->cursor;
	}
	pool_free(scratch);
	return found;
}

bool seek_match(struct screen *screen, bool forward)
{
	return seek_from(screen, 1, forward);
}

static void filter_rows(struct screen *screen)
{
	struct pool *scratch = pool_new();

	screen->matches = cli_allocate(screen->count, sizeof *screen->matches);
	screen->match_count = screen->cursor = screen->top = 0;
	for (size_t row = 0; row < screen->count; row++)
		if (row_matches(screen, row, scratch))
			screen->matches[screen->match_count++] = row;
	pool_free(scratch);
}

void set_query(struct screen *screen, const char *query)
{
	strlcpy(screen->query, query, sizeof screen->query);
	screen->cursor = screen->cursor < shown_count(screen) ? shown_row(screen, screen->cursor) : 0;
	free(screen->matches);
	screen->matches = NULL;
	if (*query && screen->setting.kind->filters)
		filter_rows(screen);
	else if (*query)
		seek_from(screen, 0, true);
}

void type_key(struct browser *browser, int32_t key)
{
	char query[QUERY_SIZE];
	size_t size = strlcpy(query, browser->screen->query, sizeof query);

	browser->typing = key != PRESS_ENTER && key != PRESS_ESCAPE && key != PRESS_UP &&
	                  key != PRESS_DOWN && !(key == PRESS_BACKSPACE && size == 0);
	if (key == PRESS_ESCAPE) {
		size = 0;
	} else if (key == PRESS_BACKSPACE) {
		/* It takes all the bytes of a UTF-8 character. */
		while (size > 0 && (query[--size] & 0xc0) == 0x80)
			;
	} else if (key >= ' ' && key <= UINT8_MAX && size + 1 < sizeof query) {
		query[size++] = (char)key;
	} else {
		return;
	}
	query[size] = '\0';
	set_query(browser->screen, query);
}
