/* The options of a recording. */
#define XXH_INLINE_ALL
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "record/record.h"

enum { MOST_REPEATS = 1000, MOST_SECONDS = 1000000000 };

void recording_options(struct recording *recording, struct cli_option options[RECORDING_OPTIONS])
{
	const struct cli_option table[RECORDING_OPTIONS] = {
		{"cache", 0, NULL, "also count memory accesses and cache misses",
	     .flag = &recording->cache},
		{"branch", 0, NULL, "also count branches and mispredictions", .flag = &recording->branch},
		{"instr", 0, NULL, "keep addresses and jumps", .flag = &recording->instr},
		{"collect", 0, "FUNCTION", "count only inside this function", .value = &recording->collect},
		{"env", 0, "NAME[=VALUE]", "pass this on; the rest is fixed", .list = &recording->env},
		{"status", 0, "N", "the exit status to expect; 0", .value = &recording->status_text},
		{"timeout", 0, "SECONDS", "give up on a run that takes longer",
	     .value = &recording->timeout_text},
		{"repeat", 0, "N", "keep the cheapest of N runs", .value = &recording->repeat_text},
		{"valgrind-option", 0, "OPTION", "give this to Valgrind",
	     .list = &recording->valgrind_options},
	};

	memcpy(options, table, sizeof table);
}

static uint64_t read_timeout(const char *text)
{
	char *end;
	const double seconds = strtod(text, &end);

	if (*end != '\0' || !(seconds >= 0.001 && seconds <= MOST_SECONDS))
		cli_fail_usage("--timeout takes seconds, such as 60 or 0.5, not '%s'", text);
	return (uint64_t)(seconds * 1000);
}

static void check_valgrind_option(const char *option)
{
	static const char *const reserved[] = {
		"--tool=*", "--callgrind-out-file=*", "--combine-dumps=*",          "--log-*",
		"--xml*",   "--trace-children*",      "--child-silent-after-fork=*"};

	if (option[0] != '-' || strcmp(option, "--") == 0)
		cli_fail_usage("--valgrind-option takes one option, such as --separate-callers=3, not '%s'",
		               option);
	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		if (fnmatch(reserved[i], option, 0) == 0)
			cli_fail_usage("%s cannot be given to Valgrind, as it could hide a part of the run",
			               option);
}

void recording_settle(struct recording *recording)
{
	const char *status = recording->status_text, *repeat = recording->repeat_text;

	recording->status = status ? (int)cli_number("--status", status, 0, 255) : 0;
	recording->repeat = repeat ? cli_number("--repeat", repeat, 1, MOST_REPEATS) : 1;
	recording->timeout_ms = recording->timeout_text ? read_timeout(recording->timeout_text) : 0;
	for (size_t i = 0; i < recording->env.count; i++) {
		const char *variable = recording->env.items[i];

		if (strcspn(variable, "=") == 0 || strcspn(variable, " \t") < strcspn(variable, "="))
			cli_fail_usage("--env takes one NAME or NAME=VALUE, not '%s'", variable);
	}
	for (size_t i = 0; i < recording->valgrind_options.count; i++)
		check_valgrind_option(recording->valgrind_options.items[i]);
}

static char *with_each(char *text, const char *option, struct cli_list values)
{
	for (size_t i = 0; i < values.count; i++)
		text = cli_format("%s%s%s ", text, option, values.items[i]);
	return text;
}

/* A variable that is passed on counts by its name alone. */
const char *recording_digest(const struct recording *recording)
{
	char *text = cli_format("%s%s", recording->cache ? "--cache " : "",
	                        recording->branch ? "--branch " : "");

	if (recording->collect)
		text = cli_format("%s--collect %s ", text, recording->collect);
	if (recording->status != 0)
		text = cli_format("%s--status %d ", text, recording->status);
	text = with_each(text, "--env ", recording->env);
	text = with_each(text, "--valgrind-option ", recording->valgrind_options);
	text = cli_format("%s%s", text, recording->shell_line);
	return cli_format("%08x", (unsigned)XXH32(text, strlen(text), 0));
}
