/*
 * --by input: a row for each operand. With a selection, each build is paired with the one before,
 * and a function counts in every build if it is selected under any name that it has had.
 */
#include <stdlib.h>

#include "cli/input.h"
#include "report/sheet.h"
#include "totals.h"

struct entry {
	cg_function function;
	uint32_t flags;
};

/* One operand. Its profile is gone by the time that the selection is known. */
struct step {
	const char *input;
	struct entry *entries;
	size_t count;
	cg_cost *costs; /* for each entry: a row of self costs, and under --inclusive one of those */

	cg_cost *self, *inclusive;
	size_t selected;
	uint32_t flags;
};

struct history {
	struct report *report;
	size_t events; /* all that were read */
	cg_name formulas[CG_MAX_EVENTS];
	struct step *steps;
	size_t count, largest; /* 0 if nothing changed */
	cg_function *links;    /* by function: one of its other names, plus 1; or 0 */
	size_t link_count;
};

/* Names */

/* The one function that stands for all the names which this one has had. */
static cg_function lineage(struct history *history, cg_function function)
{
	while (function < history->link_count && history->links[function] != 0)
		function = history->links[function] - 1;
	return function;
}

static void link_views(struct history *history, const struct cg_profile *profile,
                       const cg_function *own, const cg_function *paired)
{
	for (cg_function function = 0; function < profile->function_count; function++) {
		if (own[function] == CG_NONE || paired[function] == CG_NONE)
			continue;

		const cg_function old = lineage(history, paired[function]);
		const cg_function new = lineage(history, own[function]);
		history->links = cli_cover(history->links, &history->link_count, old > new ? old : new,
		                           sizeof *history->links);
		if (old != new)
			history->links[old > new ? old : new] = (old > new ? new : old) + 1;
	}
}

struct build {
	struct pool *pool;
	const struct cg_profile *profile;
	const struct cg_run *run;
	const cg_function *view;
};

static cg_function *copy_view(struct pool *pool, const struct build *build)
{
	const size_t count = build->profile->function_count;

	return memcpy(pool_allocate(pool, count, sizeof *build->view), build->view,
	              count * sizeof *build->view);
}

static void pair_builds(struct history *history, const struct build *old, const struct build *new)
{
	cg_function *before = copy_view(old->pool, old), *after = copy_view(old->pool, new);

	if (!cg_pair(old->profile, before, new->profile, after))
		cli_fail_memory();
	link_views(history, old->profile, old->view, before);
	link_views(history, new->profile, new->view, after);
}

/* Reading */

static void check_events(struct history *history, const struct cg_profile *profile,
                         const char *input)
{
	const size_t size = profile->event_count * sizeof *profile->formulas;

	if (history->count == 0) {
		bind_events(history->report, profile);
		history->events = profile->event_count;
		memcpy(history->formulas, profile->formulas, size);
	}
	if (profile->event_count != history->events ||
	    memcmp(history->formulas, profile->formulas, size) != 0)
		cli_fail_at(CG_ERROR_UNSUPPORTED, input, 0,
		            "its events differ from those of %s; choose with --event",
		            history->steps->input);
}

static void keep_entries(const struct history *history, struct step *step,
                         const struct build *build)
{
	const struct report *report = history->report;
	struct cg_graph *graph = cli_need(cg_graph_new(build->profile, build->view));
	const size_t events = history->events, size = events * sizeof(cg_cost);

	step->count = graph->node_count;
	step->entries = pool_allocate(report->pool, step->count, sizeof *step->entries);
	step->costs = pool_allocate(report->pool, step->count, report->inclusive ? 2 * size : size);
	memcpy(step->costs, graph->self, step->count * size);
	if (report->inclusive)
		memcpy(step->costs + step->count * events, graph->inclusive, step->count * size);
	for (uint32_t node = 0; node < graph->node_count; node++)
		step->entries[node] = (struct entry){graph->nodes[node].function, graph->nodes[node].flags};
	cg_graph_free(graph);
}

