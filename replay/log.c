#include "replay/log.h"

#include "base/map.h"
#include "replay/codec/unzip.h"
#include "source/traits.h"

enum { MAX_ZIP_MEMBERS = 1000 * 1000, MAX_ZIP_LOGS = 256 };

enum { PREFETCH_BYTES = 20 << 20, PREFETCH_PER_FILE = 8 << 20, PREFETCH_FILES = 16 };

static const char IN_PROGRESS[] = ".inprogress";

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool name_ends(const char *name, const char *suffix)
{
    return ag_str_ends(ag_str_of(name), suffix);
}

bool ag_log_name_is_ignored(const char *name)
{
    return name[0] == '.' || name_ends(name, ".crc") || name_ends(name, "_$folder$") || !strcmp(name, "_SUCCESS") ||
           !strcmp(name, "__MACOSX");
}

bool ag_log_name_is_rolling(const char *name)
{
    return ag_str_starts(ag_str_of(name), AG_ROLLING_PREFIX);
}

/* Whether the name is that of a whole application's log, rather than of a part. */
static bool names_application(ag_str name)
{
    static const char *const prefixes[] = {"app-", "application_", "local-", "spark-", "eventLogs-", AG_ROLLING_PREFIX};
    for (size_t i = 0; i < AG_COUNT(prefixes); i++)
        if (ag_str_starts(name, prefixes[i]))
            return true;
    return false;
}

typedef enum { UNRELATED, ROLLED, MARKER, DATED, CURRENT } role;

/* What a file would be in a log's directory. Sets *index for a rolled one. */
static role role_of(const char *file_name, int64_t *index)
{
    ag_str name = ag_str_of(file_name), number;
    ag_str after_events = ag_str_from(name, strlen("events_"));
    if (ag_str_starts(name, "events_") && ag_str_split(&after_events, '_', &number) && after_events.len &&
        ag_str_to_i64(number, index) && *index >= 0)
        return ROLLED;
    if (ag_str_starts(name, "appstatus_"))
        return MARKER;
    if (ag_str_starts(name, "eventlog-20"))
        return DATED;
    return ag_str_is(name, "eventlog") || ag_str_is(name, "eventlog.gz") ? CURRENT : UNRELATED;
}

bool ag_log_name_is_usual(const char *name)
{
    int64_t index;
    role found = role_of(name, &index);
    return names_application(ag_str_of(name)) || (found != UNRELATED && found != MARKER) ||
           name_ends(name, IN_PROGRESS);
}

bool ag_log_name_is_part(const char *name)
{
    int64_t index;
    return role_of(name, &index) != UNRELATED;
}

/* It borrows the entry's texts. */
static ag_log_file file_of(const char *path, const ag_source_entry *entry)
{
    return (ag_log_file){path,
                         entry->name,
                         -1,
                         .size = entry->size,
                         .modified = entry->modified,
                         .etag = *entry->etag ? entry->etag : NULL};
}

void ag_log_files_prefetch(const ag_log_file *files, size_t count)
{
    int64_t left = PREFETCH_BYTES;
    for (size_t i = 0; i < AG_MIN(count, (size_t)PREFETCH_FILES) && left > 0 && files[i].member < 0; i++) {
        ag_source_version version = ag_log_file_version(&files[i]);
        ag_source_prefetch(&version, 0, AG_MIN(left, PREFETCH_PER_FILE));
        left -= AG_MIN(version.size, PREFETCH_PER_FILE);
    }
}

/* The files of one directory, on a disk or in a zip, by what they would be in a log. */
typedef struct {
    ag_arena *arena;
    const char *path, *name;
    ag_log_files rolled, markers, databricks;
    bool holds_applications;
} directory;

