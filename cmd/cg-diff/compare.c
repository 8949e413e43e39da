/* Reads two sides, pairs them, and sums their rows. */
#include <stdlib.h>

#include "cli/input.h"
#include "diff.h"

static void read_side(struct cli *cli, struct side *side, const char *events, bool with_sites)
{
	const struct cg_profile_options options = {
		.events = events,
		.arcs = true,
		.detail_kinds = with_sites ? CG_BIT(CG_CALL) : 0,
		.detail_by = CG_BY_SOURCE_FILE | CG_BIT(CG_LINE),
		.on_part = watch_part,
		.context = side,
	};

	side->names = cli->names;
	side->pids = cli_need(cg_table_new(sizeof(cg_name), sizeof(cg_name)));
	side->profile = cli_load(cli, (struct cli_list){&side->path, 1}, options);
}

static void release_side(struct side *side)
{
	cg_graph_free(side->graph);
	cg_profile_free(side->profile);
	cg_table_free(side->pids);
	free(side->view);
}

static void pair_sides(const struct request *request, struct side *sides)
{
	for (size_t i = 0; i < SIDES; i++)
		sides[i].view = cli_view(request->cli, sides[i].profile);
	if (!request->exact && !cg_pair(sides[BEFORE].profile, sides[BEFORE].view, sides[AFTER].profile,
	                                sides[AFTER].view))
		cli_fail_memory();
	for (size_t i = 0; i < SIDES; i++)
		sides[i].graph = cli_need(cg_graph_new(sides[i].profile, sides[i].view));
}

/* Takes what the filters drop out of the view, and returns whether any self cost is left. */
static bool filter_side(struct cli *cli, bool filters, const struct side *side)
{
	bool any = false;

	for (cg_function function = 0; function < side->profile->function_count; function++) {
		cg_function *shown = &side->view[function];

		if (*shown == CG_NONE)
			continue;
		if (filters && !cli_keeps(cli, cg_function_identity(cli->names, *shown)))
			*shown = CG_NONE;
		else
			any |= side->profile->presence[function] & CG_HAS_SELF;
	}
	return any;
}

static void filter_sides(const struct request *request, struct comparison *comparison,
                         const struct side *sides)
{
	bool left[SIDES];

	for (size_t i = 0; i < SIDES; i++)
		left[i] = filter_side(request->cli, !request->root, &sides[i]);
	if (!request->root && (sides[BEFORE].counted || sides[AFTER].counted))
		cli_check_patterns(request->cli);
	for (size_t i = 0; i < SIDES; i++) {
		const char *problem =
			sides[i].counted ? "has no cost that the filters leave" : "collected nothing";

		if (sides[i].counted && left[i])
			continue;
		if (request->limit_count > 0)
			cli_fail_at(CG_ERROR_UNSUPPORTED, sides[i].path, 0,
			            "the profile %s, so no limit can be checked", problem);
		cli_append(&comparison->notes, cli_format("%s %s", i ? "AFTER" : "BEFORE", problem));
	}
}

static void *copy_of(const void *items, size_t count, size_t size)
{
	return memcpy(cli_allocate(count, size), items, count * size);
}

static bool has_changed(const struct comparison *comparison, const struct row *row)
{
	return row->sides != (CG_BEFORE | CG_AFTER) ||
	       memcmp(row->before, row->after, comparison->event_count * sizeof(cg_cost)) != 0;
}

static void list_rows(const struct request *request, struct comparison *comparison,
                      const struct cg_diff *diff)
{
	const size_t events = comparison->event_count;

	comparison->rows = cli_allocate(diff->row_count, sizeof(struct row));
	comparison->lead = events;
	for (uint32_t i = 0; i < diff->row_count; i++) {
		const struct row row = {diff->functions[i], diff->sides[i], false,
		                        diff->before + i * events, diff->after + i * events};

		if (request->all || has_changed(comparison, &row))
			comparison->rows[comparison->row_count++] = row;
		for (size_t event = 0; event < comparison->lead; event++)
			if (row_change(&row, event) != 0)
				comparison->lead = event;
	}
	comparison->lead %= events;
}

