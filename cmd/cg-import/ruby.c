/* Ruby's two tables: that of require 'profile', and ruby-prof's flat report. */
#include <stdlib.h>

#include "report.h"

#define TOP_LEVEL "#toplevel"

enum { NAME_WIDTH = 30 };

/* require 'profile' */

static bool has_top_level(const struct import *import, const struct flat *flat)
{
	return flat->count > 0 &&
	       cg_text_is(cg_name_text(import->names, flat->rows[flat->count - 1].name), TOP_LEVEL);
}

static void add_rows(struct import *import, struct flat *flat)
{
	const cg_cost unit = report_measure(import, NULL);
	/* The percentages are of the whole run, which is the top level's one call. */
	const cg_cost total = has_top_level(import, flat)
	                          ? flat_total(flat, &flat->rows[flat->count - 1]).value
	                          : flat->cumulative;

	flat_settle(flat, total, unit);
	for (size_t i = 0; i < flat->count; i++) {
		const struct flat_row *row = &flat->rows[i];
		const cg_function function =
			report_function(import, cg_text_of(""), cg_name_text(import->names, row->name));

		report_add(import, (struct entry){function, CG_NONE, .cost = row->self_cost});
		report_add_unnamed(import, function, 0, row->calls, row->child_cost);
	}
}

/* The table shares standard error with the program, so other text may surround it. */
static void read_profile_table(struct import *import, struct cg_text heading)
{
	struct flat flat = {0};

	flat_read_heading(&flat, heading);
	for (struct cg_text line; import_line(import, &line);) {
		if (line.size > 0 && !has_top_level(import, &flat))
			flat_read_row(import, &flat, line);
		else if (is_flat_row(line) || is_flat_heading(trim_start(line)))
			import_reject(import, line, "the table to end with " TOP_LEVEL);
	}
	if (!has_top_level(import, &flat))
		import_cut(import, "before the row of " TOP_LEVEL);
	add_rows(import, &flat);
	free(flat.rows);
}

/* ruby-prof */

struct ruby_prof {
	struct import *import;
	enum { IN_PROSE, IN_HEAD, IN_TABLE, AFTER_TABLE } state;
	cg_name mode;
	cg_cost unit;
	struct figure total; /* of the thread */
	bool has_locations;  /* as have the versions that always print a footer */
	size_t threads;
	cg_cost unlisted;               /* the threads' totals, less their rows' self and wait times, */
	cg_cost self_doubt, wait_doubt; /* and how much of that may be the rounding of each */
};

static void set_mode(struct ruby_prof *prof, struct cg_text text)
{
	const struct cg_text mode = cg_take_word(&text);
	const cg_name name = import_name(prof->import, mode);

	if (prof->unit == 0) {
		prof->mode = name;
		prof->unit = report_measure(prof->import,
		                            mode.size == 0 || cg_text_ends(mode, "_time") ? NULL : &mode);
	} else if (name != prof->mode) {
		import_fail(prof->import, CG_ERROR_UNSUPPORTED, prof->import->lines.number,
		            "the measure mode changes here; import each report by itself");
	}
}

/* Splits "name   file:line". Both may hold blanks, but the name is padded to a fixed width. */
static struct cg_text take_location(struct cg_text *name, uint64_t *line)
{
	struct cg_text text = *name;

	if (cg_parse_count(take_trailing(&text, cg_is_digit), line) && cg_take_suffix(&text, ":")) {
		const char *gap = memmem(text.bytes, text.size, "  ", 2);

		if (!gap && text.size >= NAME_WIDTH)
			gap = memchr(text.bytes + NAME_WIDTH - 1, ' ', text.size - NAME_WIDTH + 1);
		for (size_t i = 0; !gap && i < text.size; i++)
			gap = cg_is_blank(text.bytes[i]) ? text.bytes + i : NULL;
		if (gap) {
			*name = cg_text_between(text.bytes, gap);
			return cg_text_between(gap, text_end(text));
		}
	}
	*line = 0;
	return cg_text_of("");
}

/* A thread that measured nothing has no percentages. */
static bool take_percent(struct cg_text *line, struct figure *percent)
{
	*percent = (struct figure){0};
	*line = trim_start(*line);
	return cg_take_prefix(line, "NaN") || cg_take_prefix(line, "Inf") || take_figure(line, percent);
}

static bool is_method_row(struct cg_text line)
{
	struct figure figure;

	return take_percent(&line, &figure) && take_figure(&line, &figure);
}

/* The thread's total is the finer figure, so rounding alone should not take a method past it. */
static cg_cost within_thread(const struct ruby_prof *prof, struct figure total)
{
	const cg_cost excess = total.value - prof->total.value;

	return excess > 0 && excess <= total.step / 2 ? prof->total.value : total.value;
}

