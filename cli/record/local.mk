libcli_a_SOURCES += \
	cli/record/advice.c \
	cli/record/buffers.c \
	cli/record/client.c \
	cli/record/clock.c \
	cli/record/contexts.c \
	cli/record/counters.c \
	cli/record/indexer.c \
	cli/record/inventory.c \
	cli/record/launch.c \
	cli/record/lineage.c \
	cli/record/options.c \
	cli/record/packet.c \
	cli/record/probes.c \
	cli/record/problems.c \
	cli/record/refusal.c \
	cli/record/relay.c \
	cli/record/replace.c \
	cli/record/rules.c \
	cli/record/server.c \
	cli/record/session.c \
	cli/record/sign.c \
	cli/record/status.c \
	cli/record/stream.c \
	cli/record/summary.c \
	cli/record/ticks.c \
	cli/record/trace.c \
	cli/record/witness.c
