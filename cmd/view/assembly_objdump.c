/* Runs objdump(1) on parts of a binary, and reads what it writes. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/spawn.h"
#include "view/assembly_parts.h"

enum {
	LONGEST_INSTRUCTION = 15, /* on x86 */
	MOST_RUNS = 32,           /* each reads all symbols, so it pays to join distant ranges */
	NOT_INSTALLED = 127       /* the status of env(1) */
};

/* Parsing */

static bool parse_hex(struct cg_text text, uint64_t *value)
{
	if (text.size > 16 || !cg_consists_of(text, cg_is_hex))
		return false;
	*value = 0;
	for (const char *at = text.bytes; at < text.bytes + text.size; at++)
		*value = *value << 4 | (uint64_t)(cg_is_digit(*at) ? *at - '0' : *at - 'a' + 10);
	return true;
}

/* The address in "call 1260 <hash>", but not in the comment of "lea 0xf50(%rip),%rsi # 2004 <x>".
 */
static uint64_t target_of(struct cg_text text)
{
	const char *symbol = cg_text_find(text, " <");
	struct cg_text operands = cg_text_between(text.bytes, symbol ? symbol : text.bytes);
	const size_t digits = cg_count_trailing(operands, cg_is_hex);
	uint64_t target;

	if (!parse_hex(cg_text_from(operands, operands.size - digits), &target))
		return 0;
	operands.size -= digits;
	return cg_text_ends(operands, "# ") ? 0 : target;
}

/* "    10c1:\tcall   10a0 <warn>" */
static void parse_instruction(struct pool *pool, struct disassembly *code, struct cg_text line)
{
	struct cg_text label = cg_text_trim(cg_take_until(&line, '\t'));
	struct instruction instruction = {.text = cg_text_trim(line)};

	if (!cg_take_suffix(&label, ":") || !parse_hex(label, &instruction.address) ||
	    (code->count > 0 && instruction.address <= code->instructions[code->count - 1].address))
		return;
	instruction.target = target_of(instruction.text);
	code->instructions = pool_grow(pool, code->instructions, code->count, sizeof instruction);
	code->instructions[code->count++] = instruction;
}

/* "0000000000001260 l     F .text\t0000000000000031              hash" */
static void parse_symbol(struct pool *pool, struct disassembly *code, struct cg_text line)
{
	struct cg_text head = cg_take_until(&line, '\t');
	struct symbol symbol;

	if (!parse_hex(cg_take_word(&head), &symbol.address) || !cg_text_find(head, ".text") ||
	    !parse_hex(cg_take_word(&line), &symbol.size))
		return;
	symbol.name = line;
	code->symbols = pool_grow(pool, code->symbols, code->symbol_count, sizeof symbol);
	code->symbols[code->symbol_count++] = symbol;
}

struct disassembly parse_objdump(struct pool *pool, struct cg_text output)
{
	struct disassembly code = {0};
	bool in_code = false;

	while (output.size > 0) {
		const struct cg_text line = cg_take_until(&output, '\n');

		in_code |= cg_text_starts(line, "Disassembly of section ");
		if (in_code)
			parse_instruction(pool, &code, line);
		else
			parse_symbol(pool, &code, line);
	}
	return code;
}

