/* Reads the input, and sums it into rows. */
#include "cli/input.h"
#include "totals.h"

struct parts {
	struct report *report;
	struct totals_row *rows; /* by the index of a part */
	bool *read;
	size_t row_room, count;
};

static cg_name name_of(const struct parts *parts, struct cg_text text)
{
	return cli_need_number(cg_name_add(parts->report->cli->names, text));
}

/* Only samplers name their threads. A thread that changed its name goes by the last. */
static void name_thread(const struct parts *parts, const struct cg_part *part, cg_name thread)
{
	struct cg_table *names = parts->report->thread_names;
	struct cg_text name = part->command;

	if (!part->stacks || thread == 0)
		return;
	for (size_t i = 0; i < part->header_count; i++) {
		struct cg_text value = part->headers[i].value;

		if (cg_text_is(part->headers[i].key, "desc") && cg_take_prefix(&value, "Thread: "))
			name = value;
	}
	*(cg_name *)cg_table_value(names, cli_need_number(cg_table_add(names, &thread))) =
		name_of(parts, name);
}

static void note_part(void *context, const struct cg_part *part)
{
	struct parts *parts = context;
	const cg_name thread = name_of(parts, part->thread);

	parts->rows = cli_cover(parts->rows, &parts->row_room, part->index, sizeof *parts->rows);
	parts->read = cli_cover(parts->read, &parts->count, part->index, sizeof *parts->read);
	parts->read[part->index] = true;

	struct totals_row *row = &parts->rows[part->index];
	if (parts->report->by == BY_THREAD) {
		row->identity.name = thread;
		name_thread(parts, part, thread);
	} else {
		row->identity.file = name_of(parts, cg_text_of(part->input));
		row->identity.name = thread;
		row->number = part->index;
	}
}

static void group_by_process(struct parts *parts, const struct cg_run *run)
{
	for (size_t part = 0; part < parts->count; part++) {
		if (!parts->read[part])
			continue;

		const struct cg_process *process = &run->processes[run->process_of[part]];
		parts->rows[part] = (struct totals_row){{.file = process->command, .name = process->pid},
		                                        .number = run->process_of[part]};
	}
}

static void check_positions(const struct cg_profile *profile, enum grouping by)
{
	if (by == BY_LINE && !(profile->common_positions & CG_BIT(CG_LINE)))
		cli_fail_usage("not all of the input has line numbers; %s",
		               profile->stacks ? "perf script needs -F +srcline"
		                               : "Callgrind needs --dump-line=yes");
	if (by == BY_INSTR && !(profile->common_positions & CG_BIT(CG_INSTR)))
		cli_fail_usage("not all of the input has addresses; Callgrind needs --dump-instr=yes");
}

void load_totals(struct report *report)
{
	struct cli *cli = report->cli;
	const enum grouping by = report->by < BY_PART ? (enum grouping)report->by : BY_PART;
	struct parts parts = {.report = report};
	const struct cg_profile_options options = {
		.events = events_to_read(report),
		.arcs = report->inclusive,
		.detail_kinds = totals_details(by) ? CG_BIT(CG_SELF) : 0,
		.detail_by = totals_details(by),
		.on_part = by == BY_PART ? note_part : NULL,
		.context = &parts,
	};

	report->thread_names = pool_table(report->pool, sizeof(cg_name), sizeof(cg_name));

	const struct cli_input input = cli_load_input(cli, report->pool, cli->operands, options);
	const struct cg_profile *profile = input.profile;
	if (report->by == BY_PROCESS)
		group_by_process(&parts, input.run);
	check_positions(profile, by);
	bind_events(report, profile);

	const cg_function *view = cli_view(cli, profile);
	const struct cg_graph *graph =
		report->inclusive ? cli_need(cg_graph_of_nodes(profile, view)) : NULL;
	report->totals = totals_new(
		report->pool, cli, by,
		(struct totals_source){profile, view, graph, parts.rows, parts.read, parts.count});
	cli_check_patterns(cli);
}
