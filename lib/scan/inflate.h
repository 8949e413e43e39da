/* One step of decompression. The build takes gzip's from inflate_isal.c or from inflate_zlib.c. */
#ifndef CG_INFLATE_H
#define CG_INFLATE_H

#include "base/support.h"

enum cg_decoded {
	CG_DECODED_SOME, /* the input or the room ran out */
	CG_DECODED_MEMBER,
	CG_DECODE_DAMAGED,
	CG_DECODE_NO_MEMORY,
	CG_DECODE_LONG_WINDOW
};

/* A step lowers both sizes by what it used. They are below 2 GiB. */
struct cg_transfer {
	char *in, *out;
	size_t in_size, out_size;
};

void *cg_inflate_new(void);
void cg_inflate_free(void *decoder);
/* Stops at the exact end of a gzip member, and is then ready for the next. */
enum cg_decoded cg_inflate(void *decoder, struct cg_transfer *transfer);

#endif
