/* Turns the suite into jobs, and keeps their profiles. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "gate.h"
#include "print/output.h"
#include "record/leftovers.h"
#include "record/scratch.h"
#include "record/supervise.h"

static const char *const side_names[SIDES] = {"before", "after"};

struct checkout checkout_here(const struct gate *gate, const char *top)
{
	const char *directory = gate->suite.directory;

	return (struct checkout){.directory = directory,
	                         .watched = realpath(top ? top : cli_format("%s.", directory), NULL)};
}

static const char *directory_of(const struct checkout *checkout)
{
	return *checkout->directory ? checkout->directory : ".";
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

	const int64_t start = nanoseconds_now();
	jobs_run(jobs, count, gate->at_once, "building");
	for (size_t i = 0; i < count; i++) {
		checkouts[i].build_start = start;
		checkouts[i].build_end = nanoseconds_now();
	}
	for (size_t i = count; i-- > 0;)
		if (!jobs[i].succeeded)
			cli_fail_at(CG_ERROR_IO, NULL, 0, "the build of %s%s %s", jobs[i].label,
			            checkouts[i].tree ? ", in a copy without ignored files," : "",
			            explain_failure(&jobs[i].failure));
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
	job.recording.accepts_text = accepts_text;
	job.recording.watched = checkout->watched;
	job.recording.unwatched = gate->scratch;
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
