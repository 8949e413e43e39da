/* cg-gate record, and the files that it writes. */
#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "gate.h"
#include "git.h"
#include "print/json.h"
#include "print/output.h"
#include "print/table.h"
#include "record/scratch.h"
#include "view/baseline.h"

const char *baseline_path(const struct suite *suite, const char *name)
{
	return cli_format("%s/%s" PROFILE_SUFFIX, suite->baselines, name);
}

const char *recording_of(const char *path, struct cg_error *error)
{
	struct cg_names *names = cli_need(cg_names_new());
	struct cg_reader *reader =
		cli_need(cg_reader_new(names, &(struct cg_reader_options){.jobs = 1}));
	const struct cg_part *part = cg_reader_part(reader);
	const char *found = NULL;

	if (!cg_reader_add_path(reader, path))
		cli_fail_memory();
	cli_error(error, CG_ERROR_UNSUPPORTED, path, 0, "cg-gate record did not write this file");

	const bool begun = cg_reader_next(reader, error) == CG_PART_BEGIN;
	for (size_t i = 0; begun && i < part->header_count; i++)
		if (cg_text_starts(part->headers[i].value, RECORDING_HEADER))
			found = cli_format("%s", part->headers[i].value.bytes + strlen(RECORDING_HEADER));
	cg_reader_free(reader);
	cg_names_free(names);
	return found;
}

static bool is_baseline(const char *path)
{
	return recording_of(path, &(struct cg_error){0}) != NULL;
}

struct cli_list stray_baselines(const struct suite *suite)
{
	struct cli_list strays = {0};
	struct dirent **files;
	const int count = scandir(suite->baselines, &files, NULL, alphasort);

	for (int i = 0; i < count; i++) {
		struct cg_text stem = cg_text_of(files[i]->d_name);

		if (!cg_take_suffix(&stem, PROFILE_SUFFIX))
			continue;

		const char *name = cli_format("%.*s", (int)stem.size, stem.bytes);
		if (suite_find(suite, name) == suite->count && is_baseline(baseline_path(suite, name)))
			cli_append(&strays, name);
	}
	return strays;
}

/* No filter applies, so that a suite's filters can change while its baselines stay. */
static cg_cost write_baseline(const struct gate *gate, const char *profile, const char *path)
{
	struct pool *pool = pool_new();
	struct cli cli = gate->cli;
	struct cli_input input;
	struct cg_error error;

	if (!cli_renew(&cli, pool, &error) || !cli_read(&cli, pool, (struct cli_list){&profile, 1},
	                                                baseline_options(NULL), &input, &error))
		cli_fail(&error);

	const cg_cost total = input.profile->total[0];
	struct output *output = output_open(cli.names, path, true, true);
	output_check(baseline_write(&cli, &input, output->writer, &error), &error);
	output_commit(output);
	pool_free(pool);
	return total;
}

static void print_json(const struct gate *gate, const struct job *jobs, const cg_cost *totals,
                       struct out *out)
{
	struct json json = json_begin(out, gate->cli.names, "cg-gate");

	json_open(&json, "benchmarks", '[');
	for (size_t i = 0; i < gate->count; i++) {
		json_open_row(&json);
		json_string(&json, "name", gate->chosen[i]->name);
		json_string(&json, "status", jobs[i].succeeded ? "recorded" : "error");
		if (jobs[i].succeeded) {
			json_string(&json, "baseline", baseline_path(&gate->suite, gate->chosen[i]->name));
			json_open(&json, "total", '{');
			json_number(&json, "Ir", totals[i]);
			json_close(&json, '}');
		}
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_end(&json);
}

static void print_table(const struct gate *gate, const struct job *jobs, const cg_cost *totals,
                        struct out *out)
{
	struct table *table = table_new(out, gate->cli.names, out->aligned);

	table_column(table, "Ir", TABLE_NUMBER);
	table_column(table, "benchmark", TABLE_WORD);
	table_column(table, "baseline", TABLE_MAIN_PATH);
	for (size_t i = 0; i < gate->count; i++) {
		if (!jobs[i].succeeded)
			continue;
		table_number(table, totals[i]);
		table_string(table, gate->chosen[i]->name);
		table_string(table, baseline_path(&gate->suite, gate->chosen[i]->name));
	}
	table_finish(table);
}

/* Replacing a baseline is what the command is for, but any other file needs --force. */
static void prepare_baselines(const struct gate *gate)
{
	for (size_t i = 0; i < gate->count; i++) {
		const char *path = baseline_path(&gate->suite, gate->chosen[i]->name);

		if (!make_parents(path))
			cli_fail_errno(gate->suite.baselines);
		check_output(path, gate->force || is_baseline(path));
	}
}

/* A profile that cannot be compared with itself, as when it lacks the root, would fail each check.
 */
static bool can_be_checked(const struct entry *entry, struct job *job)
{
	struct pool *pool = pool_new();
	struct cli cli = entry->cli;
	struct comparison_request request = entry->request;
	struct cg_error *error = &job->failure.error;

	request.cli = &cli;

	const bool compared = cli_renew(&cli, pool, error) &&
	                      comparison_new(pool, &request, job->profile, job->profile, error);
	pool_free(pool);
	return compared;
}

static void tell_failure(const struct job *job)
{
	struct cg_error error;

	cli_error(&error, job->failure.error.kind, job->label, 0, "%s", explain_failure(&job->failure));
	cli_report(&error);
}

int gate_record(struct gate *gate)
{
	struct checkout here = checkout_here(gate, git_find(gate->suite.directory).top);
	struct job *jobs = jobs_new(gate->count);
	cg_cost *totals = cli_allocate(gate->count, sizeof *totals);
	int status = STATUS_OK;

	prepare_baselines(gate);
	prepare_keep(gate, AFTER);
	build_all(gate, &here, 1);
	for (size_t i = 0; i < gate->count; i++)
		jobs[i] = job_of(gate, i, &here, AFTER);
	jobs_run(jobs, gate->count, gate->at_once, "running");
	for (size_t i = 0; i < gate->count; i++) {
		keep_profile(gate, i, AFTER, &jobs[i]);
		jobs[i].succeeded = jobs[i].succeeded && can_be_checked(gate->chosen[i], &jobs[i]);
		if (jobs[i].succeeded) {
			totals[i] = write_baseline(gate, jobs[i].profile,
			                           baseline_path(&gate->suite, gate->chosen[i]->name));
		} else {
			tell_failure(&jobs[i]);
			status = STATUS_TROUBLE;
		}
	}

	const struct cli_list strays = stray_baselines(&gate->suite);
	for (size_t i = 0; i < strays.count; i++)
		cli_note("%s belongs to no benchmark; delete it, or check will fail",
		         baseline_path(&gate->suite, strays.items[i]));

	struct out *out = out_open(&gate->cli);
	(gate->cli.json ? print_json : print_table)(gate, jobs, totals, out);
	out_close(out);
	return status;
}
