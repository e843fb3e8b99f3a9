#include "cli/report/listing.h"

#include <sys/param.h>

#include "cli/base/figure.h"
#include "cli/trace/render.h"
#include "common/base/monotonic.h"

#define MAX_INDENT_LEVELS 40
#define TIME_WIDTH 13
#define CAPTION_SIZE 48 /* that each has room for */

static void on_met(struct pairing *pairing, struct span *span, const struct record *record,
		   bool is_end)
{
	(void)span;
	(void)record;
	CONTAINER_OF(pairing, struct listing, pairing)->begins |= !is_end;
}

static void on_closed(struct pairing *pairing, struct span *span)
{
	if (span->fate == SPAN_PAIRED && span->end_ordinal >= span->begin_ordinal)
		CONTAINER_OF(pairing, struct listing, pairing)->duration_ns = span->duration_ns;
}

static void add_wall_time(struct listing *listing, int64_t time_ns)
{
	struct text *out = &listing->output.text;
	int64_t part_ns = (time_ns % NS_PER_S + NS_PER_S) % NS_PER_S;
	time_t second = time_ns / NS_PER_S - (time_ns % NS_PER_S < 0);
	struct tm parts;

	if (second != listing->second || !listing->second_text[0]) {
		listing->second = second;
		strftime(listing->second_text, sizeof(listing->second_text), "%F %T",
			 localtime_r(&second, &parts));
	}
	/* The seconds' last digit and the fraction are one fixed-point number. */
	text_add(out, listing->second_text);
	out->length--;
	text_add_fixed(out, (out->bytes[out->length] - '0') * NS_PER_S + part_ns, 9);
}

static void add_time(struct listing *listing, int64_t time_ns)
{
	struct text *out = &listing->output.text;
	enum time_style style = listing->options->time_style;
	size_t start_off = out->length;

	if (style == TIME_WALL) {
		add_wall_time(listing, time_ns);
		return;
	}
	if (likely(style == TIME_RELATIVE && time_ns >= listing->base_ns)) {
		const uint64_t since_ns = elapsed_ns(listing->base_ns, time_ns);

		text_add_part(out, "  ", 2,
			      (since_ns < 10 * NS_PER_S) + (since_ns < 100 * NS_PER_S));
		text_add_fixed(out, (int64_t)since_ns, 9);
		return;
	}
	if (style == TIME_DELTA && time_ns >= listing->base_ns)
		text_add(out, "+");
	text_add_fixed(out, style == TIME_EPOCH ? time_ns : elapsed_ns(listing->base_ns, time_ns),
		       9);
	text_align(out, start_off, TIME_WIDTH);
	if (style == TIME_DELTA)
		listing->base_ns = time_ns;
}

static void add_caption(struct text *out, const struct text *caption)
{
	if (likely(caption->length <= CAPTION_SIZE))
		text_add_part(out, caption->bytes, CAPTION_SIZE, caption->length);
	else
		text_add_bytes(out, caption->bytes, caption->length);
}

/* The column grows to the widest so far. */
static NOINLINE void describe_thread(struct listing *listing, struct thread_caption *caption,
				     const struct thread *thread)
{
	struct text *text = &caption->text;

	text->length = 0;
	text_room(text, CAPTION_SIZE);
	text_add(text, "  ");
	render_thread(text, thread);
	listing->thread_width = MAX(listing->thread_width, (int)text->length - 2);
	text_align(text, 2, -listing->thread_width);
	if (listing->thread_width)
		text_add(text, "  ");
	caption->thread = thread;
	caption->width = listing->thread_width;
	memcpy(caption->name, thread_name(thread), sizeof(caption->name));
}

static void add_thread(struct listing *listing, const struct thread *thread)
{
	struct thread_caption *caption =
		&listing->threads[thread->idx % ARRAY_SIZE(listing->threads)];

	if (unlikely(caption->thread != thread || caption->width != listing->thread_width ||
		     memcmp(caption->name, thread_name(thread), sizeof(caption->name)) != 0))
		describe_thread(listing, caption, thread);
	add_caption(&listing->output.text, &caption->text);
}

static NOINLINE void describe_type(struct listing *listing, const struct event_type *type)
{
	struct output caption = {.has_colour = listing->output.has_colour};

	while (listing->name_count <= type->idx)
		APPEND(listing->names, listing->name_count, (struct text){0});
	text_room(&caption.text, CAPTION_SIZE);
	output_style(&caption, STYLE_NAME);
	text_add_escaped(&caption.text, type->name, ESCAPE_BARE);
	output_style(&caption, STYLE_PLAIN);
	text_add(&caption.text, ": ");
	listing->names[type->idx] = caption.text;
}

static void add_name(struct listing *listing, const struct event_type *type)
{
	if (unlikely(type->idx >= listing->name_count || !listing->names[type->idx].length))
		describe_type(listing, type);
	add_caption(&listing->output.text, &listing->names[type->idx]);
}

static void add_other_contexts(struct listing *listing, const struct record *record)
{
	const struct channel_type *channel = record->type->channel;
	const struct shape *context = record->context.shape;
	struct text *out = &listing->output.text;
	bool any = false;

	if (likely(context->child_count == 2 && channel->pid_idx >= 0 && channel->tid_idx >= 0))
		return;
	for (int i = 0; i < (int)context->child_count; i++) {
		if (i == channel->pid_idx || i == channel->tid_idx || i == channel->procname_idx ||
		    context->children[i].is_implied)
			continue;
		if (!any)
			output_style(&listing->output, STYLE_DIM);
		text_add(out, any ? " " : "  [");
		text_add_escaped(out, context->children[i].name, ESCAPE_BARE);
		text_add(out, "=");
		render_value(out, value_member(record->context, i));
		any = true;
	}
	if (any) {
		text_add(out, "]");
		output_style(&listing->output, STYLE_PLAIN);
	}
}

