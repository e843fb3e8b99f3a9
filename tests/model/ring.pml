/*
 * The ring of common/ring/: two writers, and a daemon that flushes, reads and reclaims.
 *
 * Each access to shared memory is one step, but for the commit with no bus lock: that is a load,
 * and a store that waits in its CPU's store buffer. A packet holds two or three events. The clock
 * returns any of its values at any time, so it also runs backwards, and a short header holds one
 * bit of it.
 *
 * A writer that is not scheduled again is dead or stopped: at any moment the daemon may halt both
 * for good, then play a surviving writer, whose event must arrive.
 *
 * The settings come from the environment, so that one verifier serves every run.
 */

/* The guard to leave out. */
#define CLOSE_RECHECK 1
#define OPEN_RECHECK 2
#define FLOOR 3
#define ONLY_RISE 4
#define TWO_NOTES 5
#define SEPARATE_LANES 6
#define SPARE_LANES 7
#define PIN_RECHECK 8
#define ATOMIC_COMMIT 9
#define RESTART 10
#define COPY_RECHECK 11
#define CLOSE_ON_PIN 12
#define ROOM 13
#define DOUBLE_DESCRIPTORS 14
#define IDLE_FLUSH 15
#define FENCE 16
#define OWN_FENCE 17
#define SEAL_RECHECK 18
#define FREEZE_TAIL 19
#define COMPARE_TAIL 20
#define ON_CPU 21
#define LOCAL_RESET 22
#define HEAD_CHECK 23
#define CLAIM 24
#define CLAIM_RECHECK 25
#define CLAIM_STIRS_HEAD 26
#define has(guard) (without != guard)

byte without, overwrite, slots, latest, daemon_turns, capacity, reclaims;
byte uses_rseq[2], event_count[2], keeps_lock[2];

#define CAPACITY 3
#define unlocked_channel (!keeps_lock[0] || !keeps_lock[1])
#define LANES 4
/* Writers that keep interrupting each other can close empty packets for ever. */
#define MOST_PACKETS (slots + 2)

/* The head and the tail. An event adds 1, so the fill's low bit serves as the parity. */
#define LENT 256
#define FROZEN 512
#define CLOSED 1024
#define fill(h) ((h) & 3)
#define lane(h) ((h) >> 2 & 3)
#define seq(h) ((h) >> 4 & 15)
#define area(h) (lane(h) * 2 + seq(h) % slots)
#define bytes(h) ((has(SEPARATE_LANES) || lane(h) > 1 -> area(h) : seq(h) % slots) * CAPACITY)
#define note(h) ((lane(h) -> area(h) : 0) * 2 + (has(TWO_NOTES) -> (h) & 1 : 0))
#define descriptor(s) (((s) + 4) % (has(DOUBLE_DESCRIPTORS) -> 2 * slots : slots))
#define max(a, b) ((a) > (b) -> (a) : (b))
#define raise(word, value) word = (has(ONLY_RISE) -> max(word, (value)) : (value))

/* An event's bytes: its author, its time, and whether the header is short. */
#define encode(time, last) ((_pid << 3) + ((time) << 1) + ((time) - (last) == 0 || (time) - (last) == 1))
#define time_of(event) ((event) >> 1 & 3)

short head = CLOSED, tail;
byte floor_time, consumed;
byte begin_time[4], end_time[4], end_head[4], end_total[4];
byte note_time[LANES * 4], note_total[LANES * 4];
bit pin[LANES * 2];
byte data[LANES * 2 * CAPACITY];

/* The restartable sequence that is running on the ring's CPU. Starting one preempts the last. */
byte on_cpu;
#define running (on_cpu == _pid || !has(RESTART))

/* That CPU's store buffer: a tail that only it sees so far, or 0. */
short buffered;
#define own_tail (buffered -> buffered : tail)

inline empty_store_buffer() {
	tail = own_tail; buffered = 0
}

proctype memory() {
	do
	:: d_step { buffered -> empty_store_buffer() }
	od
}

