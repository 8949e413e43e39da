/*
 * Fails the Nth allocation, read or write of a job that uses the whole library, for every N.
 * The job must give a clean error or the right result, and leave no memory or descriptor behind.
 */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "transcript.h"

enum resource { MEMORY, READS, WRITES, THREADS, RESOURCES };

static atomic_long uses[RESOURCES], failing_use[RESOURCES], live_blocks;

static bool fails(enum resource resource)
{
	static const int causes[] = {ENOMEM, EIO, ENOSPC, EAGAIN};

	if (++uses[resource] != failing_use[resource])
		return false;
	errno = causes[resource];
	return true;
}

static void *counted(void *block, const void *replaced)
{
	live_blocks += block && !replaced;
	return block;
}

/* The linker sends each call of a function that lib.mk lists to its wrapper. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

WRAP(malloc);
void *__wrap_malloc(size_t size)
{
	return fails(MEMORY) ? NULL : counted(__real_malloc(size), NULL);
}

WRAP(calloc);
void *__wrap_calloc(size_t count, size_t size)
{
	return fails(MEMORY) ? NULL : counted(__real_calloc(count, size), NULL);
}

WRAP(aligned_alloc);
void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
	return fails(MEMORY) ? NULL : counted(__real_aligned_alloc(alignment, size), NULL);
}

WRAP(realloc);
void *__wrap_realloc(void *block, size_t size)
{
	return fails(MEMORY) ? NULL : counted(__real_realloc(block, size), block);
}

WRAP(reallocarray);
void *__wrap_reallocarray(void *block, size_t count, size_t size)
{
	return fails(MEMORY) ? NULL : counted(__real_reallocarray(block, count, size), block);
}

WRAP(free);
void __wrap_free(void *block)
{
	live_blocks -= block != NULL;
	__real_free(block);
}

WRAP(read);
ssize_t __wrap_read(int fd, void *bytes, size_t size)
{
	/* Short reads put failures in the middle of lines. */
	return fails(READS) ? -1 : __real_read(fd, bytes, size < 300 ? size : 300);
}

WRAP(pread);
ssize_t __wrap_pread(int fd, void *bytes, size_t size, off_t offset)
{
	return fails(READS) ? -1 : __real_pread(fd, bytes, size < 300 ? size : 300, offset);
}

WRAP(pthread_create);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
	return fails(THREADS) ? errno : __real_pthread_create(thread, attributes, start, argument);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

struct side {
	const char *path;
	struct cg_profile *profile;
	cg_function *view;
	struct cg_graph *graph;
};

struct job {
	struct side before, after;
	struct cg_reader_options options;
	uint64_t digest; /* of all that the job computes and writes */
	struct cg_error error;

	struct cg_names *names;
	struct cg_reader *reader;
	struct cg_writer *writer;
	struct cg_diff *diff;
	struct cg_causes *causes;
};

static void digest(struct job *job, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		job->digest = job->digest * 31 + ((const uint8_t *)bytes)[i];
}

static bool sink(void *job, const char *bytes, size_t size)
{
	digest(job, bytes, size);
	return !fails(WRITES);
}

/* For the functions that take no error. */
static bool had_memory(struct job *job, bool succeeded)
{
	if (!succeeded)
		job->error = (struct cg_error){CG_ERROR_RESOURCE, .message = "out of memory"};
	return succeeded;
}

static bool start_reading(struct job *job, const struct side *side)
{
	cg_reader_free(job->reader);
	job->reader = cg_reader_new(job->names, &job->options);
	return had_memory(job, job->reader && cg_reader_add_path(job->reader, side->path));
}

static bool read_folded(struct job *job, struct side *side)
{
	static const struct cg_profile_options options = {"Ir,X=2*Ir", true, CG_BIT(CG_KINDS) - 1,
	                                                  CG_BY_PLACE};

	if (!start_reading(job, side))
		return false;
	side->profile = cg_profile_read(job->reader, &options, &job->error);
	if (!side->profile)
		return false;
	side->view = cg_profile_view(side->profile);
	return had_memory(job, side->view && cg_fold_view(side->profile, side->view));
}

static bool walk_tree(struct job *job, const struct cg_graph *graph)
{
	struct cg_tree *tree = cg_tree_new(graph, &(struct cg_tree_options){.event_count = 1});
	struct cg_branches *roots =
		tree ? cg_tree_roots(tree, CG_CALLEES, (uint32_t[]){0, 1}, graph->node_count > 1 ? 2 : 0)
			 : NULL;
	struct cg_branches *children =
		roots && roots->count > 0 ? cg_tree_expand(tree, CG_CALLEES, roots->items) : NULL;
	const bool done = roots && (children || roots->count == 0);

	if (children)
		digest(job, children->own, sizeof *children->own);
	cg_branches_free(children);
	cg_branches_free(roots);
	cg_tree_free(tree);
	return done;
}

