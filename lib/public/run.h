/* Runs: which processes and dumps a profile holds, and whether their sum can be trusted. */

/*
 * These are values of desc: headers, which other readers ignore. cg(5) has the details.
 * With the first, a part that lacks its totals: line is truncated. So is a file in which no part
 * comes after the comment.
 */
#define CG_FORMAT_HEADER "Format: cg 2, ends in totals"
#define CG_MORE_PARTS_COMMENT "# another part follows"
/* With these, a recorder vouches that the part's process ended well, and is counted just once. */
#define CG_ROOT_HEADER "Process: root"
#define CG_CHILD_HEADER "Process: child"

/* Why a sum is not that of whole runs. */
enum cg_flaw {
	CG_RUN_UNFINISHED, /* a process has dumps, but not its last */
	CG_RUN_LACKS_DUMPS,
	CG_RUN_LACKS_THREADS,
	CG_RUN_REPEATS, /* a child's counts include some of its parent's */
	/* Only the caller can know of these, and adds them. */
	CG_RUN_DAMAGED,
	CG_RUN_EMPTY_FILE,
	CG_RUN_SKIPPED_FOLDER,
	CG_FLAWS
};

struct cg_process {
	cg_name pid, command; /* 0 where the producer gives none */
};

struct cg_run {
	/* Parts with no pid are one process for each input and command. */
	uint32_t process_count;
	const struct cg_process *processes;
	const uint32_t *process_of; /* by the index of a part that was added */

	/* From cg_run_finish. A merged profile has the facts of the profiles that it sums. */
	cg_name command;   /* the program's name, and a hash of its arguments */
	cg_name selection; /* as from cg_selection_of */
	uint32_t flaws;    /* a mask of CG_BIT(flaw) */
	uint64_t parts;    /* those that were merged included */
	bool merged;       /* some part stands for others */
	bool vouched;      /* some part has CG_ROOT_HEADER */
	bool counted;      /* some recorded event is not 0 */

	/* From cg_run_count */
	uint64_t starts;     /* how often the program was run; 0 if the producer does not tell */
	uint64_t recorded;   /* processes that Callgrind recorded */
	uint64_t exits;      /* how many of those were seen to exit */
	uint64_t unrecorded; /* children that left no profile */
};

struct cg_run *cg_run_new(struct cg_names *names);
void cg_run_free(struct cg_run *run);
/* Give it each part at its end, as from on_part. Running out of memory shows in cg_run_finish. */
void cg_run_add(struct cg_run *run, const struct cg_part *part);
/*
 * Takes the profile of those parts, and the options that it was read with, or NULL. It fails if the
 * parts give one of the profile's events in different units.
 */
bool cg_run_finish(struct cg_run *run, const struct cg_profile *profile,
                   const struct cg_reader_options *reading, struct cg_error *error);
/* Comes next, before comparing or merging. It needs arcs. False means that memory ran out. */
bool cg_run_count(struct cg_run *run, const struct cg_profile *profile);
/* The options that choose parts, such as "--part 3"; 0 if all are read. */
cg_name cg_selection_of(struct cg_names *names, const struct cg_reader_options *reading);
/* What follows `start` in the first of the profile's headers with that key and start; or NULL. */
const char *cg_profile_header(const struct cg_profile *profile, const char *key, const char *start);
/* Whether this is the name of fork, vfork or posix_spawn. */
bool cg_starts_process(struct cg_text name);
/* What is wrong, and how to record it properly. */
const char *cg_flaw_message(enum cg_flaw flaw);

/* Something that stands between two runs. */
struct cg_objection {
	uint8_t side;  /* CG_BEFORE or CG_AFTER, if it lies in one alone; else 0 */
	bool decisive; /* the totals do not measure the same work; otherwise it is only worth a note */
	char message[512];
};

/*
 * Decides whether two profiles with the same names can be compared, and returns false if any
 * objection is decisive. `tell` is called for each one.
 */
bool cg_runs_compare(const struct cg_profile *before, const struct cg_run *before_run,
                     const struct cg_profile *after, const struct cg_run *after_run,
                     void (*tell)(void *context, const struct cg_objection *objection),
                     void *context);
