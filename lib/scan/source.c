#include "scan/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "scan/inflate.h"

enum { LONGEST_MAGIC = 4, LONGEST_STEP = 1 << 30 };

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* The formats. A zstd frame is a member here, as gzip calls it. */

struct cg_codec {
	const char *name;
	bool (*starts_member)(struct cg_text bytes); /* as far as the bytes go */
	void *(*new_decoder)(void);
	enum cg_decoded (*decode)(void *decoder, struct cg_transfer *transfer);
	void (*free_decoder)(void *decoder);
};

static bool agrees(struct cg_text bytes, const char *magic)
{
	return memcmp(bytes.bytes, magic, least(bytes.size, strlen(magic))) == 0;
}

static bool starts_gzip(struct cg_text bytes)
{
	return agrees(bytes, "\x1f\x8b");
}

/* The second kind is a skippable frame, with which pzstd starts a file. */
static bool starts_zstd(struct cg_text bytes)
{
	return agrees(bytes, "\x28\xb5\x2f\xfd") ||
	       ((bytes.bytes[0] & 0xf0) == 0x50 && agrees(cg_text_from(bytes, 1), "\x2a\x4d\x18"));
}

static void *new_zstd(void)
{
	ZSTD_DCtx *decoder = ZSTD_createDCtx();

	if (decoder)
		ZSTD_DCtx_setParameter(decoder, ZSTD_d_windowLogMax, __builtin_ctzll(CG_MAX_ZSTD_WINDOW));
	return decoder;
}

static enum cg_decoded decode_zstd(void *decoder, struct cg_transfer *transfer)
{
	ZSTD_inBuffer in = {transfer->in, transfer->in_size};
	ZSTD_outBuffer out = {transfer->out, transfer->out_size};
	const size_t result = ZSTD_decompressStream(decoder, &out, &in);

	transfer->in_size -= in.pos;
	transfer->out_size -= out.pos;
	switch (ZSTD_getErrorCode(result)) {
	case ZSTD_error_no_error:
		return result == 0 ? CG_DECODED_MEMBER : CG_DECODED_SOME;
	case ZSTD_error_memory_allocation:
		return CG_DECODE_NO_MEMORY;
	case ZSTD_error_frameParameter_windowTooLarge:
		return CG_DECODE_LONG_WINDOW;
	default:
		return CG_DECODE_DAMAGED;
	}
}

static void free_zstd(void *decoder)
{
	ZSTD_freeDCtx(decoder);
}

static const struct cg_codec codecs[] = {
	{"gzip", starts_gzip, cg_inflate_new, cg_inflate, cg_inflate_free},
	{"zstd", starts_zstd, new_zstd, decode_zstd, free_zstd},
};

/* The bytes as they are stored */

/* Moves what fits from the text to `into`, and returns how much that is. */
static size_t take(struct cg_text *text, char *into, size_t size)
{
	size = least(size, text->size);
	if (size > 0) {
		memmove(into, text->bytes, size);
		*text = cg_text_from(*text, size);
	}
	return size;
}

/* Reads until `count` is `size`, or the input ends. */
static bool read_raw(struct cg_stream *stream, char *into, size_t size, size_t *count,
                     struct cg_error *error)
{
	*count = take(&stream->unread, into, size);
	*count += take(&stream->memory, into + *count, size - *count);
	while (*count < size && !stream->ended) {
		const ssize_t taken = stream->fd < 0 ? 0 : read(stream->fd, into + *count, size - *count);

		if (taken < 0 && errno != EINTR)
			return cg_fail(error, CG_ERROR_IO, "%s", strerror(errno));
		*count += taken < 0 ? 0 : (size_t)taken;
		stream->ended = taken == 0;
	}
	return true;
}

/* Makes `size` bytes unread, or all that the input has left. */
static bool refill(struct cg_stream *stream, size_t size, struct cg_error *error)
{
	size_t count;
	const bool read = read_raw(stream, stream->raw, size, &count, error);

	stream->unread = (struct cg_text){stream->raw, count};
	return read;
}

