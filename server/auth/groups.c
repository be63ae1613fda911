#include "server/auth/groups.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/thread.h"

enum { CACHE_MILLIS = 60000, MAX_CACHE_BYTES = 4 << 20, MAX_NAME = 256, MAX_ENTRY = 64 << 20 };

/* The cache expires as a whole. A value is the names of the user's groups, with colons between. */
static struct {
    pthread_mutex_t lock;
    ag_map by_user;
    ag_arena arena;
    int64_t since;
} cache = {PTHREAD_MUTEX_INITIALIZER};

/* An entry's size is known only by trying: a group's lists all its members. */
static bool must_retry(int failure, ag_buf *room)
{
    if (failure != ERANGE || room->capacity >= MAX_ENTRY)
        return false;
    ag_buf_reserve(room, 2 * room->capacity);
    return true;
}

static void add_names(const char *user, gid_t primary, ag_buf *room, ag_buf *names)
{
    int count = 0;
    gid_t *ids = NULL;
    do
        ids = ag_realloc(ids, ((size_t)count + 1) * sizeof *ids);
    while (getgrouplist(user, primary, ids, &count) < 0);
    for (int i = 0; i < count; i++) {
        struct group entry, *found = NULL;
        while (must_retry(getgrgid_r(ids[i], &entry, room->data, room->capacity, &found), room))
            continue;
        if (found)
            ag_buf_printf(names, "%s:", found->gr_name);
    }
    free(ids);
}

static ag_str ask_system(const char *user, ag_arena *arena)
{
    ag_buf room = {0}, names = {0};
    ag_buf_reserve(&room, 4096);
    struct passwd entry, *found = NULL;
    ag_pool_block_begin();
    while (must_retry(getpwnam_r(user, &entry, room.data, room.capacity, &found), &room))
        continue;
    if (found)
        add_names(user, found->pw_gid, &room, &names);
    ag_pool_block_end();
    ag_str joined = ag_arena_str(arena, ag_buf_str(&names));
    ag_buf_free(&room);
    ag_buf_free(&names);
    return joined;
}

static ag_str find_cached(ag_str user, ag_arena *arena)
{
    pthread_mutex_lock(&cache.lock);
    if (ag_monotonic() - cache.since > CACHE_MILLIS || cache.arena.held > MAX_CACHE_BYTES) {
        ag_map_free(&cache.by_user);
        ag_arena_free(&cache.arena);
        cache.since = ag_monotonic();
    }
    ag_str names = ag_arena_str(arena, ag_str_of(ag_map_get(&cache.by_user, user)));
    pthread_mutex_unlock(&cache.lock);
    return names;
}

static void add_to_cache(ag_str user, ag_str names)
{
    pthread_mutex_lock(&cache.lock);
    ag_map_put(&cache.by_user, ag_arena_str(&cache.arena, user))->value = (void *)ag_arena_str(&cache.arena, names).ptr;
    pthread_mutex_unlock(&cache.lock);
}

ag_str_list ag_system_groups(ag_str user, ag_arena *arena)
{
    ag_str_list groups = {0};
    if (!user.len || user.len > MAX_NAME || memchr(user.ptr, '\0', user.len))
        return groups;
    ag_str names = find_cached(user, arena);
    if (!names.ptr) {
        names = ask_system(ag_arena_str(arena, user).ptr, arena);
        add_to_cache(user, names);
    }
    for (ag_str name; ag_str_split(&names, ':', &name);)
        if (name.len)
            AG_APPEND(arena, groups, name);
    return groups;
}
