/* The one decision whether the totals of two runs measure the same thing. */
#include <inttypes.h>
#include <stdio.h>

#include "sum/run.h"

struct hearing {
	const struct cg_profile *profiles[2];
	const struct cg_run *runs[2];
	void (*tell)(void *context, const struct cg_objection *objection);
	void *context;
	bool comparable;
};

#define ONE_DUMP "or take one dump alone, as with --part 0 for the first that is there"

enum weight { NOTE, DECISIVE };

const char *cg_flaw_message(enum cg_flaw flaw)
{
	static const char *const messages[CG_FLAWS] = {
		[CG_RUN_UNFINISHED] = "a process has no final dump, as when it is killed or still runs; "
							  "let it end and give all its files, " ONE_DUMP,
		[CG_RUN_LACKS_DUMPS] = "some of the run's dumps are missing; give the directory of all its "
							   "files, " ONE_DUMP,
		[CG_RUN_LACKS_THREADS] = "some of the run's threads are missing; give the directory of all "
								 "its files, or choose one with --thread",
		[CG_RUN_REPEATS] = "the total is too high, since a child process repeats its parent's "
						   "counts; record with cg-record, or give Callgrind --dump-before=fork "
						   "(and vfork and posix_spawn*, if they are used)",
		[CG_RUN_DAMAGED] =
			"a file is cut short or damaged, and only part of it is counted; record it again",
		[CG_RUN_EMPTY_FILE] = "a process left an empty file, as when it is killed or calls exec; "
							  "record with cg-record, or remove the file",
		[CG_RUN_SKIPPED_FOLDER] = "a folder inside the directory holds profiles, which are not "
								  "read; move them up or out, or compare a suite with --each",
	};

	return messages[flaw];
}

__attribute__((format(printf, 4, 5))) static void
object(struct hearing *hearing, uint8_t side, enum weight weight, const char *format, ...)
{
	struct cg_objection objection = {side, weight == DECISIVE};
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(objection.message, sizeof objection.message, format, arguments);
	va_end(arguments);
	hearing->comparable &= !objection.decisive;
	hearing->tell(hearing->context, &objection);
}

static const char *text_of(const struct hearing *hearing, cg_name name)
{
	return cg_name_text(hearing->profiles[0]->names, name).bytes;
}

static void check_side(struct hearing *hearing, size_t side)
{
	const struct cg_run *run = hearing->runs[side], *other = hearing->runs[!side];
	const uint8_t which = side == 0 ? CG_BEFORE : CG_AFTER;

	if (!run->counted)
		object(hearing, which, DECISIVE, "the profile collected nothing");
	for (enum cg_flaw flaw = 0; flaw < CG_FLAWS; flaw++)
		if (run->flaws & CG_BIT(flaw))
			object(hearing, which, DECISIVE, "%s", cg_flaw_message(flaw));
	if (run->selection != 0 && other->selection == 0 && other->parts > run->parts)
		object(hearing, which, DECISIVE, "it was made with %s; give that option here too",
		       text_of(hearing, run->selection));
}

/* Under --toggle-collect, the start-up code is there but costs nothing. */
static bool skips_start(const struct cg_profile *profile)
{
	bool seen = false;

	for (cg_function function = 0; function < profile->function_count; function++) {
		if (!profile->presence[function] ||
		    !cg_text_starts(cg_function_name(profile->names, function), "(below main)"))
			continue;
		if (profile->self[function * profile->event_count] != 0)
			return false;
		seen = true;
	}
	return seen;
}

/*
 * If main returns under --toggle-collect, exit is not counted. Only a crash also loses work, and
 * exit's own is taken to be under a hundredth.
 */
static bool may_exit_unseen(const struct cg_profile *profile, const struct cg_profile *other)
{
	return profile->total[0] >= other->total[0] - other->total[0] / 100 && skips_start(profile);
}

/* Without symbols, neither side is seen to exit. */
static void check_exits(struct hearing *hearing, size_t side)
{
	const struct cg_run *run = hearing->runs[side], *other = hearing->runs[!side];

	if (run->exits < run->recorded && other->exits > 0 &&
	    (run->exits == 0 || other->exits == other->recorded) &&
	    !may_exit_unseen(hearing->profiles[side], hearing->profiles[!side]))
		object(hearing, side == 0 ? CG_BEFORE : CG_AFTER, DECISIVE,
		       "a process never reached exit, as the other side's did, so it crashed or was "
		       "stopped; run it by hand, or record with cg-record, which checks how it ends");
}

