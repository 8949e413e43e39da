/* Prints one source: each line with its self cost, and under it the calls that it makes. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "annotate.h"

enum { GAP = 2, TAB = 8, PERCENT_WIDTH = 6, LEAST_CODE = 24, LEAST_NAME = 20 };

struct listing {
	const struct sheet *sheet;
	struct out *out;
	size_t widths[CG_MAX_EVENTS], number_width;
	size_t room; /* for code; SIZE_MAX in a pipe */
	size_t owed; /* blanks before the next text, so that no line ends in any */
};

static void put(struct listing *listing, const char *text, const char *style)
{
	if (*text == '\0')
		return;
	out_repeat(listing->out, ' ', listing->owed);
	out_style(listing->out, style);
	out_string(listing->out, text);
	out_style(listing->out, style ? STYLE_PLAIN : NULL);
	listing->owed = 0;
}

static void put_right(struct listing *listing, const char *text, const char *style, size_t width)
{
	const size_t own = text_width(text);

	listing->owed += width > own ? width - own : 0;
	put(listing, text, style);
	listing->owed += GAP;
}

static void end_line(struct listing *listing)
{
	out_char(listing->out, '\n');
	listing->owed = 0;
}

/* Layout */

static char *event_title(const struct sheet *sheet, size_t event)
{
	return printable(cg_name_text(sheet->cli->names, sheet->graph->profile->events[event]));
}

static void widen(struct listing *listing, const cg_cost *costs)
{
	char text[GROUPED_SIZE];

	for (size_t event = 0; costs && event < listing->sheet->events; event++) {
		const size_t width = format_grouped(text, costs[event], false);

		listing->widths[event] = width > listing->widths[event] ? width : listing->widths[event];
	}
}

static const cg_cost *shown_costs(const struct call *call)
{
	return call->flags & CALL_INFLATED ? NULL : call->costs;
}

static void lay_out(struct listing *listing, const struct source *source, const struct text *text)
{
	const struct sheet *sheet = listing->sheet;
	const uint64_t last =
		is_short(source, text) ? source->lines[source->line_count - 1].number : text->line_count;
	char digits[CG_NUMBER_SIZE];
	const size_t digit_count = cg_format_cost(digits, last);

	listing->number_width = digit_count > strlen("line") ? digit_count : strlen("line");
	for (size_t event = 0; event < sheet->events; event++)
		listing->widths[event] = text_width(event_title(sheet, event));
	for (const struct line *line = source->lines; line < source->lines + source->line_count;
	     line++) {
		widen(listing, line->self);
		for (size_t i = 0; i < line->call_count; i++)
			widen(listing, shown_costs(&line->calls[i]));
	}

	size_t margin = listing->number_width + GAP;
	for (size_t event = 0; event < sheet->events; event++)
		margin += listing->widths[event] + GAP + (sheet->percents ? PERCENT_WIDTH + GAP : 0);
	listing->room =
		listing->out->width >= margin + LEAST_CODE ? listing->out->width - margin : SIZE_MAX;
}

static void put_titles(struct listing *listing)
{
	for (size_t event = 0; event < listing->sheet->events; event++) {
		put_right(listing, event_title(listing->sheet, event), STYLE_BOLD, listing->widths[event]);
		if (listing->sheet->percents)
			put_right(listing, "%", STYLE_BOLD, PERCENT_WIDTH);
	}
	put_right(listing, "line", STYLE_BOLD, listing->number_width);
	end_line(listing);
}

/* Rows */

/* Costs that are not hot take the `cold` style. */
static void put_costs(struct listing *listing, const cg_cost *costs, const char *cold)
{
	const cg_cost *total = listing->sheet->graph->profile->total;

	for (size_t event = 0; event < listing->sheet->events; event++) {
		const char *heat = costs ? out_heat(costs[event], total[event]) : NULL;
		char number[GROUPED_SIZE] = "", percent[CG_NUMBER_SIZE] = "";

		if (costs)
			format_grouped(number, costs[event], false);
		if (costs && costs[event] != 0 && total[event] != 0)
			cg_format_percent(percent, costs[event], total[event]);
		put_right(listing, number, heat ? heat : cold, listing->widths[event]);
		if (listing->sheet->percents)
			put_right(listing, percent, heat ? heat : cold, PERCENT_WIDTH);
	}
}

