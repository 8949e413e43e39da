#include "check.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

static char attempt[4096];
static uint64_t random_state;

void trying(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(attempt, sizeof attempt, format, arguments);
	va_end(arguments);
}

noreturn void fail(const char *file, int line, const char *what)
{
	fprintf(stderr, "%s:%d: failed: %s (trying %s)\n", file, line, what, attempt);
	abort();
}

static void show_line(const char *label, const char *text)
{
	fprintf(stderr, "%s %.*s\n", label, (int)strcspn(text, "\n"), text);
}

void check_same(const char *file, int line, const char *actual, const char *expected)
{
	size_t start = 0;

	if (strcmp(actual, expected) == 0)
		return;
	for (size_t at = 0; actual[at] == expected[at]; at++)
		if (actual[at] == '\n')
			start = at + 1;
	show_line("expected:", expected + start);
	show_line("actual:  ", actual + start);
	fail(file, line, "the two are the same");
}

void check_cost(const char *file, int line, cg_cost actual, cg_cost expected)
{
	char actual_text[CG_NUMBER_SIZE], expected_text[CG_NUMBER_SIZE];

	if (actual == expected)
		return;
	cg_format_cost(actual_text, actual);
	cg_format_cost(expected_text, expected);
	check_same(file, line, actual_text, expected_text);
	fail(file, line, "different costs are written differently");
}

void seed_random(uint64_t seed)
{
	random_state = seed;
}

/* SplitMix64. */
uint64_t random_word(void)
{
	uint64_t word = random_state += UINT64_C(0x9e3779b97f4a7c15);

	word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
	return word ^ word >> 31;
}

uint32_t random_below(size_t bound)
{
	return (uint32_t)(random_word() % bound);
}

bool one_in(uint32_t odds)
{
	return random_below(odds) == 0;
}

uint64_t random_bits(uint32_t most_bits)
{
	const uint32_t bits = 1 + random_below(most_bits);

	return (one_in(16) ? UINT64_MAX : random_word()) >> (64 - bits);
}

FILE *open_buffer(struct buffer *buffer)
{
	FILE *stream = open_memstream(&buffer->bytes, &buffer->size);

	CHECK(stream);
	return stream;
}

struct buffer load_file(const char *path)
{
	struct buffer buffer;
	FILE *in = fopen(path, "rb"), *out = open_buffer(&buffer);

	trying("%s", path);
	CHECK(in);
	for (int byte; (byte = getc(in)) != EOF;)
		putc(byte, out);
	fclose(in);
	fclose(out);
	return buffer;
}

struct buffer gzip_of(struct cg_text text)
{
	enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
	z_stream stream = {.next_in = (const Bytef *)text.bytes, .avail_in = (uInt)text.size};

	CHECK(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
	                   Z_DEFAULT_STRATEGY) == Z_OK);
	stream.avail_out = (uInt)deflateBound(&stream, text.size);

	char *bytes = calloc(stream.avail_out + 1, 1);
	stream.next_out = (Bytef *)bytes;
	CHECK(bytes && deflate(&stream, Z_FINISH) == Z_STREAM_END);
	deflateEnd(&stream);
	return (struct buffer){bytes, stream.total_out};
}

int file_holding(struct cg_text text)
{
	const int fd = memfd_create("input", 0);

	CHECK(fd >= 0 && pwrite(fd, text.bytes, text.size, 0) == (ssize_t)text.size);
	return fd;
}

void put_cost(FILE *out, cg_cost cost)
{
	char text[CG_NUMBER_SIZE];

	fwrite(text, 1, cg_format_cost(text, cost), out);
}

bool write_to_stream(void *stream, const char *bytes, size_t size)
{
	return fwrite(bytes, 1, size, stream) == size;
}
