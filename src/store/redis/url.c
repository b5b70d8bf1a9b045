#include "store/redis/url.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

#include "core/error.h"
#include "core/span.h"

#define REDIS_PORT 6379
#define SENTINEL_PORT 26379
#define SOCKET_PATH_SIZE sizeof(((struct sockaddr_un *)0)->sun_path)

#define bad_url(err, ...) error_set((err), SLEET_E_OPTION, "bad Redis URL in store: " __VA_ARGS__)

static const struct scheme {
    const char *text;
    bool tls, sentinel, socket;
} schemes[] = {
    {.text = "redis://"},
    {.text = "rediss://", .tls = true},
    {.text = "redis+sentinel://", .sentinel = true},
    {.text = "rediss+sentinel://", .sentinel = true, .tls = true},
    {.text = "redis+unix://", .socket = true},
    {.text = "unix://", .socket = true},
};

static bool read_number(struct span span, unsigned highest, unsigned *number)
{
    uint64_t value;
    if (!span_number(span, &value) || value > highest)
        return false;
    *number = (unsigned)value;
    return true;
}

/* The byte that "%XX" at the start of `span` stands for; 0 if that is not what it holds. */
static char escaped_byte(struct span span)
{
    if (span.length < 3 || !isxdigit((unsigned char)span.at[1]) ||
        !isxdigit((unsigned char)span.at[2]))
        return 0;
    return (char)strtol((char[]){span.at[1], span.at[2], 0}, NULL, 16);
}

static int decode(struct span span, const char *what, char *text, size_t size, sleet_error *err)
{
    size_t length = 0;
    while (span.length) {
        size_t used = *span.at == '%' ? 3 : 1;
        char byte = (char)(used == 3 ? escaped_byte(span) : *span.at);
        if (!byte)
            return bad_url(err, "the %s has a bad %% escape; write %% itself as %%25", what);
        if (length + 1 == size)
            return bad_url(err, "the %s is longer than %zu bytes", what, size - 1);
        text[length++] = byte;
        span = (struct span){span.at + used, span.length - used};
    }
    text[length] = '\0';
    return 0;
}

/* A lone word before the @ is the password, as redis-cli reads it. */
static int parse_login(struct span span, struct login *login, sleet_error *err)
{
    int code = 0;
    if (memchr(span.at, ':', span.length))
        code = decode(span_cut(&span, ':'), "user", login->user, sizeof login->user, err);
    return code ? code : decode(span, "password", login->password, sizeof login->password, err);
}

static int parse_host(struct span span, unsigned port, struct endpoint *endpoint, sleet_error *err)
{
    struct span host;
    if (memchr(span.at, ']', span.length) && span_skip(&span, "[")) {
        host = span_cut(&span, ']');
        if (span.length && !span_skip(&span, ":"))
            return bad_url(err, "only :PORT may follow an IPv6 address");
    } else {
        host = span_cut(&span, ':');
    }
    if (span.length && memchr(span.at, ':', span.length))
        return bad_url(err, "an IPv6 address needs brackets, as in redis://[::1]:6379");
    if (span.length && (!read_number(span, UINT16_MAX, &port) || port == 0))
        return bad_url(err, "the port is not a number from 1 to 65535");
    char name[HOST_NAME_SIZE];
    int code = decode(host, "host", name, sizeof name, err);
    if (!code && !endpoint_set(endpoint, name, strlen(name), port))
        return bad_url(err, "the host is missing, or is no name or address");
    return code;
}

static int parse_hosts(struct span span, struct redis_url *url, sleet_error *err)
{
    int code;
    do {
        if (url->host_count == REDIS_MAX_HOSTS)
            return bad_url(err, "it has more than %d hosts", REDIS_MAX_HOSTS);
        code = parse_host(span_cut(&span, ','), url->sentinel ? SENTINEL_PORT : REDIS_PORT,
                          &url->hosts[url->host_count++], err);
    } while (!code && span.length);
    return code;
}

static int parse_database(struct span span, struct redis_url *url, sleet_error *err)
{
    if (!read_number(span, INT_MAX, &url->database))
        return bad_url(err, "the database is not a number, as in redis://HOST:6379/2");
    return 0;
}

/* "/DATABASE", or "/MASTER/DATABASE" for Sentinel. */
static int parse_path(struct span path, struct redis_url *url, sleet_error *err)
{
    span_skip(&path, "/");
    if (url->sentinel) {
        int code =
            decode(span_cut(&path, '/'), "master name", url->master, sizeof url->master, err);
        if (code)
            return code;
        if (!url->master[0])
            return bad_url(err, "it needs the master name, as in %sHOST,HOST/mymaster",
                           url->scheme);
    }
    if (path.length && path.at[path.length - 1] == '/')
        path.length--;
    return path.length ? parse_database(path, url, err) : 0;
}