/* What really happened. No step of the protocol reads these. */
byte truth[16 * CAPACITY], committed;
bool halted;

#define LOCALS short h, seen; byte t, last, total, new_lane; bool ok, done

inline read_clock() {
	if
	:: t = 0
	:: latest > 0 && !halted -> t = 1
	:: latest > 1 && !halted -> t = 2
	fi
}

inline forget() {
	h = 0; seen = 0; t = 0; last = 0; total = 0; new_lane = 0; ok = false
}

inline stamp() {
	atomic { read_clock(); t = max(t, max(last, floor_time)); last = 0 };
	floor_time = (has(FLOOR) -> max(floor_time, t) : 0)
}

inline read_last_note() {
	last = (fill(h) -> note_time[note(h)] : begin_time[descriptor(seq(h))]);
	total = (fill(h) -> note_total[note(h)] : end_total[descriptor(seq(h) - 1)])
}

inline prepare_open() {
	stamp();
	if
	:: d_step { head == h || !has(OPEN_RECHECK) -> ok = true };
	   d_step { raise(begin_time[descriptor(seq(h))], t); t = 0 }
	:: else -> ok = false
	fi
}

#define has_room(s) (overwrite || (s) - consumed < slots || !has(ROOM))

/* Sets `done` if there is no room. */
inline open_packet(flags) {
	if
	:: has_room(seq(h)) ->
	   prepare_open();
	   d_step {
		tail = (ok && head == h && !has(LOCAL_RESET) -> LENT | seq(h) << 4 | 1 : tail);
		head = (ok && head == h -> flags | seq(h) << 4 | new_lane << 2 : head);
		forget()
	   }
	:: else -> d_step { done = head == h; forget() }
	fi
}

inline close_sealed() {
	read_last_note();
	stamp();
	if
	:: head == h || !has(CLOSE_RECHECK) ->
	   d_step { raise(end_time[descriptor(seq(h))], t); t = 0 };
	   raise(end_head[descriptor(seq(h))], h & 255);
	   d_step { raise(end_total[descriptor(seq(h))], total); total = 0 };
	   d_step { head = (head == h -> CLOSED | (seq(h) + 1) << 4 : head); forget() }
	:: else -> d_step { forget() }
	fi
}

/* Being on the ring's CPU ends the sequence that ran there. A fence does not. */
inline be_on_cpu() {
	on_cpu = 0; empty_store_buffer(); ok = true
}

/* Sets `ok` if no commit that missed the tail's frozen bit is still on its way. */
inline outwait_commits(may_fence) {
	if
	:: d_step { !unlocked_channel || (!has(OWN_FENCE) && total) -> ok = true }
	:: d_step { unlocked_channel -> be_on_cpu() }
	:: d_step { unlocked_channel && !may_fence && !has(ON_CPU) -> ok = true }
	:: d_step { unlocked_channel && may_fence && has(FENCE) -> empty_store_buffer(); ok = true }
	:: d_step { unlocked_channel && may_fence && !has(FENCE) -> ok = true }
	:: unlocked_channel && !may_fence && !halted /* the writer goes to its own CPU's ring */
	fi
}

/* ring_seal() */
inline seal(may_fence) {
	seen = tail;
	d_step {
		/* So what the code does about a tail of another packet is only for damage. */
		assert(seq(seen) == seq(h) || head != h);
		total = (!has(OWN_FENCE) && seen & FROZEN -> 1 : 0);
		new_lane = seq(seen) == seq(h) && tail == seen;
		seen = (has(FREEZE_TAIL) -> seen | FROZEN : seen);
		tail = (new_lane -> seen : tail)
	};
	if
	:: new_lane ->
	   outwait_commits(may_fence);
	   ok = ok && (tail == seen || !has(SEAL_RECHECK))
	:: else -> ok = false
	fi;
	d_step { head = (ok && head == h -> FROZEN | seen & 255 : head); forget() }
}

