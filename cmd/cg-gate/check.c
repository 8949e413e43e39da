/* cg-gate check: runs the suite, and compares it with the baselines or with a revision. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gate.h"
#include "git.h"
#include "record/scratch.h"
#include "report/causes.h"

struct checker {
	struct gate *gate;
	struct repository repository;
	struct job *jobs; /* SIDES for each benchmark; with baselines, only AFTER's runs */
	struct suite_report *report;
	struct out *annotations; /* if they go to standard error, beside the report */
	const struct patch *patch;
	const char *patch_start; /* with baselines, the commit that the patch is from */

	/* Under --against */
	struct checkout checkouts[SIDES];
	bool had_suite;            /* the revision has the suite file, */
	struct cli_list old_names; /* with these benchmarks */
};

static struct job *job_at(const struct checker *checker, size_t benchmark, size_t side)
{
	return &checker->jobs[benchmark * SIDES + side];
}

/* Running */

static bool check_baseline(const struct entry *entry, const char *path, struct cg_error *error)
{
	if (access(path, F_OK) != 0)
		return cli_error(
			error, CG_ERROR_IO, path, 0,
			"there is no baseline; run cg-gate record and commit it, or use --against");

	const char *was = recording_of(path, error);
	const char *is = recording_digest(&entry->recording);
	return was && (strcmp(was, is) == 0 ||
	               cli_error(error, CG_ERROR_USAGE, path, 0,
	                         "the baseline is of another command, or of other options, than the "
	                         "suite now has; run cg-gate record"));
}

/* A baseline stands in for BEFORE's job, as if that had run. */
static void plan_with_baselines(struct checker *checker)
{
	const struct gate *gate = checker->gate;
	struct checkout here = checkout_here(gate, checker->repository.top);
	bool any = false;

	for (size_t i = 0; i < gate->count; i++) {
		struct job *before = job_at(checker, i, BEFORE);

		before->profile = baseline_path(&gate->suite, gate->chosen[i]->name);
		before->succeeded =
			check_baseline(gate->chosen[i], before->profile, &before->failure.error);
		if (before->succeeded)
			*job_at(checker, i, AFTER) = job_of(gate, i, &here, AFTER);
		any |= before->succeeded;
	}
	prepare_keep(gate, AFTER);
	if (any)
		build_all(gate, &here, 1);
}

/*
 * The work tree is copied too. Both sides are then built from nothing, in directories whose names
 * have one length, and no build touches the user's files.
 */
static void plan_with_revision(struct checker *checker)
{
	const struct gate *gate = checker->gate;
	const char *top = checker->repository.top;

	if (!top)
		cli_fail_usage("--against needs a git work tree: %s", checker->repository.problem);

	const char *commit = git_resolve(top, gate->against);
	struct checkout *checkouts = checker->checkouts;

	checkouts[BEFORE].name = gate->against;
	checkouts[AFTER].name = "the work tree";
	for (size_t side = 0; side < SIDES; side++) {
		checkouts[side].tree = cli_format("%s/%c", gate->scratch, "ab"[side]);
		checkouts[side].shown_tree = top;
		checkouts[side].revision_tree = checkouts[BEFORE].tree;
		checkouts[side].directory =
			cli_format("%s/%s", checkouts[side].tree, checker->repository.prefix);
		prepare_keep(gate, side);
	}
	cli_status("cg-gate: copying the sources");
	git_copy_work_tree(top, checkouts[AFTER].tree);
	git_copy_commit(top, commit, checkouts[BEFORE].tree, gate->scratch);
	checker->patch = git_diff_copies(gate->scratch);
	checker->had_suite = list_sections(cli_format("%s%s", checkouts[BEFORE].directory,
	                                              gate->suite.path + strlen(gate->suite.directory)),
	                                   &checker->old_names);
	/* The suite's directory may be new, and yet its commands may work on the old tree. */
	make_parents(checkouts[BEFORE].directory);
	build_all(gate, checkouts, SIDES);
	for (size_t i = 0; i < gate->count; i++)
		for (size_t side = 0; side < SIDES; side++)
			*job_at(checker, i, side) = job_of(gate, i, &checkouts[side], side);
}

/* Comparing */

/* Baselines are mostly committed together, so one patch often serves them all. */
static const struct patch *patch_for(struct checker *checker, const char *before)
{
	const char *top = checker->repository.top;

	if (checker->gate->against || !top)
		return checker->patch;

	const char *path = realpath(before, NULL), *commit = path ? git_last_change(top, path) : NULL;
	if (!commit)
		return NULL;
	if (!checker->patch_start || strcmp(commit, checker->patch_start) != 0)
		checker->patch = git_diff_since(top, commit);
	checker->patch_start = commit;
	return checker->patch;
}

/* An error names the benchmark, rather than a profile in the scratch directory. */
static void relabel(const struct checker *checker, size_t index, struct cg_error *error)
{
	if (!error->file)
		error->file = checker->gate->chosen[index]->name;
	for (size_t side = 0; side < SIDES; side++) {
		const struct job *job = job_at(checker, index, side);

		if (job->label && strcmp(error->file, job->profile) == 0)
			error->file = job->label;
	}
}