static void list_objects(struct comparison *comparison, const struct cg_diff *diff)
{
	const size_t events = comparison->event_count;
	struct cg_table *sums =
		cli_need(cg_table_new(sizeof(cg_name), SIDES * events * sizeof(cg_cost)));

	for (uint32_t i = 0; i < diff->row_count; i++) {
		const cg_name object = cg_function_identity(comparison->names, diff->functions[i]).object;
		cg_cost *costs = cg_table_value(sums, cli_need_number(cg_table_add(sums, &object)));

		cg_add_costs(costs, diff->before + i * events, events);
		cg_add_costs(costs + events, diff->after + i * events, events);
	}
	comparison->object_count = cg_table_count(sums);
	comparison->objects = cli_allocate(comparison->object_count, sizeof(struct row));
	for (uint32_t i = 0; i < comparison->object_count; i++) {
		const struct cg_identity object = {*(const cg_name *)cg_table_key(sums, i)};
		const cg_cost *costs = cg_table_value(sums, i);

		comparison->objects[i] =
			(struct row){cli_need_number(cg_function_add(comparison->names, object)),
		                 CG_BEFORE | CG_AFTER, false, costs, costs + events};
	}
}

static int compare_rows(const void *a, const void *b, void *context)
{
	const struct comparison *comparison = context;
	const struct row *x = a, *y = b;
	const cg_cost first = cg_magnitude(row_change(x, comparison->lead));
	const cg_cost second = cg_magnitude(row_change(y, comparison->lead));

	if (first != second)
		return first > second ? -1 : 1;
	return cg_function_compare(comparison->names, x->function, y->function);
}

static void sum_sides(const struct request *request, struct comparison *comparison,
                      const struct side *sides)
{
	struct cg_error error;
	const struct cg_diff *diff = cg_diff_new(sides[BEFORE].profile, sides[BEFORE].view,
	                                         sides[AFTER].profile, sides[AFTER].view, &error);

	if (!diff)
		cli_fail(&error);
	comparison->event_count = diff->event_count;
	comparison->events = copy_of(sides[AFTER].profile->events, diff->event_count, sizeof(cg_name));
	comparison->total[BEFORE] = copy_of(diff->total_before, diff->event_count, sizeof(cg_cost));
	comparison->total[AFTER] = copy_of(diff->total_after, diff->event_count, sizeof(cg_cost));
	list_rows(request, comparison, diff);
	list_objects(comparison, diff);
	note_files(comparison, diff);
}

struct comparison *compare(const struct request *request, const char *before, const char *after)
{
	struct comparison *comparison = cli_allocate(1, sizeof *comparison);
	struct side sides[SIDES] = {{before}, {after}};
	const char *events = events_to_read(request);

	*comparison = (struct comparison){request->cli->names, .root = CG_NONE};
	read_side(request->cli, &sides[BEFORE], events, false);
	read_side(request->cli, &sides[AFTER], same_events(events, sides[BEFORE].profile), true);
	pair_sides(request, sides);
	filter_sides(request, comparison, sides);
	sum_sides(request, comparison, sides);

	bool *in_scope = request->root ? measure_root(request, comparison, sides) : NULL;
	check_limits(request, comparison, in_scope);
	free(in_scope);
	qsort_r(comparison->rows, comparison->row_count, sizeof(struct row), compare_rows, comparison);
	qsort_r(comparison->objects, comparison->object_count, sizeof(struct row), compare_rows,
	        comparison);
	find_causes(request, comparison, sides);
	add_notes(request, comparison, sides);
	release_side(&sides[BEFORE]);
	release_side(&sides[AFTER]);
	return comparison;
}