/* A flaw of one run alone was told when it was read. */
static void warn_of_step(void *context, const struct cg_objection *objection)
{
	const struct step *step = context;
	struct cg_error warning;

	for (enum cg_flaw flaw = 0; flaw < CG_FLAWS; flaw++)
		if (strcmp(objection->message, cg_flaw_message(flaw)) == 0)
			return;
	cli_error(&warning, CG_ERROR_UNSUPPORTED, step->input, 0, "with the row above as BEFORE: %s",
	          objection->message);
	if (objection->decisive)
		cli_warn(&warning);
}

static void read_step(struct history *history, struct build *last, const char **operand)
{
	struct report *report = history->report;
	struct cli *cli = report->cli;
	const bool pairs = cli_has_selects(cli);
	const struct cg_profile_options options = {events_to_read(report), .arcs = true};
	struct step *step = &history->steps[history->count];
	struct build build = {pool_new()};

	const struct cli_input input =
		cli_load_input(cli, build.pool, (struct cli_list){operand, 1}, options);
	build.profile = input.profile;
	build.run = input.run;
	check_events(history, build.profile, *operand);
	*step = (struct step){*operand};
	step->self = pool_allocate(report->pool, history->events, sizeof *step->self);
	step->inclusive = pool_allocate(report->pool, history->events, sizeof *step->inclusive);
	if (pairs || cli_has_excludes(cli)) {
		build.view = pool_own(build.pool, cli_view(cli, build.profile), free);
		keep_entries(history, step, &build);
	} else {
		cg_add_costs(step->self, build.profile->total, history->events);
	}
	if (last->profile)
		cg_runs_compare(last->profile, last->run, build.profile, build.run, warn_of_step, step);
	if (pairs && last->view)
		pair_builds(history, last, &build);
	pool_free(last->pool);
	*last = build;
	history->count++;
}

/* Summing */

static const bool *selected_lineages(struct history *history)
{
	struct cli *cli = history->report->cli;
	bool *selected =
		pool_allocate(history->report->pool, cg_function_count(cli->names), sizeof *selected);

	for (const struct step *step = history->steps; step < history->steps + history->count; step++)
		for (size_t i = 0; i < step->count; i++)
			if (cli_selects(cli, cg_function_identity(cli->names, step->entries[i].function)))
				selected[lineage(history, step->entries[i].function)] = true;
	cli_check_patterns(cli);
	return selected;
}

static void sum_step(struct history *history, struct step *step, const bool *selected)
{
	const struct report *report = history->report;
	const size_t events = history->events;

	for (size_t i = 0; i < step->count; i++) {
		const cg_function function = step->entries[i].function;

		if (!selected[lineage(history, function)] ||
		    cli_excludes(report->cli, cg_function_identity(report->cli->names, function)))
			continue;
		step->selected++;
		cg_add_costs(step->self, step->costs + i * events, events);
		if (report->inclusive) {
			cg_add_costs(step->inclusive, step->costs + (step->count + i) * events, events);
			step->flags = step->entries[i].flags;
		}
	}
	if (report->inclusive && step->selected > 1)
		cli_fail_at(
			CG_ERROR_USAGE, step->input, 0,
			"inclusive costs overlap, so a history needs one function, and %zu are selected",
			step->selected);
}

/* The costs whose changes are shown. */
static const cg_cost *followed(const struct history *history, size_t step)
{
	return history->report->inclusive ? history->steps[step].inclusive : history->steps[step].self;
}

static cg_cost change_at(const struct history *history, size_t step, size_t event)
{
	return step ? followed(history, step)[event] - followed(history, step - 1)[event] : 0;
}

static bool is_absent(const struct history *history, size_t step)
{
	return cli_has_selects(history->report->cli) && history->steps[step].selected == 0;
}

/* Printing */