inline close_packet(may_fence) {
	if
	:: d_step {
		(h & (LENT | FROZEN)) == LENT -> head = (head == h -> h | FROZEN : head); forget()
	   }
	:: (h & (LENT | FROZEN)) == (LENT | FROZEN) -> seal(may_fence)
	:: else -> close_sealed()
	fi
}

inline plan() {
	read_last_note();
	atomic { read_clock(); t = max(t, max(last, (fill(h) -> 0 : floor_time))) }
}

/* The pin's holder is never restarted. */
#define may_go_on (lane(h) || running)

inline note_commit() {
	truth[seq(h) * CAPACITY + fill(h)] = encode(t, last);
	committed++;
	done = true
}

/* The unlocked cmpxchg. When it fails, it writes back what it read. */
inline swap_tail_unlocked() {
	seen = own_tail;
	empty_store_buffer();
	if
	:: seen == h || !has(COMPARE_TAIL) -> buffered = h + 1; note_commit()
	:: else -> buffered = seen
	fi
}

inline swap_tail() {
	empty_store_buffer();
	if
	:: tail == h -> tail = h + 1; note_commit()
	:: else
	fi
}

/* A fast packet's first event also lends the packet to the tail. */
inline swap_head() {
	if
	:: !lane(h) -> empty_store_buffer(); tail = (has(LOCAL_RESET) -> h + 1 | LENT : tail)
	:: else
	fi;
	if
	:: head == h || !has(ATOMIC_COMMIT) -> head = h + 1 | (lane(h) -> 0 : LENT); note_commit()
	:: else
	fi
}

inline copy_and_commit(unlocked) {
	d_step {
		ok = may_go_on;
		note_time[note(h + 1)] = (ok -> t : note_time[note(h + 1)]);
		note_total[note(h + 1)] = (ok -> total + 1 : note_total[note(h + 1)]);
		total = 0
	};
	d_step {
		ok = ok && may_go_on;
		data[bytes(h) + fill(h)] = (ok -> encode(t, last) : data[bytes(h) + fill(h)])
	};
	d_step {
		if
		:: ok && may_go_on && h & LENT && unlocked -> swap_tail_unlocked()
		:: ok && may_go_on && h & LENT && !unlocked -> swap_tail()
		:: ok && may_go_on && !(h & LENT) -> swap_head()
		:: else
		fi;
		on_cpu = (on_cpu == _pid -> 0 : on_cpu);
		seen = 0; t = 0; last = 0; ok = false
	}
}

/* ring_try_write() */
inline try_inline() {
	atomic { read_clock(); on_cpu = _pid; h = own_tail };
	if
	:: d_step {
		(h & (LENT | FROZEN)) == LENT && fill(h) < capacity &&
		((head & ~3) == (h & ~3) || !has(HEAD_CHECK)) &&
		(t == note_time[note(h)] || t == note_time[note(h)] + 1) ->
		last = note_time[note(h)];
		total = note_total[note(h)]
	   };
	   copy_and_commit(!keeps_lock[idx])
	:: else
	fi;
	d_step { on_cpu = (on_cpu == _pid -> 0 : on_cpu); forget() }
}

inline append_fast() {
	plan();
	if
	:: d_step { (h & LENT -> own_tail : head) == h -> on_cpu = _pid }; copy_and_commit(false)
	:: else
	fi
}

inline append_pinned() {
	if
	:: head == h || !has(PIN_RECHECK) -> plan(); copy_and_commit(false)
	:: else
	fi;
	d_step { pin[area(h)] = 0; forget() }
}

inline find_lane() {
	new_lane = 1;
	do
	:: d_step { has(SPARE_LANES) && pin[new_lane * 2 + seq(h) % slots] -> new_lane++ }
	:: else -> break
	od
}

inline leave_full_packet() {
	if
	:: slots > 1 && !has_room(seq(h) + 1) -> d_step { done = head == h; forget() }
	:: else -> close_packet(false)
	fi
}

/*
 * ring_write(). Sets `done` once the event is committed or dropped. An aborted sequence may be
 * tried for ever, so rseq writers also stand for those that migrate.
 */