static void print_event(struct listing *listing, const struct record *record)
{
	struct output *output = &listing->output;
	struct text *out = &output->text;
	size_t depth = pairing_depth(&listing->pairing, record->thread), start_off;

	depth -= depth && listing->begins;
	if (!listing->options->is_bare) {
		output_style(output, STYLE_DIM);
		add_time(listing, record->time_ns);
		add_thread(listing, record->thread);
		output_style(output, STYLE_PLAIN);
	}
	if (depth)
		text_add_spaces(out, 2 * MIN(depth, MAX_INDENT_LEVELS));
	add_name(listing, record->type);
	start_off = out->length;
	render_payload(out, record);
	if (out->length == start_off)
		out->length -= strlen(": ");
	if (listing->options->is_bare)
		return;
	if (listing->duration_ns >= 0) {
		output_style(output, STYLE_DIM);
		text_add(out, "  (");
		text_add_duration(out, listing->duration_ns);
		text_add(out, ")");
		output_style(output, STYLE_PLAIN);
	}
	add_other_contexts(listing, record);
}

static void print_loss(struct listing *listing, const struct record *record)
{
	struct text *out = &listing->output.text;

	output_style(&listing->output, STYLE_ALARM);
	add_time(listing, record->time_ns);
	text_printf(out, "  !! lost %s %s%s",
		    record->loss.count ? grouped(record->loss.count).text : "some",
		    record->loss.of_packets ? "packet" : "event", plural(record->loss.count));
	if (record->cpu != ID_UNKNOWN) {
		text_add(out, " on CPU ");
		text_add_signed(out, record->cpu);
	}
	text_add(out, " within the next ");
	text_add_duration(out, elapsed_ns(record->time_ns, record->loss.end_ns));
	output_style(&listing->output, STYLE_PLAIN);
}

static void print_omission(struct listing *listing, const struct record *record)
{
	struct text *out = &listing->output.text;

	output_style(&listing->output, STYLE_DIM);
	add_time(listing, record->time_ns);
	text_add(out, "  -- no trigger kept the next ");
	text_add_duration(out, elapsed_ns(record->time_ns, record->loss.end_ns));
	output_style(&listing->output, STYLE_PLAIN);
}

static void print_json(struct text *out, const struct record *record)
{
	bool any = false;

	text_add(out, "{\"time_ns\":");
	text_add_signed(out, record->time_ns);
	text_add(out, ",\"event\":");
	text_add_escaped(out, record->type ? record->type->name : LOSS_NAME, ESCAPE_JSON);
	text_add(out, ",");
	render_json_payload(out, record);
	text_add(out, ",\"context\":{");
	if (record->type)
		any = render_json_members(out, record->context);
	if (record->cpu != ID_UNKNOWN &&
	    (!any || shape_member(record->context.shape, "cpu_id") < 0)) {
		text_add(out, any ? ",\"cpu_id\":" : "\"cpu_id\":");
		text_add_signed(out, record->cpu);
	}
	text_add(out, "}");
	if (record->type)
		process_add_json_place(out, record->thread->process);
	text_add(out, "}");
}

/* A loss has only its name, since its size and its times differ from run to run. */
static void print_bare_json(struct text *out, const struct record *record)
{
	text_add(out, "{\"event\":");
	text_add_escaped(out, record->type ? record->type->name : LOSS_NAME, ESCAPE_JSON);
	if (record->type) {
		text_add(out, ",");
		render_json_payload(out, record);
	}
	text_add(out, "}");
}

bool listing_init(struct listing *listing, const struct query *options, const struct reader *reader)
{
	static const struct span_handlers handlers = {.met = on_met, .closed = on_closed};

	*listing = (struct listing){.options = options, .base_ns = reader_origin_ns(reader)};
	return query_start_pairing(options, &listing->pairing, &handlers, reader_catalog(reader));
}

static void take(struct listing *listing, const struct record *record)
{
	const struct query *options = listing->options;

	listing->begins = false;
	listing->duration_ns = -1;
	if (!options->as_json)
		pairing_feed(&listing->pairing, record, false);
	if (!selection_accepts(&options->selection, record))
		return;
	if (options->as_json)
		(options->is_bare ? print_bare_json : print_json)(&listing->output.text, record);
	else if (record->type)
		print_event(listing, record);
	else if (options->is_bare)
		text_add(&listing->output.text, record->loss.is_chosen ? "-- not kept" : "!! lost");
	else if (record->loss.is_chosen)
		print_omission(listing, record);
	else
		print_loss(listing, record);
	text_add(&listing->output.text, "\n");
}

void listing_print(struct listing *listing, struct reader *reader)
{
	const struct record *record;

	for (enum source_step step; (step = reader_step(reader, &record)) != SOURCE_END;) {
		if (step == SOURCE_RECORD) {
			if (record->time_ns > listing->options->selection.to_ns)
				return;
			take(listing, record);
		}
		if (!(step == SOURCE_AGAIN ? output_rest(&listing->output, READER_WAIT_MS)
					   : output_pass(&listing->output)))
			return;
	}
}

void listing_fini(struct listing *listing)
{
	pairing_fini(&listing->pairing);
	for (size_t i = 0; i < ARRAY_SIZE(listing->threads); i++)
		text_fini(&listing->threads[i].text);
	while (listing->name_count)
		text_fini(&listing->names[--listing->name_count]);
	free(listing->names);
}
