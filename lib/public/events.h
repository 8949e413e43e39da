/* Events: a choice of events and formulas, matched by name to each part in turn. */

struct cg_events;

/* `list` is as for --event in cg(7); NULL means the first event. It is not copied. */
struct cg_events *cg_events_new(struct cg_names *names, const char *list);
void cg_events_free(struct cg_events *events);
/* The first part fixes the choice. A later one that cannot supply it is an error. */
bool cg_events_bind(struct cg_events *events, const struct cg_part *part, struct cg_error *error);
size_t cg_events_count(const struct cg_events *events);
const cg_name *cg_events_names(const struct cg_events *events);
/* Each choice spelt in recorded events. CEst, for one, depends on what was recorded. */
const cg_name *cg_events_formulas(const struct cg_events *events);
/* Computes the chosen values from those of a record of the bound part. */
bool cg_events_apply(struct cg_events *events, const cg_cost *values, cg_cost *chosen,
                     struct cg_error *error);

/* Takes the next item off a list of events. A comma inside cpu/event=1,umask=2/ does not end one.
 */
struct cg_text cg_take_event(struct cg_text *list);
/* The name that an item gives its column: Cyc for Cyc=Ir+10*Bcm, and otherwise the item itself. */
struct cg_text cg_event_label(struct cg_text item);
/* Whether some item of a list, which may be NULL, gives its column the same name as this one. */
bool cg_lists_event(const char *list, struct cg_text item);
