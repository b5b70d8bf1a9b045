#include "stop.h"

#include <signal.h>
#include <unistd.h>

#include "sleet.h"

#define GRACE_S 1 /* for writing the IDs in hand to a reader that has stalled */

static volatile sig_atomic_t caught;

static void on_alarm(int number)
{
    (void)number;
    alarm(GRACE_S);
}

/* The signal may come just before a write blocks; the alarm interrupts that one. */
static void on_stop(int number)
{
    caught = number;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    alarm(GRACE_S);
}

static int interrupted(void *context)
{
    (void)context;
    return caught;
}

void stop_catch(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    /* The handler stays for a second signal: timeout(1) sends two at once. */
    const struct sigaction action = {.sa_handler = on_stop};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        /* One that the caller ignores, as nohup does, stays ignored. */
        struct sigaction inherited;
        if (!sigaction(numbers[i], NULL, &inherited) && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    sleet_set_interrupt(interrupted, NULL);
}

bool stop_requested(void)
{
    return caught;
}

void stop_allow_waits(void)
{
    sleet_set_interrupt(NULL, NULL);
}

void stop_deliver(void)
{
    int number = caught;
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
