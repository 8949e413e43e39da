/* Compressed streams: members in a row, cut, damaged, padded, and split anywhere between reads. */
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "check.h"
#include "scan/source.h"

#define TEXT "events: Ir\nfn=main\n1 5\n2 5\n3 5\n4 5\nfn=main\n1 5\n2 5\n3 5\n4 5\n"

enum { READ_SIZE = sizeof((struct cg_stream){0}.raw), ROOM = 2 * READ_SIZE };

struct bytes {
	char data[ROOM];
	size_t size;
};

/* Adds a member that holds TEXT, and is longer by `filler` bytes that stand for nothing. */
typedef void packer(struct bytes *file, size_t filler);

static void add(struct bytes *file, const char *bytes, size_t size)
{
	memcpy(file->data + file->size, bytes, size);
	file->size += size;
}

static void pack_gzip(struct bytes *file, z_stream *zlib, gz_header *header, int flush)
{
	zlib->next_out = (Bytef *)file->data + file->size;
	zlib->avail_out = (uInt)(ROOM - file->size);
	CHECK(deflateInit2(zlib, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
	CHECK(deflateSetHeader(zlib, header) == Z_OK && deflate(zlib, flush) >= Z_OK);
	file->size += zlib->total_out;
	deflateEnd(zlib);
}

static void add_gzip(struct bytes *file, size_t filler)
{
	static Bytef extra[ROOM], name[] = "name", comment[] = "comment", text[] = TEXT;
	gz_header header = {
		.extra = extra, .extra_len = (uInt)filler + 3, .name = name, .comment = comment, .hcrc = 1};

	pack_gzip(file, &(z_stream){.next_in = text, .avail_in = strlen(TEXT)}, &header, Z_FINISH);
}

static void add_zstd(struct bytes *file, size_t filler)
{
	const char skippable[8] = {0x5e, 0x2a, 0x4d, 0x18, (char)filler, (char)(filler >> 8)};
	ZSTD_CCtx *encoder = ZSTD_createCCtx();

	if (filler > 0) {
		add(file, skippable, sizeof skippable);
		file->size += filler;
	}
	ZSTD_CCtx_setParameter(encoder, ZSTD_c_checksumFlag, 1);
	file->size +=
		ZSTD_compress2(encoder, file->data + file->size, ROOM - file->size, TEXT, strlen(TEXT));
	ZSTD_freeCCtx(encoder);
}

/* The text that comes out, or the message. */
static const char *unpack(const struct bytes *file, size_t step, struct cg_error *error)
{
	static char text[ROOM];
	const int fd = file_holding((struct cg_text){file->data, file->size});
	struct cg_stream *stream = cg_stream_new(fd, error);
	size_t size = 0, count = step;
	bool read = stream != NULL;

	for (; read && count == step; size += count)
		read = cg_stream_read(stream, text + size, step, &count, error);
	text[size] = '\0';
	cg_stream_free(stream);
	CHECK(close(fd) == 0);
	return read ? text : error->message;
}

static void split_everywhere(packer *pack)
{
	struct cg_error error;

	for (size_t filler = READ_SIZE - 300; filler < READ_SIZE; filler++) {
		struct bytes file = {0};

		trying("%zu bytes of filler", filler);
		pack(&file, filler);
		pack(&file, filler % 2);
		pack(&file, 0);
		CHECK_SAME(unpack(&file, 1 + filler % 97, &error), TEXT TEXT TEXT);
	}
}

static void cut_everywhere(packer *pack)
{
	struct bytes file = {0};
	struct cg_error error;

	pack(&file, 0);

	const size_t first = file.size;
	pack(&file, 0);
	while (--file.size > 1) {
		trying("the first %zu bytes", file.size);

		const char *result = unpack(&file, 1000, &error);
		if (file.size == first)
			CHECK_SAME(result, TEXT);
		else
			CHECK(result == error.message && error.kind == CG_ERROR_TRUNCATED);
	}
}

static void flip(struct bytes *file, size_t bit)
{
	((uint8_t *)file->data)[bit / 8] ^= (uint8_t)(1U << bit % 8);
}

static void damage_everywhere(packer *pack)
{
	struct bytes file = {0};
	struct cg_error error;

	pack(&file, 0);

	const size_t first = file.size;
	pack(&file, 0);
	for (size_t bit = 8 * first; bit < 8 * file.size; bit++) {
		trying("bit %zu changed", bit);
		flip(&file, bit);

		const char *result = unpack(&file, 1000, &error);
		if (result != error.message)
			CHECK_SAME(result, TEXT TEXT);
		flip(&file, bit);
	}
}

/* The text is long enough for the decoder to write straight into the caller's buffer. */
static void count_before_damage(void)
{
	enum { TEXT_SIZE = 200000 };
	static char text[TEXT_SIZE + 1000];
	struct bytes file = {0};
	z_stream zlib = {.next_in = (Bytef *)text, .avail_in = TEXT_SIZE};

	pack_gzip(&file, &zlib, NULL, Z_SYNC_FLUSH);
	add(&file, "\x1a\xdb\x5c", 3); /* a block of fixed codes, with one that is not used */

	const struct cg_source source = {.from = CG_FROM_MEMORY, .bytes = {file.data, ROOM}};
	struct cg_stream stream = {0};
	struct cg_error error;
	size_t count;

	trying("a bad code after %d bytes", TEXT_SIZE);
	CHECK(cg_stream_open(&stream, &source, &error));
	CHECK(!cg_stream_read(&stream, text, sizeof text, &count, &error));
	CHECK_SAME(error.message, "the gzip data is damaged");
	CHECK_COST(count, TEXT_SIZE);
	cg_stream_close(&stream);
}

static void pad(packer *pack)
{
	static const size_t sizes[] = {0, 1, 5, READ_SIZE};
	struct cg_error error;

	for (size_t i = 0; i < COUNT(sizes); i++) {
		struct bytes file = {0};

		trying("%zu zeros", sizes[i]);
		pack(&file, 0);
		file.size += sizes[i];
		CHECK_SAME(unpack(&file, 1000, &error), TEXT);
		add(&file, "1 5\n", 4);
		CHECK(strstr(unpack(&file, 1000, &error), "something else follows"));
	}
}

static void limit_window(void)
{
	/* A frame with a window of 2^(10 + its sixth byte / 8), and one raw block. */
	struct bytes file = {"\x28\xb5\x2f\xfd\0\x88\x09\0\0x", 10};
	struct cg_error error;

	trying("a window of 128 MiB, then of 144");
	CHECK_SAME(unpack(&file, 1000, &error), "x");
	file.data[5]++;
	CHECK(strstr(unpack(&file, 1000, &error), "128 MiB") && error.kind == CG_ERROR_RESOURCE);
}

int main(void)
{
	packer *const packers[] = {add_gzip, add_zstd};

	for (size_t i = 0; i < COUNT(packers); i++) {
		split_everywhere(packers[i]);
		cut_everywhere(packers[i]);
		damage_everywhere(packers[i]);
		pad(packers[i]);
	}
	limit_window();
	count_before_damage();
	return 0;
}
