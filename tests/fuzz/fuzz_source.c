/*
 * Reads any bytes as a stream, where the size of a read must not matter. Then packs them in two
 * gzip members, which must give them back.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../lib/check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { ROOM = 1 << 20 };

struct result {
	char bytes[ROOM];
	size_t size;
	bool whole;
};

static void unpack(struct result *result, int fd, size_t step)
{
	struct cg_error error;

	CHECK(lseek(fd, 0, SEEK_SET) == 0);

	struct cg_stream *stream = cg_stream_new(fd, &error);
	size_t count = step;
	result->whole = stream != NULL;
	for (result->size = 0; result->whole && count == step; result->size += count) {
		count = 0;
		result->whole = result->size < ROOM / 2 &&
		                cg_stream_read(stream, result->bytes + result->size, step, &count, &error);
	}
	cg_stream_free(stream);
}

static bool holds(const struct result *result, const void *bytes, size_t size)
{
	return result->whole && result->size == size && memcmp(result->bytes, bytes, size) == 0;
}

static void add_member(int fd, struct cg_text text)
{
	const struct buffer member = gzip_of(text);

	CHECK(write(fd, member.bytes, member.size) == (ssize_t)member.size);
	free(member.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct result small, large;
	const struct cg_text input = {(const char *)data, size};
	int fd = file_holding(input);

	unpack(&small, fd, 1 + size % 300);
	unpack(&large, fd, ROOM / 2);
	CHECK(small.whole ? holds(&large, small.bytes, small.size)
	                  : !large.whole || large.size >= ROOM / 4);
	close(fd);

	fd = file_holding(cg_text_of(""));
	add_member(fd, (struct cg_text){input.bytes, size / 3});
	add_member(fd, cg_text_from(input, size / 3));
	unpack(&small, fd, 1 + size % 300);
	CHECK(holds(&small, data, size));
	close(fd);
	return 0;
}