inline take_step(rseq) {
	h = head;
	if
	:: h & CLOSED ->
	   if
	   :: rseq && (!pin[seq(h) % slots] || !has(CLAIM))
	   :: !rseq || !uses_rseq[0] || !uses_rseq[1] || pin[seq(h) % slots] -> find_lane()
	   fi;
	   open_packet(0)
	:: (h & (CLOSED | FROZEN)) == FROZEN -> close_packet(false)
	:: !(h & (CLOSED | FROZEN)) && !lane(h) && !rseq ->
	   d_step { head = (head == h -> h | FROZEN : head); forget() }
	:: else ->
	   seen = (h & LENT -> tail : h);
	   if
	   :: d_step { seq(seen) != seq(h) || seen & FROZEN -> forget() }
	   :: else ->
	      if
	      :: fill(seen) == capacity -> seen = 0; leave_full_packet()
	      :: d_step { fill(seen) < capacity && !lane(h) -> h = seen; seen = 0 };
		 append_fast(); d_step { forget() }
	      :: d_step { fill(h) < capacity && lane(h) && !pin[area(h)] -> pin[area(h)] = 1; seen = 0 };
		 append_pinned()
	      :: fill(h) < capacity && lane(h) && pin[area(h)] && has(CLOSE_ON_PIN) ->
		 seen = 0; close_sealed()
	      :: else -> d_step { forget() }
	      fi
	   fi
	fi
}

proctype writer(byte idx) provided (!halted) {
	LOCALS;
	byte left = event_count[idx];

	do
	:: left > 0 ->
	   if
	   :: uses_rseq[idx] && (own_tail & LENT) -> try_inline()
	   :: else
	   fi;
	   do
	   :: d_step { done -> done = false; left-- }; break
	   :: !done && seq(head) < MOST_PACKETS -> take_step(uses_rseq[idx])
	   od
	:: else -> break
	od
}

/* The daemon's own state. */
byte stream_time, promised_time, promised_seq, read_total, newest_event;

#define opened (seq(head) + !(head & CLOSED))

/* ring_reader_flush(). An idle one is followed by a live beacon. */
inline flush(final) {
	atomic { read_clock(); beacon = t; floor_time = max(floor_time, t); t = 0 };
	d_step { h = head; target = seq(h) };
	if
	:: h & CLOSED && !final && has(IDLE_FLUSH) -> prepare_open(); done = ok
	:: h & CLOSED && !final && !has(IDLE_FLUSH) -> done = true
	:: else
	fi;
	d_step {
		if
		:: done -> promised_time = beacon; promised_seq = target
		:: else
		fi;
		beacon = 0;
		forget()
	};
	do
	:: d_step { !done && seq(head) <= target -> h = head };
	   if
	   :: h & CLOSED -> open_packet(FROZEN)
	   :: !(h & CLOSED) && h & FROZEN -> close_packet(true)
	   :: else -> d_step { head = head | FROZEN; forget() }
	   fi
	:: else -> break
	od;
	atomic { done = false; target = 0 }
}

inline check_event(idx) {
	if
	:: idx < fill(h) ->
	   /* Promise 1: whole or absent. */
	   assert(copy[idx] == truth[consumed * CAPACITY + idx]);
	   /* Promise 3: time never goes back, and a short header reads rightly. */
	   assert(time_of(copy[idx]) >= stream_time);
	   assert(!(copy[idx] & 1) || time_of(copy[idx]) - stream_time <= 1);
	   stream_time = time_of(copy[idx]);
	   newest_event = copy[idx];
	   read_total++
	:: else -> assert(!truth[consumed * CAPACITY + idx])
	fi;
	truth[consumed * CAPACITY + idx] = 0
}

inline check_packet() {
	assert(seq(h) == consumed);
	/* Promise 2: the count that the packet states is the count that it holds. */
	assert(total == fill(h));
	assert(last >= stream_time);
	assert(consumed < promised_seq || last >= promised_time);
	stream_time = last;
	check_event(0);
	check_event(1);
	check_event(2);
	assert(t >= stream_time);
	stream_time = t;
	consumed++
}