/* Takes a file with its bare name. One outside a zip gets its path here. */
static void add_file(directory *dir, ag_log_file file)
{
    role found = role_of(file.name, &file.index);
    dir->holds_applications |= names_application(ag_str_of(file.name));
    if (found == UNRELATED)
        return;
    if (file.member < 0)
        file.path = ag_arena_printf(dir->arena, "%s/%s", dir->path, file.name).ptr;
    file.name = ag_arena_printf(dir->arena, "%s/%s", dir->name, file.name).ptr;
    file.etag = ag_arena_str(dir->arena, ag_str_of(file.etag)).ptr;
    if (found == ROLLED) {
        file.is_compact = name_ends(file.name, ".compact");
        AG_APPEND(dir->arena, dir->rolled, file);
    } else if (found == MARKER)
        AG_APPEND(dir->arena, dir->markers, file);
    else {
        file.index = found == CURRENT; /* sorts last */
        AG_APPEND(dir->arena, dir->databricks, file);
    }
}

static void add_entry(const ag_source_entry *entry, void *context)
{
    directory *dir = context;
    if (entry->is_directory)
        dir->holds_applications |= ag_log_name_is_rolling(entry->name);
    else if (!ag_log_name_is_ignored(entry->name))
        add_file(dir, file_of(NULL, entry));
}

/* A stray part among other applications' logs does not make their directory a log. */
static bool is_log(const directory *dir)
{
    return ag_log_name_is_rolling(dir->name) ||
           ((dir->rolled.count || dir->databricks.count) && !dir->holds_applications);
}

static int compare_files(const void *a, const void *b)
{
    const ag_log_file *first = a, *second = b;
    if (first->index != second->index)
        return AG_COMPARE(first->index, second->index);
    if (first->is_compact != second->is_compact)
        return AG_COMPARE(first->is_compact, second->is_compact);
    return strcmp(first->name, second->name);
}

static void choose_rolled_parts(directory *dir, ag_log *log)
{
    AG_SORT(dir->rolled, compare_files);
    AG_SORT(dir->markers, compare_files);
    AG_EACH (file, dir->rolled) {
        AG_APPEND(dir->arena, log->all, *file);
        if (file->is_compact)
            log->parts = (ag_log_files){0};
        /* A second file of one number is a copy, such as an unpacked one. */
        bool is_copy = log->parts.count && log->parts.items[log->parts.count - 1].index == file->index;
        if (!is_copy && !name_ends(file->name, ".compact.inprogress"))
            AG_APPEND(dir->arena, log->parts, *file);
    }
    log->in_progress = dir->markers.count;
    AG_EACH (marker, dir->markers) {
        AG_APPEND(dir->arena, log->all, *marker);
        log->in_progress &= name_ends(marker->name, IN_PROGRESS);
    }
}

static void choose_databricks_parts(directory *dir, ag_log *log)
{
    AG_SORT(dir->databricks, compare_files); /* The dates in the names sort as text. */
    log->all = dir->databricks;
    const char *previous = NULL;
    AG_EACH (file, dir->databricks) {
        file->index = (int64_t)log->parts.count + 1;
        if (previous && ag_str_starts(ag_str_of(file->name), previous) && !strcmp(file->name + strlen(previous), ".gz"))
            continue; /* the same part, gzipped */
        AG_APPEND(dir->arena, log->parts, *file);
        previous = file->name;
    }
}

/* An ETag stands in for the time, which a store gives to the millisecond in one answer and to the second in another. */
static uint64_t hash_file(const ag_log_file *file, uint64_t hash)
{
    int64_t numbers[] = {file->size, file->etag ? (int64_t)ag_stable_hash(ag_str_of(file->etag), 0) : file->modified};
    return ag_stable_hash((ag_str){(const char *)numbers, sizeof numbers}, ag_stable_hash(ag_str_of(file->name), hash));
}

static void add_log(ag_arena *arena, ag_logs *logs, ag_log log)
{
    log.identity = log.in_progress;
    AG_EACH (part, log.parts) {
        log.size += part->size;
        log.modified = AG_MAX(log.modified, part->modified);
        log.identity = hash_file(part, log.identity);
    }
    if (log.size && log.in_progress && log.parts.items->member < 0) {
        ag_log_file *last = &log.parts.items[log.parts.count - 1];
        last->may_grow = true;
        AG_EACH (file, log.all)
            file->may_grow = file->path == last->path;
    }
    if (log.size)
        AG_APPEND(arena, *logs, log);
}

