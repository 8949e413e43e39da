#include "cg-annotate/grid.h"

#include <stdlib.h>

enum { PERCENT_WIDTH = 6, LEAST_CODE = 12, FAIR_CODE = 30, GOOD_CODE = 48 };

void put(struct grid *grid, const char *text, const char *style)
{
	struct out *out = grid->sheet->out;

	if (*text == '\0')
		return;
	out_repeat(out, ' ', grid->owed);
	out_style(out, style);
	out_string(out, text);
	out_style(out, style ? STYLE_PLAIN : NULL);
	grid->owed = 0;
}

static size_t padding(const char *text, size_t width)
{
	return larger(width, text_width(text)) - text_width(text);
}

void put_right(struct grid *grid, const char *text, const char *style, size_t width)
{
	grid->owed += padding(text, width);
	put(grid, text, style);
	grid->owed += width ? GAP : 0;
}

void put_left(struct grid *grid, const char *text, const char *style, size_t width)
{
	put(grid, text, style);
	grid->owed += padding(text, width) + GAP;
}

void end_line(struct grid *grid)
{
	out_char(grid->sheet->out, '\n');
	grid->owed = 0;
	pool_free(grid->scratch);
	grid->scratch = pool_new();
}

/* Costs */

struct cells {
	char cost[GROUPED_SIZE], aside[GROUPED_SIZE];
	const char *style; /* NULL unless it is hot, or has changed */
};

static struct cells cells_of(const struct grid *grid, const struct listing_row *row, size_t event)
{
	const cg_cost *costs = shown_costs(&row->after), change = row_cost(row, event);
	const cg_cost base = grid->sheet->graph->share_bases[event];
	struct cells cells = {0};

	if (costs)
		format_grouped(cells.cost, costs[event], false);
	if (change != 0 && grid->report->code.before) {
		format_grouped(cells.aside, change, true);
		cells.style = style_of(change);
	} else if (change != 0 && base != 0) {
		cg_format_percent(cells.aside, change, base);
		cells.style = out_heat(change, base);
	}
	return cells;
}

void put_costs(struct grid *grid, const struct listing_row *row, const char *cold)
{
	for (size_t event = grid->first; event < grid->end; event++) {
		const struct cells cells = cells_of(grid, row, event);
		const char *style = cells.style ? cells.style : cold;

		put_right(grid, cells.cost, grid->report->code.before ? cold : style,
		          grid->widths[event].cost);
		if (grid->widths[event].aside > 0)
			put_right(grid, cells.aside, style, grid->widths[event].aside);
	}
}

/* Layout */

static const char *event_title(const struct grid *grid, size_t event)
{
	const struct cg_profile *profile = grid->sheet->graph->profile;

	return fit_name(grid->scratch, cg_name_text(profile->names, profile->events[event]), SIZE_MAX);
}

static size_t width_of(const struct grid *grid, size_t event)
{
	const size_t aside = grid->widths[event].aside;

	return grid->widths[event].cost + GAP + (aside ? aside + GAP : 0);
}

static void measure_costs(struct grid *grid, struct listing listing, size_t event)
{
	size_t cost = text_width(event_title(grid, event)), aside = PERCENT_WIDTH;

	for (size_t i = 0; i < listing.count; i++) {
		const struct cells cells = cells_of(grid, &listing.rows[i], event);

		cost = larger(cost, strlen(cells.cost));
		aside = larger(aside, strlen(cells.aside));
	}
	grid->widths[event].cost = cost;
	grid->widths[event].aside = grid->sheet->percents || grid->report->code.before ? aside : 0;
}

/* On a narrow terminal, the percentages of all but the sort event give way to code. */
void lay_out(struct grid *grid, struct listing listing)
{
	const struct sheet *sheet = grid->sheet;
	size_t wanted = grid->label_width + GAP + GOOD_CODE;

	for (size_t event = 0; event < sheet->events; event++) {
		measure_costs(grid, listing, event);
		wanted += width_of(grid, event);
	}
	if (sheet->out->width == 0 || wanted <= sheet->out->width || grid->report->code.before)
		return;
	for (size_t event = 0; event < sheet->events; event++)
		if (event != sheet->key)
			grid->widths[event].aside = 0;
}

bool next_panel(struct grid *grid)
{
	const size_t width = grid->sheet->out->width ? grid->sheet->out->width : SIZE_MAX;
	size_t margin = grid->label_width + GAP;

	grid->first = grid->end;
	while (grid->end < grid->sheet->events &&
	       (grid->end == grid->first || margin + width_of(grid, grid->end) + FAIR_CODE <= width))
		margin += width_of(grid, grid->end++);
	grid->room = width > margin ? width - margin : 0;
	return grid->first < grid->end;
}

void put_titles(struct grid *grid)
{
	for (size_t event = grid->first; event < grid->end; event++) {
		put_right(grid, event_title(grid, event), STYLE_BOLD, grid->widths[event].cost);
		if (grid->widths[event].aside > 0)
			put_right(grid, grid->report->code.before ? "change" : "%", STYLE_BOLD,
			          grid->widths[event].aside);
	}
}

/* Text */

char *expand(struct pool *pool, struct cg_text code)
{
	return pool_own(pool, printable_code(code), free);
}

size_t room_beside(const struct grid *grid, size_t taken)
{
	return grid->room > taken + LEAST_CODE ? grid->room - taken : LEAST_CODE;
}

void put_cut(struct grid *grid, char *text, const char *style, size_t taken)
{
	shorten_text(text, room_beside(grid, taken));
	put(grid, text, style);
}

const char *heat_of(const struct grid *grid, const struct listing_row *row)
{
	const bool has_figures = row->after.costs || row->before.costs;

	return has_figures ? cells_of(grid, row, grid->sheet->key).style : STYLE_DIM;
}
