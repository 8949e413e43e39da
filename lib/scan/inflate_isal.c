#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "scan/inflate.h"

/*
 * isal_inflate can read the header too, but forgets its flags between calls, and so misreads one
 * that is split. The header is therefore read apart, into a struct that lasts.
 */
struct inflater {
	struct isal_gzip_header header;
	bool in_body;
	struct inflate_state state;
};

static void start_member(struct inflater *inflater)
{
	inflater->header = (struct isal_gzip_header){0};
	inflater->in_body = false;
	isal_inflate_init(&inflater->state);
	inflater->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
}

void *cg_inflate_new(void)
{
	struct inflater *inflater = malloc(sizeof *inflater);

	if (inflater)
		start_member(inflater);
	return inflater;
}

void cg_inflate_free(void *decoder)
{
	free(decoder);
}

enum cg_decoded cg_inflate(void *decoder, struct cg_transfer *transfer)
{
	struct inflater *inflater = decoder;
	struct inflate_state *state = &inflater->state;
	int status = ISAL_DECOMP_OK;

	state->next_in = (uint8_t *)transfer->in;
	state->avail_in = (uint32_t)transfer->in_size;
	state->next_out = (uint8_t *)transfer->out;
	state->avail_out = (uint32_t)transfer->out_size;
	if (!inflater->in_body) {
		status = isal_read_gzip_header(state, &inflater->header);
		inflater->in_body = status == ISAL_DECOMP_OK;
	}
	if (inflater->in_body)
		status = isal_inflate(state);
	/* On damaged data avail_in and avail_out are too low, and may wrap. The pointers are right. */
	transfer->in_size -= (size_t)((char *)state->next_in - transfer->in);
	transfer->out_size -= (size_t)((char *)state->next_out - transfer->out);

	if (status < 0)
		return CG_DECODE_DAMAGED;
	if (state->block_state != ISAL_BLOCK_FINISH)
		return CG_DECODED_SOME;
	start_member(inflater);
	return CG_DECODED_MEMBER;
}