/* The code as text that is safe on a terminal, with tabs turned to blanks. */
static char *expand(struct cg_text code)
{
	char *text = NULL;
	size_t size = 0;
	FILE *stream = cli_need(open_memstream(&text, &size));

	for (const char *at = code.bytes, *end = at + code.size; at < end;) {
		const char *tab = memchr(at, '\t', (size_t)(end - at));
		char *piece = printable((struct cg_text){at, (size_t)((tab ? tab : end) - at)});

		fprintf(stream, "%s%*s", piece, tab ? (int)(TAB - text_width(piece) % TAB) : 0, "");
		free(piece);
		at = tab ? tab + 1 : end;
	}
	if (fclose(stream) != 0)
		cli_fail_memory();
	while (size > 0 && text[size - 1] == ' ')
		text[--size] = '\0';
	return text;
}

static void put_call(struct listing *listing, const struct call *call, size_t indent)
{
	const struct sheet *sheet = listing->sheet;
	char count[GROUPED_SIZE], note[NOTE_SIZE], tail[GROUPED_SIZE + NOTE_SIZE + 8] = "";
	char *name = printable(cg_name_text(sheet->cli->names, identity_of(sheet, call->callee).name));

	format_grouped(count, call->count, false);
	format_note(note, call_flags(sheet, call, call->callee),
	            sheet->graph->nodes[call->callee].cycle);
	if (call->count != 0)
		snprintf(tail, sizeof tail, " (%sx%s%s)", count, *note ? ", " : "", note);
	else if (*note)
		snprintf(tail, sizeof tail, " (%s)", note);

	const size_t fixed = strlen("=> ") + strlen(tail);
	const size_t room = listing->room > fixed + LEAST_NAME ? listing->room - fixed : LEAST_NAME;
	indent = indent < (room - LEAST_NAME) / 3 ? indent : (room - LEAST_NAME) / 3;
	shorten_name(name, room - indent);
	put_costs(listing, shown_costs(call), STYLE_CYAN);
	listing->owed += listing->number_width + GAP + indent;
	put(listing, "=> ", STYLE_CYAN);
	put(listing, name, STYLE_CYAN);
	put(listing, tail, STYLE_DIM);
	end_line(listing);
	free(name);
}

static void put_line(struct listing *listing, const struct excerpt *excerpt)
{
	const struct sheet *sheet = listing->sheet;
	const struct line *line = excerpt->line;
	const cg_cost *self = line ? line->self : NULL;
	const char *style = self ? out_heat(self[sheet->key], sheet->graph->profile->total[sheet->key])
	                    : line ? NULL
	                           : STYLE_DIM;
	char *code = excerpt->code.bytes
	                 ? expand(excerpt->code)
	                 : cli_format(excerpt->number ? "(past the end of the file)" : "(no line)");
	char number[CG_NUMBER_SIZE] = "";

	if (excerpt->number > 0)
		cg_format_cost(number, excerpt->number);
	shorten_text(code, listing->room);
	put_costs(listing, self, NULL);
	put_right(listing, number, STYLE_DIM, listing->number_width);
	put(listing, code, style);
	end_line(listing);
	for (size_t i = 0; line && i < line->call_count; i++)
		put_call(listing, &line->calls[i], strspn(code, " "));
	free(code);
}

void print_listing(const struct report *report, const struct source *source,
                   const struct text *text)
{
	struct listing listing = {&report->sheet, report->sheet.out};
	struct excerpt excerpt = {source, text, report->context};

	lay_out(&listing, source, text);
	put_titles(&listing);
	while (next_line(&excerpt)) {
		if (excerpt.after_gap) {
			put_costs(&listing, NULL, NULL);
			put_right(&listing, "...", STYLE_DIM, listing.number_width);
			end_line(&listing);
		}
		put_line(&listing, &excerpt);
	}
}