static void put_step(const struct history *history, struct table *table, size_t at)
{
	const struct report *report = history->report;
	const struct step *step = &history->steps[at];
	const cg_cost change = change_at(history, at, 0);
	const char *style = change > 0 ? STYLE_RED : change < 0 ? STYLE_GREEN : STYLE_DIM;
	const char *marks[] = {
		at > 0 && at == history->largest ? "largest step" : NULL,
		is_absent(history, at) ? "absent" : NULL, step->flags & CG_IN_CYCLE ? "in a cycle" : NULL,
		step->flags & CG_WRAPPED ? "wrapped" : NULL, step->flags & CG_CAPPED ? "capped" : NULL};
	char note[NOTE_SIZE] = "";

	put_events(report, table, step->self);
	if (report->inclusive)
		put_events(report, table, step->inclusive);
	put_rates(report, table, followed(history, at));
	table_style(table, style);
	if (at > 0)
		table_change(table, change);
	else
		table_string(table, "-");
	table_style(table, style);
	table_percent(table, change, at ? followed(history, at - 1)[0] : 0);
	table_string(table, step->input);
	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		strlcat(note, marks[i] && *note ? ", " : "", sizeof note);
		strlcat(note, marks[i] ? marks[i] : "", sizeof note);
	}
	table_style(table, STYLE_CYAN);
	table_string(table, note);
}

static void print_steps(const struct history *history, size_t count)
{
	const struct report *report = history->report;
	struct table *table = table_new(report->out, report->cli->names, false);

	add_event_columns(report, table, false);
	if (report->inclusive)
		add_event_columns(report, table, true);
	add_rate_columns(report, table, report->inclusive);
	table_column(table, "change", TABLE_NUMBER);
	table_column(table, "%", TABLE_NUMBER);
	table_column(table, "input", TABLE_MAIN_PATH);
	table_column(table, "note", TABLE_WORD);
	for (size_t at = 0; at < count; at++)
		put_step(history, table, at);
	table_finish(table);
}

static void json_step(const struct history *history, struct json *json, size_t at)
{
	const struct report *report = history->report;
	const struct step *step = &history->steps[at];
	cg_cost changes[CG_MAX_EVENTS];

	for (size_t event = 0; event < report->event_count; event++)
		changes[event] = change_at(history, at, event);
	json_open_row(json);
	json_string(json, "input", step->input);
	json_events(report, json, "self", step->self);
	json_rates(report, json, "rates", step->self);
	if (report->inclusive) {
		json_events(report, json, "inclusive", step->inclusive);
		json_rates(report, json, "inclusive_rates", step->inclusive);
	}
	if (at > 0) {
		json_events(report, json, "change", changes);
		json_percent(json, "percent", change_at(history, at, 0), followed(history, at - 1)[0]);
	}
	if (at > 0 && at == history->largest)
		json_bool(json, "largest_step", true);
	if (is_absent(history, at))
		json_bool(json, "absent", true);
	if (step->flags & CG_IN_CYCLE)
		json_bool(json, "in_cycle", true);
	json_cost_flags(json, step->flags);
	json_close(json, '}');
}

static void json_steps(const struct history *history, size_t count)
{
	const struct report *report = history->report;
	struct json json = json_begin(report->out, report->cli->names, "cg-totals");
	cg_cost total[CG_MAX_EVENTS] = {0};

	for (size_t at = 0; at < history->count; at++)
		cg_add_costs(total, history->steps[at].self, history->events);
	json_names(&json, "events", report->events, report->event_count);
	json_events(report, &json, "total", total);
	json_open(&json, "rows", '[');
	for (size_t at = 0; at < count; at++)
		json_step(history, &json, at);
	json_close(&json, ']');
	json_end(&json);
}

void print_history(struct report *report)
{
	struct cli *cli = report->cli;
	struct history history = {report};
	struct build last = {0};

	if (report->inclusive && !cli_has_selects(cli))
		cli_fail_usage(
			"a history of inclusive costs needs one function; choose it with --function");
	cli->fold = true;
	history.steps = pool_allocate(report->pool, cli->operands.count, sizeof *history.steps);
	for (size_t i = 0; i < cli->operands.count; i++)
		read_step(&history, &last, &cli->operands.items[i]);

	const bool *selected = selected_lineages(&history);
	for (size_t at = 0; at < history.count; at++) {
		sum_step(&history, &history.steps[at], selected);
		if (cg_magnitude(change_at(&history, at, 0)) >
		    cg_magnitude(change_at(&history, history.largest, 0)))
			history.largest = at;
	}

	const size_t count = *report->sort.top < history.count ? *report->sort.top : history.count;
	if (cli->json)
		json_steps(&history, count);
	else
		print_steps(&history, count);
}
