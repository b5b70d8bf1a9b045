/* In a build without OpenSSL. No `struct tls` is ever made, so only tls_create is reached. */
#include "store/redis/tls.h"

#include "core/error.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(sleet_error *err)
{
    return error_set(err, SLEET_E_UNSUPPORTED,
                     "this build has no TLS for rediss://; install OpenSSL 3 (libssl-dev) and "
                     "build again, or use redis:// through a TLS tunnel");
}

int tls_create(const struct tls_options *options, struct tls **tls, sleet_error *err)
{
    return refuse(err);
}

void tls_destroy(struct tls *tls)
{
}

int tls_start(struct tls *tls, int fd, const char *host, struct tls_session **session,
              const struct deadline *deadline, sleet_error *err)
{
    return refuse(err);
}

void tls_end(struct tls_session *session)
{
}

void tls_abandon(struct tls_session *session)
{
}

int tls_send(struct tls_session *session, const char *bytes, size_t size,
             const struct deadline *deadline, sleet_error *err)
{
    return refuse(err);
}

int tls_receive(struct tls_session *session, char *bytes, size_t *size,
                const struct deadline *deadline, sleet_error *err)
{
    return refuse(err);
}