static void add_directory_log(directory *dir, const char *inner, ag_logs *logs)
{
    ag_log log = {dir->path, inner};
    if (dir->rolled.count)
        choose_rolled_parts(dir, &log);
    else
        choose_databricks_parts(dir, &log);
    add_log(dir->arena, logs, log);
}

static void add_file_log(ag_arena *arena, ag_log_file file, const char *inner, ag_logs *logs)
{
    ag_log log = {file.path, inner, name_ends(file.name, IN_PROGRESS)};
    AG_APPEND(arena, log.parts, file);
    log.all = log.parts;
    add_log(arena, logs, log);
}

static bool member_is_ignored(ag_arena *arena, const char *name)
{
    ag_str rest = ag_str_of(name), segment;
    while (ag_str_split(&rest, '/', &segment))
        if (!ag_str_is(segment, ".") && ag_log_name_is_ignored(ag_arena_str(arena, segment).ptr))
            return true;
    return !*base_name(name);
}

/* What can be read of a member whose size the zip does not state. */
static int64_t measure_member(ag_unzip *zip)
{
    char bytes[16 << 10];
    ag_error ignored; /* Whoever decodes the member reports it. */
    int64_t size = 0;
    for (int64_t got; (got = ag_unzip_read(zip, bytes, sizeof bytes, &ignored)) > 0;)
        size += got;
    return size;
}

/* The members get their whole names, and the zip's time. */
static bool list_members(ag_log_file file, ag_arena *arena, ag_log_files *members, ag_error *err)
{
    ag_source_version version = ag_log_file_version(&file);
    ag_unzip *zip = ag_unzip_open(&version, err);
    file.zip_size = file.size;
    if (!zip)
        return false;
    ag_zip_member member;
    for (file.member = 0; file.member <= MAX_ZIP_MEMBERS && ag_unzip_next(zip, &member, err); file.member++) {
        if (!member.name || member_is_ignored(arena, member.name))
            continue;
        file.name = ag_arena_str(arena, ag_str_of(member.name)).ptr;
        file.member_offset = member.offset;
        file.size = member.size < 0 ? measure_member(zip) : member.size;
        AG_APPEND(arena, *members, file);
    }
    ag_unzip_close(zip);
    AG_EACH (listed, *members)
        listed->member_count = file.member;
    if (file.member > MAX_ZIP_MEMBERS)
        return ag_fail(err, AG_CORRUPT, "%s has more than %d members: unzip it first", file.path, MAX_ZIP_MEMBERS);
    return !err->code || (err->code == AG_CORRUPT && members->count); /* What lies before a fault still counts. */
}

static ag_str folder_of(const ag_log_file *member)
{
    const char *slash = strrchr(member->name, '/');
    return (ag_str){member->name, slash ? (size_t)(slash - member->name) : 0};
}

static int compare_members(const void *a, const void *b)
{
    int order = ag_str_compare(folder_of(a), folder_of(b));
    return order ? order : compare_files(a, b);
}

/* The members of one folder are one log, or else each is one. */
static void add_folder_logs(ag_arena *arena, ag_log_files members, ag_logs *logs)
{
    const char *zip = members.items->path, *folder = ag_arena_str(arena, folder_of(members.items)).ptr;
    const char *name = base_name(folder);
    directory dir = {arena, zip, *name && *name != '.' ? name : base_name(zip)};
    AG_EACH (member, members) {
        ag_log_file file = *member;
        file.name = base_name(file.name);
        add_file(&dir, file);
    }
    if (is_log(&dir)) {
        add_directory_log(&dir, *folder ? folder : ".", logs);
        return;
    }
    AG_EACH (member, members) {
        const char *inner = member->name;
        member->name = base_name(inner);
        add_file_log(arena, *member, inner, logs);
    }
}

