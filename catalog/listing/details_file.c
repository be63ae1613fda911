#include "catalog/listing/details_file.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/map.h"
#include "catalog/core/sqlite.h"

enum {
    MAX_LOCK_WAIT_MILLIS = 3000,
    CHECKSUM_SIZE = sizeof(uint64_t),
    MAX_STEPS = 4, /* A run that is further ahead is found faster from the root. */
};

struct ag_details_file {
    char *directory, *path;
    int format;

    pthread_mutex_t lock; /* It guards the rest. */
    sqlite3 *db;
    sqlite3_stmt *find_run, *add_run, *add_rows[AG_DETAIL_TABLE_COUNT];
};

static bool fail(const char *path, int status, ag_error *err)
{
    ag_code code = status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR ? AG_CORRUPT
                   : status == SQLITE_BUSY                                                       ? AG_CONFLICT
                   : status == SQLITE_FULL                                                       ? AG_NO_SPACE
                                                                                                 : AG_IO;
    return ag_fail(err, code, "%s: %s", path, sqlite3_errstr(status));
}

static AG_PRINTF(2) int execute(sqlite3 *db, const char *format, ...)
{
    char *sql = AG_FORMAT_ARGUMENTS(format);
    int status = sqlite3_exec(db, sql, NULL, NULL, NULL);
    free(sql);
    return status;
}

static AG_PRINTF(3) int prepare(sqlite3 *db, sqlite3_stmt **statement, const char *format, ...)
{
    char *sql = AG_FORMAT_ARGUMENTS(format);
    int status = sqlite3_prepare_v2(db, sql, -1, statement, NULL);
    free(sql);
    return status;
}

/* Runs a statement, and gives its first value if it has one. */
static int run(sqlite3_stmt *statement, int64_t *value)
{
    if (sqlite3_step(statement) == SQLITE_ROW && value)
        *value = sqlite3_column_int64(statement, 0);
    return sqlite3_reset(statement);
}

static int read_number(sqlite3 *db, const char *sql, int64_t *value)
{
    sqlite3_stmt *statement;
    int status = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    status = status ? status : run(statement, value);
    sqlite3_finalize(statement);
    return status;
}

static int end_transaction(sqlite3 *db, int status)
{
    status = status ? status : execute(db, "COMMIT");
    if (!sqlite3_get_autocommit(db))
        execute(db, "ROLLBACK");
    return status;
}

static void bind_bytes(sqlite3_stmt *statement, int place, ag_str bytes)
{
    sqlite3_bind_blob64(statement, place, bytes.ptr, bytes.len, SQLITE_STATIC);
}

static ag_str column_bytes(sqlite3_stmt *statement, int column)
{
    const char *bytes = sqlite3_column_blob(statement, column);
    return (ag_str){bytes, bytes ? (size_t)sqlite3_column_bytes(statement, column) : 0};
}

/* ---- the connection that writes; the caller of these has the lock ---- */

