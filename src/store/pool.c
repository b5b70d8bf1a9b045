#include "store/pool.h"

/* A lent connection may be in any state, so the child forgets it unread. */
static void forget_parent(void *owner)
{
    struct pool *pool = owner;
    for (struct pool_slot *slot = pool->slots; slot < pool->slots + POOL_SIZE; slot++) {
        if (!slot->lent && slot->connection)
            pool->ops->abandon(slot->connection);
        *slot = (struct pool_slot){0};
    }
    pool->waiters = 0;
}

void pool_init(struct pool *pool, const struct pool_ops *ops)
{
    *pool = (struct pool){.ops = ops};
    guard_init(&pool->guard, forget_parent, pool);
}

void pool_destroy(struct pool *pool)
{
    guard_destroy(&pool->guard);
    for (struct pool_slot *slot = pool->slots; slot < pool->slots + POOL_SIZE; slot++) {
        if (slot->connection)
            pool->ops->close(slot->connection);
    }
}

static struct pool_slot *lend(struct pool *pool)
{
    struct pool_slot *best = NULL;
    for (struct pool_slot *slot = pool->slots; slot < pool->slots + POOL_SIZE; slot++) {
        if (!slot->lent && (!best || (slot->connection && !best->connection)))
            best = slot;
    }
    if (best)
        best->lent = true;
    return best;
}

int pool_borrow(struct pool *pool, const struct deadline *deadline, struct pool_slot **slot,
                sleet_error *err)
{
    int code = 0;
    guard_lock(&pool->guard);
    while (!code && !(*slot = lend(pool))) {
        unsigned seen = atomic_load(&pool->returns);
        pool->waiters++;
        guard_unlock(&pool->guard);
        code = deadline_await(deadline, &pool->returns, seen, err);
        guard_lock(&pool->guard);
        pool->waiters--;
    }
    guard_unlock(&pool->guard);
    return code;
}

void pool_return(struct pool *pool, struct pool_slot *slot)
{
    guard_lock(&pool->guard);
    slot->lent = false;
    atomic_fetch_add(&pool->returns, 1);
    bool awaited = pool->waiters > 0;
    guard_unlock(&pool->guard);
    if (awaited)
        system_host.wake(&system_host, &pool->returns);
}
