/* Prints the rows of a listing: costs, then a line number or an address, then text. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cg-annotate/grid.h"
#include "cli/paths.h"
#include "view/wording.h"

char *place_of(const struct report *report, const struct listing_row *row)
{
	char *file = printable(path_ending(report->endings, row->source->name));
	char *place = cli_format("%s:%" PRIu64, file, row->line);

	free(file);
	return place;
}

const char *mark_of(const struct report *report, const struct listing_row *row)
{
	return !report->code.before ? "" : row->gone ? "- " : row->edited ? "+ " : "  ";
}

static const char *absence_of(const struct listing_row *row)
{
	return row->gone ? ABSENT_LINE : row->line ? "(past the end of the file)" : "(no line)";
}

static void put_line(struct grid *grid, const struct listing_row *row, bool has_calls)
{
	const bool only_calls = has_calls && !row->after.costs && !row->before.costs;
	const char *mark = mark_of(grid->report, row);
	char *code = expand(grid->scratch, row->text.bytes ? row->text : cg_text_of(absence_of(row)));
	char number[CG_NUMBER_SIZE] = "";

	if (row->line > 0)
		cg_format_cost(number, row->line);
	put_right(grid, number, STYLE_DIM, grid->label_width);
	if (row->gone || row->edited)
		put(grid, *code ? mark : row->gone ? "-" : "+", STYLE_BOLD);
	else
		grid->owed += strlen(mark);
	grid->indent = strlen(mark) + strspn(code, " ");
	put_cut(grid, code, only_calls ? NULL : heat_of(grid, row), strlen(mark));
}

/* In assembly, the line that the next instructions come from. */
static void put_origin(struct grid *grid, const struct listing_row *row)
{
	char *place = pool_own(grid->scratch, place_of(grid->report, row), free);

	shorten_path(place, room_beside(grid, grid->room / 2));
	grid->owed += grid->label_width + GAP;
	put_left(grid, place, STYLE_DIM, 0);
	if (row->text.bytes)
		put_cut(grid, expand(grid->scratch, cg_text_trim(row->text)), STYLE_BOLD,
		        text_width(place) + GAP);
}

static const char *jump_figures(struct pool *pool, const struct listing_row *row)
{
	if (!row->jumps)
		return "";
	if (row->after.count == 0)
		return pool_format(pool, "  (taken %s)", grouped(pool, row->taken));
	return pool_format(pool, "  (taken %s of %s)", grouped(pool, row->taken),
	                   grouped(pool, row->after.count));
}

static void put_instruction(struct grid *grid, const struct listing_row *row)
{
	const char *tail = jump_figures(grid->scratch, row);
	char *text = expand(grid->scratch, row->text), *symbol = strstr(text, " <");

	/* A jump's address is enough to follow it. */
	if (row->target && symbol && text_width(text) > room_beside(grid, GAP + strlen(tail)))
		*symbol = '\0';
	put_right(grid, pool_format(grid->scratch, "%" PRIx64, row->address), STYLE_DIM,
	          grid->label_width);
	grid->owed += GAP;
	grid->indent = 2 * (size_t)GAP;
	put_cut(grid, text, heat_of(grid, row), GAP + strlen(tail));
	put(grid, tail, STYLE_CYAN);
}

/* Such as " (1,000x, repeated)", or " (2,000x, was 1,000x)". */
static const char *call_figures(const struct grid *grid, const struct listing_row *row)
{
	const struct figures *own = row->after.costs ? &row->after : &row->before;
	const bool compares = grid->report->code.before;
	char note[NOTE_SIZE];
	const char *words[] = {
		own->count ? pool_format(grid->scratch, "%sx", grouped(grid->scratch, own->count)) : "",
		!compares            ? ""
		: !row->after.costs  ? "gone"
		: !row->before.costs ? "new"
		: row->before.count == row->after.count
			? ""
			: pool_format(grid->scratch, "was %sx", grouped(grid->scratch, row->before.count)),
		format_note(note, own->flags, own->cycle),
	};
	const char *text = "";

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (*words[i])
			text = pool_format(grid->scratch, "%s%s%s", text, *text ? ", " : " (", words[i]);
	return *text ? pool_format(grid->scratch, "%s)", text) : "";
}

static void put_call(struct grid *grid, const struct listing_row *row)
{
	const char *tail = call_figures(grid, row);
	const size_t indent = grid->indent < grid->room / 6 ? grid->indent : grid->room / 6;
	const size_t room = room_beside(grid, indent + strlen("=> ") + strlen(tail));
	const struct cg_text name = cg_function_name(grid->report->cli->names, row->callee);

	grid->owed += grid->label_width + GAP + indent;
	put(grid, "=> ", STYLE_CYAN);
	put(grid, fit_name(grid->scratch, name, room), STYLE_CYAN);
	put(grid, tail, STYLE_DIM);
}

static size_t label_width(struct listing listing, const char *title)
{
	uint64_t line = 0, address = 0;
	char digits[CG_NUMBER_SIZE];

	for (const struct listing_row *row = listing.rows; row < listing.rows + listing.count; row++) {
		line = larger(line, row->line);
		address = larger(address, row->address);
	}
	return larger(strlen(title), address ? (size_t)snprintf(NULL, 0, "%" PRIx64, address)
	                                     : cg_format_cost(digits, line));
}

static void put_row(struct grid *grid, struct listing listing, size_t place, bool is_source)
{
	const struct listing_row *row = &listing.rows[place];

	put_costs(grid, row, row->kind == ROW_CALL ? STYLE_CYAN : NULL);
	if (row->kind == ROW_GAP)
		put_right(grid, "...", STYLE_DIM, grid->label_width);
	else if (row->kind == ROW_CALL)
		put_call(grid, row);
	else if (row->kind == ROW_INSTRUCTION)
		put_instruction(grid, row);
	else if (is_source)
		put_line(grid, row, makes_calls(listing, place));
	else
		put_origin(grid, row);
	end_line(grid);
}

void print_rows(const struct report *report, struct listing listing)
{
	const bool is_source = listing.rows[0].kind == ROW_FILE;
	const struct listing body = {listing.rows + is_source, listing.count - is_source};
	const char *title = is_source ? "line" : "address";
	struct grid grid = {report, report->code.after, pool_new()};

	grid.label_width = label_width(body, title);
	lay_out(&grid, body);
	while (next_panel(&grid)) {
		if (grid.first > 0)
			end_line(&grid);
		put_titles(&grid);
		put_right(&grid, title, STYLE_BOLD, grid.label_width);
		end_line(&grid);
		for (size_t i = 0; i < body.count; i++)
			put_row(&grid, body, i, is_source);
	}
	pool_free(grid.scratch);
}