static int parse_socket(struct span hosts, struct span path, struct redis_url *url,
                        sleet_error *err)
{
    if (hosts.length || path.length < 2)
        return bad_url(err, "a socket needs a full path, as in unix:///run/redis/redis.sock");
    url->host_count = 1;
    return decode(path, "socket's path", url->hosts[0].host, SOCKET_PATH_SIZE, err);
}

static int parse_parameter(struct span value, struct redis_url *url, sleet_error *err)
{
    struct tls_options *tls = &url->tls_options;
    const struct {
        const char *name;
        char *text;
        size_t size;
        bool applies;
    } known[] = {
        {"username", url->login.user, REDIS_WORD_SIZE, true},
        {"password", url->login.password, REDIS_SECRET_SIZE, true},
        {"sentinel_username", url->sentinel_login.user, REDIS_WORD_SIZE, url->sentinel},
        {"sentinel_password", url->sentinel_login.password, REDIS_SECRET_SIZE, url->sentinel},
        {"cacert", tls->cacert, REDIS_PATH_SIZE, url->tls},
        {"cert", tls->cert, REDIS_PATH_SIZE, url->tls},
        {"key", tls->key, REDIS_PATH_SIZE, url->tls},
        {"servername", tls->servername, HOST_NAME_SIZE, url->tls},
    };
    struct span name = span_cut(&value, '=');
    if (span_is(name, "db"))
        return parse_database(value, url, err);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (!span_is(name, known[i].name))
            continue;
        if (!known[i].applies)
            return bad_url(err, "%s does not apply to %s", known[i].name, url->scheme);
        return decode(value, known[i].name, known[i].text, known[i].size, err);
    }
    return bad_url(err, "an unknown parameter follows the ?; there are db, username, password, "
                        "sentinel_username, sentinel_password, cacert, cert, key and servername");
}

static int parse_after_scheme(const char *text, bool socket, struct redis_url *url,
                              sleet_error *err)
{
    struct span hosts = {text, strcspn(text, "/?")};
    struct span query = {text + hosts.length, strlen(text + hosts.length)};
    /* Otherwise the start of a password with a / in it could pass for a host, and be shown. */
    if (strchr(text, '#') || (!socket && strchr(query.at, '@')))
        return bad_url(err, "in a password, write / as %%2F, ? as %%3F, # as %%23 and @ as %%40");
    struct span path = span_cut(&query, '?');

    int code = 0;
    const char *sign = memrchr(hosts.at, '@', hosts.length);
    if (sign) {
        struct span login = {text, (size_t)(sign - text)};
        hosts = (struct span){sign + 1, hosts.length - login.length - 1};
        code = parse_login(login, &url->login, err);
    }
    if (!code)
        code = socket ? parse_socket(hosts, path, url, err) : parse_hosts(hosts, url, err);
    if (!code && !socket)
        code = parse_path(path, url, err);
    while (!code && query.length)
        code = parse_parameter(span_cut(&query, '&'), url, err);
    return code;
}

int redis_url_parse(const char *text, struct redis_url *url, sleet_error *err)
{
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        const struct scheme *scheme = &schemes[i];
        struct span rest = span_of(text);
        if (!span_skip(&rest, scheme->text))
            continue;
        *url = (struct redis_url){
            .scheme = scheme->text, .tls = scheme->tls, .sentinel = scheme->sentinel};
        return parse_after_scheme(rest.at, scheme->socket, url, err);
    }
    return bad_url(err, "it must start with redis://, rediss://, redis+sentinel://, "
                        "rediss+sentinel:// or unix://");
}

void redis_url_label(const struct redis_url *url, char label[LABEL_SIZE])
{
    label[0] = '\0';
    for (size_t i = 0; i < url->host_count; i++) {
        char host[ENDPOINT_TEXT_SIZE];
        endpoint_format(&url->hosts[i], host);
        text_append(label, LABEL_SIZE, "%s%s", i ? "," : url->scheme, host);
    }
    if (url->sentinel)
        text_append(label, LABEL_SIZE, "/%s", url->master);
    if (url->database)
        text_append(label, LABEL_SIZE, url->hosts[0].port ? "/%u" : "?db=%u", url->database);
    text_mask(label, " +,-./:=@[]_%");
}
