#include "scan/block.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

bool cg_block_reserve(struct cg_block *block, size_t size)
{
	if (size <= block->text_capacity)
		return true;

	const size_t capacity = size + size / 4 + 1;
	char *memory = realloc(block->text_memory, CG_PADDING + capacity + CG_PADDING);
	if (!memory)
		return false;
	memset(memory, ' ', CG_PADDING);
	block->text_memory = memory;
	block->text = memory + CG_PADDING;
	block->text_capacity = capacity;
	return true;
}

static bool make_room(struct cg_block *block, uint32_t fields, uint32_t lines)
{
	const size_t field_words = (size_t)fields + CG_PADDING + CG_MAX_EVENTS;
	struct cg_split *split = &block->split;

	free(block->scan_memory);
	*split = (struct cg_split){0};
	block->scan_memory = malloc((2 * field_words + lines + CG_PADDING) * sizeof(uint32_t));
	if (!block->scan_memory)
		return false;

	uint32_t *words = block->scan_memory;
	words[0] = UINT32_MAX; /* as if a line had ended just before the text */
	block->tokens = (cg_token *)(words + field_words);
	block->lines = words + 2 * field_words;
	block->lines[0] = 0;
	*split = (struct cg_split){words + 1, block->lines + 1, fields, lines};
	return true;
}

/* Every byte might be a line, but real profiles need far less room, and it is all resident. */
static bool split_text(struct cg_block *block, const struct cg_vector *vector)
{
	struct cg_split *split = &block->split;
	uint32_t fields = MAX(split->field_room, block->size / 3 + 1);
	uint32_t lines = MAX(split->line_room, block->size / 7 + 1);

	for (;;) {
		if ((fields > split->field_room || lines > split->line_room) &&
		    !make_room(block, fields + fields / 8, lines + lines / 8))
			return false;
		vector->split(block->text, block->size, split);
		if (split->field_count <= split->field_room && split->line_count <= split->line_room)
			return true;
		fields = MAX(fields, split->field_count + split->field_count / 4);
		lines = MAX(lines, split->line_count + split->line_count / 4);
	}
}

void cg_block_free(struct cg_block *block)
{
	free(block->text_memory);
	free(block->scan_memory);
	cg_array_free(&block->namings);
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

struct cg_naming cg_line_naming(const struct cg_block *block, const cg_line *line,
                                const struct cg_hash *index)
{
	struct cg_text text = cg_line_text(block, line);

	while (text.bytes[0] != '=')
		text = cg_text_from(text, 1);

	struct cg_naming naming = cg_split_naming(cg_text_from(text, 1));
	naming.hash = cg_hash_of(index, naming.name.bytes, naming.name.size);
	naming.line = (uint32_t)(line - block->lines);
	return naming;
}

bool cg_block_scan(struct cg_block *block, const struct cg_vector *vector,
                   const struct cg_hash *index)
{
	struct cg_split *split = &block->split;

	memset(block->text + block->size, ' ', CG_PADDING);
	if (!split_text(block, vector))
		return false;
	memset(split->field_ends + split->field_count, 0,
	       CG_FIELDS_AT_ONCE * sizeof *split->field_ends);
	vector->convert(block->text, split->field_ends, split->field_count, block->tokens);
	/* That looks at every field, so it pays only where lines are short, as Xdebug's are. */
	const bool all_marked =
		vector->mark && split->field_count < 2 * split->line_count &&
		vector->mark(block->text, split->field_ends, split->field_count, block->tokens);
	block->namings.count = block->hint_count = 0;
	if (!all_marked && !cg_mark_lines(block))
		return false;
	cg_mark_end(block);

	struct cg_naming *namings = block->namings.items;
	for (size_t i = 0; i < block->namings.count; i++)
		namings[i] = cg_line_naming(block, block->lines + namings[i].line, index);
	return true;
}
