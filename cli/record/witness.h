/*
 * A signal does not say whether it was sent to the recorder alone or to its whole job. The witness
 * is an idle child in the same process group: what reaches it has reached the command too.
 */
#ifndef CLI_RECORD_WITNESS_H
#define CLI_RECORD_WITNESS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Of one signal from one sender. */
struct sighting {
	unsigned int count;
	pid_t sender;
	int64_t heard_ms; /* of the last */
};

struct witness {
	pid_t pid; /* 0 if there is none */
	int sock;  /* readable when it has news, or -1 */
	struct sighting sightings[NSIG];
};

/* All signals must be blocked. Where no process can start, there is no witness. */
void witness_start(struct witness *witness, pid_t command);

/* Adds to `sightings` every signal that has been sent to it so far. */
void witness_hear(struct witness *witness);

/*
 * Until the next witness_hear(), it continues the recorder whenever the command is not stopped.
 * Whoever continues the command alone knows nothing of the recorder.
 */
void witness_stand_guard(const struct witness *witness);

/* Takes a status that waitpid() gave for it. */
void witness_note_status(struct witness *witness, int wait_status);

void witness_end(struct witness *witness);

#endif
