/* A record's parts as text for people, and as JSON. */
#ifndef CLI_TRACE_RENDER_H
#define CLI_TRACE_RENDER_H

#include "cli/trace/reader.h"
#include "cli/base/text.h"

/* The name that losses go by among events. */
#define LOSS_NAME "lttng_ust:lost"

void render_value(struct text *out, struct value value);

/* A marker through its format; other events as `name=value name=value`. */
void render_payload(struct text *out, const struct record *record);

/* "server 120/124", with the parts that are known. */
void render_thread(struct text *out, const struct thread *thread);

void render_json_value(struct text *out, struct value value);

/* A struct's members, without the braces. Returns whether there were any. */
bool render_json_members(struct text *out, struct value value);

void render_json_loss(struct text *out, const struct record *record);

/* `"fields":{...}`, and for a marker `"message"` too. */
void render_json_payload(struct text *out, const struct record *record);

#endif
