/* A simulated host: its clocks, threads and randomness. */
#ifndef SLEET_SIM_MACHINE_H
#define SLEET_SIM_MACHINE_H

#include "os/host.h"
#include "sim/scheduler.h"

/* A monotonic clock that runs fast or slow, and a real one at an offset from it. */
struct clock {
    int64_t since_ns; /* the virtual time at which it read `mono_ns` */
    int64_t mono_ns;
    int64_t drift_per_mille;
    int64_t offset_ns;
    unsigned steps;
};

int64_t clock_mono_ns(const struct clock *clock);
int64_t clock_real_ns(const struct clock *clock);
void clock_step(struct clock *clock, int64_t by_ns);
void clock_set_drift(struct clock *clock, int64_t per_mille);

struct machine {
    struct host host;
    int number;
    struct clock clock;
    struct crew crew;
    int64_t suspended_ns; /* all the time for which its clocks stood still */
};

void machine_init(struct machine *machine, int number, int64_t real_ns);

#endif
