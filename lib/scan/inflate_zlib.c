#include <stdlib.h>
#include <zlib.h>

#include "scan/inflate.h"

enum { GZIP_ONLY = 16 }; /* added to the window bits */

void *cg_inflate_new(void)
{
	z_stream *zlib = calloc(1, sizeof *zlib);

	if (zlib && inflateInit2(zlib, MAX_WBITS + GZIP_ONLY) == Z_OK)
		return zlib;
	free(zlib);
	return NULL;
}

void cg_inflate_free(void *decoder)
{
	inflateEnd(decoder);
	free(decoder);
}

enum cg_decoded cg_inflate(void *decoder, struct cg_transfer *transfer)
{
	z_stream *zlib = decoder;

	zlib->next_in = (Bytef *)transfer->in;
	zlib->avail_in = (uInt)transfer->in_size;
	zlib->next_out = (Bytef *)transfer->out;
	zlib->avail_out = (uInt)transfer->out_size;

	const int status = inflate(zlib, Z_NO_FLUSH);
	transfer->in_size = zlib->avail_in;
	transfer->out_size = zlib->avail_out;

	if (status == Z_OK || status == Z_BUF_ERROR)
		return CG_DECODED_SOME;
	if (status != Z_STREAM_END)
		return status == Z_MEM_ERROR ? CG_DECODE_NO_MEMORY : CG_DECODE_DAMAGED;
	inflateReset(zlib);
	return CG_DECODED_MEMBER;
}
