/* Turns the suite into jobs, and keeps their profiles. */
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/paths.h"
#include "gate.h"
#include "print/output.h"
#include "record/scratch.h"
#include "record/supervise.h"

static const char *const side_names[SIDES] = {"before", "after"};

static const char *directory_of(const struct checkout *checkout)
{
	return *checkout->directory ? checkout->directory : ".";
}

static int64_t nanoseconds(struct timespec time)
{
	return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_REALTIME, &time);
	return nanoseconds(time);
}

void build_all(const struct gate *gate, struct checkout *checkouts, size_t count)
{
	struct job *jobs = jobs_new(count);

	if (!gate->suite.build)
		return;
	for (size_t i = 0; i < count; i++)
		jobs[i] = (struct job){checkouts[i].name ? checkouts[i].name : "the work tree",
		                       directory_of(&checkouts[i]), gate->suite.build,
		                       .scratch = cli_format("%s/build-%zu", gate->scratch, i)};

	const int64_t start = now();
	jobs_run(jobs, count, gate->at_once, "building");
	for (size_t i = 0; i < count; i++) {
		checkouts[i].build_start = start;
		checkouts[i].build_end = now();
	}
	for (size_t i = count; i-- > 0;)
		if (!jobs[i].succeeded)
			cli_fail_at(CG_ERROR_IO, NULL, 0, "the build of %s%s %s", jobs[i].label,
			            checkouts[i].tree ? ", in a copy without ignored files," : "",
			            explain_failure(&jobs[i].failure));
}

/*
 * The two sides must not share a program that is the project's own: one in the work tree, or one
 * that the builds put outside their copies. Tools in hidden directories, such as .venv, are not.
 */
static bool accepts_program(const void *context, const char *path, struct cg_error *error)
{
	const struct checkout *checkout = context;
	const char *in_work_tree = path_inside(path, checkout->shown_tree);
	struct stat status;

	if (path_inside(path, checkout->tree) || stat(path, &status) != 0)
		return true;

	const int64_t changed = nanoseconds(status.st_ctim);
	if (changed > checkout->build_start && changed <= checkout->build_end)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0,
		                 "both builds write %s, so both sides would run the same code; build it "
		                 "inside the tree",
		                 path);
	return !in_work_tree || *in_work_tree == '.' ||
	       cli_error(error, CG_ERROR_USAGE, NULL, 0,
	                 "%s is in the work tree, so both sides would run the same code; name it by a "
	                 "relative path",
	                 path);
}

struct job job_of(const struct gate *gate, size_t benchmark, const struct checkout *checkout,
                  size_t side)
{
	const struct entry *entry = gate->chosen[benchmark];
	struct job job = {
		checkout->name ? cli_format("%s (%s)", entry->name, checkout->name) : entry->name,
		directory_of(checkout),
		.recording = entry->recording,
		.scratch = cli_format("%s/run-%zu-%zu", gate->scratch, side, benchmark),
		.profile =
			cli_format("%s/%s/%s" PROFILE_SUFFIX, gate->scratch, side_names[side], entry->name),
	};

	job.recording.quiet = true;
	job.recording.tree = checkout->tree;
	job.recording.shown_tree = checkout->shown_tree;
	job.recording.accepts = checkout->tree ? accepts_program : NULL;
	job.recording.context = checkout;
	if (!make_parents(job.profile))
		cli_fail_errno(job.profile);
	return job;
}

static const char *kept_path(const struct gate *gate, size_t benchmark, size_t side)
{
	return cli_format("%s/%s/%s" PROFILE_SUFFIX, gate->keep, side_names[side],
	                  gate->chosen[benchmark]->name);
}

void prepare_keep(const struct gate *gate, size_t side)
{
	for (size_t i = 0; gate->keep && i < gate->count; i++) {
		const char *path = kept_path(gate, i, side);

		if (!make_parents(path))
			cli_fail_errno(path);
		check_output(path, gate->force);
	}
}

void keep_profile(const struct gate *gate, size_t benchmark, size_t side, const struct job *job)
{
	if (!gate->keep)
		return;

	const char *path = kept_path(gate, benchmark, side);
	/* Under --force, an older profile must not pass for this run's. */
	if (!job->succeeded) {
		if (gate->force)
			unlink(path);
		return;
	}

	const int profile = open(job->profile, O_RDONLY | O_CLOEXEC);
	if (profile < 0)
		cli_fail_errno(job->profile);

	struct output *output = output_open(gate->cli.names, path, gate->force, false);
	while (relay(profile, output->out->fd, path))
		continue;
	output_commit(output);
	close(profile);
}
