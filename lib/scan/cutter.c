#include "scan/cutter.h"

#include <pthread.h>
#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

bool cg_input_add(struct cg_input *input, struct cg_source source)
{
	struct cg_source *added = cg_array_push(&input->sources, sizeof *added);

	if (added)
		*added = source;
	return added != NULL;
}

static void close_source(struct cg_input *input)
{
	cg_stream_close(&input->stream);
	input->carry.count = 0;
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

/* What follows the last newline is then known not to be whole. */
static bool break_off(struct cg_block *block, size_t size)
{
	const char *newline = memrchr(block->text, '\n', size);

	block->size = newline ? (uint32_t)(newline + 1 - block->text) : 0;
	return false;
}

static bool finish_source(struct cg_block *block, size_t size)
{
	block->last = true;
	block->unended = size > 0 && block->text[size - 1] != '\n';
	if (block->unended)
		block->text[size++] = '\n';
	block->size = (uint32_t)size;
	return true;
}

/* Small blocks touch less memory. Large ones are handed from thread to thread less often. */
static size_t bytes_to_read(const struct cg_input *input)
{
	enum { SMALL_BLOCK = 32 << 10, LARGE_BLOCK = 128 << 10, SMALL_INPUT = 16 << 20 };

	if (input->block_size != 0)
		return input->block_size;
	return input->bytes < SMALL_INPUT ? SMALL_BLOCK : LARGE_BLOCK;
}

static bool read_lines(struct cg_input *input, struct cg_block *block)
{
	const size_t step = bytes_to_read(input);
	size_t size = input->carry.count;

	if (!cg_block_reserve(block, size + step))
		return cg_fail_memory(&block->error);
	memcpy(block->text, cg_array_text(&input->carry).bytes, size);
	for (;;) {
		if (!cg_block_reserve(block, size + step))
			return cg_fail_memory(&block->error);

		const size_t searched = size > 0 ? size - 1 : 0;
		size_t count;
		const bool read =
			cg_stream_read(&input->stream, block->text + size, step, &count, &block->error);
		size += count;
		if (size > CG_MAX_LINE && !memchr(block->text, '\n', CG_MAX_LINE + 1))
			break;
		if (!read)
			return break_off(block, size);
		if (count < step)
			return finish_source(block, size);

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
	const struct cg_source *source = (struct cg_source *)input->sources.items + input->current;

	block->input = input->current;
	block->first = !input->started;
	block->last = block->unended = false;
	block->size = 0;
	block->failed = (block->first && !cg_stream_open(&input->stream, source, &block->error)) ||
	                !read_lines(input, block);
	if (block->first && cg_text_starts((struct cg_text){block->text, block->size}, byte_order_mark))
		memset(block->text, ' ', strlen(byte_order_mark));

	input->bytes += block->size;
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