/* Leaves nothing unread only at the end of the input. */
static bool look_ahead(struct cg_stream *stream, struct cg_error *error)
{
	return stream->unread.size >= LONGEST_MAGIC || refill(stream, sizeof stream->raw, error);
}

/* Decompression */

/* Tapes and some archivers pad a file to a whole block. */
static bool skip_padding(struct cg_stream *stream, struct cg_error *error)
{
	while (stream->unread.size > 0) {
		if (stream->unread.bytes[0] != 0)
			return cg_fail(error, CG_ERROR_IO, "something else follows the %s data",
			               stream->codec->name);
		stream->unread = cg_text_from(stream->unread, 1);
		if (!look_ahead(stream, error))
			return false;
	}
	return true;
}

static bool decode(struct cg_stream *stream, char *into, size_t size, size_t *count,
                   struct cg_error *error)
{
	const size_t unread = stream->unread.size, room = least(size - *count, LONGEST_STEP);
	struct cg_transfer left = {.in_size = unread, .out_size = room};

	left.in = stream->raw + (stream->unread.bytes - stream->raw);
	left.out = into + *count;

	const enum cg_decoded result = stream->codec->decode(stream->decoder, &left);

	stream->unread = cg_text_from(stream->unread, unread - left.in_size);
	stream->between_members = result == CG_DECODED_MEMBER;
	*count += room - left.out_size;

	if (result == CG_DECODE_NO_MEMORY)
		return cg_fail_memory(error);
	if (result == CG_DECODE_LONG_WINDOW)
		return cg_fail(error, CG_ERROR_RESOURCE,
		               "the zstd window is longer than %zu MiB; pipe it through zstd -dc --long=31",
		               CG_MAX_ZSTD_WINDOW >> 20);
	if (result == CG_DECODE_DAMAGED)
		return cg_fail(error, CG_ERROR_IO, "the %s data is damaged", stream->codec->name);
	if (result == CG_DECODED_SOME && unread == 0 && left.out_size == room)
		return cg_fail(error, CG_ERROR_TRUNCATED, "the %s data ends early", stream->codec->name);
	return true;
}

bool cg_stream_read(struct cg_stream *stream, char *into, size_t size, size_t *count,
                    struct cg_error *error)
{
	if (!stream->codec)
		return read_raw(stream, into, size, count, error);
	for (*count = 0; *count < size;) {
		if (!look_ahead(stream, error))
			return false;
		if (stream->between_members &&
		    (stream->unread.size == 0 || !stream->codec->starts_member(stream->unread)))
			return skip_padding(stream, error);
		if (!decode(stream, into, size, count, error))
			return false;
	}
	return true;
}

/* Opening and closing */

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
	if (!refill(stream, LONGEST_MAGIC, error))
		return false;

	/* One byte is too few to tell by. */
	for (size_t i = 0; i < COUNT_OF(codecs) && stream->unread.size > 1; i++)
		if (codecs[i].starts_member(stream->unread))
			stream->codec = &codecs[i];
	if (!stream->codec)
		return true;
	stream->decoder = stream->codec->new_decoder();
	return stream->decoder || cg_fail_memory(error);
}

void cg_stream_close(struct cg_stream *stream)
{
	if (stream->decoder)
		stream->codec->free_decoder(stream->decoder);
	if (stream->owns_fd)
		close(stream->fd);
	memset(stream, 0, offsetof(struct cg_stream, raw));
}

struct cg_stream *cg_stream_new(int fd, struct cg_error *error)
{
	struct cg_stream *stream = calloc(1, sizeof *stream);

	if (!stream)
		cg_fail_memory(error);
	else if (cg_stream_open(stream, &(struct cg_source){.from = CG_FROM_FD, .fd = fd}, error))
		return stream;
	cg_stream_free(stream);
	return NULL;
}

void cg_stream_free(struct cg_stream *stream)
{
	if (stream)
		cg_stream_close(stream);
	free(stream);
}
