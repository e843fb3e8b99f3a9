/* A processor with no restartable sequences: every event takes the portable path. */
#ifndef COMMON_PROCESSOR_OTHER_SEQUENCES_H
#define COMMON_PROCESSOR_OTHER_SEQUENCES_H

#define RING_RSEQ_SIGNATURE 0

/* Uses the arguments, as far as compilers are concerned. It is never called. */
bool ring_no_sequence(int unused, ...);

#define ring_sequence_bytes(...) (false && ring_no_sequence(0, __VA_ARGS__))
#define ring_sequence_word(...) (false && ring_no_sequence(0, __VA_ARGS__))
#define ring_sequence_pair(...) (false && ring_no_sequence(0, __VA_ARGS__))
#define ring_sequence_planned(...) RING_STEP_ABORTED

#endif
