#include "cli/analysis/durations.h"

#include <stdlib.h>
#include <string.h>

#include "cli/base/allocate.h"

#define MAX_SAMPLES 1024
#define SLOT_BITS 7
#define SLOT_COUNT (1 << SLOT_BITS)

static unsigned int octave_of(int64_t duration_ns)
{
	return 63 - __builtin_clzll((uint64_t)duration_ns | 1);
}

/* The low bits that an octave's slots do not tell apart. */
static unsigned int blur_of(unsigned int octave)
{
	return octave > SLOT_BITS ? octave - SLOT_BITS : 0;
}

static inline void add_to_slot(struct durations *durations, int64_t duration_ns)
{
	unsigned int octave = octave_of(duration_ns);

	if (!durations->octaves[octave])
		durations->octaves[octave] = must(calloc(SLOT_COUNT, sizeof(uint64_t)));
	durations->octaves[octave][duration_ns >> blur_of(octave) & (SLOT_COUNT - 1)]++;
}

static int64_t middle_of_slot(unsigned int octave, int64_t slot)
{
	unsigned int blur = blur_of(octave);

	if (octave < SLOT_BITS)
		return slot;
	return ((SLOT_COUNT + slot) << blur) + ((INT64_C(1) << blur) >> 1);
}

static NOINLINE void add_early(struct durations *durations, uint64_t idx, int64_t duration_ns)
{
	durations->is_sorted = false;
	if (idx < MAX_SAMPLES) {
		if (!(idx & (idx - 1)))
			durations->samples =
				must(reallocarray(durations->samples, idx ? 2 * idx : 1,
						  sizeof(*durations->samples)));
		durations->samples[idx] = duration_ns;
		return;
	}
	durations->octaves = must(calloc(DURATION_OCTAVES, sizeof(*durations->octaves)));
	for (size_t i = 0; i < MAX_SAMPLES; i++)
		add_to_slot(durations, durations->samples[i]);
	free(durations->samples);
	durations->samples = NULL;
	add_to_slot(durations, duration_ns);
}

void durations_add(struct durations *durations, int64_t duration_ns)
{
	const uint64_t idx = durations->count++;

	if (!idx || duration_ns < durations->min_ns)
		durations->min_ns = duration_ns;
	if (duration_ns > durations->max_ns)
		durations->max_ns = duration_ns;
	if (likely(idx > MAX_SAMPLES))
		add_to_slot(durations, duration_ns);
	else
		add_early(durations, idx, duration_ns);
}

static int compare_samples(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

static int64_t estimate_ns(const struct durations *durations, uint64_t rank)
{
	for (unsigned int octave = 0; octave < DURATION_OCTAVES; octave++) {
		const uint64_t *slots = durations->octaves[octave];

		for (int slot = 0; slots && slot < SLOT_COUNT; slot++) {
			if (rank <= slots[slot])
				return middle_of_slot(octave, slot);
			rank -= slots[slot];
		}
	}
	return durations->max_ns;
}

int64_t durations_percentile_ns(struct durations *durations, unsigned int thousandths)
{
	uint64_t rank = (durations->count * thousandths + 999) / 1000;
	int64_t found_ns;

	if (!rank)
		return durations->min_ns;
	if (durations->samples) {
		if (!durations->is_sorted)
			qsort(durations->samples, durations->count, sizeof(int64_t),
			      compare_samples);
		durations->is_sorted = true;
		return durations->samples[rank - 1];
	}
	found_ns = estimate_ns(durations, rank);
	if (found_ns < durations->min_ns)
		return durations->min_ns;
	return found_ns > durations->max_ns ? durations->max_ns : found_ns;
}

struct histogram durations_histogram(const struct durations *durations)
{
	struct histogram histogram = {0};
	uint64_t *counts = histogram.counts;

	for (uint64_t i = 0; durations->samples && i < durations->count; i++)
		counts[octave_of(durations->samples[i])]++;
	for (int octave = 0; durations->octaves && octave < DURATION_OCTAVES; octave++) {
		for (int slot = 0; durations->octaves[octave] && slot < SLOT_COUNT; slot++)
			counts[octave] += durations->octaves[octave][slot];
	}
	for (int octave = 0; octave < DURATION_OCTAVES; octave++) {
		if (!counts[octave])
			continue;
		histogram.first = histogram.end ? histogram.first : octave;
		histogram.end = octave + 1;
		if (counts[octave] > histogram.most)
			histogram.most = counts[octave];
	}
	return histogram;
}

void durations_fini(struct durations *durations)
{
	for (int octave = 0; durations->octaves && octave < DURATION_OCTAVES; octave++)
		free(durations->octaves[octave]);
	free(durations->octaves);
	free(durations->samples);
}
