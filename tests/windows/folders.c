/* Paths, and the rights on the cache's folders. */
#include "os/path.h"
#include "os/private.h"
#include "os/windows/text.h"
#include "support/harness.h"
#include "support/process.h"
#include "support/settings.h"

#include <windows.h>

#include <sddl.h> /* It needs windows.h first. */

static const char *fresh_folder(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/windows/%s", build_folder(), name);
    remove_folder(path);
    return path;
}

static void store(struct os_folder folder, const char *name)
{
    struct os_file file;
    assert_true(os_private_create(folder, "draft", &file));
    assert_true(os_file_write(file, "a\nb", 3) && os_file_close(file));
    assert_true(os_private_rename(folder, "draft", name));
}

static void count_entry(const char *name, const struct os_file_status *status, void *count)
{
    assert_string_equal(name, "caf\xc3\xa9");
    assert_int_equal(status->size, 3);
    ++*(int *)count;
}

HOST_TEST(a_private_folder_may_have_a_long_path_in_any_script)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/\xd0\xba\xd1\x8d\xd1\x88 %0200d\\%0200d", fresh_folder("long"), 1, 2);
    struct os_folder folder;
    assert_true(os_private_examine(path));
    assert_true(os_private_open(&folder, path, true));
    store(folder, "caf\xc3\xa9");
    store(folder, "caf\xc3\xa9");
    int count = 0;
    os_private_list(folder, count_entry, &count);
    assert_int_equal(count, 1);

    struct os_file file;
    char bytes[3] = "";
    assert_true(os_private_read(folder, "caf\xc3\xa9", &file) && os_file_read(file, 1, bytes, 2));
    assert_string_equal(bytes, "\nb");
    os_file_close(file);
    os_private_remove(folder, "caf\xc3\xa9");
    assert_false(os_private_read(folder, "caf\xc3\xa9", &file));
    os_private_close(folder);
}

HOST_TEST(a_long_path_on_a_network_gets_its_prefix_and_loses_it_again)
{
    char path[400];
    snprintf(path, sizeof path, "//host/share/%0300d", 0);
    wchar_t *wide = wide_path(path);
    assert_memory_equal(wide, L"\\\\?\\UNC\\host\\share\\0", 20 * sizeof *wide);
    assert_string_equal(narrow_path(wide), path);
}

static void let_everyone_write(const char *path)
{
    PSECURITY_DESCRIPTOR rights;
    assert_true(ConvertStringSecurityDescriptorToSecurityDescriptorA("D:(A;;FA;;;WD)", SDDL_REVISION_1, &rights, NULL));
    assert_true(SetFileSecurityW(wide_path(path), DACL_SECURITY_INFORMATION, rights));
}

HOST_TEST(what_other_users_can_write_is_refused)
{
    assert_true(os_make_folder(fresh_folder("rights")) && os_enter_folder(build_folder()));
    struct os_folder folder;
    struct os_file file;
    assert_true(os_private_open(&folder, "tests/windows/rights/cache/shelf", true));
    store(folder, "entry");
    let_everyone_write("tests/windows/rights/cache/shelf/entry");
    assert_false(os_private_read(folder, "entry", &file));
    os_private_close(folder);

    let_everyone_write("tests/windows/rights/cache");
    assert_false(os_private_open(&folder, "tests/windows/rights/cache/shelf", true));
    assert_int_equal(errno, OS_WRITABLE_BY_OTHERS);
    assert_false(os_private_examine("tests/windows/rights/cache"));
    assert_false(os_make_secret_folder("tests/windows/rights/cache"));
    assert_true(os_make_secret_folder("tests/windows/rights/secret"));
}

HOST_TEST(a_lock_has_one_holder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/shelf", fresh_folder("locks"));
    struct os_folder folder;
    struct os_handle first = {0}, second = {0};
    uint64_t renewed_at = 0;
    assert_true(os_private_open(&folder, path, true));
    assert_int_equal(os_private_lock(folder, "claim", false, &first, &renewed_at), OS_LOCK_UNAVAILABLE);
    assert_int_equal(os_private_lock(folder, "claim", true, &first, &renewed_at), OS_LOCK_TAKEN);
    assert_int_equal(os_private_lock(folder, "claim", true, &second, &renewed_at), OS_LOCK_BUSY);
    assert_true(renewed_at > 0);
    os_handle_close(&first);
    assert_int_equal(os_private_lock(folder, "claim", true, &second, &renewed_at), OS_LOCK_TAKEN);
    os_handle_close(&second);
    os_private_close(folder);
}
