#include "cli/report/tree.h"

#include <inttypes.h>

#include "cli/base/figure.h"
#include "cli/report/split.h"

#define FIGURE_WIDTH 11
#define SHARE_WIDTH 7

static void add_duration(struct text *out, int64_t duration_ns)
{
	const size_t start_off = out->length;

	text_add_duration(out, duration_ns);
	text_align(out, start_off, FIGURE_WIDTH);
}

struct drawing {
	struct output *output;
	int64_t whole_ns;
	bool shows_split;
	struct text margin; /* the lines that pass on the way down from outer calls */
};

static void print_rows(struct drawing *drawing, const struct call *parent, size_t depth)
{
	struct text *out = &drawing->output->text, *margin = &drawing->margin;
	const size_t margin_length = margin->length;

	for (const struct call *call = parent->children; call && depth; call = call->next) {
		add_duration(out, call->total_ns);
		text_printf(out, "%*.1f%%", SHARE_WIDTH - 1,
			    drawing->whole_ns
				    ? 100.0 * (double)call->total_ns / (double)drawing->whole_ns
				    : 0);
		add_duration(out, call->self_ns);
		if (drawing->shows_split)
			split_add_cells(out, &call->split, FIGURE_WIDTH);
		text_printf(out, " %*s  ", FIGURE_WIDTH, grouped(call->count).text);
		output_style(drawing->output, STYLE_DIM);
		text_add_bytes(out, margin->bytes, margin_length);
		text_add(out, !parent->kind ? "" : call->next ? "|- " : "`- ");
		output_style(drawing->output, STYLE_PLAIN);
		output_style(drawing->output, STYLE_NAME);
		text_add_escaped(out, call->kind->name, ESCAPE_BARE);
		output_style(drawing->output, STYLE_PLAIN);
		text_add(out, "\n");
		if (!output_pass(drawing->output))
			return;
		text_add(margin, !parent->kind ? "" : call->next ? "|  " : "   ");
		print_rows(drawing, call, depth - 1);
		margin->length = margin_length;
	}
}

void tree_print_text(struct output *output, const struct call *root, size_t depth)
{
	static const char *const split_headings[] = {SPLIT_HEADINGS};
	struct drawing drawing = {.output = output,
				  .whole_ns = root->total_ns,
				  .shows_split = split_is_known(&root->split)};

	output_style(output, STYLE_HEADING);
	text_printf(&output->text, "%*s%*s%*s", FIGURE_WIDTH, "TOTAL", SHARE_WIDTH, "SHARE",
		    FIGURE_WIDTH, "SELF");
	for (int state = 0; drawing.shows_split && state < STATE_COUNT; state++)
		text_printf(&output->text, "%*s", FIGURE_WIDTH, split_headings[state]);
	text_printf(&output->text, " %*s  SPAN", FIGURE_WIDTH, "COUNT");
	output_style(output, STYLE_PLAIN);
	text_add(&output->text, "\n");
	print_rows(&drawing, root, depth);
	text_fini(&drawing.margin);
}

void tree_print_json(struct output *output, const struct call *root, size_t depth)
{
	struct text *out = &output->text;

	text_add(out, "\"children\":[");
	for (const struct call *call = root->children; call && depth; call = call->next) {
		text_add(out, "{\"name\":");
		text_add_escaped(out, call->kind->name, ESCAPE_JSON);
		text_printf(out,
			    ",\"count\":%" PRIu64 ",\"total_ns\":%" PRId64 ",\"self_ns\":%" PRId64,
			    call->count, call->total_ns, call->self_ns);
		split_add_json(out, &call->split);
		text_add(out, ",");
		tree_print_json(output, call, depth - 1);
		text_add(out, call->next ? "}," : "}");
		output_pass(output);
	}
	text_add(out, "]");
}

/* A semicolon in a name would split its frame. */
static void add_frame(struct text *stack, const char *name)
{
	text_add(stack, stack->length ? ";" : "");
	for (size_t length; *name; name += length + (name[length] == ';')) {
		length = strcspn(name, ";");
		text_add_escaped_bytes(stack, name, length, ESCAPE_BARE);
		text_add(stack, name[length] ? "\\x3b" : "");
	}
}

static void print_stacks(struct output *output, const struct call *parent, struct text *stack)
{
	const size_t length = stack->length;

	for (const struct call *call = parent->children; call && output_pass(output);
	     call = call->next) {
		add_frame(stack, call->kind->name);
		if (call->self_ns) {
			text_add_bytes(&output->text, stack->bytes, stack->length);
			text_printf(&output->text, " %" PRId64 "\n", call->self_ns);
		}
		print_stacks(output, call, stack);
		stack->length = length;
	}
}

void tree_print_folded(struct output *output, const struct call *root)
{
	struct text stack = {0};

	print_stacks(output, root, &stack);
	text_fini(&stack);
}
