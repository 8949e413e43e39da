/*
 * The bytes of one input, out of gzip if they are in it. gzread will not do, since it drops without
 * a word whatever follows the gzip data.
 */
#ifndef CG_SOURCE_H
#define CG_SOURCE_H

#define ZLIB_CONST
#include <zlib.h>

#include "base/support.h"

struct cg_source {
	const char *label;
	enum { CG_FROM_PATH, CG_FROM_FD, CG_FROM_MEMORY } from;
	int fd;
	struct cg_text bytes;
};

/* All zeros is closed. */
struct cg_stream {
	int fd; /* -1 when the bytes are in memory */
	bool owns_fd, ended, gzip, between_members;
	struct cg_text memory;
	z_stream zlib;
	uint8_t raw[32 << 10];
};

bool cg_stream_open(struct cg_stream *stream, const struct cg_source *source,
                    struct cg_error *error);
/* Gives fewer bytes than `size` only at the end, or on failure. */
bool cg_stream_read(struct cg_stream *stream, char *into, size_t size, size_t *count,
                    struct cg_error *error);
void cg_stream_close(struct cg_stream *stream);

#endif
