/*
 * Whether a binary is the one that a profile was made from. A profile holds no checksum, but it
 * says where each instruction starts, which ones jump or call and where to, and in which function
 * they lie. Another build seldom agrees with all of that.
 */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "view/assembly_parts.h"

static bool starts_with_any(struct cg_text word, const char *prefixes)
{
	for (struct cg_text rest = cg_text_of(prefixes); rest.size > 0;) {
		const struct cg_text prefix = cg_take_word(&rest);

		if (word.size >= prefix.size && memcmp(word.bytes, prefix.bytes, prefix.size) == 0)
			return true;
	}
	return false;
}

struct cg_text mnemonic_of(const struct instruction *instruction)
{
	struct cg_text rest = instruction->text, word = cg_take_word(&rest);

	while (rest.size > 0 && starts_with_any(word, "notrack bnd rep rex data16 addr32 cs ds"))
		word = cg_take_word(&rest);
	return word;
}

/* A static executable's PLT has no symbols, and follows _init. */
bool is_via_plt(const struct instruction *instruction)
{
	return cg_text_ends(instruction->text, "plt>") || cg_text_find(instruction->text, "<.plt") ||
	       cg_text_find(instruction->text, "<_init+");
}

/* Whether something other than the next instruction may run after an x86 one. */
static bool may_leave(const struct instruction *instruction)
{
	/* Valgrind takes a client request, which starts with this rol, for one long instruction. */
	return starts_with_any(mnemonic_of(instruction), "j call ret loop sys int ud hlt xbegin") ||
	       cg_text_starts(instruction->text, "rol    $0x3,%");
}

/* glibc jumps over a lock prefix while a program has one thread. */
static bool starts_at(const struct instruction *instruction, uint64_t address)
{
	return instruction &&
	       (address == instruction->address ||
	        (address == instruction->address + 1 && cg_text_starts(instruction->text, "lock ")));
}

/* The address of the next instruction, or 0. */
static uint64_t address_after(const struct binary *binary, const struct instruction *instruction)
{
	return instruction + 1 < binary->code.instructions + binary->code.count ? instruction[1].address
	                                                                        : 0;
}

static bool can_reach(const struct binary *binary, const struct instruction *instruction,
                      uint64_t target)
{
	/* An instruction can repeat, and code can run on into the next function. */
	if (target == 0 || starts_at(instruction, target) ||
	    target == address_after(binary, instruction))
		return true;
	if (binary->is_x86 && !may_leave(instruction))
		return false;
	return instruction->target == 0 || instruction->target == target || is_via_plt(instruction);
}

static bool is_word_byte(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* What any demangler's spelling of a name must hold: push_back, of a member of std::vector. */
static struct cg_text last_word(struct cg_names *names, cg_function function)
{
	const cg_name name = cg_fold_name(names, cg_function_identity(names, function).name);
	const struct cg_text bare =
		cg_template_name(cg_bare_name(cg_name_text(names, cli_need_number(name))));
	const struct cg_text word =
		cg_text_from(bare, bare.size - cg_count_trailing(bare, is_word_byte));

	/* An address or a mangled name says nothing. */
	return starts_with_any(word, "0x _Z _R") ? (struct cg_text){"", 0} : word;
}

static bool covers_any(const struct symbol *symbol, struct steps steps)
{
	size_t low = 0, high = steps.count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (steps.items[middle].address < symbol->address)
			low = middle + 1;
		else
			high = middle;
	}
	return low < steps.count && steps.items[low].address - symbol->address < symbol->size;
}

/*
 * If symbols cover a function's addresses, one must have its name. Not all need to: there are
 * aliases, and after a longjmp Callgrind can charge one function with another's code.
 */
static bool has_its_name(const struct disassembly *code, struct steps steps, struct cg_text word)
{
	bool covered = false;

	for (size_t i = 0; i < code->symbol_count; i++) {
		const struct symbol *symbol = &code->symbols[i];

		if (!covers_any(symbol, steps))
			continue;
		if (memmem(symbol->name.bytes, symbol->name.size, word.bytes, word.size))
			return true;
		covered = true;
	}
	return !covered;
}

/* Under --fn-skip, a call is charged with the function that it calls, and makes that one's calls.
 */
static bool calls_skipped(const struct cg_profile *profile, const struct instruction *instruction,
                          struct steps steps)
{
	const uint32_t ir = cg_find_event(profile, cg_text_of("Ir"));
	cg_cost extra = 0;

	for (size_t i = 0; ir != CG_NONE && i < steps.count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, steps.items[i].detail);

		extra += detail.kind == CG_SELF ? detail.values[ir] : -detail.count;
	}
	return extra > 0 && starts_with_any(mnemonic_of(instruction), "call jmp");
}

struct steps take_instruction(struct steps *rest, const struct instruction *instruction)
{
	struct steps own = {rest->items, 0};

	while (own.count < rest->count && starts_at(instruction, own.items[own.count].address))
		own.count++;
	*rest = (struct steps){rest->items + own.count, rest->count - own.count};
	return own;
}

/* Takes the steps of one instruction. Returns what is wrong with them, or NULL. */
static const char *check_instruction(const struct cg_profile *profile, const struct binary *binary,
                                     struct steps *rest, bool complete)
{
	const struct instruction *instruction = instruction_at(&binary->code, rest->items->address);
	const struct steps own = take_instruction(rest, instruction);

	if (own.count == 0 || cg_text_starts(instruction->text, "(bad)"))
		return "no instruction starts there";

	const uint64_t next = address_after(binary, instruction);
	bool goes_on = rest->count > 0 && rest->items->address == next, strays = false;
	for (size_t i = 0; i < own.count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, own.items[i].detail);
		const uint64_t target = detail.kind == CG_SELF ? 0 : detail.target_position[CG_INSTR];

		strays |= !can_reach(binary, instruction, target);
		goes_on |= target != 0 && target == next;
	}
	if (strays && !calls_skipped(profile, instruction, own))
		return "the call or jump that was recorded is not there";
	if (complete && binary->is_x86 && !goes_on && !may_leave(instruction))
		return "the instruction after that one did not run";
	return NULL;
}

bool check_fit(const struct cg_profile *profile, const struct binary *binary, struct steps steps,
               struct cg_error *error)
{
	/* Callgrind records every instruction that runs. A sampling profiler does not. */
	const bool complete = cg_profile_header(profile, "creator", "callgrind") != NULL;
	struct cg_record detail = cg_profile_detail(profile, steps.items->detail);
	const char *problem =
		has_its_name(&binary->code, steps, last_word(profile->names, detail.function))
			? NULL
			: "another function is there";

	while (!problem && steps.count > 0) {
		detail = cg_profile_detail(profile, steps.items->detail);
		problem = check_instruction(profile, binary, &steps, complete);
	}
	return !problem ||
	       cli_error(error, CG_ERROR_UNSUPPORTED, binary->path, 0,
	                 "does not fit the profile at 0x%" PRIx64 " in %.200s: %s; record again, or "
	                 "name the binary that ran with --binary",
	                 detail.position[CG_INSTR],
	                 cg_function_name(profile->names, detail.function).bytes, problem);
}