const struct instruction *instruction_at(const struct disassembly *code, uint64_t address)
{
	size_t low = 0, high = code->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (code->instructions[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low > 0 ? &code->instructions[low - 1] : NULL;
}

/* Running */

/* objdump reads archives, core dumps and dozens of formats. It is given only what can have run. */
static bool check_elf(struct binary *binary, const char *real, struct cg_error *error)
{
	struct stat file;
	const bool regular = stat(real, &file) == 0 && S_ISREG(file.st_mode);
	const int fd = regular ? open(real, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
	Elf32_Ehdr header = {0}; /* it starts as that of 64 bits does */

	if (regular && fd < 0)
		return cli_error(error, CG_ERROR_IO, binary->path, 0, "%s", strerror(errno));

	const bool whole = regular && read(fd, &header, sizeof header) == sizeof header;
	if (regular)
		close(fd);
	binary->is_x86 = header.e_machine == EM_X86_64 || header.e_machine == EM_386;
	if (whole && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
	    (header.e_type == ET_EXEC || header.e_type == ET_DYN))
		return true;
	return cli_error(error, CG_ERROR_UNSUPPORTED, binary->path, 0,
	                 "not an ELF executable or shared library");
}

/*
 * A real path starts with a slash, so objdump cannot take it for an option or an @file. With
 * DEBUGINFOD_URLS, a binary would make it ask a server for symbols.
 */
static bool run_objdump(struct pool *pool, const char *real, struct steps range, bool symbols,
                        struct disassembly *code, struct cg_error *error)
{
	const uint64_t first = range.items[0].address, last = range.items[range.count - 1].address;
	const uint64_t stop = last + LONGEST_INSTRUCTION + 1;
	const char *const argv[] = {
		"env",
		"-u",
		"DEBUGINFOD_URLS",
		"LC_ALL=C",
		"objdump",
		symbols ? "-dtwC" : "-dwC",
		"--no-show-raw-insn",
		pool_format(pool, "--start-address=0x%" PRIx64, first),
		pool_format(pool, "--stop-address=0x%" PRIx64, stop > last ? stop : UINT64_MAX),
		real,
		NULL,
	};
	struct spawned objdump;

	if (!spawn(pool, argv, &objdump))
		return cli_error(error, CG_ERROR_IO, NULL, 0, "cannot run objdump: %s", strerror(errno));
	if (objdump.status == NOT_INSTALLED)
		return cli_error(error, CG_ERROR_IO, NULL, 0,
		                 "objdump is not on PATH; install the package binutils");
	if (objdump.status != 0)
		return cli_error(error, CG_ERROR_IO, NULL, 0, "objdump failed: %s", objdump.errors);
	*code = parse_objdump(pool, objdump.output);
	return true;
}

/* Takes the steps up to the first gap that is wider than this. */
static struct steps take_range(struct steps *rest, uint64_t gap)
{
	struct steps range = {rest->items, 1};

	while (range.count < rest->count &&
	       range.items[range.count].address - range.items[range.count - 1].address <= gap)
		range.count++;
	*rest = (struct steps){rest->items + range.count, rest->count - range.count};
	return range;
}

static size_t count_ranges(struct steps steps, uint64_t gap)
{
	size_t count = 0;

	for (; steps.count > 0; count++)
		take_range(&steps, gap);
	return count;
}

static struct cg_text copy_text(struct pool *pool, struct cg_text text)
{
	return (struct cg_text){memcpy(pool_allocate(pool, text.size + 1, 1), text.bytes, text.size),
	                        text.size};
}

/* Copies the symbols, and the instructions that lie among the steps or just after them. */
static void keep_code(struct pool *pool, struct disassembly *kept, const struct disassembly *code,
                      struct steps steps)
{
	while (steps.count > 0) {
		const struct steps near = take_range(&steps, NEAR_BYTES);
		const struct instruction *at = instruction_at(code, near.items[0].address);
		const struct instruction *last = instruction_at(code, near.items[near.count - 1].address);

		if (last && last + 1 < code->instructions + code->count)
			last++;
		for (; at && at <= last; at++) {
			if (kept->count > 0 && at->address <= kept->instructions[kept->count - 1].address)
				continue;
			kept->instructions = pool_grow(pool, kept->instructions, kept->count, sizeof *at);
			kept->instructions[kept->count++] =
				(struct instruction){at->address, at->target, copy_text(pool, at->text)};
		}
	}
	for (const struct symbol *at = code->symbols; kept->symbol_count < code->symbol_count; at++) {
		kept->symbols = pool_grow(pool, kept->symbols, kept->symbol_count, sizeof *at);
		kept->symbols[kept->symbol_count++] =
			(struct symbol){at->address, at->size, copy_text(pool, at->name)};
	}
}

bool disassemble(struct pool *pool, struct binary *binary, struct steps steps,
                 struct cg_error *error)
{
	char *real = realpath(binary->path, NULL);
	uint64_t gap = NEAR_BYTES;

	if (!real)
		return cli_error(error, CG_ERROR_IO, binary->path, 0, "%s%s", strerror(errno),
		                 binary->is_named ? "" : "; if it has moved, name it with --binary");

	bool done = check_elf(binary, pool_own(pool, real, free), error);
	while (count_ranges(steps, gap) > MOST_RUNS)
		gap *= 2;
	for (bool first = true; done && steps.count > 0; first = false) {
		const struct steps range = take_range(&steps, gap);
		struct pool *scratch = pool_new();
		struct disassembly code = {0};

		done = run_objdump(scratch, real, range, first, &code, error);
		keep_code(pool, &binary->code, &code, range);
		pool_free(scratch);
	}
	return done;
}
