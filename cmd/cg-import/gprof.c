/* gprof's report: finds its two tables among the prose, in either order. */
#include "gprof.h"

#include <stdlib.h>

struct gprof {
	struct import *import;
	enum { IN_PROSE, IN_FLAT, IN_GRAPH } section;
	bool after_gap;      /* the line before was blank */
	bool awaits_table;   /* there has been a title, but no heading yet */
	uint64_t prose_line; /* where the latest table seemed to end */
	bool has_flat, has_graph, has_no_time;
	cg_name measure; /* 0 for seconds */
	struct flat flat;
	struct graph graph;
};

/* "Each sample counts as 0.01 seconds." or "granularity: ... for 9.98% of 0.10 seconds" */
static void read_measure(struct gprof *gprof, struct cg_text line)
{
	cg_take_suffix(&line, ".");
	while (line.size > 0) {
		const struct cg_text word = cg_take_word(&line);
		struct cg_text rest = line;
		const struct cg_text amount = cg_take_word(&rest), measure = cg_take_word(&rest);

		if ((cg_text_is(word, "as") || cg_text_is(word, "of")) && measure.size > 0 &&
		    cg_is_digit(amount.bytes[0]) && !cg_text_starts(measure, "second"))
			gprof->measure = import_name(gprof->import, measure);
	}
}

static void start_table(struct gprof *gprof, bool *seen)
{
	if (*seen)
		import_fail(gprof->import, CG_ERROR_UNSUPPORTED, gprof->import->lines.number,
		            "a second report starts here; import each by itself");
	*seen = true;
	gprof->awaits_table = false;
}

static void read_prose(struct gprof *gprof, struct cg_text line)
{
	struct import *import = gprof->import;
	const bool states_measure =
		cg_text_starts(line, "Each sample counts as") || cg_text_starts(line, "granularity:");

	if (gprof->section != IN_PROSE)
		gprof->prose_line = import->lines.number;
	gprof->section = IN_PROSE;
	gprof->has_no_time |= cg_text_find(line, "no time ") != NULL;
	if (states_measure)
		read_measure(gprof, line);
	if (states_measure || cg_text_starts(line, "Call graph")) {
		gprof->awaits_table = true;
		gprof->prose_line = 0;
	} else if (!is_flat_row(line) && !is_graph_line(line)) {
		return;
	} else if (gprof->prose_line != 0) {
		import_fail(import, CG_ERROR_SYNTAX, gprof->prose_line,
		            "this line is no row, but the table goes on after it");
	} else {
		import_reject(import, line, "a table's heading before its rows");
	}
}

static void read_line(struct gprof *gprof, struct cg_text line)
{
	if (is_flat_heading(line)) {
		start_table(gprof, &gprof->has_flat);
		gprof->section = IN_FLAT;
		flat_read_heading(&gprof->flat, line);
	} else if (is_graph_heading(line)) {
		start_table(gprof, &gprof->has_graph);
		gprof->section = IN_GRAPH;
	} else if (gprof->section == IN_FLAT && (!gprof->after_gap || cg_is_digit(line.bytes[0]))) {
		flat_read_row(gprof->import, &gprof->flat, line);
	} else if (gprof->section == IN_GRAPH &&
	           (!gprof->after_gap || gprof->graph.part != BETWEEN_ENTRIES || is_graph_line(line))) {
		if (!cg_text_starts(line, "called/total"))
			graph_read_line(gprof->import, &gprof->graph, line);
	} else {
		read_prose(gprof, line);
	}
}

/* Only a table that runs to the end of the input can have been cut. */
static void check_end(struct gprof *gprof)
{
	const bool is_idle = gprof->has_no_time && gprof->flat.count == 0;

	if (gprof->awaits_table)
		import_cut(gprof->import, "before the table that it announces");
	else if (gprof->section == IN_FLAT && !is_idle && flat_lacks_rows(&gprof->flat))
		import_cut(gprof->import, "before its flat table reaches 100%");
	else if (gprof->section == IN_GRAPH && graph_lacks_entries(&gprof->graph))
		import_cut(gprof->import, "in the middle of its call graph");
}

void read_gprof(struct import *import)
{
	struct gprof gprof = {.import = import, .graph = graph_new()};

	for (struct cg_text line; import_line(import, &line);) {
		gprof.after_gap |= cg_take_prefix(&line, "\f");
		if (line.size > 0)
			read_line(&gprof, trim_start(line));
		gprof.after_gap = line.size == 0;
	}
	check_end(&gprof);
	if (!import->failed && (gprof.has_flat || gprof.has_graph)) {
		const struct cg_text measure = cg_name_text(import->names, gprof.measure);
		const cg_cost unit = report_measure(import, gprof.measure ? &measure : NULL);

		flat_settle(&gprof.flat, gprof.flat.cumulative, unit);
		add_gprof_entries(import, &gprof.graph, &gprof.flat, unit);
	}
	graph_free(&gprof.graph);
	free(gprof.flat.rows);
}
