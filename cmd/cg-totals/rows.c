/* Reads the input, and sums what the filters leave into rows. */
#include <stdlib.h>

#include "cli/input.h"
#include "totals.h"

struct part {
	uint64_t index;
	cg_name input, thread;
};

struct reading {
	struct totals *totals;
	const cg_function *view;
	struct part *parts;
	size_t part_count;
	struct cg_table *sums; /* struct key to the costs of the row of that number */
};

struct key {
	struct cg_identity identity;
	uint32_t unused;
	uint64_t number;
};

static void add_row(struct totals *totals, struct row row)
{
	totals->rows[totals->row_count++] = row;
}

static cg_cost *costs_of(struct reading *reading, struct row row)
{
	struct key key = {row.identity, .number = row.number};

	/* An address belongs to one function, whatever Callgrind calls its activations. */
	if (reading->totals->by == BY_INSTR)
		key.identity = (struct cg_identity){.object = row.identity.object};

	const uint32_t number = cli_need_number(cg_table_add(reading->sums, &key));
	if (number == reading->totals->row_count)
		add_row(reading->totals, row);
	return cg_table_value(reading->sums, number);
}

static struct row row_of_part(const struct reading *reading, const struct part *part)
{
	if (reading->totals->by == BY_THREAD)
		return (struct row){.identity.name = part->thread};
	return (struct row){{.file = part->input, .name = part->thread}, .number = part->index};
}

static void add_cost(struct reading *reading, struct row row, const cg_cost *costs)
{
	cg_add_costs(costs_of(reading, row), costs, reading->totals->profile->event_count);
}

static void sum_functions(struct reading *reading)
{
	struct totals *totals = reading->totals;
	const struct cg_profile *profile = totals->profile;
	bool one_to_one = totals->by == BY_FUNCTION;

	for (cg_function function = 0; one_to_one && function < profile->function_count; function++)
		one_to_one = reading->view[function] == function || reading->view[function] == CG_NONE;
	for (cg_function function = 0; function < profile->function_count; function++) {
		if (!(profile->presence[function] & CG_HAS_SELF))
			continue;

		const struct cg_identity identity =
			cg_function_identity(profile->names, reading->view[function]);
		const struct row row = {identity, .self = profile->self + function * profile->event_count};
		if (!cli_keeps(totals->cli, identity))
			continue;
		if (one_to_one)
			add_row(totals, row);
		else if (totals->by == BY_OBJECT)
			add_cost(reading, (struct row){.identity.object = identity.object}, row.self);
		else
			add_cost(reading, row, row.self);
	}
}

static void sum_details(struct reading *reading)
{
	struct totals *totals = reading->totals;
	const struct cg_profile *profile = totals->profile;
	const struct part *part = reading->parts;

	for (size_t i = 0; i < reading->part_count; i++)
		costs_of(reading, row_of_part(reading, &reading->parts[i]));
	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, i);
		struct row row = {cg_function_identity(profile->names, reading->view[detail.function]),
		                  .number = 0};

		if (totals->by == BY_FILE || totals->by == BY_LINE)
			row.identity.file = cli_shown_name(totals->cli, CLI_FILE, detail.source_file);
		if (!cli_keeps(totals->cli, row.identity))
			continue;
		if (totals->by == BY_INSTR) {
			row.number = detail.position[CG_INSTR];
		} else if (totals->by < BY_PART) {
			row = (struct row){.identity.file = row.identity.file,
			                   .number = detail.position[CG_LINE]};
		} else {
			while (part->index != detail.part)
				part++;
			row = row_of_part(reading, part);
		}
		add_cost(reading, row, detail.values);
	}
}

static void list_nodes(struct totals *totals, const cg_function *view)
{
	const struct cg_graph *graph = totals->graph = cli_need(cg_graph_new(totals->profile, view));

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const struct cg_identity identity =
			cg_function_identity(totals->cli->names, graph->nodes[node].function);

		if (cli_keeps(totals->cli, identity))
			add_row(totals,
			        (struct row){identity, node,
			                     .self = graph->self + node * totals->profile->event_count});
	}
}

static void note_part(void *context, const struct cg_part *part)
{
	struct reading *reading = context;
	struct cg_names *names = reading->totals->cli->names;

	reading->parts = cli_grow(reading->parts, reading->part_count, sizeof *reading->parts);
	reading->parts[reading->part_count++] = (struct part){
		part->index,
		cli_need_number(cg_name_add(names, cg_text_of(part->input))),
		cli_need_number(cg_name_add(names, part->thread)),
	};
}

static void check_positions(const struct totals *totals)
{
	const uint32_t positions = totals->profile->common_positions;

	if (totals->by == BY_LINE && !(positions & CG_BIT(CG_LINE)))
		cli_fail_usage("not all of the input has line numbers; Callgrind needs --dump-line=yes");
	if (totals->by == BY_INSTR && !(positions & CG_BIT(CG_INSTR)))
		cli_fail_usage("not all of the input has addresses; Callgrind needs --dump-instr=yes");
}

void read_rows(struct totals *totals)
{
	static const uint32_t details_by[] = {
		[BY_FILE] = CG_BY_SOURCE_FILE, [BY_LINE] = CG_BY_SOURCE_FILE | CG_BIT(CG_LINE),
		[BY_INSTR] = CG_BIT(CG_INSTR), [BY_PART] = CG_BY_PART,
		[BY_THREAD] = CG_BY_PART,
	};
	struct reading reading = {.totals = totals};
	const struct cg_profile_options options = {
		.arcs = totals->inclusive,
		.detail_kinds = details_by[totals->by] ? CG_BIT(CG_SELF) : 0,
		.detail_by = details_by[totals->by],
		.on_part = totals->by >= BY_PART ? note_part : NULL,
		.context = &reading,
	};

	totals->profile = cli_load(totals->cli, totals->cli->operands, options);
	check_positions(totals);

	const size_t events = totals->profile->event_count;
	const size_t most_rows = (size_t)totals->profile->function_count +
	                         totals->profile->detail_count + reading.part_count;
	totals->rows = cli_need(reallocarray(NULL, most_rows + 1, sizeof *totals->rows));
	reading.view = cli_view(totals->cli, totals->profile);
	reading.sums = cli_need(cg_table_new(sizeof(struct key), events * sizeof(cg_cost)));
	if (totals->inclusive)
		list_nodes(totals, reading.view);
	else if (options.detail_kinds)
		sum_details(&reading);
	else
		sum_functions(&reading);
	cli_check_patterns(totals->cli);
	for (uint32_t i = 0; i < cg_table_count(reading.sums); i++)
		totals->rows[i].self = cg_table_value(reading.sums, i);
	for (size_t i = 0; i < totals->row_count; i++)
		cg_add_costs(totals->total, totals->rows[i].self, events);
}
