/* cg-record: runs a command under Callgrind, and writes one profile of the whole run. */
#include <unistd.h>

#include "record/record.h"
#include "record/scratch.h"

int main(int argc, char **argv)
{
	struct cli cli;
	struct recording recording = {0};
	const char *chosen = NULL;
	bool force = false;
	struct cli_option options[3 + RECORDING_OPTIONS + 1] = {
		{"output", 'o', "FILE", "write FILE, not callgrind.out.PID", .value = &chosen},
		{"force", 0, NULL, "replace the file if it exists", .flag = &force},
		{"json", 'j', NULL, "write errors and notes as JSON", .flag = &cli.json},
	};
	const struct cli_tool tool = {
		"cg-record",
		"[--] COMMAND [ARGUMENT...]",
		"Run a command under Callgrind, and write one profile of all its processes and threads.",
		"  cg-record ls -l\n"
		"  cg-record --cache --output gzip.out gzip <before.out >before.gz\n",
		CLI_NO_STDIN | CLI_COMMAND,
		options,
	};

	launch_if_asked(argc, argv);
	recording_options(&recording, options + 3);
	cli_parse(&cli, &tool, argc, argv);
	recording.command = cli.operands;
	recording_settle(&recording);
	if (recording.command.items[0][0] == '-')
		cli_fail_usage("a command cannot start with '-'; give it as ./%s", cli.operands.items[0]);
	find_valgrind();

	const char *output = chosen ? chosen : cli_format("callgrind.out.%d", getpid());
	struct failure failure = {0};

	check_output(output, force);
	if (!record(&recording, cli_format("%s/runs", scratch_open()), output, force, &failure))
		cli_fail_at(failure.error.kind, NULL, 0, "%s", explain_failure(&failure));
	if (!chosen)
		cli_note("wrote %s", output);
	return STATUS_OK;
}
