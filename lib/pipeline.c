#include "pipeline.h"

#include <sched.h>

enum {
	DEFAULT_BLOCK_SIZE = 32 << 10,
	MOST_DEFAULT_JOBS = 4, /* with more, the ordered pass cannot keep up */
	BLOCKS_ALONE = 4,      /* a helper costs more to start than it saves on fewer */
	HELPER_STACK = 256 << 10
};

void cg_pipeline_init(struct cg_pipeline *pipeline, const struct cg_reader_options *options)
{
	const struct cg_vector *native = options->portable ? NULL : cg_vector_avx2();
	const size_t size = options->block_size ? options->block_size : DEFAULT_BLOCK_SIZE;

	*pipeline = (struct cg_pipeline){
		.input.block_size = size < CG_MAX_LINE ? size : CG_MAX_LINE,
		.vector = native ? native : &cg_vector_portable,
		.jobs = options->jobs,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
	};
}

static bool can_produce(const struct cg_pipeline *pipeline)
{
	return !pipeline->reading && !pipeline->exhausted &&
	       pipeline->claimed - pipeline->released < CG_RING_SIZE;
}

/* A helper that waits on a silent pipe can be stopped only by cancelling it. */
static void fill(struct cg_pipeline *pipeline, struct cg_block *block, bool helper)
{
	if (helper)
		pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
	cg_input_fill(&pipeline->input, block);
	if (helper)
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
}

/* Reads and scans one block. The lock is held before and after, but not during either step. */
static void produce(struct cg_pipeline *pipeline, bool helper)
{
	const size_t slot = pipeline->claimed++ % CG_RING_SIZE;
	struct cg_block *block = &pipeline->ring[slot];

	pipeline->reading = true;
	pipeline->reading_thread = pthread_self();
	pthread_mutex_unlock(&pipeline->lock);
	fill(pipeline, block, helper);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->reading = false;
	pipeline->exhausted = cg_input_done(&pipeline->input);
	pthread_cond_broadcast(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);
	if (!cg_block_reserve(block, 1) || !cg_block_scan(block, pipeline->vector)) {
		block->lines = NULL;
		block->failed = true;
		cg_fail_memory(&block->error);
	}

	pthread_mutex_lock(&pipeline->lock);
	pipeline->ready[slot] = true;
	pthread_cond_broadcast(&pipeline->changed);
}

static void *help(void *argument)
{
	struct cg_pipeline *pipeline = argument;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	pthread_mutex_lock(&pipeline->lock);
	while (!pipeline->stopping && !pipeline->exhausted) {
		if (can_produce(pipeline))
			produce(pipeline, true);
		else
			pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	}
	pthread_mutex_unlock(&pipeline->lock);
	return NULL;
}

static uint32_t default_jobs(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
		return 1;

	const uint32_t cores = (uint32_t)CPU_COUNT(&allowed);
	return cores < MOST_DEFAULT_JOBS ? cores : MOST_DEFAULT_JOBS;
}

static void start_helpers(struct cg_pipeline *pipeline)
{
	const uint32_t jobs = pipeline->jobs ? pipeline->jobs : default_jobs();
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, HELPER_STACK);
	while (pipeline->helper_count + 1 < jobs && pipeline->helper_count < CG_MOST_HELPERS &&
	       pthread_create(&pipeline->helpers[pipeline->helper_count], &attributes, help,
	                      pipeline) == 0)
		pipeline->helper_count++;
	pthread_attr_destroy(&attributes);
}

struct cg_block *cg_pipeline_next(struct cg_pipeline *pipeline)
{
	const size_t slot = pipeline->delivered % CG_RING_SIZE;
	struct cg_block *block = NULL;

	if (pipeline->delivered == 0)
		pipeline->exhausted = cg_input_done(&pipeline->input);
	if (pipeline->delivered == BLOCKS_ALONE && !pipeline->exhausted)
		start_helpers(pipeline);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->released = pipeline->delivered;
	pthread_cond_broadcast(&pipeline->changed);
	while (!pipeline->ready[slot]) {
		if (pipeline->exhausted && pipeline->claimed == pipeline->delivered)
			break;
		if (can_produce(pipeline))
			produce(pipeline, false);
		else
			pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	}
	if (pipeline->ready[slot]) {
		pipeline->ready[slot] = false;
		pipeline->delivered++;
		block = &pipeline->ring[slot];
	}
	pthread_mutex_unlock(&pipeline->lock);
	return block;
}

void cg_pipeline_free(struct cg_pipeline *pipeline)
{
	pthread_mutex_lock(&pipeline->lock);
	pipeline->stopping = true;
	if (pipeline->reading)
		pthread_cancel(pipeline->reading_thread);
	pthread_cond_broadcast(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);

	for (uint32_t i = 0; i < pipeline->helper_count; i++)
		pthread_join(pipeline->helpers[i], NULL);
	for (size_t i = 0; i < CG_RING_SIZE; i++)
		cg_block_free(&pipeline->ring[i]);
	cg_input_free(&pipeline->input);
	pthread_cond_destroy(&pipeline->changed);
	pthread_mutex_destroy(&pipeline->lock);
}
