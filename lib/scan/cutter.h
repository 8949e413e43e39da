/* Cuts a list of inputs into blocks of whole lines. */
#ifndef CG_INPUT_H
#define CG_INPUT_H

#include "scan/block.h"
#include "scan/source.h"

struct cg_input {
	struct cg_array sources;
	size_t block_size; /* 0 picks one */
	uint64_t bytes;    /* of all sources so far */
	size_t current;
	bool started;          /* a block of the current source has been given out */
	struct cg_array carry; /* what followed the last block's final line */
	struct cg_stream stream;
};

bool cg_input_add(struct cg_input *input, struct cg_source source);

static inline bool cg_input_done(const struct cg_input *input)
{
	return input->current == input->sources.count;
}

static inline const char *cg_input_label(const struct cg_input *input, size_t index)
{
	return ((const struct cg_source *)input->sources.items)[index].label;
}

/* Gives the block the next lines, or the reason why there are none. It is a cancellation point. */
void cg_input_fill(struct cg_input *input, struct cg_block *block);
void cg_input_free(struct cg_input *input);

#endif
