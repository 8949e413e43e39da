#include "scan/pipeline.h"

#include <sched.h>

enum {
	MOST_DEFAULT_JOBS = 4, /* with more, the ordered pass cannot keep up */
	BLOCKS_ALONE = 4,      /* a helper costs more to start than it saves on fewer */
	HELPER_STACK = 256 << 10
};

static const struct cg_vector *fastest_vector(void)
{
	const struct cg_vector *vector = cg_vector_avx512();

	if (!vector)
		vector = cg_vector_avx2();
	return vector ? vector : &cg_vector_portable;
}

void cg_pipeline_init(struct cg_pipeline *pipeline, const struct cg_reader_options *options,
                      const struct cg_hash *name_index)
{
	pipeline->input.block_size =
		options->block_size < CG_MAX_LINE ? options->block_size : CG_MAX_LINE;
	pipeline->vector = options->portable ? &cg_vector_portable : fastest_vector();
	pipeline->name_index = *name_index;
	pipeline->jobs = options->jobs;
	pthread_mutex_init(&pipeline->lock, NULL);
	pthread_cond_init(&pipeline->changed, NULL);
}

static bool can_make_block(const struct cg_pipeline *pipeline)
{
	return pipeline->blocks_made < CG_BLOCKS_PER_THREAD * (pipeline->helper_count + 1);
}

static bool can_produce(const struct cg_pipeline *pipeline)
{
	return !pipeline->reading && !pipeline->exhausted &&
	       (pipeline->spare_count > 0 || can_make_block(pipeline));
}

/* A block that this thread used lately is still in its cache. */
static struct cg_block *take_block(struct cg_pipeline *pipeline)
{
	uint32_t at = pipeline->spare_count;

	while (at > 0 && !pthread_equal(pipeline->spare[at - 1]->maker, pthread_self()))
		at--;
	if (at == 0 && can_make_block(pipeline))
		return &pipeline->blocks[pipeline->blocks_made++];
	at -= at > 0;

	struct cg_block *block = pipeline->spare[at];
	for (pipeline->spare_count--; at < pipeline->spare_count; at++)
		pipeline->spare[at] = pipeline->spare[at + 1];
	return block;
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
	struct cg_block *block = take_block(pipeline);

	pipeline->reading = true;
	pipeline->reading_thread = block->maker = pthread_self();
	pthread_mutex_unlock(&pipeline->lock);
	fill(pipeline, block, helper);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->reading = false;
	pipeline->exhausted = cg_input_done(&pipeline->input);
	pthread_cond_broadcast(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);
	block->scanned =
		cg_block_reserve(block, 1) && cg_block_scan(block, pipeline->vector, &pipeline->name_index);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->ready[slot] = block;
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

	pthread_mutex_lock(&pipeline->lock);
	if (pipeline->delivered == 0)
		pipeline->exhausted = cg_input_done(&pipeline->input);
	if (pipeline->delivered == BLOCKS_ALONE && !pipeline->exhausted)
		start_helpers(pipeline);
	if (pipeline->current)
		pipeline->spare[pipeline->spare_count++] = pipeline->current;
	/* Waking a helper is slow, so one that is ahead sleeps until it has several blocks to fill. */
	if (2 * pipeline->spare_count >= pipeline->blocks_made)
		pthread_cond_broadcast(&pipeline->changed);
	while (!pipeline->ready[slot]) {
		if (pipeline->exhausted && pipeline->claimed == pipeline->delivered)
			break;
		if (can_produce(pipeline))
			produce(pipeline, false);
		else
			pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	}
	pipeline->current = pipeline->ready[slot];
	pipeline->ready[slot] = NULL;
	pipeline->delivered += pipeline->current != NULL;
	pthread_mutex_unlock(&pipeline->lock);
	return pipeline->current;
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
		cg_block_free(&pipeline->blocks[i]);
	cg_input_free(&pipeline->input);
	pthread_cond_destroy(&pipeline->changed);
	pthread_mutex_destroy(&pipeline->lock);
}
