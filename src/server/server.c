#include "server.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "http/http.h"
#include "issue/readiness.h"
#include "issue/registry.h"
#include "loop.h"
#include "net/listener.h"
#include "resp/resp.h"
#include "usage/program.h"

/* A request in flight ends within `timeout`. Its reply then has this long to leave. */
#define FAREWELL_MS 1000

static const struct service *const services[PROTOCOL_COUNT] = {&http_service, &resp_service};
static struct listener *listeners[PROTOCOL_COUNT];
static bool stopping, hurrying;

static void on_signal(int fd, short what, void *context)
{
    (void)what, (void)context;
    struct signalfd_siginfo info;
    if (read(fd, &info, sizeof info) != sizeof info)
        return;
    complain("%s on %s", stopping ? "stopping at once" : "stopping",
             info.ssi_signo == SIGINT ? "SIGINT" : "SIGTERM");
    hurrying = stopping;
    stopping = true;
}

/* Call it before there are threads, so that all of them block these signals. */
static struct event *watch_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return loop_watch(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), on_signal);
}

static int open_ports(const struct config *config, sleet_error *err)
{
    for (int i = 0; i < PROTOCOL_COUNT; i++) {
        if (!config->ports[i].address.size)
            continue;
        if (services[i]->start && services[i]->start(err))
            return err->code;
        listeners[i] = listener_open(services[i], config->ports[i].address, err);
        if (!listeners[i]) {
            services[i]->stop();
            return err->code;
        }
    }
    return 0;
}

static void on_deadline(int fd, short what, void *context)
{
    (void)fd, (void)what, (void)context;
    hurrying = true;
}

static void drain(int64_t limit_ms)
{
    struct event *deadline = loop_timer(on_deadline);
    loop_schedule(deadline, limit_ms);
    clients_drain();
    while (clients_count() && !hurrying)
        loop_turn();
    event_free(deadline);
    if (clients_count())
        complain("closing %zu connections that have not finished", clients_count());
}

static void close_ports(int64_t drain_ms)
{
    for (int i = 0; i < PROTOCOL_COUNT; i++)
        listener_close(listeners[i]);
    drain(drain_ms);
    for (int i = 0; i < PROTOCOL_COUNT; i++)
        if (listeners[i])
            services[i]->stop();
}

static int serve(const struct config *config, sleet_error *err)
{
    /* The ports come first, so that a server that cannot have them leases no node. */
    if (open_ports(config, err) || registry_start(config, err)) {
        close_ports(0);
        return err->code;
    }
    workers_start();
    readiness_start();
    complain("started");
    while (!stopping)
        loop_turn();
    close_ports(config->timeout_ms + FAREWELL_MS);
    readiness_stop();
    workers_stop();
    registry_stop();
    complain("stopped");
    return 0;
}

int server_run(const struct config *config, sleet_error *err)
{
    loop_open();
    struct event *signals = watch_signals();
    clients_start(config);
    int code = serve(config, err);
    clients_stop();
    event_free(signals);
    loop_close();
    return code;
}
