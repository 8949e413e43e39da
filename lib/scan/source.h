/* The bytes of one input: a path, a descriptor or memory. cg.h has cg_stream_read. */
#ifndef CG_SOURCE_H
#define CG_SOURCE_H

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
	bool owns_fd, ended;
	struct cg_text memory;
	const struct cg_codec *codec; /* NULL when the input is not compressed */
	void *decoder;
	bool between_members;
	struct cg_text unread; /* in `raw` */
	char raw[32 << 10];
};

/* Close the stream even if this fails. */
bool cg_stream_open(struct cg_stream *stream, const struct cg_source *source,
                    struct cg_error *error);
void cg_stream_close(struct cg_stream *stream);

#endif