static bool make_graph(struct job *job, struct side *side)
{
	const size_t row_size = side->profile->event_count * sizeof(cg_cost);

	side->graph = cg_graph_new(side->profile, side->view);
	if (side->graph)
		digest(job, side->graph->inclusive, side->graph->node_count * row_size);
	return had_memory(job, side->graph && walk_tree(job, side->graph));
}

static bool compare(struct job *job, struct side *before, struct side *after)
{
	if (!had_memory(job, cg_pair(before->profile, before->view, after->profile, after->view)) ||
	    !make_graph(job, before) || !make_graph(job, after))
		return false;
	job->diff =
		cg_diff_new(before->profile, before->view, after->profile, after->view, &job->error);
	if (!job->diff)
		return false;
	digest(job, job->diff->after, job->diff->row_count * job->diff->event_count * sizeof(cg_cost));
	job->causes = cg_causes_new(before->graph, after->graph, 0, CG_NONE);
	for (uint32_t i = 0; job->causes && i < job->causes->count; i++)
		digest(job, &job->causes->causes[i].explains, sizeof(cg_cost));
	return had_memory(job, job->causes != NULL);
}

static bool write_twice(struct job *job, const struct side *side)
{
	job->writer = cg_writer_new(job->names, false, sink, job);
	return had_memory(job, job->writer != NULL) && start_reading(job, side) &&
	       copy_items(job->reader, job->writer, &job->error) &&
	       cg_write_merged(job->writer, side->profile, (struct cg_merge_view){side->view},
	                       &job->error) &&
	       cg_write_flush(job->writer, &job->error);
}

static void free_side(const struct side *side)
{
	cg_graph_free(side->graph);
	free(side->view);
	cg_profile_free(side->profile);
}

static bool run(struct job *job)
{
	job->names = cg_names_new();

	const bool done = had_memory(job, job->names != NULL) && read_folded(job, &job->before) &&
	                  read_folded(job, &job->after) && compare(job, &job->before, &job->after) &&
	                  write_twice(job, &job->after);

	cg_causes_free(job->causes);
	cg_diff_free(job->diff);
	free_side(&job->before);
	free_side(&job->after);
	cg_writer_free(job->writer);
	cg_reader_free(job->reader);
	cg_names_free(job->names);
	return done;
}

static int first_free_descriptor(void)
{
	const int fd = dup(STDERR_FILENO);

	close(fd);
	return fd;
}

static void check_error(const struct cg_error *error, enum resource resource)
{
	CHECK(resource != THREADS);
	CHECK_SAME(error->message,
	           resource == MEMORY ? "out of memory" : strerror(resource == READS ? EIO : ENOSPC));
	CHECK(error->kind == (resource == MEMORY ? CG_ERROR_RESOURCE : CG_ERROR_IO));
	CHECK(!error->partial_helps);
}

static void sweep(const struct job fresh, enum resource resource)
{
	const int descriptor = first_free_descriptor();
	struct job sound = fresh;
	long errors = 0;

	CHECK(run(&sound));
	for (long use = 1; use == 1 || uses[resource] >= use - 1; use++) {
		struct job job = fresh;

		trying("%s with %u jobs: use %ld of resource %d", job.after.path, job.options.jobs, use,
		       resource);
		live_blocks = uses[resource] = 0;
		failing_use[resource] = use;
		if (run(&job)) {
			CHECK(job.digest == sound.digest);
		} else {
			check_error(&job.error, resource);
			errors++;
		}
		failing_use[resource] = 0;
		CHECK(live_blocks == 0 && first_free_descriptor() == descriptor);
	}
	CHECK(errors > 0 || resource == THREADS);
}

/* The operands are pairs of profiles with the event Ir. */
int main(int argc, char **argv)
{
	CHECK(argc > 1 && argc % 2 == 1);
	for (int i = 1; i < argc; i += 2) {
		for (enum resource resource = MEMORY; resource < RESOURCES; resource++) {
			sweep((struct job){{argv[i]}, {argv[i + 1]}, {.jobs = 1, .partial = true}}, resource);
			sweep((struct job){{argv[i]}, {argv[i + 1]}, {.jobs = 3, .block_size = 256}}, resource);
		}
	}
	return 0;
}
