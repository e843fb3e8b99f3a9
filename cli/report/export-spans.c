/* CSV: a row for each span, with the fields of its begin and of its end. */
#include "cli/base/message.h"
#include "cli/base/status.h"
#include "cli/report/doubts.h"
#include "cli/report/export.h"
#include "cli/report/sheet.h"

struct csv {
	struct pairing pairing;
	struct sheet sheets[2]; /* for begins and for ends */
	struct text scratch;
	struct output *output;
	int64_t origin_ns;
	bool has_hosts;
};

static void write_headings(struct csv *csv)
{
	static const char *const own[] = {"name",    "time_ns", "seconds", "duration_ns", "self_ns",
					  "process", "vpid",    "vtid",    "end_vtid",    "host"};
	const struct span_kinds *kinds = &csv->pairing.kinds;
	struct text *out = &csv->output->text;
	struct map taken = {0};

	for (size_t i = 0; i < kinds->count; i++) {
		for (size_t j = 0; j < kinds->items[i]->role_count; j++) {
			const struct role *role = kinds->items[i]->roles[j];

			sheet_add_columns(&csv->sheets[role->ends], &role->type->payload);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(own) - !csv->has_hosts; i++) {
		text_add(out, i ? "," : "");
		sheet_add_heading(out, &taken, "", own[i]);
	}
	sheet_add_headings(&csv->sheets[0], out, &taken, "begin.");
	sheet_add_headings(&csv->sheets[1], out, &taken, "end.");
	text_add(out, "\r\n");
	map_fini(&taken);
}

static void on_met(struct pairing *pairing, struct span *span, const struct record *record,
		   bool is_end)
{
	struct csv *csv = CONTAINER_OF(pairing, struct csv, pairing);

	csv->scratch.length = 0;
	sheet_add_cells(&csv->sheets[is_end], record->payload, &csv->scratch);
	*(is_end ? &span->end_note : &span->note) = must(strdup(text_string(&csv->scratch)));
}

static void add_id(struct text *out, int64_t id)
{
	text_add(out, ",");
	if (id != ID_UNKNOWN)
		text_add_signed(out, id);
}

static void on_closed(struct pairing *pairing, struct span *span)
{
	struct csv *csv = CONTAINER_OF(pairing, struct csv, pairing);
	const struct process *process = span->thread->process;
	struct text *out = &csv->output->text;

	if (span->fate != SPAN_PAIRED || !span->is_selected)
		return;
	text_add_escaped(out, span->kind->name, ESCAPE_CSV);
	text_add(out, ",");
	text_add_signed(out, span->begin_ns);
	text_add(out, ",");
	text_add_fixed(out, elapsed_ns(csv->origin_ns, span->begin_ns), 9);
	text_add(out, ",");
	text_add_signed(out, span->duration_ns);
	text_add(out, ",");
	text_add_signed(out, span->self_ns);
	text_add(out, ",");
	text_add_escaped(out, process->name, ESCAPE_CSV);
	add_id(out, process->pid);
	add_id(out, span->thread->tid);
	add_id(out, span->end_thread->tid);
	if (csv->has_hosts) {
		text_add(out, ",");
		text_add_escaped(out, process->host ?: "", ESCAPE_CSV);
	}
	text_add(out, span->note);
	text_add(out, span->end_note);
	text_add(out, "\r\n");
}

int export_spans(const struct query *options, struct reader *reader, struct output *output)
{
	static const struct span_handlers handlers = {.met = on_met, .closed = on_closed};
	struct csv csv = {.output = output,
			  .origin_ns = reader_origin_ns(reader),
			  .has_hosts = reader_catalog(reader)->has_several_hosts};
	const bool valid =
		query_start_pairing(options, &csv.pairing, &handlers, reader_catalog(reader));

	if (valid) {
		write_headings(&csv);
		for (const struct record *record;
		     output_pass(output) && (record = reader_next(reader));)
			pairing_feed(&csv.pairing, record,
				     selection_accepts(&options->selection, record));
		pairing_finish(&csv.pairing);
		reader_hide_progress(reader);
		doubts_warn(&csv.pairing, NULL);
		if (!csv.pairing.fates[SPAN_PAIRED])
			cli_message("no span was selected, so the table has no rows");
	}
	pairing_fini(&csv.pairing);
	sheet_fini(&csv.sheets[0]);
	sheet_fini(&csv.sheets[1]);
	text_fini(&csv.scratch);
	return valid ? CLI_OK : CLI_USAGE;
}
