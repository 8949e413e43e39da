/* cg-gate: runs a suite of benchmarks under Callgrind, and fails if one got slower. */
#include <sched.h>

#include "gate.h"
#include "record/scratch.h"

enum { MOST_JOBS = 1024 };
enum { RECORD, CHECK };

static size_t count_cores(void)
{
	cpu_set_t cores;

	return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

/* With no names, all of them. Either way, they keep the suite's order. */
static void choose_benchmarks(struct gate *gate, struct cli_list names)
{
	const struct suite *suite = &gate->suite;
	bool *named = cli_allocate(suite->count, sizeof *named);

	for (size_t i = 0; i < names.count; i++) {
		const size_t index = suite_find(suite, names.items[i]);

		if (index == suite->count)
			cli_fail_usage("%s has no benchmark [%s]", suite->path, names.items[i]);
		named[index] = true;
	}
	gate->chosen = cli_allocate(suite->count, sizeof(const struct entry *));
	for (size_t i = 0; i < suite->count; i++)
		if (names.count == 0 || named[i])
			gate->chosen[gate->count++] = &suite->entries[i];
}

static enum report_format choose_format(const struct gate *gate, bool markdown)
{
	if (gate->cli.json && markdown)
		cli_fail_usage("choose --markdown or --json");
	if (gate->cli.json || markdown)
		return markdown ? REPORT_MARKDOWN : REPORT_JSON;
	return gate->annotations ? REPORT_ANNOTATIONS : REPORT_TEXT;
}

int main(int argc, char **argv)
{
	static const char *const commands[] = {[RECORD] = "record", [CHECK] = "check", NULL};
	struct gate gate = {0};
	const char *suite = NULL, *jobs = NULL, *top = NULL;
	bool markdown = false;
	const struct cli_option options[] = {
		{"suite", 's', "FILE", "the suite; cg-gate.ini", .value = &suite},
		{"against", 0, "REV", "check against a git revision, not baselines",
	     .value = &gate.against},
		{"markdown", 'm', NULL, "write a comment for a pull request", .flag = &markdown},
		{"annotations", 0, NULL, "write GitHub's ::error commands", .flag = &gate.annotations},
		{"top", 'n', "N", "show N lines of each table; or all", .value = &top},
		{"jobs", 0, "N", "run N at a time; one for each core", .value = &jobs},
		{"keep", 0, "DIR", "keep the profiles in DIR/before and DIR/after", .value = &gate.keep},
		{"force", 0, NULL, "replace files that are in the way", .flag = &gate.force},
		{0},
	};
	const struct cli_tool tool = {
		"cg-gate",
		"record|check [BENCHMARK...]",
		"Run a suite of benchmarks under Callgrind, and fail if one got slower.",
		"  printf 'limit = 2%%\\n[sort]\\nrun = sort <before.out\\n' >cg-gate.ini\n"
		"  cg-gate record\n"
		"  cg-gate check --markdown >comment.md\n",
		CLI_JSON | CLI_LAYOUT | CLI_NO_STDIN,
		options,
	};

	launch_if_asked(argc, argv);
	cli_parse(&gate.cli, &tool, argc, argv);

	const struct cli_list operands = gate.cli.operands;
	const size_t command = cli_choice("cg-gate", operands.items[0], commands);
	if (command == RECORD && (gate.against || markdown || gate.annotations))
		cli_fail_usage("--against, --markdown and --annotations are for check");
	gate.at_once = jobs ? cli_number("--jobs", jobs, 1, MOST_JOBS) : count_cores();
	gate.suite = suite_read(suite ? suite : "cg-gate.ini");
	gate.style = (struct report_style){choose_format(&gate, markdown), "cg-gate",
	                                   cli_top(top, gate.suite.top)};
	if (!gate.against)
		gate.style.record_again =
			suite ? cli_format("cg-gate record --suite %s", suite) : "cg-gate record";
	choose_benchmarks(&gate, (struct cli_list){operands.items + 1, operands.count - 1});
	find_valgrind();
	gate.scratch = scratch_open();
	return command == RECORD ? gate_record(&gate) : gate_check(&gate);
}