/* The work that a script was written to measure lies in the children of its shell. */
static bool runs_shell(const struct cg_profile *profile)
{
	static const char *const shells[] = {"sh", "dash", "bash", "ksh", "zsh", "busybox"};

	for (cg_function function = 0; function < profile->function_count; function++) {
		struct cg_text path =
			cg_name_text(profile->names, cg_function_identity(profile->names, function).object);

		cg_take_prefix(&path, "/usr");
		if (!profile->presence[function] || !cg_take_prefix(&path, "/bin/"))
			continue;
		for (size_t i = 0; i < COUNT_OF(shells); i++)
			if (cg_text_is(path, shells[i]))
				return true;
	}
	return false;
}

static void check_processes(struct hearing *hearing)
{
	const struct cg_run *before = hearing->runs[0], *after = hearing->runs[1];

	if (before->starts > 0 && after->starts > 0 && before->starts != after->starts) {
		object(
			hearing, 0, DECISIVE,
			"the sides hold different numbers of runs, %" PRIu64 " before and %" PRIu64
			" after; record each side into an empty directory, with cg-record if the program forks",
			before->starts, after->starts);
		return;
	}
	check_exits(hearing, 0);
	check_exits(hearing, 1);
	if (after->starts > 1 && after->recorded > 0 && after->exits == 0)
		object(hearing, 0, NOTE,
		       "several processes are taken for separate runs; if they are forked children, they "
		       "may repeat their parent's counts unless Callgrind is given --dump-before=fork");
	if (before->recorded > 0 && after->recorded > 0 && before->unrecorded + after->unrecorded > 0)
		object(hearing, 0,
		       before->unrecorded == after->unrecorded && !runs_shell(hearing->profiles[1])
		           ? NOTE
		           : DECISIVE,
		       "child processes left no profile, %" PRIu64 " before and %" PRIu64
		       " after, so their work is not counted; record with cg-record",
		       before->unrecorded, after->unrecorded);
}

static struct cg_text unit_in(const struct cg_profile *profile, struct cg_text wanted)
{
	for (size_t i = 0; i < profile->header_count; i++) {
		struct cg_text event;
		const struct cg_text unit = cg_unit_of(profile->headers[i].value, &event);

		if (cg_text_is(profile->headers[i].key, "event") && cg_text_compare(event, wanted) == 0)
			return unit;
	}
	return cg_text_of("");
}

static void check_units(struct hearing *hearing)
{
	const struct cg_profile *profile = hearing->profiles[0];

	for (size_t i = 0; i < profile->header_count; i++) {
		struct cg_text event;
		const struct cg_text before = cg_unit_of(profile->headers[i].value, &event);

		if (!cg_text_is(profile->headers[i].key, "event") || before.size == 0 ||
		    !cg_uses_event(profile, event))
			continue;

		const struct cg_text after = unit_in(hearing->profiles[1], event);
		if (after.size > 0 && cg_text_compare(before, after) != 0)
			object(hearing, 0, DECISIVE,
			       "%.*s is in %s before and in %s after; record both sides with the same options",
			       QUOTED(event), before.bytes, after.bytes);
	}
}

static void note_difference(struct hearing *hearing, const char *subject, const char *before,
                            const char *after)
{
	if (before && after && strcmp(before, after) != 0)
		object(hearing, 0, NOTE, "the sides differ in %s: %.80s before, %.80s after", subject,
		       *before ? before : "none", *after ? after : "none");
}

static void note_header(struct hearing *hearing, const char *subject, const char *key,
                        const char *start)
{
	note_difference(hearing, subject, cg_profile_header(hearing->profiles[0], key, start),
	                cg_profile_header(hearing->profiles[1], key, start));
}

bool cg_runs_compare(const struct cg_profile *before, const struct cg_run *before_run,
                     const struct cg_profile *after, const struct cg_run *after_run,
                     void (*tell)(void *context, const struct cg_objection *objection),
                     void *context)
{
	struct hearing hearing = {{before, after}, {before_run, after_run}, tell, context, true};
	const bool is_valgrind = cg_profile_header(after, "creator", "callgrind") != NULL;

	check_side(&hearing, 0);
	check_side(&hearing, 1);
	/* The processes of a flawed side cannot be counted. */
	if (hearing.comparable)
		check_processes(&hearing);
	check_units(&hearing);
	if (before_run->command != 0 && after_run->command != 0)
		note_difference(&hearing, "command", text_of(&hearing, before_run->command),
		                text_of(&hearing, after_run->command));
	note_header(&hearing, is_valgrind ? "Valgrind version" : "profiler version", "creator", "");
	note_header(&hearing, "I1 cache geometry", "desc", "I1 cache:");
	note_header(&hearing, "D1 cache geometry", "desc", "D1 cache:");
	note_header(&hearing, "LL cache geometry", "desc", "LL cache:");
	return hearing.comparable;
}
