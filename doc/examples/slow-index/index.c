/* Indexes some documents. It knows nothing of the tracer, and one document takes most of its time.
 */
#include <stdio.h>
#include <stdlib.h>

struct document {
	const char *title;
	int word_count;
	int vocabulary; /* how many of its words differ */
};

static void read_words(const struct document *document, int *words)
{
	for (int i = 0; i < document->word_count; i++)
		words[i] = i % document->vocabulary;
}

/* Each word is compared with all that were kept before it. */
static int drop_repeats(int *words, int count)
{
	int kept = 0;

	for (int i = 0; i < count; i++) {
		int j = 0;

		while (j < kept && words[j] != words[i])
			j++;
		if (j == kept)
			words[kept++] = words[i];
	}
	return kept;
}

static int add_document(const char *title, const struct document *document)
{
	int *words = calloc(document->word_count, sizeof(*words));
	int count;

	if (!words) {
		perror(title);
		exit(EXIT_FAILURE);
	}
	read_words(document, words);
	count = drop_repeats(words, document->word_count);
	free(words);
	return count;
}

int main(void)
{
	static const struct document documents[] = {
		{"letter", 900, 200}, {"novel", 20000, 90}, {"manual", 6000, 150}};
	static const struct document rare = {"phone book", 15000, 15000};
	int total = 0;

	for (int i = 0; i < 30; i++) {
		const struct document *document = i == 17 ? &rare : &documents[i % 3];

		total += add_document(document->title, document);
	}
	printf("%d entries\n", total);
	return 0;
}