static void disconnect(ag_details_file *file)
{
    for (sqlite3_stmt *statement; file->db && (statement = sqlite3_next_stmt(file->db, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(file->db);
    file->db = NULL;
    file->find_run = NULL;
}

/* Unlike deleting the file, this is safe while other processes have it open. It works on any bytes. */
static int empty(sqlite3 *db)
{
    sqlite3_db_config(db, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
    int status = execute(db, "VACUUM");
    sqlite3_db_config(db, SQLITE_DBCONFIG_RESET_DATABASE, 0, NULL);
    return status;
}

static int make_tables(const ag_details_file *file)
{
    int status = execute(file->db, "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS runs "
                                   "(id INTEGER PRIMARY KEY, key INTEGER UNIQUE, path, identity, modified)");
    for (size_t i = 0; i < AG_DETAIL_TABLE_COUNT && !status; i++)
        status = execute(file->db, "CREATE TABLE IF NOT EXISTS rows_%zu (id INTEGER PRIMARY KEY, bytes)", i);
    return end_transaction(file->db, status ? status : execute(file->db, "PRAGMA user_version = %d", file->format));
}

/* Two processes that both turn a new file into one with a write-ahead log do not wait for each other. */
static int set_up(const ag_details_file *file)
{
    enum { POLL_MICROS = 5000 };
    int status;
    for (int64_t end = ag_monotonic() + MAX_LOCK_WAIT_MILLIS;; usleep(POLL_MICROS)) {
        int64_t format = 0;
        status = read_number(file->db, "PRAGMA user_version", &format);
        if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || (format && format != file->format))
            status = empty(file->db);
        if (!status && format != file->format)
            status = make_tables(file);
        if (status != SQLITE_BUSY || ag_monotonic() >= end)
            return status;
    }
}

static int connect_to(ag_details_file *file)
{
    int has_moved = 0;
    if (file->db && !sqlite3_file_control(file->db, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved) && !has_moved)
        return SQLITE_OK;
    disconnect(file);
    /* SQLite would make the file readable by all. It gives its other files the same mode. */
    int made = file->format && ag_make_directory(file->directory, &(ag_error){0})
                   ? open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
                   : -1;
    if (made >= 0)
        close(made);
    int status = ag_sqlite_open(file->path, SQLITE_OPEN_READWRITE, &file->db);
    status = status ? status : sqlite3_busy_timeout(file->db, MAX_LOCK_WAIT_MILLIS);
    status = status || !file->format ? status : set_up(file);
    status = status ? status : execute(file->db, "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
    if (status)
        disconnect(file);
    return status;
}

/* Any failure ends the connection, so that the next use starts afresh. */
static bool unlock(ag_details_file *file, int status, ag_error *err)
{
    if (status) {
        fail(file->path, status, err);
        if (file->db && file->format && err->code == AG_CORRUPT)
            empty(file->db);
        disconnect(file);
    }
    pthread_mutex_unlock(&file->lock);
    return !status;
}

static int prepare_adding(ag_details_file *file)
{
    int status = prepare(file->db, &file->add_run, "INSERT INTO runs VALUES (?, ?, ?, ?, ?)");
    for (size_t i = 0; i < AG_DETAIL_TABLE_COUNT && !status; i++)
        status = prepare(file->db, &file->add_rows[i], "INSERT INTO rows_%zu VALUES (?, ?)", i);
    return status ? status : prepare(file->db, &file->find_run, "SELECT id FROM runs WHERE key = ?");
}

static int add_rows(sqlite3_stmt *statement, int64_t id, ag_str rows)
{
    ag_buf value = {0};
    ag_buf_add(&value, &(uint64_t){ag_stable_hash(rows, (uint64_t)id)}, CHECKSUM_SIZE);
    ag_buf_add_str(&value, rows);
    sqlite3_bind_int64(statement, 1, id);
    bind_bytes(statement, 2, ag_buf_str(&value));
    int status = run(statement, NULL);
    ag_buf_free(&value);
    return status;
}

static int add_run(const ag_details_file *file, const ag_listed_log *log, const ag_details *details, int64_t *id)
{
    int64_t key = (int64_t)ag_stable_hash(log->inner, ag_stable_hash(log->path, (uint64_t)log->identity));
    sqlite3_bind_int64(file->find_run, 1, key);
    int status = run(file->find_run, id);
    if (status || *id)
        return status;
    *id = ag_now_nanos();
    sqlite3_bind_int64(file->add_run, 1, *id);
    sqlite3_bind_int64(file->add_run, 2, key);
    bind_bytes(file->add_run, 3, log->path);
    sqlite3_bind_int64(file->add_run, 4, log->identity);
    sqlite3_bind_int64(file->add_run, 5, log->modified);
    status = run(file->add_run, NULL);
    for (size_t i = 0; i < AG_DETAIL_TABLE_COUNT && !status; i++)
        if (details->rows[i].len)
            status = add_rows(file->add_rows[i], *id, details->rows[i]);
    return status;
}

/* ---- what the header has ---- */

ag_details_file *ag_details_file_new(const char *store_directory, const char *name, uint64_t format)
{
    ag_details_file *file = AG_NEW(ag_details_file);
    *file =
        (ag_details_file){ag_format("%s/details", store_directory), ag_format("%s/details/%s", store_directory, name),
                          format ? (int)(format % INT32_MAX) + 1 : 0, PTHREAD_MUTEX_INITIALIZER};
    return file;
}

void ag_details_file_free(ag_details_file *file)
{
    if (!file)
        return;
    disconnect(file);
    free(file->directory);
    free(file->path);
    free(file);
}

bool ag_details_file_add(ag_details_file *file, const ag_listed_log *log, const ag_details *details, int64_t *id,
                         ag_error *err)
{
    pthread_mutex_lock(&file->lock);
    *id = 0;
    int status = connect_to(file);
    status = status || file->find_run ? status : prepare_adding(file);
    status = status ? status : execute(file->db, "BEGIN IMMEDIATE");
    status = status ? status : end_transaction(file->db, add_run(file, log, details, id));
    return unlock(file, status, err);
}

bool ag_details_file_list(ag_details_file *file, ag_arena *arena, ag_detailed_runs *runs, ag_error *err)
{
    *runs = (ag_detailed_runs){0};
    if (access(file->path, F_OK))
        return true;
    pthread_mutex_lock(&file->lock);
    sqlite3_stmt *rows = NULL;
    int status = connect_to(file);
    status = status ? status : prepare(file->db, &rows, "SELECT id, identity, modified, path FROM runs ORDER BY id");
    while (!status && sqlite3_step(rows) == SQLITE_ROW)
        AG_APPEND(arena, *runs,
                  (ag_detailed_run){sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                                    sqlite3_column_int64(rows, 2),
                                    ag_arena_str(arena, ag_str_or(column_bytes(rows, 3), AG_STR("")))});
    return unlock(file, status ? status : sqlite3_finalize(rows), err);
}

/* Other files of this folder may have other tables, if another version wrote them. */
static int remove_runs(sqlite3 *db, ag_i64_list ids)
{
    sqlite3_stmt *tables;
    int status = prepare(db, &tables, "SELECT name FROM sqlite_schema WHERE type = 'table'");
    while (!status && sqlite3_step(tables) == SQLITE_ROW) {
        sqlite3_stmt *removal;
        status = prepare(db, &removal, "DELETE FROM %s WHERE id = ?", sqlite3_column_text(tables, 0));
        for (size_t i = 0; i < ids.count && !status; i++) {
            sqlite3_bind_int64(removal, 1, ids.items[i]);
            status = run(removal, NULL);
        }
        sqlite3_finalize(removal);
    }
    int ending = sqlite3_finalize(tables);
    return status ? status : ending;
}

bool ag_details_file_remove(ag_details_file *file, ag_i64_list ids, ag_error *err)
{
    if (access(file->path, F_OK))
        return true;
    pthread_mutex_lock(&file->lock);
    int status = connect_to(file);
    if (!status && ids.count && !(status = execute(file->db, "BEGIN IMMEDIATE")))
        status = end_transaction(file->db, remove_runs(file->db, ids));
    if (!status) {
        sqlite3_busy_timeout(file->db, 0); /* While it waited for readers, nobody could write. */
        status = sqlite3_wal_checkpoint_v2(file->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
        sqlite3_busy_timeout(file->db, MAX_LOCK_WAIT_MILLIS);
    }
    return unlock(file, status, err);
}

void ag_details_file_reset(ag_details_file *file)
{
    pthread_mutex_lock(&file->lock);
    disconnect(file);
    int status = connect_to(file);
    unlock(file, status ? status : SQLITE_CORRUPT, &(ag_error){0});
}

static int open_table(ag_details_reader *reader, ag_detail_table table)
{
    int status = SQLITE_OK;
    if (!reader->db) {
        status = ag_sqlite_open(reader->file->path, SQLITE_OPEN_READONLY, &reader->db);
        status = status ? status : sqlite3_busy_timeout(reader->db, MAX_LOCK_WAIT_MILLIS);
        status = status ? status : execute(reader->db, "BEGIN");
    }
    return status ? status
                  : prepare(reader->db, &reader->tables[table].rows, "SELECT id, bytes FROM rows_%d WHERE id >= ?",
                            (int)table);
}

/* Returns SQLITE_ROW if the table has this run or a later one. */
static int move_to(sqlite3_stmt *rows, int64_t *place, int64_t id)
{
    int status = SQLITE_ROW;
    for (int steps = 0; *place && *place < id && steps < MAX_STEPS; steps++)
        *place = (status = sqlite3_step(rows)) == SQLITE_ROW ? sqlite3_column_int64(rows, 0) : 0;
    if (*place == id || status != SQLITE_ROW)
        return status;
    sqlite3_reset(rows);
    sqlite3_bind_int64(rows, 1, id);
    *place = (status = sqlite3_step(rows)) == SQLITE_ROW ? sqlite3_column_int64(rows, 0) : 0;
    return status;
}

ag_str ag_details_read(ag_details_reader *reader, const ag_listed_log *log, ag_detail_table table)
{
    if (reader->err.code || !(log->detail_tables >> table & 1))
        return AG_NO_STR;
    int status = reader->tables[table].rows ? SQLITE_OK : open_table(reader, table);
    sqlite3_stmt *rows = reader->tables[table].rows;
    status = status ? status : move_to(rows, &reader->tables[table].id, log->details_id);
    if (status == SQLITE_ROW && reader->tables[table].id == log->details_id) {
        ag_str value = column_bytes(rows, 1), bytes = ag_str_from(value, CHECKSUM_SIZE);
        if (bytes.len && ag_load64(value.ptr) == ag_stable_hash(bytes, (uint64_t)log->details_id))
            return bytes;
        status = sqlite3_errcode(reader->db) == SQLITE_NOMEM ? SQLITE_NOMEM : SQLITE_CORRUPT;
    }
    if (status == SQLITE_ROW || status == SQLITE_DONE || access(reader->file->path, F_OK))
        ag_fail(&reader->err, AG_NOT_FOUND, "%s lacks the details of a run", reader->file->path);
    else
        fail(reader->file->path, status, &reader->err);
    return AG_NO_STR;
}

void ag_details_reader_close(ag_details_reader *reader)
{
    for (size_t i = 0; i < AG_DETAIL_TABLE_COUNT; i++)
        sqlite3_finalize(reader->tables[i].rows);
    sqlite3_close(reader->db);
}
