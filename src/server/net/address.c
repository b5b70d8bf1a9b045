#include "net/address.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "failure.h"

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

/* Copies the host to `host`, and returns the port; or NULL if `text` has another form. */
static const char *split(const char *text, char host[NI_MAXHOST])
{
    const char *colon = strrchr(text, ':');
    const char *port = colon ? colon + 1 : text;
    int size = colon ? (int)(colon - text) : 0;
    if (size == 0)
        snprintf(host, NI_MAXHOST, "127.0.0.1");
    else if (text[0] == '[' && colon[-1] == ']')
        snprintf(host, NI_MAXHOST, "%.*s", size - 2, text + 1);
    else if (strchr(text, ':') == colon)
        snprintf(host, NI_MAXHOST, "%.*s", size, text);
    else
        return NULL;
    return is_port(port) ? port : NULL;
}

/* Clients of `localhost` all try 127.0.0.1, and only some try ::1. */
static const struct addrinfo *prefer_ipv4(const struct addrinfo *found)
{
    for (const struct addrinfo *each = found; each; each = each->ai_next)
        if (each->ai_family == AF_INET)
            return each;
    return found;
}

int address_parse(struct address *address, const char *flag, const char *text, sleet_error *err)
{
    char host[NI_MAXHOST];
    const char *port = split(text, host);
    if (!port)
        return failure(err, SLEET_E_OPTION,
                       "%s address \"%s\" is not ADDR:PORT, such as 127.0.0.1:8080 or [::1]:8080",
                       flag, text);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int code = getaddrinfo(host, port, &hints, &found);
    if (code)
        return failure(err, SLEET_E_OPTION, "%s address \"%s\": %s", flag, text,
                       gai_strerror(code));
    const struct addrinfo *chosen = prefer_ipv4(found);
    memcpy(&address->v6, chosen->ai_addr, chosen->ai_addrlen);
    address->size = chosen->ai_addrlen;
    freeaddrinfo(found);
    return 0;
}

bool address_is_loopback(const struct address *address)
{
    if (address->any.sa_family == AF_INET)
        return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

const char *address_format(const struct address *address, char text[ADDRESS_TEXT_SIZE])
{
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo(&address->any, address->size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    return text;
}