static void read_method(struct ruby_prof *prof, struct cg_text line)
{
	struct figure percent, total, self, wait, child;
	struct cg_text name = line;
	uint64_t calls, source_line = 0;

	if (!take_percent(&name, &percent) || !take_figure(&name, &total) ||
	    !take_figure(&name, &self) || !take_figure(&name, &wait) || !take_figure(&name, &child) ||
	    !take_count(&name, &calls) || name.size == 0) {
		import_reject(prof->import, line, "a row of ruby-prof's flat report");
		return;
	}
	name = trim_start(name);
	cg_take_prefix(&name, "*");

	const struct cg_text file = take_location(&name, &source_line);
	const cg_function function = report_function(prof->import, file, name);
	const struct figure fine =
		figure_refine(self, figure_share(percent, prof->total.value), prof->unit);
	const cg_cost cost = whole_units(fine.value, prof->unit);
	const cg_cost inclusive =
		total.value > self.value ? whole_units(within_thread(prof, total), prof->unit) : cost;

	prof->unlisted -= fine.value + wait.value;
	prof->self_doubt += fine.step / 2 + (fine.step < self.step ? prof->unit : 0);
	prof->wait_doubt += wait.step / 2;
	report_add(prof->import, (struct entry){function, CG_NONE, .line = source_line, .cost = cost});
	report_add_unnamed(prof->import, function, source_line, calls, inclusive - cost);
}

static void start_table(struct ruby_prof *prof, struct cg_text heading)
{
	if (prof->unit == 0)
		set_mode(prof, cg_text_of(""));
	prof->state = IN_TABLE;
	prof->threads++;
	prof->unlisted += prof->total.value;
	prof->self_doubt += prof->total.step / 2;
	prof->has_locations = cg_text_find(heading, "location");
}

/* False if the line is not of those that start a thread's section. */
static bool read_head(struct ruby_prof *prof, struct cg_text line)
{
	struct cg_text rest = line;

	if (cg_take_prefix(&rest, "Measure Mode:")) {
		set_mode(prof, rest);
	} else if (cg_take_prefix(&rest, "Thread ID:")) {
		prof->total = (struct figure){0};
	} else if (!cg_take_prefix(&rest, "Total:")) {
		return false;
	} else if (!take_figure(&rest, &prof->total)) {
		import_reject(prof->import, line, "the thread's total");
	}
	prof->state = IN_HEAD;
	return true;
}

static void read_prof_line(struct ruby_prof *prof, struct cg_text line)
{
	if (line.size == 0) {
		prof->state = prof->state == IN_TABLE ? AFTER_TABLE : prof->state;
	} else if (is_ruby_prof_heading(line)) {
		start_table(prof, line);
	} else if (cg_text_starts(line, "%total")) {
		import_fail(
			prof->import, CG_ERROR_UNSUPPORTED, prof->import->lines.number,
			"this is ruby-prof's graph report; use its FlatPrinter, or its CallTreePrinter, "
			"which writes Callgrind files");
	} else if (read_head(prof, line)) {
		return;
	} else if (prof->state >= IN_TABLE && cg_text_starts(line, "* ")) {
		prof->state = IN_PROSE;
	} else if (prof->state >= IN_TABLE) {
		read_method(prof, line);
	} else if (is_method_row(line)) {
		import_reject(prof->import, line, "a heading before the rows");
	}
}

/* --min_percent leaves out rows, but not their part of the total. A lone thread never waits. */
static void add_unlisted(const struct ruby_prof *prof)
{
	if (prof->unlisted <= prof->self_doubt + (prof->threads > 1 ? prof->wait_doubt : 0))
		return;

	const char *name =
		prof->threads > 1 ? "[unlisted methods and their waits]" : "[unlisted methods]";
	const cg_function function = report_function(prof->import, cg_text_of(""), cg_text_of(name));
	report_add(prof->import,
	           (struct entry){function, CG_NONE, .cost = whole_units(prof->unlisted, prof->unit)});
}

void read_ruby(struct import *import)
{
	struct ruby_prof prof = {import, IN_PROSE};

	for (struct cg_text line; import_line(import, &line);) {
		line = trim_start(line);
		if (prof.unit == 0 && is_flat_heading(line)) {
			read_profile_table(import, line);
			return;
		}
		read_prof_line(&prof, line);
	}
	if (prof.state == IN_HEAD)
		import_cut(import, "before a thread's table");
	else if (prof.state >= IN_TABLE && prof.has_locations)
		import_cut(import, "before the footer of a thread's table");
	add_unlisted(&prof);
}
