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
	/* Callgrind records a call through the PLT as going straight to the function. */
	return instruction->target == 0 || instruction->target == target ||
	       cg_text_find(instruction->text, "plt");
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

/* One of the symbols that cover the address must be the function's. A stripped binary has none. */
static bool has_its_name(const struct cg_profile *profile, const struct disassembly *code,
                         const struct cg_record *detail)
{
	const struct cg_text word = last_word(profile->names, detail->function);
	bool covered = false;

	for (size_t i = 0; i < code->symbol_count; i++) {
		const struct symbol *symbol = &code->symbols[i];

		if (detail->position[CG_INSTR] - symbol->address >= symbol->size)
			continue;
		if (memmem(symbol->name.bytes, symbol->name.size, word.bytes, word.size))
			return true;
		covered = true;
	}
	return !covered;
}

/* Callgrind records every instruction that runs. A sampling profiler does not. */
static bool records_all(const struct cg_profile *profile)
{
	for (size_t i = 0; i < profile->header_count; i++)
		if (cg_text_is(profile->headers[i].key, "creator"))
			return cg_text_starts(profile->headers[i].value, "callgrind");
	return false;
}

/* Takes the steps of one instruction. Returns what is wrong with them, or NULL. */
static const char *check_instruction(const struct cg_profile *profile, const struct binary *binary,
                                     struct steps *rest, bool complete)
{
	const struct instruction *instruction = instruction_at(&binary->code, rest->items->address);
	bool goes_on = false;

	if (!starts_at(instruction, rest->items->address))
		return "no instruction starts there";

	const uint64_t next = address_after(binary, instruction);
	for (; rest->count > 0 && starts_at(instruction, rest->items->address);
	     rest->items++, rest->count--) {
		const struct cg_record detail = cg_profile_detail(profile, rest->items->detail);

		if (detail.kind != CG_SELF &&
		    !can_reach(binary, instruction, detail.target_position[CG_INSTR]))
			return "it has not the call or jump that was recorded there";
		goes_on |= detail.kind != CG_SELF && detail.target_position[CG_INSTR] == next;
	}
	goes_on |= rest->count > 0 && rest->items->address == next;
	if (cg_text_starts(instruction->text, "(bad)"))
		return "it has no valid instruction there";
	if (complete && binary->is_x86 && !goes_on && !may_leave(instruction))
		return "the instruction after that one did not run";
	return NULL;
}

bool check_fit(const struct cg_profile *profile, const struct binary *binary, struct steps steps,
               struct cg_error *error)
{
	const bool complete = records_all(profile);
	struct cg_record detail = cg_profile_detail(profile, steps.items->detail);
	const char *problem =
		has_its_name(profile, &binary->code, &detail) ? NULL : "it has another function there";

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
