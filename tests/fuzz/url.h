/* The checks that hold for any store's URL. Only parsers run: nothing connects. */
#ifndef SLEET_FUZZ_URL_H
#define SLEET_FUZZ_URL_H

#include "fuzz.h"
#include "store/store.h"

#define PASSWORD_SIZE 8192

struct reading {
    char label[LABEL_SIZE];
    char password[PASSWORD_SIZE];
};

typedef int url_reader(const char *url, struct reading *reading, sleet_error *err);

/* Tries the input as a whole URL, and as the password in one that starts with `scheme`. */
void fuzz_url(url_reader *reader, const char *scheme, const uint8_t *data, size_t size);

#endif
