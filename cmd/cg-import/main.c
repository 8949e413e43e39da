/* cg-import: turns the report of another profiler into a Callgrind file. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "print/json.h"
#include "print/output.h"
#include "stacks.h"

struct summary {
	cg_cost total[CG_MAX_EVENTS], calls;
	uint32_t functions, stacks;
};

static void summarise_stacks(const struct import *import, struct summary *summary, bool *seen)
{
	const struct stacks *stacks = import->stacks;
	bool *is_leaf = cli_allocate(stacks->tree->count, sizeof *is_leaf);

	for (uint32_t node = 1; node < stacks->tree->count; node++)
		seen[stacks_place_of(stacks, node).function] = true;
	for (uint32_t row = 0; row < cg_table_count(stacks->rows); row++) {
		const uint32_t node = stacks_row_at(stacks, row).node;

		summary->stacks += !is_leaf[node];
		is_leaf[node] = true;
		for (size_t event = 0; event < import->event_count; event++)
			summary->total[event] += stacks_cost(stacks, row, event);
	}
	free(is_leaf);
}

static void summarise_entries(const struct import *import, struct summary *summary, bool *seen)
{
	for (size_t i = 0; i < import->entry_count; i++) {
		const struct entry *entry = &import->entries[i];

		seen[entry->function] = true;
		summary->calls += entry->calls;
		if (entry->callee == CG_NONE)
			summary->total[0] += entry->cost;
		else
			seen[entry->callee] = true;
	}
}

static struct summary summarise(const struct import *import)
{
	const struct cg_names *names = import->names;
	bool *seen = cli_allocate(cg_function_count(names), sizeof *seen);
	struct summary summary = {0};

	(import->stacks ? summarise_stacks : summarise_entries)(import, &summary, seen);
	for (cg_function function = 0; function < cg_function_count(names); function++)
		summary.functions +=
			seen[function] &&
			!cg_text_is(cg_name_text(names, cg_function_identity(names, function).object),
		                CG_REPORT_OBJECT);
	free(seen);
	return summary;
}

static void print_summary(const struct import *import)
{
	const struct summary summary = summarise(import);
	struct json json = json_begin(out_stdout(), import->names, "cg-import");

	json_string(&json, "input", import->label);
	json_string(&json, "from", format_names[import->format]);
	json_number(&json, "lines", import->lines.number);
	json_names(&json, "events", import->events, import->event_count);
	json_costs(&json, "total", import->events, import->event_count, summary.total);
	json_number(&json, "functions", summary.functions);
	if (import->stacks)
		json_number(&json, "stacks", summary.stacks);
	else
		json_number(&json, "calls", summary.calls);
	json_end(&json);
	out_close(json.out);
}

static void read_operand(struct import *import, enum foreign_format format)
{
	const int fd =
		strcmp(import->label, "-") == 0 ? STDIN_FILENO : open(import->label, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		cli_fail_errno(import->label);
	import_read(import, fd, format);
	if (import->failed)
		cli_fail(&import->error);
	if (import->cut)
		cli_warn(&import->error);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct import import = {0};
	const char *from = NULL, *path = NULL;
	bool force = false;
	const struct cli_option options[] = {
		{"from", 0, "FORMAT", "gprof, perf, folded or ruby; else the content tells",
	     .value = &from},
		{"output", 'o', "FILE", "write FILE, whole or not at all", .value = &path},
		{"force", 0, NULL, "let --output replace a file", .flag = &force},
		{"partial", 0, NULL, "read what is whole of a report that is cut short",
	     .flag = &import.partial},
		{"json", 'j', NULL, "print a summary of what was read, as JSON", .flag = &cli.json},
		{0},
	};
	const struct cli_tool tool = {
		"cg-import",
		"[FILE]",
		"Turn gprof, perf script, folded stacks or a Ruby report into a Callgrind file.",
		"  perf script | cg-import | cg-graph --flame >flame.svg\n"
		"  gprof ./app | cg-import | cg-totals --inclusive\n"
		"  echo 'main;parse 12' | cg-import --json\n",
		0,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	if (cli.operands.count > 1)
		cli_fail_usage("import one report at a time; the other tools sum the results");
	if (cli.json && path && strcmp(path, "-") == 0)
		cli_fail_usage("--json and --output - cannot share standard output");

	const enum foreign_format format =
		from ? (enum foreign_format)cli_choice("--from", from, format_names) : FOREIGN_UNKNOWN;
	struct output *output = path || !cli.json ? output_open(cli.names, path, force, false) : NULL;
	struct cg_error error;

	import.label = cli.operands.items[0];
	import.names = cli.names;
	read_operand(&import, format);
	if (output) {
		output_check(import_write(&import, output->writer, &error), &error);
		output_commit(output);
	}
	if (cli.json)
		print_summary(&import);
	return STATUS_OK;
}