static bool add_zip_logs(ag_log_file zip, ag_arena *arena, ag_logs *logs, ag_error *err)
{
    ag_log_files members = {0};
    if (!list_members(zip, arena, &members, err))
        return false;
    AG_SORT(members, compare_members);
    for (size_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && ag_str_eq(folder_of(&members.items[first]), folder_of(&members.items[end])))
            end++;
        add_folder_logs(arena, (ag_log_files){members.items + first, end - first}, logs);
    }
    return logs->count <= MAX_ZIP_LOGS ||
           ag_fail(err, AG_CORRUPT, "%s holds more than %d logs: unzip it first", zip.path, MAX_ZIP_LOGS);
}

static bool add_file_logs(ag_log_file file, ag_arena *arena, ag_logs *logs, ag_error *err)
{
    char magic[4] = {0};
    ag_source_version version = ag_log_file_version(&file);
    version.may_grow = name_ends(file.name, IN_PROGRESS);
    ag_source_file *opened = ag_source_open_version(&version, err);
    bool is_read = opened && ag_source_read(opened, 0, magic, sizeof magic, err) >= 0;
    ag_source_close(opened);
    if (!is_read)
        return false;
    if (!memcmp(magic, "PK\3\4", sizeof magic))
        return add_zip_logs(file, arena, logs, err);
    add_file_log(arena, file, "", logs);
    return true;
}

/* A sum, because directories are listed in no order. */
static void stamp_files(ag_log_stamp *stamp, ag_log_files files)
{
    AG_EACH (file, files) {
        stamp->value += hash_file(file, 0);
        stamp->modified = AG_MAX(stamp->modified, file->modified);
    }
}

static bool read_directory(directory *dir, const ag_source_entry *entry, ag_log_stamp *stamp, ag_error *err)
{
    AG_EACH (child, entry->children)
        add_entry(child, dir);
    if (!entry->children.count && !ag_source_list(dir->path, add_entry, dir, err))
        return false;
    *stamp = (ag_log_stamp){is_log(dir), is_log(dir)};
    stamp_files(stamp, dir->rolled);
    stamp_files(stamp, dir->markers);
    stamp_files(stamp, dir->databricks);
    return true;
}

bool ag_log_stamp_at(const char *path, const ag_source_entry *entry, ag_log_stamp *stamp, ag_error *err)
{
    if (!entry->is_directory) {
        ag_log_file file = file_of(path, entry);
        *stamp = (ag_log_stamp){true, hash_file(&file, 0), entry->modified};
        return true;
    }
    ag_arena arena = {0};
    bool is_listed = read_directory(&(directory){&arena, path, base_name(path)}, entry, stamp, err);
    ag_arena_free(&arena);
    return is_listed;
}

bool ag_logs_in(const char *path, const ag_source_entry *entry, ag_arena *arena, ag_logs *logs, ag_log_stamp *stamp,
                ag_error *err)
{
    *logs = (ag_logs){0};
    path = ag_arena_str(arena, ag_str_of(path)).ptr;
    if (!entry->is_directory) {
        ag_log_file file = file_of(path, entry);
        file.name = base_name(path);
        file.etag = ag_arena_str(arena, ag_str_of(file.etag)).ptr;
        return ag_log_stamp_at(path, entry, stamp, err) && add_file_logs(file, arena, logs, err);
    }
    directory dir = {arena, path, base_name(path)};
    if (!read_directory(&dir, entry, stamp, err))
        return false;
    if (is_log(&dir))
        add_directory_log(&dir, "", logs);
    return true;
}

bool ag_logs_at(const char *path, ag_arena *arena, ag_logs *logs, ag_error *err)
{
    ag_source_entry entry = {.is_directory = true};
    ag_log_stamp stamp;
    *logs = (ag_logs){0};
    /* To ask first what it is would take two more requests. */
    if (ag_source_traits_of(path).has_costly_requests && ag_log_name_is_rolling(base_name(path)) &&
        !name_ends(path, ".zip")) {
        bool is_listed = ag_logs_in(path, &entry, arena, logs, &stamp, err);
        if (!is_listed || logs->count)
            return is_listed;
    }
    return ag_source_stat(path, &entry, err) && ag_logs_in(path, &entry, arena, logs, &stamp, err);
}
