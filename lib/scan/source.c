#include "scan/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const uint8_t gzip_magic[] = {0x1f, 0x8b};

enum { GZIP_ONLY = 16 }; /* added to zlib's window bits */

/* Reads until `count` is `size`, or the input ends. */
static bool read_raw(struct cg_stream *stream, void *into, size_t size, size_t *count,
                     struct cg_error *error)
{
	if (stream->fd < 0) {
		const size_t taken =
			stream->memory.size < size - *count ? stream->memory.size : size - *count;

		if (taken > 0) {
			memcpy((char *)into + *count, stream->memory.bytes, taken);
			stream->memory = cg_text_from(stream->memory, taken);
		}
		*count += taken;
		return true;
	}
	while (*count < size && !stream->ended) {
		const ssize_t taken = read(stream->fd, (char *)into + *count, size - *count);

		if (taken < 0 && errno != EINTR)
			return cg_fail(error, CG_ERROR_IO, "%s", strerror(errno));
		*count += taken < 0 ? 0 : (size_t)taken;
		stream->ended = taken == 0;
	}
	return true;
}

static bool refill(struct cg_stream *stream, size_t size, struct cg_error *error)
{
	size_t count = 0;
	const bool read = read_raw(stream, stream->raw, size, &count, error);

	stream->zlib.next_in = stream->raw;
	stream->zlib.avail_in = (uInt)count;
	return read;
}

bool cg_stream_open(struct cg_stream *stream, const struct cg_source *source,
                    struct cg_error *error)
{
	stream->memory = source->bytes;
	stream->fd = source->from == CG_FROM_PATH ? open(source->label, O_RDONLY | O_CLOEXEC)
	             : source->from == CG_FROM_FD ? source->fd
	                                          : -1;
	if (stream->fd < 0 && source->from != CG_FROM_MEMORY)
		return cg_fail(error, CG_ERROR_IO, "%s",
		               strerror(source->from == CG_FROM_FD ? EBADF : errno));
	stream->owns_fd = source->from == CG_FROM_PATH;
	if (!refill(stream, sizeof gzip_magic, error))
		return false;
	if (stream->zlib.avail_in < sizeof gzip_magic ||
	    memcmp(stream->raw, gzip_magic, sizeof gzip_magic) != 0)
		return true;
	stream->gzip = inflateInit2(&stream->zlib, MAX_WBITS + GZIP_ONLY) == Z_OK;
	return stream->gzip || cg_fail_memory(error);
}

static bool inflate_more(struct cg_stream *stream, struct cg_error *error)
{
	z_stream *zlib = &stream->zlib;

	if (stream->between_members) {
		if (*zlib->next_in != gzip_magic[0])
			return cg_fail(error, CG_ERROR_IO, "something else follows the gzip data");
		inflateReset(zlib);
	}

	const int status = inflate(zlib, Z_NO_FLUSH);
	stream->between_members = status == Z_STREAM_END;
	if (status == Z_OK || status == Z_STREAM_END)
		return true;
	if (status == Z_MEM_ERROR)
		return cg_fail_memory(error);
	if (status == Z_BUF_ERROR)
		return cg_fail(error, CG_ERROR_TRUNCATED, "the gzip data ends early");
	return cg_fail(error, CG_ERROR_IO, "the gzip data is damaged: %s",
	               zlib->msg ? zlib->msg : zError(status));
}

static bool read_gzip(struct cg_stream *stream, struct cg_error *error)
{
	z_stream *zlib = &stream->zlib;

	while (zlib->avail_out > 0) {
		if (zlib->avail_in == 0 && !refill(stream, sizeof stream->raw, error))
			return false;
		if (zlib->avail_in == 0 && stream->between_members)
			return true;
		if (!inflate_more(stream, error))
			return false;
	}
	return true;
}

bool cg_stream_read(struct cg_stream *stream, char *into, size_t size, size_t *count,
                    struct cg_error *error)
{
	z_stream *zlib = &stream->zlib;

	if (stream->gzip) {
		zlib->next_out = (uint8_t *)into;
		zlib->avail_out = (uInt)size;

		const bool read = read_gzip(stream, error);
		*count = size - zlib->avail_out;
		return read;
	}
	for (*count = 0; zlib->avail_in > 0 && *count < size; zlib->avail_in--)
		into[(*count)++] = (char)*zlib->next_in++;
	return read_raw(stream, into, size, count, error);
}

void cg_stream_close(struct cg_stream *stream)
{
	if (stream->gzip)
		inflateEnd(&stream->zlib);
	if (stream->owns_fd)
		close(stream->fd);
	memset(stream, 0, offsetof(struct cg_stream, raw));
}
