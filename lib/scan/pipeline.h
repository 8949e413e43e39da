/*
 * Delivers scanned blocks in input order. One thread at a time reads, and any number scan. The
 * consumer does both itself whenever its next block is not ready, so helpers are never essential.
 */
#ifndef CG_PIPELINE_H
#define CG_PIPELINE_H

#include <pthread.h>

#include "scan/cutter.h"

/* Two blocks for each thread keep all of them busy. */
enum { CG_MOST_HELPERS = 7, CG_BLOCKS_PER_THREAD = 2 };
enum { CG_RING_SIZE = CG_BLOCKS_PER_THREAD * (CG_MOST_HELPERS + 1) };

struct cg_pipeline {
	struct cg_input input;
	const struct cg_vector *vector;
	struct cg_hash name_index; /* a copy, for its secret */
	uint32_t jobs;
	struct cg_block blocks[CG_RING_SIZE];
	pthread_t helpers[CG_MOST_HELPERS];
	uint32_t helper_count;

	pthread_mutex_t lock; /* guards all below */
	pthread_cond_t changed;
	uint64_t claimed, delivered;          /* counts of blocks */
	struct cg_block *ready[CG_RING_SIZE]; /* by number; NULL until it is scanned */
	struct cg_block *current;
	struct cg_block *spare[CG_RING_SIZE]; /* the last was used last */
	uint32_t spare_count, blocks_made;
	bool reading, exhausted, stopping;
	pthread_t reading_thread;
};

/* The pipeline starts as zeros. */
void cg_pipeline_init(struct cg_pipeline *pipeline, const struct cg_reader_options *options,
                      const struct cg_hash *name_index);
/* Gives up the previous block and returns the next, or NULL after the last of the last input. */
struct cg_block *cg_pipeline_next(struct cg_pipeline *pipeline);
void cg_pipeline_free(struct cg_pipeline *pipeline);

#endif
