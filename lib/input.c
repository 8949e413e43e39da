#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

bool cg_input_add(struct cg_input *input, struct cg_source source)
{
	struct cg_source *added = cg_array_push(&input->sources, sizeof *added);

	if (added)
		*added = source;
	return added != NULL;
}

static bool open_source(struct cg_input *input, struct cg_error *error)
{
	const struct cg_source *source = (struct cg_source *)input->sources.items + input->current;

	input->unread = source->bytes;
	if (source->from == CG_FROM_MEMORY)
		return true;

	const int fd = source->from == CG_FROM_PATH ? open(source->label, O_RDONLY | O_CLOEXEC)
	                                            : fcntl(source->fd, F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		return cg_fail(error, CG_ERROR_IO, "%s", strerror(errno));
	input->file = gzdopen(fd, "rb");
	if (input->file)
		return true;
	close(fd);
	return cg_fail_memory(error);
}

static void close_source(struct cg_input *input)
{
	if (input->file)
		gzclose(input->file);
	input->file = NULL;
	input->carry.count = 0;
}

static bool check_stream(gzFile file, struct cg_error *error)
{
	int status;
	const char *message = gzerror(file, &status);
	const char *after_name = strstr(message, ": ");
	const char *cause = after_name ? after_name + 2 : message;

	switch (status) {
	case Z_OK:
		return true;
	case Z_BUF_ERROR:
		return cg_fail(error, CG_ERROR_TRUNCATED, "the gzip data ends early");
	case Z_MEM_ERROR:
		return cg_fail_memory(error);
	case Z_ERRNO:
		return cg_fail(error, CG_ERROR_IO, "%s", cause);
	default:
		return cg_fail(error, CG_ERROR_IO, "the gzip data is damaged: %s", cause);
	}
}

/* Reads block_size bytes, or fewer at the end or on an error. */
static size_t read_more(struct cg_input *input, char *into)
{
	if (input->file) {
		const int count = gzread(input->file, into, (unsigned)input->block_size);

		return count > 0 ? (size_t)count : 0;
	}

	const size_t count =
		input->unread.size < input->block_size ? input->unread.size : input->block_size;
	if (count > 0) {
		memcpy(into, input->unread.bytes, count);
		input->unread = cg_text_from(input->unread, count);
	}
	return count;
}

/*
 * Where the block can end, or 0. The scanner must see Xdebug's ==== line together with the line
 * before it, so a newline counts only if something other than = is known to follow.
 */
static size_t find_boundary(const char *text, size_t from, size_t size)
{
	for (size_t end = size - 1; end > from;) {
		const char *newline = memrchr(text + from, '\n', end - from);

		if (!newline)
			break;
		end = (size_t)(newline - text);
		if (newline[1] != '=')
			return end + 1;
	}
	return 0;
}

static bool finish_source(struct cg_input *input, struct cg_block *block, size_t size)
{
	block->last = true;
	if (input->file && !check_stream(input->file, &block->error)) {
		const char *newline = memrchr(block->text, '\n', size);

		block->size = newline ? (uint32_t)(newline + 1 - block->text) : 0;
		return false;
	}
	block->unended = size > 0 && block->text[size - 1] != '\n';
	if (block->unended)
		block->text[size++] = '\n';
	block->size = (uint32_t)size;
	return true;
}

static bool read_lines(struct cg_input *input, struct cg_block *block)
{
	size_t size = input->carry.count;

	if (!cg_block_reserve(block, size + input->block_size))
		return cg_fail_memory(&block->error);
	memcpy(block->text, cg_array_text(&input->carry).bytes, size);
	for (;;) {
		if (!cg_block_reserve(block, size + input->block_size))
			return cg_fail_memory(&block->error);

		const size_t searched = size > 0 ? size - 1 : 0;
		const size_t count = read_more(input, block->text + size);
		size += count;
		if (size > CG_MAX_LINE && !memchr(block->text, '\n', CG_MAX_LINE + 1))
			break;
		if (count < input->block_size)
			return finish_source(input, block, size);

		const size_t boundary = find_boundary(block->text, searched, size);
		if (boundary > 0) {
			const struct cg_text rest = {block->text + boundary, size - boundary};

			block->size = (uint32_t)boundary;
			input->carry.count = 0;
			return cg_array_append(&input->carry, rest) || cg_fail_memory(&block->error);
		}
		if (size > 2 * CG_MAX_LINE)
			break;
	}
	return cg_fail(&block->error, CG_ERROR_RESOURCE, "a line is longer than %zu MiB",
	               CG_MAX_LINE >> 20);
}

void cg_input_fill(struct cg_input *input, struct cg_block *block)
{
	block->input = input->current;
	block->first = !input->started;
	block->last = block->unended = false;
	block->size = 0;
	block->failed =
		(block->first && !open_source(input, &block->error)) || !read_lines(input, block);
	if (block->first && cg_text_starts((struct cg_text){block->text, block->size}, byte_order_mark))
		memset(block->text, ' ', strlen(byte_order_mark));

	block->last |= block->failed;
	input->started = !block->last;
	if (block->last) {
		int cancel_state;

		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
		close_source(input);
		pthread_setcancelstate(cancel_state, NULL);
		input->current++;
	}
}

void cg_input_free(struct cg_input *input)
{
	close_source(input);
	cg_array_free(&input->carry);
	cg_array_free(&input->sources);
}