/* ring_reader_get_next() and ring_reader_consume(). */
inline read_packet() {
	consumed = (overwrite && opened > consumed + slots -> opened - slots : consumed);
	d_step {
		h = end_head[descriptor(consumed)];
		last = begin_time[descriptor(consumed)];
		t = end_time[descriptor(consumed)];
		total = end_total[descriptor(consumed)] - end_total[descriptor(consumed - 1)]
	};
	d_step { copy[0] = data[bytes(h)]; copy[1] = data[bytes(h) + 1]; copy[2] = data[bytes(h) + 2] };
	d_step {
		if
		:: overwrite && opened > consumed + slots && has(COPY_RECHECK)
		:: else -> check_packet()
		fi;
		copy[0] = 0; copy[1] = 0; copy[2] = 0;
		forget()
	}
}

/* ring_reader_reclaim(), for one area of the packet that was read last. A hole reads as zeros. */
inline reclaim_area(of_lane) {
	d_step { target = consumed - 1; seen = target << 4 | of_lane << 2 };
	if
	:: d_step { !pin[area(seen)] -> pin[area(seen)] = 1 };
	   h = head;
	   d_step {
		ok = seq(h) < target + slots || !has(CLAIM_RECHECK);
		if
		:: seq(h) == target + slots && h & CLOSED && head == h ->
		   head = (has(CLAIM_STIRS_HEAD) -> h + 1 : h); ok = true
		:: else
		fi
	   };
	   d_step {
		if
		:: ok -> data[bytes(seen)] = 0; data[bytes(seen) + 1] = 0; data[bytes(seen) + 2] = 0
		:: else
		fi
	   };
	   pin[area(seen)] = 0
	:: else
	fi;
	d_step { target = 0; forget() }
}

inline drain() {
	do
	:: consumed < seq(head) -> read_packet()
	:: else -> break
	od
}

inline survive() {
	drain();
	if
	:: rseq = true
	:: rseq = false
	fi;
	turns = 0;
	do
	:: done -> done = false; break
	:: else ->
	   /* Promise 1: no one waits for a dead writer. */
	   assert(turns < 10);
	   turns++;
	   take_step(rseq);
	   drain()
	od;
	flush(false);
	drain();
	assert(newest_event >> 3 == _pid);
	/* Promise 2: every committed event is read. */
	assert(overwrite || read_total == committed)
}

proctype daemon() {
	LOCALS;
	byte turns, beacon, target, copy[CAPACITY];
	bool rseq;

	do
	:: d_step { turns < daemon_turns -> turns++ }; flush(false)
	:: d_step { turns < daemon_turns -> turns++ }; flush(true)
	:: consumed < seq(head) -> read_packet()
	:: d_step { reclaims && consumed -> reclaims-- }; reclaim_area(0)
	:: d_step { reclaims && consumed -> reclaims-- }; reclaim_area(1)
	:: atomic { halted = true; empty_store_buffer(); survive(); break }
	od
}

init {
	atomic {
		c_code {
			now.without = atoi(getenv("WITHOUT"));
			now.overwrite = atoi(getenv("OVERWRITE"));
			now.slots = atoi(getenv("SLOTS"));
			now.latest = atoi(getenv("LATEST"));
			now.daemon_turns = atoi(getenv("FLUSHES"));
			now.capacity = atoi(getenv("CAPACITY"));
			now.reclaims = atoi(getenv("RECLAIMS"));
			for (int i = 0; i < 2; i++) {
				now.uses_rseq[i] = getenv("WRITERS")[2 * i] != 'p';
				now.keeps_lock[i] = getenv("WRITERS")[2 * i] != 'r';
				now.event_count[i] = getenv("WRITERS")[2 * i + 1] - '0';
			}
		};
		run writer(0);
		run writer(1);
		run daemon();
		run memory()
	}
}
