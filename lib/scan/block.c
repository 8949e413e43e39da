#include "scan/block.h"

#include <stdlib.h>
#include <string.h>

bool cg_block_reserve(struct cg_block *block, size_t size)
{
	if (size <= block->text_capacity)
		return true;

	char *memory = realloc(block->text_memory, CG_PADDING + 2 * size + CG_PADDING);
	if (!memory)
		return false;
	memset(memory, ' ', CG_PADDING);
	block->text_memory = memory;
	block->text = memory + CG_PADDING;
	block->text_capacity = 2 * size;
	return true;
}

/* Every byte might be a line. Only the pages that are used cost memory. */
static bool reserve_scan(struct cg_block *block)
{
	if (block->scan_memory && block->size <= block->scan_capacity)
		return true;

	const size_t capacity = block->size + block->size / 16;
	const size_t items = capacity + CG_PADDING + CG_MAX_EVENTS;
	free(block->scan_memory);
	block->scan_memory = malloc(items * 3 * sizeof(uint32_t));
	if (!block->scan_memory)
		return false;
	block->scan_capacity = capacity;

	uint32_t *words = block->scan_memory;
	words[0] = UINT32_MAX; /* as if a line had ended just before the text */
	block->split.field_ends = words + 1;
	block->lines = words + items;
	block->lines[0] = 0;
	block->split.line_ends = block->lines + 1;
	block->tokens = (cg_token *)(words + 2 * items);
	return true;
}

void cg_block_free(struct cg_block *block)
{
	free(block->text_memory);
	free(block->scan_memory);
}

static struct cg_text between(const struct cg_block *block, uint32_t first, uint32_t last)
{
	const uint32_t *ends = block->split.field_ends;
	const uint32_t start = (ends - 1)[first] + 1;

	return cg_text_trim((struct cg_text){block->text + start, ends[last] - start});
}

struct cg_text cg_field_text(const struct cg_block *block, uint32_t field)
{
	return between(block, field, field);
}

struct cg_text cg_line_text(const struct cg_block *block, const cg_line *line)
{
	return between(block, line[0], line[1] - 1);
}

bool cg_block_scan(struct cg_block *block, const struct cg_vector *vector)
{
	struct cg_split *split = &block->split;

	if (!reserve_scan(block))
		return false;
	memset(block->text + block->size, ' ', CG_PADDING);
	vector->split(block->text, block->size, split);
	memset(split->field_ends + split->field_count, 0,
	       CG_FIELDS_AT_ONCE * sizeof *split->field_ends);
	vector->convert(block->text, split->field_ends, split->field_count, block->tokens);
	cg_mark_lines(block);
	return true;
}
