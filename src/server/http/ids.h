/* The routes that issue IDs. */
#ifndef SLEETD_HTTP_IDS_H
#define SLEETD_HTTP_IDS_H

#include "http/exchange.h"

/* /v1/ids[/NAME] */
void ids_serve(struct exchange *exchange);

/* Meituan Leaf's routes. Its snowflakes do not depend on the key, and neither do these. */
void ids_serve_leaf_snowflake(struct exchange *exchange);
void ids_serve_leaf_segment(struct exchange *exchange);

#endif