static void compare(struct checker *checker, size_t index, struct benchmark *row, struct pool *pool)
{
	const struct gate *gate = checker->gate;
	const char *before = job_at(checker, index, BEFORE)->profile, *top = checker->repository.top;
	struct cg_error *error = pool_allocate(pool, 1, sizeof *error);
	struct cli *cli = pool_allocate(pool, 1, sizeof *cli);
	struct comparison_request request = gate->chosen[index]->request;

	*cli = gate->chosen[index]->cli;
	cli_append(&cli->includes, top ? top : cli_format("%s.", gate->suite.directory));
	request.cli = cli;
	request.patch = patch_for(checker, before);
	if (cli_renew(cli, pool, error))
		row->comparison =
			comparison_new(pool, &request, before, job_at(checker, index, AFTER)->profile, error);
	if (!row->comparison) {
		relabel(checker, index, error);
		row->error = error;
	} else if (checker->annotations) {
		causes_annotations(checker->annotations, row->comparison, row->name, gate->style.top);
	}
}

static bool was_in_suite(const struct checker *checker, const char *name)
{
	for (size_t i = 0; i < checker->old_names.count; i++)
		if (strcmp(checker->old_names.items[i], name) == 0)
			return true;
	return false;
}

static bool ran_on_both(const struct checker *checker, size_t index)
{
	return job_at(checker, index, BEFORE)->succeeded && job_at(checker, index, AFTER)->succeeded;
}

/* A new benchmark need not run on the old code, as long as some other one is compared. */
static bool is_added(const struct checker *checker, size_t index)
{
	if (!checker->had_suite || was_in_suite(checker, checker->gate->chosen[index]->name) ||
	    !job_at(checker, index, AFTER)->succeeded)
		return false;
	for (size_t i = 0; i < checker->gate->count; i++)
		if (ran_on_both(checker, i))
			return true;
	return false;
}

static void blame_job(const struct checker *checker, size_t index, struct benchmark *row)
{
	struct job *after = job_at(checker, index, AFTER);
	struct job *job = after->label && !after->succeeded ? after : job_at(checker, index, BEFORE);
	struct cg_error *error = &job->failure.error;

	if (job->label)
		error->file = job->label;
	row->error = error;
	row->log = *job->failure.log ? job->failure.log : NULL;
}

static void report_benchmark(struct checker *checker, size_t index, struct cli_list notes)
{
	struct benchmark row = {checker->gate->chosen[index]->name, .notes = notes};
	struct pool *pool = pool_new();

	if (ran_on_both(checker, index))
		compare(checker, index, &row, pool);
	else if (is_added(checker, index))
		row.only_side = CG_AFTER;
	else
		blame_job(checker, index, &row);
	suite_report_add(checker->report, &row);
	pool_free(pool);
}

/* A section that was lost by mistake must not go unnoticed. */
static void report_strays(const struct checker *checker)
{
	const struct suite *suite = &checker->gate->suite;
	const struct cli_list strays = stray_baselines(suite);

	for (size_t i = 0; i < strays.count; i++) {
		struct cg_error error;

		cli_error(&error, CG_ERROR_USAGE, baseline_path(suite, strays.items[i]), 0,
		          "%s has no such benchmark; if it was renamed or removed, do the same to this "
		          "file, and if it is another suite's, give each its own baselines",
		          suite->path);
		suite_report_add(checker->report, &(struct benchmark){strays.items[i], .error = &error});
	}
}

static struct cli_list notes_of_removal(const struct checker *checker)
{
	const struct suite *suite = &checker->gate->suite;
	struct cli_list notes = {0};

	for (size_t i = 0; i < checker->old_names.count; i++)
		if (suite_find(suite, checker->old_names.items[i]) == suite->count)
			cli_append(&notes, cli_format("[%s] was in the suite at %s, and is no longer checked",
			                              checker->old_names.items[i], checker->gate->against));
	return notes;
}

int gate_check(struct gate *gate)
{
	struct checker checker = {gate, git_find(gate->suite.directory), jobs_new(gate->count * SIDES)};

	(gate->against ? plan_with_revision : plan_with_baselines)(&checker);
	jobs_run(checker.jobs, gate->count * SIDES, gate->at_once, "running");

	const struct cli_list notes = notes_of_removal(&checker);
	struct out *out = out_open(&gate->cli);
	checker.report = suite_report_new(out, gate->style);
	if (gate->annotations && gate->style.format != REPORT_ANNOTATIONS)
		checker.annotations = out_new(STDERR_FILENO, "standard error");
	for (size_t i = 0; i < gate->count; i++) {
		for (size_t side = gate->against ? BEFORE : AFTER; side < SIDES; side++)
			keep_profile(gate, i, side, job_at(&checker, i, side));
		report_benchmark(&checker, i, notes);
	}
	if (!gate->against && gate->count == gate->suite.count)
		report_strays(&checker);

	const int status = suite_report_finish(checker.report);
	if (checker.annotations)
		out_flush(checker.annotations);
	out_close(out);
	return status;
}
