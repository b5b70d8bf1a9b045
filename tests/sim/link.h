/* The store as one process sees it: through a network that loses, delays and repeats messages. */
#ifndef SLEET_SIM_LINK_H
#define SLEET_SIM_LINK_H

#include "store/store.h"

struct process;

enum cut {
    CUT_REFUSES, /* each call fails at once */
    CUT_DROPS,   /* requests vanish */
    CUT_DROPS_REPLIES,
    CUT_HOLDS, /* requests arrive when the cut ends */
    CUT_COUNT,
};

struct link {
    struct store store;
    struct process *process;
    bool dead; /* the process was killed: nothing more leaves it */
    enum cut cut;
    int64_t cut_until_ns;
    int64_t echo_until_ns, echo_ns; /* till then, each request comes again so much later */
};

void link_init(struct link *link, struct process *process);

#endif
